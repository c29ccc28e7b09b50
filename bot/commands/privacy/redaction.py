"""What erasing a person does to each entry."""

import re
from collections.abc import Iterable

import orjson

from bot.core.text import escape
from bot.services.chat.consent import Personas
from bot.transcript.line import NOBODY
from storage.journal import Audience, Entry, Kind
from storage.messages import SPOKEN

_WRITTEN = {*SPOKEN, Kind.NOTE}  # by a person, where the rest is by the bot
_NUMERAL = re.compile(r"[\W_]*\d[\W\d_]*")


def spellings(names: Iterable[str]) -> set[str]:
    """Names as they may be stored: bare or escaped as markdown, and either of those in JSON."""
    forms = {form for name in names for form in (name, escape(name)) if form}
    return forms | {orjson.dumps(form).decode()[1:-1] for form in forms}


class _Names:
    """Finds names as whole words, but not inside a longer name that is somebody else's."""

    def __init__(self, names: set[str], spared: set[str], flags: int) -> None:
        wanted = spellings(names)
        self._spared = {
            form for form in spellings(spared) - wanted if any(n in form for n in wanted)
        }
        forms = sorted(wanted | self._spared, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_as_name, forms)) or "(?!)", flags)

    def removed_from(self, words: str) -> str:
        return self._pattern.sub(lambda name: name[0] if name[0] in self._spared else NOBODY, words)

    def taken_from(self, entry: Entry) -> Entry:
        return entry._replace(
            text=self.removed_from(entry.text),
            gm_text=entry.gm_text and self.removed_from(entry.gm_text),
            brief=entry.brief and self.removed_from(entry.brief),
            data=entry.data if entry.data and self.removed_from(entry.data) == entry.data else None,
        )


def _as_name(form: str) -> str:
    if _NUMERAL.fullmatch(form):  # it could be a die's face, except where it heads a result
        return rf"(?<=^\*\*){re.escape(form)}(?=\*\*)"
    return rf"(?<!\w){re.escape(form)}(?!\w)"


class Redactor:
    def __init__(self, personas: Personas, names: set[str], others_names: set[str]) -> None:
        self._user = personas.user
        self._personas = personas
        self._in_their_own = _Names(names, others_names, re.IGNORECASE)
        self._elsewhere = _Names(names - others_names, others_names, re.NOFLAG)

    def is_named_in(self, words: str) -> bool:
        return str(self._user) in words or self._elsewhere.removed_from(words) != words

    def revised(self, entry: Entry) -> Entry | None:
        """The entry without this person; None if nothing should be left of it."""
        made_it, owns_it = entry.user == self._user, entry.owner == self._user
        unreadable = entry.audience != Audience.PUBLIC and entry.table_id is None
        if made_it and (entry.kind in _WRITTEN or unreadable):
            return None
        by_proxy = entry.user is None and entry.kind in SPOKEN
        if by_proxy and self._personas.include(entry.speaker or ""):
            return None
        if owns_it and entry.kind in (Kind.CHANGE, Kind.NOTICE) and not entry.dice:
            return None  # their character's sheet, a line at a time
        if owns_it:
            entry = entry._replace(speaker=None, owner=None)
        if made_it:
            entry = entry._replace(user=None, user_name="")
        quotes_them = entry.kind == Kind.NOTICE and self.is_named_in(entry.text)
        if made_it or quotes_them or (owns_it and entry.kind not in _WRITTEN):
            return self._in_their_own.taken_from(entry)
        # What other people wrote is theirs. Only the bot's own account of things is reworded.
        by_hand = entry.kind in _WRITTEN or entry.kind == Kind.SCENE
        return entry if by_hand else self._elsewhere.taken_from(entry)
