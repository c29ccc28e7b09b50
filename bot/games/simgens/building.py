"""What the buttons and forms of guided creation do."""

from bot.core import invocation
from bot.core.call import Call
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.refusals import refused
from bot.core.reply import Blank, Button, Form, Pressed, Reply, Tone
from bot.core.text import counted, dotted, lines, md
from bot.games.simgens import card, scores
from bot.games.simgens.guide import Step, page, step_card
from bot.games.simgens.here import GAME, Person, here
from bot.services.approval import ask_gm, needs_approval
from bot.services.sheet_card import sheet_reply
from rules.refusal import Refusal
from rules.score_line import read_scores
from rules.simgens import creation
from rules.simgens.abilities import HUMAN_BEST, skill_label
from rules.simgens.competency import common_skill
from storage.journal import Audience, Kind


def _unfinished(ctx: Context, who: str) -> Person:
    person = here.acting(ctx, who)
    if not person.sheet.creating:
        raise Refusal(f"{person.name} is finished. Change the sheet with /character edit.")
    return person


@command("build", game=GAME, typed=False, private=True)
class Build(Command):
    """Show a step of creation, after any change that was asked for."""

    who: str
    step: Step
    scores: str = ""
    buy: str = ""
    learn: str = ""
    from_form: bool = False

    def run(self, ctx: Context) -> Reply:
        person, asked = _unfinished(ctx, self.who), []
        if self.buy:
            invocation.run_now(ctx, Call("gear buy", {"item": self.buy, "who": self.who}))
        elif self.learn:
            invocation.run_now(ctx, Call("magic learn", {"spell": self.learn, "who": self.who}))
        elif self.scores.strip():
            try:
                asked = self._spend(ctx, person)
            except Refusal as refusal:
                return self._correction(refusal)
        reply = page(ctx, here.acting(ctx, self.who), self.step)
        reply.then = asked
        return reply

    def _correction(self, refusal: Refusal) -> Reply:
        """One slip should not cost a whole list that was typed on a phone."""
        reply = refused(str(refusal))
        if self.from_form:
            again = TypeScores(who=self.who, step=self.step, draft=self.scores)
            reply.buttons = [Button("Correct it", again, Tone.MAIN)]
        return reply

    def _spend(self, ctx: Context, person: Person) -> list[Reply]:
        content, switches, typed = here.content(ctx), here.switches(ctx), read_scores(self.scores)
        sheet = creation.spend(person.sheet, typed, content, switches.but(vet_skills=False))
        invented = [
            n for n in sheet.skills if n not in person.sheet.skills and not common_skill(n, content)
        ]
        if invented and switches.vet_skills and needs_approval(ctx):
            wish = md("**{}** would like these scores: {}.", person, self.scores)
            return [ask_gm(ctx, wish, GrantScores(who=person.ref, scores=self.scores))]
        # Only the finished sheet belongs in the players' transcript, not each tap on the way.
        changed = md("**{}** · {}", person, " ".join(self.scores.split()))
        ctx.record(changed, who=here.store(ctx, person, sheet), audience=Audience.SECRET)
        return []


@command("grant-scores", game=GAME, typed=False)
class GrantScores(Command):
    """Apply scores that a player has asked for."""

    who: str
    scores: str

    def run(self, ctx: Context) -> Reply:
        person = here.acting(ctx, self.who)
        here.store(ctx, person, scores.edit(ctx, person, self.scores))
        return ctx.announce(md("**{}** · {}", person, self.scores), who=person)


@command("build-level", game=GAME, typed=False, private=True)
class PickLevel(Command):
    """Offer each score that a skill could be bought at."""

    who: str
    skill: str

    def run(self, ctx: Context) -> Reply:
        person = _unfinished(ctx, self.who)
        known, left = person.sheet.skills.get(self.skill), person.sheet.skill_points
        levels = range(min((known.score if known else 0) + left, HUMAN_BEST) + 1)
        scale = dotted(*(f"{score} {skill_label(score)}" for score in (1, 3, 4, 6, 10)))
        body = lines(
            md("How good at **{}**? {} left.", self.skill, counted(left, "point")),
            md("*{}*", scale),
        )
        buttons = [
            Button(str(level), Build(who=self.who, step="skills", scores=f"{self.skill} {level}"))
            for level in levels
        ]
        return Reply(
            card=step_card(person, "skills (2 of 3)", body),
            buttons=[*buttons, Button("Back", Build(who=self.who, step="skills"))],
            private=True,
            pressed=Pressed.REPLACE,
        )


@command("build-form", game=GAME, typed=False, private=True)
class TypeScores(Command):
    """Open a form for a step's scores."""

    who: str
    step: Step
    draft: str = ""

    def run(self, ctx: Context) -> Reply:
        sheet = _unfinished(ctx, self.who).sheet
        if self.step == "abilities":
            written, left, hint = card.ability_line(sheet), sheet.ability_points, "Strength 6"
        else:
            written, left = card.skill_line(sheet), sheet.skill_points
            hint = "Sword 5, Stealth 3, Juggling 2 (Coordination)"
        label = f"{self.step.title()}: {counted(left, 'more point')} to spend"
        blank = Blank("scores", label, self.draft or "\n".join(written), hint, long=True)
        spend = Build(who=self.who, step=self.step, from_form=True)
        return Reply(form=Form(self.step.title(), spend, [blank]), private=True)


@command("build-finish", game=GAME, typed=False, private=True)
class Finish(Command):
    """End creation. Points left over can still be spent, but none taken back."""

    who: str

    def run(self, ctx: Context) -> Reply:
        person = _unfinished(ctx, self.who)
        person = here.store(ctx, person, person.sheet.but(creating=False))
        ready = md("**{}** is ready to play", person)
        ctx.record(
            dotted(ready, card.score_line(person.sheet)), kind=Kind.NOTICE, who=person, brief=ready
        )
        reply = sheet_reply(ctx, person)
        reply.pressed = Pressed.REPLACE
        return reply
