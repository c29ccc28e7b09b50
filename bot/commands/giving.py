"""/gear give: handing gear and money from one character to others."""

import re
from typing import Annotated, Self

from bot.commands.gear import AddGear
from bot.core import invocation, roster
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.events import Gave
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Reply
from bot.core.text import Text, lines, md, own_words
from bot.services import characters, gear, links, name_options
from bot.services.game import GAMES, game_for
from bot.services.gear import Quantity, in_pack
from bot.services.roll_words import works
from rules import hauls, inventory
from rules.hauls import Haul
from rules.names import exact
from rules.quantities import read_money, read_sum
from rules.refusal import MissingOption, Refusal
from rules.sheet import MAX_MONEY

_WHAT_FOR = re.compile(r" (?=for \D+$)")


def with_reason(ctx: Context, what: str, reason: str) -> Text | str:
    return md("{} ({})", what, own_words(ctx.actor, reason)) if reason else what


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
    reason: str = ""

    def run(self, ctx: Context) -> Reply | Self:
        if meant := self._sorted_out(ctx):
            return meant
        thing, _, source = (self.item or "").rpartition(" from ")
        if thing and not self.who and characters.are_people(ctx, source):
            pay = links.Pay(amount=f"{thing} from {source} to {self.to}")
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
        named = read_money(self.item or "", *GAMES[giver.system].gear.currency)
        cost = len(takers) * (coins + (named.amount if named and not named.other_coin else 0))
        if takers[1:] and cost > giver.sheet.money:
            raise Refusal(f"That comes to {cost:,}, and {giver.name} has {giver.sheet.money:,}.")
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
        gifts = ((it.to, with_reason(ctx, it.what, self.reason)) for it in events)
        news = lines(*(md("**{}** gives **{}** {}.", giver, *gift) for gift in gifts))
        return ctx.announce(Reply(news, buttons=buttons[:5]), who=ctx.save(giver), events=events)

    def _sorted_out(self, ctx: Context) -> Self | None:
        """With `rope to Tom`, `Tom rope` or `rope Tom` in the options that they are for."""
        if self.item or self.money:
            must_name = ctx.is_gm and not (self.who or roster.active_tag(ctx))
            led = must_name and characters.led_by_people(ctx, (self.item or "").replace("'s ", " "))
            if led and works(ctx, theirs := self.but(who=led[0], item=led[1])):
                return theirs
            bare = self.item and self.item.isdecimal() and not self.money
            return self.but(item=f"{self.item} coins") if bare else None
        things, _, whom = self.to.rpartition(" to ")
        if things and not exact(self.to, roster.at_hand(ctx)):
            whom, *reason = _WHAT_FOR.split(whom, maxsplit=1)
            return self.but(item=things.removesuffix(" each"), to=whom, reason="".join(reason))
        if led := characters.led_by_people(ctx, self.to):
            return self.but(to=led[0], item=led[1])
        things, _, whom = self.to.rpartition(" ")
        last = things and characters.are_people(ctx, whom)
        named = last and not characters.are_people(ctx, self.to)
        return self.but(item=things, to=whom) if named else None
