"""The catalogue as Discord's slash command definitions."""

from collections.abc import Sequence
from typing import Any

from discord import AppCommandOptionType as OptionType

from bot.core.catalogue import Listing, catalogue
from bot.core.command import GROUPS
from bot.core.options import Parameter
from bot.core.request import File, Member, Role
from bot.discord_ui.fitting import clip

Definition = dict[str, Any]

_MOST_CHOICES = 25
_DESCRIPTION = 100
_SERVERS, _BOT_DMS, _OTHER_DMS = 0, 1, 2
_SERVER_INSTALL, _USER_INSTALL = 0, 1
_TYPES = {
    str: OptionType.string,
    int: OptionType.integer,
    float: OptionType.number,
    bool: OptionType.boolean,
    Member: OptionType.user,
    Role: OptionType.role,
    File: OptionType.attachment,
}


def definitions(*, user_install: bool) -> list[Definition]:
    """Every top-level command. `user_install` is whether the application allows that."""
    families: dict[str, list[Listing]] = {}
    for listing in catalogue().values():
        families.setdefault(listing.name.partition(" ")[0], []).append(listing)
    return [
        _top_level(name, listings) | _reach(listings, user_install)
        for name, listings in families.items()
    ]


def _top_level(name: str, listings: Sequence[Listing]) -> Definition:
    if [listing.name for listing in listings] == [name]:
        return _leaf(listings[0])
    children = [_leaf(listing) | {"type": OptionType.subcommand.value} for listing in listings]
    return {"name": name, "description": clip(GROUPS[name], _DESCRIPTION), "options": children}


def _reach(listings: Sequence[Listing], user_install: bool) -> Definition:
    contexts, installs = [_SERVERS], [_SERVER_INSTALL]
    if any(listing.anywhere for listing in listings):
        contexts.append(_BOT_DMS)
        if user_install:
            contexts.append(_OTHER_DMS)
            installs.append(_USER_INSTALL)
    return {"type": 1, "contexts": contexts, "integration_types": installs}


def _leaf(listing: Listing) -> Definition:
    return {
        "name": listing.name.rpartition(" ")[2],
        "description": clip(listing.description, _DESCRIPTION),
        "options": [_option(parameter) for parameter in listing.parameters.values()],
    }


def _option(parameter: Parameter) -> Definition:
    option: Definition = {
        "type": _TYPES[parameter.kind].value,
        "name": parameter.name,
        "description": clip(parameter.description, _DESCRIPTION),
        "required": parameter.required,
    }
    if parameter.complete or len(parameter.choices) > _MOST_CHOICES:
        option["autocomplete"] = True
    elif parameter.choices:
        option["choices"] = [{"name": choice, "value": choice} for choice in parameter.choices]
    return option
