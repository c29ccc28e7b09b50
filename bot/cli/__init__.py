"""The `tablescribe` command."""

import typer

from bot.cli.play import play

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(play)


@app.callback()
def tablescribe() -> None:
    """Run SIMGENS and the Simple 3d6 System in Discord, and keep the transcript."""


def main() -> None:
    app()
