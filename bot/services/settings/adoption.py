"""Putting a setting file in force at a table, and writing the table's setting back out."""

from typing import Any

from pydantic import ValidationError

from bot.core.context import Context
from bot.core.text import Text, join, lines, md
from bot.core.validation import explain
from bot.services import random_tables, table_rules
from bot.services.game import GAMES
from bot.services.settings import lists
from bot.services.settings.records import Added, SettingFile, Shared, setting_here
from bot.services.table_rules import spoken_value
from bot.services.toml_files import validated, written
from rules.dice.intervals import RandomTable
from rules.names import fold
from rules.refusal import Refusal
from rules.sheet import Record


def with_additions(ctx: Context, file: SettingFile) -> tuple[SettingFile, Added]:
    """`file` with what was added here in play, where it has nothing of that name, and those."""
    data, kept = dict(file), {}
    for kind, names in setting_here(ctx).added.items():
        theirs, ours = lists.by_name(data[kind]), lists.entries(ctx, kind)
        taken = set(map(fold, theirs))
        if own := {name: ours[name] for name in names if fold(name) not in taken}:
            data[kind], kept[kind] = lists.as_stored(data[kind], theirs | own), tuple(own)
    return validated(type(file), data) if kept else file, kept


def adopt(ctx: Context, file: SettingFile, added: Added) -> Text:
    """Replace the table's setting, and say so. Switches and random tables set by hand stay."""
    table, old = ctx.open_table(), setting_here(ctx)
    game = GAMES[table.system]
    before = table_rules.switches(ctx, game.switches)
    rules = file.rules.model_dump(mode="json", exclude_unset=True)
    kept = {name: value for name, value in table.switches.items() if name not in old.brought_rules}
    ctx.save(table.but(switches=kept | rules))
    ctx.find_table()
    by_hand = [
        it for name, it in random_tables.saved(ctx).items() if name not in old.brought_tables
    ]
    ctx.save(random_tables.RandomTables(table=table.id, tables=tuple(by_hand)))
    random_tables.add(ctx, [_random_table(*entry) for entry in file.random_tables.items()])
    table_rules.save_content(ctx, game.content(**_parts(file, game.content)))
    setting = old.but(**_parts(file, Shared), added=added)
    ctx.save(setting.but(brought_rules=tuple(rules), brought_tables=tuple(file.random_tables)))
    changed = [
        md("{}: {}", name.replace("_", " "), spoken_value(value))
        for name, value in table_rules.switches(ctx, game.switches)
        if value != getattr(before, name)
    ]
    news = md("The setting is now **{}**.", file.name or table.name)
    return lines(news, md("Table rules · {}", join(", ", changed)) if changed else None)


def _parts(record: Record, model: type[Record]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in model.model_fields}


def _random_table(name: str, outcomes: str) -> RandomTable:
    try:
        return RandomTable(name=name, outcomes=outcomes)
    except ValidationError as error:
        raise Refusal(f"“random_tables › {name}”: {explain(error)}") from error


def file_data(ctx: Context) -> dict[str, Any]:
    """The whole setting, with every switch and random table that the table has."""
    table = ctx.open_table()
    drawn_from = {name: each.outcomes for name, each in random_tables.saved(ctx).items()}
    data = {"name": table.name, "system": table.system, "rules": table.switches}
    data |= written(table_rules.content(ctx, GAMES[table.system].content))
    data |= written(Shared.model_construct(**_parts(setting_here(ctx), Shared)))
    data |= {"random_tables": drawn_from}
    return {key: value for key, value in data.items() if value}
