"""The body of a sheet's card, narrow enough for a phone."""

from itertools import zip_longest

from bot.commands.gear import some
from bot.commands.simple3d6.check import attempt
from bot.commands.simple3d6.gear import burden, describe
from bot.commands.simple3d6.here import Person, here
from bot.core.context import Context
from bot.core.reply import Section
from bot.core.text import Text, block, bold, counted, dotted, join, lines, md
from rules.simple3d6 import creation, hands
from rules.simple3d6.movement import Gait, pace
from rules.simple3d6.scores import Trait
from rules.simple3d6.sheet import Sheet3d6

_COLUMN = 10


def sections(ctx: Context, character: Person) -> list[Section]:
    sheet = character.sheet
    if sheet.object_size:
        size = sheet.object_size
        limits = md("Size {} · broken at {} damage, destroyed at {}", size, size, sheet.max_health)
        return [Section("Object", limits)]
    found = [
        characteristics(sheet),
        skills(ctx, sheet),
        Section("Fighting", _fighting(ctx, sheet)),
        Section("Magic", _magic(sheet)),
        Section("Progress", _progress(ctx, character)),
    ]
    return [section for section in found if section.body]


def characteristics(sheet: Sheet3d6) -> Section:
    cells = [f"{name:<{_COLUMN}} {score:>2}" for name, score in sheet.characteristics.items()]
    rows = [f"{a}  {b}".rstrip() for a, b in zip_longest(cells[::2], cells[1::2], fillvalue="")]
    nature = dotted(sheet.race if sheet.race != "Human" else None, *sheet.traits)
    return Section("Characteristics", lines(block("\n".join(rows)), nature))


def skills(ctx: Context, sheet: Sheet3d6) -> Section:
    trained = [
        dotted(
            md("**{} {}**", name, skill.level),
            md("{} or under", attempt(ctx, sheet, name).target),
            skill.speciality,
        )
        for name, skill in sheet.skills.items()
        if skill.level or skill.speciality
    ]
    return Section("Skills", lines(*trained))


def _fighting(ctx: Context, sheet: Sheet3d6) -> Text:
    ready = [item for item in sheet.items if item.equipped and item.figures]
    if not any(item.weapon for item in ready):
        ready.insert(0, hands.usable(sheet)[0])
    packed = [some(item.quantity, item.name) for item in sheet.items if item not in ready]
    return lines(
        *(dotted(bold(some(item.quantity, item.name)), describe(sheet, item)) for item in ready),
        md("Also carrying: {}", join(", ", packed)) if packed else None,
        md("Out at {} wounds, dead at {}", -(-sheet.max_health // 2), sheet.max_health),
        dotted(
            md("Move {}", sheet.speed),
            md("run {}", pace(sheet, Gait.RUN)),
            md("fly {}", pace(sheet, Gait.FLY)) if Trait.WINGS in sheet.traits else None,
            "mounted" if sheet.mounted else None,
        ),
        burden(ctx, sheet),
    )


def _magic(sheet: Sheet3d6) -> Text:
    pool = sheet.characteristics.get("Magic")
    return lines(
        md("**{}/{}** magic points", sheet.magic_points, pool) if pool is not None else None,
        dotted(
            *(md("{} (level {})", name, spell.cost) for name, spell in sheet.spells.items()),
            *(md("{} (innate)", name) for name in sheet.powers),
        ),
        *(md("Under {} for {}", e.name, counted(e.rounds, "more round")) for e in sheet.effects),
    )


def _progress(ctx: Context, character: Person) -> Text:
    sheet = character.sheet
    lessons = [name for name, skill in sheet.skills.items() if skill.lessons]
    unrolled = creation.unrolled(sheet, here.switches(ctx), here.content(ctx))
    return lines(
        md("Still being made: **Edit** carries on.") if sheet.creation else None,
        md("**Edit** rolls {}.", join(", ", unrolled)) if unrolled and character.owner else None,
        md("**{} XP** for `/improve spend`", sheet.experience) if sheet.experience else None,
        md("Ready to rise: {}", join(", ", lessons)) if lessons else None,
        md("Money: {}", f"{sheet.money:,}") if sheet.money else None,
    )
