"""/fight and /attack: who is fighting, and who answers. The order of play is each game's own."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Annotated, Any, Self

from bot.core import live_card, roster
from bot.core.character import AnyCharacter, Character
from bot.core.command import DECLARED, Access, Command, command
from bot.core.context import Context
from bot.core.events import Entered, Event, Fighting
from bot.core.invocation import run_now
from bot.core.options import Offered, Option
from bot.core.reply import Button, Pressed, Reply, joined
from bot.core.table import Table
from bot.core.tags import Tag
from bot.core.text import Text, lines, md, names_of, small
from bot.services import conditions, handouts, links, loot, maps, name_options, positions
from bot.services.attack_words import ask_if_described, by_whom, plainer_target, with_body
from bot.services.characters import bands, fighter, led_by_people, meant, named
from bot.services.fights import (
    MAX_FIGHTERS,
    Fight,
    PendingAttack,
    current_fight,
    fight_here,
    fighters,
    made_with,
    pending_attacks,
    vet_chosen_defence,
)
from bot.services.game import GAMES, table_game
from bot.services.hooks import Attacking
from bot.services.roll_words import works
from rules.conditions import FLED, SURRENDERED, first_of
from rules.names import MAX_NAME, find, listed, pick
from rules.quantities import is_plural
from rules.refusal import Refusal, Unclear
from rules.remarks import remark
from rules.score_line import read_names
from rules.sheet import Status

_GOES = re.compile(r"(?:flee|run|escape|retreat|leave|bolt)s?(?: (?!with |and )[a-z]+){0,6}")
_SIDES = re.compile(r"(?:(?:the )?party |(.+) )?(?:vs?\.?|versus|against) (.+)", re.IGNORECASE)
_ALSO = {"evade": "dodge", "dodge": "evade", "shield": "block"}  # one game's word in another


def _card(ctx: Context) -> Reply:
    card = table_game(ctx).fights.tracker(ctx)
    card.live = card.live or live_card.live(ctx)
    return card


def card_after_changes(ctx: Context) -> Reply | None:
    if fight_here(ctx) and ctx.get(Table, ctx.channel):
        return _card(ctx)
    gone = (kind for (kind, _key), stored in ctx.edits.items() if stored is None)
    ended = not {Fight.kind, Table.kind}.isdisjoint(gone)
    return Reply(live=live_card.live(ctx, over=True)) if ended else None


def _enrol(
    ctx: Context, fight: Fight, characters: list[AnyCharacter], news: Text, *events: Event
) -> Reply:
    if len(characters) > MAX_FIGHTERS:
        raise Refusal(f"A fight can hold {MAX_FIGHTERS}. Name fewer fighters.")
    ctx.save(fight.but(fighters=tuple(character.id for character in characters)))
    roster.bring_on(ctx)
    table_game(ctx).fights.reorder(ctx)
    ctx.record(news, events=events)
    newcomers = [each for each in characters if each.id not in fight.fighters]
    if positions.places(ctx) and (
        off := [c.name for c in newcomers if not positions.place_of(ctx, c)]
    ):
        remark(f"Not on the map, so no range is measured for {listed(off[:10])}. See /map move.")
    if fight.fighters:
        return replace(_card(ctx), then=[Reply(news)])  # the card may be far above
    maps.record(ctx)
    return replace(_card(ctx), live=live_card.live(ctx)._replace(anew=True))  # not the map's card


def _called_in(ctx: Context, names: str) -> list[AnyCharacter]:
    """Those named. `Merc` is every Merc, on stage or off, unless one is called just that."""
    chosen, banded = named(ctx, names), bands(roster.npcs(ctx))
    kinds = filter(None, (find(name, banded) for name in dict.fromkeys(read_names(names))))
    whole = [kind for kind in kinds if all(npc.folded != kind for npc in banded[kind])]
    waiting = (npc for kind in whole for npc in banded[kind] if npc.offstage)
    chosen += [roster.by_id(ctx, npc.id) for npc in islice(waiting, MAX_FIGHTERS + 1)]
    return list({character.id: character for character in chosen}.values())


def _in_this_scene(ctx: Context) -> list[Tag]:
    """Those under a map's fog wait in their own rooms, unless there is nobody else."""
    npcs = roster.on_stage(ctx)
    return [npc for npc in npcs if not positions.is_hidden(ctx, npc)] or npcs


def _would_fight(character: AnyCharacter) -> bool:
    return character.sheet.status is Status.OK and not first_of(character.sheet, FLED, SURRENDERED)


@command("fight start", access=Access.GM, examples=["/fight start", "/fight start Guard"])
class StartFight(Command):
    """Start a fight between the party and some NPCs, or all who are in this scene."""

    foes: Annotated[str | None, Option("Which NPCs", name_options.several, bare="all on stage")] = (
        None
    )

    def run(self, ctx: Context) -> Reply | Self:
        if fight_here(ctx):
            raise Refusal("A fight is under way. Add to it with /fight join, or /fight end it.")
        sides = _SIDES.fullmatch(self.foes or "")
        if sides and not find(sides[0], roster.at_hand(ctx)):
            return self.but(foes=", ".join(filter(None, sides.groups())))
        chosen = _called_in(ctx, self.foes) if self.foes else []
        others = roster.party_tags(ctx) + ([] if self.foes else _in_this_scene(ctx))
        able = filter(_would_fight, roster.with_sheets(ctx, others))
        standing = list(islice(able, MAX_FIGHTERS + 1))
        everyone = list({character.id: character for character in standing + chosen}.values())
        if len(everyone) < 2:
            raise Refusal("A fight needs two. Add a foe with /npc add.")
        pcs = {each.id for each in chosen if not each.is_npc}
        if pcs and any(each.id not in pcs for each in standing):
            remark("The whole party is in it. /fight leave takes someone out.")
        fight = Fight(id=ctx.next_id(), table=ctx.open_table().id, fighters=())
        return _enrol(
            ctx,
            fight,
            everyone,
            md("A fight begins: {}.", names_of(everyone)),
            Fighting("begins", everyone),
        )


@command("fight join", access=Access.TABLE, examples=["/fight join Guard"])
class JoinFight(Command):
    """Bring your character, or as GM anyone, into the fight."""

    names: Annotated[str | None, Option("Who", name_options.several, bare="yourself")] = None

    def run(self, ctx: Context) -> Reply:
        fight = current_fight(ctx)
        called = _called_in(ctx, self.names) if ctx.is_gm and self.names else _own(ctx, self.names)
        joining = [c for c in called if c.id not in fight.fighters]
        if not joining:
            raise Refusal("They are in the fight already.")
        news = md("Joining the fight: {}.", names_of(joining))
        reply = _enrol(ctx, fight, fighters(ctx) + joining, news, Entered(joining))
        if any(it.is_npc for it in joining) and ctx.open_table().system in DECLARED["fight npcs"]:
            side = "Run NPCs sends every NPC against the party. A friend needs your own orders."
            reply.then = [*reply.then, Reply(small(side), private=True)]
        return reply


@command("fight leave", access=Access.TABLE, examples=["/fight leave Guard"])
class LeaveFight(Command):
    """Take your character, or as GM anyone, out of the fight."""

    names: Annotated[str | None, Option("Who", name_options.several, bare="yourself")] = None

    def run(self, ctx: Context) -> Reply:
        fight = current_fight(ctx)
        led = led_by_people(ctx, self.names or "")
        names = led[0] if led and _GOES.fullmatch(led[1]) else self.names
        leaving = [c for c in _own(ctx, names) if c.id in fight.fighters]
        if not leaving:
            raise Refusal("They are not in the fight.")
        gone = {character.id for character in leaving}
        staying = [character for character in fighters(ctx) if character.id not in gone]
        return _enrol(ctx, fight, staying, md("Leaving the fight: {}.", names_of(leaving)))


def _own(ctx: Context, names: str | None) -> list[AnyCharacter]:
    refs = [character.ref for character in named(ctx, names)] if names else [None]
    return [roster.acting(ctx, ref, table_game(ctx).sheet) for ref in refs]


@command("fight show", access=Access.TABLE, examples=["/fight show"])
class ShowFight(Command):
    """Post the fight's card again."""

    def run(self, ctx: Context) -> Reply:
        current_fight(ctx)
        return replace(_card(ctx), pings=(), live=live_card.live(ctx)._replace(anew=True))


@command("fight end", access=Access.GM, examples=["/fight end"])
class EndFight(Command):
    """End the fight, and call off any attack that has not been answered."""

    def run(self, ctx: Context) -> Reply:
        fight = current_fight(ctx)
        offers = [*loot.offer(fighters(ctx)), *(table_game(ctx).fights.finish(ctx) or ())]
        lifted = conditions.end_fight(ctx, fighters(ctx))
        for document in (fight, *pending_attacks(ctx)):
            ctx.delete(document)
        if page := handouts.current_page(ctx):
            offers.append(Button("GM: back to the page", links.ReadPage(title=page.ref)))
        over = ctx.announce(md("The fight is over."), events=[Fighting("ends")]).text
        return Reply(lines(over, lifted), buttons=offers, pressed=Pressed.RETIRE)


@command("attack", needs="attack", access=Access.TABLE, examples=["/attack Guard"])
class Attack(Attacking, Command):
    """Attack someone. A player answers with a tap, unless the GM gives the defence."""

    def run(self, ctx: Context) -> Reply | Self:
        vet_chosen_defence(ctx, self.defense)
        if not self.who and " " in self.target and (told := by_whom(ctx, self.target)):
            return self.but(who=told[0], target=told[1])
        if not dict(self).get("weapon") and (blow := with_body(ctx, self.target)):
            return self.but(target=blow[0], weapon=blow[1])
        band = meant(ctx, self.who) if self.who and ctx.is_gm and _is_several(self.who) else []
        each = [self.but(who=it.ref) for it in band if _would_fight(roster.by_id(ctx, it.id))]
        if band[1:] and each and all(works(ctx, it) for it in each):
            return joined(run_now(ctx, it) for it in each)
        attacker = fighter(ctx, self.who)
        try:
            return self.attack(ctx, attacker)
        except Unclear as unclear:
            ask_if_described(ctx, attacker, unclear.typed)
            return self.but(target=plainer_target(ctx, dict(self), unclear))


def _is_several(who: str) -> bool:
    return is_plural(who) or " and " in who or "," in who


def _awaiting(ctx: Context, who: str | None) -> PendingAttack:
    """The oldest attack on `who`, or on anyone whom this user can answer for."""
    only = roster.controlled(ctx, who).id if who else None
    for attack in pending_attacks(ctx):
        defender = ctx.get(Character, attack.defender)
        if defender and roster.controls(ctx, defender) and only in (None, defender.id):
            return attack
    raise Refusal("No attack is waiting for your answer.")


def _defences(ctx: Context, _typed: str, given: Mapping[str, Any]) -> Offered:
    return _awaiting(ctx, given.get("who")).defences


@command(
    "fight defend", needs="defend", access=Access.TABLE, examples=["/fight defend defense:none"]
)
class Defend(Command):
    """Answer an attack, as its buttons do."""

    defense: Annotated[str, Option("How you defend", _defences)]
    who: name_options.Who = None
    attack: int | None = None

    def run(self, ctx: Context) -> Reply:
        in_turn = self.attack is None and fight_here(ctx) and not pending_attacks(ctx)
        if in_turn and (answered := table_game(ctx).fights.answer(ctx, self.defense, self.who)):
            return answered
        attack = (
            _awaiting(ctx, self.who)
            if self.attack is None
            else PendingAttack.still_open(ctx, self.attack)
        )
        defender = roster.by_id(ctx, attack.defender)
        if not roster.controls(ctx, defender):
            answers = "the GM" if defender.is_npc else f"{defender.name}'s player or the GM"
            raise Refusal(f"Only {answers} can answer that attack.")
        ctx.delete(attack)
        labels = {choice: [label] for choice, label in attack.defences.items()}
        labels |= {choice: [*labels.get(choice, ()), also] for choice, also in _ALSO.items()}
        answer, _, means = self.defense.partition(" with ")
        if means and not find(self.defense, attack.defences, labels):
            remark(f"“with {means[:MAX_NAME]}” chooses nothing: what is in hand is used.")
        else:
            answer = self.defense
        choice = pick(answer, attack.defences, "answer to this attack", synonyms=labels)
        resolve = GAMES[defender.system].defend
        assert resolve is not None
        reply = resolve(ctx, attack, choice)
        if reply.pressed is Pressed.KEEP:
            reply.pressed = Pressed.RETIRE
        return reply


@command("call-off", access=Access.GM, typed=False)
class CallOff(Command):
    """Drop an attack that has not been answered, for all of its targets."""

    attack: int

    def run(self, ctx: Context) -> Reply:
        attack = PendingAttack.still_open(ctx, self.attack)
        for each in (attack, *made_with(ctx, attack)):
            ctx.delete(each)
        return ctx.announce(Reply(md("The GM calls off the attack."), pressed=Pressed.RETIRE))
