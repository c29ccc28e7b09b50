"""`tablescribe play`: run a script, or talk at a prompt."""

from collections.abc import Iterable
from pathlib import Path

from bot.terminal.interpreter import open_interpreter
from bot.terminal.output import JsonOutput, ReadableOutput


async def play(script: Iterable[str] | None, database: Path, out: Path, *, as_json: bool) -> bool:
    """Whether every line of the script was accepted. With no script, the prompt runs."""
    output = JsonOutput(out) if as_json else ReadableOutput(out)
    async with open_interpreter(database) as interpreter:
        if script is None:
            from bot.terminal.prompt import converse  # slow to import, and scripts do without

            await converse(interpreter, output, database.with_suffix(".history"))
            return True
        accepted = True
        for line in script:
            output.echo(line.rstrip())
            if outcome := await interpreter.execute(line):
                output.show(outcome)
                accepted &= outcome.reply.ok
        return accepted
