"""The pages of guided creation, in the book's order: abilities, skills, gear and spells (§6.3)."""

from typing import Literal

from bot.core.call import Call
from bot.core.context import Context
from bot.core.reply import Button, Card, Menu, Pressed, Reply, Section, Tone, menus_of
from bot.core.text import Text, counted, lines, md
from bot.games.simgens import card
from bot.games.simgens.here import Person, here
from rules.names import exact
from rules.simgens import wealth

Step = Literal["abilities", "skills", "gear"]


def guide(ctx: Context, person: Person) -> Reply | None:
    sheet = person.sheet
    if not sheet.creating:
        return None
    return page(
        ctx,
        person,
        "abilities" if sheet.ability_points else "skills" if sheet.skill_points else "gear",
    )


def page(ctx: Context, person: Person, step: Step) -> Reply:
    reply = {"abilities": _abilities, "skills": _skills, "gear": _gear}[step](ctx, person)
    finish = Button(
        "Finish",
        Call("build-finish", {"who": person.ref}),
        Tone.GOOD if step == "gear" else Tone.PLAIN,
    )
    reply.buttons = [*reply.buttons, finish]
    reply.private, reply.pressed = True, Pressed.REPLACE
    reply.data = {pool: getattr(person.sheet, pool) for pool in ("ability_points", "skill_points")}
    return reply


def step_card(person: Person, step: str, body: Text, *sections: Section) -> Card:
    footer = "You can play already. /character edit brings this back until you finish."
    return Card(f"{person.name} · {step}", body, [s for s in sections if s.body], footer, Tone.MAIN)


def _build(who: str, step: Step, **change: str) -> Call:
    return Call("build", {"who": who, "step": step, **change})


def _abilities(ctx: Context, person: Person) -> Reply:
    sheet, who = person.sheet, person.ref
    body = lines(
        md(
            "**{}** left. 5 is average and 10 the human best.",
            counted(sheet.ability_points, "point"),
        ),
        card.abilities(sheet, here.switches(ctx)),
        md("*Fitness is also how much damage you can take.*"),
    )
    raises = [
        Button(f"+ {name}", _build(who, "abilities", scores=f"{name} +1"))
        for name in sheet.abilities
    ]
    lowers = [
        Button(f"− {name}", _build(who, "abilities", scores=f"{name} -1"))
        for name in sheet.abilities
    ]
    return Reply(
        card=step_card(person, "abilities (1 of 3)", body),
        buttons=[
            *raises,
            Button("Type them", Call("build-form", {"who": who, "step": "abilities"})),
            Button("Next: skills", _build(who, "skills"), Tone.MAIN),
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
        card.skills(sheet, here.switches(ctx)),
        md("*Pick from the list, or type any skill that you can think of.*"),
    )
    common = here.content(ctx).common_skills()
    notes = {name: f"now {skill.score}" for name, skill in sheet.skills.items()}
    notes |= {name: ability for name, ability in common.items() if not sheet.skill_name(name)}
    choices = [
        Button(name, Call("build-level", {"who": who, "skill": name}), note=note)
        for name, note in notes.items()
    ]
    return Reply(
        card=step_card(person, "skills (2 of 3)", body),
        buttons=[
            Button("Back", _build(who, "abilities")),
            Button("Type them", Call("build-form", {"who": who, "step": "skills"})),
            Button("Next: gear", _build(who, "gear"), Tone.MAIN),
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
        Button(name, _build(who, "gear", buy=name), note=f"{price} VP")
        for name, price in prices.items()
        if price <= sheet.money
    ]
    within_reach = [
        Button(name, _build(who, "gear", learn=name), note=card.spell_line(spell))
        for name, spell in content.spells.items()
        if sheet.skill_name(spell.skill) and not exact(name, sheet.spells)
    ]
    body = lines(
        md("**{}** (VP) left.", counted(sheet.money, "value point")),
        card.pack(sheet),
        md("*For anything dearer, ask the GM with /gear add.*"),
    )
    buttons = [Button("Back", _build(who, "skills"))]
    if sheet.skill_name("Magic"):
        buttons.append(Button("Invent a spell", Call("invent-spell", {"who": who})))
    sections = Section("Spells", card.spells(sheet)), Section("To spend", card.points_left(sheet))
    return Reply(
        card=step_card(person, "gear and spells (3 of 3)", body, *sections),
        buttons=buttons,
        menus=[*menus_of("Buy", wares, most=2), *menus_of("Learn a spell", within_reach, most=2)],
    )
