"""A command that changes a seated character runs at its table, wherever it is typed."""

from bot.core import roster, seating
from bot.core.context import Context, Visit
from bot.core.reply import Reply
from bot.core.request import Place
from bot.core.table import Table
from bot.core.tags import Tag
from bot.core.text import lines, md, small
from rules.names import listed
from rules.refusal import Refusal


class BelongsAt(Exception):
    """The command must be run again, at `table`."""

    def __init__(self, table: Table) -> None:
        self.table = table


def changed_away_from_table(ctx: Context) -> list[Tag]:
    """The PCs that this command has changed, where no table of their game is open."""
    before = (was.tag for was in ctx.originals.values() if was and was.tag)
    return [pc for pc in before if not (pc.is_npc or (ctx.table and seating.fits(ctx, pc)))]


def table_of(ctx: Context, *pcs: Tag) -> Table | None:
    """The one open table that these sit at, if any."""
    tables = {table.id: table for pc in pcs for table in seating.tables_of(ctx, pc)}
    if len(tables) > 1:
        names = listed([table.name for table in tables.values()])
        raise Refusal(f"That bears on several tables: {names}. Do it at the one that it is for.")
    return next(iter(tables.values()), None)


def routed(ctx: Context, reply: Reply) -> Reply:
    """The reply to a command that has run, unless that turns out to belong at a table."""
    if ctx.visit is None:
        if ctx.entries and (table := table_of(ctx, *changed_away_from_table(ctx))):
            raise BelongsAt(table)
    elif ctx.entries and ctx.table:
        reply.text = lines(reply.text, small(md("Recorded at **{}**.", ctx.table.name)))
    return reply


def visit(ctx: Context, table: Table) -> Context:
    """A context for the same request at `table`, where its user plays who they play here."""
    playing = roster.active_tag(ctx)
    place = Place(ctx.server, table.channel, table.name)
    there = Context(ctx.host, ctx.state, ctx.request._replace(place=place))
    there.visit = Visit(playing.id if playing and not playing.is_npc else None)
    return there
