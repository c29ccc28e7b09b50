"""Writes docs/commands.md from the declarations: `python -m tests.command_reference`."""

from itertools import groupby
from pathlib import Path

from bot import commands
from bot.core.catalogue import catalogue
from bot.core.command import GROUPS, Access
from bot.core.game import GAMES

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
HEADING = """\
# Command reference

Generated from the declarations by `python -m tests.command_reference`. `/help` shows the same in Discord.
Options in **bold** are needed. Examples are written as in [the terminal](terminal.md), where the first
option's name may be left out.
"""
ACCESS = {Access.ANYWHERE: "works in DMs too", Access.TABLE: "at a table", Access.GM: "GM"}


def reference():
    commands.load()
    parts = [HEADING]
    for family, listings in groupby(catalogue().values(), lambda each: each.name.split()[0]):
        parts.append(f"## /{family}\n")
        if family in GROUPS:
            parts.append(f"{GROUPS[family]}.\n")
        parts += [_version(spec) for listing in listings for spec in listing.versions]
    return "\n".join(parts)


def _version(spec):
    notes = [GAMES[spec.game].title if spec.game else None, ACCESS.get(spec.access)]
    note = f" ({'; '.join(filter(None, notes))})" if any(notes) else ""
    lines = [f"**`/{spec.name}`**{note}: {spec.description}", ""]
    for option in spec.parameters.values():
        name = f"**`{option.name}`**" if option.required else f"`{option.name}`"
        choices = f" ({', '.join(option.choices)})" if option.choices else ""
        lines.append(f"- {name}: {option.description}{choices}")
    lines += [f"- Example: `{example}`" for example in spec.examples]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
