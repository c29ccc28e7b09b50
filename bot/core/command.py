"""How a command is declared. Slash menus, the terminal, buttons and help all derive from this."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from inspect import getdoc
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict

from bot.core.options import Option, Parameter, parameters_of
from storage.journal import Audience

if TYPE_CHECKING:
    from bot.core.context import Context
    from bot.core.reply import Reply

Visibility = Annotated[Audience, Option("Secret: you and the GM see it. Blind: only the GM does")]
Force = Annotated[bool, Option("GM: do it even if the rules forbid it")]


class Access(IntEnum):
    """Who may run a command, from the loosest to the strictest."""

    ANYWHERE = auto()  # even in a DM
    SERVER = auto()
    TABLE = auto()  # anyone at an open table
    GM = auto()  # of the open table


class Call(NamedTuple):
    """A command by name with some of its options: what a button or a form holds."""

    name: str
    options: Mapping[str, Any]


class Command(BaseModel):
    """Fields are the options, the docstring's first line is the description, and `run` acts.

    A plain `run` sees and changes its server with nothing else in between. An `async` one may
    wait for the database or a worker; its changes are refused if they were overtaken meanwhile.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    spec: ClassVar[Spec]

    @abstractmethod
    def run(self, ctx: Context) -> Reply | Awaitable[Reply]: ...

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        """A forecast, for when Discord has to be told before the answer is ready."""
        return cls.spec.private or given.get("visibility", Audience.PUBLIC) != Audience.PUBLIC

    def call(self) -> Call:
        return Call(self.spec.name, self.model_dump(mode="json", exclude_defaults=True))


@dataclass(frozen=True)
class Spec:
    model: type[Command]
    name: str
    access: Access
    game: str | None
    typed: bool
    private: bool
    examples: Sequence[str]

    @property
    def description(self) -> str:
        return (getdoc(self.model) or "").partition("\n")[0]

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.model.model_fields)


DECLARED: dict[str, dict[str | None, Spec]] = {}
GROUPS: dict[str, str] = {}

C = TypeVar("C", bound=Command)


def command(
    name: str,
    *,
    access: Access = Access.SERVER,
    game: str | None = None,
    typed: bool = True,
    private: bool = False,
    examples: Sequence[str] = (),
) -> Callable[[type[C]], type[C]]:
    """Declare a command. `examples` are whole lines, as typed in the terminal.

    Each `game` may declare its own version of a name; the character or the table picks one.
    With `typed=False` only a button or a form reaches it. A `private` one always answers so.
    """

    def declare(model: type[C]) -> type[C]:
        model.spec = Spec(model, name, access, game, typed, private, examples)
        if DECLARED.setdefault(name, {}).setdefault(game, model.spec) is not model.spec:
            raise TypeError(f"/{name} is declared twice")
        return model

    return declare


def group(name: str, description: str) -> None:
    """Describe the first word of two-word commands."""
    GROUPS[name] = description
