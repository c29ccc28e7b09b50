"""What stat blocks and playbooks write their own way, put as a sheet's plain entries."""

import re
from functools import partial

_ATTACK = re.compile(
    r"""“[^“”]*” | (?P<name> (?:^|(?<=[,;\d)])) [^,;:@\d]{2,60}? (?:\(\+\d\))? ) [.:]?[ ]
    (?: [a-z ]{0,30} attack (?:[ ]roll)? :[ ] )?
    (?P<score> [-+]\d{1,2} | \d{1,3}% ) (?: [ ]to[ ]hit | (?<=%),?[ ]damage:? )?
    (?: ,?[ ](?:reach|range)[ ][^:]{1,60}? [ ]hit: | [.,]?[ ]hit:
    | ,[ ](?:reach|range)[ ][\d/]{1,9}[ ]?(?:ft|feet)\.?, | , )? [ ]
    (?: (?:\d+[ ])? \( (?P<bracketed>\d*d\d[^()]{0,20}) \) | (?=\d*d\d) )""",
    re.IGNORECASE | re.VERBOSE,
)
# Discord joins lines, so the next entry's name may follow a kind of damage.
_KIND = re.compile(r"“[^“”]*”|(d\d[-+\d )]{1,12}(?:[a-z]{3,12} damage\.?|[a-z]{3,9}ing)) (?=[A-Z])")
_HEADING = re.compile(  # or the last word of a list: `Edges: Quick, Brave Gear: rope`
    r"“[^“”]*”|\b(?:Starting|Special|Other|Magic|Known) |(?<=[a-z\d)])(\.? )"
    r"(?=(?:Gear|Equipment|Inventory|Edges|Hindrances|Talents|Feats|Languages):(?! “))"
)
_STRIKE = re.compile(  # `Melee fist +5, Damage 1d4` or `fist +5 (agile), Damage 1d4`
    r"“[^“”]*”|(?:\b(?:Melee|Ranged) (?:\[[\w -]{1,20}\] )?([a-z][a-z ]{0,40}))?(?<=[^\W\d])"
    r"( [-+]\d\d?)(?: \[[-+/\d]{1,12}\])?(?(1)(?: \([^()]{1,80}\))?| \([a-z][^()]{0,80}\))"
    r", Damage(?= \d*d\d)"
)
_STOP = re.compile(r"“[^“”]*”|(\bd\d{1,2}(?:[-+]\d)?)\. (?=[A-Z])")
_UNMARKED = re.compile(  # headings without a colon
    r"(“[^“”]*”)|(?:^|(?<=; ))(?:Skills (?=[A-Z][\w ]{1,30} [-+]\d)|(Items) (?=[a-z]{2})(?!none))"
)
_DOTS = re.compile(r"“[^“”]*”|(?P<name>\w{1,60}):? ?(?P<dots>[●○]+)(?P<figures> \d+/\d+)?")
_SENTENCE = re.compile(  # one that ends in a number, or is followed by a score, and is no prose
    r"“[^“”]*”|\w: [^\W\d][^:]*|((?<=[ \d]\d)\. (?=[A-Z]|\d+ [A-Z])(?!Hit:)"
    r"|(?<=HP)\. |(?<=[a-z]{4})\. (?=[A-Z]{2,3} )"
    r"|(?<=[a-z]{3})\. (?=[A-Z][a-z]{2,20} [-+]\d))"
)
_SHARES = re.compile(r"\b((\d{1,3})%?)(?: ?\(|(?<=\d[\d%])/)(\d\d?)%?/(\d\d?)%?(?:\)|(?![\d/]))")
_BULLETS = re.compile(r"(?<=[^\W\d]):? (•{2,10}|(?:•|\*{1,5})(?= ?(?:[,;(]|\r?$)))", re.MULTILINE)
_COLUMNS = re.compile(  # a table whose rows have been joined: `STR DEX CON 16 (+3) 12 (+1) 9 (-1)`
    r"\b((?:[A-Z]{2,4} ){3,12})((?:[-+]?\d{1,3}(?: \([-+]?\d\d?\))?(?: |$)){3,12})"
)
_BLOCK = re.compile(  # the headings of a d20 game's stat block, once its lines are joined
    r"(?<=[^,;]) (?=Armou?r Class \d)|(?:^|[,;]? )(?:Skills (?=[A-Z][\w ]{1,30} [-+]\d)"
    r"|(Senses|Languages|(?:Damage |Condition )?(?:Immunities|Resistances|Vulnerabilities)"
    r"|Weaknesses) (?![-+]?\d|none))|(?<=[^,;]) (?=(?:Challenge|CR) \d)"
)
LADDER = ("Terrible", "Poor", "Mediocre", "Average", "Fair", "Good", "Great", "Superb", "Fantastic")
_RUNG = re.compile(
    rf"(?:^|(?<=[,;] ))(?:({'|'.join(LADDER)}):? (\w+)|(\w+):? ({'|'.join(LADDER)}))(?=[,;]|$)",
    re.IGNORECASE,
)
GROUPS = (  # headings over scores
    "physical|social|mental|disciplines|talents|knowledges|backgrounds|virtues|approaches|actions"
    "|insight|prowess|resolve|traits|saves|combat|special abilities"
)
_NAME = r"(?<=[^\W\d]|[):])"
_SUM = r"\d{0,3}d\d{1,3}(?:[-+]\d{1,3})?"
_TO_HIT = r"(?:[-+]\d\d?(?: to hit)?[,/]? ?\d*d\d|1?d20 ?[-+] ?\d)"
_DEFENCE = r"(?:weak(?:ness(?:es)?)?|resist(?:s|ances?)?|vulnerab(?:le|ility))"
_AGAINST = (  # a kind of damage, and by how much
    r"(?:acid|all|bludgeoning|cold|cold iron|electricity|fire|force|holy|mental|negative|physical"
    r"|piercing|poison|positive|silver|slashing|sonic|vitality|void)(?: damage)? (?:\d|[12][05])"
)
# Each has one meaning. Words in quotes are left as they are.
_SPELLINGS = [
    (re.compile(f"“[^“”]*”|(?P<found>{written})", re.IGNORECASE), plain)
    for written, plain in {
        rf"\b(?:{GROUPS}): (?=[^\W\d][^\d,;:]{{1,30}}(?::| [-+]?d?\d\d?(?:[,;]| [A-Z]|$)))": "",
        r"(?:^|(?<=, ))(?:i have|has|with) (?=\d{1,3} ?(?:hp|hit points)\b)": "",
        r"\b(\d{1,3} ?hp) and (?=\D{2,20} \d)": r"\2, ",
        r"(?:^|(?<=, ))(?:hits for|deals|does) (?=\d*d\d)": "Attack ",
        r"(?:^|(?<=, ))([-+]\d\d?(?= to)|\d(?= in)) \w\w (?!hit)([a-z]{3,20})(?=,|$)": r"\3 \2",
        r"\b(?:current )?hp:? (\d+),? max(?: hp)?:? (\d+)": r"HP \2/\3",
        r"\bmax hp:? (\d+),? (?:current )?hp:? (\d+)": r"HP \3/\2",
        r"\b(?:max(?:imum)? (?:hp|hit points)|hp max):? (\d+)(?![/\d])": r"HP \2/\2",
        r"(?<=\d hp) (\d\d? armou?r)(?:\.| (?=[a-z]))": r", \2, ",  # 6 HP 2 Armor. Close
        r"(?<=[a-z])\. (?=[a-z ]{1,30} \((?:[bw]\[)?\d*d\d[^() ]{0,12} damage)": ", ",
        # Shadowdark's `1 bite +2 (1d6) or 1 tail +2 (1d4)`, its ranges and its one-letter abilities
        r"(?<=\)) (?:or|and) \d (?=[a-z][^\d,;]{1,40} [-+]\d\d? \(\d*d\d)": ", ",
        r"(?<=[a-z]) \((?:close|near|far)(?:/[a-z]+)?\)(?= [-+]\d)": "",
        r"\bs ([-+]\d), d ([-+]\d), c ([-+]\d), i ([-+]\d), w ([-+]\d), ch (?=[-+]\d)": (
            r"STR \2, DEX \3, CON \4, INT \5, WIS \6, CHA "
        ),
        r"\bb\[(\d+d\d+)\]": r"\2kh1",
        r"\bw\[(\d+d\d+)\]": r"\2kl1",
        r"(?<=[a-z]) \((\d*d\d[\w+-]{0,12}) damage[^()]{0,60}\)": r" \2,",  # Spear (d6 damage)
        r"\bcurrent (hp|hit points)": r"\2",
        rf"(?:^|(?<=[,;\d] ))({_DEFENCE}):? (?:to )?({_AGAINST}(?:, (?:\2 )?{_AGAINST}){{0,9}})"
        r"(?=[,;]|$| [a-z])": r", \2: “\3”,",
        r"(?<=\d) ((?:un)?trained|expert(?:ise)?|master|legendary|proficient)(?=[,;]|$)": r" (\2)",
        r"(?<= )([-+]\d\d?)(?:/[-+]\d\d?){1,3},? (?=\d*d\d)": r"\2 ",  # the first of its attacks
        # More damage is added on, but where a save may stop it, it is a roll of its own.
        rf"({_SUM}(?: [a-z]+)?) plus ({_SUM}) ([a-z]+)(?= dc \d)": r"\2, \4 \3",
        rf"({_SUM})( [a-z]+)? plus ({_SUM})": r"\2 + \4\3",
        # A magic weapon's plus is part of its name, where the attack has a bonus of its own.
        rf"(?<=[a-z]) (\+\d)(?=:? {_TO_HIT}|: \d*d\d):?": r" (\2):",
        rf"(?:^|(?<=[,;] ))(\+\d) (?!to hit)([a-z][a-z ]{{1,30}}):?(?= {_TO_HIT})": r"\3 (\2):",
        r"(?<=[\d%)]) [/&] (?=[a-z][a-z ]{1,30} [-+]?\d+%?(?: [/&] |[,;]|$))": ", ",
        r"(?<=[a-z] \d): (?=[a-z][a-z ]{1,30} \d)": ", ",  # Insight 2: Hunt 1
        r"(?<=[a-z]) \((str(?:ength)? ?\+ ?\d*d\d+)\)": r" \2",
        r"(?:^|(?<=[,;\d] ))(?:(?:attack|atk|to hit):? ([-+]\d\d?)|([-+]\d\d?) to hit),? "
        r"(?:(?:damage|dmg):? )?(?=\d*d\d)": r"Attack \2\3 to hit ",
        r"(?<=[a-z] )(\d{1,3}),(\d{3})(?=[,;]|$)": r"\2\3",
        rf"{_NAME} (\d\d?) ([-+]\d)(?=[,;]| [a-z]{{3}} \d|$)": r" \2 (\3)",  # STR 16 +3
        rf"{_NAME} (\d\d)%?/(\d\d?/\d\d?)\b(?!/|[^()]{{0,80}}\))": r" \2 (\3)",  # 60/30/12
        r"(?<=\d) ?\+ ?(?:db|damage bonus) (?=[a-z ]{2,30} \d)": "+db, ",
        r"(?<=[ /]\d)d(?=[-+]\d|[,;]|$)": "d6",  # where every die is a d6
        r"(?<=stress):? 1 2(?: 3)?(?: 4)?(?<=(\d))(?! \d)": r" 0/\2",
        r"(?<= )(\d*d\d+(?:[-+]\d+)?) \(?([-+]\d\d?) to hit\)?(?=[,;]|$)": r"\3 to hit \2",
        r"(?<= )([-+]\d\d?) ?/ ?(?=\d*d\d)": r"\2 to hit ",
        r"(?<= )(1?d20(?: ?[-+] ?\d\d?)?)(?: ?/ ?| to hit,? )(?=\d*d\d)": r"\2; ",
        r"(?<= )(\d+d(?:4|6|8|10|12)(?:[-+]\d+)?(?: [a-z]+)?) (?=dc \d)": r"\2 # ",  # a save's
        rf"(?<=[a-z] )(dc \d\d? (?:str|dex|con|int|wis|cha)[a-z]*(?: save)?),? ({_SUM})"
        r"( [a-z]+)?(?=[,;]|$)": r"\3 # \2\4",
        rf"({_SUM}(?: [a-z]+)??\)?),? (?:range|thrown):? \(?\d+/\d+(?: ?ft\.?)?\)?"
        r"(?=[,;]|$)": r"\2",
        r"(?<=[a-z]) \((\d*d\d+(?:[-+]\d+)?), [^()]{1,80}\)": r" \2",  # Colt (2d6+1, AP 1)
    }.items()
]

EMPTYING = ("hp", "health", "hit points", "life")
FILLING = ("harm", "stress", "wounds", "damage", "strain", "fatigue", "injuries")
# To mark one of these uses it up in some games, and counts it up in others.
SPENT = ("luck", "hope", "sanity", "mana", "ammo", "arrows", "supply", "rations", "armor", "uses")


def spelt_out(line: str, check: str) -> str:
    """`Bite +4 (2d4)` is the table's `check` at 4 and then damage. `Prowl ●●○○` is Prowl 2."""
    line = _COLUMNS.sub(_paired, line)
    if re.search(r"\b(?:Armou?r Class|AC) \d", line):
        line = _BLOCK.sub(lambda found: f", {found[1]}: " if found[1] else ", ", line)
    if "df" in check.lower():
        line = _RUNG.sub(_on_the_ladder, line)
    line = _SENTENCE.sub(lambda found: ", " if found[1] else found[0], line)
    line = _KIND.sub(lambda found: f"{found[1]}, " if found[1] else found[0], line)
    line = _STOP.sub(lambda found: f"{found[1]}, " if found[1] else found[0], line)
    line = _STRIKE.sub(lambda found: (found[1] or "") + found[2] if found[2] else found[0], line)
    line = _UNMARKED.sub(lambda found: "Items: " if found[2] else found[1] or "", line)
    first, colon, rest = line.partition(":")
    line = first + colon + _HEADING.sub(lambda found: ", " if found[1] else found[0], rest)
    line = _DOTS.sub(_counted, line)
    for written, plain in _SPELLINGS:
        line = written.sub(partial(_respelt, plain), line)
    return _ATTACK.sub(partial(_attack, check), line) if check else line


def dotted(text: str) -> str:
    """`Brawl •••` or `Brawl ***` with proper dots, before those are taken for bullets or bold."""
    return _BULLETS.sub(lambda found: " " + "●" * len(found[1]), text)


def without_shares(text: str) -> str:
    """`Listen 60 (30/12)` without its half and its fifth, which follow from the score."""
    return _SHARES.sub(
        lambda it: (
            it[1] if [*map(int, it.group(3, 4))] == [int(it[2]) // n for n in (2, 5)] else it[0]
        ),
        text,
    )


def _respelt(plain: str, found: re.Match[str]) -> str:
    return found.expand(plain) if found["found"] else found[0]


def _paired(found: re.Match[str]) -> str:
    names, figures = found[1].split(), re.split(r" (?!\()", found[2].strip())
    if len(names) != len(figures):
        return found[0]
    return ", " + "".join(f"{name} {it}, " for name, it in zip(names, figures, strict=True))


def _on_the_ladder(found: re.Match[str]) -> str:
    return f"{found[2] or found[3]} {LADDER.index((found[1] or found[4]).title()) - 2:+}"


def _attack(check: str, found: re.Match[str]) -> str:
    if not found["name"]:
        return found[0]
    to_hit = check.replace("@score", found["score"].strip("+%")).replace("+ -", "- ")
    return f"{found['name']} {to_hit}; {found['bracketed'] or ''}"


def _counted(found: re.Match[str]) -> str:
    if not (dots := found["dots"]):
        return found[0]
    most = f"/{len(dots)}" * (found["name"].lower() in EMPTYING + FILLING)
    return found["name"] + (found["figures"] or f" {dots.count('●')}{most}")
