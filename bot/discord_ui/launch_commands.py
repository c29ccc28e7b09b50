"""Registering the slash commands, only when they differ from those that Discord has."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from bot.discord_ui import failures
from bot.discord_ui.client import Client

# Discord adds fields of its own to a command, and leaves out those that have their default.
_OURS = (
    *("type", "name", "description", "value", "required", "autocomplete"),
    *("min_value", "max_value", "min_length", "max_length", "default_member_permissions"),
)
_UNORDERED = ("contexts", "integration_types", "channel_types")
_NESTED = ("options", "choices")

Commands = Sequence[Mapping[str, Any]]

log = logging.getLogger(__name__)


async def sync(client: Client) -> None:
    """If this fails the bot still starts, since the commands registered last time still work."""
    assert client.application_id is not None  # known from logging in
    try:
        registered = await client.http.get_global_commands(client.application_id)
        if not same_commands(wanted := client.definitions(), registered):
            await client.sync_commands()
            log.info("Registered %d commands with Discord.", len(wanted))
    except failures.UNDELIVERED as error:
        log.error("Could not register the commands: %s", failures.describe(error))


def same_commands(ours: Commands, theirs: Commands) -> bool:
    return {c["name"]: _essence(c) for c in ours} == {c["name"]: _essence(c) for c in theirs}


def _essence(node: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in node.items() if value is not None and value is not False}
    return (
        {key: given.get(key) for key in _OURS}
        | {key: set(given.get(key, ())) for key in _UNORDERED}
        | {key: [_essence(child) for child in given.get(key, ())] for key in _NESTED}
    )
