"""/time treat: the Medicine skill (§5.8)."""

from typing import Annotated

from pydantic import Field

from bot.core.command import Command, Force, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.text import dotted, lines, md, small
from bot.games.simgens import wording
from bot.games.simgens.here import GAME, here
from bot.services import name_options
from bot.services.health import with_health_data
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simgens import recovery
from rules.simgens.abilities import MEDICINE
from rules.simgens.competency import find_competency, require_able
from rules.simgens.opposed import opposed_roll, success_chance


@command("time treat", game=GAME, examples=["/time treat Guard who:Mira"])
class Treat(Command):
    """Use Medicine to save someone who is dying, or to speed their healing."""

    patient: Annotated[str, Option("Who is treated", name_options.at_hand)]
    difficulty: Annotated[int, Option("5 if left out"), Field(ge=0, le=99)] = (
        recovery.MEDICINE_DIFFICULTY
    )
    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        healer, patient = here.acting(ctx, self.who), here.target(ctx, self.patient)
        switches, status = here.switches(ctx), patient.sheet.status
        if not self.force:
            require_able(healer.sheet, healer.name, switches)
        if status is Status.DEAD or not patient.sheet.wounds:
            raise Refusal(f"{patient.name} is {'dead' if status is Status.DEAD else 'unhurt'}.")
        if patient.sheet.tended and status is not Status.DYING:
            raise Refusal(f"{patient.name} has been treated already, and needs only /time rest.")
        skill = find_competency(healer.sheet, MEDICINE, here.content(ctx), switches)
        roll = opposed_roll(skill.value, self.difficulty, ctx.dice)
        result = "is no better"
        if roll.success:
            patient = here.store(ctx, patient, recovery.treated(patient.sheet))
            result = "is out of danger" if status is Status.DYING else "will heal twice as fast"
        title, outcome = (
            md("**{}** treats **{}**", healer, patient),
            md("{} {}.", patient, result),
        )
        rolled = dotted(
            md("{}: {}", title, wording.versus(roll, healer, None)),
            wording.verdict(roll, switches.but(draws=False), healer),
            wording.chance(success_chance(skill.value, self.difficulty), healer),
        )
        reply = Reply(
            lines(rolled, outcome, small(wording.working(healer, skill))),
            data={"success": roll.success, "margin": roll.margin},
        )
        return ctx.announce(
            with_health_data(reply, patient), who=healer, brief=dotted(title, outcome)
        )
