"""/fight declare: an order for the turn, given in options or in words."""

import re
from typing import Annotated, get_args

from pydantic import Field

from bot.core.call import Action
from bot.core.command import Access, Command, Force, command
from bot.core.completion import loses_a_word
from bot.core.context import Context
from bot.core.invocation import run_now
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Blank, Button, Form, Reply, Tone
from bot.core.text import md
from bot.games.simgens import GAME, Person, attack_options, here, tracker
from bot.games.simgens.declaring import ForFighters, ask_before_replacing, ask_if_as_before, declare
from bot.services import links, name_options
from bot.services.attack_words import is_attack
from bot.services.characters import led_by_people, named, refs
from bot.services.fights import in_fight
from rules.conditions import FLED
from rules.names import fold
from rules.refusal import Refusal, Unclear
from rules.remarks import remark
from rules.simgens import deeds
from rules.simgens.board import Board
from rules.simgens.closing import closing_on
from rules.simgens.conditions import Manoeuvre
from rules.simgens.declarations import MAX_DEED, TURN_SECONDS, Declaration
from rules.simgens.defence import Defence, require_shield

_ATTACK = re.compile(r"(?:I )?attack ", re.IGNORECASE)
_AT_WHAT = re.compile(rf"(?:I )?({'|'.join(get_args(Manoeuvre))})s? {deeds.WHERE}", re.IGNORECASE)
_SENTENCE = re.compile(r"I |[Cc]ast |[A-Za-z]+ (?:my|the|an?|to|at) [a-z]")


@command(
    "fight declare",
    game=GAME,
    access=Access.TABLE,
    examples=["/fight declare target:Mira who:Guard", '/fight declare do:"bar the door" who:Mira'],
)
class Declare(ForFighters):
    """Say what you do this turn. With no options, you stand and defend."""

    target: Annotated[str | None, Option("Who you attack", name_options.foes_first)] = None
    weapon: attack_options.WeaponName = None
    move: Annotated[int, Option("Squares to move first"), Field(ge=0, le=999)] = 0
    towards: Annotated[str | None, Option("Who you move towards", name_options.at_hand)] = None
    away_from: Annotated[str | None, Option("Who you move away from", name_options.at_hand)] = None
    action: Annotated[Manoeuvre | None, Option("Aim, take cover and the like")] = None
    do: Annotated[str, Option("Anything else, in your words"), Field(max_length=MAX_DEED)] = ""
    seconds: Annotated[
        float | None,
        Option("How long that takes; the turn, or no time if you do more"),
        Field(ge=0, le=3600),
    ] = None
    defense: Annotated[Defence | None, Option("How you meet attacks")] = None
    foes: Annotated[int | None, Option("The most you will fend off"), Field(ge=1, le=99)] = None
    range: attack_options.Range = None
    cover: Annotated[
        int | None,
        Option("The target's cover; or with no target, what you take"),
        Field(ge=0, le=99),
    ] = None
    circumstances: attack_options.Flags = None
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        """What is typed straight after the command lands in `who`, though it may be a deed."""
        words = self.who or ""
        if not self.target and is_attack(ctx, self.do):
            return run_now(ctx, self.but(do="", target=self.do))
        led = led_by_people(ctx, words) if ctx.is_gm else None
        who, does = led or (None, words)
        if fold(does) in deeds.STANDING and not _names_anyone(ctx, does):
            return run_now(ctx, self.but(who=who))
        if not (self.action or self.target) and (at := _AT_WHAT.fullmatch(does)):
            remark(f"Read “{does}” as “{at[1].lower()}”.")  # whoever is aimed at does not aim
            return run_now(ctx, self.but(who=who, action=at[1].lower()))
        lone = " " not in words and not deeds.is_flight(words.lower())
        if lone or self.do or self.target or _names_anyone(ctx, words):
            return super().run(ctx)
        if _ATTACK.match(words) or is_attack(ctx, words):
            return run_now(ctx, self.but(who=None, target=words))
        does = does[:MAX_DEED]
        ask = md("Nobody here is called “{}”. Is it what you do this turn?", does)
        if who:
            if is_attack(ctx, does):
                return run_now(ctx, self.but(who=who, target=does))
            ask = md("Is “{}” what {} will do this turn?", does, who)
        order = deeds.as_an_order(does)
        playable = deeds.has_a_rule(order) or name_options.foes_in(ctx, order, ctx.is_gm)
        if ctx.request.loose and (who or playable or _SENTENCE.match(does)):
            return run_now(ctx, self.but(who=who, do=does))
        deed = Button("Do that", self.but(who=who, do=does), Tone.MAIN, once=True)
        return Reply(ask, buttons=[deed], private=True, ok=False)

    def _played(self, ctx: Context, person: Person) -> Reply | None:
        """A deed is only told. One that the rules could play is played, or else asked about."""
        order = deeds.as_an_order(self.do)
        if re.match("cast (?!off )", order) and not (self.move or self.action or self.all_npcs):
            cast = links.CastSpell(spell=order[5:], target=self.target, who=self.who or person.ref)
            return run_now(ctx, cast)
        if not self.target and is_attack(ctx, order):
            return run_now(ctx, self.but(do="", target=order))
        ways: dict[str, Action] = {}
        if person.sheet.held and deeds.is_struggle(order):
            ways["Break free"] = tracker.Escape(who=person.ref)
            if order in deeds.STRUGGLING:
                return run_now(ctx, ways["Break free"])
        for called, what, whole in deeds.playable_in(order):
            option = "defense" if isinstance(what, Defence) else "action"
            if not dict(self)[option]:
                if whole:
                    return run_now(ctx, self.but(do="", **{option: what}))
                ways[called] = self.but(**{option: what})
        ways |= self._flight_and_arms(ctx, person, order)
        if ways and not deeds.is_only_speech(order):
            ask = f"“{self.do}” would only be told, with no effect. Add one?"
            raise Ways(ask, ways | {"Only tell it": self})
        return None

    def _flight_and_arms(self, ctx: Context, person: Person, order: str) -> dict[str, Action]:
        ways: dict[str, Action] = {}
        if deeds.is_flight(order):
            ways["Flee the fight"] = links.AddCondition(what=FLED, who=self.who or person.ref)
        held = (it.name for it in person.sheet.items if it.weapon and not self.weapon)
        arm = next((it for it in held if it.lower().split()[-1] in re.findall(r"\w+", order)), None)
        if self.target and arm:
            ways[f"Attack with {arm}"] = self.but(weapon=arm)
        elif arm and deeds.takes_up_arms(order):
            ways[f"Equip {arm}"] = links.Equip(item=arm, who=person.ref)
        for foe in () if self.target else name_options.foes_in(ctx, order, person.is_npc):
            ways[f"Attack {foe}"] = self.but(target=foe, weapon=arm or self.weapon)
        return ways

    def apply(self, ctx: Context, board: Board[Person], people: list[Person]) -> Reply:
        if ctx.request.loose and self.do and (played := self._played(ctx, people[0])):
            return played
        if self.target or self.do or self.action:
            ask_before_replacing(ctx, people[0], self)
        declarations = [(p, self._declaration(ctx, board, p, len(people) > 1)) for p in people]
        reply = declare(ctx, declarations)
        if self.cover and self.target and not (self.action or ctx.is_gm) and reply.live:
            meant = Declare(who=refs(people), cover=self.cover)
            note = md("That cover is your target's. Taking cover is an action of its own.")
            reply.then = [Reply(note, private=True, buttons=[Button("Take cover instead", meant)])]
        return reply

    def _declaration(
        self, ctx: Context, board: Board[Person], person: Person, seeks: bool
    ) -> Declaration:
        if self.target and (options := attack_options.in_words(ctx, dict(self), person)):
            return self.but(**options)._declaration(ctx, board, person, seeks)
        require_shield(person, self.defense)
        hides = self.action == "take cover" or bool(self.cover and not (self.target or self.action))
        busy = self.move or self.target or self.towards or self.away_from or self.action or hides
        declared = board.turn.so_far(person.id).but(
            move=self.move,
            manoeuvre="take cover" if hides else self.action,
            cover=(self.cover or 0) if hides else 0,
            deed=" ".join(self.do.split()),
            seconds=self.seconds if self.seconds is not None else 0 if busy else TURN_SECONDS,
            defence=self.defense,
            foes=self.foes,
            forced=self.force,
        )
        if not declared.deed:
            declared = declared.but(seconds=TURN_SECONDS)
        if self.towards and self.away_from:
            raise Refusal("Move towards someone or away from someone, not both.")
        if heading := self.towards or self.away_from:
            other = _fighting(ctx, person, heading)
            declared = declared.but(towards=other.id, away=bool(self.away_from))
            if not (self.move or self.target):
                declared = closing_on(person, other, declared, board.switches)
        if self.target is None:
            if self.weapon or self.range or self.circumstances:
                raise Refusal("Say who is attacked, with the “target” option.")
            return declared
        foe = _fighting(ctx, person, self.target)
        if spell := attack_options.spell_named(person, self.weapon):
            return declared.but(spell=spell, affects=(foe.id,))
        arm, around = attack_options.read_attack(
            ctx, person, self.weapon, self.range, self.circumstances, self.force
        )
        # Until it is played, a player's word for the target's cover is only a claim on the card.
        cover = None if hides else self.cover
        around = attack_options.remember(ctx, person, foe, arm, around, cover, declaring=True)
        if not self.weapon:
            ask_if_as_before(ctx, person, arm)
        weapon = self.weapon and arm.name
        return declared.but(target=foe.id, weapon=weapon, circumstances=around, seeks=seeks)


def _names_anyone(ctx: Context, typed: str) -> bool:
    """A near miss counts, as its refusal offers the name."""
    try:
        return bool(named(ctx, typed))
    except Refusal as refusal:
        names = refusal.candidates if isinstance(refusal, Unclear) else ()
        near = not all(loses_a_word(typed.lower().removeprefix("the "), name) for name in names)
        attacks = _ATTACK.match(typed) or is_attack(ctx, typed)
        return (near or "," in typed) and not attacks and typed[:2] != "I "


def _fighting(ctx: Context, person: Person, name: str) -> Person:
    other = here.opponent(ctx, person, name)
    if not in_fight(ctx, other):
        raise Refusal(f"{other.name} is not in the fight. The GM adds them with /fight join.")
    return other


@command("fight-other", game=GAME, access=Access.TABLE, typed=False, private=True)
class SomethingElse(Command):
    """Open a form for moving, or for anything but a plain attack."""

    def run(self, ctx: Context) -> Reply:
        blanks = [
            Blank("move", "Squares to move", hint="3 fill a turn", required=False),
            Blank("do", "Something to do", hint="bar the door", required=False),
            Blank("seconds", "Seconds that it takes", hint="3, or 0 on the move", required=False),
            Blank("target", "Then attack, if there is time", required=False),
        ]
        if ctx.is_gm:
            blanks.insert(0, Blank("who", "Who", hint="Guard"))
        return Reply(form=Form("This turn", Declare(), blanks), private=True)
