"""What a setting holds in any game, as a file and as stored. Each game adds its `Content`."""

from functools import cache
from typing import Annotated, Any, cast

from pydantic import BeforeValidator, Field, create_model

from bot.core.character import MAX_NOTES
from bot.core.context import Context
from bot.services.game import GAMES, Game
from bot.services.random_tables import MAX_TABLES
from bot.services.table_document import TableDocument
from bot.services.toml_files import game_of, validated, value_of
from rules.names import Name
from rules.refusal import Refusal
from rules.sheet import MAX_MONEY, HasSpells, Record

MAX_TEMPLATES = 100
MAX_OFFERS = 25  # characters, kits and house rules: a menu's length


def _as_line(value: object) -> object:
    """`["sword", "shield"]` and `{Strength = 6}` say the same as a typed line."""
    if isinstance(value, dict):
        return ", ".join(f"{name} {score}" for name, score in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else value


Line = Annotated[str, BeforeValidator(_as_line), Field(max_length=2000)]
Added = dict[str, tuple[str, ...]]  # the names of the entries made in play, by list
Prose = Annotated[str, Field(max_length=1000)]


class Kit(Record):
    about: str = Field(default="", max_length=100)
    gear: Line = ""
    money: int = Field(default=0, ge=0, le=MAX_MONEY)


class Template(Kit):
    """An NPC or a pregenerated character. `spells` and `powers` name those of the setting."""

    stats: Line = ""
    spells: Line = ""
    powers: Line = ""


class NpcTemplate(Template):
    about: str = Field(default="", max_length=MAX_NOTES)  # the notes of each NPC made from it


class Shared(Record):
    name: Name | None = None
    about: Prose = ""
    house_rules: dict[Name, Prose] = Field(default={}, max_length=MAX_OFFERS)
    kits: dict[Name, Kit] = Field(default={}, max_length=MAX_OFFERS)
    characters: dict[Name, Template] = Field(default={}, max_length=MAX_OFFERS)
    npcs: dict[Name, NpcTemplate] = Field(default={}, max_length=MAX_TEMPLATES)


class Setting(Shared, TableDocument):
    """The switches and random tables that it `brought` are stored with those set by hand."""

    kind = "setting"

    added: Added = Field(default={})
    brought_rules: tuple[str, ...] = ()
    brought_tables: tuple[str, ...] = ()


class SettingFile(Shared, HasSpells):
    """With the fields of one game's `Content` as well."""

    system: str = ""
    rules: Record = Record()
    random_tables: dict[Name, str] = Field(default={}, max_length=MAX_TABLES)


@cache
def file_model(system: str) -> type[SettingFile]:
    game = GAMES[system]
    rules: Any = (game.switches, game.switches())
    model = create_model("SettingFile", __base__=(SettingFile, game.content), rules=rules)
    return cast("type[SettingFile]", model)


def read_setting(game: Game[Any], data: dict[str, Any]) -> SettingFile:
    if value_of(data, "sheet") is not None:
        raise Refusal("That is a character's file. /character import takes those.")
    if (meant := game_of(data, game)) is not game:
        raise Refusal(f"That setting is for {meant.title}, and this table plays {game.title}.")
    return validated(file_model(game.id), data)


def setting_here(ctx: Context) -> Setting:
    return Setting.here(ctx) or Setting(table=ctx.open_table().id)
