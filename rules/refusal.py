"""The errors that players are meant to read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field


class Refusal(Exception):
    """A request that is turned down. The message is plain text: the cause, then the fix."""

    restated: Mapping[str, object] | None = None  # the request's options, if it was reworded

    def __str__(self) -> str:
        return str(self.args[0])


class Impossible(Refusal):
    """The rules forbid this action, but a GM may force it."""


class Malformed(Refusal):
    """A call that no command takes. A person may type one, but no fresh button may hold one."""


@dataclass(eq=False)
class Unclear(Refusal):
    """A name that fits several things or nearly fits some. The player is offered `candidates`."""

    message: str
    typed: str
    candidates: Sequence[str]


@dataclass(eq=False)
class Unknown(Refusal):
    """A name that is like none. Where there are few, the player is offered all of `names`."""

    message: str
    typed: str
    names: Sequence[str]


class NotHad(Unknown, Impossible):
    """Something real, which a GM may force although it is not among the `names` at hand."""


@dataclass(eq=False)
class NotAName(Unclear):
    """A new name with `strays`, which may be meant otherwise. The player may also keep it."""

    strays: Sequence[str]


@dataclass(eq=False)
class MissingOption(Refusal):
    """An option that was left out and has no default here. `choices` are offered by label."""

    message: str
    option: str
    choices: Mapping[str, str]


@dataclass(eq=False)
class Misspelt(Refusal):
    """Text with a fault at `text[start:end]`, which the reply marks.

    The player is offered `corrections`, by their labels, in place of what was `typed`.
    """

    message: str
    text: str
    start: int
    end: int
    typed: str = ""
    corrections: Mapping[str, str] = field(default_factory=dict)


def forbid(reasons: Iterable[str], force: bool) -> None:
    """Refuse with the first reason that the rules give, unless a GM is forcing the action."""
    if not force:
        for reason in reasons:
            raise Impossible(reason)
