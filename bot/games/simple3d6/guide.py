"""Making a character step by step, from buttons, menus and a form."""

from typing import Literal

from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.reply import Blank, Button, Card, Form, Pressed, Reply, Tone, menus_of
from bot.core.text import NOTHING, Text, bold, counted, dotted, join, lines, md
from bot.games.simple3d6 import Person, here, sheets, wording
from bot.services.approval import needs_approval
from bot.services.sheet_card import finish_creation, sheet_reply
from rules.names import listed, pick
from rules.refusal import Refusal
from rules.simple3d6 import creation, editing
from rules.simple3d6.scores import CHARACTERISTICS
from rules.simple3d6.sheet import Creation, Sheet3d6
from storage.journal import Audience, Kind

Page = Literal["characteristics", "skills"]


def guide(ctx: Context, character: Person, page: Page | None = None) -> Reply | None:
    sheet, who, pools = character.sheet, character.ref, character.sheet.creation
    unrolled = creation.unrolled(sheet, here.switches(ctx), here.content(ctx))
    roll_the_rest = [Button(f"Roll {listed(unrolled)}", RollOptional(who=who))] if unrolled else []
    if pools is None:
        if not unrolled or not needs_approval(ctx):
            return None
        news = md("This table now uses {}.", listed(unrolled))
        return Reply(news, buttons=roll_the_rest, private=True)
    page = page or ("characteristics" if pools.points else "skills")
    reply = (_skills if page == "skills" else _characteristics)(ctx, character, pools)
    finish = Button("Finish", Finish(who=who), Tone.GOOD if page == "skills" else Tone.PLAIN)
    reply.buttons = [*reply.buttons, *roll_the_rest, finish]
    reply.private, reply.pressed = True, Pressed.REPLACE
    return reply


def _card(character: Person, page: str, pools: Creation, *body: Text | str) -> Card:
    footer = (
        "In play: what is spent stays spent."
        if pools.in_play
        else "You can play already, and after your first roll what is spent stays spent."
    )
    footer += " /character edit brings this back until you finish."
    return Card(f"{character.name} · {page}", lines(*body), footer=footer, tone=Tone.MAIN)


def _characteristics(ctx: Context, character: Person, pools: Creation) -> Reply:
    sheet, who = character.sheet, character.ref
    card = _card(
        character,
        "characteristics (1 of 2)",
        pools,
        md("**{}** left. 10 is average.", counted(pools.points, "point")),
        sheets.characteristics(sheet).body,
        "Agility hits and Strength hurts. Your health is half of Strength + Endurance.",
        "Points can buy an innate power too: /magic design.",
    )
    scores = {name: sheet.characteristics[name] for name in CHARACTERISTICS}
    higher = [n for n, score in scores.items() if pools.points and score < pools.ceilings[n]]
    lower = [n for n, score in scores.items() if not pools.in_play and score > pools.floors[n]]
    buttons = [_step(who, "characteristics", name, 1) for name in higher]
    buttons.append(Button("Type them", TypeScores(who=who)))
    races = []
    if not (pools.rolled or pools.in_play):
        buttons.append(Button("Roll instead", RollCharacteristics(who=who, page="characteristics")))
        others = [name for name in here.content(ctx).all_races() if name != sheet.race]
        races = [Button(name, ChooseRace(who=who, race=name)) for name in others]
    buttons.append(Button("Next: skills", Spend(who=who, page="skills"), Tone.MAIN))
    refunds = [_step(who, "characteristics", name, -1) for name in lower]
    menus = menus_of("Lower one, to get a point back", refunds)
    return Reply(card=card, buttons=buttons, menus=menus + menus_of("Change race", races, most=1))


def _skills(ctx: Context, character: Person, pools: Creation) -> Reply:
    sheet, who = character.sheet, character.ref
    card = _card(
        character,
        "skills (2 of 2)",
        pools,
        md("**{}** left. Each adds 1 to a skill's rolls.", counted(pools.skill_points, "point")),
        sheets.skills(ctx, sheet).body,
        "Any skill can be tried untrained, on its characteristic alone.",
    )
    skills = here.content(ctx).all_skills() if pools.skill_points else {}
    raises = [_step(who, "skills", name, 1, basis) for name, basis in skills.items()]
    trained = [name for name, skill in sheet.skills.items() if skill.level and not pools.in_play]
    refunds = [_step(who, "skills", name, -1) for name in trained]
    return Reply(
        card=card,
        menus=menus_of("Choose a skill", raises)
        + menus_of("Lower one, to get a point back", refunds, most=1),
        buttons=[
            Button("Back", Spend(who=who, page="characteristics")),
            Button("Type them", TypeScores(who=who)),
        ],
    )


def _step(who: str, page: Page, name: str, by: int, note: str = "") -> Button:
    spend = Spend(who=who, page=page, scores=f"{name} {by:+}")
    return Button(f"{'+' if by > 0 else '−'} {name}", spend, note=note)


class Step(Command):
    who: str
    page: Page | None = None

    def show(self, ctx: Context, character: Person) -> Reply:
        reply = guide(ctx, character, self.page) or sheet_reply(ctx, character)
        reply.pressed = Pressed.REPLACE
        return reply

    def advance(self, ctx: Context, character: Person, sheet: Sheet3d6, news: Text) -> Reply:
        """Store one step and show the next. Only choices made before play begins are private."""
        character, rolled = here.store(ctx, character, sheet), bool(ctx.dice.drawn)
        public = rolled or (sheet.creation is not None and sheet.creation.in_play)
        audience = Audience.PUBLIC if public else Audience.SECRET
        step = dotted(bold(character), news)
        ctx.record(step, kind=Kind.NOTICE, who=character, audience=audience)
        reply = self.show(ctx, character)
        reply.text = news if rolled else NOTHING
        return reply


@command("3d6-spend", typed=False)
class Spend(Step):
    """Spend or take back a new character's points, or just turn the page."""

    scores: str = ""

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        sheet = editing.spend_line(character.sheet, self.scores, here.content(ctx))
        if sheet == character.sheet:
            return self.show(ctx, character)
        before, after = character.sheet.current_scores(), sheet.current_scores()
        moved = [f"{name} {score}" for name, score in after.items() if score != before.get(name)]
        return self.advance(ctx, character, sheet, join(", ", moved or ["specialities noted"]))


@command("3d6-type", typed=False)
class TypeScores(Step):
    """Open a form for a new character's scores."""

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        label = "Scores, and skills such as Fight 2 (swords)"
        blank = Blank("scores", label, editing.as_line(character.sheet), long=True)
        return Reply(form=Form(character.name, Spend(who=self.who), [blank]), private=True)


@command("3d6-race", typed=False)
class ChooseRace(Step):
    """Start again from another race's bases."""

    race: str

    def run(self, ctx: Context) -> Reply:
        character, races = here.acting(ctx, self.who), here.content(ctx).all_races()
        name = pick(self.race, races, "race")
        sheet = creation.change_race(character.sheet, name, races[name], here.switches(ctx))
        return self.advance(ctx, character, sheet, md("race: {}", name))


@command("3d6-roll", typed=False)
class RollCharacteristics(Step):
    """Roll the eight characteristics, once and for all."""

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        sheet, faces = creation.roll_characteristics(character.sheet, ctx.dice)
        bases = creation.under_way(sheet).floors
        rolls = [md("{} {} + {} = **{}**", n, bases[n], f, bases[n] + f) for n, f in faces.items()]
        return self.advance(ctx, character, sheet, join(", ", rolls))


@command("3d6-optional", typed=False)
class RollOptional(Step):
    """Roll the optional characteristics that the table has taken up since."""

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        names = creation.unrolled(character.sheet, here.switches(ctx), here.content(ctx))
        if not names:
            raise Refusal("Those have been rolled already.")
        sheet, faces = creation.roll_optional(character.sheet, names, ctx.dice)
        rolls = [md("{} {} = **{}**", n, wording.added(f), sum(f)) for n, f in faces.items()]
        return self.advance(ctx, character, sheet, join(", ", rolls))


@command("3d6-finish", typed=False)
class Finish(Step):
    """End creation, asking first if that would waste points."""

    sure: bool = False

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        if (left := sheets.unspent(creation.under_way(character.sheet))) and not self.sure:
            reply = self.show(ctx, character)
            reply.text = md("Finishing now gives up {}.", left)
            anyway = Button("Finish anyway", Finish(who=self.who, sure=True), Tone.BAD)
            reply.buttons = [*reply.buttons[:-1], anyway]
            return reply
        return finish_creation(ctx, here.store(ctx, character, character.sheet.but(creation=None)))
