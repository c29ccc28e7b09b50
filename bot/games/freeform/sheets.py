"""This game's sheets: making one from a line or the table's template, and its card."""

from functools import partial

from bot.core import roster
from bot.core.character import MAX_NOTES
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.refusals import refused
from bot.core.reply import Blank, Button, Form, Reply, Section, Tone
from bot.core.text import code, dotted, join, lines, md
from bot.games.freeform import GAME, Person, here
from bot.services import new_names
from bot.services.doubts import with_doubts
from bot.services.gear import money, some
from bot.services.sheet_card import finish_creation, sheet_reply
from rules.doubt import Doubt
from rules.freeform.doubts import doubts
from rules.freeform.orders import without_orders
from rules.freeform.questions import ask_first
from rules.freeform.sheet import FreeSheet
from rules.freeform.sheet_line import as_entries, as_line, rewritten, with_line, with_things
from rules.names import listed
from rules.new_names import ENTRY
from rules.refusal import Refusal, Unclear
from rules.score_line import MAX_SCORE


def create(ctx: Context, line: str | None) -> FreeSheet:
    """A line is the whole sheet. Without one it starts as the table's template."""
    switches = here.switches(ctx)
    return with_line(FreeSheet(), line, switches.to_hit) if line else switches.blank_sheet()


def random_scores(ctx: Context) -> str:
    """The template, or else a player's sheet, with each score a step up or down or as it is."""
    switches = here.switches(ctx)
    models = [switches.blank_sheet(), *(pc.sheet for pc in here.own(roster.party(ctx)))]
    like, scores = next((each for each in models if each.scores), models[0]), {}
    for name, score in like.scores.items():
        step = 2 if switches.sizes_dice else max(score // 5, 1)
        varied = min(score + step * (ctx.dice.roll(3) - 2), MAX_SCORE)
        scores[name] = max(varied, min(score, 4) if switches.sizes_dice else -MAX_SCORE)
    bare = FreeSheet(health=like.health)
    return as_line((like if like is models[0] else bare).but(scores=scores))


def npc(ctx: Context, stats: str, gear: str) -> FreeSheet:
    sheet = create(ctx, stats)
    return with_things(sheet if stats else sheet.but(items=()), gear)


def edit(ctx: Context, character: Person, typed: str) -> FreeSheet:
    sheet, switches = character.sheet, here.switches(ctx)
    line = without_orders(sheet, typed, in_dice=switches.sizes_pool)
    try:
        after = with_line(sheet, line, switches.to_hit)
        ask_first(sheet, after, line, switches.to_hit)
    except Unclear as asked:
        if line == typed or asked.typed not in line:
            raise
        ways = [line.replace(asked.typed, way, 1) for way in asked.candidates]
        raise Unclear(str(asked), typed, ways) from asked  # an order is answered as its entries
    if ":" not in typed and len(new := as_entries(after).keys() - as_entries(sheet).keys()) == 1:
        new_names.vet(ctx, new.pop(), ENTRY)
    return after


def rewrite(ctx: Context, character: Person, line: str) -> FreeSheet:
    return rewritten(character.sheet, line, here.switches(ctx).to_hit)


def doubts_of(ctx: Context, before: FreeSheet | None, after: FreeSheet, line: str) -> list[Doubt]:
    switches = here.switches(ctx)
    line = without_orders(before, line, in_dice=switches.sizes_pool) if before else line
    found = doubts(before or FreeSheet(), after, line, switches.to_hit)
    stock = switches.blank_sheet().scores
    untouched = before and before.scores == stock and stock.items() <= after.scores.items()
    if stock and untouched and len(after.scores) > len(stock) + 5:
        ways = {"Remove them": ", ".join(f"{name}: none" for name in stock)}
        found.append(Doubt(f"The template's {listed(list(stock))} are still there.", ways))
    return found


def guide(ctx: Context, character: Person) -> Reply | None:
    """A button and not the form itself, since a form may have asked for the name."""
    if character.is_npc or character.sheet != here.switches(ctx).blank_sheet():
        return None
    reply = sheet_reply(ctx, character)
    reply.buttons = [Button("Fill in the sheet", FillIn(who=character.ref), Tone.MAIN)]
    return reply


@command("fill-in", game=GAME, typed=False, private=True)
class FillIn(Command):
    """Open a sheet as a form, and then take what was written on it."""

    who: str
    sheet: str | None = None
    gear: str = ""
    notes: str = ""
    again: bool = False  # the form reopens as it was written, after a refusal

    def run(self, ctx: Context) -> Reply:
        character = here.acting(ctx, self.who)
        if self.sheet is not None and not self.again:
            try:
                sheet = with_things(rewrite(ctx, character, self.sheet), self.gear)
            except Refusal as refusal:
                reply = refused(str(refusal))
                reply.buttons = [Button("Correct it", self.but(again=True), Tone.MAIN)]
                return reply
            made = ctx.save(character.but(sheet=sheet, notes=self.notes))
            return with_doubts(ctx, finish_creation(ctx, made), [made], self.sheet)
        example, box = "Cool 2\nHP 12/12\nKnife d6+1\nLook: tired eyes", partial(Blank, long=True)
        lined, notes = self.sheet or as_line(character.sheet, "\n"), self.notes or character.notes
        blanks = [
            box("sheet", "Scores, tracks, rolls and words", lined, example),
            box("gear", "Gear to add", self.gear, "rope, 3 torches", required=False),
            box("notes", "Notes, for you and the GM", notes, required=False, longest=MAX_NOTES),
        ]
        return Reply(form=Form(character.name, FillIn(who=self.who), blanks), private=True)


def sections(_ctx: Context, character: Person) -> list[Section]:
    sheet = character.sheet
    words = (md("**{}** {}", name, said) if said else name for name, said in sheet.words.items())
    carried = join(", ", [some(item.quantity, item.name) for item in sheet.items])
    return [
        Section("Scores", dotted(*(md("{} **{}**", *score) for score in sheet.scores.items()))),
        Section("Rolls", lines(*(md("**{}** {}", n, code(it)) for n, it in sheet.rolls.items()))),
        Section("About", lines(*words)),
        Section("Gear", dotted(carried, money(character, sheet.money) if sheet.money else None)),
    ]
