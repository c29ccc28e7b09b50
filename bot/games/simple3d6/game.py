"""The Simple 3d6 System as the shared commands see it."""

from bot.games.simple3d6 import (
    GAME,
    attack,
    casting,
    check,
    defending,
    gear,
    guide,
    here,
    manoeuvres,
    sequence,
    sheets,
    spellbook,
    tracker,
    turns,
)
from bot.services.game import FightHooks, Game, SheetHooks, TimeHooks
from bot.services.hooks import Haggling
from rules.simple3d6.content import Content
from rules.simple3d6.editing import as_line, doubts
from rules.simple3d6.magic import after_time, rested
from rules.simple3d6.rounds import ROUND_SECONDS
from rules.simple3d6.scores import SYNONYMS
from rules.simple3d6.sheet import Sheet3d6
from rules.simple3d6.switches import Switches

SIMPLE_3D6 = Game(
    id=GAME,
    package=__package__,
    title="Simple 3d6",
    standard_roll="3d6",
    sheet=Sheet3d6,
    switches=Switches,
    content=Content,
    sheets=SheetHooks(
        create=sheets.create,
        guide=guide.guide,
        npc=sheets.npc,
        random_scores=sheets.random_scores,
        edit=sheets.edit,
        doubts=lambda _ctx, before, after, _line: list(doubts(before, after)),
        score_line=as_line,
        sections=sheets.sections,
        checks=check.rollable,
        check_roll=check.roll_for,
        synonyms=SYNONYMS,
        bases=lambda ctx: here.content(ctx).all_characteristics(),
    ),
    gear=gear.HOOKS,
    fights=FightHooks(
        reorder=turns.reorder,
        tracker=tracker.show,
        finish=turns.finish,
        on_turn=turns.on_turn,
        round_number=lambda ctx: turns.the_round(ctx).number,
        stride=manoeuvres.stride,
        play_on=sequence.play_on,
    ),
    time=TimeHooks(
        round_seconds=ROUND_SECONDS,
        elapse=after_time,
        rest=rested,
        rest_note="By house rule, a rest brings back magic points. Only the GM heals wounds.",
    ),
    magic=casting.MAGIC_HOOKS,
    defend=defending.defend,
    check=check.CheckHook,
    attack=attack.AttackHook,
    buy=gear.BuyHook,
    sell=Haggling,
    weapon=gear.WeaponHook,
    armour=gear.ArmourHook,
    cast=casting.CastHook,
    learn=spellbook.LearnHook,
)
