"""/unsay: Discord lets nobody edit a post that the bot made for them, so a slip is taken back."""

from bot.core.command import Access, Command, command
from bot.core.context import Context
from bot.core.reply import Button, Pressed, Reply, Tone
from bot.core.sessions import Session
from bot.core.text import lines, markdown, md
from rules.refusal import Refusal
from storage import messages
from storage.journal import Kind


@command("unsay", access=Access.TABLE, private=True, examples=["/unsay"])
class Unsay(Command):
    """Take back your last /say or /scene. You confirm first."""

    action: int | None = None  # set once they have confirmed

    async def run(self, ctx: Context) -> Reply:
        database, session = ctx.host.database, ctx.get(Session, ctx.channel)
        where = ctx.server, ctx.channel, session.number if session else 0
        last = await messages.last_by_command(
            database, where, ctx.request.place.channel, ctx.actor.id
        )
        if last is None:
            raise Refusal(
                "You have used no /say or /scene here this session."
                " To change an ordinary message, edit or delete it."
            )
        if self.action != last.action:
            confirm = Button("Take it back", Unsay(action=last.action), Tone.BAD)
            question = lines(md("**Take this back?**"), markdown(last.text))
            return Reply(question, buttons=[confirm], private=True, pressed=Pressed.REPLACE)
        posts = await messages.showing(database, last.action)
        ctx.write(messages.erase(last.action))
        done = "Taken out of the transcript." if last.kind == Kind.SCENE else "Taken back."
        return Reply(
            lines(md("**{}**", done), markdown(last.text)),
            private=True,
            pressed=Pressed.REPLACE,
            withdraws=posts,
        )
