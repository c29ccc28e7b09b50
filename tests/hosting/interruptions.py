"""Stopping a host's command at one step after another, and checking that nothing is lost.

A step is an SQL statement or a change to a file. Each run is a fork, so it starts at once.
"""

import os
import shutil
import signal
import sqlite3
import sys
import tempfile
import traceback
from contextlib import chdir, suppress
from itertools import count
from pathlib import Path

from bot import cli
from bot.terminal.room import id_of
from tests.support.databases import CAMPAIGN, query, rows_of

HOME, AWAY, THIRD = (id_of("server", name) for name in ("home", "away", "third"))
_FILE_EVENTS = ("os.rename", "os.remove", "os.utime", "tempfile.mkstemp")


def tablescribe(line, on_step=None):
    """The exit status of a command, in a fork that calls `on_step` with each step's name."""
    sys.stdout.flush()
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 70
    try:
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
        sys.argv = ["tablescribe", *line.split()]
        if on_step:
            _report_steps(on_step)
        cli.main()
    except SystemExit as stop:
        status = stop.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def _report_steps(on_step):
    connect = sqlite3.connect

    def traced(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(on_step)
        return connection

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: on_step(event) if event in _FILE_EVENTS else None)


def play(database, script):
    Path("script.txt").write_text(script)
    assert tablescribe(f"play script.txt --db {database}") == 0


class Move:
    line = f"move {HOME} --db a.db --to b.db"

    def __init__(self):
        play("a.db", f"{CAMPAIGN}\n:server away\n{CAMPAIGN}")
        play("b.db", f":server third\n{CAMPAIGN}")
        self.before = rows_of("a.db", HOME), rows_of("a.db", AWAY), rows_of("b.db", THIRD)

    def check_stopped(self):
        assert self.before[0] in (self.held("a.db"), self.held("b.db"))

    def check_finished(self):
        assert (rows_of("b.db", HOME), rows_of("a.db", AWAY), rows_of("b.db", THIRD)) == self.before
        assert rows_of("a.db", HOME) == {}

    def held(self, database):
        return {name: rows for name, rows in rows_of(database, HOME).items() if name != "arrivals"}


class Restore:
    line = "restore old.db --db a.db"
    words = "SELECT text FROM entries WHERE user_name != '' ORDER BY id"
    opted_out = "SELECT 1 FROM documents WHERE kind = 'consent'"

    def __init__(self):
        play("a.db", CAMPAIGN)
        assert tablescribe("backup old.db --db a.db") == 0
        play("a.db", "/roll d6 later\ntom> /privacy\ntom> :click Opt out")
        self.old, self.new = query("old.db", self.words), query("a.db", self.words)

    def check_stopped(self):
        assert query("a.db", self.words) in (self.old, self.new)
        assert query("a.db", self.opted_out)

    def check_finished(self):
        assert query("a.db", self.words) == self.old
        assert query("a.db", self.opted_out)
        assert self.new in [query(kept, self.words) for kept in Path("backups").glob("a-*.db")]


class RestoreOverDamage(Restore):
    def __init__(self):
        super().__init__()
        ((page,),) = query("a.db", "SELECT rootpage FROM sqlite_master WHERE name = 'changes'")
        with Path("a.db").open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)
        self.ruin = Path("a.db").read_bytes()

    def check_stopped(self):
        """A start must never find an empty database and take it for a new one."""
        if not (Path("a.db").exists() and Path("a.db").stat().st_size):
            with Path(os.devnull).open("w") as sys.stderr:
                assert tablescribe("play script.txt --db a.db") == 2
            sys.stderr = sys.__stderr__

    def check_finished(self):
        assert query("a.db", self.words) == self.old
        assert query("a.db", self.opted_out)
        assert self.ruin in [kept.read_bytes() for kept in Path().glob("a-*damaged*.db")]


class Export:
    line = "export --db a.db --format md --out story.md"

    def __init__(self):
        play("a.db", CAMPAIGN + "mira> And on, and on, and on.\n" * 400)
        assert tablescribe(self.line) == 0
        self.whole = Path("story.md").read_bytes()
        Path("story.md").unlink()

    def check_stopped(self):
        with suppress(FileNotFoundError):
            assert Path("story.md").read_bytes() == self.whole
            Path("story.md").unlink()

    def check_finished(self):
        assert Path("story.md").read_bytes() == self.whole


TRIALS = {"move": Move, "restore": Restore, "restore-damaged": RestoreOverDamage, "export": Export}


def survive(name, most=None):
    """Kill a command at each step, or at `most` of them, and run it again. Returns how many."""
    with tempfile.TemporaryDirectory() as folder:
        start = Path(folder, "start")
        start.mkdir()
        with chdir(start):
            trial = TRIALS[name]()
        with chdir(shutil.copytree(start, Path(folder, "counted"))):
            chosen = _chosen(_steps(trial), most)
        for step in chosen:
            with chdir(shutil.copytree(start, Path(folder, "stopped"))):
                try:
                    assert tablescribe(trial.line, _killer(step)) == -signal.SIGKILL
                    trial.check_stopped()
                    assert tablescribe(trial.line) == 0
                    trial.check_finished()
                except AssertionError as error:
                    error.add_note(f"{name} was stopped at step {step}")
                    raise
            shutil.rmtree(Path(folder, "stopped"))
    return len(chosen)


def _steps(trial):
    with Path("steps").open("w", buffering=1) as log:
        assert tablescribe(trial.line, lambda step: print(ascii(step[:20]), file=log)) == 0
    return Path("steps").read_text().splitlines()


def _chosen(steps, most):
    """If only a few, then from among those just after something has been made to last."""
    if most is None:
        return range(len(steps))
    lasting = ("'COMMIT", "'os.rename", "'tempfile")
    after = [n + 1 for n, step in enumerate(steps[:-1]) if step.startswith(lasting)]
    spread = after or range(len(steps))
    return sorted({spread[n * (len(spread) - 1) // (most - 1)] for n in range(most)})


def _killer(at):
    steps = count()
    return lambda _step: os.kill(os.getpid(), signal.SIGKILL) if next(steps) == at else None


def warm_up():
    """Import now what each fork would otherwise import for itself."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder), suppress(SystemExit):
        import bot.config
        import bot.hosting.moving
        import bot.hosting.restoring
        import bot.transcript.host_export  # noqa: F401

        Path("script.txt").touch()
        cli.app(["play", "script.txt", "--db", "a.db"])


if __name__ == "__main__":
    warm_up()
    for name in TRIALS:
        assert survive(name, most=4)
        print(name)
