"""Exact distributions, as whole-number weights, and arithmetic on them that scales."""

import decimal
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import accumulate, pairwise
from math import gcd, lcm, log10
from typing import TypeAlias, TypeVar

from rules.refusal import Refusal

Outcome = TypeVar("Outcome", bound=Hashable)
Other = TypeVar("Other", bound=Hashable)
Weights: TypeAlias = dict[Outcome, int]

# Work beyond these would outrun any reasonable wait, or the memory of a small host.
MAX_OUTCOMES = 100_000
MAX_PAIRS = 4_000_000
MAX_DIGITS = 50_000_000
MAX_PACKED_DIGITS = 16_000_000
TOO_HARD = (
    "There are too many ways for that to fall to work it out exactly. Try fewer or smaller dice."
)

_EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)


def mapped(weights: Weights[Outcome], change: Callable[[Outcome], Other]) -> Weights[Other]:
    result: Weights[Other] = defaultdict(int)
    for outcome, weight in weights.items():
        result[change(outcome)] += weight
    return dict(result)


def mixed(parts: Iterable[tuple[int, Weights[Outcome]]]) -> Weights[Outcome]:
    """The outcome of first choosing among `parts`, each as likely as its weight."""
    totalled = [(weight, part, sum(part.values())) for weight, part in parts if weight]
    common = lcm(*{total for _, _, total in totalled})
    result: Weights[Outcome] = defaultdict(int)
    for weight, part, total in totalled:
        scale = weight * (common // total)
        for outcome, ways in part.items():
            result[outcome] += scale * ways
        afford(len(result), MAX_OUTCOMES)
    divisor = gcd(*result.values())
    return {outcome: ways // divisor for outcome, ways in result.items()}


def paired(
    left: Weights[Outcome], right: Weights[Outcome], join: Callable[[Outcome, Outcome], Outcome]
) -> Weights[Outcome]:
    """`join` of two independent outcomes."""
    afford(len(left) * len(right), MAX_PAIRS)
    result: Weights[Outcome] = defaultdict(int)
    for first, first_ways in left.items():
        for second, second_ways in right.items():
            result[join(first, second)] += first_ways * second_ways
        afford(len(result), MAX_OUTCOMES)
    return dict(result)


def added(left: Weights[int], right: Weights[int]) -> Weights[int]:
    """The sum of two independent outcomes."""
    span = _span(left) + _span(right)
    width = int(log10(sum(left.values()) * sum(right.values()))) + 2
    outcomes = min(span - 1, len(left) * len(right))
    afford(outcomes, MAX_OUTCOMES)
    afford(outcomes * width, MAX_DIGITS)
    if len(left) * len(right) <= 20 * span:
        return paired(left, right, int.__add__)
    # Each side is packed into one huge number, a weight to every `width` digits. Multiplying
    # them is then the convolution, and `decimal` multiplies huge numbers in n log n time.
    afford(span * width, MAX_PACKED_DIGITS)
    digits = f"{_EXACT.multiply(_packed(left, width), _packed(right, width)):f}"
    ends = range(len(digits), 0, -width)
    ways = (int(decimal.Decimal(digits[max(end - width, 0) : end])) for end in ends)
    return {total: weight for total, weight in enumerate(ways, min(left) + min(right)) if weight}


def repeated(die: Weights[int], count: int) -> Weights[int]:
    """The sum of `count` independent outcomes of `die`."""
    if count <= 1:
        return die if count else {0: 1}
    if len(die) == _span(die) and len(set(die.values())) == 1:
        return _fair_sum(count, min(die), len(die))
    half = repeated(die, count // 2)
    whole = added(half, half)
    return added(whole, die) if count % 2 else whole


def extreme(die: Weights[int], count: int, *, highest: bool) -> Weights[int]:
    """The highest, or lowest, of `count` independent outcomes of `die`."""
    afford(len(die) * count * log10(sum(die.values())), MAX_DIGITS)
    values = sorted(die, reverse=not highest)
    none_beyond = (ways**count for ways in accumulate((die[value] for value in values), initial=0))
    return dict(zip(values, (now - before for before, now in pairwise(none_beyond)), strict=True))


def _fair_sum(count: int, lowest: int, sides: int) -> Weights[int]:
    """The coefficients of P = ((1 − xˢ) / (1 − x))ⁿ, each found from three earlier ones.

    The recurrence equates coefficients in (1 − x)(1 − xˢ) P′ = n (1 − s xˢ⁻¹ + (s − 1) xˢ) P.
    """
    last = count * (sides - 1)
    afford(last, MAX_OUTCOMES)
    afford(last * count * log10(sides), MAX_DIGITS)
    ways = [1]
    for k in range(last // 2):
        following = (k + count) * ways[k]
        if k + 1 >= sides:
            following += (k + 1 - sides - count * sides) * ways[k + 1 - sides]
        if k >= sides:
            following += (last + sides - k) * ways[k - sides]
        ways.append(following // (k + 1))
    return {count * lowest + k: ways[min(k, last - k)] for k in range(last + 1)}


def _packed(weights: Weights[int], width: int) -> decimal.Decimal:
    totals = range(max(weights), min(weights) - 1, -1)
    fields = (str(decimal.Decimal(weights.get(total, 0))).zfill(width) for total in totals)
    return decimal.Decimal("".join(fields))


def _span(weights: Weights[int]) -> int:
    return max(weights) - min(weights) + 1


def afford(cost: float, limit: int) -> None:
    """Refuse work that would cost more than `limit`."""
    if cost > limit:
        raise Refusal(TOO_HARD)
