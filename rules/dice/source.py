"""Where faces come from. Every rule that rolls is handed a `Dice`."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable

from rules.refusal import Refusal


class Dice(ABC):
    @abstractmethod
    def roll(self, sides: int) -> int:
        """One face, from 1 to `sides`."""

    def pool(self, count: int, sides: int) -> list[int]:
        """`count` faces, in the order drawn."""
        return [self.roll(sides) for _ in range(count)]


class ScriptedDice(Dice):
    """Shows the given faces in order, then falls back on `otherwise`."""

    def __init__(self, faces: Iterable[int] = (), otherwise: Dice | None = None) -> None:
        self.faces = deque(faces)
        self._otherwise = otherwise

    def roll(self, sides: int) -> int:
        if not self.faces:
            if self._otherwise is None:
                raise LookupError("the scripted dice ran out")
            return self._otherwise.roll(sides)
        face = self.faces.popleft()
        if not 1 <= face <= sides:
            raise Refusal(f"The next scripted face is {face}, which a d{sides} cannot show.")
        return face


class RecordingDice(Dice):
    """Remembers each draw as (sides, faces), so that the transcript keeps every die."""

    def __init__(self, source: Dice) -> None:
        self._source = source
        self.drawn: list[tuple[int, list[int]]] = []

    def roll(self, sides: int) -> int:
        face = self._source.roll(sides)
        self.drawn.append((sides, [face]))
        return face

    def pool(self, count: int, sides: int) -> list[int]:
        faces = self._source.pool(count, sides)
        self.drawn.append((sides, faces.copy()))
        return faces
