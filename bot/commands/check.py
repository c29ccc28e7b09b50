"""/check: a roll against a skill or an ability, by the rules of the character's game."""

import re
from functools import partial
from typing import Self

from bot.commands.gm.answering import called_for
from bot.core import invocation, roster
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.refusals import Ways
from bot.core.reply import Pressed, Reply, joined
from bot.services import characters, fights, links, roll_words
from bot.services.game import GAMES
from bot.services.hooks import Checking
from bot.services.name_options import foes_in, is_someone
from rules.check_line import move_in, respelt, split_purpose, split_secrecy
from rules.names import exact, matching, starting_with
from rules.refusal import Misspelt
from rules.remarks import remark
from rules.roll_terms import FILLER, with_signs
from rules.sheet import Status
from rules.turn_order import formula_of
from storage.journal import Audience, Kind

_INITIATIVE = re.compile(r"(?:for )?init(?:iative)?(?: ?[-+] ?\d+)?", re.IGNORECASE)


@command("check", needs="check")
class Check(Checking, Command):
    """Roll a skill or ability, and see the working and the chance."""

    def run(self, ctx: Context) -> Reply | Self:
        if _INITIATIVE.fullmatch(self.what) and "visibility" not in self.model_fields_set:
            _refuse_if_ordered(ctx)
        own = roster.active(ctx)
        if not self.who and (split := roll_words.split_who(ctx, self.what)):
            who, what = split
            if not (own and roll_words.score_leading(ctx, self.what, own)):
                if all(roster.controls(ctx, each) for each in characters.meant(ctx, who)):
                    return self.but(what=what, who=who)
                if self.what.startswith(who):
                    ways = {f"Against {who}": self.but(what=f"{what} vs {who}")}
                    raise Ways(f"You cannot roll for {who}. Is it a contest?", ways)
        if meant := self.reworded(ctx):
            return meant
        group = characters.controlled(ctx, self.who)
        if len(group) == 1:
            return self._for_one(ctx, group[0])
        standing = [each for each in group if each.sheet.status is Status.OK] or group
        return joined(self.but(who=each.ref)._for_one(ctx, each) for each in standing)

    def _for_one(self, ctx: Context, who: AnyCharacter) -> Reply:
        sheets = GAMES[who.system].sheets

        def is_score(typed: str) -> bool:
            names = sheets.checks(ctx, who.sheet)
            short = starting_with(typed, names) if len(typed) == 3 else []  # agi
            listed = matching(typed, names, sheets.synonyms) or short
            return bool(listed) or self.rolls_unlisted(ctx, who, typed)

        if not exact(self.what, scores := sheets.checks(ctx, who.sheet)):
            what, secrecy = split_secrecy(self.what, scores)
            if secrecy in list(Audience):
                given = Audience(secrecy) if self.visibility is Audience.PUBLIC else self.visibility
                return self.but(what=what, visibility=given)._for_one(ctx, who)
            what = with_signs(self.what)
            if is_score(bare := FILLER.sub("", what).removeprefix("for ")) and not is_score(what):
                what = bare
            if what != self.what:
                return self._as(ctx, who, what)
        what, purpose = split_purpose(self.what, is_score, partial(is_someone, ctx))
        if purpose and self._is_only_story(ctx, who, what, purpose):
            remark(f"“{purpose}” changes nothing in the roll.")
            return self._as(ctx, who, what)
        if (what := self.plainly(ctx, who)) != self.what:
            return self.but(what=what, move=move_in(self.what, what))._for_one(ctx, who)
        if answer := called_for(ctx, who, self):
            answered = invocation.run_now(ctx, answer)
            answered.pressed = Pressed.KEEP  # any button that was pressed is not the request's
            return answered
        if isinstance(checked := self.roll(ctx, who), Reply):
            return checked
        reply, brief, event = checked
        return ctx.announce(
            reply, kind=Kind.ROLL, who=who, audience=self.visibility, brief=brief, events=[event]
        )

    def _as(self, ctx: Context, who: AnyCharacter, what: str) -> Reply:
        with respelt(self.what, what):
            return self.but(what=what)._for_one(ctx, who)

    def _is_only_story(self, ctx: Context, who: AnyCharacter, what: str, purpose: str) -> bool:
        """Anyone who is named may be meant to oppose the roll, so that is asked about."""
        alone = self.but(what=what, who=who.ref)
        if what[-1].isdigit() and roll_words.works(ctx, alone.but(difficulty=purpose)):
            return False
        if characters.are_people(ctx, purpose):
            return False
        if purpose.startswith("on the ") and is_someone(ctx, purpose.removeprefix("on the ")):
            return False  # a patient, perhaps
        span, foes = (len(what), len(self.what)), foes_in(ctx, purpose, who.is_npc)
        opposed = foes and roll_words.works(ctx, alone.but(what=f"{what} vs {foes[0]}"))
        if opposed or (foes and not roll_words.works(ctx, alone)):
            ways = {f"Against {name}": f"{what} vs {name}" for name in foes[:4]}
            ways["Not opposed"] = what
            raise Misspelt("Does anyone oppose the roll?", self.what, *span, self.what, ways)
        for ally in foes_in(ctx, purpose, not who.is_npc)[:1]:
            if roll_words.works(ctx, alone.but(what=f"{what} on {ally}")):  # a patient
                ways = {f"On {ally}": f"{what} on {ally}", "Just the roll": what}
                raise Misspelt(f"Is it done to {ally}?", self.what, *span, self.what, ways)
        return True


def _refuse_if_ordered(ctx: Context) -> None:
    """A roll for initiative would look as if it had changed the order of a fight."""
    if ctx.table and fights.fight_here(ctx):
        initiative = GAMES[ctx.table.system].initiative
        if not initiative or formula_of(initiative(ctx)):
            ways = {"Show the fight": links.ShowFight()}
            raise Ways("The fight sets its own order, as each one joins it.", ways)
