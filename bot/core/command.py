"""How a command is declared. Slash menus, the terminal, buttons and help all derive from this."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property
from inspect import getdoc
from typing import Annotated, Any, ClassVar, Self, TypeVar

from bot.core.call import Action
from bot.core.context import Context
from bot.core.options import Bounds, Option, Parameter, bounds_of, kind_of, parameters_of
from bot.core.reply import Reply
from rules.sheet import Record
from storage.journal import Audience

Visibility = Annotated[Audience, Option("Secret: you and the GM see it. Blind: only the GM does")]
Force = Annotated[bool, Option("GM: do it even if the rules forbid it")]


class Access(IntEnum):
    """Who may run a command, from the loosest to the strictest."""

    ANYWHERE = auto()  # even in a DM
    SERVER = auto()
    TABLE = auto()  # anyone at an open table
    GM = auto()  # of the open table


class Options(Action):
    """A command's options without its flow. A game's hook for a shared command is one of these."""

    examples: ClassVar[Sequence[str]] = ()  # of a hook, in place of the shared command's
    summary: ClassVar[str] = ""  # likewise, in place of its description
    # A record that checks the options named after its fields, so that its limits can be shown.
    limited_by: ClassVar[type[Record]] = Record


class Command(Options):
    """Fields are the options, the docstring's first line is the description, and `run` acts.

    A plain `run` sees and changes its server with nothing else in between. An `async` one may
    wait for the database or a worker; its changes are refused if they were overtaken meanwhile.
    A plain one may give itself back with its words sorted into other options. That is then run,
    and any question or proposal is about that, so that an answer cannot lose a part of the line.
    """

    spec: ClassVar["Spec"]

    @abstractmethod
    def run(self, ctx: Context) -> Reply | Self | Awaitable[Reply]: ...

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        """A forecast, for when Discord has to be told before the answer is ready."""
        if cls.spec.private_unless:
            return not given.get(cls.spec.private_unless)
        return cls.spec.private or given.get("visibility", Audience.PUBLIC) != Audience.PUBLIC


@dataclass(frozen=True)
class Spec:
    model: type[Command]
    name: str
    access: Access
    game: str | None
    needs: str | None
    typed: bool
    private: bool
    private_unless: str | None
    examples: Sequence[str]
    on_message: str | None

    @property
    def description(self) -> str:
        return (getdoc(self.model) or "").partition("\n")[0]

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = parameters_of(self.model.model_fields)
        for name, field in self.model.limited_by.model_fields.items():
            option = found.get(name)
            if option and option.bounds == Bounds() and option.kind is kind_of(field.annotation)[0]:
                found[name] = replace(option, bounds=bounds_of(field))
        return dict(sorted(found.items(), key=lambda option: option[0] == "force"))


# `bot.app` fills these: each command by name and game, and what each first word stands for.
DECLARED: dict[str, dict[str | None, Spec]] = {}
GROUPS: dict[str, str] = {}

C = TypeVar("C", bound=Command)


def command(
    name: str,
    *,
    access: Access = Access.SERVER,
    game: str | None = None,
    needs: str | None = None,
    typed: bool = True,
    private: bool = False,
    private_unless: str | None = None,
    examples: Sequence[str] = (),
    on_message: str | None = None,
) -> Callable[[type[C]], type[C]]:
    """Declare a command. `examples` are whole lines, as typed in the terminal.

    It belongs to one `game`, or to those that give the hook that it `needs`, or else to all.
    A hook that is a class of `Options` lends the command its options and methods in that game.
    With `typed=False` only a button or a form reaches it. A `private` one always answers so,
    and one that is `private_unless` an option does so when that is left out.
    `on_message` labels it in a message's context menu, which gives that message's id as `message`.
    If it takes `action`, that is the id of the command which the message answered, if any.
    """

    def declare(model: type[C]) -> type[C]:
        for option in (private_unless, on_message and "message"):
            if option and option not in model.model_fields:
                raise TypeError(f"/{name} has no option {option}")
        model.spec = Spec(
            model, name, access, game, needs, typed, private, private_unless, examples, on_message
        )
        model.calls = name
        return model

    return declare
