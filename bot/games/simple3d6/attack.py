"""/attack: the weapon, the circumstances and the roll to hit."""

from typing import Annotated

from bot.core import invocation
from bot.core.call import Call
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Blank, Form, Reply
from bot.core.text import Text, join, lines, md, names_of, small
from bot.games.simple3d6 import Person, defending, here, in_play, turns, wording
from bot.games.simple3d6.attack_report import blow_event
from bot.games.simple3d6.check import Difficulty, Spaces, difficulty_of
from bot.services import name_options
from bot.services.hooks import Attacking
from bot.services.results import HIT
from rules.names import starting_with
from rules.refusal import Refusal, forbid
from rules.score_line import read_list
from rules.simple3d6 import hands
from rules.simple3d6.attack import Attack, Launched, launch, likeliest
from rules.simple3d6.catalogue import answering_to, choose
from rules.simple3d6.circumstances import CHOICES, Circumstances, read_circumstances
from rules.simple3d6.defence import Defence
from rules.simple3d6.gear import Gear
from rules.simple3d6.gear_line import named_gear
from rules.simple3d6.rounds import pace

_weapons = here.from_sheet(lambda sheet: [item.name for item in hands.usable(sheet)])


WeaponName = Annotated[str | None, Option("With what; the weapon in hand if left out", _weapons)]
ChosenDefence = Annotated[Defence | None, Option("GM: how the target defends")]


def targets_of(ctx: Context, names: str, area: int) -> list[Person]:
    """One target, or for an area a list, in which `Guard` stands for all the numbered guards."""
    if area == 1:
        if len(read_list(names)) > 1:
            raise Refusal("Only something with an area can take several targets. Name one.")
        return [here.target(ctx, names)]
    targets = here.named(ctx, names)
    if not targets:
        raise Refusal("Name who is in the area, with commas between them.")
    return targets


class AttackHook(Attacking):
    examples = (
        "/attack Guard",
        '/attack Guard weapon:bow range:30 circumstances:"aim, half cover"',
    )

    target: Annotated[str, Option("Who is attacked", name_options.several)]
    weapon: WeaponName = None
    defense: ChosenDefence = None
    range: Spaces = None
    circumstances: Annotated[
        str,
        Option("Aim, cover, darkness, charge, two weapons, size…", name_options.any_of(CHOICES)),
    ] = ""
    difficulty: Difficulty = None
    follows_up: bool = False  # the second of two weapons, which has no third

    def attack(self, ctx: Context, attacker: Person) -> Reply:
        attacker, given = in_play(ctx, attacker), read_circumstances(self.circumstances)
        weapon = self._weapon(ctx, attacker, given)
        targets = targets_of(ctx, self.target, weapon.weapon.area if weapon.weapon else 1)
        attack = Attack(
            attacker.sheet,
            weapon,
            self.range,
            given,
            pace(targets[0].sheet, given.target_gait or turns.turn_of(ctx, targets[0]).gait),
            turns.turn_of(ctx, attacker),
            len(targets),
            turns.on_turn(ctx) == attacker.id,
        )
        self._vet(ctx, attacker, targets, attack)
        launched = launch(attack, here.switches(ctx), force=self.force)
        defending.vet_defence(ctx, targets, launched.blow, self.defense, self.force)
        check = launched.to_hit.modified(difficulty_of(self.difficulty)).roll(ctx.dice)
        attacker = here.store(ctx, attacker, launched.attacker)
        turns.keep_turn(ctx, attacker, launched.turn)
        deed, roll = _deed(attacker, targets, attack), wording.rolled(attacker, check, HIT)
        story = lines(md("{} · {}: {}", deed, weapon.name, roll), _cost(launched, given))
        second = self._second(attacker, launched.turn.off_hand)
        if not check.success:
            astray = small("The GM says where it lands.") if launched.blow.area > 1 else None
            story, brief = lines(story, astray), md("{}, and misses", deed)
            misses = [blow_event(attacker, target, launched.blow, "missed") for target in targets]
            return defending.missed(ctx, attacker, story, brief, misses, second)
        lessons = tuple(wording.lessons_from(attacker, check))
        hit = defending.Hit(blow=launched.blow, lessons=lessons, second=second)
        # The attacker may stand in their own blast, and their sheet has just changed.
        targets = [here.by_id(ctx, target.id) for target in targets]
        return defending.land(ctx, attacker, targets, hit, story, self.defense, self.force)

    def _second(self, attacker: Person, off_hand: str | None) -> Call | None:
        if off_hand is None or self.follows_up:
            return None
        return self.but(who=attacker.ref, weapon=off_hand, defense=None, follows_up=True).call()

    def _weapon(self, ctx: Context, attacker: Person, given: Circumstances) -> Gear:
        usable = hands.usable(attacker.sheet)
        typed = self.weapon or turns.turn_of(ctx, attacker).off_hand
        if typed is None:
            return likeliest(attacker.sheet, self.range, given)
        carried = starting_with(typed, [w.name for w in usable]) or answering_to(typed, usable)
        other = (
            None if carried else named_gear(typed, here.content(ctx), here.switches(ctx).technology)
        )
        if other and other.weapon:
            forbid([f"{attacker.name} has no {other.name}. /gear add gets one."], self.force)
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


def _deed(attacker: Person, targets: list[Person], attack: Attack) -> Text:
    if attack.melee:
        verb = "charges" if attack.circumstances.charge else "attacks"
    else:
        verb = "throws at" if attack.thrown else "shoots at"
    return md("**{}** {} {}", attacker, verb, names_of(targets))


def _cost(launched: Launched, given: Circumstances) -> Text:
    name = launched.blow.name
    notes = [
        "A reaction: it costs the next turn." if given.reaction else None,
        f"The {name} has to be readied before it is used again."
        if name in launched.turn.unready
        else None,
    ]
    return small(join(" ", notes))


@command("3d6-strike", access=Access.TABLE, typed=False)
class Strike(Command):
    """Attack from the fight's card: at once, unless a weapon in hand shoots and needs a range."""

    who: str
    target: str

    def run(self, ctx: Context) -> Reply:
        attacker, target = here.acting(ctx, self.who), here.target(ctx, self.target)
        attack = AttackHook(who=self.who, target=self.target)
        weapon = hands.usable(attacker.sheet)[0]
        if all(Attack(attacker.sheet, w).melee for w in (weapon, *hands.held(attacker.sheet))):
            return invocation.run_now(ctx, attack)
        blanks = [
            Blank("range", "Range, in spaces", hint="No penalty up to 10", required=False),
            Blank(
                "circumstances",
                "Circumstances",
                hint="aim, half cover, two weapons",
                required=False,
            ),
            Blank("weapon", "Weapon", hint=f"{weapon.name}, if it reaches", required=False),
        ]
        return Reply(form=Form(f"Attack {target.name}", attack, blanks), private=True)
