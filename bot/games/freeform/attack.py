"""/attack: a character's saved roll at a target, and the offer to apply its damage."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Self

from bot.core import roster
from bot.core.audience import hidden
from bot.core.call import Action, Link
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Attacked, Event, Rolled
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Reply, Tone
from bot.core.text import counted, dotted, lines, md, small
from bot.games.freeform import GAME, Person, here, wording
from bot.games.freeform.check import Edge, standard_roll
from bot.games.freeform.scores import own_up_to, scores_of
from bot.services import dice_reading, name_options, positions
from bot.services.approval import require_approval
from bot.services.attack_words import without_verb
from bot.services.characters import led_by_people
from bot.services.hooks import Attacking
from rules.amount_labels import doubled_dice
from rules.check_line import split_edge, split_tens, summed
from rules.conditions import stops_acting
from rules.dice import formulas
from rules.dice.echo import formula
from rules.dice.rolling import roll_all
from rules.dice.tree import Chain, Roll, Score, Term, pools_in
from rules.freeform.checks import check_of, grades_of
from rules.freeform.sheet_line import with_damage_bonus
from rules.freeform.switches import said
from rules.names import MAX_NAME, exact, find, fold, pick, starting_with, suggest
from rules.refusal import MissingOption, Misspelt, Refusal, forbid
from rules.remarks import remark
from rules.sheet import MAX_WOUNDS, Status
from rules.short_forms import in_either_form, named_in, speciality_of
from storage.journal import Kind

_MODIFIER = re.compile(r" ?[-+] ?\d{1,3}")
_DICE = re.compile(r"\d{0,3}d\d", re.IGNORECASE)
_MINE = re.compile(r"^(?:my|his|her|the|an?) ", re.IGNORECASE)
_WRITTEN_OUT = re.compile(
    r"(?:([^\W\d][^\d+]*?) |(?=\+\d\d?\b.* \d*d\d))(?:(\+\d\d?)(?: to hit)?,? )?(\d*d\d.*)"
)  # Bolt +5 4d6
_WITH = re.compile(r" (?:with|using) (?:(?:my|an?|the|his|her) )?", re.IGNORECASE)
_FOR_DICE = re.compile(r" for (?=\d{0,3}d\d)", re.IGNORECASE)
_CRITICAL = re.compile(r".* crit(?:ical)?(?: hit)?", re.IGNORECASE)


class Damage(Link, to="damage"):
    who: str
    amount: int
    armour: bool


def _weapons(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    attacker = name_options.given_character(ctx, given)
    return [*dice_reading.saved_rolls(ctx, attacker), *here.given(ctx, given).scores]


class AttackHook(Attacking):
    summary = "Make a saved roll or a check at a target, and offer to apply the damage."
    examples = ("/attack Guard weapon:Knife", "/attack Guard weapon:Brawn damage:d6")

    weapon: Annotated[str | None, Option("What to attack with", _weapons, open_ended=True)] = None
    damage: Annotated[str | None, Option("Dice for the damage, if the roll has none")] = None
    defense: Annotated[str | None, Option("GM: the total to reach, or the target's score")] = None
    edge: Edge = None
    tens: str | None = None  # the dice that stand for a d100 with a bonus or penalty die

    def attack(self, ctx: Context, attacker: Person) -> Reply:
        if order := without_verb(ctx, self.target):
            whom, weapon = _figures_with_weapon(ctx, order[0], self.weapon or order[1])
            return self.but(target=whom, weapon=weapon).attack(ctx, attacker)
        if meant := self._without_extras(ctx, attacker):
            return meant.attack(ctx, attacker)
        if not (self.weapon or find(self.target, roster.at_hand(ctx))):
            line, edge = split_edge(self.target)
            whom, *after = _WITH.split(line, maxsplit=1)
            modified = _MODIFIER.fullmatch(whom.rpartition(" ")[2])
            if ctx.request.loose or ((edge or self.tens or modified) and not after):
                armed = _weapon_last(ctx, attacker, line)
                whom, *after = min([whom, *after], armed, key=lambda it: len(it[0]))
            begun = None if after else named_in(whom, roster.at_hand(ctx))
            if begun and self._pooled(ctx, attacker, begun[1].strip())[1]:
                whom, after = begun[0], [begun[1].strip()]  # Guard Str + Brawl
            if edge or after:
                named = self.but(target=whom, weapon="".join(after) or None, edge=self.edge or edge)
                return named.attack(ctx, attacker)
        target = here.opponent(ctx, attacker, self.target)
        unable = "down" if attacker.sheet.status is not Status.OK else stops_acting(attacker.sheet)
        forbid([f"{attacker.name} cannot attack: {unable}."] if unable else [], self.force)
        apart = positions.between(ctx, attacker, target)
        forbid([] if apart.sight else [f"{attacker.name} cannot see {target.name}."], self.force)
        weapon, to_hit, harms = self._rolls(ctx, attacker, target)
        heading = md("**{}** attacks **{}** · {}", attacker, target, weapon)
        reply, brief = Reply(heading, data={"totals": []}), heading
        if to_hit:
            switches, score = here.switches(ctx), scores_of(ctx, attacker).get(weapon)
            bands = switches.bands if score is not None or self._is_move(ctx, to_hit) else ()
            moved = re.search(r"[-+] ?\d+$", self.weapon or "")
            grades = [] if score is None else grades_of(switches, score, moved and moved[0])
            if score is not None and (source := own_up_to(ctx, attacker, weapon, score)):
                remark(source.partition(" To give")[0])
            secret = hidden(attacker) or (hidden(target) and to_hit.comparison is not None)
            [result], own = roll_all([to_hit], ctx.dice), not hidden(attacker)
            reply, told, _ = wording.reading(result, bands, grades, secret=secret, own_dice=own)
            reply.text, brief = md("{}: {}", heading, reply.text), md("{}: {}", heading, told)
        hit = reply.data.get("success", None if to_hit else True)
        worst = [band.name for band in here.switches(ctx).bands[:1]]
        if harms and hit is not False and (hit or reply.data.get("outcome") not in worst):
            results = roll_all(harms, ctx.dice)
            amount = min(max(sum(result.total for result in results), 0), MAX_WOUNDS)
            worked = (wording.reading(each, secret=hidden(attacker)).reply.text for each in results)
            reply.text = lines(reply.text, md("Damage: {}", dotted(*worked)))
            reply.data["totals"] += [result.total for result in results]
            reply.data["damage"], reply.buttons = amount, _offers(ctx, target, amount)
        # What range and cover do is for the table to say.
        if apart.squares is not None and not apart.secret:
            reply.data["range"] = round(apart.squares)
            away = counted(round(apart.squares), "square")
            reply.text = lines(
                reply.text, small(dotted(f"{away} away", "in cover" * bool(apart.cover)))
            )
        event: Event = Rolled(attacker, weapon)
        if hit is not None:
            event = Attacked(attacker, target, weapon, "hit" if hit else "missed")
        return ctx.announce(reply, kind=Kind.ROLL, who=attacker, brief=brief, events=[event])

    def _without_extras(self, ctx: Context, attacker: Person) -> Self | None:
        """With a closing `bonus die` or `for 1d10` moved to an option of its own."""
        scores = attacker.sheet.scores
        names = [*dice_reading.saved_rolls(ctx, attacker), *scores]
        for option, typed in (("target", self.target), ("weapon", self.weapon or "")):
            line, tens = split_tens(typed, "d100")
            rest, *damage = _FOR_DICE.split(typed, maxsplit=1)
            if (line != typed or damage) and (
                exact(typed, names) or exact(typed, roster.at_hand(ctx))
            ):
                continue
            if line != typed and here.switches(ctx).has_own_target:
                return self.but(**{option: line}, tens=tens)
            if damage and option == "weapon" and not self.damage and find(rest, scores):
                return self.but(weapon=rest, damage=damage[0])
        skill, _, dice = (self.weapon or "").rpartition(" ")  # Brawl 1d3
        if (
            _DICE.match(dice)
            and not self.damage
            and (find(skill, scores) or speciality_of(skill, scores))
        ):
            return self.but(weapon=skill, damage=dice)
        skill, *tool = _WITH.split(self.weapon or "", maxsplit=1)  # Fighting with Knife
        if tool and ctx.request.loose and not self.damage and find(skill, scores_of(ctx, attacker)):
            name = find(tool[0], [n for n, it in attacker.sheet.rolls.items() if ";" not in it])
            return self.but(weapon=skill, damage=name) if name else None
        return None

    def _rolls(
        self, ctx: Context, attacker: Person, target: Person
    ) -> tuple[str, Roll | None, list[Roll]]:
        """The weapon's name, the roll to hit if there is one, and those for damage."""
        name, rolls, is_check = self._weapon(ctx, attacker)
        is_move = self._is_move(ctx, rolls[0])
        usual = exact("damage", attacker.sheet.rolls)
        replaced = self.damage and not self.damage.startswith("+")
        if usual and usual != name and (is_check or is_move) and not (rolls[1:] or replaced):
            rolls += dice_reading.read(ctx, attacker.sheet.rolls[usual], attacker).rolls
        if self.damage:
            rolls = _with_damage(ctx, attacker, name, rolls, self.damage)
        if len(rolls) > 5 or any(roll.repeats > 1 for roll in rolls):
            raise Refusal("An attack is one roll to hit, and up to four for damage.")
        first, *harms = (replace(roll, label="") for roll in rolls)
        if self.tens and first.term != formulas.sample("d100").term:
            raise Refusal("A bonus or penalty die needs a plain d100 to hit.")
        if self.tens:
            first = replace(first, term=formulas.sample(self.tens).term)
        if self.edge:
            first = formulas.twice(first, better=self.edge == "advantage")
        judged = is_check or is_move or first.comparison or self.defense
        if not (judged or harms or self._hits(ctx, rolls[0])):
            self._ask_what_hits(ctx, attacker, name)
            return name, None, [first]
        if not pools_in(first.term):
            raise Refusal(f"{name} rolls no dice to hit. Write it like {standard_roll(ctx)}+5; d6.")
        own_target = here.switches(ctx).has_own_target if is_check else first.comparison
        if not own_target and (defence := self._defence(ctx, target)) is not None:
            first = formulas.reaching(first, defence)
        return name, first, harms

    def _ask_what_hits(self, ctx: Context, attacker: Person, weapon: str) -> None:
        """Where scores are rolled under, a weapon on the sheet is only the damage of a skill."""
        meant = self.damage or in_either_form(self.weapon or "", ["damage"])
        on_sheet = weapon in attacker.sheet.rolls and here.switches(ctx).has_own_target
        if ctx.request.loose and on_sheet and attacker.sheet.scores and not meant:
            ways: dict[str, Action] = {"Only damage": self.but(weapon=weapon)}
            last_first = reversed(attacker.sheet.scores)  # skills follow characteristics
            ways |= {it: self.but(weapon=it, damage=weapon) for it in last_first}
            raise Ways(f"“{weapon}” rolls no attack. What is rolled to hit?", ways)

    def _is_move(self, ctx: Context, roll: Roll) -> bool:
        """`2d6 + STR` is the check, but a weapon's `2d6 + 1` is its damage."""
        scored = any(isinstance(leaf, Score) for leaf in roll.leaves())
        return scored and here.switches(ctx).is_a_move(roll)

    def _hits(self, ctx: Context, roll: Roll) -> bool:
        """A lone roll of the table's own d20 is no damage. Smaller dice need an edge to say so."""
        own = pools_in(here.switches(ctx).sample.term)[0].faces
        alike = any(pool.faces == own for pool in pools_in(roll.term))
        return alike and (len(own) >= 20 or self.edge is not None)

    def _pooled(self, ctx: Context, attacker: Person, typed: str) -> tuple[str, dict[str, int]]:
        """Only where scores count dice. Elsewhere their sum may be damage."""
        scores = scores_of(ctx, attacker) if here.switches(ctx).sizes_pool else {}
        return summed(typed, scores, spaced=True)

    def _weapon(self, ctx: Context, attacker: Person) -> tuple[str, list[Roll], bool]:
        """Its name, its rolls, and whether it is a score."""
        saved, scores = dice_reading.saved_rolls(ctx, attacker), scores_of(ctx, attacker)
        defence = in_either_form(here.switches(ctx).defence, scores)
        likely = saved or attacker.sheet.rolls or attacker.sheet.scores
        offered = {name: name for name in likely if name != defence}
        ask = "Attack with what? Give a saved roll, a score or dice as “weapon”."
        typed = self.weapon or ""
        typed = typed if named_in(typed, saved) else _MINE.sub("", typed)
        if (new := _WRITTEN_OUT.fullmatch(typed)) and not named_in(typed, [*saved, *scores]):
            dice = f"{standard_roll(ctx)}{new[2]}; {new[3]}" if new[2] else new[3]
            rolls = list(dice_reading.read(ctx, dice, attacker).rolls)
            if not (rolls[1:] or self._hits(ctx, rolls[0])):
                remark(f"That is only damage. To roll to hit as well: {new[1]} +0 {new[3]}.")
            return new[1] or "blow", rolls, False
        carried = starting_with(typed, [it.name for it in attacker.sheet.items]) if typed else []
        if carried and not suggest(typed, [*saved, *scores]) and (usual := exact("damage", saved)):
            ways = {"Only damage": usual} | {
                f"Roll {it}": it for it in attacker.sheet.scores if it != defence
            }
            raise MissingOption(
                f"{carried[0]} has no roll of its own. What is rolled?", "weapon", ways
            )
        if not typed or _MODIFIER.fullmatch(typed):
            offered = {name: f"{name} {typed}".strip() for name in offered}
            if len(offered) != 1:
                raise MissingOption(ask, "weapon", offered)
            [typed] = offered.values()
        if not named_in(typed, saved):
            typed, added = self._pooled(ctx, attacker, typed)
            scores |= added
        ending = [it for it in saved if fold(it).endswith(f" {fold(typed)}")]  # .38 revolver
        ending = ending or [it for it in saved if len(typed) > 2 and fold(it).endswith(fold(typed))]
        own = [*attacker.sheet.scores, *saved]  # before any that only the template has
        kinds = [it for it in own if fold(it).startswith(f"{fold(typed)} (")]
        name = (
            find(typed, own) or speciality_of(typed, own) or (kinds[0] if len(kinds) == 1 else None)
        )
        name = name or find(typed, scores)
        name = name or (ending[0] if len(ending) == 1 else typed)
        score = named_in(re.sub(r"(?<=[-+]\d)d$", "", name), scores)
        if score and (not score[1] or _MODIFIER.fullmatch(score[1])):
            modifier = int(score[1].replace(" ", "") or 0)
            return score[0], [check_of(here.switches(ctx), scores, score[0], None, modifier)], True
        name = name if _CRITICAL.fullmatch(name) else dice_reading.with_extras(ctx, name, attacker)
        try:
            rolls = list(dice_reading.read(ctx, name, attacker).rolls)
        except (dice_reading.NotDice, Misspelt) as fault:
            if isinstance(fault, Misspelt) and not re.match(r"\.\d+ ?[^\W\dd]", name):  # a calibre
                raise
            lacks = f"{attacker.name} has no roll called “{name[:MAX_NAME]}”."
            likeliest = [score[0]] if score else []
            others = {it: self.but(weapon=it) for it in (*likeliest, *offered)}
            raise Ways(f"{lacks} {ask}", others) from None
        named = named_in(name, saved)
        if named and len(rolls) == 2 and _CRITICAL.fullmatch(named[1]):
            raise _which_critical(self, named[0], rolls[1])
        word = named[1].strip(" ,") if named else ""
        if word.replace(" ", "").isalpha() and rolls[-1].label.endswith(f", {word}"):
            remark(f"“{word}” changes nothing. To roll other dice, give them as “weapon”.")
        return named[0] if named else rolls[0].label or "blow", rolls, False

    def _defence(self, ctx: Context, target: Person) -> int | None:
        scores = target.sheet.current_scores()
        if self.defense is None:
            usual = said(here.switches(ctx).defence)
            if usual.isdecimal():
                return int(usual)
            if not (name := in_either_form(usual, scores)) and usual:
                remark(f"{target.name} has no {usual}, so the table judges whether it hits.")
            return scores.get(name or "")
        if self.defense.isdecimal() and len(self.defense) < 5:
            return int(self.defense)
        return scores.get(pick(self.defense, [*scores, "none"], "score"))


def _with_damage(
    ctx: Context, attacker: Person, name: str, rolls: list[Roll], damage: str
) -> list[Roll]:
    """Even a lone die is damage here, though elsewhere it may be a score. `+1d6` adds to it."""
    written = attacker.sheet.rolls
    found = named_in(damage, written)
    dice = written[found[0]] + found[1] if found else damage.removeprefix("+")
    more = list(dice_reading.read(ctx, with_damage_bonus(attacker.sheet, dice), attacker).rolls)
    last = rolls[-1]
    is_harm = rolls[1:] or in_either_form(name, ["damage"])
    if is_harm and (damage.startswith("+") or not rolls[1:]) and len(more) == 1:
        return [*rolls[:-1], replace(last, term=Chain(last.term, (("+", more[0].term),)))]
    if len(rolls) == 2 and not found and _bonuses(last) & _bonuses(more[0]):
        remark(f"“{damage}” is rolled in place of the damage of {name}.")
        return [rolls[0], *more]
    if rolls[1:]:
        remark(f"“{damage}” is rolled as well as the damage of {name}.")
    return rolls + more


def _figures_with_weapon(ctx: Context, whom: str, weapon: str | None) -> tuple[str, str | None]:
    """In `bites Tom +4 2d4`, they follow the target."""
    led = led_by_people(ctx, whom)
    if led and weapon and _WRITTEN_OUT.fullmatch(f"{weapon} {led[1]}"):
        return led[0], f"{weapon} {led[1]}"
    return whom, weapon


def _weapon_last(ctx: Context, attacker: Person, typed: str) -> list[str]:
    """`Guard long bow` as the target, and the weapon if there is one."""
    words, saved = typed.split(), dice_reading.saved_rolls(ctx, attacker)
    names = [*saved, *scores_of(ctx, attacker), *(it.name for it in attacker.sheet.items)]
    if (first := named_in(typed, saved)) and find(first[1], roster.at_hand(ctx)):
        return [first[1].strip(), first[0]]
    if (led := led_by_people(ctx, typed)) and _WRITTEN_OUT.fullmatch(led[1]):
        return list(led)
    for at in range(1, 0 if find(typed, roster.at_hand(ctx)) else min(len(words), 8)):
        rest = " ".join(words[at:])
        named = find(rest, saved) or named_in(rest, names) or speciality_of(words[at], names)
        if named or _MODIFIER.fullmatch(rest) or _DICE.match(rest):
            return [" ".join(words[:at]), rest]
    return [typed]


def _bonuses(roll: Roll) -> set[tuple[str, Term]]:
    """The `+ 3` of `d8 + 3`. Damage that repeats a weapon's is that weapon's, written anew."""
    steps = roll.term.rest if isinstance(roll.term, Chain) else ()
    return {step for step in steps if isinstance(step[1], int)}


def _which_critical(asked: AttackHook, weapon: str, harm: Roll) -> Refusal:
    usual = formula(replace(harm, label=""))
    twice = doubled_dice(usual)
    ways = {f"Its dice: {twice}": twice, "Its total": f"({usual}) * 2"}
    offered = {way: asked.but(weapon=f"{it} # {weapon}, critical") for way, it in ways.items()}
    return Ways("A critical hit rolls only damage. What is doubled?", offered)


def _offers(ctx: Context, target: Person, amount: int) -> list[Button]:
    whole = Apply(who=target.ref, amount=amount)
    ways = {f"Apply {amount:,} damage": whole, "Apply half": whole.but(amount=amount // 2)}
    # By the table's rules and the party's sheets, so that it says nothing of a hidden NPC's.
    party = here.own(roster.party(ctx))
    if here.switches(ctx).has_own_target or any(exact("armour", it.sheet.scores) for it in party):
        ways["Apply less armour"] = whole.but(armour=True)
    return [Button(label, way, Tone.BAD, once=True) for label, way in ways.items() if way.amount]


@command("apply-damage", game=GAME, access=Access.TABLE, typed=False)
class Apply(Command):
    """Wound an attack's target. Unless it is the presser's own character, the GM approves."""

    who: str
    amount: int
    armour: bool = False

    def run(self, ctx: Context) -> Reply:
        target = here.target(ctx, self.who)
        if not roster.controls(ctx, target):
            less = ", less armour" * self.armour
            require_approval(
                ctx, md("**{}** would take **{}** damage{}.", target, self.amount, less)
            )
        return run_now(ctx, Damage(who=self.who, amount=self.amount, armour=self.armour))
