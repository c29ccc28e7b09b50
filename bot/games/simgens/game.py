"""SIMGENS as the shared commands see it."""

from bot.games.simgens import (
    GAME,
    attack,
    casting,
    check,
    declaring,
    gear,
    guide,
    resolving,
    sheets,
    spellbook,
    tracker,
    turns,
)
from bot.services.game import FightHooks, Game, SheetHooks, TimeHooks
from rules.simgens.abilities import DND_NAMES, SKILL_SYNONYMS
from rules.simgens.content import Content
from rules.simgens.declarations import TURN_SECONDS
from rules.simgens.downtime import rest
from rules.simgens.magic import after_time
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
    sheets=SheetHooks(
        create=sheets.create,
        guide=guide.guide,
        npc=sheets.npc,
        random_scores=sheets.random_scores,
        edit=sheets.edit,
        doubts=sheets.doubts,
        score_line=sheets.score_line,
        sections=sheets.sections,
        checks=sheets.checks,
        synonyms=SKILL_SYNONYMS | {book: (other,) for book, other in DND_NAMES.items()},
    ),
    gear=gear.HOOKS,
    fights=FightHooks(
        reorder=turns.reorder,
        tracker=tracker.show,
        finish=turns.finish,
        stride=declaring.stride,
        play_on=resolving.play_on,
        answer=declaring.answer,
        round_number=lambda ctx: turns.board_here(ctx).turn.number,
    ),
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
    sell=gear.SellHook,
    weapon=gear.WeaponHook,
    armour=gear.ArmourHook,
    cast=casting.CastHook,
    learn=spellbook.LearnHook,
)
