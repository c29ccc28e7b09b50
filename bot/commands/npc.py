"""/npc: the GM's characters."""

from typing import Annotated

from bot.commands.sheet import sheet_reply
from bot.core import roster
from bot.core.command import Access, Command, command, group
from bot.core.context import Context
from bot.core.game import GAMES
from bot.core.options import Option
from bot.core.reply import Reply
from bot.core.text import dotted, md
from rules.names import Name
from storage.journal import Audience

group("npc", "The GM's characters")


@command("npc add", access=Access.GM, private=True, examples=['/npc add Guard stats:"Strength 6"'])
class AddNpc(Command):
    """Make an NPC in one line. Players never see its numbers."""

    name: Annotated[Name, Option("Its name")]
    stats: Annotated[str, Option("Strength 6, Club 4, …; the rest are average")] = ""
    gear: Annotated[str, Option("What it holds and wears: sword, leather")] = ""

    def run(self, ctx: Context) -> Reply:
        game = GAMES[ctx.open_table().system]
        sheet = game.sheets.npc(ctx, self.stats, self.gear)
        npc = roster.add(ctx, self.name, game.id, sheet, npc=True)
        made = dotted(md("New NPC: **{}**", npc.name), game.sheets.score_line(sheet))
        ctx.record(made, who=npc, audience=Audience.BLIND)
        return sheet_reply(ctx, npc)
