"""Technology: the nine levels, and what they do to armour and prices."""

from rules.simple3d6.scores import Term


class Technology(Term):
    NATURAL = "Natural"
    PRIMITIVE = "Primitive"
    ANCIENT = "Ancient"
    MEDIEVAL = "Medieval"
    AGE_OF_REASON = "Age of Reason"
    MODERN = "Modern"
    ADVANCED = "Advanced"
    MASTER = "Master"
    TRANSCENDENT = "Transcendent"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {level: rank for rank, level in enumerate(Technology)}


def protection_against(protection: int, armour: Technology, weapon: Technology) -> int:
    """Halved by a newer weapon and doubled against an older one, however wide the gap."""
    if weapon.rank > armour.rank:
        return protection // 2
    return protection * 2 if weapon.rank < armour.rank else protection


def price_at(price: int, made: Technology, setting: Technology, *, transitional: bool) -> int:
    """Transitional gear costs double and older gear half, rounded up so that nothing is free."""
    if transitional:
        return price * 2
    return -(-price // 2) if made.rank < setting.rank else price
