"""Damage: what armour makes of a blow."""

from rules.names import Name
from rules.sheet import Modifier, Record
from rules.simple3d6.damage import DamageDice
from rules.simple3d6.scores import Trait
from rules.simple3d6.sheet import Sheet3d6
from rules.simple3d6.switches import Switches
from rules.simple3d6.technology import Technology, protection_against


class Blow(Record):
    """An attack that has hit. Magic has no `technology`."""

    name: Name
    dice: DamageDice
    melee: bool
    area: int = 1
    technology: Technology | None = None
    unarmed: bool = False
    ignores_armour: bool = False
    in_darkness: bool = False


def protection(target: Sheet3d6, blow: Blow, switches: Switches) -> list[Modifier]:
    """The armour that counts against this blow: the best layer, unless the table adds them."""
    if blow.ignores_armour:
        return []
    layers = [
        _scaled(name, suit.protection(target.strength), suit.technology, blow)
        for name, suit in target.worn.items()
    ]
    if Trait.NATURAL_ARMOUR in target.traits:
        layers.append(_scaled(Trait.NATURAL_ARMOUR, target.strength, Technology.NATURAL, blow))
    if blow.unarmed and not target.object_size:
        layers.append(Modifier("Strength against a bare blow", target.strength))
    layers += [Modifier(effect.name, effect.armour) for effect in target.effects]
    layers = sorted((layer for layer in layers if layer.amount), key=lambda layer: -layer.amount)
    return layers if switches.armour_layers == "added" else layers[:1]


def _scaled(name: str, points: int, made: Technology, blow: Blow) -> Modifier:
    if blow.technology is None or blow.technology is made:
        return Modifier(name, points)
    scaled = "halved" if blow.technology.rank > made.rank else "doubled"
    return Modifier(f"{name} ({scaled})", protection_against(points, made, blow.technology))
