"""What stands on each square of a map, and naming parts of it."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from rules.grid.squares import COLUMNS, SQUARE, Square, box
from rules.names import fold
from rules.refusal import Misspelt, Refusal

_AREA = re.compile(
    rf"(?:[,; ]|and )*(?:(all|edges?)\b|(around )?{SQUARE}(?: ?(?:[-–—:]|\.\.+|to) ?{SQUARE})?\b)"
)
_WHAT_IS_THERE = re.compile(rf"\b(?!and )(?:[a-z]{{1,20}} ){{1,3}}(?:at|on) (?={SQUARE})")


class Terrain(StrEnum):
    """Each is stored as its character."""

    FLOOR = "."
    WALL = "#"
    DOOR = "+"
    OPEN_DOOR = "/"
    COVER = "c"
    HEAVY_COVER = "C"
    FOG = "?"


SOLID = Terrain.WALL + Terrain.DOOR + Terrain.FOG  # nobody walks or sees through these


class Board(NamedTuple):
    width: int
    cells: str  # row by row

    @classmethod
    def blank(cls, width: int, height: int) -> "Board":
        return cls(width, Terrain.FLOOR * (width * height))

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    @property
    def last(self) -> Square:
        return Square(self.width - 1, self.height - 1)

    def at(self, x: int, y: int) -> str:
        """Beyond the edge is wall."""
        inside = 0 <= x < self.width and 0 <= y * self.width < len(self.cells)
        return self.cells[y * self.width + x] if inside else Terrain.WALL

    def beneath(self, block: Square) -> set[str]:
        x, y, size = block
        return {self.at(x + across, y + down) for across in range(size) for down in range(size)}

    def painted(self, squares: Iterable[Square], terrain: Terrain) -> "Board":
        cells = list(self.cells)
        for square in squares:
            cells[square.y * self.width + square.x] = terrain
        return Board(self.width, "".join(cells))

    def under(self, fog: "Board") -> "Board":
        """What players know of it."""
        pairs = zip(self.cells, fog.cells, strict=True)
        return Board(self.width, "".join(over if over == "?" else it for it, over in pairs))

    def square(self, typed: str) -> Square:
        found = re.fullmatch(SQUARE, fold(typed))
        if found is None:
            raise Refusal(f"“{typed[:20]}” is not a square. Give a column and a row, such as C4.")
        return self._named(found[1], found[2])

    def area(self, typed: str) -> set[Square]:
        """A list of squares (`C4`), blocks (`A1-C4`), outlines (`around B2-H8`), `edge`, `all`."""
        line = re.sub("^(?:at|on|in|from) ", "", fold(typed).rstrip(",;. "))
        at, parts = 0, set[tuple[Square, Square, bool]]()
        while at < len(line) or not parts:
            found = _AREA.match(line, at)
            if found is None:
                why = (
                    f"I cannot read “{line[at:].lstrip(',; ')[:20]}” as squares."
                    " Name them like this: C4, A1-C4, around B2-H8, edge or all."
                )
                if label := _WHAT_IS_THERE.search(line, at):  # asked, as it may be `a door at G4`
                    bare = line[:at] + _WHAT_IS_THERE.sub("", line[at:])
                    raise Misspelt(why, line, *label.span(), typed, {bare.upper(): bare})
                raise Refusal(why)
            whole, around, column, row, to_column, to_row = found.groups()
            first = Square(0, 0) if whole else self._named(column, row)
            last = self.last if whole else self._named(to_column or column, to_row or row)
            parts.add((first, last, whole != "all" if whole else bool(around)))
            at = found.end()
        rows = [0] * self.height  # as bits, so that a long list of large blocks stays cheap
        for first, last, hollow in parts:
            (left, right), (top, bottom) = sorted((first.x, last.x)), sorted((first.y, last.y))
            for y in range(top, bottom + 1):
                sides_only = hollow and top < y < bottom
                rows[y] |= 1 << left | 1 << right if sides_only else (2 << right) - (1 << left)
        return {each for each in box(Square(0, 0), self.last) if rows[each.y] >> each.x & 1}

    def _named(self, column: str, row: str) -> Square:
        if column.upper() not in COLUMNS[: self.width] or not 1 <= int(row) <= self.height:
            off = f"{column.upper()}{row} is off the map"
            raise Refusal(f"{off}, which runs from A1 to {self.last.name}.")
        return Square(COLUMNS.index(column.upper()), int(row) - 1)
