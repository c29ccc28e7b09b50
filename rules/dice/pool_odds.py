"""The exact distribution of one pool, whatever its modifiers and their order.

Until a keep or drop, dice do not affect one another, so one die is worked out and summed.
Keeping from a fixed number of dice is icepool's work. Only keeping from a number that
explosions have made uncertain needs every hand of dice listed.
"""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from math import ceil, log
from typing import Any, TypeAlias

from rules.dice.tree import Clamp, Explode, Pool, PoolModifier, Reroll, Select
from rules.dice.weights import TOO_HARD, Outcome, Weights, added, mapped, mixed, paired, repeated
from rules.refusal import Refusal

Hand: TypeAlias = tuple[int, ...]  # sorted from low to high
DieModifier: TypeAlias = Explode | Reroll | Clamp

# Explosions are followed until a longer run is rarer than this. Listing hands costs far more.
NEGLIGIBLE = 1e-9
NEGLIGIBLE_IN_HANDS = 1e-5


def pool_weights(pool: Pool) -> Weights[int]:
    return _PoolOdds(pool).weights()


def cut_off(pool: Pool) -> int | None:
    """The fewest explosions in a row that are followed, or None if nothing explodes."""
    explosions = [modifier for modifier in pool.modifiers if isinstance(modifier, Explode)]
    return min((_depth(pool, explode) for explode in explosions), default=None)


def _depth(pool: Pool, explode: Explode) -> int:
    chance = explode.when.count_in(pool.faces) / len(pool.faces)
    in_hands = any(map(_splits, _up_to_last_select(pool)))
    return max(ceil(log(NEGLIGIBLE_IN_HANDS if in_hands else NEGLIGIBLE, chance) - 1e-9), 1)


def _splits(modifier: PoolModifier) -> bool:
    return isinstance(modifier, Explode) and not modifier.compound


def _up_to_last_select(pool: Pool) -> Sequence[PoolModifier]:
    ends = [end for end, modifier in enumerate(pool.modifiers, 1) if isinstance(modifier, Select)]
    return pool.modifiers[: max(ends, default=0)]


def _joined(left: Hand, right: Hand) -> Hand:
    return tuple(sorted(left + right))


def _then(weights: Weights[Any], following: Callable[[Any], Weights[Outcome]]) -> Weights[Outcome]:
    return mixed((weight, following(outcome)) for outcome, weight in weights.items())


class _PoolOdds:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.fresh = dict.fromkeys(pool.faces, 1)
        self.becomes = cache(self._becomes)
        self.worth = cache(self._worth)
        self.replacement = cache(self._replacement)
        self.run = cache(self._run)

    def weights(self) -> Weights[int]:
        pool = self.pool
        if not pool.modifiers:
            each = mapped(self.fresh, pool.worth) if pool.counting else self.fresh
            return repeated(each, pool.count)
        together = _up_to_last_select(pool)
        apart = tuple(pool.modifiers[len(together) :])
        if not together:
            return repeated(_then(self.fresh, lambda face: self.worth(face, apart)), pool.count)
        first = next(i for i, modifier in enumerate(together) if isinstance(modifier, Select))
        die: Weights[Hand] = {(face,): 1 for face in pool.faces}
        for modifier in together[:first]:
            die = self.step(die, modifier)
        selects = [modifier for modifier in together if isinstance(modifier, Select)]
        fixed = first + len(selects) == len(together) and not any(map(_splits, together))
        if fixed and all(isinstance(modifier, Clamp) for modifier in apart):
            return self.kept_sum(mapped(die, sum), selects, apart)
        hands = self.hands(die, selects[0])
        for modifier in together[first + 1 :]:
            hands = self.step(hands, modifier)
        return _then(
            hands, lambda hand: reduce(added, (self.worth(v, apart) for v in hand), {0: 1})
        )

    def kept_sum(
        self, die: Weights[int], selects: list[Select], clamps: tuple[PoolModifier, ...]
    ) -> Weights[int]:
        import icepool  # type: ignore[import-untyped]

        kept = range(self.pool.count)
        for select in selects:
            kept = kept[select.survivors(len(kept))]
        if not kept:
            return {0: 1}
        worth = {value: min(self.worth(value, clamps)) for value in die}
        one, count = icepool.Die(die), self.pool.count
        if kept in (range(1), range(count - 1, count)):  # icepool has a quicker way for these
            best = one.highest(count) if kept.start else one.lowest(count)
            return mapped(dict(best.items()), worth.__getitem__)
        try:
            return dict(one.pool(count)[kept.start : kept.stop].sum(worth).items())
        except RecursionError:  # icepool goes a level deeper for each face
            raise Refusal(TOO_HARD) from None

    def hands(self, die: Weights[Hand], select: Select) -> Weights[Hand]:
        """Every hand that is left after the first keep or drop."""

        def selected(hand: Hand) -> Hand:
            return hand[select.survivors(len(hand))]

        def banked(hand: Hand) -> Hand:
            return (*hand[: select.count], sum(hand[select.count :])) if selected(hand) else hand

        only_summed = self.pool.modifiers.index(select) == len(self.pool.modifiers) - 1
        hands: Weights[Hand] = {(): 1}
        for _ in range(self.pool.count):
            hands = paired(hands, die, _joined)
            if select.keep:  # A die that is already out of the running stays out.
                hands = mapped(hands, selected)
            elif only_summed and not select.highest and not self.pool.counting:
                hands = mapped(hands, banked)  # Dice too high to be dropped can merge.
        return hands if select.keep else mapped(hands, selected)

    def step(self, hands: Weights[Hand], modifier: PoolModifier) -> Weights[Hand]:
        if isinstance(modifier, Select):
            return mapped(hands, lambda hand: hand[modifier.survivors(len(hand))])

        def changed(hand: Hand) -> Weights[Hand]:
            result: Weights[Hand] = {(): 1}
            for value in hand:
                result = paired(result, self.becomes(value, modifier), _joined)
            return result

        return _then(hands, changed)

    def _worth(self, value: int, modifiers: tuple[DieModifier, ...]) -> Weights[int]:
        """What a die showing `value` will add to the total, with whatever it explodes into."""
        if not modifiers:
            return {self.pool.worth(value): 1}
        return _then(
            self.becomes(value, modifiers[0]),
            lambda hand: reduce(added, (self.worth(each, modifiers[1:]) for each in hand)),
        )

    def _becomes(self, value: int, modifier: DieModifier) -> Weights[Hand]:
        """The dice that one die turns into."""
        if isinstance(modifier, Clamp):
            return {(modifier.applied_to(value),): 1}
        if not modifier.when.holds(value):
            return {(value,): 1}
        if isinstance(modifier, Reroll):
            return self.replacement(modifier)
        return self.exploded(value, self.run(modifier), modifier)

    def _replacement(self, reroll: Reroll) -> Weights[Hand]:
        return {(face,): 1 for face in self.fresh if reroll.once or not reroll.when.holds(face)}

    def _run(self, explode: Explode) -> Weights[Hand]:
        """The extra dice that follow an explosion. The last at the cut-off does not explode."""
        run: Weights[Hand] = {(face,): 1 for face in self.fresh}
        for _ in range(_depth(self.pool, explode) - 1):
            run = mixed(
                (1, self.exploded(face, run, explode) if explode.when.holds(face) else {(face,): 1})
                for face in self.fresh
            )
        return run

    @staticmethod
    def exploded(value: int, run: Weights[Hand], explode: Explode) -> Weights[Hand]:
        if explode.compound:
            return mapped(run, lambda extra: (value + extra[0],))
        return mapped(run, lambda extra: _joined((value,), extra))
