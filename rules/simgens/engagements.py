"""Who is duelling whom in a turn, who strikes first, and who is fended off (§5.4-5.5)."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rules.simgens.attack import Attack
from rules.simgens.content import Content
from rules.simgens.declarations import TURN_SECONDS, Beat, Declaration, declared_attack, timeline
from rules.simgens.defence import Defence, evenly_matched, open_defences
from rules.simgens.sheet import Fighter
from rules.simgens.switches import Switches


@dataclass(slots=True)
class Plan:
    """A fighter's turn. The times of its `beats` count from the start of this turn."""

    declared: Declaration
    beats: list[Beat] = field(default_factory=list)
    attack: Attack | None = None
    partner: int | None = None  # in a duel
    rushed: bool = False  # strikes first by reach

    @property
    def blows(self) -> list[int]:
        return [place for place, beat in enumerate(self.beats) if beat.kind == "blow"]

    def threatens(self, who: int) -> bool:
        """Whether a blow that `who` could defend against lands this turn."""
        if self.declared.target != who or self.declared.circumstances.undefended:
            return False
        return any(beat.kind == "blow" and beat.at <= TURN_SECONDS for beat in self.beats)

    @property
    def reach(self) -> int:
        attack = self.attack
        return attack.arm.figures.reach + attack.attacker.sheet.reach if attack else 0

    @property
    def would_duel(self) -> bool:
        """Carrying a shield means using it, unless a duel was declared."""
        if self.attack is None or self.attack.circumstances.undefended:
            return False
        if self.declared.defence is None:
            return self.attack.attacker.sheet.shield is None
        return self.declared.defence.crosses_weapons


def plan_for(fighter: Fighter, declared: Declaration, content: Content, switches: Switches) -> Plan:
    beats = timeline(fighter, declared, content, switches)
    if spent := declared.turns_spent * TURN_SECONDS:
        beats = [replace(beat, at=beat.at - spent) for beat in beats if beat.at > spent]
    attack = declared_attack(fighter, declared, content, switches) if declared.attacks else None
    return Plan(declared, beats, attack)


def defences_in_turn(
    defender: Fighter, declared: Declaration, attacks: list[Attack], switches: Switches
) -> list[Defence]:
    """How these attacks may be met. A weapon is free only for the foe that it is aimed at."""
    found = {
        defence
        for attack in attacks
        for defence in open_defences(
            attack.attacker.sheet, attack.arm, attack.melee, defender.sheet, switches
        )
        if declared.idle or declared.target == attack.attacker.id or not defence.crosses_weapons
    }
    order = (Defence.SHIELD, Defence.DUEL, Defence.PARRY, Defence.EVADE)
    return [defence for defence in order if defence in found]


def facing_pairs(plans: Mapping[int, Plan]) -> list[tuple[int, int]]:
    """Fighters who are attacking each other hand to hand."""
    targets = {w: p.declared.target for w, p in plans.items() if p.attack and p.attack.melee}
    return [
        (who, foe)
        for who, foe in targets.items()
        if foe is not None and who < foe and targets.get(foe) == who
    ]


def give_reach_first_blow(one: Plan, other: Plan) -> bool:
    """As two foes first close, the longer reach strikes before anything else."""
    if one.reach == other.reach:
        return False
    longer, shorter = (one, other) if one.reach > other.reach else (other, one)
    if shorter.declared.circumstances.undefended or not longer.blows:
        return False
    first = longer.blows[0]
    longer.beats[first] = replace(longer.beats[first], at=Fraction(0))
    longer.rushed = True
    return True


def cross_weapons(plans: Mapping[int, Plan], who: int, foe: int) -> None:
    """Make a duel of two like attacks: one contest for each pair of blows, at the later of them."""
    one, other = plans[who], plans[foe]
    if not (one.attack and other.attack and one.would_duel and other.would_duel):
        return
    alike = evenly_matched(
        one.attack.attacker.sheet, one.attack.arm, other.attack.attacker.sheet, other.attack.arm
    )
    if not (alike or any(p.declared.forced and p.declared.defence for p in (one, other))):
        return
    one.partner, other.partner = foe, who
    for mine, theirs in zip(one.blows, other.blows, strict=False):
        one.beats[mine] = other.beats[theirs] = Beat(
            max(one.beats[mine].at, other.beats[theirs].at), "blow"
        )


def usual_defence(declared: Declaration, has_shield: bool) -> Defence:
    """The answer to an attack that is not part of a duel."""
    if declared.defence in (Defence.NONE, Defence.EVADE):
        return declared.defence
    shielded = has_shield and declared.defence in (None, Defence.SHIELD)
    return Defence.SHIELD if shielded else Defence.EVADE
