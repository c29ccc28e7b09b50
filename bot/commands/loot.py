"""/gear loot and /gear stash: what lies on the floor, and what the party holds in common."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from bot.core import invocation, roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.events import Took
from bot.core.options import Offered, Option
from bot.core.refusals import Ways
from bot.core.reply import Button, Card, Pressed, Reply, Tone, menus_of
from bot.core.text import counted, dotted, join, lines, md, names_of
from bot.services import characters, gear, loot, name_options
from bot.services.approval import needs_approval, require_approval
from bot.services.game import table_game
from bot.services.loot import Pile, Place, add_to_pile, pile_at
from rules import hauls
from rules.hauls import Haul
from rules.names import find, fold
from rules.refusal import Refusal
from rules.score_line import MAX_LISTED, read_list, read_names

_TITLES = {"loot": "Loot", "stash": "The party's stash"}
_THE_FALLEN = re.compile(
    r"(?:(?:I |we )?(?:search|loot) )?"
    r"(?:all|every(?:one|body|thing)|them|(?:all )?(?:the )?(?:dead|fallen|body|bodies|corpses?))",
    re.IGNORECASE,
)
_BODY = re.compile(
    r"^(?:(?:I |we )?(?:search|loot) )?(?:(?:the )?(?:dead|fallen|(?:body|corpse) of) )?"
    r"|(?:['’]s?)? (?:body|bodies|corpses?)$",
    re.IGNORECASE,
)
_TAKE = re.compile(
    r"(?:I )?(?:takes?|grabs?(?! bag)|gets?|picks? up|withdraws?) (.+?)(?: out)?", re.IGNORECASE
)
_PUT = re.compile(r"(?:I )?(?:add|put) (.+?)(?: in(?:to)?(?: the stash)?)?", re.IGNORECASE)
_THEN_SHARED = re.compile(
    r",? (?:to )?(?:split|shared?|divided?)(?: (?:evenly|equally|between|among)\b.*)?$"
)
_CLEARING = re.compile(
    r"(?:(?:i|we|let'?s) )?(?:(?P<verb>stash|leave)|share|split|divide|divvy)"
    r"(?P<whole> (?:up|out|it|the|all|rest|everything|loot|treasure|money|coins|gold|cash|evenly"
    r"|equally|behind|between|among|us|party))*(?P<more> .+)?"
)


def _acted_on(ctx: Context, place: Place, typed: str, who: str | None = None) -> Reply | None:
    """What a button on the pile's card does, typed where things are named."""
    if taken := _TAKE.fullmatch(typed):
        return _took(ctx, place, who, taken[1])
    led = characters.led_by_people(ctx, handed := re.sub(r"(?i)^give ", "", typed))
    if led and ((taken := _TAKE.fullmatch(led[1])) or handed != typed):
        return _took(ctx, place, led[0], taken[1] if taken else led[1])
    found = _CLEARING.fullmatch(fold(typed))
    if not found or (found["verb"] and place == "stash"):
        return None
    if not found["more"]:
        clear = Clear.model_validate({"place": place, "how": found["verb"] or "share"})
        return invocation.run_now(ctx, clear)
    if found["whole"] or re.match(r" (?:\d|(?:with|half|some|my|our) )", found["more"]):
        ask = f"That is done to all of the {place} at once. Take any part of it first."
        raise Ways(ask, {f"See the {place}": Loot() if place == "loot" else Stash()})
    return None  # a split shield


def _in_words(ctx: Context, haul: Haul) -> str:
    return gear.in_words(table_game(ctx), haul)


def _shown(ctx: Context, place: Place, reply: Reply) -> Reply:
    """`reply` with the pile as it now stands, and a tap for each thing in it."""
    sheet, hooks = pile_at(ctx, place).sheet, table_game(ctx).gear
    rows, takes = [], []
    for item in sheet.items:
        stack, figures = gear.some(item.quantity, item.name), hooks.describe(sheet, item)
        rows.append(dotted(stack, figures))
        takes.append(Button(stack, Take(place=place, item=item.name), note=figures))
        if item.quantity > 1:
            takes.append(Button(f"{item.name} ×1", Take(place=place, item=item.name, one=True)))
    buttons = []
    if sheet.money:
        rows.append(md("**{}**", coins := counted(sheet.money, *hooks.currency)))
        takes.insert(0, Button(coins, Take(place=place)))
        buttons.append(Button("Share the money", Clear(place=place, how="share"), Tone.MAIN))
    if place == "stash":
        buttons.append(Button("Put something in", ChooseToStash()))
    elif rows:
        buttons.append(Button("Stash it all", Clear(place=place, how="stash")))
        buttons.append(Button("Leave the rest", Clear(place=place, how="leave")))
    footer = "Figures are for an average user." if any(take.note for take in takes) else ""
    reply.card = Card(_TITLES[place], lines(*rows) or md("Nothing is here."), footer=footer)
    reply.menus, reply.buttons = menus_of("Take", takes, most=4), [*buttons, *reply.buttons[:2]]
    reply.data = {"items": [item.name for item in sheet.items], "money": sheet.money}
    return reply


def _took(ctx: Context, place: Place, who: str | None, line: str) -> Reply:
    pile, game = pile_at(ctx, place), table_game(ctx)
    taker = roster.acting(ctx, who, game.sheet)
    try:
        left, haul = hauls.taken(pile.sheet, line, game.gear.currency, ask=ctx.request.loose)
    except Refusal as missing:
        if place == "stash" and _lies_in_loot(ctx, line):
            take = Loot(treasure=f"{taker.name} takes {line}" if who else f"take {line}")
            raise Ways("That is in the loot, not the stash.", {"Take it": take}) from missing
        raise
    sheet, held = hauls.given(taker.sheet, haul)
    ctx.save(pile.but(sheet=left))
    taker, what = ctx.save(taker.but(sheet=sheet)), _in_words(ctx, haul)
    news = md("**{}** takes {} from the {}.", taker, what, place)
    reply = Reply(news, buttons=gear.offers_to_equip(taker, held))
    events = [Took([taker], what)] if place == "loot" else []
    return _shown(ctx, place, ctx.announce(reply, who=taker, events=events))


def _lies_in_loot(ctx: Context, line: str) -> bool:
    with suppress(Refusal):
        hauls.taken(pile_at(ctx, "loot").sheet, line, table_game(ctx).gear.currency)
        return True
    return False


def _names_npcs(ctx: Context, typed: str) -> bool:
    """`Rusk` is Captain Rusk's body, but `sword` is a sword even with a Sword Master about."""
    words = {word for npc in roster.npcs(ctx) for word in fold(npc.name).split()}
    if words.isdisjoint(fold(typed).replace(",", " ").split()) and not find(typed, words):
        return False
    try:
        named = characters.listed_tags(ctx, typed)
    except Refusal:
        return False
    return all(each.is_npc for each in named) and not any(
        find(name, gear.on_sale(ctx, table_game(ctx))) or find(name, table_game(ctx).gear.arms(ctx))
        for name in read_names(typed)
    )


@command(
    "gear loot", access=Access.TABLE, examples=['/gear loot treasure:"dagger, 40 gp"', "/gear loot"]
)
class Loot(Command):
    """Lay out treasure, or the gear of the fallen, for the party to take. The GM approves."""

    treasure: Annotated[
        str,
        Option("Gear and money", gear.in_catalogue, bare="the fallen's gear", open_ended=True),
    ] = ""
    bodies: Annotated[str, Option("NPCs to strip, fallen or not", name_options.several)] = ""

    def run(self, ctx: Context) -> Reply:
        if not self.bodies and (done := _acted_on(ctx, "loot", self.treasure)):
            return done
        if not self.bodies and (meant := _sorted_out(ctx, self.treasure)):
            return invocation.run_now(ctx, meant)
        if self.treasure and not self.bodies and needs_approval(ctx):
            with suppress(Refusal):  # a player who names what lies there is not asking for more
                return _took(ctx, "loot", None, self.treasure)
        if shared := _THEN_SHARED.search(self.treasure):
            lay_out = {"Lay it out": self.but(treasure=self.treasure[: shared.start()])}
            raise Ways("Lay it out first. Its card has a button to share the money.", lay_out)
        if self.treasure.endswith(" each") and " worth " not in self.treasure:
            raise Refusal("Loot is one pile, so give its total. /gear add gives to each.")
        if self.bodies:
            bodies = characters.named(ctx, self.bodies)
        else:
            bodies = [] if self.treasure else loot.fallen(roster.hurt(ctx))
        if not all(body.is_npc for body in bodies):
            raise Refusal("Only NPCs are looted. A player's things move with /gear give.")
        found = Haul()
        if self.treasure:
            game, blank = table_game(ctx), gear.blank_sheet(ctx)
            wanted, coins = gear.read_wanted(ctx, game, blank, self.treasure)
            found = Haul(gear.made(ctx, game, blank, wanted), coins)
        elif not bodies:
            return _no_bodies(ctx)
        sought = join(", ", [names_of(bodies), _in_words(ctx, found) if self.treasure else None])
        wish = md("{} would loot {}.", ctx.actor, sought)
        require_approval(ctx, wish, bodies=characters.refs(bodies))
        for body in bodies:
            kept, haul = loot.stripped(body)
            ctx.save(body.but(sheet=kept))
            found = Haul([*found.items, *haul.items], found.money + haul.money)
        add_to_pile(ctx, "loot", found)
        where = md(" on {}", names_of(bodies)) if bodies else ""
        stacked = hauls.given(gear.blank_sheet(ctx), found)[0]
        news = md("Found{}: {}.", where, _in_words(ctx, Haul(stacked.items, stacked.money)))
        return _shown(ctx, "loot", ctx.announce(news))


def _no_bodies(ctx: Context) -> Reply:
    """A new scene takes the fallen offstage, where only the GM knows of them."""
    reply = _shown(ctx, "loot", Reply(md("Nobody in this scene has fallen with anything to take.")))
    hurt = [npc for npc in roster.npcs(ctx) if npc.offstage and npc.affected][-MAX_LISTED:]
    if left := loot.fallen(roster.with_sheets(ctx, hurt), offstage=True):
        offer = Button("Loot them", Loot(bodies=characters.refs(left)), once=True)
        reply.then = [
            Reply(md("Fallen offstage: {}.", names_of(left)), buttons=[offer], private=True)
        ]
    return reply


def _sorted_out(ctx: Context, typed: str) -> Loot | None:
    """With the bodies that were typed as treasure in their own option."""
    if _THE_FALLEN.fullmatch(typed):
        return Loot()
    ctx.spend_on_text(*[typed] * (len(roster.npcs(ctx)) // 100))  # each part is sought among them
    parts = {part: _BODY.sub("", part) for part in read_list(typed)[:MAX_LISTED]}
    bodies = {part: name for part, name in parts.items() if _names_npcs(ctx, name)}
    owner, whose, thing = typed.replace("’", "'").partition("'s ")
    if ctx.request.loose and whose and not bodies and _names_npcs(ctx, owner):
        ways = {f"All that {owner} has": Loot(bodies=owner), "It is new": Loot(treasure=typed)}
        raise Ways(f"Is that from the gear of {owner}? Lay it out, and take the {thing}.", ways)
    if not bodies:
        return None
    for part, name in bodies.items():
        if name != part:  # “the dead guard” spares any who stand
            bodies[part] = characters.refs(loot.fallen(characters.named(ctx, name))) or name
    treasure = (part for part in read_list(typed) if part not in bodies)
    return Loot(treasure=", ".join(treasure), bodies=", ".join(bodies.values()))


def _stashed(ctx: Context, typed: str, _given: Mapping[str, Any]) -> Offered:
    return name_options.list_suggestions(
        typed, [it.name for it in pile_at(ctx, "stash").sheet.items]
    )


@command("gear stash", access=Access.TABLE, examples=["/gear stash", "/gear stash put:rope"])
class Stash(Command):
    """See what the party holds in common, add to it or take from it."""

    put: Annotated[
        str, Option("Gear and money to put in", gear.in_pack, bare="nothing", open_ended=True)
    ] = ""
    take: Annotated[str, Option("Gear and money to take out", _stashed, open_ended=True)] = ""
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply | Self:
        if not self.take and (done := _acted_on(ctx, "stash", self.put, self.who)):
            return done
        if things := _PUT.fullmatch(self.put):
            return self.but(put=things[1])
        reply = self._put(ctx) if self.put else Reply()
        if not self.take:
            return _shown(ctx, "stash", reply)
        put, reply = reply.text, _took(ctx, "stash", self.who, self.take)
        reply.text = lines(put, reply.text)
        return reply

    def _put(self, ctx: Context) -> Reply:
        game = table_game(ctx)
        giver = roster.acting(ctx, self.who, game.sheet)
        sheet, haul = gear.handed_over(giver, self.put, ask=ctx.request.loose)
        add_to_pile(ctx, "stash", haul)
        news = md("**{}** puts {} in the stash.", giver, _in_words(ctx, haul))
        return ctx.announce(news, who=ctx.save(giver.but(sheet=sheet)))


@command("stash-choose", access=Access.TABLE, typed=False, private=True)
class ChooseToStash(Command):
    """Offer a character's things for the stash."""

    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        giver = roster.acting(ctx, self.who, table_game(ctx).sheet)
        haul = loot.stripped(giver)[1]
        parts = {gear.some(it.quantity, it.name): f"all {it.name}" for it in haul.items}
        parts |= {coins: coins for coins in [gear.money(giver, haul.money)] if haul.money}
        puts = [Button(label, Stash(put=put, who=giver.ref)) for label, put in parts.items()]
        asks = md("What does **{}** put in?" if puts else "**{}** carries nothing.", giver)
        return Reply(asks, menus=menus_of("Put in the stash", puts), private=True)


@command("pile-take", access=Access.TABLE, typed=False)
class Take(Command):
    """Take one thing, a stack or the money."""

    place: Place
    item: str = ""
    one: bool = False
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        sheet = pile_at(ctx, self.place).sheet
        if any(item.name == self.item for item in sheet.items):
            line = f"{self.item} x1" if self.one else f"all {self.item}"
        elif sheet.money and not self.item:
            line = f"{sheet.money} coins"
        else:
            return _shown(ctx, self.place, Reply(md("That has gone."), pressed=Pressed.REPLACE))
        reply = _took(ctx, self.place, self.who, line)
        reply.pressed = Pressed.REPLACE
        return reply


@command("pile-clear", access=Access.TABLE, typed=False)
class Clear(Command):
    """Share out a pile's money, or stash or abandon what is left of the loot."""

    place: Place
    how: Literal["share", "stash", "leave"]

    def run(self, ctx: Context) -> Reply:
        pile, reply = pile_at(ctx, self.place), Reply()
        what = _in_words(ctx, pile.everything)
        if self.how == "share":
            reply = _share(ctx, pile) if pile.sheet.money else reply
        elif pile.sheet.items or pile.sheet.money:
            if self.how == "stash":
                add_to_pile(ctx, "stash", pile.everything)
                took = Took(roster.party(ctx), what)
                reply = ctx.announce(
                    md("Into the stash: {}.", what), events=[took] * bool(took.cast)
                )
            else:
                require_approval(ctx, md("{} would leave behind {}.", ctx.actor, what))
                reply = ctx.announce(md("Left behind: {}.", what))
            ctx.delete(pile)
        reply.pressed = Pressed.REPLACE
        return _shown(ctx, self.place, reply)


def _share(ctx: Context, pile: Pile) -> Reply:
    party = characters.party(ctx, None)
    shares = gear.share_out(ctx, pile.sheet.money, party)
    ctx.save(pile.but(sheet=pile.sheet.but(money=0)))
    took = [Took(party, _in_words(ctx, Haul(money=pile.sheet.money)))] * (pile.place == "loot")
    return ctx.announce(md("Shared out: {}.", shares), events=took)
