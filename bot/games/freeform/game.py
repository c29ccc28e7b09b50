"""Freeform as the shared commands see it."""

from bot.games.freeform import GAME, attack, check, here, house_rules, scores, sheets
from bot.services import turn_order
from bot.services.game import Game, SheetHooks, TimeHooks
from bot.services.hooks import Buying, Haggling
from rules.freeform.sheet import FreeSheet
from rules.freeform.sheet_line import as_entries, as_line
from rules.freeform.switches import Switches
from rules.short_forms import OTHER_FORMS


class BuyHook(Buying):
    """The only prices are the table's own."""


FREEFORM = Game(
    id=GAME,
    package=__package__,
    title="Freeform",
    standard_roll=check.standard_roll,
    sheet=FreeSheet,
    switches=Switches,
    card_rules=("check", "outcomes", "initiative"),
    vet_rule=house_rules.vet_rule,
    outcome=check.outcome,
    pool=lambda ctx, count: here.switches(ctx).pool_of(count),
    sheets=SheetHooks(
        create=sheets.create,
        guide=sheets.guide,
        npc=sheets.npc,
        edit=sheets.edit,
        rewrite=sheets.rewrite,
        doubts=sheets.doubts_of,
        score_line=as_line,
        entries=as_entries,
        sections=sheets.sections,
        checks=scores.rollable,
        synonyms=OTHER_FORMS,
        check_roll=check.roll_for,
        rolls=scores.own_rolls,
        random_scores=sheets.random_scores,
    ),
    fights=turn_order.HOOKS,
    initiative=lambda ctx: here.switches(ctx).initiative,
    time=TimeHooks(rest_note="Rest restores nothing by itself. Use /heal, and /counter NAME full."),
    buy=BuyHook,
    sell=Haggling,
    check=check.CheckHook,
    attack=attack.AttackHook,
)
