"""Characteristics and Skills: making a character, by spending points or by rolling."""

from collections.abc import Mapping

from rules.dice.source import Dice
from rules.names import exact
from rules.refusal import Refusal
from rules.sheet import MAX_MONEY
from rules.simple3d6.checks import skill_of, written_score
from rules.simple3d6.content import Content, Race
from rules.simple3d6.scores import CHARACTERISTICS
from rules.simple3d6.sheet import Creation, Sheet3d6
from rules.simple3d6.switches import Switches

POINTS = 28
SKILL_POINTS = 3
_EVEN_SHARE = 3


def begin(switches: Switches, name: str = "Human", race: Race | None = None) -> Sheet3d6:
    """A character who can be played at once: 3 points on everything, and the rest to spend."""
    race = race or Race()
    bases = race.all_bases()
    creation = Creation(
        floors=bases,
        ceilings={each: base + switches.point_cap for each, base in bases.items()},
        points=POINTS - _EVEN_SHARE * len(bases),
        skill_points=SKILL_POINTS,
    )
    scores = {each: base + _EVEN_SHARE for each, base in bases.items()}
    return Sheet3d6(characteristics=scores, race=name, traits=race.traits, creation=creation)


def under_way(sheet: Sheet3d6) -> Creation:
    if sheet.creation is None:
        raise Refusal("This character is finished. Experience raises scores now: /improve spend.")
    return sheet.creation


def _untouched_by_fate(sheet: Sheet3d6, wanted: str) -> Creation:
    creation = under_way(sheet)
    if creation.in_play:
        raise Refusal(f"This character is in play, so it is too late to {wanted}.")
    if creation.rolled:
        raise Refusal(f"The characteristics have been rolled, so it is too late to {wanted}.")
    if sheet.powers:
        raise Refusal(f"Points are tied up in innate powers. Give those up, then {wanted}.")
    return creation


def change_race(sheet: Sheet3d6, name: str, race: Race, switches: Switches) -> Sheet3d6:
    """Start the eight characteristics again from another race's bases."""
    spent = _untouched_by_fate(sheet, "change race")
    fresh = begin(switches, name, race)
    return sheet.but(
        race=name,
        traits=fresh.traits,
        characteristics=sheet.characteristics | fresh.characteristics,
        creation=under_way(fresh).but(skill_points=spent.skill_points),
    )


def roll_characteristics(sheet: Sheet3d6, dice: Dice) -> tuple[Sheet3d6, dict[str, int]]:
    """The racial base + 1d6 for each, in order and once only. Returns each one's die as well.

    A rolled score can still be lowered, to pay for an innate power.
    """
    creation = _untouched_by_fate(sheet, "roll")
    faces = dict(zip(CHARACTERISTICS, dice.pool(len(CHARACTERISTICS), 6), strict=True))
    scores = {name: creation.floors[name] + face for name, face in faces.items()}
    creation = creation.but(ceilings=scores, points=0, rolled=True)
    return sheet.but(characteristics=sheet.characteristics | scores, creation=creation), faces


def unrolled(sheet: Sheet3d6, switches: Switches, content: Content) -> list[str]:
    """The optional characteristics that this table uses and this character has yet to roll."""
    added = [exact(name, content.all_characteristics()) or name for name in content.characteristics]
    used = dict.fromkeys([*switches.optional_characteristics, *added])
    return [name for name in used if not exact(name, [*sheet.characteristics, *sheet.skills])]


def roll_optional(
    sheet: Sheet3d6, names: list[str], dice: Dice
) -> tuple[Sheet3d6, dict[str, list[int]]]:
    """Optional Characteristics: 3d6 each. Status is also the character's starting money."""
    faces = {name: dice.pool(3, 6) for name in names}
    scores = {name: sum(three) for name, three in faces.items()}
    money = min(sheet.money + scores.get("Status", 0), MAX_MONEY)
    return sheet.but(characteristics=sheet.characteristics | scores, money=money), faces


def spend(sheet: Sheet3d6, scores: Mapping[str, int], content: Content) -> Sheet3d6:
    """Set characteristics and skills together, paying or refunding a point for each step."""
    creation = under_way(sheet)
    points, skill_points = creation.points, creation.skill_points
    for name, score in scores.items():
        rise = score - written_score(sheet, name, content)
        if rise < 0 and creation.in_play:
            raise Refusal(
                f"This character is in play, so the points on {name} stay spent. "
                "A GM can change it with /character edit."
            )
        if name in sheet.characteristics:
            if rise:
                _check_bounds(name, score, creation)
            points -= rise
            sheet = sheet.with_characteristic(name, score)
        else:
            if score < 0:
                raise Refusal(f"{name} cannot go below 0.")
            skill_points -= rise
            sheet = sheet.with_skill(name, skill_of(sheet, name, content).but(level=score))
    if points < 0:
        raise Refusal(f"That is {-points} over the {POINTS} points. Lower a characteristic first.")
    if skill_points < 0:
        raise Refusal(
            f"That is {-skill_points} over the {SKILL_POINTS} skill points. Lower a skill first."
        )
    return sheet.but(creation=creation.but(points=points, skill_points=skill_points))


def _check_bounds(name: str, score: int, creation: Creation) -> None:
    if name not in creation.floors:
        raise Refusal(f"{name} is rolled on 3d6, and points cannot change it.")
    floor, ceiling = creation.floors[name], creation.ceilings[name]
    if not floor <= score <= ceiling:
        raise Refusal(f"A new character's {name} runs from {floor} to {ceiling}, not {score}.")


def pay_for_power(sheet: Sheet3d6, cost: int) -> Sheet3d6:
    """Powers: an innate one is paid for in characteristic points. A negative cost refunds."""
    creation = under_way(sheet)
    if cost > creation.points:
        raise Refusal(
            f"That power costs {cost} in characteristic points, with {creation.points} left. "
            f"Lower characteristics by {cost - creation.points} first."
        )
    return sheet.but(creation=creation.but(points=creation.points - cost))
