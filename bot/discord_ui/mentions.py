"""Commands named in help and refusals, as mentions that a tap puts in the message box."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.core.reply import Reply, Section
from bot.core.text import Text, markdown

_LEFT_ALONE = r"\\.|```.*?```|`[^`]*`|“[^”]*”"  # code, and what a refusal quotes back
_WORD = r"[a-z][a-z-]*(?![\w/-])"
_COMMAND = re.compile(rf"{_LEFT_ALONE}|(?<![^\s(])/({_WORD})( {_WORD})?", re.DOTALL)


def with_mentions(reply: Reply, ids: Mapping[str, int]) -> Reply:
    """`ids` holds the commands that are registered here. Any other stays as it is written."""

    def mention(found: re.Match[str]) -> str:
        first, second = found[1] or "", found[2] or ""
        for name, rest in ((first + second, ""), (first, second)):
            if name in ids:
                return f"</{name}:{ids[name]}>{rest}"
        return found[0]

    def linked(text: Text) -> Text:
        return markdown(_COMMAND.sub(mention, text.shown))

    if card := reply.card:
        sections = [Section(title, linked(body)) for title, body in card.sections]
        card = replace(card, body=linked(card.body), sections=sections)
    return replace(reply, text=linked(reply.text), card=card)
