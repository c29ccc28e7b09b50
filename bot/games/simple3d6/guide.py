"""Making a character step by step, from buttons, menus and a form."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from bot.core import invocation
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.document import Document
from bot.core.reply import Blank, Button, Card, Form, Pressed, Reply, Tone, menus_of
from bot.core.text import NOTHING, Text, bold, counted, dotted, join, lines, md, text
from bot.games.simple3d6 import GAME, Person, gear, here, sheets, wording
from bot.services import links
from bot.services.approval import needs_approval
from bot.services.game import GAMES
from bot.services.gear import in_words
from bot.services.settings.records import Kit, setting_here
from bot.services.settings.templates import Outfitted
from bot.services.sheet_card import finish_creation, sheet_reply
from rules import inventory
from rules.hauls import Haul
from rules.names import listed, pick
from rules.refusal import Refusal
from rules.simple3d6 import creation, editing, hands, outfitting
from rules.simple3d6.gear import Gear
from rules.simple3d6.outfitting import SLOTS, Slot
from rules.simple3d6.scores import CHARACTERISTICS
from rules.simple3d6.sheet import Creation, Sheet3d6
from storage.journal import Audience, Kind

Page = Literal["characteristics", "skills", "gear"]
_LOWER = "Lower one, to get a point back"


class StartingGear(Document):
    """What a new character has picked, so that another pick can take its place."""

    kind = "3d6-starting-gear"

    character: int
    picks: dict[Slot, str] = Field(default={})

    @property
    def key(self) -> int:
        return self.character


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
    pages = {"characteristics": _characteristics, "skills": _skills, "gear": _gear}
    reply = pages[page](ctx, character, pools)
    # A page always has the same controls in the same order. The few that come and go are last.
    finish = Button(
        "Finish", Finish(who=who, page=page), Tone.GOOD if page == "gear" else Tone.PLAIN
    )
    reply.buttons = [*reply.buttons, finish, *roll_the_rest]
    if page == "characteristics" and not (pools.rolled or pools.in_play):
        reply.buttons.append(Button("Roll instead", RollCharacteristics(who=who, page=page)))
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
        "characteristics (1 of 3)",
        pools,
        md("**{}** left. 10 is average.", counted(pools.points, "point")),
        sheets.characteristics(sheet).body,
        "Agility hits and Strength hurts. Your health is half of Strength + Endurance.",
        "Points can buy an innate power too: /magic design.",
    )
    buttons = [
        *(_step(who, "characteristics", name, 1) for name in CHARACTERISTICS),
        Button("Type them", TypeScores(who=who)),
        Button("Next: skills", Spend(who=who, page="skills"), Tone.MAIN),
    ]
    others = [name for name in here.content(ctx).all_races() if name != sheet.race]
    fixed = pools.rolled or pools.in_play
    races = [] if fixed else [Button(name, ChooseRace(who=who, race=name)) for name in others]
    refunds = [_step(who, "characteristics", name, -1) for name in CHARACTERISTICS]
    menus = menus_of("Change race", races, most=1) + menus_of(_LOWER, refunds)
    return Reply(card=card, buttons=buttons, menus=menus)


def _skills(ctx: Context, character: Person, pools: Creation) -> Reply:
    sheet, who = character.sheet, character.ref
    card = _card(
        character,
        "skills (2 of 3)",
        pools,
        md("**{}** left. Each adds 1 to a skill's rolls.", counted(pools.skill_points, "point")),
        sheets.skills(ctx, sheet).body,
        "Any skill can be tried untrained, on its characteristic alone.",
    )
    skills = here.content(ctx).all_skills()
    raises = [_step(who, "skills", name, 1, basis) for name, basis in skills.items()]
    trained = [name for name, skill in sheet.skills.items() if skill.level]
    refunds = [_step(who, "skills", name, -1) for name in trained]
    refunds = refunds or [Button("None has been raised yet", Spend(who=who, page="skills"))]
    return Reply(
        card=card,
        menus=menus_of("Choose a skill", raises) + menus_of(_LOWER, refunds, most=1),
        buttons=[
            Button("Back", Spend(who=who, page="characteristics")),
            Button("Type them", TypeScores(who=who)),
            Button("Next: gear", Spend(who=who, page="gear"), Tone.MAIN),
        ],
    )


def _kits(ctx: Context) -> dict[str, Kit]:
    return setting_here(ctx).kits if ctx.table and ctx.table.system == GAME else {}


def _choices(ctx: Context, slot: Slot) -> list[Gear]:
    return outfitting.choices(slot, here.content(ctx), here.switches(ctx).technology)


def _usual(ctx: Context) -> str:
    if kits := _kits(ctx):
        return f"the {next(iter(kits))} kit"
    return listed([_choices(ctx, slot)[0].name for slot in SLOTS])


def _gear(ctx: Context, character: Person, pools: Creation) -> Reply:
    sheet, who, menus = character.sheet, character.ref, []
    if kits := _kits(ctx):
        how = md("Take one of the setting's kits, or finish with {}.", _usual(ctx))
        takes = [
            Button(n, Pick(who=who, name=n), note=kit.about or kit.gear) for n, kit in kits.items()
        ]
        menus = menus_of("Take a starting kit", takes)
    else:
        how = md("By house rule, pick a weapon and an armour, or finish with {}.", _usual(ctx))
        for slot in SLOTS:
            picks = [
                Button(
                    it.name, Pick(who=who, slot=slot, name=it.name), note=gear.describe(sheet, it)
                )
                for it in _choices(ctx, slot)
            ]
            none = Button(f"No {slot}", Pick(who=who, slot=slot))
            menus += menus_of(f"Choose your {slot}", [none, *picks], most=2)
    carried = [dotted(bold(item.name), gear.describe(sheet, item)) for item in sheet.items]
    card = _card(character, "gear (3 of 3)", pools, how, *carried)
    return Reply(card=card, menus=menus, buttons=[Button("Back", Spend(who=who, page="skills"))])


def _picked(ctx: Context, character: Person) -> StartingGear:
    return ctx.get(StartingGear, character.id) or StartingGear(character=character.id)


def _with_pick(ctx: Context, character: Person, slot: Slot, item: Gear | None) -> Person:
    picked, sheet = _picked(ctx, character), character.sheet
    if earlier := picked.picks.get(slot):
        if not (held := next((it for it in sheet.items if it.name == earlier), None)):
            raise Refusal(f"{character.name} has parted with the {earlier}. /gear shop sells more.")
        sheet = inventory.without(sheet, held, 1)
    name = ""
    if item:
        sheet, added = inventory.with_item(sheet, hands.as_acquired(sheet, item))
        name = added.name
    ctx.save(picked.but(picks=picked.picks | {slot: name}))
    return here.store(ctx, character, sheet)


def _outfitted(ctx: Context, character: Person) -> Person:
    """With the usual gear in place of whatever has been neither picked nor come by."""
    if ctx.get(Outfitted, character.id):
        return character
    if kits := _kits(ctx):
        if not character.sheet.items:
            invocation.run_now(ctx, links.TakeKit(name=next(iter(kits)), who=character.ref))
        return here.by_id(ctx, character.id)
    for slot in SLOTS:
        has_one = any(getattr(item, slot) for item in character.sheet.items)
        if not has_one and slot not in _picked(ctx, character).picks:
            character = _with_pick(ctx, character, slot, _choices(ctx, slot)[0])
    ctx.delete(_picked(ctx, character))
    sheet = character.sheet.but(money=character.sheet.money or outfitting.PURSE)
    things = in_words(GAMES[GAME], Haul(sheet.items, sheet.money))
    ctx.record(md("**{}** starts with {}.", character, things), who=character)
    return character.but(sheet=sheet)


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
        try:
            sheet = editing.spend_line(character.sheet, self.scores, here.content(ctx))
        except Refusal as refusal:
            if self.page is None:
                raise
            # A button stays in its place even when it can do nothing, and then says why.
            return replace(self.show(ctx, character), text=text(str(refusal)))
        if sheet == character.sheet:
            return self.show(ctx, character)
        before, after = character.sheet.current_scores(), sheet.current_scores()
        moved = [f"{name} {score}" for name, score in after.items() if score != before.get(name)]
        return self.advance(ctx, character, sheet, join(", ", moved or ["specialities noted"]))


@command("3d6-pick", typed=False)
class Pick(Step):
    """Take a starting weapon, armour or kit."""

    page: Page | None = "gear"
    slot: Slot | None = None
    name: str = ""

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        creation.under_way(character.sheet)
        if self.slot is None:
            taken = invocation.run_now(ctx, links.TakeKit(name=self.name, who=self.who))
            return replace(self.show(ctx, here.by_id(ctx, character.id)), then=[taken])
        offered = {item.name: item for item in _choices(ctx, self.slot)}
        item = offered[pick(self.name, offered, self.slot)] if self.name else None
        character = _with_pick(ctx, character, self.slot, item)
        news = md("{}: {}", self.slot, self.name or "none")
        return self.advance(ctx, character, character.sheet, news)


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
    """End creation, asking first if that would waste points or choose gear unseen."""

    sure: bool = False

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        left = sheets.unspent(creation.under_way(character.sheet))
        chosen = character.sheet.items or _picked(ctx, character).picks
        unasked = self.page != "gear" and not (chosen or ctx.get(Outfitted, character.id))
        if unasked and not (left or self.sure):
            return replace(
                self.but(page="gear").show(ctx, character), text=text("Gear comes last.")
            )
        if left and not self.sure:
            reply = self.show(ctx, character)
            taking = md(", and starts you with {}", _usual(ctx)) if unasked else ""
            reply.text = md("Finishing now gives up {}{}.", left, taking)
            anyway = Button("Finish anyway", Finish(who=self.who, sure=True), Tone.BAD)
            reply.buttons = [*reply.buttons, anyway]  # not under the thumb that pressed Finish
            return reply
        character = _outfitted(ctx, character)
        return finish_creation(
            ctx, ctx.save(character.but(sheet=character.sheet.but(creation=None)))
        )
