"""/undo: put back what the last change replaced. Dice stay rolled."""

from bot.core import roster
from bot.core.audience import EVERYONE, view
from bot.core.character import Character
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.exchange import Exchange
from bot.core.reply import Reply
from bot.core.state import Stored
from bot.core.table import Table
from bot.core.text import Text, markdown, md
from rules.refusal import Refusal
from storage import changes, journal
from storage.changes import Change
from storage.journal import Audience, Entry


@command("undo", examples=["/undo"])
class Undo(Command):
    """Take back your last change to a sheet or the table. A GM takes back anyone's."""

    async def run(self, ctx: Context) -> Reply:
        database = ctx.host.database
        made = await changes.latest(
            database, ctx.server, ctx.channel, None if ctx.is_gm else ctx.actor.id
        )
        if not made or (ctx.table and made[0].table_id != ctx.table.id):
            raise Refusal("There is nothing here for you to undo.")
        entries = await journal.of_action(database, ctx.server, made[0].action)
        ran_the_table = made[0].table_id in ctx.viewer.tables
        restored = [_restore(ctx, change) for change in made]
        if not ran_the_table:
            _check_players_own(ctx, made, entries)
        ctx.undoable = False
        ctx.write(changes.mark_undone(made[0].action))
        ctx.table = ctx.table or ctx.get(Table, ctx.channel)
        audience = _audience(ctx, entries)
        reply = ctx.announce(md("Undone: {}", _what(ctx, entries, audience)), audience=audience)
        documents = [stored.document for stored in restored if stored]
        reply.then = [waits.prompt(ctx) for waits in documents if isinstance(waits, Exchange)]
        return reply


def _restore(ctx: Context, change: Change) -> Stored | None:
    now = ctx.stored(change.kind, change.key)
    before = None if change.before is None else Stored(change.kind, change.before)
    if (now.body if now else None) != change.after:
        either = now or before
        subject = getattr(either and either.document, "name", f"the {change.kind}")
        raise Refusal(f"That cannot be undone, because {subject} has been changed again since.")
    character = before and before.document
    name_now = getattr(now and now.document, "name", None)
    if isinstance(character, Character) and character.name != name_now:
        roster.free_name(ctx, character.name, character.id)
    ctx.put(change.kind, change.key, before)
    return before


def _check_players_own(ctx: Context, made: list[Change], entries: list[Entry]) -> None:
    if made[0].table_id is not None and any(entry.dice for entry in entries):
        raise Refusal("Dice decided your last change, so only the GM can undo it.")
    for change in made:
        now = ctx.originals[change.kind, change.key] or ctx.edits[change.kind, change.key]
        document = now.document if now else None
        others = isinstance(document, Character) and document.owner != ctx.actor.id
        if others or isinstance(document, Table):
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
