"""What each fighter announces for a turn, when it lands, and who is duelling whom (§5.4-5.5)."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import ceil
from typing import Literal

from pydantic import Field

from rules.names import Name
from rules.refusal import Impossible
from rules.sheet import Record
from rules.simgens.arms import chosen_arm
from rules.simgens.attack import Attack, prepare_attack
from rules.simgens.circumstances import Circumstances
from rules.simgens.competency import require_able
from rules.simgens.content import Content
from rules.simgens.defence import Defence, evenly_matched, open_defences, require_free
from rules.simgens.magic import prepare_casting
from rules.simgens.sheet import Fighter
from rules.simgens.switches import Switches

TURN_SECONDS = 3
MAX_DEED = 100


class Declaration(Record):
    """Done in this order: the move, the deed, then the spell or as many blows as there is time for.

    An empty one stands and defends.
    """

    move: int = Field(default=0, ge=0, le=999)  # squares
    deed: str = Field(default="", max_length=MAX_DEED)
    seconds: float = Field(default=TURN_SECONDS, ge=0, le=3600)  # that the deed takes
    escape: bool = False
    spell: Name | None = None
    affects: tuple[int, ...] = ()  # the spell's targets
    target: int | None = None
    weapon: Name | None = None
    circumstances: Circumstances = Circumstances()
    defence: Defence | None = None  # None: the standing choice, or else the usual one
    foes: int | None = Field(default=None, ge=1, le=999)  # the most that will be fended off
    forced: bool = False
    turns_spent: int = Field(default=0, ge=0)  # on a long action so far

    @property
    def attacks(self) -> bool:
        return self.target is not None

    @property
    def idle(self) -> bool:
        return not (self.move or self.deed or self.escape or self.spell or self.attacks)

    def following(self, earlier: "Declaration") -> "Declaration":
        """The limit on foes stands until it is changed, and a repeat loses no progress."""
        mine = self.but(foes=self.foes or earlier.foes, turns_spent=earlier.turns_spent)
        return mine if mine == earlier.but(foes=mine.foes) else mine.but(turns_spent=0)


@dataclass(frozen=True, slots=True)
class Beat:
    """One action, which lands `at` so many seconds after it was begun."""

    at: Fraction
    kind: Literal["move", "deed", "escape", "spell", "blow"]


def turns_for(seconds: Fraction) -> int:
    return max(ceil(seconds / TURN_SECONDS), 1)


def declared_attack(
    fighter: Fighter, declared: Declaration, content: Content, switches: Switches
) -> Attack:
    ranged, forced = bool(declared.circumstances.distance), declared.forced
    arm = chosen_arm(fighter, declared.weapon, content, ranged=ranged, forced=forced)
    return prepare_attack(fighter, arm, declared.circumstances, switches, forced=forced)


def timeline(
    fighter: Fighter, declared: Declaration, content: Content, switches: Switches
) -> list[Beat]:
    """Several things that fit in three seconds, or one that does not. Anything else is refused."""
    sheet, beats, forced = fighter.sheet, list[Beat](), declared.forced
    if not (forced or declared.idle):
        require_able(fighter, switches)

    def after(seconds: Fraction) -> Fraction:
        return seconds + (beats[-1].at if beats else 0)

    if declared.escape:
        beats.append(Beat(Fraction(TURN_SECONDS), "escape"))
    if declared.move:
        if not forced:
            require_free(fighter)
        beats.append(Beat(after(declared.move * sheet.seconds_per_square(switches)), "move"))
    if declared.deed:
        beats.append(Beat(after(sheet.seconds_for(declared.seconds)), "deed"))
    if declared.spell:
        spell = prepare_casting(fighter, declared.spell, content, switches, forced=forced).spell
        beats.append(Beat(after(sheet.seconds_for(spell.seconds)), "spell"))
    elif declared.attacks:
        weapon = declared_attack(fighter, declared, content, switches).arm.figures
        each = sheet.seconds_for(weapon.seconds)
        beats.append(Beat(after(each), "blow"))
        while after(each) <= TURN_SECONDS:
            beats.append(Beat(after(each), "blow"))
    if len(beats) > 1 and beats[-1].at > TURN_SECONDS and not forced:
        raise Impossible(
            f"That takes {float(beats[-1].at):.3g} seconds. A turn holds several things that "
            f"fit in {TURN_SECONDS}, or a single longer one. Leave something for the next turn."
        )
    return beats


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
