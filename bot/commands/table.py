"""/table: opening and closing a table."""

from typing import Annotated

from bot.commands import naming
from bot.core.command import Access, Command, command, group
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.table import Table
from bot.core.text import lines, md, small
from rules.names import MAX_NAME, Name
from rules.refusal import Refusal

group("table", "Open, close and set up the game in this channel")


@command("table open", examples=["/table open system:simgens"])
class OpenTable(Command):
    """Start a game in this channel, with you as its GM."""

    system: Annotated[str, Option("Which game", naming.systems)]
    name: Annotated[Name | None, Option("The campaign's title, for its transcript")] = None

    def run(self, ctx: Context) -> Reply:
        game, place = naming.game_named(self.system), ctx.request.place
        if ctx.get(Table, place.channel):
            raise Refusal("A table is open here already. Its GM closes it with /table close.")
        if not ctx.actor.manages_channels:
            raise Refusal("Opening a table takes the Manage Channels permission.")
        table = _own_closed_table(ctx, game.id)
        if table:
            ctx.delete(table)
        else:
            table = Table(
                id=ctx.next_id(),
                channel=place.channel,
                name=place.name[:MAX_NAME],
                system=game.id,
                gms=(ctx.actor.id,),
            )
        table = ctx.save(table.but(open=True, name=self.name or table.name))
        ctx.find_table()
        reply = ctx.announce(
            md("{} opens **{}**, a {} table.", ctx.actor.name, table.name, game.title)
        )
        reply.text = lines(reply.text, small("Chat here is recorded in its transcript."))
        return reply


@command("table close", access=Access.GM, examples=["/table close"])
class CloseTable(Command):
    """Stop the game here. Its transcript, NPCs and house rules are kept for when you reopen it."""

    def run(self, ctx: Context) -> Reply:
        table = ctx.open_table()
        reply = ctx.announce(md("{} closes **{}**.", ctx.actor.name, table.name))
        ctx.delete(table)
        ctx.save(table.but(open=False))
        return reply


def _own_closed_table(ctx: Context, system: str) -> Table | None:
    """Anyone else who opens a table here starts afresh, without the last GM's secrets."""
    here = (table for table in ctx.every(Table) if table.channel == ctx.request.place.channel)
    return next((t for t in here if t.system == system and ctx.actor.id in t.gms), None)
