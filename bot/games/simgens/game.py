"""SIMGENS as the shared commands see it."""

from bot.games.simgens import attack, creation, gear, guide, sheet_card, tracker, turns
from bot.games.simgens.lookup import GAME, here
from bot.games.simgens.topics import TOPICS
from bot.services.game import FightHooks, Game, GearHooks, SheetHooks
from rules.simgens.arms import equip
from rules.simgens.content import Content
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
        make=gear.make_gear,
        describe=gear.describe,
        equip=equip,
        burden=gear.burden,
    ),
    fights=FightHooks(
        reorder=turns.reorder,
        tracker=lambda ctx, _fight: tracker.show(ctx),
        finish=turns.finish,
        defend=attack.defend,
    ),
)
