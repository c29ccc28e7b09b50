"""Fair dice from the operating system's randomness."""

import os
import threading
from array import array
from collections.abc import Iterator

from rules.dice.source import Dice

_RANGE = 1 << 64
_BUFFER_BYTES = 4096


class SystemDice(Dice, threading.local):
    """Each thread draws from a buffer of its own: a generator cannot be shared between them."""

    def __init__(self) -> None:
        self._numbers = _random_numbers()

    def roll(self, sides: int) -> int:
        if sides > _RANGE:
            raise ValueError("a die cannot have more than 2**64 sides")
        # Numbers in the last, partial run of `sides` would favour low faces.
        fair_below = _RANGE - _RANGE % sides
        while (number := next(self._numbers)) >= fair_below:
            pass
        return number % sides + 1

    def pool(self, count: int, sides: int) -> list[int]:
        if count < 3:
            return super().pool(count, sides)
        fair_below = _RANGE - _RANGE % sides
        return [
            number % sides + 1 if number < fair_below else self.roll(sides)
            for _, number in zip(range(count), self._numbers, strict=False)
        ]


def _random_numbers() -> Iterator[int]:
    while True:
        yield from array("Q", os.urandom(_BUFFER_BYTES))
