"""/gear: gaining, carrying and losing things. Each game adds its own figures and prices."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Self

from bot.commands.loot import Loot, Stash, Take
from bot.commands.shop import Shop
from bot.core import invocation, roster
from bot.core.audience import sees_numbers
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Card, Reply, menus_of
from bot.core.text import bold, dotted, lines, md
from bot.services import characters, gear, links, name_options, new_names
from bot.services.characters import Change, announce_change, announce_changes
from bot.services.game import GAMES, game_for
from bot.services.gear import Carried, Quantity, in_catalogue, in_pack, money, some
from bot.services.hooks import Designing
from bot.services.loot import pile_at
from bot.services.recipients import for_whom
from bot.services.settings.records import setting_here
from rules import inventory
from rules.gear_lists import kinds_of
from rules.hauls import Haul
from rules.names import exact, find, listed, matching, singular, starting_with
from rules.new_names import DESIGN, THING
from rules.quantities import is_plural, read_money, split_quantity
from rules.refusal import Refusal
from rules.remarks import remark
from rules.score_line import read_things
from rules.sheet import Item

_AWAY = re.compile(
    r"^(?:unequip|put away|take off|remove|sheathe?|stow|doff) | (?:off|away)$", re.IGNORECASE
)

_USED_UP = re.compile(
    r"^(?:I )?(?:used?(?: up)?|dr[ia]nk|eat|ate|lose|lost) (?!of )", re.IGNORECASE
)
_IN_HAND = re.compile(r"^(?:I )?(?:pick up|draw|wield|wear|put on|ready) ", re.IGNORECASE)
_SHARED = re.compile(r",? (?:to )?(?:split|shared?|divided?|between)\b")


def _in_view(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> list[str]:
    near = roster.at_hand(ctx).items()
    return [name for name, it in near if ctx.is_gm or it.opened or not it.is_npc]


@command("gear list", private=True, examples=["/gear list"])
class ListGear(Command):
    """See what a character carries."""

    who: Annotated[str | None, Option("Which character; yours if left out", _in_view)] = None

    def run(self, ctx: Context) -> Reply:
        character = roster.find(ctx, self.who)
        if not sees_numbers(ctx.viewer, character):
            raise Refusal(f"Only the GM can see what {character.name} carries.")
        sheet, hooks = character.sheet, GAMES[character.system].gear
        carried = [
            dotted(
                bold(some(item.quantity, item.name)),
                "equipped" if item.equipped else None,
                hooks.describe(sheet, item),
            )
            for item in sheet.items
        ]
        total = dotted(money(character, sheet.money), hooks.burden(ctx, sheet))
        toggles = [
            Button(
                f"{'Put away' if item.equipped else 'Equip'} {item.name}",
                Equip(item=item.name, who=character.ref, away=item.equipped),
            )
            for item in sheet.items
            if item.equipped or hooks.describe(sheet, item)
        ]
        mine, places = roster.controls(ctx, character), []
        if GAMES[character.system].buy:
            places.append(Button("Shop", Shop(who=character.ref)))
        if ctx.table:
            places.append(Button("Party stash", Stash()))
        return Reply(
            card=Card(f"{character.name}'s gear", lines(lines(*carried) or "Nothing yet.", total)),
            menus=menus_of("Equip or put away", toggles) if mine else (),
            buttons=places if mine else (),
            private=True,
            data={"money": sheet.money, "items": [item.name for item in sheet.items]},
        )


@command("gear add", examples=['/gear add "sword, 3 torches, 10 gp" who:party'])
class AddGear(Command):
    """Gain gear or money without paying. At a table, the GM approves."""

    item: Annotated[
        str,
        Option(
            "One thing or a list: sword, 3 torches, 10 gp",
            in_catalogue,
            open_ended=True,
            in_turn=True,
            reads=new_names.reader(THING, "item"),
        ),
    ]
    quantity: Quantity = 1
    who: name_options.Several = None

    def run(self, ctx: Context) -> Reply | Self:
        if (shared := _SHARED.search(self.item)) and read_money(self.item[: shared.start()]):
            return invocation.run_now(ctx, links.Pay(amount=self.item, who=self.who))
        if not self.who and (meant := for_whom(ctx, self.item, "Add {} to my gear")):
            _ask_if_each(ctx, self.but(**meant), self.item)
            return self.but(**meant)
        takers = characters.controlled(ctx, self.who)
        if ctx.request.loose and ctx.table and not takers[1:] and self.quantity == 1:
            self._ask_if_looted(ctx, takers[0])
        if ctx.request.loose and ctx.table:
            self._ask_if_a_kit(ctx, takers)
        wanted, coins = gear.read_wanted(ctx, GAMES[takers[0].system], takers[0].sheet, self.item)
        gifts = []
        for taker in takers:
            items = gear.made(ctx, GAMES[taker.system], taker.sheet, wanted, self.quantity)
            owner, haul = taker, Haul(items)
            if "(as " in self.item:
                owner, haul = _in_place_of_props(taker, items, loosely=True)
            gifts.append((owner, haul._replace(money=coins * self.quantity)))
        return gear.grant_each(ctx, gifts)

    def _ask_if_a_kit(self, ctx: Context, takers: list[AnyCharacter]) -> None:
        name = re.sub(r"(?i)^(?:the|an?) | (?:kit|pack|gear)$", "", self.item)
        if not takers[1:] and (kit := find(name, setting_here(ctx).kits)):
            ways = {f"The {kit} kit": links.TakeKit(name=kit, who=takers[0].ref)}
            raise Ways("Is that the setting's kit?", {**ways, "Just one thing": self})

    def _ask_if_looted(self, ctx: Context, taker: AnyCharacter) -> None:
        """Someone who names what lies in the loot may mean to pick it up."""
        lying = [item.name for item in pile_at(ctx, "loot").sheet.items]
        count, typed = split_quantity(self.item.removeprefix("the "))
        named = matching(typed, lying) or kinds_of(typed, lying)
        take = partial(Take, place="loot", one=count == 1 and not is_plural(typed), who=taker.ref)
        if ways := {f"Take {name}": take(item=name) for name in named}:
            raise Ways("Is that from the loot?", {**ways, "It is new": self.but(who=taker.ref)})


def _ask_if_each(ctx: Context, gift: AddGear, typed: str) -> None:
    """`2 suits to the party` may be two in all."""
    if not (ctx.request.loose and gift.who) or re.search(r"(?i)\b(?:each|every\w*)\b|,", typed):
        return
    (count, thing), takers = split_quantity(gift.item), len(characters.meant(ctx, gift.who))
    if takers > 1 and (count > 1 or "the party" in typed):
        share, odd = divmod(count, takers)
        each = f"{share} {thing}" if share > 1 else singular(thing)
        ways: dict[str, Command] = {f"{count:,} each": gift}
        ways[f"{count:,} in all"] = Loot(treasure=gift.item) if odd else gift.but(item=each)
        raise Ways("Is that each, or in all?", ways)


@command("gear weapon", needs="weapon")
class MakeWeapon(Designing, Command):
    """Make up a weapon, and give it to a character."""

    def run(self, ctx: Context) -> Reply:
        new_names.vet(ctx, self.name, DESIGN)
        sheet = game_for(ctx, {"who": self.who}).sheet
        owners = [roster.playing(each, sheet) for each in characters.controlled(ctx, self.who)]
        made = ((each, self.design(ctx, each)) for each in owners)
        return gear.grant_each(ctx, [_in_place_of_props(each, [item]) for each, item in made])


def _in_place_of_props(
    owner: AnyCharacter, made: Sequence[Item], *, loosely: bool = False
) -> tuple[AnyCharacter, Haul]:
    """Something of that name that was only carried gets the figures, and no twin."""
    sheet, describe, items = owner.sheet, GAMES[owner.system].gear.describe, []
    for item in made:
        props = {it.name: it for it in sheet.items if not describe(sheet, it)}
        kinds = kinds_of(item.name, props) if loosely else []
        name = exact(item.name, props) or (kinds[0] if len(kinds) == 1 else None)
        if name and describe(sheet, item):
            sheet = inventory.without(sheet, props[name], props[name].quantity)
            remark(f"It takes the place of the {name} that had no figures.")
            called = item.name if exact(name, [item.name]) else name
            items.append(item.but(name=called, quantity=props[name].quantity))
        else:
            items.append(item)
    return owner.but(sheet=sheet), Haul(items)


@command("gear armour", needs="armour")
class MakeArmour(MakeWeapon):
    """Make up an armour, and give it to a character."""


@command("gear drop", examples=["/gear drop rope"])
class DropGear(Command):
    """Drop, lose or use up something. Of several characters, those who have it lose it."""

    item: Annotated[
        str, Option("One thing or a list: rope, 3 arrows, all torches", in_pack, open_ended=True)
    ]
    quantity: Quantity = 1
    who: name_options.Several = None

    def run(self, ctx: Context) -> Reply | Self:
        owners, changes, lacking = characters.controlled(ctx, self.who), [], []
        carried = [item.name for each in owners for item in each.sheet.items]
        if _USED_UP.match(self.item) and not starting_with(self.item, carried):
            return self.but(item=_USED_UP.sub("", self.item))
        ask = ctx.request.loose and len(owners) == 1
        for character in owners:
            try:
                sheet, haul = gear.handed_over(character, self.item, self.quantity, ask=ask)
            except Refusal as refusal:
                lacking.append((character, refusal))
                continue
            lost = gear.in_words(GAMES[character.system], haul)
            changes.append(Change(character, sheet, md("**{}** parts with {}.", character, lost)))
        if not changes:
            raise lacking[0][1]
        spared = [Change(c, c.sheet, md("**{}** has not got that.", c)) for c, _why in lacking]
        return announce_changes(ctx, changes + spared)


@command("gear equip", examples=["/gear equip sword"])
class Equip(Command):
    """Take a weapon in hand or put armour on, or put it away."""

    item: Carried
    who: name_options.Who = None
    away: Annotated[bool, Option("Put it away instead")] = False

    def run(self, ctx: Context) -> Reply | Self:
        character = roster.controlled(ctx, self.who)
        sheet, carried = character.sheet, [item.name for item in character.sheet.items]
        if _AWAY.search(self.item) and not starting_with(self.item, carried):
            return self.but(item=_AWAY.sub("", self.item), away=True)
        if _IN_HAND.match(self.item) and not starting_with(self.item, carried):
            return self.but(item=_IN_HAND.sub("", self.item))
        several = read_things(self.item, lambda name: starting_with(name, carried))
        whole = len(several) < 2 or starting_with(self.item, carried)
        names = []
        for typed in [self.item] if whole else several:
            item = inventory.carried(sheet, typed)
            names.append(item.name)
            if self.away:
                sheet = inventory.with_changed(sheet, item.but(equipped=False))
            else:
                sheet = GAMES[character.system].gear.equip(sheet, item)
        if sheet == character.sheet:
            state = ("are " if names[1:] else "is ") + ("put away" if self.away else "equipped")
            see = Button("See the gear", ListGear(who=character.ref))
            return Reply(md("{} {} already.", listed(names), state), buttons=[see], private=True)
        if not self.away:  # a later one may have taken an earlier one's place
            names = [name for name in names if inventory.carried(sheet, name).equipped] or names
        news = md("**{}** {} {}.", character, "puts away" if self.away else "equips", listed(names))
        return announce_change(ctx, character, sheet, news)
