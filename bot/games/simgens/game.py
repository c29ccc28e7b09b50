"""SIMGENS as the shared commands see it."""

from bot.games.simgens import attack, board, card, guide, scores, tracker
from bot.games.simgens.here import GAME, here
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
        create=scores.create,
        guide=guide.guide,
        npc=scores.npc,
        random_scores=scores.random_scores,
        edit=scores.edit,
        score_line=card.score_line,
        sections=card.sections,
        checks=card.checks,
    ),
    gear=GearHooks(
        currency=("VP", "VP"),
        catalogue=lambda ctx: here.content(ctx).all_goods(),
        make=scores.make_gear,
        describe=card.describe,
        equip=equip,
        burden=card.burden,
    ),
    fights=FightHooks(
        reorder=board.reorder,
        tracker=lambda ctx, _fight: tracker.show(ctx),
        finish=board.finish,
        defend=attack.defend,
    ),
)
