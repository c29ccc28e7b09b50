"""A command to be run later: as a checked class where it is written, and by name once stored."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Self

from rules.sheet import Record


class Call(NamedTuple):
    """A command by name, with raw options: what a front end sends, and what a button stores."""

    name: str
    options: Mapping[str, Any]


class Action(Record):
    """What a button or a form does. Its fields are the options of the command that it `calls`."""

    calls: ClassVar[str]

    @classmethod
    def unfinished(cls, **options: Any) -> Self:
        """For a form, whose blanks will give the other options."""
        return cls.model_construct().but(**options)

    def call(self) -> Call:
        return Call(self.calls, self.model_dump(mode="json", exclude_defaults=True))


class Link(Action):
    """Stands for a command that cannot be imported from where its button is made.

    Loading fails unless that command exists and takes these options.
    """

    def __init_subclass__(cls, to: str) -> None:
        super().__init_subclass__()
        cls.calls = to


def as_call(action: Action | Call) -> Call:
    return action.call() if isinstance(action, Action) else action
