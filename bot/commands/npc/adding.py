"""/npc add: from a line of scores, a template or another NPC."""

import re
from functools import partial
from typing import Annotated, Self

from pydantic import Field

from bot.commands.npc import one_line
from bot.commands.npc.headcount import MAX_AT_ONCE, headcount
from bot.commands.npc.making import (
    Gear,
    Model,
    Offstage,
    Stats,
    add_npcs,
    added_reply,
    carrying,
    model_named,
    models,
    sheet_like,
    template_names,
)
from bot.core import refusals, roster
from bot.core.character import MAX_NOTES, AnyCharacter
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Reply, Tone
from bot.core.text import dotted, lines, md
from bot.services import new_names
from bot.services.characters import bands, numbered
from bot.services.dice_reading import rolled_in
from bot.services.doubts import with_doubts
from bot.services.game import table_game
from bot.services.settings.records import setting_here
from rules.names import check_length, exact, find, fold
from rules.new_names import CHARACTER
from rules.quantities import is_plural
from rules.refusal import Refusal, Unclear
from rules.score_line import before_scores

_CALLED = re.compile(r"(.+?),? (?:called|named) (.+)")
_DESCRIBED = re.compile(r"(.+?)(?:(?:[,;:]| [-–—]) (.+)| \((\D+)\)| (who .+))")
_SOME = re.compile(r"^(?:some|a few|several|more|(?:a )?(?:pack|group|band|gang) of) ")
_MORE = re.compile(r"^(?:another|one more) ")
_COUNTED_MORE = re.compile(r"(?<=\w) more(?= )")
_PAIR = re.compile(r"^(?:an? )?(?:(pair)|trio) of ")
_ENDS_IN_A_SCORE = re.compile(r"(.*[^\W\d]) ([^\W\d]+ \d{1,3})")
_AND = re.compile(r" (?:and|&) ")


@command(
    "npc add",
    access=Access.GM,
    private=True,
    examples=['/npc add Bandit stats:"Strength 6" gear:dagger count:3'],
)
class AddNpc(Command):
    """Make an NPC, or several alike, in one line. Players never see their numbers."""

    name: Annotated[
        str,
        Option(
            "Its name; a template's name alone is enough",
            template_names,
            open_ended=True,
            reads=new_names.reader(CHARACTER, "name"),
        ),
    ]
    stats: Stats = ""
    gear: Gear = ""
    count: Annotated[int, Option("How many"), Field(ge=1, le=MAX_AT_ONCE)] = 1
    template: Model = None
    offstage: Offstage = False
    notes: Annotated[
        str, Option("For your eyes only", verbatim=True), Field(max_length=MAX_NOTES)
    ] = ""
    as_typed: bool = False  # the name is only a name

    def run(self, ctx: Context) -> Reply | Self:
        check_length(self.name)
        whole = self.as_typed or exact(self.name, models(ctx, "", {}))
        scores = [] if whole or self.stats else one_line.score_names(ctx)
        if scores and (parts := before_scores(self.name, scores, partial(one_line.is_skill, ctx))):
            name, *about = parts[0].removesuffix(":").split(", ")
            figures = [it for it in about if one_line.has_figures(ctx, it) or re.search(r"\d", it)]
            notes = ", ".join(
                filter(None, [*(it for it in about if it not in figures), self.notes])
            )
            apart = self.but(name=name, stats=", ".join([*figures, parts[1]]), notes=notes)
            apart._ask_if_a_score_ends_the_name(ctx)
            return apart
        if self.name != (name := roster.tidied(self.name)):
            return self.but(name=name)
        armed = one_line.armed(ctx, self.name)
        if whole:
            adding = self
        elif not armed and (question := self._if_described()):
            return question
        elif len(several := _AND.split(self.name)) == 1 or armed or " with " in self.name:
            adding = self._spelt_out(ctx)
        else:
            reply = refusals.refused("Is that one name? If not, add each in turn.")
            ways = {f"Add {name}": self.but(name=name) for name in several}
            ways[f"Keep “{self.name}”"] = self.but(as_typed=True)
            reply.buttons = [Button(*way) for way in ways.items()]
            return reply
        if not (whole or fold(adding.name.rstrip(" 0123456789")) in bands(roster.npcs(ctx))):
            new_names.vet(ctx, adding.name, CHARACTER, players=False)
        try:
            return adding._added(ctx)
        except Refusal as refusal:
            if isinstance(refusal, Unclear) or not (sorted_out := adding._sorted_out(ctx)):
                raise
            if sorted_out.notes == self.notes:
                return sorted_out._added(ctx)
            reply = refusals.answer(ctx, refusal, self.call())
            offer = dotted(
                sorted_out.stats,
                sorted_out.gear and md("gear: {}", sorted_out.gear),
                sorted_out.notes and md("notes: {}", sorted_out.notes),
            )
            reply.text = lines(reply.text, md("I can add it as: {}", offer))
            add = Button("Add it that way", sorted_out, Tone.MAIN, once=True)
            reply.buttons = [*reply.buttons, add]
            return reply

    def _ask_if_a_score_ends_the_name(self, ctx: Context) -> None:
        if ctx.request.loose and (found := _ENDS_IN_A_SCORE.fullmatch(self.name)):
            apart = self.but(name=found[1], stats=f"{found[2]}, {self.stats}")
            ways = {"A score": apart, f"Keep “{self.name}”": self.but(as_typed=True)}
            raise Ways(f"Is “{found[2]}” a score, or part of the name?", ways)

    def _if_described(self) -> Reply | None:
        """`a girl called Wren` or `Marl (a spy)` would be the name that the players see."""
        if found := _CALLED.fullmatch(self.name):
            about, name = found.groups()
        elif found := _DESCRIBED.fullmatch(self.name):
            name, about = filter(None, found.groups())
        else:
            return None
        noted = self.but(name=name, notes=", ".join(filter(None, (about, self.notes)))[:MAX_NOTES])
        ask = f"Players will see the name. Put “{about}” in your notes instead?"
        whole = roster.without_separators(self.name)
        if whole != self.name:
            ask += " If these are several, add each in turn."
        reply = refusals.refused(ask)
        keep = Button(f"Keep “{whole}”", self.but(name=whole, as_typed=True))
        reply.buttons = [Button(f"Add {name}", noted), keep]
        return reply

    def _spelt_out(self, ctx: Context) -> Self:
        """With whatever was typed in the name in its own option: a number or a weapon."""
        if armed := one_line.armed(ctx, self.name):
            gear = ", ".join(filter(None, (armed[1], self.gear)))
            return self.but(name=armed[0], gear=gear)._spelt_out(ctx)
        keep = {f"Keep “{self.name}”": self.but(as_typed=True)}
        name = _COUNTED_MORE.sub("", _PAIR.sub(lambda it: "2 " if it[1] else "3 ", self.name))
        name, working = rolled_in(ctx, name) if is_plural(name) else (name, None)
        if working and name.startswith("0 "):
            raise Refusal(f"“{self.name}” came to none, so nobody is added.")
        if self.count > 1 and is_plural(name) and name.replace(" ", "").isalpha():
            name = f"{self.count} {name}"  # so that each is named in the singular
        if heads := headcount(name, setting_here(ctx).npcs):
            counted = self.but(name=heads.name, count=heads.number, as_typed=True)
            if working or (heads.sure and self.count in (1, heads.number)):
                return counted
            ways = {f"{heads.name} ×{heads.number}": counted}
            raise Ways(f"Is “{self.name}” a name, or a number of them?", ways | keep)
        if self.count == 1 and is_plural(some := _SOME.sub("", name)):
            if kind := find(some, setting_here(ctx).npcs):
                ways = {f"{kind} ×{n}": self.but(name=kind, count=n) for n in (1, 2, 3, 4, 6)}
                raise Ways(f"How many {some}?", ways | keep)
            if ctx.request.loose and some.islower():
                ways = {f"{n} {some}": self.but(name=f"{n} {some}") for n in (2, 3, 4, 6)}
                raise Ways(f"How many {some}?", ways | keep)
        who, _, arms = self.name.rpartition(" ")
        if ctx.request.loose and who and arms.islower() and one_line.has_figures(ctx, arms):
            ways = {f"{who}, with {arms}": self.but(name=f"{who} with {arms}")}
            raise Ways(f"Is “{arms}” part of the name?", ways | keep)
        if (more := _MORE.sub("", self.name)) != self.name:
            known = find(more, bands(roster.npcs(ctx), str))
            return self.but(name=numbered(ctx, known, 1)[0] if known else more)
        return self

    def _added(self, ctx: Context) -> Reply:
        npcs, model = self.add(ctx)
        return with_doubts(ctx, added_reply(ctx, npcs, model), npcs, self.stats)

    def _sorted_out(self, ctx: Context) -> Self | None:
        """With a stat block's arms moved to `gear`, and what the game cannot read to `notes`."""
        if not (parts := one_line.sorted_out(ctx, self.stats)):
            return None
        stats, gear, notes = (
            ", ".join(filter(None, each))
            for each in (parts.stats, [self.gear, *parts.gear], [self.notes, *parts.notes])
        )
        return self.but(stats=stats, gear=gear, notes=notes) if len(notes) <= MAX_NOTES else None

    def add(self, ctx: Context) -> tuple[list[AnyCharacter], str | None]:
        """The new NPCs, and what they were modelled on."""
        templates = setting_here(ctx).npcs
        listed_as = (find if self.count > 1 else exact)(self.name, templates)
        model = model_named(ctx, self.template) if self.template else listed_as
        if model:
            sheet = sheet_like(ctx, model, self.stats, self.gear)
        else:
            sheet = carrying(ctx, self.gear, partial(table_game(ctx).sheets.npc, ctx, self.stats))
        name = listed_as or self.name
        names = numbered(ctx, name, self.count) if model or self.count > 1 else [name]
        source = templates.get(model or "")
        notes = self.notes or (source.about if source else "")
        return add_npcs(ctx, names, sheet, notes, offstage=self.offstage), model
