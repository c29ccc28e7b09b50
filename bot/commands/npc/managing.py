"""What the players know of an NPC, saving it as a template, and removing it."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from bot.commands.fight import LeaveFight
from bot.commands.npc.making import npc_names
from bot.core import invocation, roster
from bot.core.character import AnyCharacter
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Entered
from bot.core.options import Offered, Option
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.tags import Tag
from bot.core.text import lines, md, names_of
from bot.services import links, name_options, table_rules
from bot.services.characters import are_people, band_called, bands, say_who_is_left_out
from bot.services.fights import fight_here, in_fight, pending_attacks
from bot.services.game import GAMES
from bot.services.settings import lists
from bot.services.settings.records import NpcTemplate
from bot.services.settings.templates import sheet_from
from bot.services.toml_files import validated
from rules.names import Name, exact, fold, pick, starting_with
from rules.refusal import Refusal
from rules.score_line import read_names, read_things
from rules.sheet import Sheet, Status
from storage.journal import Audience, Kind

_ONE_ROW = 5
_THE_DEAD = re.compile(r"(?:all )?(?:the )?(?:dead|fallen)(?: ones| npcs| (.+))?", re.IGNORECASE)
_DIRECTIONS = {  # by whether they send offstage
    True: r"^(?:hide|exit|send off) | (?:leaves?|exits?|hides?|flees?|(?:go|goes|runs?) away)$",
    False: r"^(?:bring(?: back| in| on)?|enter|reveal|show) | (?:enter|arrive|return|appear)s?$",
}


def _several_npcs(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    return name_options.list_suggestions(typed, npc_names(ctx, typed, given))


def _npcs_named(ctx: Context, names: str) -> list[Tag]:
    """`Guard` stands for every guard, on stage or off."""
    npcs = {npc.name: npc for npc in roster.npcs(ctx)}
    typed = read_names(", ".join(read_things(names, lambda part: starting_with(part, npcs))))
    meant = bands(npcs.values()) | {npc.ref: [npc] for npc in npcs.values()}
    hint = "/gm party lists your NPCs."
    found = (
        meant.get(fold(name))
        or meant.get(band_called(name, meant) or "")
        or [npcs[pick(name, npcs, "NPC", hint)]]
        for name in typed
    )
    chosen = list(dict.fromkeys(npc for band in found for npc in band))
    say_who_is_left_out(ctx, names, chosen)
    return chosen


def engaged(ctx: Context) -> set[int]:
    """Who cannot leave the stage: those in the fight, or in an attack that awaits its answer."""
    fight = fight_here(ctx)
    attacks = ((attack.attacker, attack.defender) for attack in pending_attacks(ctx))
    return set(fight.fighters if fight else ()).union(*attacks)


def _directed(ctx: Context, typed: str, given: Mapping[str, Any]) -> Mapping[str, Any]:
    for off, verbs in _DIRECTIONS.items():
        names = re.sub(verbs, "", typed, count=1, flags=re.IGNORECASE)
        names = re.sub(" (?:back|back in|in|on)$", "", names) if names != typed else names
        if given.get("off", off) == off and are_people(ctx, names) and not are_people(ctx, typed):
            return {"names": names, "off": off}
    return {}


@command("npc stage", access=Access.GM, examples=["/npc stage Guard off:true"])
class StageNpcs(Command):
    """Bring offstage NPCs on, or send some off, where the players cannot see or name them."""

    names: Annotated[str, Option("Which NPCs", _several_npcs, reads=_directed)]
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
        fighting = engaged(ctx)
        if busy := next((npc for npc in moving if npc.id in fighting), None):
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

    def run(self, ctx: Context) -> Reply | Self:
        if (dead := _THE_DEAD.fullmatch(self.names or "")) and not are_people(ctx, dead[0]):
            return self.but(names=dead[1], fallen=True)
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


@command("npc save", access=Access.GM, private=True, examples=["/npc save Guard"])
class SaveNpc(Command):
    """Keep an NPC as a template, to add more like it here or wherever the setting goes."""

    who: Annotated[str, Option("Which NPC", npc_names)]
    name: Annotated[Name | None, Option("The template's name, if not the NPC's")] = None
    confirmed: bool = False

    def run(self, ctx: Context) -> Reply:
        npc = roster.controlled(ctx, self.who)
        if not npc.is_npc:
            raise Refusal(f"{npc.name} is a player's character. Name an NPC.")
        templates = lists.entries(ctx, lists.NPCS)
        name = self.name or npc.name.rstrip("0123456789").rstrip() or npc.name
        if (taken := exact(name, templates)) and not self.confirmed:
            replace = SaveNpc(who=npc.ref, name=taken, confirmed=True)
            asks = md("There is a **{}** template already. Replace it, or give a “name”.", taken)
            return Reply(asks, buttons=[Button("Replace", replace, Tone.BAD)], private=True)
        name, template = taken or name, _template_of(ctx, npc)
        lists.store(ctx, lists.NPCS, templates | {name: template}, name)
        lost = _not_carried(npc.sheet, sheet_from(ctx, template))
        caveat = "Not kept as they are: {}. Add them to the setting with `/setting add`."
        saved = lines(
            md("**{}** is a template now, for `/npc add`.", name),
            md(caveat, ", ".join(lost)) if lost else None,
        )
        another = Button("Add another", links.AddNpc(name=name), Tone.MAIN)
        reply = Reply(saved, buttons=[another], pressed=Pressed.RETIRE)
        return ctx.announce(reply, audience=Audience.BLIND)


def _template_of(ctx: Context, npc: AnyCharacter) -> NpcTemplate:
    """A template holds only names, so it can have only the spells that the setting lists."""
    game, sheet = GAMES[npc.system], npc.sheet
    content = table_rules.content(ctx, game.content)
    gear = (f"{i.quantity} {i.name}" if i.quantity > 1 else i.name for i in sheet.items)
    spells, powers = (
        [name for name in own if exact(name, listed)]
        for own, listed in zip(sheet.spellbook, content.spellbook, strict=True)
    )
    parts = {"stats": game.sheets.score_line(sheet), "gear": list(gear), "money": sheet.money}
    return validated(NpcTemplate, {"about": npc.notes, "spells": spells, "powers": powers, **parts})


def _not_carried(original: Sheet[Any], made: Sheet[Any]) -> list[str]:
    """The gear and spells that the template does not give back as they are."""
    figures = [_figures(sheet) for sheet in (original, made)]
    given = {fold(name): it for name, it in figures[1].items()}
    return [name for name, it in figures[0].items() if given.get(fold(name)) != it]


def _figures(sheet: Sheet[Any]) -> dict[str, Any]:
    items = {item.name: item.but(name="", equipped=False) for item in sheet.items}
    return items | sheet.spellbook.known
