"""The exact distribution of one die of a pool, as it is floored, rerolled or exploded."""

from collections.abc import Callable, Sequence
from math import ceil, log
from typing import TypeAlias

from rules.dice.tree import Clamp, Condition, Explode, Pool, Reroll
from rules.dice.weights import MAX_OUTCOMES, Weights, added, afford, mapped, mixed

DieModifier: TypeAlias = Explode | Reroll | Clamp
Change: TypeAlias = Callable[[Weights[int]], Weights[int]]


class DieOdds:
    """Explosions are followed until a longer run is rarer than `negligible`."""

    def __init__(self, pool: Pool, negligible: float) -> None:
        self.pool = pool
        self.negligible = negligible

    def fresh(self) -> Weights[int]:
        afford(len(self.pool.faces), MAX_OUTCOMES)
        return dict.fromkeys(self.pool.faces, 1)

    def depth(self, explode: Explode) -> int:
        """How many explosions in a row are followed. The die after the last does not explode."""
        chance = explode.when.count_in(self.pool.faces) / len(self.pool.faces)
        return max(ceil(log(self.negligible, chance) - 1e-9), 1)

    def worth(self, values: Weights[int], modifiers: Sequence[DieModifier]) -> Weights[int]:
        """What a die showing one of `values` adds to the total, with any that it explodes into."""
        if not modifiers:
            return mapped(values, self.pool.worth) if self.pool.counting else values
        first, *later = modifiers
        if isinstance(first, Explode) and not first.compound:
            return self._exploded(values, first, lambda each: self.worth(each, later))
        return self.worth(self.after(values, first), later)

    def after(self, values: Weights[int], modifier: DieModifier) -> Weights[int]:
        """What a die shows after a modifier that leaves it one die."""
        if isinstance(modifier, Clamp):
            return mapped(values, modifier.applied_to)
        if isinstance(modifier, Explode):
            return self._exploded(values, modifier, dict)
        hits, misses = _split(values, modifier.when)
        again = self.fresh() if modifier.once else _split(self.fresh(), modifier.when)[1]
        return mixed([(_ways(misses), misses), (_ways(hits), again)])

    def _exploded(self, values: Weights[int], explode: Explode, worth: Change) -> Weights[int]:
        def followed_by(first: Weights[int]) -> Change:
            hits, misses = _split(first, explode.when)
            stops = _ways(misses), worth(misses) if misses else {}
            if not hits:
                return lambda _run: stops[1]
            goes_on = worth(hits)
            return lambda run: mixed([stops, (_ways(hits), added(goes_on, run))])

        fresh = self.fresh()
        run, lengthened = worth(fresh), followed_by(fresh)
        for _ in range(self.depth(explode) - 1):
            run = lengthened(run)
        return followed_by(values)(run)


def _split(values: Weights[int], when: Condition) -> tuple[Weights[int], Weights[int]]:
    hits = {value: ways for value, ways in values.items() if when.holds(value)}
    return hits, {value: ways for value, ways in values.items() if value not in hits}


def _ways(values: Weights[int]) -> int:
    return sum(values.values())
