"""A change to a number, said in words: `raise Cool by 2`, `spend 3 arrows` or `Luck down 1`."""

import re
from typing import NamedTuple

UP = r"(?:add|rais|increas|improv|bump|boost|gain|earn|tick|mark)(?:e|e?s|ed)?|got|up|plus"
DOWN = (
    r"(?:subtract|lower|reduc|decreas|drop|spend|los|clear|remov)(?:e|e?s|p?ed)?"
    r"|use[ds]?|spent|lost|down|minus"
)
_VERB = rf"(?P<verb>{UP}|{DOWN}|takes?|took)"
_NAME = r"(?:(?:my|the)[ ])? (?P<name>[^\W\d_][^\d,;:=()+·•|\r\n]{0,59}?)"
_NUMBER = r"(?P<number>\d{1,9})"
_SIGNED = r"(?P<sign>[-+])(?P<number>(?:\d{0,3}d)?\d{1,9})"
_TO = r"(?P<to>[-+]?\d{1,9}(?:/\d{1,9})?)%?(?:[ ]now)?"
_WHERE = r"(?P<where>to|in|on|of|from|off)[ ]"
_END = r"(?:,?[ ](?:because|since)[ ][^\d,;\n]{1,99})? (?=[ ]?[,;\r\n(]|[ ]and[ ]|[.!]?$)"
_FORMS = [
    re.compile(rf"(?:I[ ])? {form} {_END}", re.IGNORECASE | re.VERBOSE)
    for form in (
        rf"{_VERB}[ ] (?P<number>(?:\d{{0,3}}d)?\d{{1,9}}|an?|one|another)[ ]"
        rf"(?P<dots>(?:dot|point|rank|pip)s?[ ](?=[a-z]))? (?:{_WHERE})? {_NAME}",
        rf"{_VERB}[ ] {_NAME} [ ]by[ ] {_NUMBER}",
        rf"(?:(?:set|change|make|update|{UP}|{DOWN})[ ])? {_NAME}"
        r"(?:[ ](?:goes|went|increases|drops))? (?:[ ](?:up|down|back))?"
        r"(?:[ ](?:from[ ])?[-+]?\d{1,9})?"
        rf"[ ](?P<verb>to|is[ ]now|is|now|->|→)[ ] {_TO}",
        rf"{_NAME} (?:[ ](?:goes|went))? [ ](?P<verb>{UP}|{DOWN}) [ ](?:by[ ])?"
        r"(?P<number>\d{1,9}|one)",
        rf"{_NAME} [ ]{_NUMBER} [ ](?P<verb>used|spent|lost)",
        rf"{_SIGNED} [ ](?:{_WHERE})? {_NAME}",
        rf"{_NAME} [ ]?{_SIGNED}",
        rf"{_VERB}[ ] {_NAME}",
        rf"{_NAME} [ ](?P<verb>tick|mark|up|down)",
    )
]


class Step(NamedTuple):
    """`verb` is empty for a bare sign, as in `Cool +1`, which on some sheets is the new score."""

    name: str
    verb: str
    sign: str  # empty where the number is the new value
    number: str  # empty where none is given
    in_dots: bool
    written: str

    @property
    def value(self) -> str:
        return self.sign + (self.number or "1")

    @property
    def takes(self) -> bool:
        """`take 2 stress` adds to it, and `take 2 arrows` may go either way."""
        return self.sign == "+" and self.verb in ("take", "takes", "took")


def step_at(line: str, position: int = 0) -> Step | None:
    """The step that starts there and runs to a comma, a bracket, `and` or the end."""
    found = next(filter(None, (form.match(line, position) for form in _FORMS)), None)
    if found is None:
        return None
    part = {key: (said or "").lower() for key, said in found.groupdict().items()}
    verb, number = part.get("verb") or part.get("where", ""), part.get("number", "")
    if "to" in part:
        return Step(found["name"], verb, "", part["to"], False, found[0])
    away = verb.startswith(("take", "took")) and part.get("where") in ("from", "off")
    sign = part.get("sign") or ("-" if away or re.fullmatch(DOWN, verb) else "+")
    number = "1" if number.isalpha() else number
    return Step(found["name"], verb, sign, number, bool(part.get("dots")), found[0])
