"""The catalogue as Discord's slash commands, and which of them Discord has."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any, cast

import discord
from discord import AppCommandOptionType as OptionType

from bot.core.catalogue import Listing, catalogue
from bot.core.command import GROUPS
from bot.core.options import LONGEST_SUGGESTION, Parameter
from bot.core.request import File, Member, Role
from bot.discord_ui.fitting import clip

Definition = dict[str, Any]

_MOST_CHOICES = 25
_DESCRIPTION = 100
_SLASH_COMMAND = discord.AppCommandType.chat_input.value
_SERVER, _BOT_DM, _OTHER_DM = range(3)  # where a command is offered
_BY_SERVER, _BY_USER = range(2)  # who has installed the application
_TYPES = {
    str: OptionType.string,
    int: OptionType.integer,
    float: OptionType.number,
    bool: OptionType.boolean,
    Member: OptionType.user,
    Role: OptionType.role,
    File: OptionType.attachment,
}
# Discord adds fields of its own to these, and leaves out any that are false or empty.
_COMPARED = (
    *("type", "name", "description", "required", "autocomplete"),
    *("value", "min_value", "max_value", "max_length"),
)

log = logging.getLogger(__name__)


class Tree:
    """The registered commands. discord.py's own tree misreads those that it fetches."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._declared: list[Definition] = []
        self._ids: dict[int | None, dict[str, int]] = {}  # by server, and by whole name

    def declare(self, *, user_install: bool) -> None:
        """`user_install` is whether the application lets a user install it for themselves."""
        self._declared = global_definitions(catalogue().values(), user_install=user_install)

    async def sync(self) -> None:
        await self.register(None, self._declared)

    async def register(self, server: int | None, wanted: list[Definition]) -> None:
        """Set one server's commands, or the global ones, unless Discord has them already."""
        if same_commands(wanted, await self.fetch(server)):
            return
        http, application, payload = self._client.http, self._application, cast("Any", wanted)
        if server is None:
            self._learn(None, await http.bulk_upsert_global_commands(application, payload))
            log.info("Registered %d commands with Discord.", len(wanted))
        else:
            self._learn(server, await http.bulk_upsert_guild_commands(application, server, payload))

    async def fetch(self, server: int | None) -> Sequence[Definition]:
        http, application = self._client.http, self._application
        if server is None:
            return self._learn(None, await http.get_global_commands(application))
        return self._learn(server, await http.get_guild_commands(application, server))

    def ids(self, server: int | None) -> dict[str, int]:
        """The id of each command that can be run on a server, by its whole name."""
        return self._ids.get(None, {}) | self._ids.get(server, {})

    @property
    def _application(self) -> int:
        return cast("int", self._client.application_id)

    def _learn(self, server: int | None, registered: Sequence[Any]) -> Sequence[Definition]:
        self._ids[server] = {name: int(top["id"]) for top in registered for name in _names(top)}
        return registered


def definitions(listings: Iterable[Listing]) -> list[Definition]:
    """As one server takes them."""
    return [_top_level(name, family) for name, family in _families(listings).items()]


def global_definitions(listings: Iterable[Listing], *, user_install: bool) -> list[Definition]:
    return [
        _top_level(name, family) | _reach(family, user_install=user_install)
        for name, family in _families(listings).items()
    ]


def same_commands(ours: Iterable[Definition], theirs: Iterable[Definition]) -> bool:
    found = {top["name"]: top for top in theirs}
    wanted = {top["name"]: top for top in ours}
    return wanted.keys() == found.keys() and all(
        _essence(top) == _essence(found[name])
        and all(
            set(top[reach]) == set(found[name].get(reach) or ())
            for reach in top.keys() & {"contexts", "integration_types"}
        )
        for name, top in wanted.items()
    )


def _essence(node: Definition) -> list[object]:
    fields = [None if node.get(key) is False else node.get(key) for key in _COMPARED]
    return [*fields, *map(_essence, node.get("options") or node.get("choices") or ())]


def _names(top: Definition) -> list[str]:
    inner = [o for o in top.get("options") or () if o["type"] == OptionType.subcommand.value]
    return [f"{top['name']} {each['name']}" for each in inner] or [top["name"]]


def _families(listings: Iterable[Listing]) -> dict[str, list[Listing]]:
    families: dict[str, list[Listing]] = {}
    for listing in listings:
        families.setdefault(listing.name.partition(" ")[0], []).append(listing)
    return families


def _reach(family: Sequence[Listing], *, user_install: bool) -> Definition:
    if not any(listing.anywhere for listing in family):
        return {"contexts": [_SERVER], "integration_types": [_BY_SERVER]}
    if not user_install:
        return {"contexts": [_SERVER, _BOT_DM], "integration_types": [_BY_SERVER]}
    return {"contexts": [_SERVER, _BOT_DM, _OTHER_DM], "integration_types": [_BY_SERVER, _BY_USER]}


def _top_level(name: str, family: Sequence[Listing]) -> Definition:
    if [listing.name for listing in family] == [name]:
        return _leaf(family[0], _SLASH_COMMAND)
    leaves = [_leaf(listing, OptionType.subcommand.value) for listing in family]
    return _named(_SLASH_COMMAND, name, GROUPS[name]) | {"options": leaves}


def _leaf(listing: Listing, kind: int) -> Definition:
    parameters = sorted(listing.parameters.values(), key=lambda each: not each.asked_for)
    leaf = _named(kind, listing.name.rpartition(" ")[2], listing.description)
    return leaf | {"options": [*map(_option, parameters)]}


def _option(parameter: Parameter) -> Definition:
    option = _named(_TYPES[parameter.kind].value, parameter.name, parameter.description)
    option["required"] = parameter.asked_for
    least, most, longest = parameter.bounds
    if parameter.complete or parameter.bare_value or len(parameter.choices) > _MOST_CHOICES:
        option["autocomplete"] = True
        longest = longest and max(longest, LONGEST_SUGGESTION)  # a label may come for its value
    elif parameter.choices:
        option["choices"] = [{"name": each, "value": each} for each in parameter.choices]
    bounds = {"min_value": least, "max_value": most, "max_length": longest}
    return option | {key: bound for key, bound in bounds.items() if bound is not None}


def _named(kind: int, name: str, description: str) -> Definition:
    return {"type": kind, "name": name, "description": clip(description, _DESCRIPTION)}
