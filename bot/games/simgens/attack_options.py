"""The options that describe an attack, shared by /attack and /fight declare."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.games.simgens import Person, here
from bot.services import name_options
from rules.simgens.arms import BARE_HANDS, Arm, chosen_arm
from rules.simgens.circumstances import BANDS, FLAGS, Circumstances, read_circumstances

_flags = name_options.any_of([*(flag for flag in FLAGS if flag != "rear"), "like Sword"])


def _weapons(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    sheet = here.given(ctx, given)
    return [*(item.name for item in sheet.items if item.weapon), BARE_HANDS.name]


WeaponName = Annotated[str | None, Option("With what; the weapon in hand if left out", _weapons)]
Range = Annotated[
    str | None, Option("How far away the target is", lambda *_: BANDS, open_ended=True)
]
Cover = Annotated[int, Option("Cover or concealment, from 1 to 10"), Field(ge=0, le=99)]
Flags = Annotated[
    str | None, Option("Anything that applies, such as from behind; pick from the list", _flags)
]


def read_attack(
    ctx: Context,
    attacker: Person,
    weapon: str | None,
    distance: str | None,
    flags: str | None,
    forced: bool,
    **numbers: int,
) -> tuple[Arm, Circumstances]:
    arm = chosen_arm(attacker, weapon, here.content(ctx), ranged=bool(distance), forced=forced)
    return arm, read_circumstances(arm, distance, flags, **numbers)
