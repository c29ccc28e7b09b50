"""/setting kit: a bundle of starting gear, free once to each character."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.core import roster
from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.options import Offered, Option
from bot.core.reply import Reply
from bot.core.text import join, md
from bot.services import name_options
from bot.services.approval import ask_gm, needs_approval
from bot.services.characters import audience_for
from bot.services.game import GAMES
from bot.services.gear import money
from bot.services.settings.kits import Outfitted
from bot.services.settings.records import setting_here
from bot.services.settings.templates import with_gear
from rules.names import pick


def _kits(ctx: Context, _typed: str, _given: Mapping[str, Any]) -> Offered:
    return setting_here(ctx).kits


@command("setting kit", access=Access.TABLE, examples=["/setting kit Traveller"])
class TakeKit(Command):
    """Take one of the setting's starting kits. A second one needs the GM's approval."""

    name: Annotated[str, Option("Which kit", _kits)]
    who: name_options.Who = None

    def run(self, ctx: Context) -> Reply:
        kits = setting_here(ctx).kits
        name = pick(self.name, kits, "kit", "/setting show lists them.")
        character = roster.acting(ctx, self.who, GAMES[ctx.open_table().system].sheet)
        if needs_approval(ctx) and ctx.get(Outfitted, character.id):
            wish = md("**{}** has starting gear, and would like the {} kit too.", character, name)
            return ask_gm(ctx, wish, TakeKit(name=name, who=character.ref))
        kit = kits[name]
        ctx.save(Outfitted(character=character.id))
        sheet = with_gear(ctx, character.sheet, kit.gear, displace=False)
        ctx.save(character.but(sheet=sheet.but(money=sheet.money + kit.money)))
        gains = join(", ", [kit.gear, money(character, kit.money) if kit.money else None])
        news = md("**{}** takes the {} kit: {}.", character, name, gains or "nothing")
        return ctx.announce(news, who=character, audience=audience_for(character))
