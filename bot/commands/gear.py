"""/gear: carrying, giving and paying, in any game. Each game adds its own figures and prices."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Annotated, Any, Self

from bot.commands.loot import Loot, Stash, Take
from bot.commands.shop import Shop
from bot.core import invocation, roster
from bot.core.audience import sees_numbers
from bot.core.call import Link
from bot.core.character import AnyCharacter
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.events import Gave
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
from rules import hauls, inventory
from rules.gear_lists import kinds_of
from rules.hauls import Haul
from rules.names import exact, find, fold, listed, matching, singular, starting_with
from rules.new_names import DESIGN, THING
from rules.quantities import is_plural, read_money, read_sum, split_quantity
from rules.refusal import MissingOption, Refusal
from rules.remarks import remark
from rules.score_line import read_things
from rules.sheet import MAX_MONEY, Item

_AWAY = re.compile(
    r"^(?:unequip|put away|take off|remove|sheathe?|stow|doff) | (?:off|away)$", re.IGNORECASE
)

_USED_UP = re.compile(
    r"^(?:I )?(?:used?(?: up)?|dr[ia]nk|eat|ate|lose|lost) (?!of )", re.IGNORECASE
)
_IN_HAND = re.compile(r"^(?:I )?(?:pick up|draw|wield|wear|put on|ready) ", re.IGNORECASE)
_WHAT_FOR = re.compile(r" for \D+$")
_SHARED = re.compile(r",? (?:to )?(?:split|shared?|divided?|between)\b")


class _Pay(Link, to="gear money"):
    amount: str
    who: str | None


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
            return invocation.run_now(ctx, _Pay(amount=self.item, who=self.who))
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
            owner, haul = (
                _in_place_of_props(taker, items) if "(as " in self.item else (taker, Haul(items))
            )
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


def _in_place_of_props(owner: AnyCharacter, made: Sequence[Item]) -> tuple[AnyCharacter, Haul]:
    """Something of that name that was only carried gets the figures, and no twin."""
    sheet, describe, items = owner.sheet, GAMES[owner.system].gear.describe, []
    for item in made:
        props = (it for it in sheet.items if describe(sheet, item) and not describe(sheet, it))
        held = next(
            (it for it in props if f" {fold(it.name)}".endswith(f" {fold(item.name)}")), None
        )
        if held:
            sheet = inventory.without(sheet, held, held.quantity)
            remark(f"It takes the place of the {held.name} that had no figures.")
        items.append(item.but(quantity=held.quantity) if held else item)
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
        changes, lacking = [], []
        for character in characters.controlled(ctx, self.who):
            carried = [item.name for item in character.sheet.items]
            if _USED_UP.match(self.item) and not starting_with(self.item, carried):
                return self.but(item=_USED_UP.sub("", self.item))
            try:
                sheet, haul = gear.handed_over(
                    character, self.item, self.quantity, ask=ctx.request.loose
                )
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


@command("gear give", examples=["/gear give to:Guard item:rope", "/gear give to:Guard money:2"])
class Give(Command):
    """Hand gear or money to another character, or the same to each of several."""

    to: Annotated[str, Option("Who gets it: names, or party", name_options.several)]
    item: Annotated[
        str | None, Option("One thing or a list: rope, 3 arrows", in_pack, open_ended=True)
    ] = None
    quantity: Quantity = 1
    money: Annotated[int | str | None, Option("How much money")] = None
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply | Self:
        if meant := self._sorted_out(ctx):
            return meant
        thing, _, source = (self.item or "").rpartition(" from ")
        if thing and not self.who and characters.are_people(ctx, source):
            pay = _Pay(amount=f"{thing} from {source} to {self.to}", who=None)
            is_money = read_money(thing, *game_for(ctx, {}).gear.currency)
            return invocation.run_now(ctx, pay) if is_money else self.but(item=thing, who=source)
        if ctx.is_gm and self.item and not (self.who or self.money or roster.active_tag(ctx)):
            gift = AddGear(item=self.item, quantity=self.quantity, who=self.to)
            givers = {f"From {pc.name}": self.but(who=pc.ref) for pc in roster.party_tags(ctx)}
            raise Ways("Who gives it? Name an NPC in “who”.", {"It is new": gift, **givers})
        giver = roster.controlled(ctx, self.who)
        takers = [each for each in characters.meant(ctx, self.to) if each.id != giver.id]
        if not takers:
            raise Refusal(f"{giver.name} has it already. Name someone else in “to”.")
        if not (self.item or self.money):
            carried = {item.name: item.name for item in giver.sheet.items}
            raise MissingOption("Say what to give, in “item” or “money”.", "item", carried)
        coins = read_sum(str(self.money or 0), *GAMES[giver.system].gear.currency)
        if self.money and not 0 < coins <= MAX_MONEY:
            raise Refusal(f"Give from 1 to {MAX_MONEY:,} in “money”.")
        events, buttons = [], []
        for taker in (roster.target(ctx, each.ref, type(giver.sheet)) for each in takers):
            left, haul = giver.sheet, Haul()
            if self.item:
                left, haul = gear.handed_over(
                    giver, self.item, self.quantity, ask=ctx.request.loose
                )
            haul = haul._replace(money=haul.money + coins)
            giver = giver.but(sheet=inventory.paid(left, coins))
            sheet, held = hauls.given(taker.sheet, haul)
            ctx.save(taker.but(sheet=sheet))
            buttons += gear.offers_to_equip(taker, held) * (len(takers) == 1 and not taker.is_npc)
            events.append(Gave(giver, taker, gear.in_words(GAMES[giver.system], haul)))
        news = lines(*(md("**{}** gives **{}** {}.", giver, it.to, it.what) for it in events))
        return ctx.announce(Reply(news, buttons=buttons[:5]), who=ctx.save(giver), events=events)

    def _sorted_out(self, ctx: Context) -> Self | None:
        """With `rope to Tom`, `Tom rope` or `rope Tom` in the options that they are for."""
        if self.item or self.money:
            led = (
                None
                if self.who
                else characters.led_by_people(ctx, (self.item or "").replace("'s ", " "))
            )
            if led and ctx.is_gm and not roster.active_tag(ctx) and led[0].istitle():
                return self.but(who=led[0], item=led[1])  # a GM has to say who gives it
            bare = self.item and self.item.isdecimal() and not self.money
            return self.but(item=f"{self.item} coins") if bare else None
        things, _, whom = self.to.rpartition(" to ")
        if things and not exact(self.to, roster.at_hand(ctx)):
            return self.but(item=things.removesuffix(" each"), to=_WHAT_FOR.sub("", whom))
        if led := characters.led_by_people(ctx, self.to):
            return self.but(to=led[0], item=led[1])
        things, _, whom = self.to.rpartition(" ")
        last = things and characters.are_people(ctx, whom)
        named = last and not characters.are_people(ctx, self.to)
        return self.but(item=things, to=whom) if named else None
