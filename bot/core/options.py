"""A command's typed options, read from its model for slash menus, the terminal and help."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import AfterValidator, BaseModel
from pydantic.fields import FieldInfo

from bot.core.context import Context
from bot.core.reply import Suggestion
from bot.core.request import File, Member, Role
from rules.names import MAX_NAME, tidy
from rules.refusal import Refusal

MAX_OPTION_LENGTH = 6000
MAX_UPLOAD_BYTES = 20_000_000  # of a picture
MAX_FILE_BYTES = 1_000_000  # of any other upload
LONGEST_SUGGESTION = 100
NOTE = " · "  # in a suggestion's label, before whatever is not part of its value
KINDS = (str, int, float, bool, Member, Role, File)


class Bounds(NamedTuple):
    least: float | None = None
    most: float | None = None
    longest: int | None = None


# Plain names are narrowed to what has been typed. A `Suggestion` is offered as it is.
Offered = Iterable[str | Suggestion]
# Takes the context, the text so far, and the other options, which may be missing or half typed.
Completer = Callable[[Context, str, Mapping[str, Any]], Offered | Awaitable[Offered]]
# Takes the same, and gives the options that the text plainly stands for.
Reader = Callable[[Context, str, Mapping[str, Any]], Mapping[str, Any]]


@dataclass(frozen=True)
class Option:
    """Marks a field as one that people type. A field without it is set only by buttons."""

    description: str
    complete: Completer | None = None
    _: KW_ONLY
    # For the option that people type straight after the command: what leaving it out means.
    # Discord drops such text unless the option is required, so there this is offered instead.
    bare: str = ""
    open_ended: bool = False  # it takes text that is not suggested, such as a new name
    reads: Reader | None = None  # for a sentence typed straight after the command, in Discord
    in_turn: bool = False  # several whole orders may be typed here: `Wren 2, Tom 3`
    opens_form: bool = False  # in Discord, giving a new name here and no more asks for the rest
    verbatim: bool = False  # prose or a search, whose enclosing quotes are meant
    hidden: bool = False  # what is typed here is not for the table to read
    picture: int = 0  # an upload is read as a picture, and shrunk to this many pixels a side
    maskable: bool = False  # parts of that picture will be covered, so it is kept without loss
    largest: int = MAX_FILE_BYTES  # of an upload that is not read as a picture
    bounds: Bounds | None = None  # if the rules check them, and not the field itself


@dataclass(frozen=True, kw_only=True)
class Parameter(Option):
    name: str
    kind: type
    required: bool
    choices: tuple[str, ...]
    bounds: Bounds

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def asked_for(self) -> bool:
        """Whether Discord's client insists on it."""
        return self.required or bool(self.bare)

    @property
    def largest_upload(self) -> int:
        return MAX_UPLOAD_BYTES if self.picture else self.largest

    @property
    def bare_value(self) -> str | None:
        """The suggestion that stands for leaving it out. Fixed choices hold their own default."""
        return f"({self.bare})" if self.bare and not self.choices else None


def lead_of(parameters: Mapping[str, Parameter]) -> Parameter | None:
    """The option that takes text typed straight after the command, where any does."""
    return min(parameters.values(), key=lambda it: (not it.required, not it.bare), default=None)


def check_upload_size(size: int, largest: int = MAX_UPLOAD_BYTES) -> None:
    if size > largest:
        raise Refusal(f"That file is too large. The limit is {largest:,} bytes.")


def parameters_of(fields: Mapping[str, FieldInfo]) -> dict[str, Parameter]:
    found = {}
    for name, field in fields.items():
        option = next((mark for mark in field.metadata if isinstance(mark, Option)), None)
        if option is not None:
            kind, choices = kind_of(field.annotation)
            found[name] = Parameter(
                **vars(replace(option, bounds=option.bounds or bounds_of(field))),
                name=name,
                kind=kind,
                required=field.is_required(),
                choices=choices,
            )
    return found


def bounds_of(field: FieldInfo) -> Bounds:
    marks = list(field.metadata)
    for mark in (mark for each in get_args(field.annotation) for mark in get_args(each)):
        marks += getattr(mark, "metadata", [mark])  # those of `Name` in `Name | None`
    least, most, longest = (
        next((getattr(mark, bound) for mark in marks if hasattr(mark, bound)), None)
        for bound in ("ge", "le", "max_length")
    )
    return Bounds(least, most, MAX_NAME if AfterValidator(tidy) in marks else longest)


def bounds_in(model: type[BaseModel], name: str) -> Bounds:
    return bounds_of(model.model_fields[name])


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
