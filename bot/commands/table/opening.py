"""/table: opening, showing and closing a table."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.commands import naming
from bot.commands.setting import library
from bot.commands.setting.adoption import adopt
from bot.commands.setting.records import Setting, SettingFile
from bot.commands.table.welcome import welcome
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.table import GmRole, Table
from bot.core.text import Text, lines, md, small
from rules.names import MAX_NAME, Name, tidy
from rules.refusal import Refusal
from storage.journal import Kind


def closed_tables(ctx: Context) -> list[Table]:
    """This channel's earlier tables, the latest first."""
    here = ctx.request.place.channel
    return [
        table for table in reversed(ctx.every(Table)) if table.channel == here and not table.open
    ]


def reopen(ctx: Context, table: Table) -> Table:
    ctx.delete(table)
    return ctx.save(table.but(open=True))


def _recording(ctx: Context) -> Text:
    if ctx.host.reads_chat:
        return md("Chat here is recorded in this table's transcript. `/privacy` says what is kept.")
    return md(
        "Only rolls and my own lines, such as `/say`, will be recorded here: Discord is not letting"
        " me read chat. To fix that, whoever hosts me turns on **Message Content Intent** on the"
        " Bot page of Discord's Developer Portal, and restarts me."
    )


@command("table open", examples=["/table open system:simgens"])
class OpenTable(Command):
    """Start a game in this channel, with you as its GM."""

    system: Annotated[str, Option("Which game", naming.systems)]
    name: Annotated[Name | None, Option("The campaign's title, for its transcript")] = None
    setting: Annotated[str | None, Option("A ready-made setting", library.suggestions)] = None

    def run(self, ctx: Context) -> Reply:
        game = naming.game_named(self.system)
        if ctx.get(Table, ctx.request.place.channel):
            raise Refusal("A table is open here already. Its GM closes it with /table close.")
        _require_opener(ctx)
        # Anyone else who opens a table here starts afresh, without the last GM's secrets.
        own = [t for t in closed_tables(ctx) if t.system == game.id and ctx.actor.id in t.gms]
        table = reopen(ctx, own[0]) if own else _new_table(ctx, game.id)
        setting = library.named(game, self.setting) if self.setting else None
        title = setting.name if setting and not own else None
        table = ctx.save(table.but(name=self.name or title or table.name))
        ctx.find_table()
        verb = "reopens" if own else "opens"
        news = md("{} {} **{}**, a {} table.", ctx.actor.name, verb, table.name, game.title)
        ctx.record(news, kind=Kind.NOTICE)
        if setting:
            _start_in(ctx, setting)
        reply = welcome(ctx)
        reply.text = lines(news, _recording(ctx))
        return reply


def _start_in(ctx: Context, setting: SettingFile) -> None:
    current = ctx.get(Setting, ctx.open_table().id)
    if current is None:
        ctx.record(adopt(ctx, setting, {}), kind=Kind.NOTICE)
    elif current.name != setting.name:
        raise Refusal(
            "Your table here has a setting already. Open it without “setting”, then change that"
            " with /setting use."
        )


def _require_opener(ctx: Context) -> None:
    role = ctx.get(GmRole, 0)
    if ctx.actor.manages_channels or (role and role.role in ctx.actor.roles):
        return
    other = f"the {role.name} role" if role else "a role that an admin names with /table gm-role"
    raise Refusal(f"Opening a table takes the Manage Channels permission, or {other}.")


def _new_table(ctx: Context, system: str) -> Table:
    place = ctx.request.place
    try:
        name = tidy(place.name[:MAX_NAME])
    except ValueError:  # Discord allows a channel a name with nothing visible in it
        name = "The table"
    table = Table(id=ctx.next_id(), channel=place.channel, name=name, system=system, gms=())
    return table.run_by({ctx.actor.id: ctx.actor.name})


@command("table show", access=Access.TABLE, examples=["/table show"])
class ShowTable(Command):
    """See who is playing here, and join in."""

    everyone: Annotated[bool, Option("Post the card for the whole channel")] = False

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return not given.get("everyone")

    def run(self, ctx: Context) -> Reply:
        reply = welcome(ctx)
        reply.text, reply.private = small(_recording(ctx)), not self.everyone
        return reply


@command("table rename", access=Access.GM, examples=["/table rename The Long Winter"])
class RenameTable(Command):
    """Change the campaign's title."""

    name: Annotated[Name, Option("The new title")]

    def run(self, ctx: Context) -> Reply:
        table = ctx.open_table()
        ctx.save(table.but(name=self.name))
        return ctx.announce(md("**{}** is now **{}**.", table.name, self.name), kind=Kind.NOTICE)


@command("table close", access=Access.GM, examples=["/table close"])
class CloseTable(Command):
    """Stop the game here. Its transcript, NPCs and house rules are kept for when you reopen it."""

    def run(self, ctx: Context) -> Reply:
        table = ctx.open_table()
        reply = ctx.announce(md("{} closes **{}**.", ctx.actor.name, table.name), kind=Kind.NOTICE)
        ctx.delete(table)
        ctx.save(table.but(open=False))
        after = md("Chat is no longer recorded. `/table open` takes the game up where it stopped.")
        reply.text = lines(reply.text, small(after))
        return reply
