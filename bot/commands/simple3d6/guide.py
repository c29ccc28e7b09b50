"""Making a character step by step, from menus and a form."""

from collections.abc import Callable

from bot.commands.sheet import sheet_reply
from bot.commands.simple3d6 import sheet_card, working
from bot.commands.simple3d6.here import Person, here
from bot.core.approval import needs_approval
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.reply import Blank, Button, Card, Form, Menu, Pressed, Reply, Section, Tone, menus_of
from bot.core.text import NOTHING, Text, counted, dotted, join, lines, md, small
from rules.names import listed, pick
from rules.refusal import Refusal
from rules.simple3d6 import checks, creation, editing
from rules.simple3d6.scores import CHARACTERISTICS
from rules.simple3d6.sheet import Creation, Sheet3d6
from storage.journal import Audience


def guide(ctx: Context, character: Person) -> Reply | None:
    sheet, who = character.sheet, character.ref
    unrolled = creation.unrolled(sheet, here.switches(ctx), here.content(ctx))
    roll_the_rest = [Button(f"Roll {listed(unrolled)}", RollOptional(who=who))] if unrolled else []
    if sheet.creation is None:
        if not unrolled or not needs_approval(ctx):
            return None
        news = md("This table now uses {}.", listed(unrolled))
        return Reply(news, buttons=roll_the_rest, private=True)
    left = _left(sheet.creation)
    card = Card(
        f"Making {character.name}",
        lines(
            md("**{}** left to spend.", left) if left else "Everything is spent.",
            small(f"{character.name} can be played already. For an innate power: /magic design."),
        ),
        [sheet_card.characteristics(sheet), Section("Skills", _skills(ctx, sheet))],
    )
    buttons = [Button("Type scores", TypeScores(who=who)), *roll_the_rest]
    if not sheet.creation.rolled:
        buttons.append(Button("Roll instead", RollCharacteristics(who=who)))
    buttons.append(Button("Done", Finish(who=who), Tone.PLAIN if left else Tone.GOOD))
    menus = _menus(ctx, character, sheet.creation)
    return Reply(card=card, menus=menus, buttons=buttons, private=True, pressed=Pressed.REPLACE)


def _left(pools: Creation) -> str:
    amounts = ((pools.points, "characteristic point"), (pools.skill_points, "skill point"))
    return listed([counted(amount, noun) for amount, noun in amounts if amount])


def _skills(ctx: Context, sheet: Sheet3d6) -> Text:
    return sheet_card.skills(ctx, sheet).body or md(
        "None yet. Untrained skills can still be tried."
    )


def _menus(ctx: Context, character: Person, pools: Creation) -> list[Menu]:
    sheet, content = character.sheet, here.content(ctx)

    def change(name: str, now: int, by: int, note: str = "") -> Button:
        spend = Spend(who=character.ref, scores=f"{name} {now + by}")
        return Button(f"{name} {now} → {now + by}", spend, note=note)

    scores = {name: sheet.characteristics[name] for name in CHARACTERISTICS}
    higher = [change(n, s, 1) for n, s in scores.items() if pools.points and s < pools.ceilings[n]]
    lower = [change(n, s, -1) for n, s in scores.items() if s > pools.floors[n]]
    lower += [change(n, skill.level, -1) for n, skill in sheet.skills.items() if skill.level]
    skills = [
        change(name, checks.skill_of(sheet, name, content).level, 1, characteristic)
        for name, characteristic in content.all_skills().items()
        if pools.skill_points
    ]
    races = [
        Button(name, ChooseRace(who=character.ref, race=name))
        for name in content.all_races()
        if name != sheet.race and not pools.rolled
    ]
    menus = [
        *menus_of("Choose another race", races, most=1),
        *menus_of("Raise a characteristic", higher),
        *menus_of("Take a point back", lower, most=1),
    ]
    return menus + menus_of("Add a skill level", skills, most=4 - len(menus))


class Step(Command):
    who: str

    def advance(self, ctx: Context, change: Callable[[Sheet3d6], tuple[Sheet3d6, Text]]) -> Reply:
        """Apply one step and show the next. Dice are rolled in the open, and choices are not."""
        character = here.acting(ctx, self.who)
        sheet, news = change(character.sheet)
        character, audience = here.store(ctx, character, sheet), Audience.SECRET
        if rolled := bool(ctx.dice.drawn):
            audience = Audience.PUBLIC
        ctx.record(dotted(md("**{}**", character.name), news), who=character, audience=audience)
        reply = guide(ctx, character) or sheet_reply(ctx, character)
        reply.text, reply.pressed = news if rolled else NOTHING, Pressed.REPLACE
        return reply


@command("3d6-spend", typed=False)
class Spend(Step):
    """Spend or take back a new character's points."""

    scores: str = ""

    def run(self, ctx: Context) -> Reply:
        def change(sheet: Sheet3d6) -> tuple[Sheet3d6, Text]:
            spent = editing.spend_line(sheet, self.scores, here.content(ctx))
            before, after = sheet.current_scores(), spent.current_scores()
            moved = [
                f"{name} {score}" for name, score in after.items() if score != before.get(name)
            ]
            return spent, join(", ", moved or ["scores noted"])

        return self.advance(ctx, change)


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
        races, switches = here.content(ctx).all_races(), here.switches(ctx)
        name = pick(self.race, races, "race")
        news = md("race: {}", name)
        return self.advance(
            ctx, lambda sheet: (creation.change_race(sheet, name, races[name], switches), news)
        )


@command("3d6-roll", typed=False)
class RollCharacteristics(Step):
    """Roll the eight characteristics, once and for all."""

    def run(self, ctx: Context) -> Reply:
        def change(sheet: Sheet3d6) -> tuple[Sheet3d6, Text]:
            sheet, faces = creation.roll_characteristics(sheet, ctx.dice)
            rolls = [
                md("{} {} + {} = **{}**", name, score - face, face, score)
                for name, face in faces.items()
                if (score := sheet.characteristics[name])
            ]
            return sheet, join(", ", rolls)

        return self.advance(ctx, change)


@command("3d6-optional", typed=False)
class RollOptional(Step):
    """Roll the optional characteristics that the table has taken up since."""

    def run(self, ctx: Context) -> Reply:
        def change(sheet: Sheet3d6) -> tuple[Sheet3d6, Text]:
            names = creation.unrolled(sheet, here.switches(ctx), here.content(ctx))
            if not names:
                raise Refusal("Those have been rolled already.")
            sheet, faces = creation.roll_optional(sheet, names, ctx.dice)
            rolls = [md("{} {} = **{}**", n, working.added(f), sum(f)) for n, f in faces.items()]
            return sheet, join(", ", rolls)

        return self.advance(ctx, change)


@command("3d6-finish", typed=False)
class Finish(Step):
    """End creation, asking first if that would waste points."""

    sure: bool = False

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        if (left := _left(creation.under_way(character.sheet))) and not self.sure:
            reply = guide(ctx, character)
            assert reply is not None  # creation is under way
            reply.text = md("Finishing now gives up {}.", left)
            anyway = Button("Finish anyway", Finish(who=self.who, sure=True), Tone.BAD)
            reply.buttons = [*reply.buttons[:-1], anyway]
            return reply
        character = here.store(ctx, character, character.sheet.but(creation=None))
        ready = md("**{}** is ready", character.name)
        ctx.record(dotted(ready, editing.as_line(character.sheet)), who=character, brief=ready)
        reply = sheet_reply(ctx, character)
        reply.pressed = Pressed.REPLACE
        return reply
