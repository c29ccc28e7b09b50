"""Guided creation, in the book's order: abilities, skills, gear and spells (§6.3)."""

from typing import Literal

from bot.core import invocation
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.refusals import refused
from bot.core.reply import Blank, Button, Card, Form, Menu, Pressed, Reply, Section, Tone, menus_of
from bot.core.text import Text, counted, dotted, lines, md
from bot.games.simgens import GAME, Person, here, sheets, wording
from bot.games.simgens.gear import BuyHook
from bot.games.simgens.sheets import edit
from bot.games.simgens.spellbook import InventSpell, LearnHook
from bot.services.approval import needs_approval, require_approval
from bot.services.sheet_card import finish_creation
from rules.names import exact
from rules.refusal import Refusal
from rules.score_line import read_scores
from rules.simgens import creation, wealth
from rules.simgens.abilities import HUMAN_BEST, skill_label
from rules.simgens.competency import common_skill
from storage.journal import Audience

Step = Literal["abilities", "skills", "gear"]


def guide(ctx: Context, person: Person) -> Reply | None:
    sheet = person.sheet
    if not sheet.creating:
        return None
    later: Step = "skills" if sheet.skill_points else "gear"
    return page(ctx, person, "abilities" if sheet.ability_points else later)


def page(ctx: Context, person: Person, step: Step) -> Reply:
    reply = {"abilities": _abilities, "skills": _skills, "gear": _gear}[step](ctx, person)
    finish = Button("Finish", Finish(who=person.ref), Tone.GOOD if step == "gear" else Tone.PLAIN)
    reply.buttons = [*reply.buttons, finish]
    reply.private, reply.pressed = True, Pressed.REPLACE
    reply.data = {pool: getattr(person.sheet, pool) for pool in ("ability_points", "skill_points")}
    return reply


def step_card(person: Person, step: str, body: Text, *sections: Section) -> Card:
    footer = "You can play already. /character edit brings this back until you finish."
    return Card(f"{person.name} · {step}", body, [s for s in sections if s.body], footer, Tone.MAIN)


def _abilities(ctx: Context, person: Person) -> Reply:
    sheet, who = person.sheet, person.ref
    body = lines(
        md(
            "**{}** left. 5 is average and 10 the human best.",
            counted(sheet.ability_points, "point"),
        ),
        sheets.abilities(sheet, here.switches(ctx)),
        md("*Fitness is also how much damage you can take.*"),
    )
    raises = [
        Button(f"+ {name}", Build(who=who, step="abilities", scores=f"{name} +1"))
        for name in sheet.abilities
    ]
    lowers = [
        Button(f"− {name}", Build(who=who, step="abilities", scores=f"{name} -1"))
        for name in sheet.abilities
    ]
    return Reply(
        card=step_card(person, "abilities (1 of 3)", body),
        buttons=[
            *raises,
            Button("Type them", TypeScores(who=who, step="abilities")),
            Button("Next: skills", Build(who=who, step="skills"), Tone.MAIN),
        ],
        menus=[Menu("Lower an ability", lowers)],
    )


def _skills(ctx: Context, person: Person) -> Reply:
    sheet, who = person.sheet, person.ref
    body = lines(
        md(
            "**{}** left. 3 is a skilled amateur, 5 a professional.",
            counted(sheet.skill_points, "point"),
        ),
        sheets.skills(sheet, here.switches(ctx)),
        md("*Pick from the list, or type any skill that you can think of.*"),
    )
    common = here.content(ctx).common_skills()
    notes = {name: f"now {skill.score}" for name, skill in sheet.skills.items()}
    notes |= {name: ability for name, ability in common.items() if not sheet.skill_name(name)}
    choices = [
        Button(name, PickLevel(who=who, skill=name), note=note) for name, note in notes.items()
    ]
    return Reply(
        card=step_card(person, "skills (2 of 3)", body),
        buttons=[
            Button("Back", Build(who=who, step="abilities")),
            Button("Type them", TypeScores(who=who, step="skills")),
            Button("Next: gear", Build(who=who, step="gear"), Tone.MAIN),
        ],
        menus=menus_of("Choose a skill", choices),
    )


def _gear(ctx: Context, person: Person) -> Reply:
    sheet, who, content, switches = person.sheet, person.ref, here.content(ctx), here.switches(ctx)
    prices = {
        name: wealth.price_of(goods, sheet, switches)
        for name, goods in content.all_goods().items()
        if not goods.natural
    }
    wares = [
        Button(name, Build(who=who, step="gear", buy=name), note=f"{price} VP")
        for name, price in prices.items()
        if price <= sheet.money
    ]
    within_reach = [
        Button(name, Build(who=who, step="gear", learn=name), note=wording.spell_line(spell))
        for name, spell in content.spells.items()
        if sheet.skill_name(spell.skill) and not exact(name, sheet.spells)
    ]
    body = lines(
        md("**{}** (VP) left.", counted(sheet.money, "value point")),
        sheets.pack(sheet),
        md("*For anything dearer, ask the GM with /gear add.*"),
    )
    buttons = [Button("Back", Build(who=who, step="skills"))]
    if sheet.skill_name("Magic"):
        buttons.append(Button("Invent a spell", InventSpell(who=who)))
    sections = (
        Section("Spells", sheets.spells(sheet)),
        Section("To spend", sheets.points_left(sheet)),
    )
    return Reply(
        card=step_card(person, "gear and spells (3 of 3)", body, *sections),
        buttons=buttons,
        menus=[*menus_of("Buy", wares, most=2), *menus_of("Learn a spell", within_reach, most=2)],
    )


def _unfinished(ctx: Context, who: str) -> Person:
    person = here.acting(ctx, who)
    if not person.sheet.creating:
        raise Refusal(f"{person.name} is finished. Change the sheet with /character edit.")
    return person


@command("build", game=GAME, typed=False, private=True)
class Build(Command):
    """Show a step of creation, after any change that was asked for."""

    who: str
    step: Step
    scores: str = ""
    buy: str = ""
    learn: str = ""
    from_form: bool = False

    def run(self, ctx: Context) -> Reply:
        person, asked = _unfinished(ctx, self.who), []
        if self.buy:
            invocation.run_now(ctx, BuyHook(item=self.buy, who=self.who))
        elif self.learn:
            invocation.run_now(ctx, LearnHook(name=self.learn, who=self.who))
        elif self.scores.strip():
            try:
                asked = self._spend(ctx, person)
            except Refusal as refusal:
                return self._correction(refusal)
        reply = page(ctx, here.acting(ctx, self.who), self.step)
        reply.then = asked
        return reply

    def _correction(self, refusal: Refusal) -> Reply:
        """One slip should not cost a whole list that was typed on a phone."""
        reply = refused(str(refusal))
        if self.from_form:
            again = TypeScores(who=self.who, step=self.step, draft=self.scores)
            reply.buttons = [Button("Correct it", again, Tone.MAIN)]
        return reply

    def _spend(self, ctx: Context, person: Person) -> list[Reply]:
        content, switches, typed = here.content(ctx), here.switches(ctx), read_scores(self.scores)
        sheet = creation.spend(person.sheet, typed, content, switches.but(vet_skills=False))
        invented = [
            n for n in sheet.skills if n not in person.sheet.skills and not common_skill(n, content)
        ]
        if invented and switches.vet_skills and needs_approval(ctx):
            return [invocation.run_now(ctx, GrantScores(who=person.ref, scores=self.scores))]
        # Only the finished sheet belongs in the players' transcript, not each tap on the way.
        changed = md("**{}** · {}", person, " ".join(self.scores.split()))
        ctx.record(changed, who=here.store(ctx, person, sheet), audience=Audience.SECRET)
        return []


@command("grant-scores", game=GAME, typed=False)
class GrantScores(Command):
    """Apply scores that a player has asked for."""

    who: str
    scores: str

    def run(self, ctx: Context) -> Reply:
        person = here.acting(ctx, self.who)
        wish = md("**{}** would like these scores: {}.", person, self.scores)
        require_approval(ctx, wish, who=person.ref)
        here.store(ctx, person, edit(ctx, person, self.scores))
        return ctx.announce(md("**{}** · {}", person, self.scores), who=person)


@command("build-level", game=GAME, typed=False, private=True)
class PickLevel(Command):
    """Offer each score that a skill could be bought at."""

    who: str
    skill: str

    def run(self, ctx: Context) -> Reply:
        person = _unfinished(ctx, self.who)
        known, left = person.sheet.skills.get(self.skill), person.sheet.skill_points
        levels = range(min((known.score if known else 0) + left, HUMAN_BEST) + 1)
        scale = dotted(*(f"{score} {skill_label(score)}" for score in (1, 3, 4, 6, 10)))
        body = lines(
            md("How good at **{}**? {} left.", self.skill, counted(left, "point")),
            md("*{}*", scale),
        )
        buttons = [
            Button(str(level), Build(who=self.who, step="skills", scores=f"{self.skill} {level}"))
            for level in levels
        ]
        return Reply(
            card=step_card(person, "skills (2 of 3)", body),
            buttons=[*buttons, Button("Back", Build(who=self.who, step="skills"))],
            private=True,
            pressed=Pressed.REPLACE,
        )


@command("build-form", game=GAME, typed=False, private=True)
class TypeScores(Command):
    """Open a form for a step's scores."""

    who: str
    step: Step
    draft: str = ""

    def run(self, ctx: Context) -> Reply:
        sheet = _unfinished(ctx, self.who).sheet
        if self.step == "abilities":
            written, left, hint = sheets.ability_line(sheet), sheet.ability_points, "Strength 6"
        else:
            written, left = sheets.skill_line(sheet), sheet.skill_points
            hint = "Sword 5, Stealth 3, Juggling 2 (Coordination)"
        label = f"{self.step.title()}: {counted(left, 'more point')} to spend"
        blank = Blank("scores", label, self.draft or "\n".join(written), hint, long=True)
        spend = Build(who=self.who, step=self.step, from_form=True)
        return Reply(form=Form(self.step.title(), spend, [blank]), private=True)


@command("build-finish", game=GAME, typed=False, private=True)
class Finish(Command):
    """End creation. Points left over can still be spent, but none taken back."""

    who: str

    def run(self, ctx: Context) -> Reply:
        person = _unfinished(ctx, self.who)
        return finish_creation(ctx, here.store(ctx, person, person.sheet.but(creating=False)))
