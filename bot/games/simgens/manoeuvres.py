"""The rest of a fight: ambush, pursuit, breaking free, who is first, and death (§5.3-5.7, §6.3)."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from bot.core import roster
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.events import Hurt, Tried
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.reply import Reply
from bot.core.text import bold, dotted, join, lines, md, names_of, small
from bot.games.simgens import GAME, here, tracker, wording
from bot.games.simgens.attack_report import struggle_event, struggle_line, struggle_outcome
from bot.games.simgens.declaring import declare
from bot.games.simgens.turns import board_here, save_turn
from bot.games.simgens.wording import holder_of
from bot.services import name_options
from bot.services.approval import require_approval
from bot.services.characters import controlled, led_by_people, refs
from bot.services.fights import in_fight
from bot.services.links import AddCondition
from bot.services.results import health, with_health_data
from rules.conditions import HELD
from rules.refusal import MissingOption, Refusal
from rules.simgens import downtime
from rules.simgens.abilities import COORDINATION
from rules.simgens.competency import find_competency, require_able
from rules.simgens.creation import average_sheet
from rules.simgens.declarations import Declaration, require_mobile
from rules.simgens.defence import struggle
from rules.simgens.downtime import chase
from rules.simgens.opposed import quickest_first

_CHASES = {  # the best for the pursuers first
    "caught": ("Caught", "success"),
    "level": ("Neither tires yet", "draw"),
    "escaped": ("Gets away", "failure"),
}


def _scores(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    content = here.content(ctx)
    return [*average_sheet(content, here.switches(ctx)).abilities, *content.common_skills()]


Score = Annotated[
    str, Option("What decides it; Coordination if left out", _scores, open_ended=True)
]


@command("fight surprise", game=GAME, access=Access.GM, examples=["/fight surprise Guard"])
class Surprise(Command):
    """Give the other side a free turn, in which these do nothing."""

    who: Annotated[str, Option("Who is caught out", name_options.several)]
    aware: Annotated[bool, Option("They see it coming, and so can defend")] = False

    def run(self, ctx: Context) -> Reply:
        turn, victims = board_here(ctx).turn, here.named(ctx, self.who)
        if not victims:
            raise Refusal("Name who is caught out, with commas between.")
        if absent := [victim for victim in victims if not in_fight(ctx, victim)]:
            raise Refusal(f"{absent[0].name} is not in the fight. Use /fight join.")
        caught = turn.surprising([victim.id for victim in victims], aware=self.aware)
        save_turn(ctx, caught.but(called=False))
        how = "off balance" if self.aware else "unawares"
        told = md("Caught {}, and losing this turn: {}.", how, names_of(victims))
        ctx.record(told)
        return tracker.show(ctx, told)


def _ask_who_escapes(ctx: Context) -> None:
    """Discord drops a name typed straight after the command, and a roll cannot be taken back."""
    theirs = (tag for tag in roster.present(ctx) if roster.controls(ctx, tag))
    held = {c.name: c.ref for c in here.own(roster.with_sheets(ctx, theirs)) if c.sheet.held}
    if held.keys() - {own.name if (own := roster.active_tag(ctx)) else ""}:
        raise MissingOption("Who tries to break free?", "who", held)


@command("fight escape", game=GAME, access=Access.TABLE, examples=["/fight escape"])
class Escape(Command):
    """Try to break a hold, Strength against Strength. In a fight it takes your turn."""

    who: name_options.Who = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        if self.who is None:
            _ask_who_escapes(ctx)
        victim, switches = here.acting(ctx, self.who), here.switches(ctx)
        if not victim.sheet.held:
            raise Refusal(f"Nobody is holding {victim.name}.")
        if in_fight(ctx, victim):
            return declare(ctx, [(victim, Declaration(escape=True, forced=self.force))])
        if not self.force:
            require_able(victim, switches)
        tag = holder_of(ctx, victim)
        holder = here.by_id(ctx, tag.id) if tag else None
        attempt = struggle(victim, holder, switches, ctx.dice)
        if attempt.free:
            here.store(ctx, victim, victim.sheet.rid_of(HELD))
        reply = Reply(struggle_line(attempt, victim, holder), data={"success": attempt.free})
        brief = struggle_outcome(attempt)
        return ctx.announce(reply, who=victim, brief=brief, events=[struggle_event(attempt)])


@command("fight chase", game=GAME, access=Access.TABLE, examples=["/fight chase Guard who:Mira"])
class Pursue(Command):
    """Chase someone who flees. The faster wins; between equals, whoever tires last."""

    target: Annotated[str, Option("Who flees", name_options.at_hand)]
    who: name_options.Several = None
    what: Score = COORDINATION
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        pursuers = here.named(ctx, self.who) if self.who else [here.acting(ctx, None)]
        quarry, switches = here.target(ctx, self.target), here.switches(ctx)
        if not pursuers or quarry.id in {pursuer.id for pursuer in pursuers}:
            raise Refusal(f"Say who chases {quarry.name}, who cannot be on both sides.")
        if not all(roster.controls(ctx, pursuer) for pursuer in pursuers):
            wish = md("{} would chase **{}**.", names_of(pursuers), quarry)
            require_approval(ctx, wish, who=refs(pursuers), target=quarry.ref)
        for runner in () if self.force else (*pursuers, quarry):
            require_able(runner, switches)
            require_mobile(runner)
        told, briefs, events, outcomes = [], [], [], set()
        for pursuer in pursuers:
            result = chase(pursuer.sheet, quarry.sheet, self.what, switches, ctx.dice)
            title = md("**{}** chases **{}**", pursuer, quarry)
            words, outcome = _CHASES[result.outcome]
            how = md("{} is faster", pursuer if result.outcome == "caught" else quarry)
            if result.roll:
                how = wording.versus(result.roll, pursuer, quarry)
            told.append(dotted(md("{}: {}", title, how), bold(words)))
            briefs.append(dotted(title, bold(words)))
            events.append(Tried(pursuer, "", outcome, quarry, "chase"))
            outcomes.add(result.outcome)
        best = next(outcome for outcome in _CHASES if outcome in outcomes)
        reply, alone = Reply(lines(*told), data={"outcome": best}), len(pursuers) == 1
        who = pursuers[0] if alone else None
        return ctx.announce(reply, who=who, brief=lines(*briefs), events=events)


@command("fight first", game=GAME, access=Access.GM, examples=['/fight first "Mira, Guard"'])
class First(Command):
    """Settle who acts first, when it matters. Ties are rolled again."""

    who: Annotated[str, Option("Two or more", name_options.several)]
    what: Score = COORDINATION

    def run(self, ctx: Context) -> Reply:
        people = {person.id: person for person in here.named(ctx, self.who)}
        if len(people) < 2:
            raise Refusal("Name two or more, with commas between.")
        content, switches = here.content(ctx), here.switches(ctx)
        levels = {
            who: find_competency(person.sheet, self.what, content, switches).value
            for who, person in people.items()
        }
        order = [people[who] for who in quickest_first(levels, ctx.dice)]
        faces = [faces[0] for _, faces in ctx.dice.drawn]
        rolls = [
            md("{} {}", people[who], wording.side(face, levels[who], people[who]))
            for who, face in zip(levels, faces, strict=False)
        ]
        again = "a tie was rolled again" if len(faces) > len(levels) else None
        result = md("First {}", join(", then ", [bold(person) for person in order]))
        reply = Reply(
            lines(result, small(dotted(*rolls, again))), data={"order": [p.name for p in order]}
        )
        return ctx.announce(reply, brief=result)


@command("fight fate", game=GAME, access=Access.GM, examples=["/fight fate Guard state:dead"])
class Fate(Command):
    """Rule that someone is dead, out of danger, alive after all, let go, or out of the fight."""

    who: Annotated[str, Option("Who, or several", name_options.several)]
    state: Annotated[Literal[downtime.Fate, "surrendered", "fled"], Option("What becomes of them")]

    def run(self, ctx: Context) -> Reply:
        led = led_by_people(ctx, self.who) if ctx.request.loose else None
        if led and re.search("knocked out|out cold|unconscious", led[1]):
            return run_now(ctx, AddCondition(what="unconscious", who=led[0]))
        if self.state == "surrendered" or self.state == "fled":
            return run_now(ctx, AddCondition(what=self.state, who=self.who))
        people = [here.acting(ctx, each.ref) for each in controlled(ctx, self.who)]
        people = [here.store(ctx, each, downtime.ruled(each, self.state)) for each in people]
        news, dead = [md("**{}** is {}", each, self.state) for each in people], self.state == "dead"
        reply = Reply(lines(*(news if dead else map(dotted, news, map(health, people)))))
        died = [Hurt(each, each.sheet.condition) for each in people if dead]
        alone = None if people[1:] else people[0]
        reply = with_health_data(reply, alone) if alone else reply
        return ctx.announce(reply, who=alone, brief=lines(*news), events=died)
