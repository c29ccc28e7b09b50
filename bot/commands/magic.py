"""/magic: casting, learning, listing and forgetting, in any game that has magic."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from bot.core import roster
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.reply import Blank, Button, Card, Form, Reply, menus_of
from bot.core.seating import Someone
from bot.core.text import lines, md, small
from bot.services import links, name_options
from bot.services.approval import require_approval
from bot.services.attack_words import ask_if_described
from bot.services.characters import announce_change, are_people, fighter
from bot.services.fights import refuse_from_afar
from bot.services.game import magic_of
from bot.services.hooks import Casting, Learning
from rules.names import MAX_TYPED, pick, starting_with
from rules.refusal import Refusal

_AIMED = re.compile(r" (?:on|at) ", re.IGNORECASE)


@command("magic cast", needs="cast", examples=["/magic cast Sleep target:Guard"])
class Cast(Casting, Command):
    """Cast a spell, or use a power or a magic item."""

    def run(self, ctx: Context) -> Reply | Self:
        who, casts, spell = self.spell.partition(" casts ")
        if casts and not self.who and are_people(ctx, who):
            return self.but(who=who, spell=spell)
        caster = fighter(ctx, self.who)
        refuse_from_afar(ctx, caster)
        known = magic_of(caster).castable(caster.sheet)
        if ctx.request.loose and self.target and (meant := self._at_a_thing(ctx)):
            return meant
        if self.target or starting_with(self.spell, known):
            ask_if_described(ctx, caster, self.target or "")
            return self.cast(ctx, caster)
        gaps = list(_AIMED.finditer(self.spell[:MAX_TYPED]))[::-1]
        if aimed := [(self.spell[: it.start()], self.spell[it.end() :]) for it in gaps]:
            spell, whom = next((it for it in aimed if starting_with(it[0], known)), aimed[0])
            return run_now(ctx, self.but(spell=spell, target=whom))
        # Split even if the spell is unknown, so that a button that mends it keeps the target.
        words = self.spell.split() if len(self.spell) <= MAX_TYPED else []
        for at in range(1, min(len(words), 6)):
            if are_people(ctx, re.split("['’]s ", whom := " ".join(words[at:]))[0]):
                return run_now(ctx, self.but(spell=" ".join(words[:at]), target=whom))
        return self.cast(ctx, caster)

    def _at_a_thing(self, ctx: Context) -> Self | None:
        """A spell on `Tom's sword` is cast on Tom, if Tom has one."""
        whose, _, thing = (self.target or "").replace("’", "'").partition("'s ")
        if thing and are_people(ctx, whose) and not are_people(ctx, self.target or ""):
            owner = roster.find(ctx, whose)
            if not owner.is_npc and starting_with(thing, [it.name for it in owner.sheet.items]):
                return self.but(target=owner.ref)
        return None


@command("magic learn", needs="learn", examples=["/magic learn Fireball"])
class Learn(Learning, Command):
    """Learn a spell or power, the setting's or your own. At a table, the GM approves."""

    def run(self, ctx: Context) -> Reply:
        student = roster.controlled(ctx, self.who)
        sheet, described, level, earned, note = self.learn(ctx, student)
        if not earned:
            wish = md("**{}** would like to learn {}.", student, described)
            require_approval(ctx, lines(wish, small(note)), who=student.ref)
        news = lines(md("**{}** learns {}.", student, described), small(note))
        return announce_change(ctx, student, sheet, Reply(news, data={"level": level}))


def _known(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return list(name_options.given_character(ctx, given).sheet.spellbook.known)


@command("magic forget", needs="magic", examples=["/magic forget Sleep who:Mira"])
class Forget(Command):
    """Give up a spell or power."""

    name: Annotated[str, Option("Which spell or power", _known)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = roster.controlled(ctx, self.who)
        known = character.sheet.spellbook.known
        name = pick(self.name, known, "spell", "/magic list shows those known.")
        sheet = magic_of(character).forget(character.sheet, name)
        return announce_change(ctx, character, sheet, md("**{}** forgets {}.", character, name))


@command("magic list", needs="magic", private=True, examples=["/magic list"])
class ListMagic(Command):
    """See a character's spells, powers and magic items, and cast from the list."""

    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        character = fighter(ctx, self.who)
        castable = magic_of(character).castable(character.sheet)
        points, left = magic_of(character).left(ctx, character.sheet)
        body = lines(*castable.values()) or md("None yet. Start with `/magic learn`.")
        casts = [Button(name, Aim(spell=name, who=character.ref)) for name in castable]
        return Reply(
            card=Card(f"{character.name}'s magic", body, footer=left),
            menus=menus_of("Cast", casts),
            private=True,
            data={"spells": list(castable), "magic_points": points},
        )


@command("magic-aim", needs="magic", typed=False, private=True)
class Aim(Command):
    """Ask who a spell from the list is meant for: one from a menu, or several on a form."""

    spell: str
    who: str
    several: bool = False

    def run(self, ctx: Context) -> Reply:
        caster = roster.controlled(ctx, self.who)
        name = pick(self.spell, magic_of(caster).castable(caster.sheet), "known spell")
        harms, takes = magic_of(caster).aiming(caster.sheet, name)
        cast = links.CastSpell(spell=name, who=caster.ref)
        if self.several or takes == "area":
            hint = "Mira, Tom; or Guard for every Guard"
            blank = Blank("target", "On whom", hint=hint, required=harms)
            return Reply(form=Form(name, cast, [blank]), private=True)
        others = [c for c in roster.present(ctx) if c.id != caster.id and c.system == caster.system]
        others.sort(key=lambda other: (other.is_npc == caster.is_npc) == harms)
        offered: Sequence[Someone] = others if harms else [caster, *others]
        targets = [Button(c.name, cast.but(target=c.ref), once=True) for c in offered]
        reply = Reply(md("Cast **{}** on whom?", name), private=True)
        reply.menus = menus_of("On whom", targets)
        if takes == "any":
            several = Button("Name several", self.but(several=True))
            reply.buttons = [Button("No target", cast, once=True), several]
        elif not targets:
            raise Refusal(f"There is nobody here to aim {name} at.")
        return reply


@command("3d6-aim", needs="magic", typed=False, private=True)
class PostedAim(Aim):
    """The same, by the name that some posted menus hold."""
