"""/npc add: from a line of scores, a template or another NPC."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, Self

from pydantic import Field

from bot.commands.character.editing import ShowSheet
from bot.commands.fight import JoinFight, StartFight
from bot.commands.npc.headcount import MAX_AT_ONCE, headcount
from bot.core import refusals, roster
from bot.core.character import MAX_NOTES, AnyCharacter, Character
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Reply, Tone
from bot.core.text import dotted, lines, md, names_of, small
from bot.services import links, new_names
from bot.services.characters import bands, numbered, what_players_know
from bot.services.dice_reading import rolled_in
from bot.services.doubts import with_doubts
from bot.services.fights import fight_here
from bot.services.game import GAMES, table_game
from bot.services.gear import blank_sheet, made, make, read_wanted
from bot.services.results import with_health_data
from bot.services.settings.records import setting_here
from bot.services.settings.templates import sheet_from, with_gear
from bot.services.sheet_card import as_understood
from rules import inventory, pasted
from rules.gear_lists import kinds_of
from rules.names import MAX_TYPED, check_length, exact, find, fold, pick, singular
from rules.new_names import CHARACTER
from rules.quantities import is_plural, split_quantity
from rules.refusal import Refusal, Unclear
from rules.score_line import MAX_LISTED, USUAL_SCORES, before_scores, read_list, read_things
from rules.sheet import Sheet, Status
from storage.journal import Audience, Kind

_ARMED = re.compile(
    r"(.+?)(?:,? (?:(?:armed )?with|wielding|carrying|wearing|in)|,) (?:an? )?(.+)", re.IGNORECASE
)
_HOLDS = r"(?:(?:armed )?with|wield(?:s|ing)|wear(?:s|ing)|carries|carrying(?= an? )|in|has) "
_BEFORE_ITEM = re.compile(rf"(?:^|(?<=, ))(?:and )?{_HOLDS}|(?<= and ){_HOLDS}")
_CALLED = re.compile(r"(.+?),? (?:called|named) (.+)")
_DESCRIBED = re.compile(r"(.+?)(?:(?:[,;:]| [-–—]) (.+)| \((\D+)\)| (who .+))")
_SOME = re.compile(r"^(?:some|a few|several|more|(?:a )?(?:pack|group|band|gang) of) ")
_MORE = re.compile(r"^(?:another|one more) ")
_COUNTED_MORE = re.compile(r"(?<=\w) more(?= )")
_AND = re.compile(r" (?:and|&) ")
_SENTENCE_END = re.compile(r"\.(?:\s+|$)")
_ARMS = r"(?:weapons?|attacks?|armou?r|gear|equipment) ?: ?"
_CARRIED = re.compile(rf"{_ARMS}(.+)", re.IGNORECASE)
_PACK = re.compile(r"(?:gear|equipment) ?:", re.IGNORECASE)
_PLAIN_GEAR = re.compile(r"(?!attack)\D+(?<!none)", re.IGNORECASE)
# Where a pasted block, whose lines Discord has joined, goes on to its arms.
_BEFORE_ARMS = re.compile(rf"(?<=[\d)]) (?={_ARMS}|[a-z][a-z ]{{0,30}} \(?\d\d?d\d)", re.IGNORECASE)
_SCORES_THEN_ARMS = re.compile(rf"(.*[a-z]:? ?\d+) (?:{_HOLDS})?(?:an? )?([a-z]\D*)", re.IGNORECASE)
_A_TRIAL = 2000  # making a sheet to try one part on, as bytes of the event loop's allowance


def npc_names(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return [npc.name for npc in roster.npcs(ctx)]


def _templates(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    return list(setting_here(ctx).npcs)


def _models(ctx: Context, typed: str, given: Mapping[str, Any]) -> list[str]:
    return _templates(ctx, typed, given) + npc_names(ctx, typed, given)


Stats = Annotated[str, Option("Its scores, such as Strength 6, Club 4")]
Gear = Annotated[str, Option("What it holds and wears: sword, leather, 10 gp")]
Offstage = Annotated[bool, Option("Keep it from the players until it acts or you bring it on")]
Model = Annotated[str | None, Option("One of the setting's templates, or an NPC to copy", _models)]


def model_named(ctx: Context, typed: str) -> str:
    return pick(typed, _models(ctx, typed, {}), "template", "/setting show lists them.")


def carrying(ctx: Context, line: str, armed_with: Callable[[str], Sheet[Any]]) -> Sheet[Any]:
    """A sheet with a typed list of gear, whose slips are queried and whose money is counted."""
    if not line:
        return armed_with("")
    game = table_game(ctx)
    wanted, coins = read_wanted(ctx, game, blank_sheet(ctx), _BEFORE_ITEM.sub("", line))
    sheet = armed_with(", ".join(each.typed for each in wanted if not each.plain))
    plain = made(ctx, game, sheet, [each for each in wanted if each.plain])
    return inventory.with_items(sheet.but(money=sheet.money + coins), plain)[0]


def sheet_like(ctx: Context, name: str, stats: str, gear: str) -> Sheet[Any]:
    """A template's sheet, or an NPC's without its wounds, with `stats` and `gear` on top."""
    table, templates = ctx.open_table(), setting_here(ctx).npcs
    npcs = {npc.name: npc for npc in roster.npcs(ctx)}
    if name in templates:
        sheet = sheet_from(ctx, templates[name])
    else:
        [model] = roster.with_sheets(ctx, [npcs[name]])
        sheet = model.sheet.healed(model.sheet.wounds)
        if sheet.status is not Status.OK:
            raise Refusal(f"{name} is {sheet.status.value}. Copy one who is standing.")
    if stats:
        draft: AnyCharacter = Character(
            id=0, name=name, system=table.system, sheet=sheet, table=table.id
        )
        sheet = GAMES[table.system].sheets.edit(ctx, draft, stats)
    return carrying(ctx, gear, partial(with_gear, ctx, sheet, displace=True))


def _has_figures(ctx: Context, name: str) -> bool:
    game, sheet = table_game(ctx), blank_sheet(ctx)
    try:
        return bool(game.gear.describe(sheet, make(ctx, game, sheet, name)))
    except Refusal:
        return False


def _is_skill(ctx: Context, word: str) -> bool:
    checks = table_game(ctx).sheets.checks(ctx, blank_sheet(ctx))
    return bool(find(word, checks)) or _has_figures(ctx, word)


def _armed(ctx: Context, typed: str) -> tuple[str, str] | None:
    """`2 guards with spears`, `Ogre, club` or `3 orcs axes`, as who and what each of them holds."""
    who, _, arms = typed.rpartition(" ")
    if found := _ARMED.fullmatch(typed):
        who, arms = found.groups()
    several = is_plural(who) or split_quantity(who)[0] > 1
    if not (found or (is_plural(who) and not is_plural(who.rpartition(" ")[0]) and arms.islower())):
        return None
    things = read_things(arms, partial(_has_figures, ctx))
    each = [singular(it) if several and not it[0].isdecimal() else it for it in things]
    if any(_has_figures(ctx, it) for it in each[:1]):
        return who, ", ".join(each) if several else arms
    listed = table_game(ctx).gear.arms(ctx)
    if found and not listed and (several or "ing " in typed[len(who) : -len(arms)]):
        return (who, ", ".join(each)) if "," not in typed[: -len(arms)] else None
    return (who, arms) if each and kinds_of(each[0], listed) else None


def _arms_apart(ctx: Context, part: str) -> tuple[str, ...]:
    """`Str 15 with a mace` is a score and a weapon, and not a kind of mace."""
    found = _SCORES_THEN_ARMS.fullmatch(part) if len(part) <= MAX_TYPED else None
    if found and before_scores(f" {found[1]}", blank_sheet(ctx).current_scores()):
        return found.groups()
    return (part,)


def add_npcs(
    ctx: Context, names: list[str], sheet: Sheet[Any], notes: str, *, offstage: bool
) -> list[AnyCharacter]:
    game = table_game(ctx)
    npcs: list[AnyCharacter] = [
        roster.add(ctx, name, game.id, sheet, npc=True, notes=notes, offstage=offstage)
        for name in names
    ]
    news = md("New {}: {}", "NPCs" if len(npcs) > 1 else "NPC", names_of(npcs))
    news = dotted(news, notes, game.sheets.score_line(sheet))
    ctx.record(news, kind=Kind.CHANGE, who=npcs[0], audience=Audience.BLIND)
    return npcs


def added_reply(ctx: Context, npcs: list[AnyCharacter], model: str | None) -> Reply:
    """New NPCs who are all alike, and what to do with them next."""
    first, foes = npcs[0], ", ".join(npc.ref for npc in npcs)
    fight = Button("Start a fight", StartFight(foes=foes))
    if fight_here(ctx):
        fight = Button("Join the fight", JoinFight(names=foes))
    edit = Button("Edit", links.EditCharacter(who=first.ref))
    buttons = [fight, Button("Sheet", ShowSheet(who=first.ref)), edit]
    if first.offstage:
        buttons.insert(0, Button("Bring on", links.StageNpcs(names=foes), Tone.MAIN))
    origin = " from the {} template" if model in setting_here(ctx).npcs else " as a copy of {}"
    like = md(origin, model) if model else ""
    byline = small(md("Added{}. {}", like, what_players_know(first)))
    said = lines(as_understood(ctx, npcs), byline)
    reply = with_health_data(Reply(said, buttons=buttons, private=True), first)
    reply.gm_data["scores"] = first.sheet.current_scores()
    return reply


@command(
    "npc add",
    access=Access.GM,
    private=True,
    examples=['/npc add Bandit stats:"Strength 6" gear:dagger count:3'],
)
class AddNpc(Command):
    """Make an NPC, or several alike, in one line. Players never see their numbers."""

    name: Annotated[
        str,
        Option(
            "Its name; a template's name alone is enough",
            _templates,
            open_ended=True,
            reads=new_names.reader(CHARACTER, "name"),
        ),
    ]
    stats: Stats = ""
    gear: Gear = ""
    count: Annotated[int, Option("How many"), Field(ge=1, le=MAX_AT_ONCE)] = 1
    template: Model = None
    offstage: Offstage = False
    notes: Annotated[
        str, Option("For your eyes only", verbatim=True), Field(max_length=MAX_NOTES)
    ] = ""
    as_typed: bool = False  # the name is only a name

    def run(self, ctx: Context) -> Reply:
        check_length(self.name)
        whole = self.as_typed or exact(self.name, _models(ctx, "", {}))
        scores = () if whole or self.stats else blank_sheet(ctx).current_scores() or USUAL_SCORES
        if scores and (parts := before_scores(self.name, scores, partial(_is_skill, ctx))):
            name, *about = parts[0].split(", ")
            figures = [it for it in about if _has_figures(ctx, it) or re.search(r"\d", it)]
            notes = ", ".join(
                filter(None, [*(it for it in about if it not in figures), self.notes])
            )
            return self.but(name=name, stats=", ".join([*figures, parts[1]]), notes=notes).run(ctx)
        if self.name != (name := roster.tidied(self.name)):
            return self.but(name=name).run(ctx)
        armed = _armed(ctx, self.name)
        if whole:
            adding = self
        elif not armed and (question := self._if_described()):
            return question
        elif len(several := _AND.split(self.name)) == 1 or armed or " with " in self.name:
            adding = self._spelt_out(ctx)
        else:
            reply = refusals.refused("Is that one name? If not, add each in turn.")
            ways = {f"Add {name}": self.but(name=name) for name in several}
            ways[f"Keep “{self.name}”"] = self.but(as_typed=True)
            reply.buttons = [Button(*way) for way in ways.items()]
            return reply
        if not (whole or fold(adding.name.rstrip(" 0123456789")) in bands(roster.npcs(ctx))):
            new_names.vet(ctx, adding.name, CHARACTER, players=False)
        try:
            return adding._added(ctx)
        except Refusal as refusal:
            if isinstance(refusal, Unclear) or not (sorted_out := adding._sorted_out(ctx)):
                raise
            if sorted_out.notes == self.notes:
                return sorted_out._added(ctx)
            reply = refusals.answer(ctx, refusal, self.call())
            offer = dotted(
                sorted_out.stats,
                sorted_out.gear and md("gear: {}", sorted_out.gear),
                sorted_out.notes and md("notes: {}", sorted_out.notes),
            )
            reply.text = lines(reply.text, md("I can add it as: {}", offer))
            add = Button("Add it that way", sorted_out, Tone.MAIN, once=True)
            reply.buttons = [*reply.buttons, add]
            return reply

    def _if_described(self) -> Reply | None:
        """`a girl called Wren` or `Marl (a spy)` would be the name that the players see."""
        if found := _CALLED.fullmatch(self.name):
            about, name = found.groups()
        elif found := _DESCRIBED.fullmatch(self.name):
            name, about = filter(None, found.groups())
        else:
            return None
        noted = self.but(name=name, notes=", ".join(filter(None, (about, self.notes)))[:MAX_NOTES])
        ask = f"Players will see the name. Put “{about}” in your notes instead?"
        whole = roster.without_separators(self.name)
        if whole != self.name:
            ask += " If these are several, add each in turn."
        reply = refusals.refused(ask)
        keep = Button(f"Keep “{whole}”", self.but(name=whole, as_typed=True))
        reply.buttons = [Button(f"Add {name}", noted), keep]
        return reply

    def _spelt_out(self, ctx: Context) -> Self:
        """With whatever was typed in the name in its own option: a number or a weapon."""
        if armed := _armed(ctx, self.name):
            gear = ", ".join(filter(None, (armed[1], self.gear)))
            return self.but(name=armed[0], gear=gear)._spelt_out(ctx)
        keep = {f"Keep “{self.name}”": self.but(as_typed=True)}
        name = _COUNTED_MORE.sub("", self.name)
        name, working = rolled_in(ctx, name) if is_plural(name) else (name, None)
        if working and name.startswith("0 "):
            raise Refusal(f"“{self.name}” came to none, so nobody is added.")
        if self.count > 1 and is_plural(name) and name.replace(" ", "").isalpha():
            name = f"{self.count} {name}"  # so that each is named in the singular
        if heads := headcount(name, setting_here(ctx).npcs):
            counted = self.but(name=heads.name, count=heads.number, as_typed=True)
            if working or (heads.sure and self.count in (1, heads.number)):
                return counted
            ways = {f"{heads.name} ×{heads.number}": counted}
            raise Ways(f"Is “{self.name}” a name, or a number of them?", ways | keep)
        if self.count == 1 and is_plural(some := _SOME.sub("", name)):
            if kind := find(some, setting_here(ctx).npcs):
                ways = {f"{kind} ×{n}": self.but(name=kind, count=n) for n in (1, 2, 3, 4, 6)}
                raise Ways(f"How many {some}?", ways | keep)
            if ctx.request.loose and some.islower():
                ways = {f"{n} {some}": self.but(name=f"{n} {some}") for n in (2, 3, 4, 6)}
                raise Ways(f"How many {some}?", ways | keep)
        who, _, arms = self.name.rpartition(" ")
        if ctx.request.loose and who and arms.islower() and _has_figures(ctx, arms):
            ways = {f"{who}, with {arms}": self.but(name=f"{who} with {arms}")}
            raise Ways(f"Is “{arms}” part of the name?", ways | keep)
        if (more := _MORE.sub("", self.name)) != self.name:
            known = find(more, bands(roster.npcs(ctx), str))
            return self.but(name=numbered(ctx, known, 1)[0] if known else more)
        return self

    def _added(self, ctx: Context) -> Reply:
        npcs, model = self.add(ctx)
        return with_doubts(ctx, added_reply(ctx, npcs, model), npcs, self.stats)

    def _sorted_out(self, ctx: Context) -> Self | None:
        """With a stat block's arms moved to `gear`, and what the game cannot read to `notes`."""
        stats, gear, notes = list[str](), [self.gear], [self.notes]
        line = _BEFORE_ARMS.sub(", ", pasted.as_line(self.stats))
        parts = read_list(_SENTENCE_END.sub(", ", line))
        if len(parts) > MAX_LISTED:
            return None
        parts = [each for part in parts for each in _arms_apart(ctx, part)]
        in_pack = False  # after `Gear:`, until the next score or heading
        for part in parts:
            in_pack = bool(_PACK.match(part)) or (in_pack and ":" not in part)
            try:
                ctx.spend(_A_TRIAL)
                ctx.spend_on_text(*stats, part)
                table_game(ctx).sheets.npc(ctx, ", ".join([*stats, part]), "")
                stats.append(part)
                in_pack = False
            except Refusal:
                carried = _CARRIED.fullmatch(part)
                thing = carried[1] if carried else part
                plain = _PLAIN_GEAR.fullmatch(part) if carried else in_pack
                if plain or _has_figures(ctx, thing):
                    gear.append(thing)
                elif not carried or fold(thing) != "none":
                    notes.append(part)
        noted = ", ".join(filter(None, notes))
        if not (stats or gear[1:]) or len(stats) == len(parts) or len(noted) > MAX_NOTES:
            return None
        return self.but(stats=", ".join(stats), gear=", ".join(filter(None, gear)), notes=noted)

    def add(self, ctx: Context) -> tuple[list[AnyCharacter], str | None]:
        """The new NPCs, and what they were modelled on."""
        templates = setting_here(ctx).npcs
        listed_as = (find if self.count > 1 else exact)(self.name, templates)
        model = model_named(ctx, self.template) if self.template else listed_as
        if model:
            sheet = sheet_like(ctx, model, self.stats, self.gear)
        else:
            sheet = carrying(ctx, self.gear, partial(table_game(ctx).sheets.npc, ctx, self.stats))
        name = listed_as or self.name
        names = numbered(ctx, name, self.count) if model or self.count > 1 else [name]
        source = templates.get(model or "")
        notes = self.notes or (source.about if source else "")
        return add_npcs(ctx, names, sheet, notes, offstage=self.offstage), model
