"""The options by which every host's command finds the bot's files."""

from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", help="The config file. By default config.toml here, or your own."),
]
DatabaseFile = Annotated[
    Path | None, typer.Option("--db", help="The bot's database, in place of the config's.")
]
