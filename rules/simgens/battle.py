"""Battles between whole forces, each reduced to one strength (§5.9)."""

from pydantic import Field

from rules.dice.source import Dice
from rules.names import Name, exact
from rules.refusal import Refusal
from rules.sheet import Record
from rules.simgens.opposed import Opposed, opposed_roll

MAX_FORCES = 20
MINUTES_PER_CLASH = 10


class Force(Record):
    strength: int = Field(ge=0, le=999)
    lost: int = Field(default=0, ge=0)


class Battle(Record):
    forces: dict[Name, Force] = Field(default_factory=dict)
    minutes: int = 0

    def with_force(self, name: str, strength: int) -> "Battle":
        forces = self.forces | {exact(name, self.forces) or name: Force(strength=strength)}
        if len(forces) > MAX_FORCES:
            raise Refusal(f"A battle holds at most {MAX_FORCES} forces.")
        return self.but(forces=forces)


def clash(battle: Battle, one: str, other: str, dice: Dice) -> tuple[Battle, Opposed]:
    """Ten minutes of fighting. The loser's strength drops by one; a tie costs neither."""
    if one == other:
        raise Refusal("A force cannot fight itself. Name two.")
    for name in (one, other):
        if not battle.forces[name].strength:
            raise Refusal(f"{name} is already defeated.")
    roll = opposed_roll(battle.forces[one].strength, battle.forces[other].strength, dice)
    forces = dict(battle.forces)
    if roll.margin:
        loser = other if roll.success else one
        forces[loser] = Force(strength=forces[loser].strength - 1, lost=forces[loser].lost + 1)
    return Battle(forces=forces, minutes=battle.minutes + MINUTES_PER_CLASH), roll


def split(battle: Battle, name: str, part: str, strength: int) -> Battle:
    """Detach a part of a force. Each keeps a strength of at least 1, and the total holds."""
    force = battle.forces[name]
    if not 0 < strength < force.strength:
        raise Refusal(f"{name} has {force.strength} to share, and each part needs at least 1.")
    if exact(part, battle.forces):
        raise Refusal(f"There is already a force called {part}. Choose another name.")
    weakened = battle.forces | {name: force.but(strength=force.strength - strength)}
    return battle.but(forces=weakened).with_force(part, strength)
