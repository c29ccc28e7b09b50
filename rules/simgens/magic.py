"""Learning and casting spells, saving throws and magic items (§3.7, §4.3)."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules import inventory
from rules.clock import Clock
from rules.conditions import STUNNED, given, named_in, read_duration, read_name, spell_named_for
from rules.dice.source import Dice
from rules.names import exact, fold, pick
from rules.refusal import Impossible, Refusal
from rules.sheet import Condition
from rules.simgens.abilities import REASONING
from rules.simgens.arms import weapon_in_hand
from rules.simgens.competency import Competency, Unable, of_ability, of_skill, require_able
from rules.simgens.content import Content
from rules.simgens.equipment import Gear, Spell
from rules.simgens.opposed import Opposed, opposed_roll
from rules.simgens.sheet import MAX_SPELLS, Fighter, SimgensSheet
from rules.simgens.switches import Switches

_HEALING = ("heal", "healing", "cure", "cure wounds")


def daily_budget(sheet: SimgensSheet, switches: Switches) -> int:
    levels = sum(spell.level for spell in sheet.spells.values())
    whole = levels if switches.daily_magic == "levels" else len(sheet.spells)
    return whole * switches.daily_magic_percent // 100


def budget_left(sheet: SimgensSheet, switches: Switches) -> int:
    return max(daily_budget(sheet, switches) - sheet.levels_cast, 0)


def _skill_in(sheet: SimgensSheet, skill: str) -> int:
    name = sheet.skill_name(skill)
    return sheet.skills[name].score if name else 0


def casting_skill(sheet: SimgensSheet, content: Content) -> str:
    """For a spell that they invent: their best of the skills that spells here are cast with."""
    spells = (Spell(level=1), *sheet.spells.values(), *content.spells.values())
    named = [*(spell.skill for spell in spells), *(n for n in sheet.skills if "magic" in fold(n))]
    return max(named, key=lambda skill: _skill_in(sheet, skill))


def condition_caused(name: str, spell: Spell) -> tuple[str, Condition] | None:
    """A spell that does not say goes by its name, as Sleep does, or if it has a save, its words."""
    causes, level = read_name(spell.condition) if spell.condition else (None, 0)
    if not (causes or spell.helps):
        causes = named_in(f"{name} {spell.effect}") if spell.save else spell_named_for(name)
    if causes is None:
        return None
    lasts = spell.lasts or ("1 turn" if causes == STUNNED else None)
    return causes, (read_duration(lasts) if lasts else Condition()).but(level=level)


def learn(student: Fighter, name: str, spell: Spell, *, forced: bool = False) -> SimgensSheet:
    """Starting levels pay for a spell while they last. They are no cap on what is learned later."""
    sheet = student.sheet
    if exact(name, sheet.spells):
        raise Refusal(f"{student.name} already knows {name}.")
    if len(sheet.spells) >= MAX_SPELLS:
        raise Refusal(f"A sheet holds at most {MAX_SPELLS} spells. Forget one first.")
    if not forced and (skill := _skill_in(sheet, spell.skill)) < spell.level:
        raise Impossible(f"{name} needs {spell.skill} {spell.level}; {student.name} has {skill}.")
    if not forced and sheet.creating and spell.level > sheet.spell_levels:
        raise Impossible(
            f"{name} is level {spell.level} and {student.name} has {sheet.spell_levels} starting "
            "levels left. Once the character is finished, more come from lore or a master."
        )
    left = max(sheet.spell_levels - spell.level, 0)
    return sheet.but(spells=sheet.spells | {name: spell}, spell_levels=left)


def forget(sheet: SimgensSheet, name: str) -> SimgensSheet:
    """A character who is still being made gets its starting levels back (§3.7)."""
    refund = sheet.spells[name].level if sheet.creating else 0
    spells = {known: spell for known, spell in sheet.spells.items() if known != name}
    return sheet.but(spells=spells, spell_levels=sheet.spell_levels + refund)


@dataclass(frozen=True, slots=True)
class PreparedSpell:
    """A spell that is ready to be rolled for, from memory or from an `item`."""

    caster: Fighter
    name: str
    spell: Spell
    competency: Competency
    item: Gear | None = None

    def paid_for(self, sheet: SimgensSheet) -> SimgensSheet:
        """A failure costs as much as a success. Items are outside the daily budget."""
        if self.item is None:
            return sheet.but(levels_cast=sheet.levels_cast + self.spell.level)
        if not self.item.figures.single_use:
            return sheet
        return inventory.without(sheet, inventory.carried(sheet, self.item.name), 1)


def castable(sheet: SimgensSheet) -> dict[str, Spell]:
    """Spells that are known, then magic items (§4.3)."""
    items = {item.name: item.figures.spell for item in sheet.items if item.figures.spell}
    return {**sheet.spells, **items, **sheet.spells}


def prepare_casting(
    caster: Fighter, typed: str, content: Content, switches: Switches, *, forced: bool = False
) -> PreparedSpell:
    sheet, own = caster.sheet, castable(caster.sheet)
    if not forced:
        require_able(caster, switches)
    listed = None if exact(typed, own) else exact(typed, content.spells)
    if listed and not forced:
        raise Unable(caster.name, f"does not know {listed}. Learn it with /magic learn.")
    if not (listed or own):
        raise Refusal("They know no spells. See /magic learn.")
    cures = {name: _HEALING for name, spell in sheet.spells.items() if spell.heals}
    name = listed or pick(typed, own, "known spell", synonyms=cures)
    if spell := sheet.spells.get(name) or (content.spells[name] if listed else None):
        if not forced and spell.level > (left := budget_left(sheet, switches)):
            short = f"has {left} left today, and {name} is level {spell.level}."
            raise Unable(caster.name, f"{short} A new day restores them: /time rest.")
        return PreparedSpell(caster, name, spell, _magic_skill(sheet, spell, switches))
    item, spell = next(
        (it, it.figures.spell) for it in sheet.items if it.name == name and it.figures.spell
    )
    skilled = _magic_skill(sheet, spell, switches)
    if item.figures.ability:
        plain = of_ability(sheet, item.figures.ability, switches)
        return PreparedSpell(caster, name, spell, max(plain, skilled, key=lambda c: c.value), item)
    if not (skilled.skill or forced):
        raise Impossible(f"{name} works only for someone with the {spell.skill} skill.")
    return PreparedSpell(caster, name, spell, skilled, item)


def _magic_skill(sheet: SimgensSheet, spell: Spell, switches: Switches) -> Competency:
    return of_skill(sheet, spell.skill, REASONING, switches).as_named_skill(switches)


@dataclass(frozen=True, slots=True)
class Touched:
    """What a spell does to one target. The target attempts the save, and so wins a tie."""

    target: Fighter
    spell: Spell
    save: Opposed | None
    causes: tuple[str, Condition] | None = None

    @property
    def saved(self) -> bool:
        return self.save is not None and self.save.success

    def share(self, amount: int) -> int:
        if not self.saved:
            return amount
        return amount // 2 if self.spell.on_save == "halve" else 0

    def applied_to(self, sheet: SimgensSheet) -> SimgensSheet:
        sheet = sheet.hurt(self.share(self.spell.damage))
        if healing := self.share(self.spell.heals):
            sheet = sheet.but(stable=True).healed(healing)  # magic saves the dying (§5.7)
        if bonus := self.share(self.spell.sharpens):
            sheet = sheet.with_item_changed(weapon_in_hand(sheet).name, sharpened=bonus)
        return given(sheet, *self.causes) if self.causes else sheet


@dataclass(frozen=True, slots=True)
class CastResult:
    casting: PreparedSpell
    roll: Opposed
    mishap: bool
    touched: tuple[Touched, ...]


def cast(
    casting: PreparedSpell, targets: Iterable[Fighter], switches: Switches, dice: Dice
) -> CastResult:
    spell = casting.spell
    roll = opposed_roll(casting.competency.value, spell.level, dice)
    difficulty = spell.level
    if switches.save_against == "mean":
        difficulty = (spell.level + casting.competency.ability_score) // 2
    touched = []
    for target in targets if roll.success else ():
        save = None
        if spell.save:
            saving = of_ability(target.sheet, spell.save, switches)
            save = opposed_roll(saving.value, difficulty, dice)
        causes = None if save and save.success else condition_caused(casting.name, spell)
        touched.append(Touched(target, spell, save, causes))
    return CastResult(casting, roll, switches.mishaps and roll.very_bad, tuple(touched))


def unsharpened(sheet: SimgensSheet) -> SimgensSheet:
    return sheet.but(items=tuple(it.but(sharpened=0) if it.sharpened else it for it in sheet.items))


def new_day(sheet: SimgensSheet) -> SimgensSheet:
    return unsharpened(sheet).but(levels_cast=0)


def after_time(sheet: SimgensSheet, before: Clock, after: Clock) -> tuple[SimgensSheet, list[str]]:
    """Each morning restores the day's casting (§3.7). Nothing that wears off has a name."""
    return new_day(sheet) if after.day > before.day else sheet, []
