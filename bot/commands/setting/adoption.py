"""Putting a setting file in force at a table, and writing the table's setting back out."""

from typing import Any

from pydantic import ValidationError

from bot.commands.dice import random_tables
from bot.commands.setting.records import SettingFile, Shared, setting_here
from bot.commands.table.switches import spoken_value
from bot.commands.toml_files import written
from bot.core import house
from bot.core.context import Context
from bot.core.game import GAMES
from bot.core.text import Text, join, lines, md
from bot.core.validation import explain
from rules.dice.intervals import RandomTable
from rules.refusal import Refusal


def save_lists(ctx: Context, file: SettingFile) -> None:
    """Store all of a file but its switches and random tables."""
    content = GAMES[ctx.open_table().system].content
    house.save_content(ctx, content(**{name: getattr(file, name) for name in content.model_fields}))
    ctx.save(setting_here(ctx).but(**{name: getattr(file, name) for name in Shared.model_fields}))


def adopt(ctx: Context, file: SettingFile) -> Text:
    """Replace the table's setting, and say so. Switches and random tables set by hand stay."""
    table, old = ctx.open_table(), setting_here(ctx)
    model = GAMES[table.system].switches
    before = house.switches(ctx, model)
    rules = file.rules.model_dump(mode="json", exclude_unset=True)
    kept = {name: value for name, value in table.switches.items() if name not in old.brought_rules}
    ctx.save(table.but(switches=kept | rules))
    ctx.find_table()
    for name in old.brought_tables:
        random_tables.remove(ctx, name)
    random_tables.add(ctx, [_random_table(*entry) for entry in file.random_tables.items()])
    ctx.save(old.but(brought_rules=tuple(rules), brought_tables=tuple(file.random_tables)))
    save_lists(ctx, file)
    changed = [
        md("{}: {}", name.replace("_", " "), spoken_value(value))
        for name, value in house.switches(ctx, model)
        if value != getattr(before, name)
    ]
    news = md("The setting is now **{}**.", file.name or table.name)
    return lines(news, md("Table rules · {}", join(", ", changed)) if changed else None)


def _random_table(name: str, outcomes: str) -> RandomTable:
    try:
        return RandomTable(name=name, outcomes=outcomes)
    except ValidationError as error:
        raise Refusal(f"“random_tables › {name}”: {explain(error)}") from error


def lists_data(ctx: Context) -> dict[str, Any]:
    """What `save_lists` stored, as a file holds it."""
    content = house.content(ctx, GAMES[ctx.open_table().system].content)
    shared = written(setting_here(ctx))
    data: dict[str, Any] = written(content)
    return data | {name: shared[name] for name in shared if name in Shared.model_fields}


def file_data(ctx: Context) -> dict[str, Any]:
    """The whole setting, with every switch and random table that the table has."""
    table = ctx.open_table()
    drawn_from = {name: each.outcomes for name, each in random_tables.saved(ctx).items()}
    data = {"name": table.name, "system": table.system, "rules": table.switches}
    data |= lists_data(ctx) | {"random_tables": drawn_from}
    return {key: value for key, value in data.items() if value}
