"""A typed line of scores, applied to a sheet: `Agility 11, Fight 2 (swords), Night Vision`."""

import re
from collections.abc import Iterator
from contextlib import suppress

from rules import inventory, pasted
from rules.doubt import Doubt
from rules.names import Synonyms, exact, fold, listed, matching, pick, starting_with, tidy
from rules.refusal import Misspelt, Refusal, Unclear
from rules.remarks import remark
from rules.score_line import MAX_SCORE, TypedScore, read_list, read_scores
from rules.simple3d6.checks import score_names, skill_of, written_score
from rules.simple3d6.content import Content
from rules.simple3d6.creation import spend
from rules.simple3d6.gear import Armour, Gear, Technology
from rules.simple3d6.scores import (
    OPTIONAL_CHARACTERISTICS,
    SKILLS,
    SPECIALITIES,
    SYNONYMS,
    TYPICAL_SCORE,
    Trait,
    size_of,
)
from rules.simple3d6.sheet import Sheet3d6, Skill

_OTHER_TRAITS: Synonyms = {
    Trait.FAST: ("quick", "swift"),
    Trait.NATURAL_ARMOUR: ("armoured", "scales", "thick hide"),
    Trait.NATURAL_WEAPONS: ("claws", "fangs"),
    Trait.NIGHT_VISION: ("darkvision", "infravision"),
    Trait.WINGS: ("fly", "flight", "winged"),
}
_LIKE_A_LEVEL, _LIKE_A_TARGET = 5, 8  # under the one, and from the other up
_HEALTH = ("hp", "hit points", "health")
_TRAIT = re.compile(r"(?:traits ?: ?)?(?P<without>no |not |-)?\s*(?P<name>.+?)\.?")
_POUNDS = re.compile(r"(?:pounds|weight) ?[:=]? ?(\d{1,9})|(\d{1,9}) ?(?:lbs?|pounds)")
_BONUS = re.compile(r"[-+]\d\d?|0")
_TRAIT_HINT = f"A score needs a number, as in Agility 11. Traits are {listed(list(Trait))}."
_HINT = "To invent a skill, name its characteristic too: Pilot 2 (Perception)."


def race_in(line: str, content: Content) -> tuple[str, str]:
    """The race that a new character's line names, or else Human, and the rest of the line."""
    parts = {part: exact(part, content.all_races()) for part in read_list(pasted.as_line(line))}
    races = [race for race in parts.values() if race]
    if len(races) > 1:
        raise Refusal(f"Name one race, not {listed(races)}.")
    if not races:
        return "Human", line
    return races[0], ", ".join(part for part, race in parts.items() if not race)


def spend_line(sheet: Sheet3d6, line: str, content: Content) -> Sheet3d6:
    """A player's line for a new character, which has to fit the points."""
    traits, _pounds, _rest = _separate(line)
    if traits:
        raise Refusal(f"Only a GM can change traits, such as {listed(list(traits))}.")
    scores: dict[str, int] = {}
    typed_scores = read_scores(line)
    for typed in typed_scores:
        if rolled := exact(typed.name, OPTIONAL_CHARACTERISTICS):
            why = f"{rolled} is rolled, not bought, and only at a table that uses it."
            raise _leave_out(why, line, typed_scores, typed)
        try:
            name = _known_name(typed, score_names(sheet, content), "/rules skills lists them.")
        except Unclear:
            raise
        except Refusal as unknown:
            raise _leave_out(str(unknown), line, typed_scores, typed) from None
        if name in scores:
            why = f"{name} is given twice: “{typed.name}” counts as {name}."
            raise _leave_out(why, line, typed_scores, typed)
        scores[name] = typed.applied_to(written_score(sheet, name, content))
    try:
        sheet = spend(sheet, scores, content)
    except Refusal as refusal:
        ways = dict(_halves_that_fit(sheet, scores, content))
        raise (
            Misspelt(str(refusal), line, 0, len(line), line, ways) if ways else refusal
        ) from None
    for name, typed in zip(scores, typed_scores, strict=True):
        sheet = _with_note(sheet, name, typed, content)
    return sheet


def _halves_that_fit(
    sheet: Sheet3d6, scores: dict[str, int], content: Content
) -> Iterator[tuple[str, str]]:
    """So that a point too many on skills does not lose the characteristics, or the reverse."""
    for half, innate in (("characteristics", True), ("skills", False)):
        kept = {
            name: it for name, it in scores.items() if (name in sheet.characteristics) == innate
        }
        with suppress(Refusal):
            if spend(sheet, kept, content) != sheet:
                yield f"Keep only the {half}", ", ".join(f"{n} {it}" for n, it in kept.items())


def _leave_out(why: str, line: str, scores: list[TypedScore], unwanted: TypedScore) -> Misspelt:
    rest = ", ".join(
        f"{each.name} {each.value:{'+' * each.relative}}" + f" ({each.note})" * bool(each.note)
        for each in scores
        if each is not unwanted
    )
    start = max(line.find(unwanted.name), 0)
    without = {f"Leave out {unwanted.name}": rest} if rest else {}
    return Misspelt(why, line, start, start + len(unwanted.name), line, without)


def set_line(
    sheet: Sheet3d6, line: str, content: Content, level: Technology = Technology.MEDIEVAL
) -> Sheet3d6:
    """A GM's line, which may set anything. `Size 10` or `100 lb` makes the sheet an object's."""
    traits, pounds, rest = _separate(line)
    held = [trait for trait in Trait if traits.get(trait, trait in sheet.traits)]
    sheet = sheet.but(traits=tuple(held))
    if pounds is not None:
        sheet = sheet.but(object_size=size_of(pounds))
    scores, own = read_scores(rest), [*score_names(sheet, content), *content.all_characteristics()]
    taken: dict[str, TypedScore] = {}
    for typed in sorted(scores, key=lambda typed: fold(typed.name) in _HEALTH):
        word = "" if typed.note or exact(typed.name, own) else fold(typed.name)
        if word in _HEALTH:
            sheet = _with_health(sheet, typed, scores)
        elif word == "armor":
            sheet = _with_armour(sheet, typed, level)
        elif fold(typed.name) == "size":
            size = _within_limits("Size", typed.applied_to(sheet.object_size or 0))
            sheet = sheet.but(object_size=size or None)
        else:
            sheet = _set_score(sheet, typed, content, taken)
    return sheet


def _with_health(sheet: Sheet3d6, typed: TypedScore, scores: list[TypedScore]) -> Sheet3d6:
    """Damage: half of Strength + Endurance puts a character out, so Endurance makes it up."""
    health = typed.applied_to(sheet.max_health)
    if typed.relative and typed.value:
        ask = f"For a wound use /damage or /heal. Should the most {typed.name} become {health}?"
        raise Unclear(ask, typed.written, [f"{typed.name} {health}"] * (health > 0))
    if health == sheet.max_health:
        return sheet
    if sheet.object_size and health > 0:
        return sheet.but(object_size=health)
    endurance = 2 * health - sheet.strength
    given = any(matching(each.name, ["Endurance"], SYNONYMS) for each in scores)
    if given or not 0 < endurance <= MAX_SCORE:
        raise Refusal(
            f"A character is out at half of Strength + Endurance, so {typed.name} {health} needs"
            f" them to add up to {2 * health}. Change them, or leave {typed.name} out."
        )
    remark(f"{typed.name} {health} makes Endurance {endurance}.", "Endurance")
    return sheet.with_characteristic("Endurance", endurance)


def _with_armour(sheet: Sheet3d6, typed: TypedScore, level: Technology) -> Sheet3d6:
    """A plain suit of the setting's technology, in place of any that was given like this."""
    suit = Armour(technology=level, rating=_within_limits("Armour", typed.applied_to(0)))
    sheet = sheet.but(items=tuple(item for item in sheet.items if item.name != "Armour"))
    worn = [Gear(name="Armour", armour=suit, equipped=True)] if suit.rating else []
    return inventory.with_items(sheet, worn)[0]


def doubts(before: Sheet3d6 | None, after: Sheet3d6) -> Iterator[Doubt]:
    """What a GM's line has made that other games would mean otherwise."""
    has_scores = after.skills or set(after.characteristics.values()) != {TYPICAL_SCORE}
    if after.object_size and has_scores and not (before and before.object_size):
        said = "A size or a weight makes this an object, whose other scores are not used."
        yield Doubt(said, {"It is a creature": "Size 0"})
    for name, skill in after.skills.items():
        basis = after.characteristics.get(skill.characteristic, 0)
        if skill.level >= _LIKE_A_TARGET and not (before and before.level(name)):
            said = f"{name} {skill.level} is a level, so it succeeds on {basis + skill.level}."
            ways = {f"{name}: {skill.level} or under": f"{name} {skill.level - basis}"}
            yield Doubt(said, ways if skill.level >= basis else {})


def only_noted(before: Sheet3d6, after: Sheet3d6) -> bool:
    """Skills: whether nothing has changed but specialities, which cost nothing."""
    return _figures(before) == _figures(after)


def _figures(sheet: Sheet3d6) -> object:
    skills = {name: (s.level, s.characteristic) for name, s in sheet.skills.items() if s.level}
    return sheet.but(skills={}, traits=()), set(sheet.traits), skills, set(sheet.current_scores())


def as_line(sheet: Sheet3d6) -> str:
    """The scores as they would be typed."""
    if sheet.object_size:
        return f"Size {sheet.object_size}"
    scores = [f"{name} {score}" for name, score in sheet.characteristics.items()]
    for name, skill in sheet.skills.items():
        usual = SKILLS.get(name) == skill.characteristic
        note = skill.speciality or (None if usual else skill.characteristic)
        scores.append(f"{name} {skill.level} ({note})" if note else f"{name} {skill.level}")
    return ", ".join(scores)


def _separate(line: str) -> tuple[dict[Trait, bool], int | None, str]:
    """The traits given or taken away, an object's weight, and the rest of the line."""
    traits: dict[Trait, bool] = {}
    pounds, rest = None, []
    for part in read_list(pasted.as_line(line)):
        worded = _TRAIT.fullmatch(fold(part))
        if worded and not any(letter.isdigit() for letter in part):
            name = pick(
                worded["name"].replace("-", " "), Trait, "trait", _TRAIT_HINT, _OTHER_TRAITS
            )
            traits[Trait(name)] = not worded["without"]
        elif weighed := _POUNDS.fullmatch(fold(part)):
            pounds = int(weighed[1] or weighed[2])
        else:
            rest.append(part)
    return traits, pounds, ", ".join(rest)


def _known_name(typed: TypedScore, names: list[str], hint: str) -> str:
    name = pick(typed.name, names, "skill or characteristic", hint, SYNONYMS)
    if len(typed.name) < 3 and name in SKILLS and not matching(typed.name, [name], SYNONYMS):
        missing = f"There is no skill or characteristic called “{typed.name}”."  # AC is not Act
        raise Refusal(f"{missing} {hint}")
    if _is_another_word(typed, name):  # even where the reply does not show that score
        remark(f"Read “{typed.name}” as {name}.")
    return name


def _is_another_word(typed: TypedScore, name: str) -> bool:
    return not (matching(typed.name, [name]) or starting_with(typed.name, [name]))


def _within_limits(name: str, score: int) -> int:
    if not 0 <= score <= MAX_SCORE:
        raise Refusal(f"{name} would be {score}. A score runs from 0 to {MAX_SCORE}.")
    return score


def _set_score(
    sheet: Sheet3d6, typed: TypedScore, content: Content, taken: dict[str, TypedScore]
) -> Sheet3d6:
    """`taken` gathers what the line has set, so that no entry silently replaces another."""
    characteristics = [*sheet.characteristics, *content.all_characteristics()]
    places = (sheet.skills, characteristics, content.all_skills())
    known = next(filter(None, (exact(typed.name, names) for names in places)), None)
    basis = exact(typed.note or "", characteristics)
    if basis and not known:
        level = _within_limits(typed.name, typed.applied_to(0))
        return sheet.with_skill(typed.name, Skill(characteristic=basis, level=level))
    name = known or _known_name(typed, [*score_names(sheet, content), *characteristics], _HINT)
    if (earlier := taken.setdefault(name, typed)) is not typed:
        twice = f"“{earlier.written}” and “{typed.written}” both count as {name}."
        if name in characteristics:
            raise Refusal(f"{twice} Leave one out.")
        own = f"{typed.written} ({skill_of(sheet, name, content).characteristic})"
        ways = [] if known or typed.note else [own]
        raise Unclear(f"{twice} Leave one out, or make it a skill of its own.", typed.written, ways)
    if name in characteristics and name not in sheet.skills:
        if (
            not (typed.relative or typed.note)
            and typed.value < _LIKE_A_LEVEL
            and _is_another_word(typed, name)
        ):
            ways = [f"{name} {typed.value}", f"{typed.written} ({name})"]
            raise Unclear(
                f"Is {typed.name} the characteristic {name}, or a skill?", typed.written, ways
            )
        score = _within_limits(name, typed.applied_to(sheet.characteristics.get(name, 0)))
        sheet = sheet.with_characteristic(name, score)
    else:
        skill = skill_of(sheet, name, content)
        level = _within_limits(name, typed.applied_to(skill.level))
        skill = skill.but(level=level, characteristic=basis or skill.characteristic)
        sheet = sheet.with_skill(name, skill)
    return _with_note(sheet, name, typed, content)


def _with_note(sheet: Sheet3d6, name: str, typed: TypedScore, content: Content) -> Sheet3d6:
    """Skills: a note in brackets is a speciality, unless it only names a characteristic."""
    note = typed.note
    if (
        not note
        and matching(typed.name, SPECIALITIES)
        and matching(typed.name, SYNONYMS.get(name, ()))
    ):
        note = skill_of(sheet, name, content).speciality or typed.name.lower()
    if not note or not fold(note):
        return sheet
    basis = exact(note, content.all_characteristics())
    if name in sheet.characteristics:
        if not (basis or _BONUS.fullmatch(note)):  # as in a d20 game's STR 18 (+4)
            raise Refusal(f"{name} is a characteristic. Only a skill has specialities.")
        remark(f"Left out the ({note}) after {name}.")
        return sheet
    if basis:
        if (usual := skill_of(sheet, name, content).characteristic) != basis:
            remark(f"{name} stays with {usual}. Only a GM can base it on {basis}.")
        return sheet
    return sheet.with_skill(name, skill_of(sheet, name, content).but(speciality=tidy(note)))
