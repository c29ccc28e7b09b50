"""Replies as terminal text, in colour or plain."""

import re
from collections.abc import Iterator

from bot.core.reply import Reply
from bot.core.text import bold, dotted, lines, printable, small

_STYLES = {"**": "bold", "*": "italic", "~~": "strike", "__": "underline"}
_MARK = re.compile(
    r"\\(?P<escaped>[^\w\s]|_)|```\n(?P<block>.*?)\n```|`(?P<code>[^`\n]+)`"
    r"|(?P<toggle>\*\*|\*|~~|__)|(?P<subtext>^-# )|(?P<newline>\n)",
    re.DOTALL | re.MULTILINE,
)


def as_markdown(reply: Reply) -> str:
    """A reply's text, card and form together."""
    parts = [reply.text]
    if card := reply.card:
        parts += [bold(card.title), card.body]
        parts += [lines(bold(title), body) for title, body in card.sections]
        parts.append(small(card.footer))
    if form := reply.form:
        parts.append(bold(form.title))
        parts += [
            dotted(f"{b.name}: {b.label}", b.value, " | ".join(value for _, value in b.offered))
            for b in form.blanks
        ]
    return lines(*parts).shown


def styled(markdown: str) -> Iterator[tuple[str, str]]:
    """Runs of text, each with the names of its styles."""
    markdown = printable(markdown)
    active: set[str] = set()
    position = 0
    for mark in _MARK.finditer(markdown):
        yield markdown[position : mark.start()], " ".join(active)
        position = mark.end()
        if mark["toggle"]:
            active ^= {_STYLES[mark["toggle"]]}
        elif mark["subtext"]:
            active.add("dim")
        elif mark["newline"]:
            active.discard("dim")
            yield "\n", ""
        elif mark["escaped"]:
            yield mark["escaped"], " ".join(active)
        else:
            yield mark["block"] or mark["code"] or "", " ".join({*active, "cyan"})
    yield markdown[position:], " ".join(active)


def plain(reply: Reply) -> str:
    return "".join(run for run, _style in styled(as_markdown(reply)))
