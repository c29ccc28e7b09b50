"""/whisper: words between a GM and chosen players, read by a button, so that no DM is needed."""

import re
from collections.abc import Mapping
from itertools import islice
from typing import Annotated, Self

import orjson
from pydantic import Field

from bot.commands.page.journal import Read
from bot.core import roster, seating
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Tried, Whispered, loaded
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import MENU_LENGTH, Blank, Button, Form, Reply, Tone
from bot.core.text import md, names_of, own_words, printable
from bot.services import handouts, name_options
from bot.services.handouts import MAX_WORDS
from bot.services.pages import layout
from rules.names import fold, starting_with
from rules.refusal import MissingOption, Refusal
from storage import journal
from storage.journal import Audience, Kind

_GAP = re.compile(r"[,:]? (?:[-–—] )?(?=\S)")
_TO_SOMEONE = re.compile(r"to (\w{3,60})|(\w{3,60}):", re.IGNORECASE)
_TO_THE_GM = re.compile(r"^(?:to )?(?:the )?[gd]m[:,]? (?=I\b)", re.IGNORECASE)
_TO_THEM = re.compile(r"(?i:(?:only )?your?|his|her|their|there|it|s?he|they)\b|(?:The|An?) [a-z]")


@command(
    "whisper",
    access=Access.TABLE,
    examples=["/whisper I pocket the key", "/whisper The abbot is lying to:Mira"],
)
class Whisper(Command):
    """Tell the GM something in private, or as GM tell some of the players."""

    words: Annotated[
        str | None,
        Option("What only they may read", bare="open a box for more", verbatim=True, hidden=True),
        Field(max_length=MAX_WORDS),
    ] = None
    to: Annotated[str | None, Option("GM: whose characters", name_options.several)] = None
    discreet: Annotated[bool, Option("GM: do not tell the table who it is for")] = False

    def run(self, ctx: Context) -> Reply:
        if not ctx.actor.may_speak:
            raise Refusal("You are not allowed to send messages here.")
        notified: tuple[int, ...] = ctx.open_table().gms
        readers: tuple[int, ...] = ()
        title = "To the GM"
        if ctx.is_gm:
            party = roster.party_tags(ctx)
            if self.to is None:
                return self._addressed(ctx, {pc.name: pc.ref for pc in party}).run(ctx)
            characters, readers = handouts.addressees(ctx, self.to)
            notified = handouts.players(ctx, party if self.discreet else characters)
            heading = md("**{}** whispers to {}", ctx.actor, names_of(characters))
            title = f"To {', '.join(pc.name for pc in characters)}"
        elif self.to or self.discreet:
            raise Refusal("A player's whisper goes to the GM, so give only its “words”.")
        else:
            self._refuse_if_for_a_player(ctx)
            heading = md("**{}** whispers to the GM", roster.active_tag(ctx) or ctx.actor)
        typed = self.words or ""
        if not (words := printable(typed if ctx.is_gm else _TO_THE_GM.sub("", typed)).strip()):
            page = handouts.current_page(ctx) if self.discreet else None
            prepared = layout.whisper_in(page.text)[:MAX_WORDS] if page else ""
            box = Blank("words", "What only they may read", prepared, long=True, longest=MAX_WORDS)
            return Reply(form=Form(title, self, [box]), private=True)
        if handouts.is_recorded(ctx):
            said = md("{}: {}", heading, own_words(ctx.actor, words))
            ctx.record(said, kind=Kind.NOTICE, audience=Audience.BLIND, events=[Whispered()])
        heading = md("**{}** whispers", ctx.actor) if self.discreet else heading
        whisper = handouts.draft(ctx, "whisper", heading, words).but(readers=readers)
        read = Button("Read", Read(handout=handouts.give(ctx, whisper).id), Tone.MAIN)
        return Reply(md("{}.", heading), buttons=[read], pings=notified)

    def _refuse_if_for_a_player(self, ctx: Context) -> None:
        to = _TO_SOMEONE.match(self.words or "") if ctx.request.loose else None
        if to and starting_with(to[1] or to[2], [pc.name for pc in roster.party_tags(ctx)]):
            raise Ways("A player's whisper goes only to the GM.", {"Send it to the GM": self})

    def _addressed(self, ctx: Context, party: Mapping[str, str]) -> Self:
        """A name at the start may be whom it is about, unless a new sentence follows it."""
        ask, words = "Who is it for?", self.words or ""
        called = {  # a GM may go by the player's name as well as by the character's
            pc.name: f" {pc.folded} {fold(seat.user_name)} @{fold(seat.user_name)} <@{seat.user}> "
            for seat in seating.seats(ctx)
            for pc in seating.seated(ctx, seat)[:1]
        }
        gaps = list(islice(_GAP.finditer(words), 4))
        for gap in reversed(gaps):
            head, rest = fold(words[: gap.start()]).removeprefix("to "), words[gap.end() :]
            if named := [name for name in party if f" {head} " in called[name]]:
                ways = {f"{it}: {rest[:30]}…": self.but(to=party[it], words=rest) for it in named}
                by_player = head not in fold(named[0])  # a whisper is not about a player
                if len(named) == 1 and (by_player or gap[0][0] == ":" or _TO_THEM.match(rest)):
                    return self.but(to=party[named[0]], words=rest)
                raise Ways(ask, ways | {name: self.but(to=ref) for name, ref in party.items()})
        raise MissingOption(ask, "to", party)


@command("whisper-successes", access=Access.GM, typed=False, private=True)
class WhisperToSuccesses(Command):
    """Whisper to those who succeeded in some blind rolls. The button does not say who they are."""

    rolls: Annotated[tuple[int, ...], Field(max_length=MENU_LENGTH)]  # their actions

    async def run(self, ctx: Context) -> Reply:
        party = {pc.id: pc for pc in roster.present(ctx) if not pc.is_npc}
        rolled = [
            (orjson.loads(entry.data or "{}").get("totals"), event.outcome, party[event.who.id])
            for action in self.rolls
            for entry in await journal.of_action(ctx.host.database, ctx.server, action)
            if entry.table_id == ctx.open_table().id and not entry.void
            for event in loaded(entry.events)
            if isinstance(event, Tried) and event.who.id in party
        ]
        if chosen := [pc for _, outcome, pc in rolled if outcome == "success"]:
            return Whisper(to=", ".join(each.ref for each in chosen), discreet=True).run(ctx)
        banded = [each for each in rolled if each[1] not in ("failure", "draw")]
        ways = {}  # which of a table's own outcomes are good enough is for the GM to say
        for _, outcome, pc in sorted(banded, key=lambda each: each[0] or [], reverse=True):
            chosen.append(pc)
            ways[outcome] = Whisper(to=", ".join(each.ref for each in chosen), discreet=True)
        ask = "Whisper to those who rolled what?" if ways else "No roll was a plain success."
        buttons = [Button(f"{outcome} or higher", call) for outcome, call in ways.items()]
        return Reply(md(ask), buttons=buttons, private=True)
