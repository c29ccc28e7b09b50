"""A command's typed options, read from its model for slash menus, the terminal and help."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from bot.core.request import File, Member, Role
from rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.core.context import Context

MAX_OPTION_LENGTH = 6000
MAX_UPLOAD_BYTES = 1_000_000
KINDS = (str, int, float, bool, Member, Role, File)


class Suggestion(NamedTuple):
    label: str
    value: str


# Plain names are narrowed to what has been typed. A `Suggestion` is offered as it is.
Offered = Iterable[str | Suggestion]
# Takes the context, the text so far, and the other options, which may be missing or half typed.
Completer = Callable[["Context", str, Mapping[str, Any]], Offered | Awaitable[Offered]]


@dataclass(frozen=True)
class Option:
    """Marks a field as one that people type. A field without it is set only by buttons."""

    description: str
    complete: Completer | None = None


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str
    kind: type
    required: bool
    choices: tuple[str, ...]
    complete: Completer | None


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise Refusal(f"That file is too large. The limit is {MAX_UPLOAD_BYTES:,} bytes.")


def parameters_of(fields: Mapping[str, FieldInfo]) -> dict[str, Parameter]:
    found = {}
    for name, field in fields.items():
        option = next((mark for mark in field.metadata if isinstance(mark, Option)), None)
        if option is not None:
            kind, choices = kind_of(field.annotation)
            required = field.is_required()
            found[name] = Parameter(
                name, option.description, kind, required, choices, option.complete
            )
    return found


def kind_of(annotation: Any) -> tuple[type, tuple[str, ...]]:
    """What sort of value a field takes, and its fixed choices if it has them."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return kind_of(arguments[0])
    if origin in (Union, UnionType):
        kinds = [kind_of(argument) for argument in arguments if argument is not NoneType]
        return kinds[0] if len(kinds) == 1 else (str, ())
    if origin is Literal:
        return str, tuple(map(str, arguments))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return str, tuple(str(member.value) for member in annotation)
    if annotation not in KINDS:
        raise TypeError(f"{annotation} cannot be typed as an option")
    return annotation, ()
