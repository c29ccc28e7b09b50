"""/sheet: a character at a glance."""

from collections.abc import Mapping
from typing import Annotated, Any

from bot.core import roster
from bot.core.command import Command, command
from bot.core.context import Context
from bot.core.options import Option
from bot.core.reply import Reply
from bot.services import name_options
from bot.services.sheet_card import sheet_reply


@command("sheet", examples=["/sheet", "/sheet who:Guard"])
class ShowSheet(Command):
    """See a character sheet, and roll or edit from it."""

    who: name_options.Anyone = None
    show: Annotated[bool, Option("Show it to the whole table")] = False

    @classmethod
    def answers_privately(cls, given: Mapping[str, Any]) -> bool:
        return not given.get("show")

    def run(self, ctx: Context) -> Reply:
        return sheet_reply(ctx, roster.find(ctx, self.who), public=self.show)
