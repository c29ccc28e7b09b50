"""/attack: the weapon, the circumstances and the roll to hit."""

from dataclasses import replace
from typing import Annotated

from bot.core import invocation
from bot.core.call import Call, Link
from bot.core.command import Access, Command, Force, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Button, Form, Pressed, Reply, Suggestion, Tone
from bot.core.text import Text, counted, dotted, join, lines, md, names_of, small
from bot.games.simple3d6 import Person, defending, here, in_play, manoeuvres, ranges, turns, wording
from bot.games.simple3d6.attack_report import blow_event
from bot.games.simple3d6.check import Difficulty, difficulty_of
from bot.services import name_options, positions
from bot.services.attack_words import Arm, spelt_out
from bot.services.hooks import Attacking, Bonus
from bot.services.results import HIT
from rules.conditions import PRONE
from rules.names import find, starting_with
from rules.refusal import Impossible, MissingOption, NotHad, Refusal, forbid
from rules.sheet import Modifier
from rules.simple3d6 import hands, magic, tactics
from rules.simple3d6.attack import Attack, Launched, launch, likeliest
from rules.simple3d6.catalogue import answering_to, choose
from rules.simple3d6.circumstances import CHOICES, TOTAL_COVER, Circumstances, read_circumstances
from rules.simple3d6.defence import Defence
from rules.simple3d6.gear import Gear
from rules.simple3d6.gear_line import named_gear
from rules.simple3d6.rounds import pace
from rules.simple3d6.tactics import Step

_weapons = here.from_sheet(lambda sheet: [item.name for item in hands.usable(sheet)])

WeaponName = Annotated[str | None, Option("With what; the weapon in hand if left out", _weapons)]
ChosenDefence = Annotated[Defence | None, Option("GM: how the target defends")]


class CastSpell(Link, to="magic cast"):
    spell: str
    who: str
    target: str
    range: str | int | None = None
    defense: Defence | None = None
    difficulty: str | None = None
    modifier: int = 0
    force: bool = False


class AttackHook(Attacking):
    examples = (
        "/attack Guard",
        '/attack Guard weapon:bow range:30 circumstances:"aim, half cover"',
    )

    target: Annotated[str, Option("Who is attacked", name_options.several_foes)]
    weapon: WeaponName = None
    defense: ChosenDefence = None
    range: ranges.Spaces = None
    cover: Annotated[int | None, Option("The target's cover: 1 is half, 2 three-quarter")] = None
    circumstances: Annotated[
        str,
        Option("Aim, cover, darkness, charge, two weapons, size…", name_options.any_of(CHOICES)),
    ] = ""
    difficulty: Difficulty = None
    modifier: Bonus = 0
    follows_up: bool = False  # the second of two weapons, which has no third

    def attack(self, ctx: Context, attacker: Person) -> Reply:
        if options := spelt_out(ctx, dict(self), attacker, _arms(attacker), _MANNERS):
            return self.but(**options).attack(ctx, attacker)
        if spell := self._spell(attacker):
            shared = self.model_dump(include=set(CastSpell.model_fields) - {"who"})
            return invocation.run_now(ctx, CastSpell(spell=spell, who=attacker.ref, **shared))
        attacker = in_play(ctx, attacker)
        targets, attack = self._lined_up(ctx, attacker)
        try:
            self._vet(ctx, attacker, targets, attack)
            launched = launch(attack, here.switches(ctx), force=self.force)
        except Impossible as why:
            if ctx.is_gm or not (ways := self._ways_round(ctx, attacker, attack)):
                raise  # a GM is offered Force it
            raise MissingOption(str(why), "circumstances", ways) from why
        defending.vet_defence(ctx, targets, launched.blow, self.defense, self.force)
        attacker = here.store(ctx, attacker, launched.attacker)
        if attack.circumstances.charge:
            attacker = manoeuvres.close_in(ctx, attacker, targets[0], attack.gear).mover
            left = positions.between(ctx, attacker, targets[0])  # the way round may be too long
            if left.mapped and not (left.sight and (left.squares or 0) <= attack.weapon.reach):
                forbid([f"There is no way to reach {targets[0].name} in one charge."], self.force)
        spaces = turns.turn_of(ctx, attacker).spaces
        turns.keep_turn(ctx, attacker, launched.turn.but(target=targets[0].id, spaces=spaces))
        # The attacker may stand in their own blast, and their sheet has just changed.
        reply = self._roll(
            ctx, attacker, [here.by_id(ctx, t.id) for t in targets], attack, launched
        )
        reply.pressed = Pressed.RETIRE if self.follows_up else Pressed.KEEP
        return reply

    def _ways_round(self, ctx: Context, attacker: Person, attack: Attack) -> dict[str, str]:
        """The circumstance, if any, that would make a refused attack lawful."""
        waiting = bool(turns.out_of_turn(ctx, attacker))
        if self.circumstances or (waiting and attack.melee):
            return {}
        label, way = ("Fire as a reaction", "reaction") if waiting else ("Charge", "charge")
        try:
            launch(self.but(circumstances=way)._lined_up(ctx, attacker)[1], here.switches(ctx))
        except Refusal:
            return {}
        return {label: way}

    def _spell(self, attacker: Person) -> str | None:
        carried = [gear.name for gear in hands.usable(attacker.sheet)]
        if self.weapon is None or starting_with(self.weapon, carried):
            return None
        return find(self.weapon, magic.known(attacker.sheet))

    def _lined_up(self, ctx: Context, attacker: Person) -> tuple[list[Person], Attack]:
        """The weapon decides who can be a target, and the first target how far it must reach."""
        given, typed = read_circumstances(self.circumstances), ranges.spaces_of(self.range)
        if self.cover not in (None, *range(TOTAL_COVER + 1)):
            raise Refusal("Cover is 0 for none, 1 for half, 2 for three-quarter or 3 for total.")
        turn = turns.turn_of(ctx, attacker)
        named = self._named_weapon(ctx, attacker, self.weapon or turn.off_hand)
        first = named or likeliest(attacker.sheet, typed, given, turn)
        targets = ranges.targets_of(
            ctx, self.target, Attack(attacker.sheet, first).weapon.area, self.force
        )
        cover = given.cover or None if self.cover is None else self.cover
        if cover != TOTAL_COVER and len(targets) == 1:
            targets = [positions.remember(ctx, attacker, targets[0], None, cover)]
        square = ranges.square_in(ctx, self.target)
        distance, found = ranges.measured(ctx, attacker, square or targets[0], typed)
        if not (named or square) and len(targets) == 1:
            first = likeliest(attacker.sheet, distance, given, turn)
        attack = Attack(
            attacker.sheet,
            first,
            distance,
            given,
            pace(targets[0].sheet, given.target_gait or turns.turn_of(ctx, targets[0]).gait),
            turn,
            1 if found.mapped else len(targets),
            turns.on_turn(ctx) == attacker.id,
            PRONE in targets[0].sheet.conditions,
        )
        if not (found.sight or (given.charge and distance)):
            unseen = square or targets[0].name
            forbid([f"{attacker.name} cannot see {unseen} from there."], self.force)
        cover = max(cover or 0, 0 if attack.melee else min(found.cover, TOTAL_COVER))
        return targets, replace(attack, circumstances=replace(given, cover=cover))

    def _named_weapon(self, ctx: Context, attacker: Person, typed: str | None) -> Gear | None:
        if typed is None:
            return None
        usable = hands.usable(attacker.sheet)
        carried = starting_with(typed, [w.name for w in usable]) or answering_to(typed, usable)
        other = (
            None if carried else named_gear(typed, here.content(ctx), here.switches(ctx).technology)
        )
        if other and other.weapon:
            if not self.force:
                lacks = f"{attacker.name} has no {other.name}. /gear add gets one."
                raise NotHad(lacks, typed, [it.name for it in usable])
            return other
        return choose(typed, usable, "weapon")

    def _vet(self, ctx: Context, attacker: Person, targets: list[Person], attack: Attack) -> None:
        given, area = attack.circumstances, attack.weapon.area
        if given.ignore_armour:
            ctx.require_gm("rule that armour is ignored")
        reasons = []
        if not given.reaction:
            advice = "A ready weapon can be fired now with the circumstance “reaction”."
            reasons += turns.out_of_turn(ctx, attacker, "" if attack.melee else advice)
        if area == 1 and targets[0].id == attacker.id:
            reasons.append(f"{attacker.name} is the attacker. Name someone else as the target.")
        forbid(reasons, self.force)

    def _roll(
        self,
        ctx: Context,
        attacker: Person,
        targets: list[Person],
        attack: Attack,
        launched: Launched,
    ) -> Reply:
        others = difficulty_of(self.difficulty), Modifier("modifier", self.modifier)
        check, blow = launched.to_hit.modified(*others).roll(ctx.dice), launched.blow
        deed, cost = _deed(attacker, targets, attack), _cost(launched, attack.circumstances)
        full = md("{} · {}: {}", deed, blow.name, wording.rolled(attacker, check, HIT))
        far = attack.distance if positions.in_view(ctx, attacker, *targets) else None
        hit = defending.Hit(
            blow=blow,
            lessons=tuple(wording.lessons_from(attacker, check)),
            second=self._second(attacker, launched.turn.off_hand),
            rolls=dotted(
                _manner(attack, far), wording.rolled_briefly(attacker, check, "hit"), cost
            ),
            range=far,
        )
        story = lines(full, small(cost))
        if check.success:
            return defending.land(ctx, attacker, targets, hit, story, self.defense, self.force)
        missed = md("**{}** misses {} with {}", attacker, names_of(targets), blow.name)
        astray = "The GM says where it lands." if blow.area > 1 else None
        events = [blow_event(attacker, target, blow, "missed") for target in targets]
        ctx.record(lines(story, astray), who=attacker, brief=missed, events=events, data=_MISS)
        return defending.told(ctx, hit, lines(missed, astray), _MISS)

    def _second(self, attacker: Person, off_hand: str | None) -> Call | None:
        if off_hand is None or self.follows_up:
            return None
        return self.but(who=attacker.ref, weapon=off_hand, defense=None, follows_up=True).call()


_MANNERS = {"charge": "charge", "throw": "thrown"}
_MISS = {"hit": False, "damage": 0}


def _arms(attacker: Person) -> list[Arm]:
    usable, held = hands.usable(attacker.sheet), hands.held(attacker.sheet)
    return [Arm(it.name, not it.weapon.reach, it in held) for it in usable if it.weapon]


def _deed(attacker: Person, targets: list[Person], attack: Attack) -> Text:
    if attack.melee:
        verb = "charges" if attack.circumstances.charge else "attacks"
    else:
        verb = "throws at" if attack.thrown else "shoots at"
    return md("**{}** {} {}", attacker, verb, names_of(targets))


def _manner(attack: Attack, far: int | None) -> Text:
    """What was remembered or measured is shown, so that nobody is surprised by it."""
    given = attack.circumstances
    notes = [
        "Charging" if given.charge else None,
        "Thrown" if attack.thrown else None,
        "Aimed" if given.aim else None,
        counted(far, "space") if far and not attack.melee else None,
        "in cover" if given.cover else None,
    ]
    return join(", ", notes)


def _cost(launched: Launched, given: Circumstances) -> Text:
    name, turn = launched.blow.name, launched.turn
    needs = "picking up" if name in turn.thrown else "readying"
    return dotted(
        "a reaction, which costs the next turn" if given.reaction else None,
        f"the {name} needs {needs}" if name in turn.unready else None,
    )


def foe_seen(ctx: Context, fighter: Person, other: Person) -> tactics.Foe:
    distance, found = ranges.measured(ctx, fighter, other)
    return tactics.Foe(other.id, distance, found.sight and found.cover < TOTAL_COVER)


@command("3d6-strike", access=Access.TABLE, typed=False)
class Strike(Command):
    """Attack from the fight's card, walking up or charging first if the weapon needs it."""

    who: str
    target: str
    force: Force = False

    def run(self, ctx: Context) -> Reply:
        attacker, target = here.fighter(ctx, self.who), here.target(ctx, self.target)
        forbid(turns.out_of_turn(ctx, attacker), self.force)
        turn = turns.turn_of(ctx, attacker)
        step, weapon = tactics.plan(attacker.sheet, turn, foe_seen(ctx, attacker, target))
        attack = AttackHook(who=self.who, target=self.target, weapon=weapon.name, force=self.force)
        if weapon.name in turn.unready and not (self.force or turn.acted):
            ways = [
                Button(f"Ready {weapon.name}", manoeuvres.Ready(weapon=weapon.name, who=self.who)),
                Button("Another way…", AttackForm(who=self.who)),
                *[Button("Force it", self.but(force=True), Tone.BAD, once=True)] * ctx.is_gm,
            ]
            why = md("The {} is not ready. Readying it takes the action.", weapon.name)
            return Reply(why, buttons=ways, private=True, ok=False)
        if step in (Step.CLOSE, Step.CHARGE):
            ran = manoeuvres.close_in(ctx, attacker, target, weapon).ran
            attack = attack.but(circumstances="charge" if ran else "")
        return invocation.run_now(ctx, attack)


@command("3d6-attack-form", access=Access.TABLE, typed=False, private=True)
class AttackForm(Command):
    """Ask for the weapon, the range and the circumstances of an attack."""

    who: str

    def run(self, ctx: Context) -> Reply:
        attacker = here.fighter(ctx, self.who)
        others = [Suggestion(it.name, it.ref) for it in turns.targets_for(ctx, attacker)]
        weapons = [gear.name for gear in hands.usable(attacker.sheet)]
        blanks = [
            Blank("target", "Whom", choices=others, value=others[0].value if others else ""),
            Blank("weapon", "Weapon", choices=weapons, required=False),
            Blank("range", "Range", hint="30 spaces, or 60 m. It is remembered", required=False),
            Blank("circumstances", "Circumstances", hint="aim, half cover", required=False),
        ]
        attack = AttackHook.unfinished(who=self.who)
        return Reply(form=Form(f"{attacker.name} attacks", attack, blanks), private=True)
