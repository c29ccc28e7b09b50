"""The turn's card: what everyone has declared, and who has yet to (§5.4)."""

from collections.abc import Sequence

from bot.commands.health import health
from bot.commands.simgens import here, wording
from bot.commands.simgens.here import Person
from bot.core.audience import veiled
from bot.core.command import Call
from bot.core.context import Context
from bot.core.document import Document
from bot.core.fight import Fight, current_fight, fight_here, fighters
from bot.core.reply import Button, Card, Menu, Pressed, Reply, Section, Tone, menus_of
from bot.core.text import Text, bold, counted, dotted, join, lines, md, text
from rules.refusal import Refusal
from rules.sheet import Status
from rules.simgens.declarations import TURN_SECONDS, Declaration, timeline, turns_for
from rules.simgens.defence import Defence
from rules.simgens.magic import unsharpened
from rules.simgens.turns import Turn

_STANCES = {
    Defence.DUEL: ("Duel", "Weapon against weapon; strike if you win"),
    Defence.PARRY: ("Parry", "Weapon against weapon; do no harm"),
    Defence.EVADE: ("Evade", "With Coordination"),
    Defence.SHIELD: ("Shield", "With the Shield skill"),
}


class Turns(Document):
    kind = "simgens-turn"

    table: int
    turn: Turn = Turn()

    @property
    def key(self) -> int:
        return self.table


def turn_here(ctx: Context) -> Turn:
    stored = ctx.get(Turns, current_fight(ctx).table)
    return stored.turn if stored else Turn()


def save_turn(ctx: Context, turn: Turn) -> None:
    ctx.save(Turns(table=ctx.open_table().id, turn=turn))


def in_fight(ctx: Context, *people: Person) -> bool:
    fight = fight_here(ctx)
    return fight is not None and all(person.id in fight.fighters for person in people)


def everyone(ctx: Context) -> dict[int, Person]:
    return {person.id: person for person in fighters(ctx, current_fight(ctx))}


def able(ctx: Context) -> dict[int, Person]:
    """Those who get to act this turn."""
    switches, surprised = here.switches(ctx), turn_here(ctx).surprised
    return {
        who: person
        for who, person in everyone(ctx).items()
        if person.sheet.status_under(switches) is Status.OK and who not in surprised
    }


def repeatable(ctx: Context, person: Person) -> Declaration | None:
    """What someone did last, if it still makes sense."""
    last = turn_here(ctx).previous.get(person.id)
    if last is None or (last.escape and not person.sheet.held_by):
        return None
    if last.target is not None:
        foe = everyone(ctx).get(last.target)
        if foe is None or foe.sheet.status is not Status.OK:
            return None
    # Nobody stays unaware of a blow, and the GM's leave to break a rule is given once.
    return last.but(forced=False, circumstances=last.circumstances.but(unaware=False))


def orders(ctx: Context) -> dict[int, Declaration]:
    """What has been declared. An NPC who has not repeats itself, or turns on an attacker."""
    people, acting = everyone(ctx), able(ctx)
    declared = {who: d for who, d in turn_here(ctx).declared.items() if who in people}
    defaults = {}
    for who, npc in acting.items():
        if npc.is_npc and who not in declared:
            assailant = next((foe for foe, d in declared.items() if d.target == who), None)
            struggling = Declaration(escape=True) if npc.sheet.held_by else None
            defaults[who] = struggling or repeatable(ctx, npc) or Declaration(target=assailant)
    return declared | defaults


def waiting_for(ctx: Context) -> list[Person]:
    declared = orders(ctx)
    return [person for who, person in able(ctx).items() if who not in declared]


def declare(ctx: Context, declarations: Sequence[tuple[Person, Declaration]]) -> Reply:
    turn, content, switches = turn_here(ctx), here.content(ctx), here.switches(ctx)
    people, declared = everyone(ctx), dict(turn.declared)
    for person, declaration in declarations:
        if person.id not in people:
            raise Refusal(f"{person.name} is not in the fight. Use /fight join.")
        if person.id in turn.surprised:
            raise Refusal(f"{person.name} is surprised, and can do nothing this turn.")
        timeline(here.fighter(person), declaration, content, switches)
        earlier = declared.get(person.id) or turn.previous.get(person.id) or Declaration()
        declared[person.id] = declaration.following(earlier)
    save_turn(ctx, turn.but(declared=declared))
    said = [
        md("**{}** declares: {}", person.name, intention(ctx, person, declared[person.id]))
        for person, _ in declarations
    ]
    ctx.record(lines(*said), who=declarations[0][0] if len(said) == 1 else None)
    reply = show(ctx, current_fight(ctx))
    reply.pressed, reply.pings = Pressed.REPLACE, ()
    return reply


def intention(ctx: Context, person: Person, declared: Declaration) -> Text:
    people = everyone(ctx)

    def name(who: int) -> str:
        return people[who].name if who in people else "someone who has left"

    victims = ", ".join(map(name, declared.affects))
    weapon = f" with {declared.weapon}" if declared.weapon else ""
    parts = (
        declared.escape and "break free",
        declared.move and f"move {counted(declared.move, 'square')}",
        declared.deed,
        declared.spell and f"cast {declared.spell}{victims and ' on '}{victims}",
        declared.target is not None and f"attack {name(declared.target)}{weapon}",
    )
    doing = join(", then ", [part for part in parts if part]) or text("stand and defend")
    stance = declared.defence and (
        "no defence" if declared.defence is Defence.NONE else declared.defence.value
    )
    return dotted(doing, stance, _duration(ctx, person, declared))


def _duration(ctx: Context, person: Person, declared: Declaration) -> Text | None:
    try:
        beats = timeline(here.fighter(person), declared, here.content(ctx), here.switches(ctx))
    except Refusal as refusal:
        return veiled(person, str(refusal))
    if not beats or beats[-1].at <= TURN_SECONDS:
        return None
    progress = f"turn {declared.turns_spent + 1} of {turns_for(beats[-1].at)}"
    return dotted(veiled(person, wording.seconds(beats[-1].at)), progress)


def show(ctx: Context, _fight: Fight) -> Reply:
    turn, people, declared, waiting = turn_here(ctx), everyone(ctx), orders(ctx), waiting_for(ctx)

    def line(person: Person) -> Text:
        doing: Text | str | None = "surprised" if person.id in turn.surprised else None
        if person.id in declared:
            doing = intention(ctx, person, declared[person.id])
        mark = "⏳ " if person in waiting else ""
        held = f"held by {person.sheet.held_by}" if person.sheet.held_by else None
        return dotted(
            md("{}{} {}", mark, bold(person.name), health(person, bar=False)), held, doing
        )

    sides = [
        Section(title, lines(*(line(p) for p in people.values() if p.is_npc == npcs)))
        for title, npcs in (("Players", False), ("NPCs", True))
    ]
    body = (
        md("Yet to declare: {}", here.names_of(waiting)) if waiting else text("All have declared.")
    )
    footer = "Everyone acts at once when the GM resolves the turn."
    return Reply(
        card=Card(f"Turn {turn.number}", body, [s for s in sides if s.body], footer, Tone.MAIN),
        menus=_menus(people),
        buttons=[
            Button("Same again", Call("fight-again", {})),
            Button("Stand and defend", Call("fight declare", {})),
            Button("Something else", Call("fight-other", {})),
            Button("GM: NPCs engage", Call("fight-engage", {})),
            Button(
                "GM: Resolve",
                Call("fight resolve", {"turn": turn.number}),
                Tone.PLAIN if waiting else Tone.MAIN,
            ),
        ],
        pings=[person.owner for person in waiting if person.owner],
        data={"turn": turn.number, "waiting": [person.name for person in waiting]},
    )


def _menus(people: dict[int, Person]) -> list[Menu]:
    standing = sorted(
        (p for p in people.values() if p.sheet.status is Status.OK), key=lambda p: not p.is_npc
    )
    targets = [
        Button(f"Attack {p.name}", Call("fight declare", {"target": p.ref})) for p in standing
    ]
    stances = [
        Button(f"Defend: {label}", Call("fight-stance", {"defense": defence.value}), note=note)
        for defence, (label, note) in _STANCES.items()
    ]
    return [*menus_of("Attack", targets), Menu("Choose how you defend", stances)]


def reorder(ctx: Context, fight: Fight) -> None:
    """Those who have left take their declarations with them."""
    turn = turn_here(ctx)
    staying = {
        who: declared
        for who, declared in turn.declared.items()
        if who in fight.fighters and declared.target in (None, *fight.fighters)
    }
    save_turn(ctx, turn.but(declared=staying))


def finish(ctx: Context, fight: Fight) -> None:
    for person in fighters(ctx, fight):
        here.store(ctx, person, unsharpened(person.sheet).but(held_by=None))
    if stored := ctx.get(Turns, fight.table):
        ctx.delete(stored)
