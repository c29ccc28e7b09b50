"""/roll: any dice, anywhere."""

import re
from typing import Annotated, Any, Self

from bot.commands.dice import label_doubts, suggestions
from bot.commands.dice.intervals import DrawOutcome
from bot.core import events, references
from bot.core.character import AnyCharacter
from bot.core.command import Access, Command, Visibility, command
from bot.core.context import Context
from bot.core.invocation import run_now
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Card, Reply
from bot.core.request import NO_SERVER
from bot.core.text import Text, bold, lines, markdown, small, text
from bot.services import (
    characters,
    dice_reading,
    exchanges,
    links,
    name_options,
    random_tables,
    roll_words,
)
from bot.services.dice_working import Plan, totals
from bot.services.game import GAMES
from rules.dice.notation_hints import hint_for
from rules.dice.rolling import Rolled
from rules.names import find
from rules.refusal import Misspelt, Unclear
from rules.remarks import remark
from rules.roll_terms import A_TERM, find_secrecy, with_signs
from storage.journal import Audience, Kind

# Discord takes 2,000 characters, and a secret roll gains a line saying so.
LONGEST_WORKING = 1_850
# The data from which a hidden score could be worked out.
_REVEALING = ("notation", "margin", "margins")
# +2, -1 or +INT, and what it is for
_ONLY_A_BONUS = re.compile(r"(?:[-+] ?\d\d?|\+ ?[^\W\d]{3,}(?: ?[-+] ?\d\d?)?)(?: [^\W\d]\D*)?")
_WORDS = re.compile(r"[^\W\d]{3}")
_DICE = re.compile(r"\b\d*d[\d%f]", re.IGNORECASE)
_VERSUS = re.compile(r"\b(?:vs\.?|versus|against) .+", re.IGNORECASE)
_POOL_LAST = re.compile(r"([a-z ]{3,60}) (\dd)", re.IGNORECASE)
_HIT_DICE = re.compile(r"(?:(\d\d?) |a |(?=hit die))hit dic?e((?: ?\+ ?\w+)?)", re.IGNORECASE)
# Straight after the dice or a comma. In “d20 keep a secret”, it is part of the label.
_UNSEEN = re.compile(
    r"(?:^|(?<=[\d%!)]) |(?<=\dd) |, )(?:(?:in )?(?:secret|private)(?:ly)?|(?P<blind>blind))$"
    r"|^(?:secret|private)(?:ly)? (?=\d*d\d)"
    # Dice Maiden's flag, and Roll20's and Foundry's commands
    r"|(?:^|(?<=^s )|(?<=^nr )|(?<=^ul ))"
    r"(?:p|/gm?r|/gmroll|(?P<unseen>/br|/blindroll)) (?=.*d[\d%f])",
    re.IGNORECASE,
)


@command(
    "roll",
    access=Access.ANYWHERE,
    examples=[
        "/roll 3d6+2 climb",
        "/roll 3d6 <= 12",
        "/roll d10+5 vs d10+3",
        "/roll 6#4d6kh3",
        "/roll d20 visibility:secret",
    ],
)
class RollDice(Command):
    """Roll any dice, or make the game's standard roll."""

    dice: Annotated[
        str | None,
        Option(
            "Such as 3d6+2 climb, 4d6kh3, a saved roll or a skill",
            suggestions.dice_or_standard,
            bare=suggestions.STANDARD,
            open_ended=True,
            bounds=suggestions.BOUNDS,
        ),
    ] = None
    visibility: Visibility = Audience.PUBLIC
    who: name_options.Who = None
    as_typed: bool = False  # every word after the dice is the label

    def run(self, ctx: Context) -> Reply | Self:
        if self.visibility is Audience.PUBLIC and (word := _UNSEEN.search(self.dice or "")):
            audience = Audience.BLIND if word.lastgroup else Audience.SECRET
            dice = word.string[: word.start()] + word.string[word.end() :] or None
            return self.but(dice=dice, visibility=audience)
        if ctx.request.loose and (pool := label_doubts.as_a_pool(ctx, self.dice or "")):
            ways = {f"The table's {pool}": self.but(dice=pool), "Add them up": self}
            raise Ways("This table does not add up its dice. Which is meant?", ways)
        if self.dice and not self.as_typed and (meant := self._as_meant(ctx, self.dice)):
            return run_now(ctx, meant) if isinstance(meant, links.Check) else meant
        if self.dice and self.dice[:2].isalpha():
            dice_reading.ask_if_check(ctx, self.dice, dice_reading.roller(ctx, self.who))
        bonus = _ONLY_A_BONUS.fullmatch(self.dice or "") and dice_reading.roller(ctx, self.who)
        if bonus and GAMES[bonus.system].outcome:
            return run_now(ctx, self._check(self.dice))
        unlabelled = not re.search(r"[^\W\d]{3}", self.dice or "")
        if unlabelled and (asked := _asked_of(ctx, dice_reading.roller(ctx, self.who))):
            remark(f"This is a plain roll. The call to roll {asked[-1]} is still waiting.")
        try:
            return roll_and_record(ctx, self.dice, self.visibility, self.who)
        except (dice_reading.NotDice, Misspelt, Unclear) as refusal:
            if table := ctx.table and find(self.dice or "", random_tables.saved(ctx)):
                return run_now(ctx, DrawOutcome(outcomes=table, visibility=self.visibility))
            if isinstance(refusal, dice_reading.NotDice):
                return run_now(ctx, self._check(self.dice))
            if isinstance(refusal, Misspelt) and (other := self._reordered(ctx, refusal)):
                several = other.who != self.who and characters.meant(ctx, other.who or "")[1:]
                return run_now(ctx, self._check(other.dice, other.who)) if several else other
            loose = ctx.request.loose and isinstance(refusal, Misspelt) and not refusal.corrections
            if (
                loose
                and _WORDS.match(self.dice or "")
                and roll_words.works(ctx, self._check(self.dice))
            ):
                return run_now(ctx, self._check(self.dice))
            raise

    def _check(self, what: str | None, who: str | None = None) -> links.Check:
        return links.Check(what=what or "", who=who or self.who, visibility=self.visibility)

    def _as_meant(self, ctx: Context, typed: str) -> Self | links.Check | None:
        """Words that would become the label may ask for secrecy, a check or a modifier."""
        line = typed.partition("#")[0]
        if " " not in line.strip() and "+" not in line:
            return None
        word = self.visibility is Audience.PUBLIC and _DICE.search(line) and find_secrecy(line)
        if word and word.secrecy in list(Audience) and word.rest:
            unseen = self.but(
                dice=word.rest + typed[len(line) :], visibility=Audience(word.secrecy)
            )
            ways = {f"Roll it {word.secrecy}": unseen, "Roll in the open": self.but(as_typed=True)}
            raise Ways(f"Is the roll {word.secrecy}, or is that word part of its label?", ways)
        if "#" not in typed and (signed := with_signs(typed)) != typed:
            return self.but(dice=signed)
        character = dice_reading.roller(ctx, self.who)
        if ctx.request.loose and (spent := _HIT_DICE.fullmatch(typed)):
            rolls = dice_reading.saved_rolls(ctx, character)
            if die := re.search(r"d\d+", rolls.get(find("hit dice", rolls) or "", "")):
                return self.but(dice=f"{spent[1] or 1}{die[0]}{spent[2]} # hit dice")
            sizes = (f"{spent[1] or 1}d{sides}{spent[2]}" for sides in (6, 8, 10, 12))
            raise Ways("Of what size?", {it: self.but(dice=f"{it} # hit dice") for it in sizes})
        if (summed := dice_reading.with_extras(ctx, typed, character)) != typed:
            return self.but(dice=summed, as_typed=True)
        words, added = roll_words.after_usual_dice(ctx, typed, character)
        split = ctx.is_gm and not (added or self.who) and roll_words.split_who(ctx, words)
        if split and roll_words.works(ctx, check := self._check(split[1], split[0])):
            return check
        if not character:
            return None
        score = roll_words.score_leading(ctx, words, character)
        if score and score not in dice_reading.saved_rolls(ctx, character):
            asked = (
                roll_words.score_leading(ctx, it, character) for it in _asked_of(ctx, character)
            )
            sure = score in asked or not (added or roll_words.OWN_NUMBER.search(words))
            if sure and roll_words.works(ctx, self._check(words)):
                return self._check(words)
        if others := label_doubts.readings(ctx, typed, character):
            offered = {it: self.but(dice=it) for it in others} | {
                "As typed": self.but(as_typed=True)
            }
            raise Ways("What follows the dice can be read several ways. Which is meant?", offered)
        return None

    def _reordered(self, ctx: Context, fault: Misspelt) -> Self | None:
        """`volley 2d6` has its label first, and `Rusk wis save` its roller."""
        typed = self.dice or ""
        if not self.who and (split := roll_words.split_who(ctx, typed)):
            return self.but(who=split[0], dice=split[1]) if ctx.is_gm else None
        if (pool := _POOL_LAST.fullmatch(typed)) and roll_words.works(ctx, self.but(dice=pool[2])):
            return self.but(dice=f"{pool[2]} {pool[1]}")
        label = typed[: dice.start()].strip() if (dice := _DICE.search(typed)) else ""
        last = f"{typed.removeprefix(label).strip()} {label}"
        character = dice_reading.roller(ctx, self.who)
        if A_TERM.search(label) or (character and roll_words.score_leading(ctx, label, character)):
            return None
        return self.but(dice=last) if [*fault.corrections.values()] == [last] else None


def _asked_of(ctx: Context, character: AnyCharacter | None) -> list[str]:
    """The rolls that this character has been called on to make."""
    waiting = exchanges.waiting(ctx) if ctx.table else []
    return [what for each in waiting if character and (what := each.calls_for(character))]


def roll_and_record(
    ctx: Context,
    dice: str | None,
    visibility: Audience = Audience.PUBLIC,
    who: str | None = None,
    *,
    covered: bool = False,
) -> Reply:
    """Roll what was typed, add it to the transcript, and answer as its audience allows.

    A `covered` roll was typed inside a spoiler, and stays in one.
    """
    character = dice_reading.roller(ctx, who)
    typed = dice or dice_reading.standard_roll(ctx, character)
    plan = dice_reading.read(ctx, typed, character)
    results = plan.roll(ctx.dice)

    roller = character or ctx.actor
    name = f"**{text(roller).shown}** · "
    worked, brief = name + plan.worked(results), name + totals(plan, results, formulas=False)
    data, judge = _data(plan, results), ctx.table and GAMES[ctx.table.system].outcome
    if judge and len(results) == 1 and (outcome := judge(ctx, plan.rolls[0], results[0].total)):
        worked, brief = (f"{each} · {bold(outcome).shown}" for each in (worked, brief))
        data["outcome"] = outcome
    if ctx.table and (versus := _VERSUS.search(plan.rolls[0].label)) and _success(results) is None:
        remark(f"“{versus[0]}” is only a label. /attack and /check compare a roll with someone's.")
    if any(roll.label for roll in plan.rolls):
        worked, brief = (references.claimed(each, ctx.actor.id) for each in (worked, brief))
    if covered:
        worked, brief = f"||{brief if len(worked) > LONGEST_WORKING else worked}||", f"||{brief}||"
    veil = plan.shows_hidden_score(character)
    reply = Reply(Text(brief if veil else worked, worked), data=data)
    if veil:
        reply.gm_data = {key: reply.data.pop(key) for key in _REVEALING if key in reply.data}
    else:
        reply.buttons = [_again(plan.spelling(typed), visibility, character if who else None)]

    answer = ctx.announce(
        reply,
        kind=Kind.ROLL,
        audience=visibility,
        who=character,
        brief=markdown(brief),
        events=[] if covered else [events.Rolled(roller, plan.rolls[0].label, _success(results))],
    )
    if covered:
        return answer
    if answer is reply and len(worked) > LONGEST_WORKING:
        _shorten(ctx, reply, worked, name + totals(plan, results, formulas=not veil))
    elif answer is reply and not veil and (hint := hint_for(typed, plan.rolls[0])):
        reply.text = lines(reply.text, small(hint))
    return answer


def _success(results: list[Rolled]) -> bool | None:
    """None unless every roll had a target, and all came out the same way."""
    verdicts = {None if result.margin is None else result.success for result in results}
    return verdicts.pop() if len(verdicts) == 1 else None


def _data(plan: Plan, results: list[Rolled]) -> dict[str, Any]:
    data: dict[str, Any] = {"notation": plan.echo, "totals": [result.total for result in results]}
    if margins := [result.margin for result in results if result.margin is not None]:
        data |= {"success": margins[0] >= 0, "margin": margins[0]}
        if len(results) > 1:
            data["margins"] = [result.margin for result in results]
    return data


def _again(dice: str, visibility: Audience, character: AnyCharacter | None) -> Button:
    who = character.ref if character else None
    return Button("Roll again", RollDice(dice=dice, visibility=visibility, who=who, as_typed=True))


def _shorten(ctx: Context, reply: Reply, worked: str, short: str) -> None:
    """The transcript has taken the whole working. The message keeps every total."""
    secrecy = markdown(reply.text.full.removeprefix(worked).strip())
    kept = "" if ctx.server == NO_SERVER else " The transcript has every one."
    reply.text = lines(small(f"Too many dice to show.{kept}"), secrecy)
    if len(short) <= LONGEST_WORKING:
        reply.text = lines(markdown(short), reply.text)
    else:
        reply.card = Card("Totals", markdown(short))
