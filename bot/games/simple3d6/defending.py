"""A blow that has hit, from a weapon or a spell: the defences, the damage and the wounds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.core.audience import hidden
from bot.core.call import Call
from bot.core.character import Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Event
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.text import Text, dotted, join, lines, md, names_of, percent, small
from bot.games.simple3d6 import Person, here, in_play, turns, wording
from bot.games.simple3d6.attack_report import blow_event, inflict, with_wound_data
from bot.games.simple3d6.improve import award_buttons
from bot.games.simple3d6.turns import turn_buttons
from bot.services import fights
from bot.services.fights import PendingAttack
from rules.refusal import Refusal, forbid
from rules.sheet import Record
from rules.simple3d6 import defence
from rules.simple3d6.checks import Check
from rules.simple3d6.defence import Blow, Defence


class Hit(Record):
    """Those `caught` in a blast wait for the rest of its targets to answer."""

    blow: Blow
    caught: tuple[int, ...] = ()
    lessons: tuple[wording.Lesson, ...] = ()
    second: Call | None = None  # the same attack with the other of two weapons


@dataclass(frozen=True, slots=True)
class _Answer:
    target: Person
    choice: Defence
    check: Check | None

    @property
    def succeeded(self) -> bool:
        return self.check is not None and self.check.success

    def line(self, check: Check) -> Text:
        done = "Dodged" if self.choice is Defence.DODGE else "Parried"
        roll = wording.rolled(self.target, check, (done, "Failure"))
        return md("**{}** · {}: {}", self.target, self.choice.capitalize(), roll)


def vet_defence(
    ctx: Context, targets: Sequence[Person], blow: Blow, choice: Defence | None, force: bool
) -> None:
    """Refuse a defence that cannot be made, before any die is rolled."""
    if choice is None:
        return
    defence.require_fitting(blow, choice)
    if choice is not Defence.NONE and len(targets) == 1:
        reasons = defence.hindrances(targets[0].sheet, turns.turn_of(ctx, targets[0]), blow)
        forbid((f"{targets[0].name} cannot {choice}. {reason}" for reason in reasons), force)


def missed(
    ctx: Context,
    attacker: Person,
    story: Text,
    brief: Text,
    events: Sequence[Event],
    second: Call | None = None,
) -> Reply:
    reply = Reply(story, data={"hit": False, "damage": 0})
    reply.buttons = _next_steps(ctx, attacker, second)
    return ctx.announce(reply, who=attacker, brief=brief, events=events)


def land(
    ctx: Context,
    attacker: Person,
    targets: Sequence[Person],
    hit: Hit,
    story: Text,
    choice: Defence | None,
    force: bool,
    events: Sequence[Event] = (),
) -> Reply:
    """Settle it at once for targets who have no choice to make, and ask the others.

    `events` are those that `story` tells, such as a spell's casting.
    """
    decided = {t.id: _decided(ctx, t, hit.blow, choice, force) for t in targets}
    answers = [_answer(ctx, t, hit.blow, made) for t in targets if (made := decided[t.id])]
    waiting = [target for target in targets if decided[target.id] is None]
    if not answers and len(waiting) == 1:
        on_target = md("**{}**'s {} is on target", attacker, hit.blow.name)
        ctx.record(story, who=attacker, brief=on_target, events=events)
        return _ask(ctx, attacker, waiting[0], hit, story)
    reply, hit = _settle(ctx, attacker, answers, hit, story, events, last=not waiting)
    caught = md("**{}**'s {} is on target.", attacker, hit.blow.name)
    prompts = {target.id: _ask(ctx, attacker, target, hit, caught) for target in waiting}
    npcs = [target for target in waiting if target.is_npc]
    if len(npcs) > 1:
        each = [prompts.pop(npc.id) for npc in npcs]
        prompts[npcs[0].id] = _ask_for_all(ctx, npcs, each[0])
    reply.then = list(prompts.values())
    return reply


def defend(ctx: Context, attack: PendingAttack, choice: str) -> Reply:
    target, blow = here.by_id(ctx, attack.defender), Hit.model_validate(attack.details).blow
    if choice != Defence.NONE:
        for reason in defence.hindrances(target.sheet, turns.turn_of(ctx, target), blow):
            raise Refusal(f"{reason} Choose “Take it”.")
    return resume(ctx, [attack], Defence(choice))


def resume(ctx: Context, attacks: Sequence[PendingAttack], choice: Defence) -> Reply:
    """Go on with one hit, now that these of its targets have chosen."""
    hit, attacker = Hit.model_validate(attacks[0].details), here.by_id(ctx, attacks[0].attacker)
    answers = []
    for attack in attacks:
        target = here.by_id(ctx, attack.defender)
        made = _decided(ctx, target, hit.blow, choice, force=False) or choice
        answers.append(_answer(ctx, target, hit.blow, made))
    others = fights.made_with(ctx, attacks[0])
    reply, hit = _settle(ctx, attacker, answers, hit, None, (), last=not others)
    for other in others:
        ctx.save(other.but(details=hit.model_dump(mode="json")))
    return reply


def _decided(
    ctx: Context, target: Person, blow: Blow, choice: Defence | None, force: bool
) -> Defence | None:
    turn, switches = turns.turn_of(ctx, target), here.switches(ctx)
    foregone = defence.foregone(target.sheet, turn, blow, switches, npc=target.is_npc)
    return foregone if foregone is Defence.NONE and not force else choice or foregone


def _ask(ctx: Context, attacker: Person, target: Person, hit: Hit, story: Text) -> Reply:
    choice, turn = defence.fitting(hit.blow), turns.turn_of(ctx, target)
    switches, dark = here.switches(ctx), hit.blow.in_darkness
    chance = defence.defence_attempt(target.sheet, turn, choice, switches, dark=dark).chance
    odds = dotted(
        md("A {} has a {} chance", choice.value, percent(chance)),
        "it costs the next turn" if choice is Defence.DODGE else None,
    )
    story = lines(story, None if hidden(target) else small(odds))
    choices = {choice.value: choice.capitalize(), Defence.NONE.value: "Take it"}
    return fights.await_defence(ctx, attacker, target, story, choices, hit)


def _ask_for_all(ctx: Context, npcs: Sequence[Person], first: Reply) -> Reply:
    """One prompt in place of each NPC's own, of which `first` is one."""

    def answer(label: str, choice: Defence | None, tone: Tone = Tone.PLAIN) -> Button:
        return Button(label, AnswerForNpcs(action=ctx.request.id, defense=choice), tone)

    call_off = first.buttons[-1]
    buttons = [
        answer("All dodge", Defence.DODGE, Tone.MAIN),
        answer("All take it", Defence.NONE),
        answer("One by one", None),
        call_off,
    ]
    return replace(first, text=md("{}, how do you answer?", names_of(npcs)), buttons=buttons)


def _answer(ctx: Context, target: Person, blow: Blow, choice: Defence) -> _Answer:
    turn, switches = turns.turn_of(ctx, target), here.switches(ctx)
    check, turn = defence.defend(target.sheet, turn, blow, choice, switches, ctx.dice)
    turns.keep_turn(ctx, target, turn)
    return _Answer(in_play(ctx, target), choice, check)


def _settle(
    ctx: Context,
    attacker: Person,
    answers: Sequence[_Answer],
    hit: Hit,
    story: Text | None,
    earlier: Sequence[Event],
    *,
    last: bool,
) -> tuple[Reply, Hit]:
    """Record these answers as one entry. Dodging: damage is rolled only after the `last`."""
    blow, lessons, reply = hit.blow, list(hit.lessons), Reply(data={"hit": True, "damage": 0})
    told, briefs, caught, events = [story], [], list(hit.caught), list(earlier)
    for answer in answers:
        target = answer.target
        if answer.check:
            told.append(answer.line(answer.check))
            lessons += wording.lessons_from(answer.target, answer.check)
        if defence.escapes(blow, answer.succeeded):
            briefs.append(md("**{}** dodges", target))
            events.append(blow_event(attacker, target, blow, "dodged"))
            continue
        caught.append(answer.target.id)
        if not last:
            briefs.append(md("**{}** is caught", target))
            told.append(md("**{}** is caught in the blast.", target))
    if not last:
        told.append(small("Damage is rolled once everyone has answered.") if story else None)
        reply.data["pending"] = True
    elif struck := [here.by_id(ctx, each) for each in caught if ctx.get(Character, each)]:
        parried = defence.fitting(blow) is Defence.PARRY and answers[0].succeeded
        wounds, report = inflict(ctx, attacker, struck, blow, parried=parried)
        told.append(report)
        briefs += [wound.outcome for wound in wounds]
        events += [blow_event(attacker, w.target, blow, w.result, w.state) for w in wounds]
        with_wound_data(reply, wounds)
    reply.text = lines(*told)
    steps = _next_steps(ctx, attacker, hit.second) if last else []
    reply.buttons = [*steps, *award_buttons(lessons)]
    brief = md("**{}**'s {}: {}", attacker, blow.name, join(", ", briefs or ["on target"]))
    who = attacker if story or len(answers) > 1 else answers[0].target
    reply = ctx.announce(reply, who=who, brief=brief, events=events)
    return reply, hit.but(lessons=(), caught=tuple(caught))


def _next_steps(ctx: Context, attacker: Person, second: Call | None) -> list[Button]:
    ending = turn_buttons(ctx, attacker)
    if second is None:
        return ending
    again = Button(f"Second attack: {second.options['weapon']}", second, Tone.MAIN)
    return [again, *(replace(button, tone=Tone.PLAIN) for button in ending)]


@command("3d6-answer-for-npcs", access=Access.GM, typed=False)
class AnswerForNpcs(Command):
    """Give every NPC in a blast the same defence, or with none given, ask for each."""

    action: int
    defense: Defence | None = None

    def run(self, ctx: Context) -> Reply:
        attacks = [
            attack
            for attack in fights.pending_attacks(ctx)
            if attack.action == self.action
            and (defender := ctx.get(Character, attack.defender))
            and defender.is_npc
        ]
        if not attacks:
            raise Refusal(PendingAttack.over)
        if self.defense is None:
            reply = attacks[0].prompt(ctx)
            reply.then = [attack.prompt(ctx) for attack in attacks[1:]]
        else:
            for attack in attacks:
                ctx.delete(attack)
            reply = resume(ctx, attacks, self.defense)
        reply.pressed = Pressed.RETIRE
        return reply
