"""Habits with one sensible meaning. These are rolled, and the reply shows how they were read."""

from rules.dice.habits.habit import (
    ADVANTAGE,
    AFTER_SUM,
    BONUS,
    D20,
    DICE,
    DISADVANTAGE,
    END_OF_ROLL,
    HIGH,
    LOW,
    ONLY_POOL,
    PLAIN_POOL,
    POOL,
    Habit,
)

_OPEN, _CLOSE = r"(?:[\"“'‘$]|\(\$|\*\*|\[\[?)", r"(?>[\"”'’]|\$\)?|\*\*$|\]\]?)"
_ONE_ROLL = rf"(?=.*{DICE})[-(\dd][^;#]*"
_TAG = r"(?!adv|dis|explod|twice|high|low|best|worst|and\b)[^\W\d]{3,}"


def _two_dice(example: str, word: str, keep: str) -> Habit:
    then = r"(?= ?(?:[;#<>=≤≥]|$|vs\b|dc|ac\b))"
    return Habit(example, rf"{D20},? ?\(?(?:with |w/ ?|at )?{word}\)?{then}", keep + "{bonus}")


def _selection(example: str, words: str, select: str) -> Habit:
    pattern = rf"{ONLY_POOL},? ?(?:{words})(?: ?(?P<n>\d+))?{END_OF_ROLL}"
    return Habit(example, pattern, "{pool}" + select + "{n}{bonus}")


def _sign(example: str, words: str, sign: str) -> Habit:
    return Habit(example, rf"{AFTER_SUM} (?:{words}) ?(?=\d|d\d)", f" {sign} ")


_WRAPPING = (
    Habit("!roll d20", r"^(?:[/!.?$]?r(?:oll)?(?: |(?=\d*d\d))|dice: ?|an? (?=d\d)|[&🎲] ?)", ""),
    Habit("“d20”", rf"^{_OPEN}(?P<roll>{DICE}[^\"”'’$\]]*?){_CLOSE}(?![ \]]*[-+*/x])", "{roll}"),
    Habit("[[d6+1]]*2", r"\[\[(?P<roll>[^\[\]]+)\]\]", "({roll})"),
    Habit("d20+5 =", rf"{AFTER_SUM} ?(?:=(?: ?\?)?|\?+|\.{{2,}}|…)$", ""),
)

_SPACING = (
    Habit("3 d 6", r"^(?:(?P<count>\d+) )?d (?=\d)", "{count}d"),
    Habit("d20adv", r"(?<=d20)(?=adv|dis)", " "),
    Habit("1 d20", r"^1 (?=d\d)", "1"),
    Habit("3d6 < = 12", r"(?P<sign>[<>]) =", "{sign}="),
    Habit("4d6kh 3", r"(?<=\d[kd][hl]) (?=\d+\b)|(?<=\dk) (?=\d+\b)", ""),
)

_LABELS = (
    Habit(
        "attack: d20",
        rf"^(?P<label>[^\W\d][\w ]*): ?(?P<roll>{DICE}[^;#]*)$",
        "{roll} {label}",
    ),
    Habit(
        "(Fireball) 8d6",
        rf"^\((?P<label>[^\W\d][\w ]*)\) ?(?P<roll>{DICE}[^;#]*)$",
        "{roll} {label}",
    ),
    Habit("d20 // attack", rf"{AFTER_SUM}(?: // ?| -- ?)(?=[^\W\d]{{2}})", " "),
    Habit(
        "d8 cut + d6 fire",
        rf"{AFTER_SUM} (?P<tag>{_TAG}) (?P<more>\+ ?{DICE}[\d+-]*) (?P<last>{_TAG})$",
        " [{tag}] {more} [{last}]",
    ),
    Habit("d8 cut + d6", rf"{AFTER_SUM} (?P<tag>{_TAG}) \+ ?(?={DICE})", " [{tag}] + "),
)

_OTHER_BOTS = (
    # Avrae
    Habit("!rr 3 d20", r"^[/!.]?rr (?P<times>\d+) ", "{times}#"),
    _two_dice("d20+5 adv", ADVANTAGE, "2d20kh1"),
    _two_dice("d20+5 dis", DISADVANTAGE, "2d20kl1"),
    # Dice Maiden leaves a space before each modifier, and counts before it explodes.
    Habit(
        "4d6 k3",
        r"(?<![\w.])(?P<pool>\d+d\d[\w!<>=]*+) (?P<modifier>k[hl]?|d[hl]|t) ?(?P<n>\d\d?)\b",
        "{pool}{modifier}{n}",
    ),
    Habit(
        "3d6 ie6",
        rf"{POOL} (?P<modifier>[kd][hl]|ie\d*|ir\d+|r[or]\d+|m[ia]\d+)\b(?! \d)",
        "{pool}{modifier}",
    ),
    Habit("4d6ir2", r"(?<=\d)ir(?=\d)", "rr<="),
    Habit(
        "10d10t8ie10",
        r"(?<=\d)(?P<count>(?:t|cs[<>=]+)\d++)(?P<explode>!|i?e\d*+)(?![\w!<>=])",
        "{explode}{count}",
    ),
    # Foundry
    Habit("10d10x>=8", r"(?<=\d)x(?=[<>=])", "e"),
    Habit("10d10x10cs>=8", r"(?<=\d)x(?P<face>\d*)(?=cs|k[hl])", "e{face}"),
    # Older programs and books
    Habit("4d6-L", rf"{PLAIN_POOL} ?- ?l(?:ow|owest)?\b(?<!d20-l)(?! \w)", "{pool}dl1"),
    Habit("4dFudge", r"(?<=df)(?:udge|ate)\b", ""),
    Habit("d100 <= 45%", r"(?P<roll>d(?:100|%) ?[<>=≤≥]+ ?\d+)%", "{roll}"),
)

_ENGLISH = (
    _selection("4d6 drop highest", f"(?:drop|minus|less) {HIGH}", "dh"),
    _selection("4d6 drop lowest", f"(?:drop|minus|less) {LOW}|drop", "dl"),
    _selection("4d6 keep 3", rf"(?:keep|take) {HIGH}|{HIGH}(?= \d)|keep", "kh"),
    _selection("2d20 take the lower", rf"(?:keep|take) {LOW}|{LOW}(?= \d)", "kl"),
    _sign("d20 plus 5", "plus", "+"),
    _sign("d20 minus 5", "minus", "-"),
    _sign("d6 times 5", "times", "*"),
    _sign("d6 divided by 2", "divided by", "/"),
    _sign("d20 at least 15", "at least", ">="),
    _sign("3d6 at most 12", "at most", "<="),
    _sign("d20 above 15", "over|above|more than|greater than", ">"),
    _sign("3d6 below 12", "below|less than", "<"),
    _sign("3d6 against 12", r"v\.?|against", "vs"),
    Habit(
        "d20+5 DC 15",
        rf"(?P<roll>d20(?:k[hl]?1?)?{BONUS}) (?:vs\.? |versus |against )?[da]c:? ?(?=\d)",
        "{roll} >= ",
    ),
    Habit("2d6 8+", rf"{AFTER_SUM} (?P<n>\d+)(?:\+| or (?:more|higher)){END_OF_ROLL}", " >= {n}"),
    Habit("3d6 12-", rf"{AFTER_SUM} (?P<n>\d+)(?:-| or (?:less|lower)){END_OF_ROLL}", " <= {n}"),
    Habit("d20, d8", rf"(?P<roll>d[\d%f][^;,|(]*?) ?[,|] ?(?!0)(?={DICE})", "{roll}; "),
    Habit("d10 twice", rf"^(?P<roll>{_ONE_ROLL}) twice$", "2#{roll}"),
    Habit("d10 3 times", rf"^(?P<roll>{_ONE_ROLL}) (?P<n>\d+) times$", "{n}#{roll}"),
)

SURE = _WRAPPING + _SPACING + _LABELS + _OTHER_BOTS + _ENGLISH
