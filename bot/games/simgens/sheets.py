"""This game's sheets: making and changing one from a typed line, and its card."""

import re

from bot.core.context import Context
from bot.core.reply import Section
from bot.core.text import Text, bold, counted, dotted, join, lines, md, text
from bot.games.simgens import Person, here
from bot.games.simgens.gear import burden, describe, weapon_line
from bot.games.simgens.wording import holder_of, spell_line
from bot.services.gear import some
from rules.doubt import Doubt
from rules.names import fold
from rules.refusal import Impossible
from rules.score_line import read_scores
from rules.sheet import Status
from rules.simgens import creation, downtime, magic
from rules.simgens.abilities import ABILITIES, DND_NAMES, skill_label
from rules.simgens.arms import weapon_competency, weapon_in_hand
from rules.simgens.competency import of_skill
from rules.simgens.creation import TRAITS
from rules.simgens.defence import Defence, fending_off
from rules.simgens.equipment import Gear
from rules.simgens.gear_line import outfit
from rules.simgens.presets import FIST, OTHER_NAMES, WEAPONS
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches

_PLAIN = SimgensSheet.model_fields

_ARMOUR = re.compile(r"(?<![a-z] )\barmou?r:? ?(\d\d?)\b", re.IGNORECASE)


def create(ctx: Context, scores: str | None) -> SimgensSheet:
    sheet, pools = creation.new_character(ctx.dice, here.content(ctx), here.switches(ctx))
    ctx.record(md("A new character starts with {}", dotted(*map(_rolled, pools))))
    try:
        return _bought(ctx, sheet, scores or "")
    except Impossible as refusal:
        raise Impossible(
            f"{refusal} Abilities start at 5, and the points to spend are rolled: "
            "leave “scores” out to see yours first."
        ) from None


def _rolled(pool: creation.Pool) -> Text:
    faces = " + ".join(map(str, pool.faces))
    if pool.halved:
        faces = f"({faces}) ÷ 2" if len(pool.faces) > 1 else f"{faces} ÷ 2"
    return md("{} + {} = **{}** {}", pool.base, faces, pool.total, pool.name)


def spending_rules(ctx: Context) -> Switches:
    """A GM's own inventions need no vetting."""
    switches = here.switches(ctx)
    return switches.but(vet_skills=False) if ctx.is_gm else switches


def _bought(ctx: Context, sheet: SimgensSheet, line: str) -> SimgensSheet:
    """Paid for from the pools. What they cannot pay for, a GM may simply set."""
    scores, content = read_scores(line), here.content(ctx)
    try:
        return creation.spend(sheet, scores, content, spending_rules(ctx))
    except Impossible:
        if not ctx.is_gm:
            raise
        return creation.assign(sheet, scores, content)


def edit(ctx: Context, person: Person, line: str) -> SimgensSheet:
    """Away from a table there is no GM to ask, so a finished sheet is its player's to change."""
    if not person.sheet.creating and (ctx.is_gm or ctx.table is None):
        return creation.assign(person.sheet, read_scores(line), here.content(ctx))
    return _bought(ctx, person.sheet, line)


def npc(ctx: Context, scores: str, gear: str) -> SimgensSheet:
    content, switches = here.content(ctx), here.switches(ctx)
    sheet = creation.assign(creation.average_sheet(content, switches), read_scores(scores), content)
    sheet = outfit(sheet, gear, content, switches)
    if ctx.request.loose and not sheet.worn_armour and (rated := _ARMOUR.search(scores)):
        hide = ", ".join(filter(None, (gear, f"natural armour (absorbs {rated[1]})")))
        return npc(ctx, _ARMOUR.sub("", scores), hide)  # with none to wear, it is not the skill
    if any(item.weapon for item in sheet.items):
        return sheet
    # A beast with Bite 5 has teeth, though nobody thinks to list them as gear. In a line typed
    # in haste, a bandit with Sword 5 has a sword too.
    bodily = [
        skill
        for skill in sheet.skills
        if (weapon := WEAPONS.get(OTHER_NAMES.get(skill, skill)))
        and (weapon.natural or ctx.request.loose)
        and weapon is not FIST
    ]
    return outfit(sheet, ", ".join(bodily), content, switches) if bodily else sheet


def doubts(
    _ctx: Context, before: SimgensSheet | None, after: SimgensSheet, _line: str
) -> list[Doubt]:
    """A new NPC's skill with a weapon or armour is easily taken for the thing itself."""
    if before or after.creating:
        return []
    armed = any(item.weapon for item in after.items)
    arms = [
        name
        for name in after.skills
        if (it := WEAPONS.get(OTHER_NAMES.get(name, name))) and not (it.natural or armed)
    ]
    arms += [name for name in after.skills if fold(name) == "armor" and not after.worn_armour]
    return [Doubt(f"{name} is only a skill. /gear add gives the thing itself.") for name in arms]


def random_scores(ctx: Context) -> str:
    """Each ability is the mean of two d10, so that most people are near average."""
    names = creation.average_sheet(here.content(ctx), here.switches(ctx)).abilities
    return ", ".join(f"{name} {sum(ctx.dice.pool(2, 10)) // 2}" for name in names)


def sections(ctx: Context, person: Person) -> list[Section]:
    sheet, switches = person.sheet, here.switches(ctx)
    # An NPC's card holds only what a GM needs in the middle of a fight.
    purse = f"{sheet.money:,} VP" if sheet.money or not person.is_npc else None
    load = burden(ctx, sheet) if sheet.overload(switches) or not person.is_npc else None
    return [
        Section("Abilities", abilities(sheet, switches)),
        Section("Skills", skills(sheet, switches)),
        Section("Fighting", _fighting(sheet, switches)),
        Section("Spells", _magic(sheet, switches)),
        Section("Gear", lines(pack(sheet), dotted(purse, load))),
        Section("Condition", _condition(ctx, person, switches)),
        Section("To spend", points_left(sheet)),
    ]


def abilities(sheet: SimgensSheet, switches: Switches) -> Text:
    """Three to a line, which keeps the physical apart from the mental."""
    scores = [
        md("{} **{}**", name, now) if now == base else md("{} **{}**/{}", name, now, base)
        for name, base in sheet.abilities.items()
        for now in [sheet.current(name, switches)]
    ]
    return lines(*(dotted(*scores[start : start + 3]) for start in range(0, len(scores), 3)))


def skills(sheet: SimgensSheet, switches: Switches) -> Text:
    return lines(
        *(
            md(
                "{} {} ({}) · **d10 + {}**",
                name,
                skill.score,
                skill.ability,
                of_skill(sheet, name, skill.ability, switches).value,
            )
            for name, skill in sorted(sheet.skills.items(), key=lambda pair: -pair[1].score)
        )
    )


def spells(sheet: SimgensSheet) -> Text:
    return lines(*(dotted(bold(name), spell_line(spell)) for name, spell in sheet.spells.items()))


def _magic(sheet: SimgensSheet, switches: Switches) -> Text:
    known = dotted(*(md("{} **{}**", name, spell.level) for name, spell in sheet.spells.items()))
    return lines(known, casting_left(sheet, switches) if known else None)


def casting_left(sheet: SimgensSheet, switches: Switches) -> str:
    whole = counted(magic.daily_budget(sheet, switches), "level")
    return f"{magic.budget_left(sheet, switches)} of {whole} left today"


def _fighting(sheet: SimgensSheet, switches: Switches) -> Text:
    arm, worn = weapon_in_hand(sheet), sheet.worn_armour
    level = weapon_competency(sheet, arm, switches, melee=arm.figures.strikes).value
    guards = [
        md("{} **+{}**", defence.title(), guard.value)
        for defence in (Defence.EVADE, *([Defence.SHIELD] if sheet.shield else []))
        if (guard := fending_off(sheet, defence, 1, switches))
    ]
    return lines(
        md("{} **+{}** · {}", arm.name, level, weapon_line(arm.figures)),
        dotted(*guards, f"{worn.name} {describe(sheet, worn)}" if worn else None),
    )


def pack(sheet: SimgensSheet) -> Text:
    """What is in use is in bold."""
    return join(", ", [_carried(item) for item in sheet.items])


def _carried(item: Gear) -> Text:
    name = some(item.quantity, item.name) + " (damaged)" * item.broken
    return bold(name) if item.equipped else text(name)


def _condition(ctx: Context, person: Person, switches: Switches) -> Text:
    sheet = person.sheet
    mending = sheet.wounds and sheet.status not in (Status.DYING, Status.DEAD)
    overload = sheet.overload(switches) if switches.load_penalty else 0
    parts = (
        sheet.status is Status.DYING and "Needs Medicine (/time treat) or magic to live",
        mending and f"{counted(downtime.days_to_heal(sheet), 'day')} of rest to heal",
        sheet.hardship and f"Hunger and fatigue −{sheet.hardship}",
        overload and f"Overloaded −{overload}",
        sheet.held_by and md("Held by {}", holder_of(ctx, person) or "someone"),
        *_traits(sheet),
    )
    return lines(*(part for part in parts if part))


def points_left(sheet: SimgensSheet) -> Text:
    pools = {
        "ability point": sheet.ability_points,
        "skill point": sheet.skill_points,
        "spell level": sheet.spell_levels if sheet.skill_name("Magic") else 0,
        "new-skill point": sheet.new_skill_points,
    }
    return dotted(*(counted(left, noun) for noun, left in pools.items() if left))


def _traits(sheet: SimgensSheet) -> list[str]:
    values = {trait: getattr(sheet, trait) for trait in TRAITS}
    return [f"{t.title()} {value}" for t, value in values.items() if value != _PLAIN[t].default]


def ability_line(sheet: SimgensSheet) -> list[str]:
    usual = (*ABILITIES, *DND_NAMES.values())
    return [f"{n} {score}{' (ability)' * (n not in usual)}" for n, score in sheet.abilities.items()]


def skill_line(sheet: SimgensSheet) -> list[str]:
    return [f"{name} {skill.score} ({skill.ability})" for name, skill in sheet.skills.items()]


def score_line(sheet: SimgensSheet) -> str:
    return ", ".join([*ability_line(sheet), *skill_line(sheet), *_traits(sheet)])


def checks(ctx: Context, sheet: SimgensSheet) -> dict[str, str]:
    switches = here.switches(ctx)
    common = {n: a for n, a in here.content(ctx).common_skills().items() if not sheet.skill_name(n)}

    def note(name: str, ability: str) -> str:
        level = of_skill(sheet, name, ability, switches)
        return f"+{level.value}, {skill_label(level.skill or 0)}"

    return (
        {name: note(name, skill.ability) for name, skill in sheet.skills.items()}
        | {name: f"+{sheet.current(name, switches)}" for name in sheet.abilities}
        | {
            name: note(name, ability)
            for name, ability in common.items()
            if sheet.ability_name(ability)
        }
    )
