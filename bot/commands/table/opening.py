"""/table: opening, showing and closing a table."""

import re
from contextlib import suppress
from typing import Annotated, Any, Self

from bot.commands.table.welcome import welcome
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Reply
from bot.core.request import Place
from bot.core.table import GmRole, Table
from bot.core.text import Text, lines, md, small
from bot.services import name_options, new_names
from bot.services.chat import access
from bot.services.game import GAMES, Game
from bot.services.settings import shipped
from bot.services.settings.adoption import adopt
from bot.services.settings.records import Setting, SettingFile
from rules.names import MAX_NAME, Name, fold
from rules.new_names import TITLE
from rules.refusal import MissingOption, Refusal
from storage.journal import Kind

_WHICH_GAME = "Which game? Freeform is for any other than these: you say how its dice are rolled."


def closed_tables(ctx: Context, channel: int | None = None) -> list[Table]:
    """The earlier tables of a channel, by default this one, the latest first."""
    channel = channel or ctx.request.place.channel
    return [t for t in reversed(ctx.every(Table)) if t.channel == channel and not t.open]


def reopen(ctx: Context, table: Table) -> Table:
    ctx.delete(table)
    return ctx.save(table.but(open=True))


@command("table open", examples=["/table open system:simgens"])
class OpenTable(Command):
    """Start a game in this channel, with you as its GM."""

    system: Annotated[str | None, Option("Which game", name_options.systems, bare="choose")] = None
    name: Annotated[Name | None, Option("The campaign's title, for its transcript")] = None
    setting: Annotated[str | None, Option("A ready-made setting", shipped.suggestions)] = None
    forum: Annotated[
        bool, Option("In a forum post: make the whole forum the table, with each post a scene")
    ] = False

    def run(self, ctx: Context) -> Reply | Self:
        if not self.name and (titled := _before_a_title(self.system or "")):
            return self.but(**titled)
        channel, channel_name = self._home(ctx.request.place)
        if ctx.get(Table, channel) or ctx.get(Table, ctx.request.place.channel):
            raise Refusal("A table is open here already. Its GM closes it with /table close.")
        require_opener(ctx)
        game = self._game()
        # Anyone else who opens a table here starts afresh, without the last GM's secrets.
        earlier = closed_tables(ctx, channel)
        own = [t for t in earlier if t.system == game.id and ctx.actor.id in t.gms]
        table = reopen(ctx, own[0]) if own else _new_table(ctx, game.id, channel, channel_name)
        setting = shipped.named(game, self.setting) if self.setting else None
        # A setting that only chooses the dice is no title for a campaign.
        title = (
            setting.name if setting and (setting.npcs or setting.characters) and not own else None
        )
        table = ctx.save(table.but(name=self.name or title or table.name))
        ctx.find_table()
        verb = "reopens" if own else "opens"
        news = md("{} {} **{}**, a {} table.", ctx.actor, verb, table.name, game.title)
        ctx.record(news, kind=Kind.NOTICE)
        if setting:
            _start_in(ctx, setting)
        reply = welcome(ctx)
        reply.text = lines(news, access.status(ctx), _forum_note(ctx))
        return reply

    def _game(self) -> Game[Any]:
        """Words that name no game may be the campaign's title, or a game that we do not know."""
        if self.system is not None:
            with suppress(Refusal):
                return name_options.game_named(self.system)
        typed = (self.system or "")[:MAX_NAME]
        ask = f"I do not know the rules of “{typed}”. " * bool(typed) + _WHICH_GAME
        if self.name or not fold(typed):
            raise MissingOption(ask, "system", {game.title: game.id for game in GAMES.values()})
        ways = {game.title: self.but(system=game.id, name=typed) for game in GAMES.values()}
        raise Ways(f"{ask} The table will be called “{typed}”.", ways)

    def _home(self, place: Place) -> tuple[int, str]:
        if not self.forum:
            return place.channel, place.name
        if place.forum is None or place.parent is None:
            raise Refusal("“forum” works only inside a post of a forum channel. Leave it out here.")
        return place.parent, place.forum


def _before_a_title(typed: str) -> dict[str, str]:
    """The options in `simgens The Fens`."""
    for game in GAMES.values():
        called = f"{re.escape(game.title)}|{game.id}"
        if found := re.fullmatch(
            rf"(?i)(?:{called})[:,]? (?!system$)(\S.{{0,{MAX_NAME - 1}}})", typed
        ):
            return {"system": game.id, "name": found[1]}
    return {}


def _forum_note(ctx: Context) -> Text | None:
    place = ctx.request.place
    if place.forum is None:
        return None
    if ctx.channel != place.channel:
        return md("Every post in this forum is part of the table, as a scene.")
    return small(md("The table is this post. `/table open forum:True` makes a whole forum one."))


def _start_in(ctx: Context, setting: SettingFile) -> None:
    current = Setting.here(ctx)
    if current is None:
        ctx.record(adopt(ctx, setting, {}), kind=Kind.NOTICE)
    elif current.name != setting.name:
        raise Refusal(
            "Your table here has a setting already. Open it without “setting”, then change that"
            " with /setting use."
        )


def require_opener(ctx: Context) -> None:
    role = ctx.get(GmRole, 0)
    if ctx.actor.manages_channels or (role and role.role in ctx.actor.roles):
        return
    other = f"the {role.name} role" if role else "a role that an admin names with /table gm-role"
    raise Refusal(f"Opening a table takes the Manage Channels permission, or {other}.")


def _new_table(ctx: Context, system: str, channel: int, channel_name: str) -> Table:
    name = access.title_after(channel_name)
    table = Table(id=ctx.next_id(), channel=channel, name=name, system=system, gms=())
    return table.run_by({ctx.actor.id: ctx.actor.name})


@command("table show", access=Access.TABLE, private_unless="everyone", examples=["/table show"])
class ShowTable(Command):
    """See who is playing here, and join in."""

    everyone: Annotated[bool, Option("Post the card for the whole channel")] = False

    def run(self, ctx: Context) -> Reply:
        reply = welcome(ctx)
        reply.text, reply.private = access.status(ctx), not self.everyone
        return reply


@command("table rename", access=Access.GM, examples=["/table rename The Long Winter"])
class RenameTable(Command):
    """Change the campaign's title."""

    name: Annotated[Name, Option("The new title", reads=new_names.reader(TITLE, "name"))]

    def run(self, ctx: Context) -> Reply:
        table = ctx.open_table()
        ctx.save(table.but(name=self.name))
        return ctx.announce(md("**{}** is now **{}**.", table.name, self.name), kind=Kind.NOTICE)


@command("table close", access=Access.GM, examples=["/table close"])
class CloseTable(Command):
    """Stop the game here. Its transcript, NPCs and house rules are kept for when you reopen it."""

    def run(self, ctx: Context) -> Reply:
        table = ctx.open_table()
        reply = ctx.announce(md("{} closes **{}**.", ctx.actor, table.name), kind=Kind.NOTICE)
        ctx.delete(table)
        ctx.save(table.but(open=False))
        after = md("Chat is no longer recorded. `/table open` takes the game up where it stopped.")
        reply.text = lines(reply.text, small(after))
        return reply
