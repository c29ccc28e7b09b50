"""/undo: put back what a change replaced, or make the change again. Dice stay rolled."""

from collections.abc import Mapping
from typing import Annotated, Any

import orjson

from bot.core import running
from bot.core.audience import EVERYONE, Viewer, view
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import LONGEST_SUGGESTION, Option
from bot.core.reply import MENU_LENGTH, Button, Menu, Pressed, Reply, Suggestion, Tone, menus_of
from bot.core.table import Table
from bot.core.text import Text, clipped, markdown, md
from bot.services.fights import PendingAttack
from bot.services.timers import STANDING_ORDERS
from bot.services.undoing import restore_all
from bot.transcript.markup import plain
from rules.names import fold
from rules.refusal import Refusal
from storage import changes, journal
from storage.changes import Change, Step
from storage.journal import Audience, Entry, Kind


async def _steps(ctx: Context) -> list[Step]:
    """The latest changes that this user has a say in, newest first."""
    table = ctx.table.id if ctx.table else None
    steps = await changes.latest(ctx.host.database, ctx.server, ctx.channel, table)
    return [step for step in steps if ctx.is_gm or step.user == ctx.actor.id]


async def _choices(ctx: Context, typed: str, _given: Mapping[str, Any]) -> list[Suggestion]:
    found = []
    for step in [step for step in await _steps(ctx) if not step.undone_by][:MENU_LENGTH]:
        entries = await _entries(ctx, step.action)
        label = clipped(plain(_what(entries, ctx.viewer).shown[:500]), LONGEST_SUGGESTION)
        if typed == f"#{step.action}" or all(word in fold(label) for word in fold(typed).split()):
            found.append(Suggestion(label, f"#{step.action}"))
    return found


async def _earlier(ctx: Context, typed: str = "") -> list[Menu]:
    choices = [Button(label, Undo(which=ref)) for label, ref in await _choices(ctx, typed, {})]
    return menus_of("Take back…", choices)


@command("undo", examples=["/undo", "/undo which:last", "/undo redo:true"])
class Undo(Command):
    """Take back your last change to a sheet or the table. A GM takes back anyone's."""

    which: Annotated[
        str | None, Option("An earlier change, or last to go ahead unasked", _choices, hidden=True)
    ] = None
    redo: Annotated[bool, Option("Make again the change that was last undone")] = False
    confirmed: int | None = None  # the action that was asked about, or is to be redone
    choose: bool = False

    async def run(self, ctx: Context) -> Reply:
        if self.redo and self.which:
            raise Refusal("Give “which” or “redo”, not both.")
        if self.redo:
            return await _redo(ctx, self.confirmed)
        steps = {f"#{step.action}": step for step in await _steps(ctx) if not step.undone_by}
        if not steps:
            raise Refusal("There is nothing here for you to undo.")
        if self.choose:
            return Reply(md("Which change?"), menus=await _earlier(ctx), private=True)
        wanted = f"#{self.confirmed}" if self.confirmed else self.which or "last"
        step = next(iter(steps.values())) if fold(wanted) == "last" else steps.get(wanted)
        if step is None:
            if menus := await _earlier(ctx, wanted):
                return Reply(md("Which change?"), menus=menus, private=True)
            raise Refusal("No such change stands among the latest. Use /undo again.")
        made = await changes.of_action(ctx.host.database, step.action)
        entries = await _entries(ctx, step.action)
        if self.which or self.confirmed or _is_own(ctx, made, entries):
            return await _carry_out(ctx, step, made, entries)
        await running.aside(ctx.afresh(), lambda trial: restore_all(trial, made))  # it may refuse
        doer = entries[0].user_name if entries else None
        asks = "{} made the last change. Take it back?\n> {}"
        return Reply(
            md(asks, doer or "Someone else", _what(entries, ctx.viewer)),
            buttons=[Button("Undo it", Undo(confirmed=step.action), Tone.BAD)],
            menus=await _earlier(ctx),
            private=True,
            data={"pending": True},
        )


def _is_own(ctx: Context, made: list[Change], entries: list[Entry]) -> bool:
    """Whether this user made the change, or began what it settled, as with a parried attack."""
    if entries and entries[0].user_name == STANDING_ORDERS:  # which act in a GM's name
        return False
    settled = [c.before for c in made if c.before and c.kind == PendingAttack.kind]
    return ctx.actor.id in (made[0].user, *(orjson.loads(it).get("user") for it in settled))


async def _redo(ctx: Context, action: int | None) -> Reply:
    undone = [s for s in await _steps(ctx) if s.undone_by > 1 and action in (None, s.action)]
    if not undone:
        raise Refusal("There is nothing here for you to redo.")
    step = max(undone, key=lambda step: step.undone_by)
    notices = await _entries(ctx, step.undone_by)
    if not ctx.is_gm and all(notice.user != ctx.actor.id for notice in notices):
        raise Refusal("The GM undid that, so only the GM can redo it.")
    made = await changes.of_action(ctx.host.database, step.action)
    if _opens_or_closes(made):
        raise Refusal("Use /table open or /table close for that.")
    reverse = [change._replace(before=change.after, after=change.before) for change in made]
    return await _carry_out(ctx, step, reverse, await _entries(ctx, step.action))


async def _carry_out(ctx: Context, step: Step, made: list[Change], entries: list[Entry]) -> Reply:
    ran_the_table = made[0].table_id in ctx.viewer.tables
    restored = await running.aside(ctx, lambda _ctx: restore_all(ctx, made))
    if not ran_the_table:
        _check_players_own(ctx, made, entries)
    ctx.undoable = False
    ctx.table = ctx.table or ctx.get(Table, ctx.channel)
    public = not entries or any(entry.audience == Audience.PUBLIC for entry in entries)
    hidden = Audience.BLIND if ctx.is_gm else Audience.SECRET
    what = _what(entries, EVERYONE if public else ctx.viewer)
    reply = Reply(md("{}: {}", "Redone" if step.undone_by else "Undone", what))
    if step.undone_by:
        ctx.writes += changes.mark_redone(step.action, step.undone_by)
    else:
        ctx.writes += changes.mark_undone(step.action, ctx.request.id)
        redo = Button("Redo", Undo(redo=True, confirmed=step.action))
        if not _opens_or_closes(made):
            reply.buttons = [redo, Button("Undo another…", Undo(choose=True))]
    if restored:
        reply.then = await running.aside(ctx, lambda _ctx: [it.prompt(ctx) for it in restored])
    reply.pressed = Pressed.RETIRE
    return ctx.announce(reply, kind=Kind.NOTICE, audience=Audience.PUBLIC if public else hidden)


def _opens_or_closes(made: list[Change]) -> bool:
    return any(
        change.kind == Table.kind and not (change.before and change.after) for change in made
    )


def _check_players_own(ctx: Context, made: list[Change], entries: list[Entry]) -> None:
    if made[0].table_id is not None and any(entry.dice for entry in entries):
        raise Refusal("Dice decided that change, so only the GM can undo it.")
    for change in made:
        now = ctx.originals[change.kind, change.key] or ctx.edits[change.kind, change.key]
        if change.kind == Table.kind or (now and now.tag and now.tag.owner != ctx.actor.id):
            raise Refusal("That change reached beyond your own sheet, so only the GM can undo it.")


async def _entries(ctx: Context, action: int) -> list[Entry]:
    """An action's entries. A scene's heading and narration stay, so they do not describe it."""
    entries = await journal.of_action(ctx.host.database, ctx.server, action)
    heads_a_scene = any(entry.kind == Kind.SCENE for entry in entries)
    return [entry for entry in entries if not heads_a_scene or entry.kind == Kind.CHANGE]


def _what(entries: list[Entry], viewer: Viewer) -> Text:
    """The first line of what was done, as this viewer saw it."""
    # The rest only led up to a roll, or to the last thing that was told.
    rolls_first = [*(entry for entry in entries if entry.dice), *reversed(entries)]
    seen = next((shown for entry in rolls_first if (shown := view(viewer, entry))), None)
    if seen is None:
        return markdown("the last change")
    more = (seen.brief or "").count("\n")  # as when several were hurt at once
    return markdown(
        (seen.brief or seen.text).partition("\n")[0] + f", and {more} more" * bool(more)
    )
