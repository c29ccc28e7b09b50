"""Discord's markdown, which is not CommonMark, as blocks of mistune tokens.

There is no rule for HTML or for images, so neither can come out of anything that was typed.
"""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache, wraps
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec, TypeAlias
from urllib.parse import quote

from bot.core.text import printable

if TYPE_CHECKING:
    from mistune import InlineParser, InlineState

Token: TypeAlias = dict[str, Any]
P = ParamSpec("P")

log = logging.getLogger(__name__)


class Block(NamedTuple):
    kind: str  # paragraph, heading, subtext, item or code
    tokens: list[Token]
    quoted: bool = False
    marker: str = ""  # an item's bullet or number


_DEEPEST = 6
_IN_ADDRESSES = ":/?@!$&()*+,;=%"
_HOST = re.compile(r"https?://[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*(?::\d{1,5})?(?:[/?#]|$)")
_STRAY_PERCENT = re.compile("%(?![0-9A-Fa-f]{2})")
_INSIDE = r"(?:\\[\s\S]|[^\\])+?"
_ADDRESS = r"https?://(?:[^\s<>()]|\([^\s<>()]*\))+"
_STYLES = {
    "spoiler": rf"\|\|(?P<in_spoiler>{_INSIDE})\|\|",
    "strong": rf"\*\*(?P<in_strong>{_INSIDE})\*\*(?!\*)",
    "underline": rf"__(?P<in_underline>{_INSIDE})__(?!_)",
    "strike": rf"~~(?P<in_strike>{_INSIDE})~~",
    "italic": r"\*(?=\S)(?P<in_italic>(?:\*\*|\\[\s\S]|[^*\\])+?)(?<!\s)\*(?!\*)",
    "slanted": r"\b_(?P<in_slanted>(?:__|\\[\s\S]|[^_\\])+?)_\b",
}
_INLINE_ROLL = r"\[\[(?=[^\[\]\n]*[dD][\d%F])(?P<dice>[^\[\]\n]+)\]\]"
_PLAIN = re.compile(r"(?![-#>\d\s])[^\\`*_~|\[<\n\u2028:]*")
_BLOCK_START = re.compile(r" *(?:[-*>]|>>>|#+|-#|\d+\.) ")
_FENCE = re.compile(r"```(?:[\w+#.-]*\n)?\n*([\s\S]+?)```")
_LINE = re.compile(
    r"(?P<quoted>> |>$)?"
    r"(?:(?P<heading>#{1,3} +)|(?P<subtext>-# +)|(?P<item> *(?:[-*]|\d{1,9}\.) +))?(?P<rest>.*)"
)
_SPOILER_UNLESS_CODE = re.compile(rf"\\.|{_FENCE.pattern}|`[^`]+`|{_STYLES['spoiler']}")
_REST_QUOTED = re.compile(r"^>>> ", re.MULTILINE)
_NOT_XML = re.compile("[\ufffe\uffff]")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def clean(words: str) -> str:
    """Without the characters that a terminal obeys or that XML forbids."""
    return words if words.isprintable() else _NOT_XML.sub("", printable(words))


def is_plain(source: str) -> bool:
    """Whether this is one line that means just what it says, as most chat does."""
    return _PLAIN.fullmatch(source) is not None


def day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"


def moment_of(milliseconds: int) -> datetime:
    return _EPOCH + timedelta(milliseconds=milliseconds)


def parse(source: str) -> Iterator[Block]:
    source = source.strip()
    if "\n" not in source and "```" not in source and not _BLOCK_START.match(source):
        yield from _paragraphs(source, quoted=False)
        return
    source = _SPOILER_UNLESS_CODE.sub(_kept_whole, source)
    all_quoted = False
    for position, piece in enumerate(_FENCE.split(source)):
        if position % 2:
            yield Block("code", [_text(piece.rstrip("\n"))], all_quoted)
            continue
        before, *after = [piece] if all_quoted else _REST_QUOTED.split(piece, maxsplit=1)
        yield from _lines(before, all_quoted)
        if after:
            all_quoted = True
            yield from _lines(after[0], all_quoted)


def forgiving(render: Callable[P, str]) -> Callable[P, str]:
    """A fault in rendering one entry is logged, and costs the reader that entry alone."""

    @wraps(render)
    def attempt(*args: P.args, **kwargs: P.kwargs) -> str:
        try:
            return render(*args, **kwargs)
        except Exception:
            log.exception("Could not render an entry")
            return "(This line could not be shown.)"

    return attempt


@forgiving
def plain(source: str) -> str:
    """The words alone, on one line, with spoilers kept covered."""
    return " ".join(" ".join(_words(block.tokens) for block in parse(clean(source))).split())


def _words(tokens: list[Token]) -> str:
    return "".join(
        "▒▒▒"
        if token["type"] == "spoiler"
        else token.get("raw", "") + _words(token.get("children", []))
        for token in tokens
    )


def _kept_whole(found: re.Match[str]) -> str:
    """Nothing inside a spoiler may start a block, or the rest of it would be laid bare."""
    return found[0].replace("\n", "\u2028").replace("```", "`") if found["in_spoiler"] else found[0]


def _lines(source: str, all_quoted: bool) -> Iterator[Block]:
    def role(line: re.Match[str]) -> tuple[str, bool]:
        kind = next((kind for kind in ("heading", "subtext", "item") if line[kind]), "paragraph")
        return kind, all_quoted or bool(line["quoted"])

    lines = filter(None, map(_LINE.match, source.split("\n")))
    for (kind, quoted), run in groupby(lines, role):
        if kind == "paragraph":
            yield from _paragraphs("\n".join(line["rest"] for line in run).strip(), quoted)
            continue
        for line in run:
            marker = (line["item"] or "").strip().replace("*", "-")
            yield Block(kind, _inline()(line["rest"], {}), quoted, marker)


def _paragraphs(source: str, quoted: bool) -> Iterator[Block]:
    if not source:
        return
    # Split after parsing, since a style can run on from one paragraph to the next.
    for is_gap, tokens in groupby(_inline()(source, {}), lambda token: token["type"] == "gap"):
        if not is_gap:
            yield Block("paragraph", list(tokens), quoted)


def _text(words: str) -> Token:
    return {"type": "text", "raw": words}


def _styled(found: re.Match[str], state: InlineState) -> Token:
    style = found.lastgroup
    inner = state.copy()
    inner.src = found[f"in_{style}"]
    finished = inner.depth > _DEEPEST or _PLAIN.fullmatch(f"x{inner.src}")
    children = [_text(inner.src)] if finished else _inline().render(inner)
    return {"type": "italic" if style == "slanted" else style, "children": children}


def _link(found: re.Match[str], _state: InlineState) -> Token:
    parts = found.groupdict()
    address = parts.get("masked_to") or found[0].strip("<>")
    label = plain(parts["label"]) if parts.get("label") else address
    if not _HOST.match(address):
        return _text(found[0])
    # An e-reader can refuse a whole book over one address that is not strictly legal.
    pieces = _STRAY_PERCENT.sub("%25", address).split("#", 1)
    legal = "#".join(quote(piece, safe=_IN_ADDRESSES) for piece in pieces)
    return {"type": "link", "raw": label or address, "address": legal}


def _timestamp(found: re.Match[str], _state: InlineState) -> Token:
    moment, style = moment_of(int(found["seconds"]) * 1000), found["style"] or "f"
    clock = f"{moment:%H:%M:%S} UTC" if style in "TS" else f"{moment:%H:%M} UTC"
    return _text(clock if style in "tT" else day(moment) + ("" if style in "dD" else f", {clock}"))


_Reader: TypeAlias = Callable[[re.Match[str], "InlineState"], Token]
_RULES: dict[str, tuple[str, _Reader]] = {
    **{style: (pattern, _styled) for style, pattern in _STYLES.items()},
    "roll": (_INLINE_ROLL, lambda found, _: _text(f"({found['dice'].strip()})")),
    "masked": (rf"\[(?P<label>[^\[\]\n]+)\]\(<?(?P<masked_to>{_ADDRESS})>?\)", _link),
    "address": (rf"<{_ADDRESS}>|{_ADDRESS}(?<![.,:;!?\"'\]])", _link),
    "timestamp": (r"<t:(?P<seconds>-?\d{1,10})(?::(?P<style>[tTdDfFsSR]))?>", _timestamp),
    "emoji": (r"<a?(?P<emoji_name>:\w+:)\d+>", lambda found, _: _text(found["emoji_name"])),
    "slash": (r"<(?P<typed>/[\w -]+):\d+>", lambda found, _: _text(found["typed"])),
    "mention": (r"<(?P<sign>[@#])[!&]?\d+>", lambda found, _: _text(f"{found['sign']}unknown")),
    "gap": (r"\n\s*\n", lambda _found, _: {"type": "gap", "raw": " "}),
    "break": (r"[\n\u2028]", lambda _found, _: {"type": "break", "raw": " "}),
}


def _read(_parser: InlineParser, found: re.Match[str], state: InlineState) -> int:
    state.append_token(_RULES[found.lastgroup or ""][1](found, state))
    return found.end()


@cache
def _inline() -> InlineParser:
    from mistune import InlineParser

    class DiscordParser(InlineParser):
        def compile_sc(self, _rules: list[str] | None = None) -> re.Pattern[str]:
            return scanner

    parser = DiscordParser()
    parser.rules = ["escape", "codespan"]
    for name, (pattern, _reader) in _RULES.items():
        parser.register(name, pattern, _read)
    # Trying every rule at every letter would be a third of an export's time.
    any_rule = InlineParser.compile_sc(parser).pattern
    scanner = re.compile(rf"(?=[\\`*_~|\[<\n\u2028h])(?:{any_rule})")
    return parser
