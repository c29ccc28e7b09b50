"""Ending the sessions that have gone quiet, and posting each ended session once."""

from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.commands.chat.session import STILL_PAUSED
from bot.commands.transcript.closing import session_post
from bot.core import recording, sessions
from bot.core.context import Context
from bot.core.dispatcher import Dispatcher
from bot.core.reply import Reply
from bot.core.request import Actor, Place, Request, snowflake_at
from bot.core.sessions import Session
from bot.core.text import lines, small
from storage import documents
from storage import sessions as stored_sessions

NOBODY = Actor(0, "Tablescribe")
_MOST_FAILURES = 5  # to build a post, before it is left for the next start


class Ended(NamedTuple):
    server: int
    channel: int
    number: int


# Says whether the post is done with: delivered, or beyond hope.
Post = Callable[[Ended, Reply], Awaitable[bool]]


class Endings:
    def __init__(self, dispatcher: Dispatcher, post: Post) -> None:
        self._dispatcher = dispatcher
        self._database = dispatcher.host.database
        self._post = post
        self._failures = Counter[Ended]()

    async def servers_due(self, now: int) -> set[int]:
        quiet = await documents.due(self._database, Session.kind, now)
        return {server for server, _channel in quiet} | {
            ended.server for ended in await self._waiting()
        }

    async def attend(self, server: int, now: int) -> None:
        """End and post what is due on one server. Two calls for a server must not overlap."""
        await self._dispatcher.perform(unprompted(server, 0, now), _end_quiet_sessions)
        for ended in await self._waiting():
            if ended.server == server:
                await self._post_once(ended, now)

    async def _waiting(self) -> list[Ended]:
        waiting = map(Ended._make, await stored_sessions.unposted(self._database))
        return [ended for ended in waiting if self._failures[ended] < _MOST_FAILURES]

    async def _post_once(self, ended: Ended, now: int) -> None:
        request = unprompted(ended.server, ended.channel, now)
        reply = await self._dispatcher.perform(request, lambda ctx: _post_for(ctx, ended.number))
        if not reply.ok:
            self._failures[ended] += 1
        elif await self._post(ended, reply):
            await self._database.writer.commit([stored_sessions.mark_posted(*ended)])


def unprompted(server: int, channel: int, now: int) -> Request:
    """A request for work that nobody asked for. Its id differs from channel to channel."""
    return Request(snowflake_at(now) + channel % 2**22, NOBODY, Place(server, channel, ""))


def _end_quiet_sessions(ctx: Context) -> Reply:
    for session in ctx.every(Session):
        if session.due is not None and session.due <= ctx.request.now:
            sessions.end(ctx, session, session.active)
    return Reply()


async def _post_for(ctx: Context, number: int) -> Reply:
    reply = await session_post(ctx, number)
    if reply and recording.here(ctx).is_paused:
        reply.text = lines(reply.text, small(STILL_PAUSED))
    return reply or Reply()
