"""Pydantic's complaints, in words for a player."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

_WORDING = {
    "missing": "is needed",
    "extra_forbidden": "is not something that can be set",
    "int_parsing": "must be a whole number",
    "int_type": "must be a whole number",
    "int_from_float": "must be a whole number",
    "int_parsing_size": "is far too large",
    "float_parsing": "must be a number",
    "finite_number": "must be a number",
    "bool_parsing": "must be true or false",
    "string_type": "must be text",
    "greater_than_equal": "must be at least {ge:,}",
    "greater_than": "must be more than {gt:,}",
    "less_than_equal": "must be at most {le:,}",
    "less_than": "must be less than {lt:,}",
    "string_too_long": "can have at most {max_length:,} characters",
    "too_long": "can hold at most {max_length:,}",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "value_error": "is not valid: {error}",
}
_MOST_PROBLEMS = 3


def explain(error: ValidationError) -> str:
    """The first few problems, each naming its field."""
    return " ".join(_sentence(problem) for problem in error.errors()[:_MOST_PROBLEMS])


def _sentence(problem: ErrorDetails) -> str:
    steps = (f"#{step + 1}" if isinstance(step, int) else step[:60] for step in problem["loc"])
    field = " › ".join(steps)
    wording = _WORDING.get(problem["type"])
    fault = wording.format(**problem.get("ctx", {})) if wording else f"is wrong: {problem['msg']}"
    return f"{f'“{field}”' if field else 'That'} {fault.rstrip('.')}."
