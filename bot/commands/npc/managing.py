"""What the players know of an NPC, and removing it."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.commands.fight import LeaveFight
from bot.commands.npc.adding import npc_names
from bot.core import invocation, roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Entered
from bot.core.options import Offered, Option
from bot.core.reply import Button, Reply
from bot.core.tags import Tag
from bot.core.text import md, names_of
from bot.services import links, name_options
from bot.services.characters import bands
from bot.services.fights import fight_here, in_fight, pending_attacks
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.score_line import read_names
from rules.sheet import Status
from storage.journal import Audience, Kind

_ONE_ROW = 5


def _several_npcs(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    return name_options.list_suggestions(typed, npc_names(ctx, typed, given))


def _npcs_named(ctx: Context, names: str) -> list[Tag]:
    """`Guard` stands for every guard, on stage or off."""
    typed, npcs = read_names(names), {npc.name: npc for npc in roster.npcs(ctx)}
    meant = bands(npcs.values()) | {npc.ref: [npc] for npc in npcs.values()}
    hint = "/gm party lists your NPCs."
    found = (meant.get(fold(name)) or [npcs[pick(name, npcs, "NPC", hint)]] for name in typed)
    return list(dict.fromkeys(npc for band in found for npc in band))


@command("npc stage", access=Access.GM, examples=["/npc stage Guard off:true"])
class StageNpcs(Command):
    """Bring offstage NPCs on, or send some off, where the players cannot see or name them."""

    names: Annotated[str, Option("Which NPCs", _several_npcs)]
    off: Annotated[bool, Option("Send them offstage instead")] = False

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return bool(given.get("off"))

    def run(self, ctx: Context) -> Reply:
        moving = [npc for npc in _npcs_named(ctx, self.names) if npc.offstage != self.off]
        if not moving:
            raise Refusal(f"They are {'offstage' if self.off else 'on stage'} already.")
        for npc in roster.with_sheets(ctx, moving):
            ctx.save(npc.but(offstage=self.off))
        if not self.off:
            return ctx.announce(
                md("Enter {}.", names_of(moving)), kind=Kind.NARRATION, events=[Entered(moving)]
            )
        fight = fight_here(ctx)
        engaged = {*(fight.fighters if fight else ())}
        engaged.update(*((attack.attacker, attack.defender) for attack in pending_attacks(ctx)))
        if busy := next((npc for npc in moving if npc.id in engaged), None):
            raise Refusal(f"{busy.name} is fighting. Settle any attack, and use /fight leave.")
        return ctx.announce(md("Offstage: {}.", names_of(moving)), audience=Audience.BLIND)


@command("npc open", access=Access.GM, examples=["/npc open Guard"])
class OpenNpc(Command):
    """Let the players see an NPC's numbers from now on, or hide them again."""

    names: Annotated[str, Option("Which NPCs", _several_npcs)]
    hide: Annotated[bool, Option("Hide them again")] = False

    def run(self, ctx: Context) -> Reply:
        seen = [npc for npc in _npcs_named(ctx, self.names) if not npc.offstage]
        if not seen:
            raise Refusal("They are offstage. Bring them on first with /npc stage.")
        changing = [npc for npc in seen if npc.opened == self.hide]
        if not changing:
            raise Refusal(f"Those numbers are {'hidden' if self.hide else 'open'} already.")
        for npc in roster.with_sheets(ctx, changing):
            ctx.save(npc.but(opened=not self.hide))
        how = "hidden again" if self.hide else "open to the table"
        reply = ctx.announce(
            md("The numbers of {} are {}.", names_of(changing), how), kind=Kind.NOTICE
        )
        if not self.hide:
            reply.buttons = [
                Button(f"Sheet: {npc.name}", links.ShowSheet(who=npc.ref))
                for npc in changing[:_ONE_ROW]
            ]
        return reply


def _fallen(ctx: Context, npcs: list[Tag]) -> list[Tag]:
    affected = roster.with_sheets(ctx, [npc for npc in npcs if npc.affected])
    down = {npc.id for npc in affected if npc.sheet.status is not Status.OK}
    return [npc for npc in npcs if npc.id in down]


@command("npc remove", access=Access.GM, private=True, examples=["/npc remove Guard"])
class RemoveNpcs(Command):
    """Delete NPCs by name, or all who have fallen. Guard stands for Guard 1, Guard 2 and so on."""

    names: Annotated[
        str | None, Option("Which NPCs", _several_npcs, bare="all on stage, with fallen:True")
    ] = None
    fallen: Annotated[bool, Option("All on stage who are down or dead")] = False

    def run(self, ctx: Context) -> Reply:
        if not (self.names or self.fallen):
            raise Refusal("Say which NPCs with “names”, or choose “fallen”.")
        npcs = _npcs_named(ctx, self.names) if self.names else roster.on_stage(ctx)
        going = _fallen(ctx, npcs) if self.fallen else npcs
        if not going:
            raise Refusal("None of them has fallen.")
        if leaving := [npc.ref for npc in going if in_fight(ctx, npc)]:
            invocation.run_now(ctx, LeaveFight(names=", ".join(leaving)))
        for npc in going:
            ctx.delete(npc)
        gone = md("Removed {}.", names_of(going))
        ctx.record(gone, audience=Audience.BLIND)
        return Reply(md("{} `/undo` brings them back.", gone), private=True)
