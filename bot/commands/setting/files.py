"""Choosing, importing and exporting a whole setting."""

import asyncio
from pathlib import PurePath
from typing import Annotated, Any

from bot.commands.setting import library
from bot.commands.setting.adoption import adopt, file_data
from bot.commands.setting.records import SettingFile, read_setting
from bot.commands.setting.templates import proofs
from bot.commands.table.welcome import welcome
from bot.commands.toml_files import as_file, parse, value_of
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.game import GAMES, Game
from bot.core.options import Option
from bot.core.reply import Pressed, Reply
from bot.core.request import File
from bot.core.text import Text, lines, md, small
from rules.names import MAX_NAME
from rules.refusal import Refusal


def _announced(ctx: Context, news: Text) -> Reply:
    ctx.record(news)
    reply = welcome(ctx)
    reply.text = lines(news, small(md("`/undo` brings back what this replaced.")))
    reply.pressed = Pressed.RETIRE
    return reply


@command("setting use", access=Access.GM, examples=["/setting use"])
class UseSetting(Command):
    """Play in one of the settings that come with me, in place of this table's."""

    name: Annotated[str | None, Option("Which; leave it out for a list", library.suggestions)] = (
        None
    )

    def run(self, ctx: Context) -> Reply:
        game = GAMES[ctx.open_table().system]
        if self.name:
            return _announced(ctx, adopt(ctx, library.named(game, self.name)))
        shipped = library.shipped(game.id).values()
        blurbs = lines(*(md("**{}** · {}", it.name or "", it.about) for it in shipped))
        none = md("I have none for this game. `/setting import` takes your own.")
        return Reply(blurbs or none, menus=library.menus(ctx), private=True)


@command("setting import", access=Access.GM, examples=["/setting import file:setting.toml"])
class ImportSetting(Command):
    """Load a setting from a TOML file, in place of this table's."""

    file: Annotated[File, Option("The file; /setting export gives one to start from")]

    async def run(self, ctx: Context) -> Reply:
        table = ctx.open_table()
        setting = await asyncio.to_thread(_read, GAMES[table.system], self.file)
        ctx.find_table()
        if ctx.require_gm().id != table.id:
            raise Refusal("The table changed while I was reading that. Please try again.")
        news = adopt(ctx, setting)
        for _ in proofs(ctx):
            await asyncio.sleep(0)  # a hundred templates would hold up other servers
        return _announced(ctx, news)


def _read(game: Game[Any], file: File) -> SettingFile:
    data = parse(file)
    if not data:
        raise Refusal("That file has nothing in it. /setting export gives one to start from.")
    if value_of(data, "name") is None:
        data["name"] = PurePath(file.name).stem[:MAX_NAME]
    return read_setting(game, data)


@command("setting export", access=Access.GM, private=True, examples=["/setting export"])
class ExportSetting(Command):
    """Get this table's setting as a file, to edit or to use at another table."""

    def run(self, ctx: Context) -> Reply:
        data = file_data(ctx)
        said = "Here is **{}**, NPC numbers and all. Edit it, and load it with `/setting import`."
        return Reply(md(said, data["name"]), files=[as_file(data["name"], data)], private=True)
