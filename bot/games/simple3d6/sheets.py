"""This game's sheets: making and changing one from a typed line, and its card."""

from itertools import zip_longest

from bot.core.context import Context
from bot.core.reply import Section
from bot.core.text import Text, block, bold, counted, dotted, join, lines, md
from bot.games.simple3d6 import GAME, Person, here
from bot.games.simple3d6.check import attempt
from bot.games.simple3d6.gear import burden, describe
from bot.services.approval import needs_approval
from bot.services.gear import money, some
from bot.services.settings.records import setting_here
from rules.names import exact, fold, listed
from rules.refusal import Refusal
from rules.remarks import remark
from rules.score_line import read_list
from rules.simple3d6 import creation, editing, hands
from rules.simple3d6.armoury import NATURAL_WEAPONS
from rules.simple3d6.defence import Defence, defence_attempt
from rules.simple3d6.gear import Gear
from rules.simple3d6.gear_line import outfit
from rules.simple3d6.outfitting import PURSE
from rules.simple3d6.rounds import Gait, Turn, pace
from rules.simple3d6.scores import CHARACTERISTICS, TYPICAL_SCORE, Trait
from rules.simple3d6.sheet import Creation, Sheet3d6

_COLUMN = 10


def create(ctx: Context, line: str | None) -> Sheet3d6:
    switches, content = here.switches(ctx), here.content(ctx)
    sheet, line = _of_race(ctx, line or "")
    if fold(line) in ("roll", "rolled", "random"):
        sheet, _ = creation.roll_characteristics(sheet, ctx.dice)
    elif line:
        sheet = editing.spend_line(sheet, line, content)
    sheet, _ = creation.roll_optional(sheet, creation.unrolled(sheet, switches, content), ctx.dice)
    pools = creation.under_way(sheet)
    if pools.points or pools.skill_points:
        return sheet
    remark("Every point is spent. There is no gear yet: /gear shop sells it.")
    has_kits = ctx.table and ctx.table.system == GAME and setting_here(ctx).kits
    return sheet.but(creation=None, money=sheet.money or (0 if has_kits else PURSE))


def npc(ctx: Context, stats: str, gear: str) -> Sheet3d6:
    sheet, stats = _of_race(ctx, stats)
    content, level = here.content(ctx), here.switches(ctx).technology
    # `claws` gives the trait, which alone would have it bite.
    gear = ", ".join([gear, *(it for it in read_list(stats) if exact(it, NATURAL_WEAPONS))])
    return outfit(
        editing.set_line(sheet.but(creation=None), stats, content, level), gear, content, level
    )


def _of_race(ctx: Context, line: str) -> tuple[Sheet3d6, str]:
    content = here.content(ctx)
    race, rest = editing.race_in(line, content)
    return creation.begin(here.switches(ctx), race, content.all_races()[race]), rest


def random_scores(ctx: Context) -> str:
    """A rolled human, with the starting skill points placed by the dice too."""
    content = here.content(ctx)
    sheet, skills = create(ctx, "roll"), list(content.all_skills())
    for face in ctx.dice.pool(creation.SKILL_POINTS, len(skills)):
        name = skills[face - 1]
        sheet = creation.spend(sheet, {name: sheet.level(name) + 1}, content)
    return editing.as_line(sheet)


def edit(ctx: Context, character: Person, line: str) -> Sheet3d6:
    """At a table, players spend points and note specialities. The rest is for the GM."""
    sheet, content = character.sheet, here.content(ctx)
    if sheet.creation and not ctx.is_gm:
        return editing.spend_line(sheet, line, content)
    changed = editing.set_line(sheet, line, content, here.switches(ctx).technology)
    if needs_approval(ctx) and not editing.only_noted(sheet, changed):
        raise Refusal(
            "Only the GM can set scores and traits. You can raise one with /improve spend, "
            "or note a speciality, as in Fight +0 (swords)."
        )
    return changed


def sections(ctx: Context, character: Person) -> list[Section]:
    sheet = character.sheet
    if sheet.object_size:
        size = sheet.object_size
        limits = md("Size {} · broken at {} damage, destroyed at {}", size, size, sheet.dead_at)
        return [Section("Object", limits)]
    return [
        _in_brief(sheet) if character.is_npc else characteristics(sheet),
        skills(ctx, sheet),
        Section("Fighting", _fighting(ctx, sheet)),
        Section("Spells", _spells(sheet)),
        Section("Gear", _gear(character)),
        Section("Condition", _condition(sheet)),
        Section("To spend", _to_spend(ctx, character)),
    ]


def characteristics(sheet: Sheet3d6) -> Section:
    cells = [f"{name:<{_COLUMN}} {score:>2}" for name, score in sheet.characteristics.items()]
    rows = [f"{a}  {b}".rstrip() for a, b in zip_longest(cells[::2], cells[1::2], fillvalue="")]
    return Section("Characteristics", lines(block("\n".join(rows)), _nature(sheet)))


def _in_brief(sheet: Sheet3d6) -> Section:
    """For an NPC, only the scores that are out of the ordinary."""
    ordinary = [name for name in CHARACTERISTICS if sheet.characteristics[name] == TYPICAL_SCORE]
    unusual = [f"{n} {score}" for n, score in sheet.characteristics.items() if n not in ordinary]
    rest = f"{'the rest' if unusual else 'All'} {TYPICAL_SCORE}" if ordinary else None
    return Section("Characteristics", lines(dotted(*unusual, rest), _nature(sheet)))


def _nature(sheet: Sheet3d6) -> Text:
    return dotted(sheet.race if sheet.race != "Human" else None, *sheet.traits)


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


def _in_use(sheet: Sheet3d6) -> list[Gear]:
    ready = [item for item in sheet.items if item.equipped and item.figures]
    return ready if any(item.weapon for item in ready) else [hands.usable(sheet)[0], *ready]


def _fighting(ctx: Context, sheet: Sheet3d6) -> Text:
    switches = here.switches(ctx)
    fight, shoot = (attempt(ctx, sheet, skill).target for skill in ("Fight", "Shoot"))
    parry, dodge = (
        defence_attempt(sheet, Turn(), choice, switches).target
        for choice in (Defence.PARRY, Defence.DODGE)
    )
    return lines(
        *(dotted(bold(some(i.quantity, i.name)), describe(sheet, i)) for i in _in_use(sheet)),
        md("Hit on {} · shoot {} · parry {} · dodge {}", fight, shoot, parry, dodge),
        md("Out at {} wounds, dead at {}", sheet.max_health, sheet.dead_at),
        dotted(
            md("Move {}", sheet.speed),
            md("run {}", pace(sheet, Gait.RUN)),
            md("fly {}", pace(sheet, Gait.FLY)) if Trait.WINGS in sheet.traits else None,
            burden(ctx, sheet),
        ),
    )


def _spells(sheet: Sheet3d6) -> Text:
    pool = sheet.characteristics.get("Magic")
    return lines(
        md("**{}/{}** magic points", sheet.magic_points, pool) if sheet.spells and pool else None,
        dotted(
            *(md("{} (level {})", name, spell.cost) for name, spell in sheet.spells.items()),
            *(md("{} (innate)", name) for name in sheet.powers),
        ),
    )


def _gear(character: Person) -> Text:
    sheet, in_use = character.sheet, _in_use(character.sheet)
    packed = [some(item.quantity, item.name) for item in sheet.items if item not in in_use]
    return dotted(join(", ", packed), money(character, sheet.money) if sheet.money else None)


def _condition(sheet: Sheet3d6) -> Text:
    return lines(
        "Mounted" if sheet.mounted else None,
        *(md("Under {} for {}", e.name, counted(e.rounds, "more round")) for e in sheet.effects),
    )


def unspent(pools: Creation) -> str:
    amounts = ((pools.points, "characteristic point"), (pools.skill_points, "skill point"))
    return listed([counted(amount, noun) for amount, noun in amounts if amount])


def _to_spend(ctx: Context, character: Person) -> Text:
    sheet = character.sheet
    left = unspent(sheet.creation) if sheet.creation else ""
    lessons = [name for name, skill in sheet.skills.items() if skill.lessons]
    unrolled = creation.unrolled(sheet, here.switches(ctx), here.content(ctx))
    return lines(
        md("{}, with **Edit**", left) if left else None,
        md("**Edit** rolls {}", listed(unrolled)) if unrolled and character.owner else None,
        md("**{} XP**, with `/improve spend`", sheet.experience) if sheet.experience else None,
        md("Ready to rise: {}", join(", ", lessons)) if lessons else None,
    )
