"""A roll request's card, which shows who has yet to roll, and its buttons."""

from typing import Any, Literal

from pydantic import Field

from bot.commands.gm.secrets import Secrets
from bot.core import invocation
from bot.core.character import AnyCharacter, Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.reply import Button, Menu, Pressed, Reply, Tone
from bot.core.text import Text, bold, join, lines, md, small, text
from bot.services import exchanges, links
from rules.refusal import Refusal
from storage.journal import Kind

Secrecy = Literal["public", "secret", "blind", "half-secret"]


class RollRequest(exchanges.Exchange):
    kind = "request"
    over = "That request is over."
    undoable = False  # dice are never taken back, so neither is an answer

    heading: Text
    secrecy: Secrecy
    check: dict[str, Any]  # the options of /check, but for `who`
    asked: tuple[int, ...]
    answers: dict[int, Text] = Field(default_factory=dict)

    def call_for(self, character: AnyCharacter) -> links.Check:
        return links.Check(**self.check, who=character.ref)

    def characters(self, ctx: Context) -> list[AnyCharacter]:
        return [character for asked in self.asked if (character := ctx.get(Character, asked))]

    def outstanding(self, ctx: Context) -> list[AnyCharacter]:
        return [c for c in self.characters(ctx) if c.id not in self.answers]

    def summary(self, ctx: Context) -> Text:
        names = join(", ", [bold(character) for character in self.outstanding(ctx)])
        return md("{} to roll {}.", names or "Nobody is left", self.check["what"])

    def card(self, ctx: Context, unanswered: str = "waiting") -> Text:
        rows = [
            md("{} {} · {}", "☑" if answer else "☐", bold(character), answer or unanswered)
            for character in self.characters(ctx)
            for answer in [self.answers.get(character.id)]
        ]
        return lines(self.heading, *rows)

    def prompt(self, ctx: Context) -> Reply:
        left = self.outstanding(ctx)
        absentees = [Button(c.name, Answer(request=self.id, character=c.id)) for c in left]
        if len(left) > 1:
            absentees.append(Button("Everyone left", Answer(request=self.id, everyone=True)))
        return Reply(
            self.card(ctx),
            buttons=[
                Button("Roll", Answer(request=self.id), Tone.MAIN),
                Button("Nudge", Nudge(request=self.id)),
                Button("Cancel", Cancel(request=self.id)),
            ],
            menus=[Menu("GM: roll for…", absentees)] if absentees else [],
            pings=list(dict.fromkeys(character.owner for character in left if character.owner)),
            data={"pending": True, "waiting": [character.name for character in left]},
        )


@command("request-roll", access=Access.TABLE, typed=False)
class Answer(Command):
    """Roll what was asked for: for your own character, or as GM for an absent player's."""

    request: int
    character: int | None = None
    everyone: bool = False

    def run(self, ctx: Context) -> Reply:
        request = RollRequest.still_open(ctx, self.request)
        results = []
        for character in self._rolling(ctx, request):
            result = invocation.run_now(ctx, request.call_for(character))
            answer = _answer(ctx, request, character, result)
            request = request.but(answers=request.answers | {character.id: answer})
            results.append(result)
        if request.outstanding(ctx):
            reply = ctx.save(request).prompt(ctx)
            reply.pings = ()  # they were notified when asked, and only a nudge does so again
        else:
            ctx.delete(request)
            reply = Reply(request.card(ctx), data={"pending": False})
            if request.secrecy in ("secret", "blind"):
                reply.buttons = [Button("GM: results", Secrets())]
            if not ctx.is_gm:
                _tell_the_gm(ctx, request, results)
        reply.pressed, reply.then = Pressed.REPLACE, results
        if request.secrecy == "public":
            reply.data = results[0].data | reply.data
        return reply

    def _rolling(self, ctx: Context, request: RollRequest) -> list[AnyCharacter]:
        left = request.outstanding(ctx)
        if self.everyone:
            ctx.require_gm("roll for everyone")
            chosen = left
        elif self.character is not None:
            chosen = [character for character in left if character.id == self.character]
        else:
            chosen = [character for character in left if character.owner == ctx.actor.id]
            if not chosen and all(c.owner != ctx.actor.id for c in request.characters(ctx)):
                hint = " Use the menu to roll for a player." if ctx.is_gm else ""
                raise Refusal(f"No character of yours was asked.{hint}")
        if not chosen:
            raise Refusal("That has been rolled already.")
        return chosen


def _tell_the_gm(ctx: Context, request: RollRequest, results: list[Reply]) -> None:
    """Notify the GM that all have rolled, once, and with the last result if that is public."""
    if results[-1].pings:
        return
    if results[-1].private:
        results.append(Reply())
    last = results[-1]
    last.text = lines(last.text, small(md("Everyone has rolled {}.", request.check["what"])))
    last.pings = ctx.open_table().gms


def _answer(ctx: Context, request: RollRequest, character: AnyCharacter, result: Reply) -> Text:
    """What the card says of a roll: the verdict only if everyone has seen it."""
    success = result.data.get("success") if request.secrecy == "public" else None
    verdict = "rolled" if success is None else "success" if success else "failure"
    stand_in = character.owner not in (None, ctx.actor.id)
    return md("{} (by {})", verdict, ctx.actor) if stand_in else text(verdict)


@command("request-nudge", access=Access.GM, typed=False)
class Nudge(Command):
    """Post a request again, and notify those who have yet to roll."""

    request: int

    def run(self, ctx: Context) -> Reply:
        reply = RollRequest.still_open(ctx, self.request).prompt(ctx)
        reply.pressed = Pressed.RETIRE
        return reply


@command("request-cancel", access=Access.GM, typed=False)
class Cancel(Command):
    """Stop waiting on a request. The rolls already made stand."""

    request: int

    def run(self, ctx: Context) -> Reply:
        request = RollRequest.still_open(ctx, self.request)
        ctx.delete(request)
        called_off = md("{} stops waiting for {}.", ctx.actor, bold(request.check["what"]))
        ctx.record(called_off, kind=Kind.NOTICE)
        return Reply(request.card(ctx, "cancelled"), pressed=Pressed.REPLACE)
