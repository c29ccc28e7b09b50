"""SIMGENS as the shared commands see it."""

from bot.games.simgens import (
    attack,
    casting,
    check,
    creation,
    gear,
    guide,
    sheet_card,
    spellbook,
    tracker,
    turns,
)
from bot.games.simgens.lookup import GAME, here
from bot.games.simgens.topics import TOPICS
from bot.services.game import FightHooks, Game, GearHooks, SheetHooks, TimeHooks
from rules.simgens.arms import equip
from rules.simgens.content import Content
from rules.simgens.declarations import TURN_SECONDS
from rules.simgens.magic import after_time
from rules.simgens.recovery import rest
from rules.simgens.sheet import SimgensSheet
from rules.simgens.switches import Switches

SIMGENS = Game(
    id=GAME,
    package=__package__,
    groups={"battle": "Armies and regiments"},
    title="SIMGENS",
    standard_roll="d10",
    sheet=SimgensSheet,
    switches=Switches,
    content=Content,
    topics=TOPICS,
    sheets=SheetHooks(
        create=creation.create,
        guide=guide.guide,
        npc=creation.npc,
        random_scores=creation.random_scores,
        edit=creation.edit,
        score_line=sheet_card.score_line,
        sections=sheet_card.sections,
        checks=sheet_card.checks,
    ),
    gear=GearHooks(
        currency=("VP", "VP"),
        catalogue=lambda ctx: here.content(ctx).all_goods(),
        make=gear.make,
        describe=gear.describe,
        equip=equip,
        burden=gear.burden,
    ),
    fights=FightHooks(reorder=turns.reorder, tracker=tracker.show, finish=turns.finish),
    time=TimeHooks(
        round_seconds=TURN_SECONDS,
        elapse=after_time,
        rest=rest,
        rest_note="Fed, rested and ready to cast. Two days of complete rest heal a wound.",
    ),
    magic=casting.MAGIC_HOOKS,
    defend=attack.defend,
    check=check.CheckHook,
    attack=attack.AttackHook,
    buy=gear.BuyHook,
    weapon=gear.WeaponHook,
    armour=gear.ArmourHook,
    cast=casting.CastHook,
    learn=spellbook.LearnHook,
)
