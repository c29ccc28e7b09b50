"""Asking the GM first: a proposal holds a command, which runs as the GM on approval."""

from bot.core import exchange
from bot.core.command import Call, Command
from bot.core.context import Context
from bot.core.reply import Button, Reply, Tone
from bot.core.text import Text, md
from storage.journal import Kind


class Proposal(exchange.Exchange):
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
                Button("Approve", Call("approve", {"proposal": self.id}), Tone.GOOD),
                Button("Decline", Call("decline", {"proposal": self.id})),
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
    return exchange.begin(
        ctx,
        Proposal(
            id=ctx.next_id(), table=table.id, user=ctx.actor.id, wish=wish, call=command.call()
        ),
    )
