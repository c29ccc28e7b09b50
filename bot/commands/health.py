"""/damage and /heal."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self

from bot.core import roster
from bot.core.audience import veiled
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.events import Event, Healed, Hurt
from bot.core.invocation import run_now
from bot.core.option_words import FIGURE
from bot.core.options import Offered, Option
from bot.core.references import claimed
from bot.core.refusals import Ways, refused
from bot.core.reply import Button, Reply, Tone, joined
from bot.core.seating import Someone
from bot.core.text import Text, dotted, markdown, md, names_of, own_words
from bot.services import characters, dice_reading, name_options
from bot.services.approval import needs_approval, require_approval
from bot.services.characters import Change, announce_changes
from bot.services.counters import StepCounter
from bot.services.dice_working import Plan
from bot.services.fights import fight_here
from bot.services.game import GAMES
from bot.services.results import health, health_word, with_health_data
from rules.amount_labels import other_amounts, speaks_of_armour
from rules.conditions import named_in
from rules.dice.echo import formula
from rules.dice.parser import parse
from rules.dice.tree import Chain, Roll, pools_in
from rules.names import exact, find, fold, resembling
from rules.refusal import Misspelt, Refusal
from rules.remarks import remark
from rules.sheet import MAX_WOUNDS, Item, Sheet, Status
from rules.short_forms import TEMPORARY_HP, in_either_form
from storage.journal import Audience

_HALF = re.compile(r"^half (?:of )?([-+\dd ]*\d)", re.IGNORECASE)
_HALF_HEALTH = re.compile(
    r"half(?: of)?(?: their| my| your)?(?: max(?:imum)?)?(?: hp| hit points| health)?",
    re.IGNORECASE,
)
_LESS_ARMOUR = re.compile(r",? \(?(?:minus|less|before|-) ?(?:their )?armou?r\)?$", re.IGNORECASE)
_TO_WHOM = re.compile(r"(?:each )?(?:to|on|and) (.+)|(.+) (?:too|as well)", re.IGNORECASE)
_APIECE = re.compile(r"(?:each|apiece)\b(?! (?:round|turn|hour|day)),? ?", re.IGNORECASE)
_REPEATS = re.compile(r"\b(?:per|a|each|every|for \w+) (?:round|turn|hour|day)s?\b", re.IGNORECASE)
_DOSES = re.compile(r"(?:healing )?potions|hit di[c]?e|hd\b")  # a count, and not an amount
_NOT_WOUNDS = ("Fatigue", "Stress", "Strain", "Sanity", "Temp HP")
_AROUND_A_NAME = re.compile(
    r"^(?:points? )?(?:of|to|from|on) (?:(?:the|my|his|her|their) )?| (?:damage|dmg|loss|points?)$",
    re.IGNORECASE,
)
_HALVED = re.compile(
    r"^([-+\dd ]*\d)((?: [a-z]+)*?)(?<! for)(?<! or),? \(?(?:halved|half)\)?$", re.IGNORECASE
)
_TO_FULL = re.compile(
    r"(?:^| )(?:all|fully|(?:(?:back |up )?to )?(?:full|max)(?: hp| health)?)$", re.IGNORECASE
)


def _own_amount(ctx: Context, _typed: str, given: Mapping[str, Any]) -> list[str]:
    """Discord puts the 1d6 of `/heal 1d6` in “who”, and will not send it without an amount."""
    who = str(given.get("who", ""))
    return [who] if _is_own_amount(ctx, who) else []


@command("damage", examples=["/damage who:Guard amount:3", "/damage party amount:1d6 armour:true"])
class Damage(Command):
    """Wound one character or several. Dice are rolled once for them all."""

    who: Annotated[str, Option("Who: names, or party", name_options.some_or_all, in_turn=True)]
    amount: Annotated[
        int | str, Option("How much: a number, or dice such as 2d6", _own_amount, open_ended=True)
    ]
    armour: Annotated[bool, Option("Take off what their armour stops")] = False

    def run(self, ctx: Context) -> Reply | Self:
        if f"{self.who} ".startswith(f"{self.amount} ") and _is_own_amount(ctx, self.who):
            return self.but(who=roster.controlled(ctx, None).ref, amount=self.who)
        if (less := _LESS_ARMOUR.sub("", str(self.amount))) != str(self.amount):
            return self.but(amount=less, armour=True)
        characters.ask_which(ctx, self.who)
        foes = characters.meant(ctx, self.who) if needs_approval(ctx) else []
        if foes and all(each.is_npc for each in foes):
            _ask_how_much(ctx, self, _plan(self.amount))  # a slip is the player's to mend
            asked_for = own_words(ctx.actor, str(self.amount))
            less = ", less armour" * self.armour
            wish = md("{} would wound {} by **{}**{}.", ctx.actor, names_of(foes), asked_for, less)
            require_approval(ctx, wish, who=", ".join(each.ref for each in foes))
        victims = characters.controlled(ctx, self.who)
        plan = _plan(self.amount)
        if asked := _which_track(self, victims, plan):
            return asked
        _vet_label(ctx, plan, victims)
        _ask_how_much(ctx, self, plan)
        [roll] = plan.rolls
        if victims[1:] and pools_in(roll.term) and _APIECE.match(roll.label):
            dice = formula(replace(roll, label=_APIECE.sub("", roll.label)))
            return joined(run_now(ctx, self.but(who=each.ref, amount=dice)) for each in victims)
        amount, working = _rolled(ctx, plan)
        return _announce(ctx, [self._hurt(ctx, each, amount) for each in victims], working)

    def _hurt(self, ctx: Context, victim: AnyCharacter, amount: int) -> Change:
        stops = GAMES[victim.system].gear.stops(ctx, victim.sheet) if self.armour else 0
        dealt = max(amount - stops, 0)
        sheet = victim.sheet.hurt(dealt) if dealt else victim.sheet
        takes = md("takes **{}** damage", dealt)
        if self.armour:
            stopped = md("{} (armour stops {})", takes, amount - dealt)
            takes = veiled(victim, stopped, md("is hit for **{}**, before armour", amount))
        for name, counter in sheet.counters.items():
            if counter != victim.sheet.counters.get(name):
                takes = veiled(victim, md("{} ({} is now {})", takes, name, counter.value), takes)
        events = [Hurt(victim, sheet.fall_since(victim.sheet))] if dealt else []
        return _change(ctx, victim, sheet, takes, events)


def _which_track(asked: "Damage | Heal", victims: list[AnyCharacter], plan: Plan) -> Reply | None:
    """`2 stress` or `2 STR` names a number that this does not move, which may run either way."""
    [roll] = plan.rolls
    label = _AROUND_A_NAME.sub("", roll.label)
    if any(in_either_form(label, _health_track(each)) for each in victims):
        return None
    if speaks_of_armour(label) and isinstance(roll.term, Chain):  # d6 - 1 armour
        return None
    forms = (label, f"{label} HP") if roll.label.lower().startswith(("to ", "on ")) else (label,)
    held = (in_either_form(form, _countable(c)) for form in forms for c in victims)
    name = next(filter(None, held), None)
    if name is None and any(exact("Stress", _health_track(each)) for each in victims):
        name = exact(label, ("Harm", "Wounds"))
    if name is None and not any(fold(label) in fold(c.sheet.health_figures) for c in victims):
        name = find(label, _NOT_WOUNDS, {"Temp HP": ("temp", *TEMPORARY_HP)})
    if name is None:
        return None
    who, amount = characters.refs(victims), formula(replace(roll, label=""))
    action = "damage" if isinstance(asked, Damage) else "healing"
    reply = refused(f"{name} is a counter, which {action} does not move. Change it instead?")
    steps = (StepCounter(name=name, value=sign + amount, who=who) for sign in "+-")
    reply.buttons = [Button(f"{name} {step.value}", step, Tone.MAIN, once=True) for step in steps]
    for track in _health_track(victims[0]):
        reply.buttons = [*reply.buttons, Button(track, asked.but(amount=amount), once=True)]
    return reply


def _health_track(character: AnyCharacter) -> list[str]:
    return [name for name in character.sheet.all_counters() if name not in character.sheet.counters]


def _countable(character: AnyCharacter) -> Mapping[str, object]:
    """On a sheet of anything at all, a score may be worn down too."""
    sheet = character.sheet
    return sheet.current_scores() if GAMES[character.system].sheets.entries else sheet.counters


def _vet_label(
    ctx: Context, plan: Plan, subjects: list[AnyCharacter], *, healing: bool = False
) -> None:
    """Words after an amount are a label. Some would be taken for an instruction."""
    label = plan.rolls[0].label
    if (whom := _TO_WHOM.fullmatch(label)) and characters.are_people(ctx, whom[1] or whom[2]):
        others = characters.meant(ctx, whom[1] or whom[2])
        if {it.id for it in others} - {it.id for it in subjects}:
            ask = f"“{label}” would be only a label. Put everyone that it is for in “who”."
            raise Refusal(ask)
    elif not healing and re.match(r"heal", label, re.IGNORECASE):
        amount = formula(replace(plan.rolls[0], label=""))
        who = characters.refs(subjects)
        ways = {f"Heal {amount}": Heal(who=who, amount=amount)}
        raise Ways("Is that healing?", ways | {f"Damage {amount}": Damage(who=who, amount=amount)})
    elif _REPEATS.search(label):
        remark(f"“{label}” is only a label, so this happens once.")
    elif (
        re.search(r"\d" if healing else r"\bheal|\d", label, re.IGNORECASE)
        or named_in(label)
        or any(
            in_either_form(label, each.sheet.current_scores())
            for each in subjects
            if not each.is_npc
        )
    ):
        remark(f"“{label}” is only a label, and changes nothing else.")


def _ask_how_much(ctx: Context, asked: "Damage | Heal", plan: Plan) -> None:
    """A label that may change the amount, such as `resisted`, is not passed over."""
    [roll] = plan.rolls
    amount, label = formula(replace(roll, label="")), fold(roll.label)
    ways = {it: asked.but(amount=it) for it in other_amounts(roll, roster.at_hand(ctx))}
    if isinstance(asked, Damage) and not asked.armour and speaks_of_armour(label):
        ways[f"{amount}, less armour"] = asked.but(amount=amount, armour=True)
    if ways or (amount.isdecimal() and _DOSES.match(label)):
        ask = f"“{roll.label}” may change the amount. How much is it? Give a number, or dice."
        raise Ways(ask, ways | {f"Just {amount}": asked.but(amount=amount)})


def _is_companion(ctx: Context, character: Someone) -> bool:
    """Whether this is a player's character at the open table."""
    return ctx.table is not None and not character.is_npc and roster.is_present(ctx, character)


def _patients(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    near = roster.at_hand(ctx).items()
    names = [name for name, c in near if roster.controls(ctx, c) or _is_companion(ctx, c)]
    return name_options.list_suggestions(typed, names + ["Party"] * bool(ctx.table))


def _is_own_amount(ctx: Context, who: str) -> bool:
    """`1d6` or `1d6 potion`, but not `1d6 Tom` or a slip for it."""
    if not (figure := FIGURE.match(who)) or name_options.is_someone(ctx, who):
        return False
    words = re.findall(r"\w+", fold(who[figure.end() :]))[:8]
    parts = [part for name in roster.at_hand(ctx) for part in name.split()] if words else []
    return not any(
        word in ("to", "on", "for") or resembling(word, parts) or characters.are_people(ctx, word)
        for word in words
    )


def _own_amount_or_all(ctx: Context, typed: str, given: Mapping[str, Any]) -> list[str]:
    who = str(given.get("who", ""))[1:]
    share = ["half"] if _HALF_HEALTH.search(who) else ["all"] * bool(_TO_FULL.search(who))
    return _own_amount(ctx, typed, given) or share


@command("heal", examples=["/heal who:Guard amount:2", "/heal party amount:all"])
class Heal(Command):
    """Take wounds off characters. In a fight, or for anyone else's, the GM approves."""

    who: Annotated[str, Option("Who: names, or party", _patients, in_turn=True)]
    amount: Annotated[
        int | str,
        Option("How much: a number, dice such as 1d6, or all", _own_amount_or_all, open_ended=True),
    ]
    healer: int | None = None  # whose player asked for it

    def run(self, ctx: Context) -> Reply | Self:
        if f"{self.who} ".startswith(f"{self.amount} ") and _is_own_amount(ctx, self.who):
            return self.but(who=roster.controlled(ctx, None).ref, amount=self.who)
        wholly = _TO_FULL.fullmatch(str(self.amount))
        share = _HALF_HEALTH if self.amount == "half" else _TO_FULL if wholly else None
        whom = share.sub("", self.who).strip() if share else ""
        if whom not in ("", self.who) and not name_options.is_someone(ctx, self.who):
            return self.but(who=whom)
        named = [roster.by_id(ctx, each.id) for each in characters.meant(ctx, self.who)]
        named = [c if roster.is_present(ctx, c) else roster.controlled(ctx, c.ref) for c in named]
        halfway = _HALF_HEALTH.fullmatch(str(self.amount))
        if halfway and not all(each.sheet.max_health for each in named):
            raise Refusal("Not everyone has a maximum to take half of. Give a number, or dice.")
        medic = roster.by_id(ctx, self.healer) if self.healer else roster.active(ctx)
        spelt = self.amount
        try:
            plan = _plan(MAX_WOUNDS if wholly or halfway else self.amount)
        except Misspelt:  # a spell on the healer's sheet, or dice and a score
            if medic is None or medic.is_npc:
                raise
            plan = _only(dice_reading.read(ctx, str(self.amount), medic).rolls)
            spelt = plan.spelling(str(spelt))
        if question := _which_track(self, named, plan):
            return question
        _vet_label(ctx, plan, named, healing=True)
        _ask_how_much(ctx, self, plan)
        own = all(each.owner == ctx.actor.id for each in named)
        if not (patients := [each for each in named if each.sheet.wounds]):
            raise Refusal(
                f"{named[0].name if len(named) == 1 else 'The group'} has no wounds to heal."
            )
        if not own or ctx.visit or fight_here(ctx):
            asked = own_words(ctx.actor, str(spelt))
            wish = md("{} would heal {} by **{}**.", medic or ctx.actor, names_of(patients), asked)
            who = characters.refs(patients)
            require_approval(ctx, wish, who=who, amount=spelt, healer=medic and medic.id)
        amount, working = _rolled(ctx, plan)
        amounts = [(each.sheet.max_health or 0) // 2 if halfway else amount for each in patients]
        return _announce(ctx, [*map(partial(self._healed, ctx), patients, amounts)], working)

    def _healed(self, ctx: Context, patient: AnyCharacter, amount: int) -> Change:
        sheet = patient.sheet.healed(amount)
        heals = veiled(
            patient, md("heals **{}**", patient.sheet.wounds - sheet.wounds), "is healed"
        )
        healer = ctx.tag(self.healer) if self.healer and self.healer != patient.id else None
        return _change(ctx, patient, sheet, heals, [Healed(patient, healer)] if amount else [])


def _plan(amount: int | str) -> Plan:
    return _only(parse(_HALVED.sub(r"(\1)/2\2", _HALF.sub(r"(\1)/2", str(amount)))))


def _only(rolls: tuple[Roll, ...]) -> Plan:
    if len(rolls) > 1 or rolls[0].repeats > 1 or rolls[0].comparison:
        raise Refusal("Give one amount: a number, or dice such as 2d6+1.")
    return Plan(rolls)


def _rolled(ctx: Context, plan: Plan) -> tuple[int, Text | None]:
    """The amount, and its working if it was more than a bare number."""
    if fold(plan.rolls[0].label) in ("hp", "hit points", "hit point", "wound", "wounds"):
        plan = Plan((replace(plan.rolls[0], label=""),))  # it is only the unit
    [result] = results = plan.roll(ctx.dice)
    if result.total > MAX_WOUNDS or (result.total < 1 and not result.pools):
        raise Refusal(f"“amount” must be at least 1, and at most {MAX_WOUNDS:,}.")
    working = markdown(claimed(plan.worked(results), ctx.actor.id))
    return max(result.total, 0), None if plan.echo == str(result.total) else working


def _change(
    ctx: Context, character: AnyCharacter, sheet: Sheet[Item], what: Text, events: Sequence[Event]
) -> Change:
    brief, after = md("**{}** {}", character, what), ctx.save(character.but(sheet=sheet))
    state: Text | str = health(after)
    if not sheet.max_health and sheet.status is Status.OK and sheet.wounds > character.sheet.wounds:
        in_all = md("{} in all", sheet.wounds) if character.sheet.wounds else health_word(sheet)
        state = veiled(after, in_all, health_word(sheet))
    return Change(after, after.sheet, dotted(brief, state), brief=brief, events=events)


def _announce(ctx: Context, changes: list[Change], working: Text | None) -> Reply:
    data = with_health_data(Reply(), changes[0].character) if len(changes) == 1 else Reply()
    reply = announce_changes(ctx, changes, working, _audience, data.data)
    reply.gm_data = data.gm_data
    return reply


def _audience(character: AnyCharacter) -> Audience:
    return Audience.BLIND if character.offstage else Audience.PUBLIC
