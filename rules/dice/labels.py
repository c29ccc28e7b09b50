"""Reading the words after a roll, without ever taking dice or arithmetic for words."""

import re
from collections.abc import Collection

from rules.dice.pool_parser import TWO_WAYS
from rules.dice.scanner import Scanner, notation
from rules.names import fold
from rules.refusal import Misspelt

_OPENING = notation(r"[.,:]?(?:[ ]![ ]?(?=[^!=])|[ ]|$)|(?=[#;])")
_WORDS = notation(r"(?:<\#\d+>|[^#;])*")
_ONE_WORD = notation(r"(?!adv|dis)[a-z]{3,}")  # the usual label, which needs no closer look
_CHUNK = notation(r"[^ ]*")
# Mentions, custom emoji and an area such as the grenade's `3 x 3 area` hold harmless numbers.
_HARMLESS = notation(r"<(?:[@#][!&]?|a?:\w+:)\d+>|(?<=,[ ])\d+[ ]?[x*][ ]?\d+(?=[ ][a-z]{3})")
_NOTATION = notation(
    r"""(?P<dice> (?<![a-z0-9]) (?: x?\d*d(?:\d+|%|f\b) | \d+d\b ) )
    | (?P<arithmetic> (?: [-+*/^<>=≤≥≠±]{1,2} | \bx ) [ ]? \(? (?:\d+|(?<!<)@\w+) )
    | (?P<modifier> \b (?: (?:k[hl]?|[dp][hl]|r[or]?|i[er]|min?|max?|cs|[tef])\d+ | [kd][hl] ) \b )
    | (?P<selection> \b (?:keep|drop) [ ] (?:the[ ])? (?:\d+|(?:high|low)(?:est)?$|(?:high|low)est
        |best|worst) | \b (?:reroll|explode|exploding) (?:[ ]on)? [ ] \d+ )
    | (?P<spelt> \b (?:plus|minus|times|divided[ ]by) [ ] \d+ )
    | (?P<target> \b (?:vs\.?|versus|against|under|over|dc|ac|tn|target|difficulty) :?[ ]? \d+ )
    | (?P<advantage> \b (?:adv|advantage|dis|disadv|disadvantage) \b )
    | (?P<score> @\w+ )"""
)
_LEADING_NUMBER = re.compile(r"[\W_]*(?!\d+(?:st|nd|rd|th)\b)[\d¼-¾²³¹⁰-⁹⅐-⅞]+")
_STRAY = notation(r"[!)\]\[]|[-+*/^%<>=]+$|[dkex]$")
_PLAIN_D20 = notation(r"(?<![0-9])1?d20(?![0-9k])")
_COMPARING = notation(r"(?:under|vs|versus)\b")
_POOL_END = notation(r"d[0-9%f][0-9a-z!<>=]*$")
_MODIFIED = notation(r"d\d+[kdpre!]")


def read_label(scanner: Scanner, score_names: Collection[str]) -> str:
    """The label at the cursor, up to `;` or the end. After `#`, anything is a label."""
    ended = scanner.position
    opening = scanner.take(_OPENING)
    if opening is None:
        raise _attached(scanner)
    start = scanner.position
    scanner.take(_WORDS)
    if scanner.position > start and not _ONE_WORD.fullmatch(scanner.plain, start, scanner.position):
        _check(scanner, ended, start, score_names)
    if scanner.plain.startswith("#", scanner.position):
        start += scanner.position == start
        scanner.position = len(scanner.plain)
    return scanner.text[start : scanner.position].strip()


def _attached(scanner: Scanner) -> Misspelt:
    start = scanner.position
    scanner.take(_CHUNK)
    chunk = scanner.plain[start : scanner.position]
    if re.match(r"[.,][0-9]+(?![0-9d])", chunk):
        message = "Use whole numbers, with no point or comma. For one and a half times, type *3/2."
    elif re.match(r",[0-9]*d", chunk):
        message = f"Separate rolls with a semicolon: {scanner.respelt(start, start + 1, '; ')}."
    elif chunk.startswith("("):
        message = f"To multiply, type {scanner.respelt(start, start, '*')}."
    elif chunk.startswith(("<", ">", "=", "≤", "≥")):
        message = "A roll can have one comparison. Separate rolls with a semicolon."
    elif chunk.startswith(")"):
        message = "This bracket closes nothing. Remove it, or open one earlier."
    elif re.match(r"[wtkд][0-9]", chunk.lower()):
        message = f"Dice are written with d: {scanner.respelt(start, start + 1, 'd')}."
    elif re.match(r"[kdpre!]", chunk) and scanner.plain[start - 1] in ")]":
        message = "A modifier goes straight after its dice, as in 4d6kh3."
    else:
        fix = scanner.respelt(start, start, " # ")
        message = f"That is not dice notation. If it is a label, type {fix}."
    return scanner.fault(message, start, scanner.position)


def _check(scanner: Scanner, ended: int, start: int, score_names: Collection[str]) -> None:
    """Refuse a label, from `start` to the cursor, that may have been meant as part of the roll."""
    line = _HARMLESS.sub(lambda found: "q" * len(found[0]), scanner.plain[: scanner.position])
    line = line.rstrip()
    for found in _NOTATION.finditer(line, start):
        if advice := _advice(scanner, found, ended, start, score_names):
            raise _doubtful(scanner, advice, ended, start, found)
    if number := _LEADING_NUMBER.match(line, start):
        joined = scanner.respelt(ended, start, "" if line[ended - 1] == "d" else " + ")
        advice = f"Type {joined} to count it" if line[start].isdigit() else "Use + - * or /"
        raise _doubtful(scanner, advice, ended, start, number)
    if stray := _STRAY.match(line, start):
        advice = f"Type {scanner.respelt(ended, start, '')} to change the dice"
        if stray[0] not in "!ke":
            advice = "Finish or remove it"
        raise _doubtful(scanner, advice, ended, start, stray)


def _doubtful(
    scanner: Scanner, advice: str, ended: int, start: int, found: re.Match[str]
) -> Misspelt:
    label = scanner.respelt(ended, start, " # ")
    return scanner.fault(f"{TWO_WAYS} {advice}, or type {label} for a label.", *found.span())


def _advice(
    scanner: Scanner, found: re.Match[str], ended: int, start: int, score_names: Collection[str]
) -> str | None:
    """How to make `found` part of the roll, or None if it is only a word after all."""
    rolled, first = scanner.plain[:ended], found.start() == start
    words = scanner.text[start : found.start()].rstrip()

    def joined(by: str) -> str:
        return scanner.respelt(ended, found.start(), by)

    match found.lastgroup:
        case "dice" if first and re.fullmatch(r"d[0-9]", found[0]) and _POOL_END.search(rolled):
            return f"Type {joined('')} to drop dice, {joined(' + ')} to add a die"
        case "dice":
            apart = joined(f" {words}; " if words else "; ")
            return f"Type {joined(' + ')} to add it, {apart} for two rolls"
        case "arithmetic" if _COMPARING.match(scanner.plain, start):
            return "Compare with a number, or with a score of the character that you are playing"
        case "arithmetic" if not first:
            moved = scanner.respelt(ended, found.end(), f" {found[0]} {words}")
            fix = moved if found.end() == len(found.string) else joined(f" [{words}] ")
            return f"Type {fix} to count it"
        case "arithmetic" | "spelt":
            return "Use + - * or / for arithmetic, with at most one comparison"
        case "modifier" if first and _POOL_END.search(rolled):
            return f"Type {joined('')} to change the dice"
        case "modifier" | "selection" if first or not _MODIFIED.search(rolled):
            return "Put a modifier straight after its dice, as in 2d6!, 2d6ro1, 4d6dl1 or 4d6kh3"
        case "target":
            number = re.sub(r"[^0-9]", "", found[0])
            under, over = (
                scanner.respelt(ended, found.end(), f" {sign} {number} {words}".rstrip())
                for sign in ("<=", ">=")
            )
            return f"Type {under} or {over} to compare"
        case "advantage" if d20 := _PLAIN_D20.search(rolled):
            spelling = "2d20kl1" if found[0].startswith("dis") else "2d20kh1"
            return f"Type {scanner.respelt(*d20.span(), spelling)} to roll two dice"
        case "score" if fold(scanner.text[found.start() + 1 : found.end()]) in score_names:
            return f"Type {joined(' + ')} to add it"
    return None
