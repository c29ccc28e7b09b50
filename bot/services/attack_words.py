"""An attack typed as a sentence: `shoot the nearest wolf with my bow at 30 m +2`."""

import re
from collections.abc import Mapping, Sequence
from math import inf
from typing import Any, NamedTuple

from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.context import Context
from bot.core.option_words import options_called
from bot.services import characters, positions
from bot.services.name_options import foes_in
from rules.conditions import is_fighting
from rules.names import MAX_TYPED, check_length, fold, listed, starting_with
from rules.refusal import MissingOption, Misspelt, Refusal, Unclear
from rules.remarks import remark
from rules.score_line import MAX_LISTED

_MOST_WORDS = 8  # that are searched for a name
_VERB = re.compile(
    r"""(?:I[ ])? (?: (?P<shoot>shoot|fire) | (?P<blade>stab|slash|swing|chop|hack)
    | (?P<body>punch|kick|bite|claw|sting) | (?P<manner>charge|grab|throw)
    | attack | hit | strike | use | smash | bash | club | whack | slam | maul | lunge | go[ ]for )
    (?: (?:[ ](?:my|an?|the))? (?:[ ](?P<weapon>\D+?))?? [ ](?:at|on) )? [ ] (?P<target>\D.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE = re.compile(
    r""",?[ ](?: (?P<weapon>with|using)(?:[ ](?:my|an?|the))?[ ] | (?P<range>(?:at|from)[ ](?=[0-9])
    | (?<!range[ ])(?=[0-9]{1,4}[ ]?(?:ft|feet|m|metres|meters|yards|squares|spaces)\b))
    | (?P<modifier>at[ ])?(?=[-+][0-9]{1,2}(?:,?[ ]|$)) | (?=from[ ]behind)
    | (?P<again>again)(?=,?[ ]|$) )""",
    re.IGNORECASE | re.VERBOSE,
)
_REASON = re.compile(r"(?!and |then )[^\d ]+ \D+")  # after a modifier
_DESCRIBED = re.compile(r"(.+?) (?:on|near|by|behind|beside|next to|\w+ing|(?:who|that) \w+) (.+)")
_NEAREST = re.compile(r"(?:the )?(?:nearest|closest)(?: (?:foe|enemy|one)| (.+))?", re.IGNORECASE)


class Arm(NamedTuple):
    name: str
    shoots: bool
    in_hand: bool


def is_attack(ctx: Context, words: str) -> bool:
    """Whether these are an attack on someone here, as `kick Rusk` is and `kick the door` is not."""
    clause = _CLAUSE.search(words := words[:MAX_TYPED])
    verb = _VERB.fullmatch(words[: clause.start()] if clause else words)
    return bool(
        verb and (_NEAREST.match(verb["target"]) or characters.are_people(ctx, verb["target"]))
    )


def without_verb(ctx: Context, typed: str) -> tuple[str, str | None] | None:
    """For a game that knows nothing of its weapons: the target, and any weapon that is named."""
    ordered = is_attack(ctx, typed) and not starting_with(typed, roster.at_hand(ctx))  # Fire Giant
    verb = _VERB.fullmatch(typed) if ordered else None
    plain = verb and (verb["weapon"] or not verb["manner"])  # a javelin's roll is its throw
    return (verb["target"], verb["weapon"] or verb["body"]) if verb and plain else None


def with_body(ctx: Context, typed: str) -> tuple[str, str] | None:
    """`bite Wren` as a target and a weapon, so that a question about either can mend it."""
    verb = _VERB.fullmatch(typed[:MAX_TYPED])
    plain = verb and verb["body"] and characters.are_people(ctx, verb["target"])
    order = without_verb(ctx, typed) if plain else None
    return (order[0], order[1]) if order and order[1] else None


def by_whom(ctx: Context, typed: str) -> tuple[str, str] | None:
    """`Wolf 2 bites Wren`, as who attacks and the order that they might give: `bite Wren`."""
    who, does = characters.led_by_people(ctx, typed[:MAX_TYPED]) or ("", "")
    verb, _, rest = re.sub(r" (?:his|her|its|their) ", " the ", does).partition(" ")
    orders = (f"{verb.removesuffix(ending)} {rest}" for ending in ("s", "es"))
    for order in orders:
        aimed = _VERB.fullmatch(order)
        if is_attack(ctx, order) or (aimed and characters.led_by_people(ctx, aimed["target"])):
            return who, order
    return None


def ask_if_described(ctx: Context, attacker: AnyCharacter, typed: str) -> None:
    """`the one on Tom` is anyone but Tom."""
    found = _DESCRIBED.fullmatch(typed[:MAX_TYPED]) if ctx.request.loose else None
    if found and characters.are_people(ctx, found[2]) and not characters.are_people(ctx, typed):
        foes = [it.name for it in roster.present(ctx) if it.is_npc != attacker.is_npc]
        raise Unclear(f"Who is “{typed}”?", typed, foes_in(ctx, found[1], attacker.is_npc) or foes)


def plainer_target(ctx: Context, given: Mapping[str, Any], unclear: Unclear) -> str:
    """The target, naming the last of a band to be standing. Failing that, a better question."""
    line, typed, near = str(given["target"]), unclear.typed, roster.at_hand(ctx)
    if _NEAREST.match(typed) or not all(name in near for name in unclear.candidates):
        raise unclear  # it is not about a name
    kind = fold(typed).removeprefix("the ").removeprefix("other ")
    band = characters.bands(roster.on_stage(ctx)).get(kind, [])
    up = [it.name for it in roster.with_sheets(ctx, band[:MAX_LISTED]) if is_fighting(it.sheet)]
    if 0 < len(up) < len(band) and line.count(typed) == 1:
        if len(up) > 1:
            raise Unclear(f"“{typed}” could be {listed(up[:5], 'or')}. Which one?", typed, up)
        remark(f"Read “{typed}” as {up[0]}, who is still fighting.")
        return line.replace(typed, up[0])
    before, name, after = _around_a_name(ctx, typed)
    if not (before or after) or before not in line or after not in line:
        raise unclear
    rest = line.replace(before, "", 1)
    rest = " ".join(("".join(rest.rsplit(after, 1)) if after else rest).split()).rstrip(",")
    *named, number = ["", *after.split()]
    unnamed = number.isdecimal() and not characters.are_people(ctx, f"{named[-1]} {number}")
    if unnamed and not options_called(named[-1], given):  # or any option might take it
        head = "".join(line.rsplit(number, 1))
        ways = {f"A bonus of {number}": f"{head.strip()} +{number}"}
        ways |= {f"Range {number}": f"{head.strip()} at {number}"} if "range" in given else {}
        ways["Leave it out"] = head.strip()
        at = line.rindex(number)
        raise Misspelt(f"What is the {number}?", line, at, at + len(number), line, ways)
    spare = listed([f"“{words}”" for words in (before, after) if words])
    ask = f"I cannot read {spare} as part of an attack, which has one target. Go on without it?"
    whole = starting_with(fold(name).removeprefix("the "), near)
    raise Unclear(ask, line, [rest.replace(name, whole[0], 1) if len(whole) == 1 else rest])


def _around_a_name(ctx: Context, typed: str) -> tuple[str, str, str]:
    """The first name in `typed`, if it holds one, between the words before and after it."""
    words, near = typed.split()[:_MOST_WORDS], roster.at_hand(ctx)
    for start in range(len(words)):
        for end in range(min(start + 4, len(words)), start, -1):
            name = words[start:end]
            alone = not {"and", "&"} & set(name) and "," not in "".join(name)[:-1]
            if (
                alone
                and not re.search("^the$|'s$", fold(name[-1]))
                and characters.are_people(ctx, " ".join(name))
            ):
                after = re.sub(r"^[-+]\d+,? ", "", " ".join(typed.split()[end:]))
                numbered = after[:1].isdecimal() and len(starting_with(name[-1], near)) > 1
                slip = numbered and not name[-1].isdecimal()  # Guard 7
                return ("", "", "") if slip else (" ".join(words[:start]), " ".join(name), after)
    return "", "", ""


def spelt_out(
    ctx: Context,
    given: Mapping[str, Any],
    attacker: AnyCharacter,
    arms: Sequence[Arm],
    manners: Mapping[str, str],
) -> dict[str, Any]:
    """The options that some of the words in `target` stand for. Ask again until there are none.

    `arms` come likeliest first, and `manners` gives the game's circumstance for a verb.
    """
    typed = given["target"]
    check_length(typed)
    if starting_with(typed, roster.at_hand(ctx)):
        return {}
    if clauses := list(_CLAUSE.finditer(typed)):
        return _last_clause(typed, clauses[-1], given, arms)
    if verb := _VERB.fullmatch(typed):
        return _after_verb(verb, given, attacker, arms, manners)
    if nearest := _NEAREST.fullmatch(typed):
        return {"target": _nearest(ctx, attacker, typed, nearest[1])}
    whom, _, last = typed.rpartition(" ")
    armed = not given["weapon"] and len(last) > 2 and starting_with(last, [it.name for it in arms])
    return {"target": whom, "weapon": last} if armed and characters.are_people(ctx, whom) else {}


def _last_clause(
    typed: str, found: re.Match[str], given: Mapping[str, Any], arms: Sequence[Arm]
) -> dict[str, Any]:
    target, words = typed[: found.start()], typed[found.end() :]
    if found["again"]:
        return {"target": target + words}
    if found["weapon"] or found["range"] is not None:
        option = "weapon" if found["weapon"] else "range"
        if given[option] and fold(str(given[option])) != fold(words):
            raise Refusal(f"“{option}” is given twice. Put only a name in “target”.")
        return {"target": target, option: words}
    if words[0] not in "+-":
        return {"target": target} | _also(given, words)
    number, _, rest = words.replace(",", "").partition(" ")
    if "modifier" not in given:
        raise Refusal(f"“{number}” cannot go there. Declare an attack with a modifier by /attack.")
    if given["modifier"] != 0:
        raise Refusal(f"“{number}” cannot go there. /attack takes one modifier.")
    armed = {word for arm in arms for word in fold(arm.name).split()} & {*fold(rest).split()}
    if _REASON.fullmatch(rest) and not armed:
        remark(f"Read “{rest}” as what the {number} is for.")
        rest = ""
    return {"target": f"{target} {rest}".strip(), "modifier": int(number)}


def _also(given: Mapping[str, Any], circumstance: str) -> dict[str, str]:
    return {"circumstances": ", ".join(filter(None, (circumstance, given["circumstances"])))}


def _after_verb(
    verb: re.Match[str],
    given: Mapping[str, Any],
    attacker: AnyCharacter,
    arms: Sequence[Arm],
    manners: Mapping[str, str],
) -> dict[str, Any]:
    """The verb may say which weapon is meant, or how it is used."""
    options = {
        "target": verb["target"],
        "weapon": given["weapon"] or verb["weapon"] or verb["body"],
    }
    if manner := (verb["manner"] or "").lower():
        if manner in manners:
            return options | _also(given, manners[manner])
        if manner != "throw" or not (given["range"] or options["weapon"]):
            ask = f"“{manner}” changes nothing in an attack here. Make an ordinary one?"
            raise Unclear(ask, verb[0], [verb["target"]])
        if not given["range"]:  # which is what makes it a throw
            ranges = {band: band for band in ("short", "medium", "long")}
            raise MissingOption("Thrown at what range?", "range", ranges)
    if options["weapon"] or not (verb["shoot"] or verb["blade"]):
        return options
    fit = [arm for arm in arms if arm.shoots == bool(verb["shoot"])]
    if verb["shoot"] and len(fit) > 1 and not fit[0].in_hand:
        raise MissingOption("With which?", "weapon", {arm.name: arm.name for arm in fit})
    if verb["shoot"] and not fit:
        ask = f"{attacker.name} has nothing that shoots. Attack with something else?"
        raise MissingOption(ask, "weapon", {arm.name: arm.name for arm in arms})
    return options | {"weapon": fit[0].name if fit else None}


def _nearest(ctx: Context, attacker: AnyCharacter, typed: str, kind: str | None) -> str:
    """Of those still fighting. Where ranges are unknown or tied, the attacker chooses."""
    tags = [it for it in roster.present(ctx) if it.is_npc != attacker.is_npc]
    if kind:
        banded = characters.bands(roster.on_stage(ctx))
        band = characters.band_called(f"all {kind}", banded)
        tags = banded[band] if band else characters.listed_tags(ctx, kind)
    others = roster.with_sheets(ctx, tags[:MAX_LISTED])
    foes = [it for it in others if it.id != attacker.id and is_fighting(it.sheet)]
    seen = [it for it in foes if ctx.is_gm or not positions.is_hidden(ctx, it)]
    ranges = [positions.apart(ctx, attacker, foe) for foe in seen]
    least = min((far for far in ranges if far is not None), default=inf)
    placed = positions.place_of(ctx, attacker)
    nearest = [
        foe
        for foe, far in zip(seen, ranges, strict=True)
        if far == least or (far is None and not (placed and least < inf))
    ]
    if len(nearest) == 1:
        return nearest[0].ref
    if not nearest:
        raise Refusal(f"Nobody who is “{typed}” is still fighting, and in sight.")
    names = [foe.name for foe in nearest]
    raise Unclear(f"That could be {listed(names[:5], 'or')}. Which one?", typed, names)
