"""Fitting text into Discord's limits, counted in UTF-16 units."""

import re

_MARKS = re.compile(r"\\.|```|`|\*\*|\*|__|~~|\|\|", re.DOTALL)
_CODE = ("```", "`")
_LINE_STYLE = re.compile(r"(?:> )?(?:-# |#{1,3} )?")
_WHOLE = re.compile(r"\\.|<[@#:at][^<>\s]{1,60}>|</[^<>\n]{1,60}>|\*\*|__|~~|\|\||```", re.DOTALL)
_ROOM_TO_CLOSE = 16


def units(words: str) -> int:
    return len(words) if words.isascii() else len(words.encode("utf-16-le")) // 2


def clip(words: str, limit: int) -> str:
    """Plain text, cut short with an ellipsis if it must be."""
    return words if units(words) <= limit else _start(words, limit - 1) + "…"


def split(markdown: str, limit: int) -> list[str]:
    """Pieces that each fit, broken between lines or else words. Styles carry across a break."""
    pieces = []
    while units(markdown[: limit + 1]) > limit:
        cut = _break_in(markdown, len(_start(markdown, limit - _ROOM_TO_CLOSE)))
        piece, markdown = _mended(markdown[:cut], markdown[cut:])
        pieces.append(piece)
    return [piece for piece in (*pieces, markdown) if piece.strip()]


def _start(words: str, limit: int) -> str:
    return words[:limit].encode("utf-16-le")[: 2 * limit].decode("utf-16-le", "ignore")


def _break_in(markdown: str, room: int) -> int:
    for gap in "\n ":
        if (cut := markdown.rfind(gap, room // 2, room)) > 0:
            room = cut
            break
    straddling = (t.start() for t in _WHOLE.finditer(markdown, 0, room + 64) if t.end() > room)
    return min(room, next(straddling, room))


def _mended(before: str, after: str) -> tuple[str, str]:
    """Close the styles that are open at a break, and open them again beyond it."""
    marks = [mark for mark in _open_marks(before) if mark in after]
    line_style = _LINE_STYLE.match(before, before.rfind("\n") + 1)
    carried = line_style[0] if line_style and after[0] != "\n" and "```" not in marks else ""
    if after[0] in "\n ":
        after = after[1:]
    closing = "".join("\n```" if mark == "```" else mark for mark in reversed(marks))
    opening = "".join("```\n" if mark == "```" else mark for mark in marks)
    return before + closing, carried + opening + after


def _open_marks(markdown: str) -> list[str]:
    opened: list[str] = []
    for mark in _MARKS.findall(markdown):
        in_code = bool(opened) and opened[-1] in _CODE
        if mark[0] == "\\" or (in_code and mark != opened[-1]):
            continue
        if mark in opened:
            opened.remove(mark)
        else:
            opened.append(mark)
    return opened
