"""A request for rolls while it is open: its card, and the ways to answer it."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from bot.commands.dice.roll import RollDice
from bot.commands.gm.secrets import Secrets
from bot.commands.whispers import WhisperToSuccesses
from bot.core import invocation, roster, seating
from bot.core.call import Action, Call
from bot.core.character import AnyCharacter, Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import outcome_of
from bot.core.reply import Button, Menu, Pressed, Reply, Tone
from bot.core.text import Text, bold, dotted, join, lines, md, small, text
from bot.services import exchanges, links
from bot.services.game import GAMES
from bot.services.hooks import Checking
from bot.services.waits import Wait
from rules.check_line import split_purpose
from rules.names import MAX_TYPED, find, starting_with
from rules.refusal import Refusal
from rules.remarks import remark
from rules.roll_terms import FILLER, FIRST_TERM, LAST_TERMS
from rules.short_forms import other_forms
from storage.journal import Kind

Secrecy = Literal["public", "secret", "blind", "half-secret"]
_TERMS = {"difficulty", "visibility", "half_secret", "against", "against_what"}  # the GM's to set
_SAVE = re.compile(r" (?:save|saving throw)$", re.IGNORECASE)
_ADJUSTED = re.compile(
    r"(?<=\S)(?: ?[-+−] ?(?:\d?d\d\d?(?: [a-z]+)?|\d{1,2}d?)"
    r"| (?:with |at )?(?:dis)?(?:adv|advantage)| dis){1,3}$",
    re.IGNORECASE,
)


def subject_of(what: str, secrecy: Secrecy) -> str:
    """What the players are told to roll. A secret call keeps back the DC of `Wisdom DC 15`."""
    whole = secrecy == "public" or re.search(r"\b\d*d[\d%]", what, re.IGNORECASE)  # plain dice
    terms = None if whole else FIRST_TERM.search(what)
    return what[: terms.start()] if terms else what


class RollRequest(exchanges.Exchange):
    kind = "request"
    over = "That request is over."
    undoable = False  # dice are never taken back, so neither is an answer

    heading: Text
    secrecy: Secrecy
    check: dict[str, Any]  # the options of /check, but for `who`
    asked: tuple[int, ...]
    answers: dict[int, Text] = Field(default_factory=dict)
    rolled_in: tuple[int, ...] = ()  # the actions that answered it
    told: tuple[int, ...] = ()  # those who have been told that another check is no answer
    dice: str = ""  # to be rolled in place of a check

    @property
    def subject(self) -> str:
        return subject_of(self.check["what"], self.secrecy)

    def is_open(self, ctx: Context) -> bool:
        return ctx.get(RollRequest, self.id) is not None

    def calls_for(self, character: AnyCharacter) -> str:
        return self.subject * (character.id in self.asked and character.id not in self.answers)

    def call_for(self, character: AnyCharacter, **own: Any) -> Action | Call:
        if self.dice:
            seen = self.check["visibility"]
            return RollDice(dice=self.dice, who=character.ref, visibility=seen, as_typed=True)
        # Its secrecy is always spelt out, which tells it from a bare check that would answer it.
        return Call(links.Check.unfinished().call().name, self.check | own | {"who": character.ref})

    def characters(self, ctx: Context) -> list[AnyCharacter]:
        return [character for asked in self.asked if (character := ctx.get(Character, asked))]

    def outstanding(self, ctx: Context) -> list[AnyCharacter]:
        return [c for c in self.characters(ctx) if c.id not in self.answers]

    def waits(self, ctx: Context) -> Iterable[Wait]:
        to, roll = f"roll {self.subject}", Answer(request=self.id, reminded=True)
        return [
            Wait(c, to, Answer(request=self.id, character=c.id), prompt=roll)
            for c in self.outstanding(ctx)
        ]

    def summary(self, ctx: Context) -> Text:
        names = join(", ", [bold(character) for character in self.outstanding(ctx)])
        return md("{} to roll {}.", names or "Nobody is left", self.subject)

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
                Button("Roll", Answer(request=self.id), Tone.MAIN, lasts=self.is_open),
                Button("Nudge", Nudge(request=self.id), lasts=self.is_open),
                Button("Cancel", Cancel(request=self.id), lasts=self.is_open),
            ],
            menus=[Menu("GM: roll for…", absentees)] if absentees else [],
            pings=list(dict.fromkeys(filter(None, (seating.player_of(ctx, c) for c in left)))),
            data={"pending": True, "waiting": [character.name for character in left]},
        )


@command("request-roll", access=Access.TABLE, typed=False)
class Answer(Command):
    """Roll what was asked for: for your own character, or as GM for an absent player's."""

    request: int
    character: int | None = None
    everyone: bool = False
    reminded: bool = False  # the button is on a reminder, which may have others
    own: dict[str, Any] | None = None  # for a typed /check, what it adds: a modifier

    def run(self, ctx: Context) -> Reply:
        request = RollRequest.still_open(ctx, self.request)
        if self.reminded and not any(roster.plays(ctx, c) for c in request.outstanding(ctx)):
            return invocation.run_now(ctx, exchanges.Repost(id=self.request))
        request, results = request.but(rolled_in=(*request.rolled_in, ctx.request.id)), []
        for character in self._rolling(ctx, request):
            result = invocation.run_now(ctx, request.call_for(character, **self.own or {}))
            if request.dice:
                result.buttons = ()  # it was called for once, so no “Roll again”
            if self.own is not None:  # the card may be far above, and forgotten
                result.text = lines(result.text, small("That answers the GM's call."))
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
            if request.secrecy == "blind":
                whisper = WhisperToSuccesses(rolls=request.rolled_in)
                reply.buttons = [
                    *reply.buttons,
                    Button("GM: whisper to those who succeeded", whisper),
                ]
            if not ctx.is_gm:
                _tell_the_gm(ctx, request, results)
        reply.then, reply.revises = results, Answer(request=self.request)
        if not self.reminded:
            reply.pressed = Pressed.REPLACE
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
            chosen = [character for character in left if roster.plays(ctx, character)]
            if not chosen and not any(roster.plays(ctx, c) for c in request.characters(ctx)):
                hint = " Use the menu to roll for a player." if ctx.is_gm else ""
                raise Refusal(f"No character of yours was asked.{hint}")
        if not chosen:
            raise Refusal("That has been rolled already.")
        return chosen


def called_for(ctx: Context, character: AnyCharacter, check: Checking) -> Answer | None:
    """The answer to the newest request that waits on this character for a typed check.

    The check may add a modifier. With any terms but the request's, it is another roll. So it is
    with any terms at all if the request is secret, or a player could test a guess at them.
    """
    typed = check.model_dump(mode="json", exclude_unset=True)
    if typed.keys() & {"visibility", "half_secret"}:
        return None
    own = {name: value for name, value in typed.items() if name not in {*_TERMS, "what", "who"}}
    score = _ADJUSTED.sub("", typed["what"][:MAX_TYPED])
    hooks = GAMES[character.system].sheets

    def known(name: str) -> str | None:
        checks = hooks.checks(ctx, character.sheet)
        begun = starting_with(name, checks) if len(name) > 2 else []
        return find(name, checks, hooks.synonyms) or (begun[0] if len(begun) == 1 else None)

    def skill(name: str) -> str:
        bare, saves = _SAVE.subn("", FILLER.sub("", name))
        found = next(filter(None, map(known, (bare, *other_forms(bare)))), None)
        if found and saves and hooks.entries:  # only there can a save differ from its score
            return _SAVE.sub("", found) + " save"
        return found or name

    waiting = (it for it in reversed(exchanges.waiting(ctx)) if isinstance(it, RollRequest))
    calls = [it for it in waiting if it.calls_for(character) and not it.dice]
    for request in calls:
        shown = request.secrecy == "public"
        agrees = (
            shown and typed[term] == request.check.get(term) for term in typed.keys() & _TERMS
        )
        if not all(agrees):
            continue
        line, _purpose = split_purpose(request.check["what"], known)
        line = check.but(what=line).plainly(ctx, character)
        asked = LAST_TERMS.sub("", line)
        target = line.removeprefix(asked)
        chosen = [it for it in asked.split(" or ") if skill(score) == skill(it)]
        if not (chosen and " or " in asked) and find(
            typed["what"], [asked, asked + target * shown]
        ):
            return Answer(request=request.id, character=character.id, own=own)
        if chosen or find(score, [asked]):
            own["what"] = (*chosen, asked)[0] + typed["what"].removeprefix(score) + target
            return Answer(request=request.id, character=character.id, own=own)
    if calls and ctx.request.loose and character.id not in calls[0].told:
        ctx.save(calls[0].but(told=(*calls[0].told, character.id)))
        remark(f"That does not answer the GM's call for {calls[0].subject}. Its Roll button does.")
    return None


def _tell_the_gm(ctx: Context, request: RollRequest, results: list[Reply]) -> None:
    """Notify the GM that all have rolled, once, and with the last result if that is public."""
    if results[-1].pings:
        return
    if results[-1].private:
        results.append(Reply())
    last = results[-1]
    last.text = lines(last.text, small(md("Everyone has rolled {}.", request.subject)))
    last.pings = ctx.open_table().gms


def _answer(ctx: Context, request: RollRequest, character: AnyCharacter, result: Reply) -> Text:
    """What the card says of a roll: the verdict only if everyone has seen it."""
    seen = result.data if request.secrecy == "public" else {}
    verdict = seen.get("outcome") or dotted("rolled", join(", ", seen.get("totals", ())[:5]))
    if "success" in seen:
        verdict = outcome_of(seen["success"])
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
        called_off = md("{} stops waiting for {}.", ctx.actor, bold(request.subject))
        ctx.record(called_off, kind=Kind.NOTICE)
        return Reply(request.card(ctx, "cancelled"), pressed=Pressed.REPLACE)
