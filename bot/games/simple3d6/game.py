"""The Simple 3d6 System's entry in the registry of games."""

from bot.games.simple3d6 import check, creation, defending, gear, guide, sheet_card, tracker, turns
from bot.games.simple3d6.lookup import GAME
from bot.games.simple3d6.topics import TOPICS
from bot.services.game import FightHooks, Game, GearHooks, SheetHooks
from rules.simple3d6.content import Content
from rules.simple3d6.editing import as_line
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
    topics=TOPICS,
    sheets=SheetHooks(
        create=creation.create,
        guide=guide.guide,
        npc=creation.npc,
        random_scores=creation.random_scores,
        edit=creation.edit,
        score_line=as_line,
        sections=sheet_card.sections,
        checks=check.rollable,
    ),
    gear=GearHooks(
        currency=("coin", "coins"),
        catalogue=gear.on_offer,
        make=gear.make,
        describe=gear.describe,
        equip=gear.equip,
        burden=gear.burden,
    ),
    fights=FightHooks(
        reorder=turns.reorder,
        tracker=tracker.tracker,
        finish=turns.finish,
        defend=defending.defend,
    ),
)
