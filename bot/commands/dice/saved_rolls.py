"""Rolls kept under a name, by a user or for a character."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.document import Document
from rules.dice.limits import MAX_LENGTH
from rules.names import MAX_NAME, Name, exact

MAX_SAVED = 50

_WORD_END = re.compile(r"(?<=\S)(?!\w)")


class SavedRolls(Document):
    """One user's rolls on this server, or one character's."""

    kind = "saved-rolls"
    undoable = False

    user: int | None = None
    character: int | None = None
    rolls: dict[Name, Annotated[str, Field(max_length=MAX_LENGTH)]] = Field(default_factory=dict)

    @property
    def key(self) -> str:
        return _key(self.user, self.character)


def kept_by(ctx: Context, character: AnyCharacter | None) -> SavedRolls:
    """A character's saved rolls, or with no character this user's own."""
    user, its_id = (None, character.id) if character else (ctx.actor.id, None)
    return ctx.get(SavedRolls, _key(user, its_id)) or SavedRolls(user=user, character=its_id)


def available(ctx: Context, character: AnyCharacter | None) -> dict[str, str]:
    """Dice by name. A character's roll hides the user's own of the same name."""
    own = kept_by(ctx, None).rolls
    first = kept_by(ctx, character).rolls if character else {}
    return first | {name: dice for name, dice in own.items() if exact(name, first) is None}


def named_in(typed: str, names: Iterable[str]) -> tuple[str, str] | None:
    """The longest name that `typed` begins with, and what follows it."""
    for end in reversed([found.end() for found in _WORD_END.finditer(typed[: MAX_NAME + 1])]):
        if name := exact(typed[:end], names):
            return name, typed[end:]
    return None


def _key(user: int | None, character: int | None) -> str:
    return f"user:{user}" if character is None else f"character:{character}"
