"""This game's gear: what a typed name means, and how an item reads."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.core.context import Context
from bot.core.text import Text, dotted, md
from bot.games.simple3d6.here import here
from rules import inventory
from rules.names import MAX_NAME, fold, listed
from rules.refusal import Refusal
from rules.score_line import read_things
from rules.simple3d6 import catalogue, hands
from rules.simple3d6.gear import Gear, Weapon
from rules.simple3d6.scores import lift
from rules.simple3d6.sheet import Sheet3d6

_RUN_TOGETHER = re.compile(r"\b(long|short|broad|battle|hand)(?=sword|bow|axe)", re.IGNORECASE)
_RATED = re.compile(r"(.*\D)\s*(?:(\d{1,3})|\(\s*(\d{1,3})\s*\))")


def on_offer(ctx: Context) -> list[str]:
    return catalogue.on_offer(here.content(ctx), here.switches(ctx).technology)


def look_up(ctx: Context, name: str) -> Gear | None:
    """A weapon or an armour by name. A number after an armour is its rating: `steel mail 12`."""
    content, level = here.content(ctx), here.switches(ctx).technology
    if gear := catalogue.look_up(name, content, level):
        return gear
    rated = _RATED.fullmatch(name)
    if rated and (suit := catalogue.look_up(rated[1], content, level)) and suit.armour:
        return suit.but(armour=suit.armour.but(rating=int(rated[2] or rated[3])))
    return None


def make(ctx: Context, sheet: Sheet3d6, name: str) -> Gear:
    return hands.as_acquired(sheet, _called(ctx, name))


def _called(ctx: Context, name: str) -> Gear:
    """A name that ends in a known one, such as `rusty sword`, is kept, with that one's figures."""
    if gear := look_up(ctx, name) or look_up(ctx, name.removesuffix("s")):
        return gear
    words = _RUN_TOGETHER.sub(r"\1 ", name).split()
    endings = (look_up(ctx, " ".join(words[start:])) for start in range(1, len(words)))
    return next((like.but(name=name) for like in endings if like), Gear(name=name))


def equip(sheet: Sheet3d6, item: Gear) -> Sheet3d6:
    return hands.equip(sheet, item.name)


def outfit(ctx: Context, sheet: Sheet3d6, names: str) -> Sheet3d6:
    """An NPC's gear, all in hand or worn. A slip would leave them unarmed, so it is refused."""
    items = []
    for typed in read_things(names, lambda name: look_up(ctx, name)):
        quantity, name = inventory.split_quantity(typed)
        if len(name) > MAX_NAME:
            raise Refusal(f"Separate gear with commas. A name has at most {MAX_NAME} characters.")
        items.append(_called(ctx, name).but(quantity=quantity))
        _refuse_a_slip(ctx, name, items[-1])
    # The first weapon is the one that is used unless told, so grenades go last.
    items.sort(key=lambda item: bool(item.weapon and item.weapon.used_up))
    return inventory.with_items(sheet, [it.but(equipped=it.figures is not None) for it in items])[0]


def _refuse_a_slip(ctx: Context, name: str, item: Gear) -> None:
    words = name.split()
    if item.figures:
        splits = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
        if not look_up(ctx, name) and any(look_up(ctx, a) and look_up(ctx, b) for a, b in splits):
            raise Refusal(f"“{name}” reads as two things. Put a comma between them.")
        return
    known = catalogue.common_names(here.content(ctx))
    typed = fold(name)
    within = [each for each in known if each in typed]
    mentioned = [each for each in within if re.search(rf"\b{re.escape(each)}s?\b", typed)]
    slips = process.extract(typed, list(known), scorer=OSA.distance, score_cutoff=1, limit=3)
    if close := [known[each] for each in mentioned[:1] or (slip[0] for slip in slips)]:
        raise Refusal(
            f"There is no weapon or armour called “{name}”. Did you mean {listed(close, 'or')}? "
            "Anything else can be given afterwards with /gear add."
        )


def describe(sheet: Sheet3d6, item: Gear) -> str:
    figures = item.figures
    if figures is None:
        return ""
    if isinstance(figures, Weapon):
        words = _weapon_words(figures, sheet.strength)
    else:
        words = [f"stops {figures.protection(sheet.strength)}"]
    age = f"early {figures.technology}" if figures.transitional else figures.technology
    return ", ".join(words if item.name.startswith(age) else [*words, age])


def _weapon_words(weapon: Weapon, strength: int) -> list[str]:
    words = {
        str(weapon.damage_dice(strength)).replace("-", "−"): True,
        f"reach {weapon.reach}": weapon.reach > 1,
        f"range {weapon.longest_range(strength)}": weapon.longest_range(strength),
        f"{weapon.area} × {weapon.area} area": weapon.area > 1,
        "two-handed": weapon.hands > 1,
        "heavy": weapon.heavy,
        "blunt": weapon.blunt,
        "slow loading": weapon.slow_loading,
        f"rate of fire {weapon.rate_of_fire}": weapon.rate_of_fire,
    }
    return [word for word, applies in words.items() if applies]


def burden(_ctx: Context, sheet: Sheet3d6) -> Text:
    slowed = md("armour costs {} Speed", sheet.burden) if sheet.burden else None
    return dotted(f"lifts {lift(sheet.strength):,} lb", slowed)
