"""The errors that players are meant to read."""

from collections.abc import Iterable, Mapping, Sequence


class Refusal(Exception):
    """A request that is turned down. The message is plain text: the cause, then the fix."""


class Impossible(Refusal):
    """The rules forbid this action, but a GM may force it."""


class Malformed(Refusal):
    """A call that no command takes. A person may type one, but no fresh button may hold one."""


class Unclear(Refusal):
    """A name that fits several things or nearly fits some. The player is offered `candidates`."""

    def __init__(self, message: str, typed: str, candidates: Sequence[str]) -> None:
        super().__init__(message)
        self.typed = typed
        self.candidates = candidates

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.typed, self.candidates)


class MissingOption(Refusal):
    """An option that was left out and has no default here. `choices` are offered by label."""

    def __init__(self, message: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices


class Misspelt(Refusal):
    """Text with a fault at `text[start:end]`, which the reply marks.

    The player is offered `corrections`, by their labels, in place of what was `typed`.
    """

    def __init__(
        self,
        message: str,
        text: str,
        start: int,
        end: int,
        typed: str = "",
        corrections: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.text = text
        self.start = start
        self.end = end
        self.typed = typed
        self.corrections = corrections or {}

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (
            str(self),
            self.text,
            self.start,
            self.end,
            self.typed,
            self.corrections,
        )


def forbid(reasons: Iterable[str], force: bool) -> None:
    """Refuse with the first reason that the rules give, unless a GM is forcing the action."""
    if not force:
        for reason in reasons:
            raise Impossible(reason)
