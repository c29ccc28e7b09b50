"""Asking the GM first: a proposal holds a command, which runs as the GM on approval.

A character who sits at an open table answers to its GM wherever a command is typed. One that
changes the sheet from another channel is run again as a visit to that table.
"""

from bot.core.call import Call
from bot.core.command import Command
from bot.core.context import Context
from bot.core.reply import Button, Reply, Tone
from bot.core.text import Text, md
from bot.services import exchanges, links
from storage.journal import Kind


class Proposal(exchanges.Exchange):
    kind = "proposal"

    user: int
    wish: Text
    call: Call

    def summary(self, ctx: Context) -> Text:
        return md("The GM has yet to rule: {}", self.wish)

    def prompt(self, ctx: Context) -> Reply:
        return Reply(
            md("{}\n-# For the GM to rule on.", self.wish),
            buttons=[
                Button("Approve", links.Approve(proposal=self.id), Tone.GOOD),
                Button("Decline", links.Decline(proposal=self.id)),
            ],
            pings=ctx.open_table().gms,
            data={"pending": True},
        )


def needs_approval(ctx: Context) -> bool:
    """Whether there is a GM here other than the asker."""
    return ctx.table is not None and not ctx.is_gm


def ask_gm(ctx: Context, wish: Text, command: Command) -> Reply:
    """Put `wish` to the GM. `command` runs as them, so it must name its character by `ref`."""
    table = ctx.open_table()
    ctx.record(wish, kind=Kind.NOTICE)
    return exchanges.begin(
        ctx,
        Proposal(
            id=ctx.next_id(), table=table.id, user=ctx.actor.id, wish=wish, call=command.call()
        ),
    )
