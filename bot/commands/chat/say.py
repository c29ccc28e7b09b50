"""/say: speaking as a character."""

import re
from collections.abc import Mapping
from itertools import takewhile
from typing import Annotated, Any, Self

from bot.commands.chat.inline_rolls import roll_inline
from bot.core import roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.option_words import vocabulary
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Blank, Form, Reply, Speech
from bot.core.text import markdown, md, printable
from bot.services import name_options
from bot.services.chat.lines import Line, record
from rules.names import MAX_NAME, Name, exact, fold, starting_with
from rules.refusal import Refusal
from storage.journal import Kind

NARRATOR = "Narrator"
_AS_SOMEONE = re.compile(r"([Aa]s )?((?:[\w'’-]{1,18} ){0,2}[\w'’-]{1,18}): +(\S.*)", re.DOTALL)
_QUOTED = re.compile(r'(?:says,? )?["“]([^"“”]+)["”]')


def _voices(ctx: Context, typed: str, given: Mapping[str, Any]) -> list[str]:
    return ([NARRATOR] if ctx.is_gm else []) + name_options.controllable(ctx, typed, given)


@command(
    "say",
    access=Access.TABLE,
    examples=["/say Who goes there?", "/say Halt! who:Guard", "/say Ale? name:Innkeeper"],
)
class Say(Command):
    """Speak as your character, with their name and portrait."""

    words: Annotated[
        str | None,
        Option("What is said", bare="open a box for more, with line breaks", verbatim=True),
    ] = None
    who: Annotated[str | None, Option("Who says it; yours, or for a GM the narrator", _voices)] = (
        None
    )
    name: Annotated[Name | None, Option("GM: speak as someone who has no sheet")] = None
    written: bool = False  # in the form

    def run(self, ctx: Context) -> Reply | Self:
        runs_on = self.who and not self.words and self.who.count(" ") > 3
        if runs_on and ctx.is_gm and not name_options.is_someone(ctx, self.who or ""):
            return self.but(who=None, words=f"as {self.who}")
        if not ctx.actor.may_speak:
            raise Refusal("You are not allowed to send messages here.")
        line, name, portrait = self._voice(ctx)
        if not line.words:
            return self._form(name)
        record(ctx, line)
        said = markdown(line.words)
        # A heading, a quotation or a code block has to start its line.
        plain = md("**{}:** {}" if line.words[0] not in "#>`-" else "**{}:**\n{}", name, said)
        rolls = roll_inline(ctx, line.words)
        speech = Speech(name, portrait, line.words)
        return Reply(plain, speech=speech, then=[rolls] if rolls.text else [], data=rolls.data)

    def _voice(self, ctx: Context) -> tuple[Line, str, str | None]:
        words = printable(self.words or "").strip()
        if self.name:
            ctx.require_gm("speak under any name")
            if self.who:
                raise Refusal("Give either “who” or “name”, not both.")
            return Line(words, speaker=self.name), self.name, None
        narrates = fold(self.who) == fold(NARRATOR) if self.who else not roster.active(ctx)
        if ctx.is_gm and not self.who and (voice := _AS_SOMEONE.fullmatch(words)):
            said_as, name, rest = voice.groups()
            has_sheet = name_options.is_someone(ctx, name)
            if said_as and has_sheet:
                return self.but(who=name, words=rest)._voice(ctx)
            near = roster.at_hand(ctx)
            if has_sheet and not exact(name, near) and len(alike := starting_with(name, near)) > 1:
                ways = {f"As {it}": self.but(who=it, words=rest) for it in alike}
                raise Ways("Who says it?", ways | {"As typed": self._as_typed(ctx, narrates)})
            # `The sign reads:` names nobody, and `straight_on` has asked about those with sheets.
            like_a_name = name[0].isalpha() and all(word[0].isupper() for word in name.split()[1:])
            if said_as or (like_a_name and not has_sheet):
                raise self._ask_who(ctx, name, self.but(name=name, words=rest), narrates)
        if ctx.is_gm and not self.who and (spoken := self._by_an_npc(ctx, words, narrates)):
            return spoken._voice(ctx)
        if ctx.is_gm and narrates:
            return Line(words, kind=Kind.NARRATION), NARRATOR, None
        character = roster.controlled(ctx, self.who)
        return Line(words, speaker=character), character.name, character.portrait

    def _by_an_npc(self, ctx: Context, words: str, narrates: bool) -> Self | None:
        """`Rusk "Halt!"` or `as Rusk Halt!`, but not `As Rusk turns, the door opens`."""
        said_as = words[:3] if words[:3].lower() == "as " else ""
        parts = words.removeprefix(said_as).split(" ", 4)
        npcs = vocabulary([npc.name for npc in roster.npcs(ctx)])
        for end in range(len(parts) - 1, 0, -1):
            if not (name := npcs.get(fold(" ".join(parts[:end])).rstrip(",").removeprefix("the "))):
                continue
            rest = " ".join(parts[end:])
            quoted = _QUOTED.fullmatch(rest)
            spoken = self.but(who=name, words=quoted[1] if quoted else rest)
            if quoted or (said_as == "as " and rest[:1].isupper()):
                return spoken
            if said_as == "as " or (said_as and rest[:1].isupper()):
                raise self._ask_who(ctx, name, spoken, narrates)
            break
        if said_as == "as " and (capitals := list(takewhile(str.istitle, parts[:-1]))):
            ways = {  # the speech begins with a capital too
                f"As {' '.join(parts[:n])}": self.but(
                    name=" ".join(parts[:n])[:MAX_NAME], words=" ".join(parts[n:])
                )
                for n in range(1, len(capitals) + 1)
            }
            raise Ways("Who says it?", ways | {"As typed": self._as_typed(ctx, narrates)})
        return None

    def _ask_who(self, ctx: Context, name: str, spoken: Self, narrates: bool) -> Ways:
        ways = {f"As {name}": spoken, "As typed": self._as_typed(ctx, narrates)}
        return Ways(f"Is “{name}” who says it?", ways)

    def _as_typed(self, ctx: Context, narrates: bool) -> Self:
        return self.but(who=NARRATOR if narrates else roster.find_tag(ctx, None).ref)

    def _form(self, name: str) -> Reply:
        if self.written:
            raise Refusal("There was nothing to say.")
        again = self.but(written=True)
        return Reply(form=Form(name, again, [Blank("words", "What is said", long=True)]))
