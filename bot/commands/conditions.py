"""/condition: asleep, prone, poisoned and the like."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from bot.core import roster
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Reply
from bot.core.text import join, lines, md, names_of, signed, small
from bot.services import clock, conditions, dice_reading, name_options, new_names
from bot.services.approval import needs_approval, require_approval
from bot.services.characters import ask_which, controlled, led_by_people, meant, refs
from bot.services.condition_words import STATUSES, options_in, people_in, without_bearer
from bot.services.counters import StepCounter
from bot.services.fights import in_fight
from bot.services.game import GAMES
from rules.conditions import (
    AIMING,
    ENDED_BY,
    HOLDS,
    IN_COVER,
    KNOWN,
    OUT,
    RECOVERED,
    STUNNED,
    apart,
    given,
    is_a_thing,
    label,
    predicate,
    read_duration,
    read_name,
    split_duration,
)
from rules.gear_lists import slips_for
from rules.names import MAX_TYPED, exact, find, fold, listed, pick, starting_with, suggest
from rules.new_names import CONDITION
from rules.refusal import Refusal
from rules.remarks import remark
from rules.score_line import read_names
from rules.sheet import Condition, Sheet
from storage.journal import Audience, Kind

_SPANS = ("1 turn", "3 turns", "1 minute", "10 minutes", "1 hour", "until morning")
_ENDED = re.compile(
    r"(?:(?:is )?(?:not|no longer)|isn['’]t|remove|end|cure|stops) (.+?)(?: any ?more)?",
    re.IGNORECASE,
)
_STEP = re.compile(r"([^,]{1,60}?) ?([-+][0-9]{1,2})")
_TEMPORARY_HP = re.compile(r"\+?([0-9]{1,3}) temp(?:orary)? (?:hp|hit points)", re.IGNORECASE)
_A_MODIFIER = re.compile(r"(?<!\w)[-+−] ?\d|\b(?:minus|bonus|penalty|(?:dis)?advantage)\b")
_HARM = re.compile(r"\b(?:damage|dmg)\b|\d.{0,12}(?:\b(?:per|each|every|a) |/)(?:round|turn)")


def _parts(what: str) -> list[str]:
    if not (names := [each for name in read_names(what) for each in apart(name)]):
        raise Refusal("Name a condition, such as prone.")
    return names


def _bearers(ctx: Context, who: str | None) -> list[AnyCharacter]:
    """A player may name anyone at the table, for the GM to approve."""
    if who and ctx.request.loose:
        ask_which(ctx, who)
    if not (who and needs_approval(ctx)):
        return controlled(ctx, who)
    return [
        roster.by_id(ctx, each.id)
        if roster.is_present(ctx, each)
        else roster.controlled(ctx, each.ref)
        for each in meant(ctx, who)
    ]


def _for_others(ctx: Context, chosen: list[AnyCharacter]) -> bool:
    return not all(roster.controls(ctx, each) for each in chosen)


def _store(ctx: Context, changes: list[tuple[AnyCharacter, Sheet[Any]]], reply: Reply) -> Reply:
    for character, sheet in changes:
        ctx.save(character.but(sheet=sheet))
    if len(changes) == 1:
        reply.data["conditions"] = list(changes[0][1].conditions)
    unseen = [each.offstage for each, _ in changes]
    if any(unseen) and not all(unseen):
        raise Refusal("Some of them are offstage. Name those apart, so that they stay unseen.")
    return ctx.announce(
        reply,
        kind=Kind.CHANGE,
        audience=Audience.BLIND if all(unseen) else Audience.PUBLIC,
        who=changes[0][0] if len(changes) == 1 else None,
        events=conditions.news(changes).events,
    )


@command(
    "condition add",
    examples=["/condition add prone who:Mira", '/condition add asleep who:Guard lasts:"3 turns"'],
)
class AddCondition(Command):
    """Make someone prone, asleep, poisoned or anything else, for a time or until it is removed."""

    what: Annotated[
        str,
        Option(
            "A condition, or any word",
            lambda *_: KNOWN,
            open_ended=True,
            in_turn=True,
            reads=new_names.reader(CONDITION, "what", for_whom=True),
        ),
    ]
    who: name_options.Several = None
    lasts: Annotated[
        str | None, Option("Such as 3 turns or 1 hour", lambda *_: _SPANS, open_ended=True)
    ] = None
    as_typed: bool = False  # it is no slip

    def run(self, ctx: Context) -> Reply | Self:
        if not self.lasts and (timed := split_duration(self.what)):
            return self.but(what=timed[0], lasts=timed[1])
        if not self.who and (options := options_in(ctx, self.what)):
            return self.but(**options)
        chosen = _bearers(ctx, self.who)
        if ctx.request.loose and (what := without_bearer(ctx, self.what, chosen)) != self.what:
            return self.but(what=what)
        free = all(GAMES[each.system].sheets.entries for each in chosen)
        named = dict(read_name(each, own_holds=free) for each in _parts(self.what))
        held = [name for each in chosen for name in each.sheet.conditions]
        borne = [*KNOWN, *held]
        if ending := self._ending(ctx, held):
            return run_now(ctx, RemoveCondition(what=ending, who=refs(chosen)))
        if not (misplaced := people_in(ctx, self.what) if ctx.request.loose else []):
            self._ask_about_slips(named, chosen)
        else:
            self._ask_who_else(ctx)
        if not self.as_typed and (extra := _TEMPORARY_HP.fullmatch(self.what)):
            count = StepCounter(name="Temp HP", value=f"+{extra[1]}", who=refs(chosen))
            keep = {f"Keep “{self.what}”": self.but(as_typed=True)}
            raise Ways(
                "That would be only a label. Count it?", {f"Temp HP +{extra[1]}": count} | keep
            )
        step = None if self.lasts else _STEP.fullmatch(self.what)
        if step and (exact(step[1], borne) or step[2][0] == "+"):
            self._ask_if_a_bonus(ctx, step[1], step[2], borne)
            return _stepped(ctx, chosen, read_name(step[1])[0], int(step[2]))
        if not (self.as_typed or exact(self.what, borne)):
            new_names.vet(ctx, self.what, CONDITION, [*misplaced, "dc"], players=False)
        lasts, working = dice_reading.rolled_in(ctx, self.lasts or "")
        lasting = read_duration(lasts, clock.now(ctx)) if lasts else Condition()
        added = {name: lasting.but(level=level) for name, level in named.items()}
        said = lines(*(conditions.sentence(chosen, label(*each)) for each in added.items()))
        # To give a binding condition again could shorten it.
        shortens = any(name in each.sheet.conditions for each in chosen for name in _binding(added))
        in_turn = in_fight(ctx, *chosen) and added.keys() & {IN_COVER, AIMING}
        if shortens or in_turn or _for_others(ctx, chosen):
            wish = md("{} proposes: {}", ctx.actor, said)
            require_approval(ctx, wish, who=refs(chosen), lasts=lasts or None)
        changes = []
        for character in chosen:
            sheet = character.sheet
            for name, condition in added.items():
                sheet = given(sheet, exact(name, sheet.conditions) or name, condition)
            changes.append((character, sheet))
        return _store(ctx, changes, Reply(lines(working, said, small(_effects(added)))))

    def _ending(self, ctx: Context, held: list[str]) -> str | None:
        """The condition that words such as `no longer prone` or `awake` put an end to."""
        if (ended := _ENDED.fullmatch(self.what)) and find(ended[1], [*KNOWN, *held], KNOWN):
            return ended[1]
        if ctx.request.loose and fold(self.what) in RECOVERED:
            ends = {f"End {it}": RemoveCondition(what=it, who=self.who) for it in held}
            raise Ways("What ends?", ends | {f"Keep “{self.what}”": self.but(as_typed=True)})
        return ENDED_BY.get(fold(self.what))

    def _ask_if_a_bonus(self, ctx: Context, name: str, step: str, borne: list[str]) -> None:
        """One has levels of exhaustion, but `blessed +1` may be meant to change rolls."""
        if ctx.request.loose and not (exact(name, borne) or is_a_thing(fold(name))):
            ask = f"A condition's number is its level, and changes no roll. Is {step} a level?"
            raise Ways(ask, {f"{name} {step[1:]}": self, f"Only “{name}”": self.but(what=name)})

    def _ask_who_else(self, ctx: Context) -> None:
        """Names with no commas, as in `Wren Hob blessed`, leave all but the first in `what`."""
        who, what = self.who, self.what[:MAX_TYPED]
        while who and (led := led_by_people(ctx, what.removeprefix("and "))):
            who, what = f"{who}, {led[0]}", led[1].removeprefix("are ")
        if who != self.who and not self.as_typed:
            ways = {f"{who}: {what}": self.but(who=who, what=what)}
            raise Ways("Who is that for?", ways | {f"Keep “{self.what}”": self.but(as_typed=True)})

    def _ask_about_slips(self, named: Mapping[str, int], chosen: list[AnyCharacter]) -> None:
        """`stuned` or `fast asleep` would be a label that does nothing."""
        for name in () if self.as_typed else named.keys() - {*KNOWN, *HOLDS}:
            words = [IN_COVER if word == "cover" else word for word in name.split()]
            close = slips_for(name, KNOWN) if name.isalpha() and len(name) > 4 else []
            if known := ", ".join([word for word in words if word in KNOWN] or close[:1]):
                mended = self.but(what=self.what.lower().replace(name, known))
                ways = {known: mended, f"Keep “{name}”": self.but(as_typed=True)}
                # The words that are dropped may have been meant to narrow a group.
                whom = f", for all {len(chosen)} of them" if chosen[1:] else ""
                raise Ways(f"“{name}” would be only a label. Did you mean {known}{whom}?", ways)


def _stepped(ctx: Context, chosen: list[AnyCharacter], name: str, by: int) -> Reply:
    """`exhaustion +1` moves each one's level, and keeps the time that is left. At 0 it ends."""
    in_turn = name in (IN_COVER, AIMING) and in_fight(ctx, *chosen)
    if _binding({name: by}) or in_turn or _for_others(ctx, chosen):
        wish = md("{} proposes for {}: {} {}", ctx.actor, names_of(chosen), name, signed(by))
        require_approval(ctx, wish, who=refs(chosen))
    changes, said = [], []
    for each in chosen:
        was = each.sheet.conditions.get(name)
        level = min((max(was.level, 1) if was else 0) + by, 99)
        if level > 0:
            now = (was or Condition()).but(level=level)
            changes.append((each, given(each.sheet, name, now)))
            said.append(conditions.sentence([each], label(name, now)))
        else:
            changes.append((each, each.sheet.rid_of(name)))
            said.append(md("**{}** {}.", each, predicate(name, ended=True)))
    return _store(ctx, changes, Reply(lines(*said)))


def _binding(names: Mapping[str, object]) -> list[str]:
    return [name for name in names if name in (*OUT, STUNNED, *HOLDS)]


def _effects(added: Mapping[str, Condition]) -> str:
    if added.keys() & set(STATUSES):
        return "That is only a label. Wounds decide who is down, and /damage deals them."
    if any(map(_HARM.search, added)):
        return "That is only a label, and changes no wounds. Use /damage or /heal each time."
    if any(re.search(r"\b(?:hp|hit points)$", name) for name in added):
        return "That is only a label. /counter keeps a number."
    if any(map(_A_MODIFIER.search, added)):
        return "That is only a label, and changes no roll. Add the modifier to each."
    if any(added[name].level for name in _binding(added)):
        remark("That number is a level. For a time, add its unit: 2 turns.")
    if added.keys() & set(OUT):
        return "House rule: out of the fight while it lasts."
    return "House rule: loses each turn, but still defends." if STUNNED in added else ""


def _borne(ctx: Context, _typed: str, options: Mapping[str, Any]) -> Offered:
    if options.get("who") or not ctx.is_gm:
        bearers = controlled(ctx, str(options.get("who") or ""))
    else:
        bearers = list(roster.affected(ctx))
    return list(dict.fromkeys(name for each in bearers for name in each.sheet.conditions))


def _only_bearer(ctx: Context, what: str) -> AnyCharacter | None:
    bearers = [each for each in roster.affected(ctx) if exact(what, each.sheet.conditions)]
    return bearers[0] if len(bearers) == 1 else None


@command("condition remove", examples=["/condition remove all who:Mira"])
class RemoveCondition(Command):
    """End a condition, or all of them. The GM approves the end of one that binds you."""

    what: Annotated[str, Option("Which condition, or all", _borne, open_ended=True)]
    who: name_options.Several = None

    def run(self, ctx: Context) -> Reply | Self:
        if not self.who and (options := options_in(ctx, self.what)):
            return self.but(**options)
        if ended := _ENDED.fullmatch(self.what):
            return self.but(what=ended[1])
        if over := ENDED_BY.get(fold(self.what)):
            return self.but(what=over)
        must_name = ctx.is_gm and not (self.who or roster.active_tag(ctx))
        if must_name and (led := led_by_people(ctx, self.what)):
            return self.but(who=led[0], what=led[1])
        if must_name and (only := _only_bearer(ctx, self.what)):
            return self.but(who=only.ref)
        chosen = controlled(ctx, self.who)
        borne = {name: it for each in chosen for name, it in each.sheet.conditions.items()}
        if fold(self.what) not in ("all", "everything"):
            has = listed(list(borne)) or "none"
            hint = f"{listed([each.name for each in chosen])}: {has}."
            parts = [self.what] if exact(self.what, borne) else _parts(self.what)
            named = dict((it, 0) if starting_with(it, borne) else read_name(it) for it in parts)
            if len(named) == 1:
                [(name, level)] = named.items()
                if name in borne and 0 < level < borne[name].level:
                    return _stepped(ctx, chosen, name, -level)
            gone = [name for name in named if not suggest(name, borne)]
            if 0 < len(gone) < len(named):
                remark(f"Nobody named was {listed(gone, 'or')}.")
                named = {name: 0 for name in named if name not in gone}
            ending = [pick(name, borne, "condition", hint) for name in named]
            borne = {name: borne[name] for name in ending}
        if _binding(borne):
            wish = md("{} would no longer be {}.", names_of(chosen), join(", ", borne))
            require_approval(ctx, wish, who=refs(chosen))
        changes = [(each, each.sheet.rid_of(*borne)) for each in chosen]
        if not borne:
            return Reply(md("There is no condition on {}.", names_of(chosen)), private=True)
        return _store(ctx, changes, Reply(conditions.news(changes).text))
