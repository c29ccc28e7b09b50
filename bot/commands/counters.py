"""/counter: ammunition, stress and clocks."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Self

from bot.commands.gear import DropGear
from bot.commands.money import Money
from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Pressed, Reply, joined, menus_of
from bot.core.text import bold, dotted, lines, md, small
from bot.services import characters, dice_reading, name_options, new_names
from bot.services.approval import require_approval
from bot.services.characters import audience_for
from bot.services.counters import Holder, shown
from bot.services.game import GAMES, table_game
from rules import counters
from rules.check_line import named_within
from rules.hauls import PURSE
from rules.names import Name, exact, find, fold, matching, pick, resembling, starting_with
from rules.new_names import COUNTER, SECRECY
from rules.quantities import is_plural
from rules.refusal import Refusal, Unclear
from rules.remarks import passed_over, remark
from rules.sheet import Counter
from rules.short_forms import TEMPORARY_HP, in_either_form, other_forms
from storage.journal import Audience, Kind

_TABLE = "table"
_EVERYONE = ("everyone", "everybody")
_HEALTH = ("hp", "hit points", "health", "wounds")


def _is_the_table(ctx: Context, who: str) -> bool:
    return ctx.table is not None and fold(who).removeprefix("the ") == _TABLE


def _owners(ctx: Context, who: str | None) -> list[AnyCharacter | None]:
    """Whose counters may be meant. A new one goes to the first; None is the table."""
    if who and _is_the_table(ctx, who):
        return [None]
    if who or ctx.table is None:
        return [*characters.controlled(ctx, who)]
    if roster.active_tag(ctx) is None:
        return [None]
    own = roster.controlled(ctx, None)
    return [None, own] if ctx.is_gm else [own, None]


def _holders(ctx: Context, owners: list[AnyCharacter | None]) -> list[Holder]:
    """For a GM the hidden come first, so that a namesake never draws a change into the open."""
    kinds = (True, False) if ctx.is_gm else (False,)
    return [Holder(owner, hidden) for hidden in kinds for owner in owners]


def _countable(owners: list[AnyCharacter | None]) -> dict[str, Holder]:
    """On a sheet of anything at all, a score such as Coin 2 may be something to count."""
    free = [c for c in owners if c and GAMES[c.system].sheets.entries]
    return {n: Holder(c) for c in free for n, it in c.sheet.current_scores().items() if it >= 0}


def _names(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    holders = _holders(ctx, _owners(ctx, str(given.get("who") or "").strip() or None))
    return list(dict.fromkeys(name for holder in holders for name in holder.counters(ctx)))


def _is_held(ctx: Context, typed: str, who: str | None) -> bool:
    """Whether `typed` is a value for something that they already count, or could."""
    with suppress(Refusal):
        owners = _owners(ctx, who)
        held = [*_countable(owners), *(n for h in _holders(ctx, owners) for n in h.counters(ctx))]
        both = counters.name_and_value(typed, held)
        return bool(both and in_either_form(both[0], held))
    return False


def _meant_for(ctx: Context, who: str, typed: str) -> str | None:
    """`Mira Luck 3` starts a counter of a player's, but `Goblin alarm 0/4` may be one name."""
    if _is_held(ctx, typed, who):
        return who
    if ctx.table is None or fold(who) == "the" or not counters.name_and_value(typed, ()):
        return None
    if fold(who) in _EVERYONE:
        return "party"
    players = (f"{fold(each.name)} " for each in roster.party_tags(ctx))
    return who if any(name.startswith(f"{fold(who)} ") for name in players) else None


def _whose(ctx: Context, typed: str, given: Mapping[str, Any]) -> Offered:
    return [*name_options.controllable(ctx, typed, given), *([_TABLE] if ctx.table else [])]


@command("counter", examples=["/counter Arrows 12/30 who:Mira", "/counter Alarm 0/4 hidden:true"])
class Count(Command):
    """Keep count of ammunition, stress or a clock, on a character or the table."""

    name: Annotated[
        Name | None,
        Option(
            "What is counted",
            _names,
            open_ended=True,
            bare="list them",
            in_turn=True,
            reads=new_names.reader(COUNTER, "name", for_whom=True),
        ),
    ] = None
    value: Annotated[str | None, Option("12/30, 12, +1 or -3; or full, or remove")] = None
    who: Annotated[
        str | None, Option("Whose: names, party or table; yours if left out", _whose)
    ] = None
    hidden: Annotated[bool | None, Option("GM: keep it from the players, or show it")] = None
    among_hidden: bool | None = None  # a button's counter is never a namesake

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return True  # whether the counter is hidden cannot be told from what was typed

    def run(self, ctx: Context) -> Reply | Self:
        if self.hidden is not None:
            ctx.require_gm("hide a counter, or show one")
        line = "" if self.who or self.value else self.name or ""
        led = characters.led_by_people(ctx, line)  # Jack Sanity -2
        if led and (who := _meant_for(ctx, *led)) and not _is_held(ctx, line, None):
            return self.but(who=who, name=led[1])
        owners = _owners(ctx, self.who)
        if not (self.who and self.name and owners[1:]):
            return self._count(ctx, owners)
        replies = sorted((self._count(ctx, [each]) for each in owners), key=lambda it: it.private)
        ctx.called_on.clear()  # those offstage are named to the GM alone
        return joined(Reply(reply.text, reply.private) for reply in replies)

    def _count(self, ctx: Context, owners: list[AnyCharacter | None]) -> Reply:
        holders = [h for h in _holders(ctx, owners) if self.among_hidden in (None, h.hidden)]
        if self.name is None:
            return _listing(ctx, holders)
        held = {name: holder for holder in holders[::-1] for name in holder.counters(ctx)}
        scores = _countable(owners) if self.hidden is None and not self.among_hidden else {}
        held = scores | held
        name = in_either_form(self.name, held) or self.name
        if self.value is None and name not in held and (meant := self._spelt_out(ctx, name, held)):
            return run_now(ctx, meant) if meant.who != self.who else meant._count(ctx, owners)
        alike = starting_with(name, held) or resembling(name, held)
        if self.among_hidden is not None and name not in held:
            raise Refusal("That counter is no longer there.")
        lowers = held and counters.is_step(self.value or "", "-")  # which no new counter can be
        if lowers and ctx.request.loose and not alike and (own := owners[0]):
            _ask_if_carried(own, name, self.value or "")
        if self.value is None or lowers or (alike and counters.is_step(self.value)):
            name = pick(name, held, "counter", "" if held else "Give it a value to start it.")
        holder = next((h for h in holders if exact(name, h.counters(ctx))), None)
        holder = holder or scores.get(name) or Holder(owners[0], bool(self.hidden))
        name = exact(name, holder.counters(ctx)) or name
        before = holder.counters(ctx).get(name)
        if before is None and name in scores and holder.character:
            before = Counter(value=holder.character.sheet.current_scores()[name])
        if before is None and fold(name) not in TEMPORARY_HP:
            npcs = (word for npc in roster.npcs(ctx) for word in npc.name.split()[:1])
            new_names.vet(ctx, name, COUNTER, [*held, *npcs])
            self._ask_if_kept_elsewhere(ctx, name, held)
        _say_if_a_twin(name, holder.counters(ctx))
        if self.value is None and self.hidden is None:
            return _reading(holder, name, before, before, private=True)
        step, working = dice_reading.rolled_in(ctx, self.value or "")
        after = counters.changed(name, before, step) if step else before
        if holder.character is None:
            wish = md("{} would change **{}**: {}.", ctx.actor, name, self.value or "")
            require_approval(ctx, wish, who=_TABLE, name=name, among_hidden=before and False)
        if self.hidden not in (None, holder.hidden):
            holder.keep(ctx, name, None)
            holder, before = holder._replace(hidden=not holder.hidden), None
            name = exact(name, holder.counters(ctx)) or name
        holder = holder.keep(ctx, name, after)
        audience = audience_for(holder.character) if holder.character else Audience.PUBLIC
        reply = _reading(holder, name, before, after)
        reply.text = dotted(reply.text, working)
        return ctx.announce(
            reply,
            kind=Kind.CHANGE,
            audience=Audience.BLIND if holder.hidden else audience,
            who=holder.character,
        )

    def _ask_if_kept_elsewhere(self, ctx: Context, name: str, held: Collection[str]) -> None:
        """A counter called gold or HP would move neither the purse nor the wounds."""
        if not (ctx.request.loose and ctx.table and self.value):
            return
        game = table_game(ctx)
        keep: dict[str, Command] = {"Count it apart": self.but(name=name)}
        if fuller := counters.held_as(name, held):
            ways = {f"{fuller} {self.value}": self.but(name=fuller)}
            raise Ways(f"Is that {fuller}?", ways | keep)
        party = () if self.who or roster.active_tag(ctx) else roster.party(ctx)
        if having := [
            it
            for it in party
            if in_either_form(name, it.sheet.current_scores() | {**it.sheet.counters})
        ]:
            theirs = {it.name: self.but(name=name, who=it.ref) for it in having}
            theirs = {"The party": self.but(name=name, who="party"), **theirs}
            raise Ways(f"Whose {name} is that?", theirs | keep)
        if exact(name, [*PURSE, *game.gear.currency]):
            pay = {f"Money {self.value}": Money(amount=self.value, who=self.who)}
            raise Ways("Money is kept in each character's purse.", pay | keep)
        if exact(name, _HEALTH) and not game.sheets.entries:
            raise Ways("Health is on each sheet, and /damage and /heal change it.", keep)

    def _spelt_out(self, ctx: Context, typed: str, held: Collection[str]) -> Self | None:
        """With the value, and any owner, that were typed after the name."""
        both = counters.name_and_value(typed, held)
        if both and (name := in_either_form(both[0], held) or find(both[0], held)):
            return self.but(name=name, value=both[1])
        more = None if both else counters.with_words_after(typed)
        if more and not self.who and characters.are_people(ctx, more[2]):
            who = "party" if fold(more[2]) in _EVERYONE else more[2]
            return self.but(name=more[0], value=more[1], who=who)
        if more and fold(more[2]) in ("each", "apiece") and (self.who or ctx.is_gm):
            return self.but(name=more[0], value=more[1], who=self.who or "party")
        if more and more[2] in SECRECY and ctx.is_gm:
            return self.but(name=more[0], value=more[1], hidden=True)
        if more and in_either_form(more[0], held) and more[1][0] in "+-":
            people = any(characters.are_people(ctx, it) for it in more[2].split() if it != "the")
            unit = " " not in more[2] and is_plural(more[2])
            if not (people or unit or find(more[2], held)):
                passed_over(more[2])
                return self.but(name=more[0], value=more[1])
        if both and fold(both[0]) in TEMPORARY_HP:
            return self.but(name=both[0], value=both[1])
        if ctx.request.loose and (about := named_within(typed, partial(find, names=held))):
            raise self._ask_what_changes(about[0], typed, both)
        if more:
            name, value, rest = more
            ways = [f"{name} {value}", f"{name} {rest} {value}"]
            raise Unclear(f"Is “{rest}” part of the counter's name?", typed, ways)
        return self.but(name=both[0], value=both[1]) if both else None

    def _ask_what_changes(self, name: str, typed: str, new: tuple[str, str] | None) -> Ways:
        """Other words round a counter's name are likelier an order than another counter."""
        figures = re.findall(r"\b\d{1,9}\b", typed.replace(name, ""))[-1:]
        values = [sign + each for each in figures for sign in ("+", "-", "")]
        ways = {
            f"{name} {value if value[0] in '+-' else f'to {value}'}": self.but(
                name=name, value=value
            )
            for value in values or ("+1", "-1", "0", "full")
        }
        ways |= {f"A new counter, {new[0]}": self.but(name=new[0], value=new[1])} if new else {}
        return Ways(f"What happens to {name}?", ways)


def _ask_if_carried(owner: AnyCharacter, name: str, step: str) -> None:
    if (item := find(name, [it.name for it in owner.sheet.items])) and step[1:].isdecimal():
        drop = DropGear(item=f"{step[1:]} {item}", who=owner.ref)
        raise Ways(f"{item} is gear, and no counter.", {f"Use up {step[1:]}": drop})


def _say_if_a_twin(name: str, held: Mapping[str, Counter]) -> None:
    if name not in held:
        alike = matching(name, held, {each: other_forms(each) for each in held})
        if alike := alike or resembling(name, held):
            remark(f"{name} is new, beside {alike[0]}.")


def _button(label: str, holder: Holder, name: str, value: str | None) -> Button:
    who = holder.character.ref if holder.character else _TABLE
    return Button(label, Count(name=name, value=value, who=who, among_hidden=holder.hidden))


def _reading(
    holder: Holder, name: str, was: Counter | None, now: Counter | None, *, private: bool = False
) -> Reply:
    owner = bold(holder.character) if holder.character else None
    if now is None:
        return Reply(dotted(owner, md("{} is no longer counted.", name)), pressed=Pressed.REPLACE)
    moved = md("was {}", f"{was.value:,}") if was and was.value != now.value else None
    end = "empty" if moved and not now.value else "full" if now.value == now.most else None
    steps = {"−1": "-1", "+1": "+1"} | ({"Fill": "full"} if now.most else {})
    return Reply(
        dotted(owner, md("{} **{}**", name, counters.figure(now)), moved, end),
        buttons=[_button(label, holder, name, step) for label, step in steps.items()],
        private=private,
        pressed=Pressed.REPLACE,
        data={"value": now.value, "most": now.most},
    )


def _listing(ctx: Context, holders: list[Holder]) -> Reply:
    owners = [holder.character for holder in holders if not holder.hidden]
    found = [(owner, said) for owner in owners if (said := shown(ctx, owner, to_gm=True))]
    picks = [_button(name, h, name, None) for h in holders for name in h.counters(ctx)]
    return Reply(
        lines(*(md("**{}** {}", owner or "The table", said) for owner, said in found))
        or lines("No counters yet.", small(md("Start one: `/counter name:Arrows value:12/30`"))),
        menus=menus_of("Change one", picks),
        private=True,
    )
