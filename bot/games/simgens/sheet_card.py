"""The sheet card, and the short forms of scores, spells and gear."""

from bot.core.context import Context
from bot.core.reply import Section
from bot.core.text import Text, bold, counted, dotted, join, lines, md, text
from bot.games.simgens.gear import burden, describe, weapon_line
from bot.games.simgens.lookup import Person, here, holder_of
from bot.games.simgens.wording import spell_line
from bot.services.gear import some
from rules.sheet import Status
from rules.simgens import magic, recovery
from rules.simgens.abilities import ABILITIES, DND_NAMES, skill_label
from rules.simgens.arms import weapon_competency, weapon_in_hand
from rules.simgens.competency import of_skill
from rules.simgens.creation import TRAITS
from rules.simgens.defence import Defence, fending_off
from rules.simgens.equipment import Gear
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches

_PLAIN = SimgensSheet.model_fields


def sections(ctx: Context, person: Person) -> list[Section]:
    sheet, switches = person.sheet, here.switches(ctx)
    # An NPC's card holds only what a GM needs in the middle of a fight.
    purse = f"{sheet.money:,} VP" if sheet.money or not person.is_npc else None
    load = burden(ctx, sheet) if sheet.overload(switches) or not person.is_npc else None
    every = [
        Section("Abilities", abilities(sheet, switches)),
        Section("Skills", skills(sheet, switches)),
        Section("Fighting", _fighting(sheet, switches)),
        Section("Spells", _magic(sheet, switches)),
        Section("Gear", lines(pack(sheet), dotted(purse, load))),
        Section("Condition", _condition(ctx, person, switches)),
        Section("To spend", points_left(sheet)),
    ]
    return [section for section in every if section.body]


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
        mending and f"{counted(recovery.days_to_heal(sheet), 'day')} of rest to heal",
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
