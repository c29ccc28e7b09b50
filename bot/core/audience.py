"""Who may see an entry or a number. Nothing else decides this."""

from typing import NamedTuple

from bot.core.character import AnyCharacter
from bot.core.text import Text, Words, gm_only, text
from storage.journal import Audience, Entry


class Viewer(NamedTuple):
    user: int | None
    tables: frozenset[int]  # the ids of the tables on this server where they are a GM


EVERYONE = Viewer(None, frozenset())


def view(viewer: Viewer, entry: Entry) -> Entry | None:
    """The entry as `viewer` may see it, with their version as `text`; None if they may not."""
    if entry.table_id in viewer.tables:
        return entry if entry.gm_text is None else entry._replace(text=entry.gm_text, gm_text=None)
    own_secret = entry.audience == Audience.SECRET and entry.user == viewer.user is not None
    if entry.audience != Audience.PUBLIC and not own_secret:
        return None
    if entry.gm_text is None:
        return entry
    # A die beside its total would give the hidden score away.
    return entry._replace(gm_text=None, dice=None, data=None) if entry.text else None


def sees_numbers(viewer: Viewer, character: AnyCharacter) -> bool:
    return not character.is_npc or character.opened or character.table in viewer.tables


def hidden(*characters: AnyCharacter) -> bool:
    """Whether any of these has numbers that players may not see."""
    return not all(sees_numbers(EVERYONE, character) for character in characters)


def veiled(character: AnyCharacter, full: Words, instead: Words = "") -> Text:
    """`full`, or for players `instead` if this character's numbers are hidden from them."""
    return gm_only(full, instead) if hidden(character) else text(full)
