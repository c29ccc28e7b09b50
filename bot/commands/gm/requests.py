"""/gm request: calling for a check, or any dice, from the party."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Annotated, Any, Self, cast

from pydantic import Field

from bot.commands.gm.answering import RollRequest, Secrecy, subject_of
from bot.core import invocation, roster, seating
from bot.core.call import Action, Call, as_call
from bot.core.character import AnyCharacter
from bot.core.command import Access, Command, Spec, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.rehearsal import rehearse
from bot.core.reply import MENU_LENGTH, Reply, as_suggestions
from bot.core.text import bold, dotted, gm_only, join, lines, md
from bot.services import exchanges, links, name_options, roll_words
from bot.services.characters import led_by_people, named
from bot.services.game import table_game
from rules.check_line import split_secrecy
from rules.dice.parser import parse
from rules.dice.tree import pools_in
from rules.names import exact, fold, starting_with
from rules.refusal import Impossible, MissingOption, Refusal, Unclear
from rules.roll_terms import A_TERM
from rules.score_line import read_names
from rules.short_forms import named_in, other_forms
from storage.journal import Kind

_OF_EVERYONE = re.compile(
    r"^(?:(?:everyone|everybody|(?:all|both|each) of you|you all|all),? "
    r"(?:(?:roll|make)s? (?:an? )?)?|(?:party )?roll )(?=\S)"
    r"|(?<=\S),?(?: for| from| of)?(?: the)? "
    r"(?:everyone|everybody|party|(?:all|both) of you)(?=$|,)",
    re.IGNORECASE,
)
_DICE = re.compile(r"\d*d[\d%]", re.IGNORECASE)
MAX_ASKED = MENU_LENGTH - 1  # the menu also has a line for them all


def party_checks(ctx: Context) -> list[str]:
    """What the party can be asked for: first whatever is near the top of anyone's sheet."""
    checks = table_game(ctx).sheets.checks
    sheets = [checks(ctx, pc.sheet) for pc in roster.party(ctx)[:MAX_ASKED]]
    names: dict[str, str] = {}
    for name in dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*sheets)))):
        names.setdefault(min([fold(name), *other_forms(name)]), name)  # STR is Strength
    return list(names.values())


def _check_here(ctx: Context) -> Spec:
    return invocation.version_for(ctx, links.Check.unfinished().call())


def _difficulties(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    complete = _check_here(ctx).parameters["difficulty"].complete
    offered = cast("Offered", complete(ctx, typed, {})) if complete else []
    return [it for it in as_suggestions(offered) if starting_with(typed, it)]  # never 10 for 0


def _is_dice(typed: str, character: AnyCharacter) -> bool:
    with suppress(Refusal):
        return any(pools_in(roll.term) for roll in parse(typed, character.sheet.current_scores()))
    return False


def _wanted(ctx: Context, players: str | None) -> list[AnyCharacter]:
    """A player's name stands for their character, unless a character has it."""
    party = roster.party(ctx)
    if players is None or fold(players) in ("everyone", "everybody", "all"):
        return party
    names = {seat.user: seat.user_name for seat in seating.seats(ctx)}
    refs = {fold(names[pc.owner or 0]): pc.ref for pc in party}
    refs |= {fold(character.name): character.name for character in roster.present(ctx)}
    return named(
        ctx, ", ".join(refs.get(fold(name.lstrip("@")), name) for name in read_names(players))
    )


def _names_players(ctx: Context, typed: str) -> bool:
    with suppress(Refusal):
        return not any(each.is_npc for each in _wanted(ctx, typed))
    return False


@command("gm request", access=Access.GM, examples=["/gm request Strength", "/gm request 2d6"])
class RequestRolls(Command):
    """Call for a check, or any dice, from the party or some of it. Each answers with one tap."""

    what: Annotated[
        str,
        Option(
            "The skill or ability, or any dice", lambda ctx, *_: party_checks(ctx), open_ended=True
        ),
        Field(max_length=100),
    ]
    difficulty: Annotated[
        str | None, Option("How hard it is", _difficulties), Field(max_length=100)
    ] = None
    players: Annotated[
        str | None, Option("Whose characters; the whole party if left out", name_options.several)
    ] = None
    visibility: Annotated[
        Secrecy, Option("Secret: each sees only their own. Blind: only you see the results")
    ] = "public"
    against: Annotated[str | None, Option("Who opposes it", name_options.at_hand)] = None

    def run(self, ctx: Context) -> Reply | Self:
        known = party_checks(ctx)
        if not exact(self.what, known) and (meant := self._as_meant(ctx, known)):
            return meant
        wanted = _wanted(ctx, self.players)
        if not wanted:
            raise Refusal("Nobody is playing here yet. Players join from /table show.")
        if len(wanted) > MAX_ASKED:
            raise Refusal(f"A request can go to {MAX_ASKED}. Name fewer in “players”.")
        words, added = roll_words.after_usual_dice(ctx, self.what, wanted[0])
        if not added and any(roll_words.score_leading(ctx, words, each) for each in wanted):
            return self.but(what=words)
        begun = starting_with(self.what, known)
        if not exact(self.what, known) and _is_dice(self.what, wanted[0]):
            request = self._for_dice(self._request(ctx, self.what), wanted[0])
        else:
            self._refuse_unsigned(ctx)
            what = exact(self.what, known) or (begun[0] if len(begun) == 1 else self.what)
            request = self._request(ctx, what)
        asked, left_out = [], []
        for character in wanted:
            try:
                self._rehearse(ctx, request.call_for(character))
                asked.append(character)
            except Impossible as reason:
                left_out.append(f"{character.name} cannot roll. {reason}")
        if left_out and (self.players or not asked):
            raise Refusal(left_out[0])
        ctx.record(dotted(request.heading, join(", ", asked)), kind=Kind.NOTICE)
        reply = exchanges.begin(ctx, request.but(asked=tuple(c.id for c in asked)))
        reply.then = [Reply(lines(*left_out), private=True)] if left_out else []
        return reply

    def _as_meant(self, ctx: Context, known: list[str]) -> Self | None:
        """The request with any secrecy or people in `what` moved to their own options."""
        what, secrecy = split_secrecy(self.what, known)
        if secrecy:
            given = secrecy if self.visibility == "public" else self.visibility
            return self.but(what=what, visibility=given)
        if (what := _OF_EVERYONE.sub("", what)) != self.what:
            return self.but(what=what)
        common, _, own = what.rpartition(", ")
        led = led_by_people(ctx, own) if common else None
        if led and (A_TERM.search(led[1])) and _names_players(ctx, led[0]):
            answer = f"/check {common} {led[1]}"
            ask = f"A call has the same terms for all. {led[0]} can answer it with {answer}."
            raise Ways(ask, {f"Call for {common}": self.but(what=common)})
        if self.players:
            return None
        first, _, rest = what.partition(" ")
        after_dice = _DICE.match(first) and roll_words.split_who(ctx, f"{first} for {rest}")
        if split := roll_words.split_who(ctx, what) or after_dice:
            is_score = what.startswith(split[0]) and named_in(what, known)
            if not is_score and _names_players(ctx, split[0]):
                return self.but(what=split[1], players=split[0])
            if not is_score and what.startswith(split[0]):
                what = f"{split[1]} at {self.difficulty}" if self.difficulty else split[1]
                seen = self.visibility.removeprefix("half-")
                check = links.Check(what=what, who=split[0], visibility=seen)
                raise Ways("A call goes to players. An NPC's roll is yours.", {"Roll it": check})
        users = [seat.user_name for seat in seating.seats(ctx)]
        if exact(first, users) and named_in(rest, known):
            return self.but(what=rest, players=first)
        what, _, whom = what.partition(" for ")  # or the players' own names
        if whom and _names_players(ctx, whom):
            return self.but(what=what, players=whom)
        return None

    def _for_dice(self, request: RollRequest, character: AnyCharacter) -> RollRequest:
        if self.against or self.visibility == "half-secret":
            raise Refusal("Plain dice are neither opposed nor half-secret. Ask for a check.")
        if self.difficulty is None:
            return request.but(dice=self.what)
        dice = f"{self.what} vs {self.difficulty}"
        if not _is_dice(dice, character):
            raise Refusal("Over or under? Put the target in “what”, as in d20 >= 12 or d100 <= 40.")
        return request.but(dice=dice)

    def _refuse_unsigned(self, ctx: Context) -> None:
        """Where a number is added to the target, 6 would make a roll easier than was meant."""
        number, check = self.difficulty or "", table_game(ctx).check
        if number.isdecimal() and number.strip("0") and getattr(check, "signed_difficulty", False):
            ways = {f"Harder by {number}": f"-{number}", f"Easier by {number}": f"+{number}"}
            raise MissingOption(f"Is that harder by {number}, or easier?", "difficulty", ways)

    def _request(self, ctx: Context, what: str) -> RollRequest:
        rival = roster.find(ctx, self.against) if self.against else None
        if rival and rival.offstage and self.visibility != "public":
            raise Refusal(
                f"{rival.name} is offstage, and a roll against them would give that away."
                " Give a difficulty instead, or bring them on with /npc stage."
            )
        check = {"what": what, "difficulty": self.difficulty, "against": rival and rival.ref}
        half = self.visibility == "half-secret"
        if half and "half_secret" not in _check_here(ctx).parameters:
            raise Refusal("This game has no half-secret rolls. Choose secret or blind.")
        secrecy: dict[str, Any] = {"half_secret": True} if half else {"visibility": self.visibility}
        subject = subject_of(what, self.visibility)
        terms = dotted(
            what.removeprefix(subject).lstrip(", ") or None,
            md("difficulty {}", self.difficulty) if self.difficulty else None,
            md("against {}", rival) if rival else None,
        )
        if self.visibility != "public":
            terms = dotted(gm_only(terms), self.visibility)
        return RollRequest(
            id=ctx.next_id(),
            table=ctx.open_table().id,
            heading=dotted(md("{} calls for {}", ctx.actor, bold(subject)), terms),
            secrecy=self.visibility,
            check={option: value for option, value in check.items() if value} | secrecy,
            asked=(),
        )

    def _rehearse(self, ctx: Context, call: Action | Call) -> None:
        """Try a check and throw it away, so that the GM meets any refusal and no player does."""
        reply = rehearse(as_call(call), ctx.afresh())
        if reply and not reply.ok:
            calls = (as_call(b.action) for b in reply.buttons)
            readings = [str(call.options["what"]) for call in calls]
            raise Unclear(
                f"Not everyone has {self.what}. What does it go with?", self.what, readings
            )
