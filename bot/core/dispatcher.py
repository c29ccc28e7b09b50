"""The one path from a front end to a command: check, run, commit, and only then answer."""

import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, Protocol

from bot.core import (
    commit,
    completion,
    invocation,
    live_card,
    other_readings,
    pictures,
    refusals,
    running,
    straight_on,
    tokens,
    typed_options,
)
from bot.core.call import Call
from bot.core.context import Context
from bot.core.host import Host
from bot.core.presentation import present
from bot.core.reply import Reply, Suggestion
from bot.core.request import Request
from bot.core.running import Handler
from bot.core.state import Servers, ServerState
from rules.refusal import Refusal
from storage import calls, journal
from storage.errors import StorageError

_REMEMBERED_ACTIONS = 5000  # Discord repeats an event within seconds, if at all

log = logging.getLogger(__name__)


class Observer(Protocol):
    """Told of each command, before it runs and once it has been committed."""

    async def before_command(self, request: Request, call: Call) -> None: ...

    def after_command(self, ctx: Context, reply: Reply) -> None: ...


class Dispatcher:
    def __init__(self, host: Host, handled: list[int]) -> None:
        self.host = host
        self.servers = Servers(host.database)
        self.observer: Observer | None = None
        self.on_commit: Callable[[Context, Reply], None] | None = None  # timers' changes too
        self._handled = OrderedDict.fromkeys(handled)
        self._being_pressed: set[str] = set()
        self._private: dict[int, bool] = {}  # by request in hand: whether its response will be

    async def run(self, request: Request, call: Call, *, parsed: bool = True) -> Reply | None:
        """Answer a typed command. None means that this request has been answered before.

        Unless the line was `parsed` by us, an option's text may still hold `name:value`.
        """
        if self._is_repeat(request):
            return None
        try:
            ctx = await self.read_only(request)
            request = request._replace(loose=not (parsed or straight_on.is_quoted(call)))
            loosely = Context(self.host, ctx.state, request) if request.loose else None
            if loosely and (several := await straight_on.several(loosely, call)):
                return await self.perform(request, partial(invocation.run_each, several), call)
            call = await straight_on.read(ctx, call, parsed=parsed)
            call = await pictures.read_options(ctx, call)
        except refusals.Ways as question:
            return await self.perform(
                request, partial(refusals.answer, refusal=question, call=None)
            )
        except Exception as error:
            return _failed(error, call)
        return await self.perform(request, partial(other_readings.run, call), call)

    async def press(
        self, request: Request, token: str, filled: Mapping[str, Any] | None = None
    ) -> Reply | None:
        """Answer a button, a choice from a menu, or a form with its blanks `filled`."""
        if self._is_repeat(request):
            return None
        group = tokens.once_group(token)
        if group is None:
            return await self._press(request, token, filled or {}, None)
        if group in self._being_pressed:
            return refusals.refused(tokens.USED)
        self._being_pressed.add(group)
        try:
            return await self._press(request, token, {}, group)
        finally:
            self._being_pressed.discard(group)

    async def perform(self, request: Request, handler: Handler, call: Call | None = None) -> Reply:
        """Run any handler as one transaction. Whatever goes wrong, there is a reply."""
        try:
            if call and self.observer:
                await self.observer.before_command(request, call)
            async with self.servers.holding(request.place.server) as state:
                return await self._transact(state, request, handler, call)
        except Exception as error:
            return _failed(error, call)
        finally:
            self._private.pop(request.id, None)

    async def complete(self, request: Request, call: Call, option: str) -> list[Suggestion]:
        """What to offer for the half-typed `option`. Nothing that this does is kept."""
        try:
            ctx = await self.read_only(request)
            meant = await completion.as_meant(ctx, call)
            held = await straight_on.suggestions(ctx, meant, option)
            offered = held or await completion.suggestions(ctx, meant, option)
            return completion.with_quotes_kept(offered, str(call.options.get(option, "")).strip())
        except Exception as error:
            _failed(error, call)
            return []

    def answers_privately(self, request_id: int) -> bool:
        """For when Discord has to be told before the reply is ready."""
        return self._private.get(request_id, True)

    async def read_only(self, request: Request) -> Context:
        """A context that is never committed."""
        return Context(self.host, await self.servers.peek(request.place.server), request)

    async def _press(
        self, request: Request, token: str, filled: Mapping[str, Any], group: str | None
    ) -> Reply:
        try:
            name, options = await tokens.redeem(self.host.database, request.place.server, token)
            given = {**options, **filled}
            request = request._replace(loose=given.pop(refusals.LOOSE, False))
            call = Call(name, given)
            if filled:
                request = request._replace(on_form=True)
                call = await pictures.read_options(await self.read_only(request), call)
        except (Refusal, StorageError) as error:
            return _failed(error, None)

        def handler(ctx: Context) -> Reply | Awaitable[Reply]:
            if group:
                ctx.write(calls.spend(ctx.server, group))
            return invocation.prepare(ctx, call).run(ctx)

        return await self.perform(request, handler, call)

    async def _transact(
        self, state: ServerState, request: Request, handler: Handler, call: Call | None
    ) -> Reply:
        ctx = Context(self.host, state, request)
        if typed := call if request.on_private_message is None else None:
            self._private[request.id] = typed_options.may_be_private(ctx, typed)
        try:
            ctx, reply = await running.answer(ctx, handler)
            if typed and not reply.private:
                reply.hides_options = typed_options.are_hidden(ctx, typed, reply)
            writes = commit.apply(ctx)
        except Refusal as refusal:
            ctx = Context(self.host, state, request)
            reply = present(ctx, refusals.answer(ctx, refusal, call))
            writes = ctx.writes
        self._private[request.id] = reply.private or reply.hides_options
        # Even with nothing to write, wait: the reply may show a change that is still queued.
        await self.host.database.writer.commit(writes)
        if call and self.observer:
            self.observer.after_command(ctx, reply)
        if self.on_commit:
            self.on_commit(ctx, reply)
        for message in reply.messages():
            await live_card.draw(self.host, message)
        return reply

    def _is_repeat(self, request: Request) -> bool:
        if request.id in self._handled:
            return True
        self._handled[request.id] = None
        if len(self._handled) > _REMEMBERED_ACTIONS:
            self._handled.popitem(last=False)
        return False


@asynccontextmanager
async def dispatching(host: Host) -> AsyncIterator[Dispatcher]:
    """A dispatcher for an open database. Its workers are stopped on the way out."""
    try:
        yield Dispatcher(host, await journal.latest_actions(host.database, _REMEMBERED_ACTIONS))
    finally:
        for worker in host.workers.values():
            worker.stop()


def _failed(error: Exception, call: Call | None) -> Reply:
    if isinstance(error, Refusal):
        return refusals.refused(str(error))
    name = f"/{call.name}" if call else "an event"
    if isinstance(error, StorageError):
        log.error("The database failed during %s: %s", name, error)
        return refusals.refused(
            f"I could not reach my records ({error}), so nothing happened."
            " Try again, and tell whoever hosts me if it keeps up."
        )
    log.error("Internal error in %s", name, exc_info=error)
    return refusals.refused("Something went wrong on my side. Nothing changed, and it is logged.")
