"""An entry's figures as one typed line, such as `deadliness 5, range 60, thrown`."""

import re
from typing import Any, get_args, get_origin

from bot.services.toml_files import fields_of, key_among
from rules.names import listed
from rules.refusal import Refusal
from rules.score_line import read_list

_BRACKETED = re.compile(r"\((.*)\)")
_GAP = re.compile(r"\s*[:=]\s*|\s+|(?=\()")
_LONGEST_KEY = 3  # words


def read_figures(annotation: Any, line: str) -> Any:
    """What a file would hold for a value of this type. Brackets keep a list or commas together."""
    if bracketed := _BRACKETED.fullmatch(line):
        line = bracketed[1]
    if fields := fields_of(annotation):
        figures = [_figure(fields, part) for part in read_list(line)]
        if len(dict(figures)) < len(figures):
            raise Refusal("One of those figures is given twice.")
        return dict(figures)
    if get_origin(annotation) is dict:
        pairs = (part.rpartition(" ") for part in read_list(line))
        return {name: read_figures(get_args(annotation)[1], value) for name, _, value in pairs}
    return read_list(line) if get_origin(annotation) is tuple else line


def _figure(fields: dict[str, Any], part: str) -> tuple[str, Any]:
    ends = [gap.span() for gap in _GAP.finditer(part)][:_LONGEST_KEY]
    for start, end in reversed([*ends, (len(part), len(part))]):
        if key := key_among(part[:start], fields):
            if part[end:]:
                return key, read_figures(fields[key], part[end:])
            if fields[key] is not bool:
                raise Refusal(f"“{part}” needs a value after it.")
            return key, True
    names = listed([name.replace("_", " ") for name in fields], "or")
    raise Refusal(
        f"“{part[:60]}” is not a figure. Start each with {names}."
        " Put text that has commas in brackets."
    )


def figures_line(value: Any) -> str:
    """The line that `read_figures` reads as a file's `value`."""
    if isinstance(value, list):
        return ", ".join(map(figures_line, value))
    if not isinstance(value, dict):
        return f"{value:.10g}" if isinstance(value, float) else str(value)
    parts = []
    for key, inner in value.items():
        line = "" if inner is True else figures_line(inner)
        parts.append(f"{key.replace('_', ' ')} {f'({line})' if ',' in line else line}".strip())
    return ", ".join(parts)
