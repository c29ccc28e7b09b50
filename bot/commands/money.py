"""/gear money: gaining and spending it, as a sum or in a sentence."""

import re
from functools import partial
from typing import Annotated

from bot.commands.gear import AddGear
from bot.commands.giving import Give, with_reason
from bot.commands.loot import Stash
from bot.core import invocation, roster
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.refusals import Ways
from bot.core.reply import Reply
from bot.core.text import lines, md
from bot.services import characters, name_options
from bot.services.approval import require_approval
from bot.services.characters import Change, announce_changes
from bot.services.game import GAMES, game_for
from bot.services.gear import money
from rules import gear_lists, inventory
from rules.names import listed
from rules.payments import read_payment
from rules.quantities import read_money, read_sum
from rules.refusal import Impossible, Refusal
from rules.remarks import remark
from rules.sheet import MAX_MONEY

_AS_ONE = re.compile(r"\bthe (?:party|group|crew|team)\b", re.IGNORECASE)
_NEXT_COIN = re.compile(r"(?<=[a-z])(?:,| and)? (?=[0-9])", re.IGNORECASE)


@command("gear money", examples=["/gear money amount:20 who:party", "/gear money -3"])
class Money(Command):
    """Gain money, or with a minus sign spend it. At a table, the GM approves a gain."""

    amount: Annotated[int | str, Option("How much each, such as 20 or -3")]
    who: name_options.Several = None
    split: Annotated[bool, Option("Share the amount among them")] = False
    reason: str = ""

    def run(self, ctx: Context) -> Reply:
        currency = game_for(ctx, {"who": self.who}).gear.currency
        main, *others = _NEXT_COIN.split(str(self.amount))
        sums = [read_money(each, *currency) for each in (main, *others)]
        if others and not self.split and all(it and it.amount > 0 for it in sums):
            parts_kept = (
                each + gear_lists.PLAIN * bool(it and it.other_coin)
                for each, it in zip((main, *others), sums, strict=True)
            )
            add = AddGear(item=", ".join(parts_kept), who=self.who)
            ask = f"The purse counts only {currency[-1]}. Other coins can be carried as gear."
            raise Ways(ask, {f"Add {listed([main, *others])}": add})
        if not read_money(f"{self.amount} coins") and (others or not sums[0]):
            return invocation.run_now(ctx, self._as_worded(ctx, *currency))
        people = characters.controlled(ctx, self.who)
        amount = read_sum(str(self.amount), *GAMES[people[0].system].gear.currency)
        if not 0 < abs(amount) <= MAX_MONEY:
            raise Refusal(f"Give 1 to {MAX_MONEY:,} to gain, or with a minus sign to spend.")
        size, gains = abs(amount), amount > 0
        parts = inventory.shares(size, len(people)) if self.split else [size] * len(people)
        changes, wishes = [], []
        for person, part in zip(people, parts, strict=True):
            if not gains and part > person.sheet.money and len(people) > 1:
                raise Impossible(f"{person.name} has only {money(person, person.sheet.money)}.")
            sheet = inventory.paid(person.sheet, -part if gains else part)
            sum_ = with_reason(ctx, money(person, part), self.reason)
            left = money(person, sheet.money)
            news = md(
                "**{}** {} {}, and has {}.", person, "gains" if gains else "spends", sum_, left
            )
            changes.append(Change(person, sheet, news))
            wishes.append(md("**{}** would like: {}.", person, sum_))
        if gains:
            require_approval(ctx, lines(*wishes), who=characters.refs(people))
        return announce_changes(ctx, changes)

    def _as_worded(self, ctx: Context, *currency: str) -> Command:
        """The plain command that a sentence comes to."""
        typed = str(self.amount)
        ctx.spend_on_text(*[typed] * (len(roster.npcs(ctx)) // 10))  # each word is sought in them
        paid = read_payment(typed, partial(characters.are_people, ctx), *currency)
        size, sign, doubt = abs(read_sum(paid.sum, *currency)), paid.sign, paid.doubt
        who, to, source, sake = map(paid.people.get, ("who", "to", "from", "for"))
        if who and self.who and characters.meant(ctx, who) != characters.meant(ctx, self.who):
            raise Refusal("Give one sum at a time, and say once whose it is.")
        who = who or self.who
        payers = characters.meant(ctx, source) if source and (paid.each or paid.split) else []
        paid_out = payers and (not payers[1:] or all(it.is_npc for it in payers))
        to = to or ("party" if paid_out and ctx.is_gm and not who else None)
        if ctx.is_gm and not who:  # a GM has no purse, so it is that of whoever is named
            if to and not source:
                who, to, sign = to, None, "+" if paid.sum[0] not in "-−–" else "-"
            elif source and not to:
                who, source, sign = source, None, "-" * (paid.sum[0] != "+")
            elif not to:
                who, sake = sake or ("party" if paid.each or paid.split else None), None
        if "stash" in doubt.split(", ") and not (to or source):
            put, take = (Stash(who=who).but(**{it: f"{size} coins"}) for it in ("put", "take"))
            raise Ways("Which way?", {"Put it in the stash": put, "Take it out": take})
        if source:
            to, who = to or who or roster.controlled(ctx, None).ref, source
        if to and who and _keeps_no_purse(ctx, who):
            remark(f"It is new money, and none is taken from {who}.")
            who, to, sign = to, None, "+"
        several = len(characters.meant(ctx, to or who or "")) > 1 if to or who else False
        doubt = doubt or sake or "each" * (paid.each and not several)
        doubt = doubt or "split" * (paid.split and bool(to or not several))
        money = self.but(who=who, split=self.split or paid.split, reason=paid.reason)
        signs = "+-" if not sign or (doubt and paid.sum[0] not in "+-−–") else sign
        ways: dict[str, Command] = {it: money.but(amount=it + str(size)) for it in signs}
        if to and sign == "+" and not source:
            ways = {"+": money.but(amount=size, who=to)}
        elif to:
            ways = {"-": Give(to=to, money=size, who=who, reason=paid.reason)}
        if sign and not doubt:
            as_one = several and not (paid.each or money.split) and _AS_ONE.search(typed)
            return _each_or_shared(ways.popitem()[1], size, ask=bool(as_one))
        ask = f"Is it just {size:,}, leaving out “{doubt}”?" if doubt else "Gained, or spent?"
        raise Ways(ask, {f"{it}{size}": way for it, way in ways.items()})


def _keeps_no_purse(ctx: Context, who: str) -> bool:
    npcs = all(it.is_npc for it in characters.meant(ctx, who))
    return npcs and not (ctx.is_gm and characters.controlled(ctx, who)[0].sheet.money)


def _each_or_shared(payment: Command, size: int, *, ask: bool) -> Command:
    if ask and isinstance(payment, Money):
        ways = {f"{size:,} each": payment, f"{size:,} between them": payment.but(split=True)}
        raise Ways("Is that each, or in all?", ways)
    return payment
