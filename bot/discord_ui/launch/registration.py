"""Registering the slash commands, only when they differ from those that Discord has."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

from discord.app_commands import AppCommand, Argument, Command, Group, Parameter

from bot.discord_ui import failures
from bot.discord_ui.client import Client

_PATIENCE_SECONDS = 60  # discord.py would sit out a rate limit of any length, even a day's

log = logging.getLogger(__name__)


async def sync(client: Client) -> None:
    """If this fails the bot still starts, since the commands registered last time still work."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            if not same_commands(client.tree.get_commands(), await client.tree.fetch_commands()):
                log.info("Registered %d commands with Discord.", len(await client.tree.sync()))
    except failures.UNDELIVERED as error:
        log.error("Could not register the commands: %s", failures.describe(error))


def same_commands(ours: Sequence[Any], theirs: Sequence[AppCommand]) -> bool:
    """discord.py has one family of classes for a tree's commands, and another for Discord's."""
    wanted = {each.name: (_wanted_reach(each), _essence(each)) for each in ours}
    return wanted == {each.name: (_found_reach(each), _essence(each)) for each in theirs}


def _wanted_reach(command: Any) -> tuple[bool, bool, bool]:
    contexts = command.allowed_contexts
    return contexts.dm_channel, contexts.private_channel, command.allowed_installs.user


def _found_reach(command: AppCommand) -> tuple[bool, bool, bool] | None:
    """discord.py 2.7 reads each of these flags into the one before it, and drops the first."""
    contexts, installs = command.allowed_contexts, command.allowed_installs
    if contexts is None or installs is None:
        return None
    return contexts.guild, contexts.dm_channel, installs.guild


def _essence(node: Any) -> tuple[object, ...]:
    if isinstance(node, Parameter | Argument):
        inside = [node.type, node.required, node.autocomplete, node.min_value, node.max_value]
        inside += [(choice.name, choice.value) for choice in node.choices]
    elif isinstance(node, Group):
        inside = [*map(_essence, node.commands)]
    else:
        inside = [*map(_essence, node.parameters if isinstance(node, Command) else node.options)]
    return node.name, node.description, inside
