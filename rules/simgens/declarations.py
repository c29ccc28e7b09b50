"""What each fighter announces for a turn, and when each part of it happens (§5.4)."""

from dataclasses import dataclass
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
from rules.simgens.defence import Defence, require_free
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
