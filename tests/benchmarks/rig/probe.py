"""What a benchmark of every command needs from inside the bot.

It reports what became of each request, which Discord is not told. It can script the dice, and put
a server back as it was and out of memory, so that any command can be tried again, and tried cold.
As a program this is the launcher, with the probe in place.
"""

from contextvars import ContextVar
from typing import NamedTuple

import orjson

from bot.core.character import Character
from bot.core.command import Command
from bot.core.dispatcher import Dispatcher
from bot.core.reply import Reply
from bot.core.system_dice import SystemDice
from bot.core.worker import Worker
from bot.discord_ui.client import Client
from rules.dice.source import ScriptedDice
from storage.writer import Write
from tests.benchmarks.rig.launcher import launch
from tests.benchmarks.rig.process import REPORT

REWIND, WARM, FORGET, DICE = ":rewind", ":warm", ":forget", ":dice"  # tokens, to be pressed

_RESTORED = ("documents", "sessions")
_TRIMMED = ("entries", "changes")


class Offer(NamedTuple):
    command: str
    token: str
    blanks: dict | None  # if it is a form


class Outcome(NamedTuple):
    ok: bool
    private: bool
    heavy: bool  # it went to a worker process
    offers: list
    toml: str  # the text of a file that could be imported


_outcomes = ContextVar("outcomes")
_marks = {}


def watch():
    """The list that will hold the outcome of this task's next request, last."""
    _outcomes.set(outcomes := [])
    return outcomes


def install():
    perform, press, work = Dispatcher.perform, Dispatcher.press, Worker.run

    async def performing(self, *arguments):
        reply = await perform(self, *arguments)
        _outcomes.get([]).append(reply)
        return reply

    async def pressing(self, request, token, filled=None):
        if not token.startswith(":"):
            return await press(self, request, token, filled)
        order, *faces = token.split()
        if order == DICE:
            self.host.dice = ScriptedDice(list(map(int, faces)), SystemDice())
        elif order == WARM:
            return await perform(self, request, _read_everyone)
        else:
            if order == REWIND:
                self.host.dice = SystemDice()
                await _rewind(self.host.database, request)
            self.servers.forget(request.place.server)
        return Reply()

    async def working(*arguments):
        _outcomes.get([]).append(Worker)
        return await work(*arguments)

    Dispatcher.perform, Dispatcher.press, Worker.run = performing, pressing, working


def outcome_of(watched):
    replies = [each for each in watched if each is not Worker]
    if not replies:
        return Outcome(False, True, False, [], "")
    messages = [replies[-1], *replies[-1].then]
    offers = [Offer(_name(b.action), b.token, None) for m in messages for b in m.every_button()]
    if form := messages[0].form:
        blanks = {blank.name: blank.value for blank in form.blanks}
        offers.append(Offer(_name(form.action), form.token, blanks))
    files = [file for message in messages for file in message.files]
    toml = "".join(file.content.decode() for file in files if file.name.endswith(".toml"))
    return Outcome(messages[0].ok, messages[0].private, Worker in watched, offers, toml)


def _read_everyone(ctx):
    ctx.every(Character)
    return Reply()


def _name(action):
    return action.spec.name if isinstance(action, Command) else action.name


async def _rewind(database, request):
    """Back to how the server stood when this was first asked of it."""
    server = (request.place.server,)
    mark = database.path, server
    if mark not in _marks:
        writes = _marks[mark] = [
            Write(f"DELETE FROM {name} WHERE action > ? AND +server = ?", (request.id, *server))
            for name in _TRIMMED
        ]
        for name in _RESTORED:
            writes.append(Write(f"DELETE FROM {name} WHERE server = ?", server))
            order = "ORDER BY rowid" if name == "documents" else ""
            rows = await database.fetch(f"SELECT * FROM {name} WHERE server = ? {order}", server)
            writes += [Write(f"INSERT INTO {name} VALUES ({_blanks(row)})", row) for row in rows]
    await database.writer.commit(_marks[mark])


def _blanks(row):
    return ", ".join("?" * len(row))


def _report_each_interaction():
    route = Client.on_interaction

    async def reporting(self, interaction):
        watched = watch()
        await route(self, interaction)
        print(REPORT + orjson.dumps(outcome_of(watched), default=tuple).decode(), flush=True)

    Client.on_interaction = reporting


if __name__ == "__main__":
    install()
    _report_each_interaction()
    launch()
