"""Fetching the files that were given to a command or a form."""

from collections.abc import Mapping
from typing import Any, cast

import discord

from bot.core.catalogue import catalogue
from bot.core.options import MAX_UPLOAD_BYTES, check_upload_size
from bot.core.request import File
from bot.discord_ui.failures import UNDELIVERED
from rules.refusal import Refusal


async def fetched(
    interaction: discord.Interaction, ids: Mapping[str, str], command: str = ""
) -> dict[str, File]:
    """The file for each name, given its attachment's id."""
    files = {}
    options = listing.parameters if (listing := catalogue().get(command)) else {}
    for name, attachment in ids.items():
        upload = cast("Any", interaction.data)["resolved"]["attachments"][attachment]
        check_upload_size(
            upload["size"], options[name].largest_upload if name in options else MAX_UPLOAD_BYTES
        )
        try:
            content = await interaction.client.http.get_from_cdn(upload["url"])
        except UNDELIVERED as error:
            raise Refusal("I could not fetch that file from Discord. Please try again.") from error
        files[name] = File(upload["filename"], content)
    return files
