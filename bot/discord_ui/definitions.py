"""The catalogue as discord.py's slash commands."""

import inspect
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from bot.core.catalogue import Listing, catalogue
from bot.core.command import GROUPS
from bot.core.options import Parameter
from bot.core.request import File, Member, Role
from bot.discord_ui.fitting import clip

Leaf = app_commands.Command[Any, ..., None]

_MOST_CHOICES = 25
_DESCRIPTION = 100
_TYPES: dict[type, type] = {Member: discord.User, Role: discord.Role, File: discord.Attachment}


class Tree(app_commands.CommandTree):
    """Registers the commands and finds their uploads. It runs none: the router does that."""

    def declare(self, *, user_install: bool) -> None:
        """`user_install` is whether the application lets a user install it for themselves."""
        families: dict[str, list[Listing]] = {}
        for listing in catalogue().values():
            families.setdefault(listing.name.partition(" ")[0], []).append(listing)
        for name, listings in families.items():
            top = _top_level(name, listings)
            anywhere = any(listing.anywhere for listing in listings)
            roams = anywhere and user_install
            top.allowed_installs = app_commands.AppInstallationType(guild=True, user=roams)
            top.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=anywhere, private_channel=roams
            )
            self.add_command(top)

    async def interaction_check(self, _interaction: discord.Interaction, /) -> bool:
        return False


def _top_level(name: str, listings: Sequence[Listing]) -> Leaf | app_commands.Group:
    if [listing.name for listing in listings] == [name]:
        return _leaf(listings[0])
    group = app_commands.Group(name=name, description=clip(GROUPS[name], _DESCRIPTION))
    for listing in listings:
        group.add_command(_leaf(listing))
    return group


def _leaf(listing: Listing) -> Leaf:
    """discord.py reads a command's options from the signature of a function."""

    async def unused(_interaction: discord.Interaction, **_options: object) -> None: ...

    parameters = listing.parameters.values()
    arguments = [inspect.Parameter("_", inspect.Parameter.POSITIONAL_ONLY)]
    vars(unused)["__signature__"] = inspect.Signature([*arguments, *map(_argument, parameters)])
    leaf: Leaf = app_commands.Command(
        name=listing.name.rpartition(" ")[2],
        description=clip(listing.description, _DESCRIPTION),
        callback=unused,
    )
    app_commands.describe(**{p.name: clip(p.description, _DESCRIPTION) for p in parameters})(leaf)
    for parameter in parameters:
        if parameter.complete or len(parameter.choices) > _MOST_CHOICES:
            leaf.autocomplete(parameter.name)(_left_to_the_router)
        elif parameter.choices:
            choices = [app_commands.Choice(name=each, value=each) for each in parameter.choices]
            app_commands.choices(**{parameter.name: choices})(leaf)
    return leaf


def _argument(parameter: Parameter) -> inspect.Parameter:
    return inspect.Parameter(
        parameter.name,
        inspect.Parameter.KEYWORD_ONLY,
        annotation=_TYPES.get(parameter.kind, parameter.kind),
        default=inspect.Parameter.empty if parameter.required else None,
    )


async def _left_to_the_router(_interaction: discord.Interaction, _typed: str) -> list[Any]:
    return []
