"""/undo: put back what the last change replaced. Dice stay rolled."""

from typing import cast

from bot.core import roster, running, seating
from bot.core.audience import EVERYONE, view
from bot.core.character import Character
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.reply import Button, Reply, Tone
from bot.core.state import Stored
from bot.core.table import Table
from bot.core.text import Text, markdown, md
from bot.core.visits import changed_away_from_table
from bot.services.exchanges import Exchange
from rules.refusal import Refusal
from storage import changes, journal
from storage.changes import Change
from storage.journal import Audience, Entry, Kind


@command("undo", examples=["/undo"])
class Undo(Command):
    """Take back your last change to a sheet or the table. A GM takes back anyone's."""

    confirmed: int | None = None  # the action that was asked about

    async def run(self, ctx: Context) -> Reply:
        database = ctx.host.database
        made = await changes.latest(
            database, ctx.server, ctx.channel, None if ctx.is_gm else ctx.actor.id
        )
        if not made or (ctx.table and made[0].table_id != ctx.table.id):
            raise Refusal("There is nothing here for you to undo.")
        entries = await journal.of_action(database, ctx.server, made[0].action)
        ran_the_table = made[0].table_id in ctx.viewer.tables
        if self.confirmed not in (None, made[0].action):
            raise Refusal("Something has changed since I asked. Use /undo again.")
        if self.confirmed is None and _loses_others_work(ctx, made, entries):
            asks = "{} did this, and undoing it is for good: {}"
            return Reply(
                md(asks, entries[0].user_name, _what(ctx, entries, Audience.BLIND)),
                buttons=[Button("Undo it", Undo(confirmed=made[0].action), Tone.BAD)],
                private=True,
            )
        restored = await running.aside(ctx, lambda _ctx: _restore_all(ctx, made))
        if not ran_the_table:
            _check_players_own(ctx, made, entries)
        ctx.undoable = False
        ctx.write(changes.mark_undone(made[0].action))
        ctx.table = ctx.table or ctx.get(Table, ctx.channel)
        audience = _audience(ctx, entries)
        ctx.write(changes.strike_out(made[0].action))
        news = md("Undone: {}", _what(ctx, entries, audience))
        reply = ctx.announce(news, kind=Kind.NOTICE, audience=audience)
        if restored:
            reply.then = await running.aside(ctx, lambda _ctx: [it.prompt(ctx) for it in restored])
        return reply


def _loses_others_work(ctx: Context, made: list[Change], entries: list[Entry]) -> bool:
    """Whether this is someone else's new character, or a change that they made out of sight."""
    creates = any(change.kind == Character.kind and change.before is None for change in made)
    unseen = all(entry.audience != Audience.PUBLIC for entry in entries)
    return bool(entries) and entries[0].user != ctx.actor.id and (creates or unseen)


def _restore_all(ctx: Context, made: list[Change]) -> list[Exchange]:
    """Returns whatever is waiting for an answer once more."""
    restored = [stored for change in made if (stored := _restore(ctx, change))]
    renamed = {}
    for tag in (stored.tag for stored in restored if stored.tag):
        was = ctx.originals[Character.kind, str(tag.id)]
        if not (was and was.tag and was.tag.name == tag.name):
            renamed[tag.folded] = tag.id
    roster.require_free(ctx, renamed)
    for pc in changed_away_from_table(ctx):
        if tables := seating.tables_of(ctx, pc):
            raise Refusal(f"{pc.name} now sits at {tables[0].name}, so that cannot be undone here.")
    documents = (stored.document for stored in restored if not stored.tag)
    return [document for document in documents if isinstance(document, Exchange)]


def _restore(ctx: Context, change: Change) -> Stored | None:
    now = ctx.stored(change.kind, change.key)
    before = None if change.before is None else Stored(change.kind, change.before)
    if (now.body if now else None) != change.after:
        either = now or before
        subject = getattr(either and either.document, "name", f"the {change.kind}")
        raise Refusal(f"That cannot be undone, because {subject} has been changed again since.")
    ctx.put(change.kind, change.key, before)
    if now and change.kind == Table.kind:
        _mind_the_table(ctx, change, cast("Table", now.document), before)
    return before


def _mind_the_table(ctx: Context, change: Change, table: Table, before: Stored | None) -> None:
    if before is None:
        # Only a table's GMs can read its notes and secret rolls, so it is closed, never deleted.
        closed = table.but(open=False)
        if table.open and not ctx.get(Table, closed.key):
            ctx.save(closed)
        return
    dismissed = set(table.gms) - set(cast("Table", before.document).gms) - {ctx.actor.id}
    if dismissed and ctx.actor.id not in (change.user, table.gms[0]):
        raise Refusal("That would take another GM off, which only the first GM can do.")


def _check_players_own(ctx: Context, made: list[Change], entries: list[Entry]) -> None:
    if made[0].table_id is not None and any(entry.dice for entry in entries):
        raise Refusal("Dice decided your last change, so only the GM can undo it.")
    for change in made:
        now = ctx.originals[change.kind, change.key] or ctx.edits[change.kind, change.key]
        if change.kind == Table.kind or (now and now.tag and now.tag.owner != ctx.actor.id):
            raise Refusal(
                "Your last change reached beyond your own sheet, so only the GM can undo it."
            )


def _audience(ctx: Context, entries: list[Entry]) -> Audience:
    if not entries or any(entry.audience == Audience.PUBLIC for entry in entries):
        return Audience.PUBLIC
    return Audience.BLIND if ctx.is_gm else Audience.SECRET


def _what(ctx: Context, entries: list[Entry], audience: Audience) -> Text:
    """The first line of what was done, as this audience saw it."""
    viewer = EVERYONE if audience == Audience.PUBLIC else ctx.viewer
    seen = next((shown for entry in entries if (shown := view(viewer, entry))), None)
    return markdown((seen.brief or seen.text).partition("\n")[0] if seen else "the last change")
