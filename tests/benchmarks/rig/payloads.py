"""Discord's JSON, with the fields that its documentation gives, so the bot parses a full load."""

from itertools import count

import discord

from bot.core.request import DEFAULT_UPLOAD_LIMIT, File, Member, Role

APPLICATION = "1200000000000000001"
CHANNELS_PER_SERVER = 10
ROLES_PER_SERVER = 5
COMMAND, PRESS, AUTOCOMPLETE, FORM = 2, 3, 4, 5

_CONTENT_INTENT = 1 << 19
_EPHEMERAL = discord.MessageFlags(ephemeral=True).value
_TIME = "2026-01-01T00:00:00.000000+00:00"
_PLAYER = discord.Permissions.text().value | discord.Permissions(view_channel=True).value
_MANAGER = _PLAYER | discord.Permissions(manage_channels=True, manage_guild=True).value
_OPTION_TYPES = {str: 3, int: 4, bool: 5, Member: 6, Role: 8, float: 10, File: 11}


def user(user_id, name, **more):
    return {
        "id": str(user_id), "username": name, "global_name": name, "discriminator": "0",
        "avatar": "a" * 32, "public_flags": 0, "avatar_decoration_data": None, **more,
    }  # fmt: skip


BOT = user(APPLICATION, "Bench", bot=True)
APPLICATION_INFO = {
    "id": APPLICATION, "name": "Bench", "description": "", "icon": None, "bot_public": True,
    "bot_require_code_grant": False, "verify_key": "", "owner": BOT, "flags": _CONTENT_INTENT,
}  # fmt: skip


def member(server, **more):
    return {
        "roles": [str(server + 1)], "joined_at": _TIME, "nick": None, "avatar": None, "flags": 0,
        "deaf": False, "mute": False, "pending": False, "premium_since": None, **more,
    }  # fmt: skip


def channel(server, channel_id, history=None):
    return {
        "id": str(channel_id), "guild_id": str(server), "type": 0, "name": "table", "position": 0,
        "permission_overwrites": [], "topic": None, "nsfw": False, "parent_id": None, "flags": 0,
        "last_message_id": history[-1]["id"] if history else None, "rate_limit_per_user": 0,
    }  # fmt: skip


def guild(place, history=None):
    server = place.server
    others = [channel(server, place.channel + n) for n in range(1, CHANNELS_PER_SERVER)]
    role = {"name": "role", "permissions": str(_PLAYER), "colors": {"primary_color": 0}}
    return {
        "id": str(server), "name": "A server", "owner_id": "1", "member_count": 20, "features": [],
        "unavailable": False, "emojis": [], "stickers": [], "threads": [],
        "roles": [{"id": str(server + n), "position": n, **role} for n in range(ROLES_PER_SERVER)],
        "channels": [channel(server, place.channel, history), *others],
        "members": [member(server, user=BOT)],
    }  # fmt: skip


def message(message_id, channel_id, author, **more):
    return {
        "id": str(message_id), "channel_id": str(channel_id), "author": author, "type": 0,
        "content": "", "embeds": [], "components": [], "mentions": [], "mention_roles": [],
        "timestamp": _TIME, "edited_timestamp": None, "flags": 0, "pinned": False, "tts": False,
        "mention_everyone": False, **more, "attachments": [],
    }  # fmt: skip


def chat(request, words):
    author = user(request.actor.id, request.actor.name)
    said = message(request.id, request.place.channel, author, content=words)
    return heard(said, request.place.server)


def heard(posted, server):
    """A message as the gateway announces it."""
    return posted | {"guild_id": str(server), "member": member(int(server))}


def answer(interaction, sent):
    """The message that Discord makes of a bot's answer, and sends back to it."""
    made = {key: value for key, value in sent.items() if key != "allowed_mentions" and value}
    ids = count(1)
    for row in made.get("components", ()):
        for part in (row, *row["components"]):
            part["id"] = next(ids)
    cause = {
        "id": interaction["id"],
        "type": interaction["type"],
        "user": interaction["member"]["user"],
        "authorizing_integration_owners": interaction["authorizing_integration_owners"],
    }
    made |= {"type": 20, "application_id": APPLICATION, "webhook_id": APPLICATION}
    made |= {"interaction_metadata": cause, "interaction": {**cause, "name": "roll"}}
    return message(int(interaction["id"]) + 1, interaction["channel_id"], BOT, **made)


def interaction(request, kind, data):
    actor, server = request.actor, request.place.server
    allowed = str(_MANAGER if actor.manages_channels else _PLAYER)
    payload = {
        "id": str(request.id), "application_id": APPLICATION, "type": kind, "data": data,
        "token": f"{request.id}-{'t' * 190}", "version": 1, "context": 0, "guild_id": str(server),
        "guild": {"id": str(server), "locale": "en-GB", "features": []},
        "channel": channel(server, request.place.channel), "channel_id": str(request.place.channel),
        "member": member(server, user=user(actor.id, actor.name), permissions=allowed),
        "app_permissions": str(_PLAYER), "locale": "en-GB", "guild_locale": "en-GB",
        "entitlements": [], "entitlement_sku_ids": [],
        "authorizing_integration_owners": {"0": str(server)},
        "attachment_size_limit": DEFAULT_UPLOAD_LIMIT,
    }  # fmt: skip
    if request.on_private_message is not None:
        payload["message"] = answer(payload, {"flags": _EPHEMERAL * request.on_private_message})
    return payload


def registered(definition):
    return {"id": APPLICATION, "application_id": APPLICATION, **definition}


def command(call, upload=None, focused=None):
    """A slash command's data. `upload` puts a file where the bot can fetch it."""
    name, *subcommand = call.name.split()
    options, resolved = [], {}
    for option, value in call.options.items():
        given = {"name": option, "type": _OPTION_TYPES[type(value)], "value": value}
        if isinstance(value, Member | Role | File):
            given["value"] = key = str(len(options) if isinstance(value, File) else value.id)
            kind, described = _resolved(value, upload)
            resolved.setdefault(kind, {})[key] = described
        options.append(given | {"focused": True} if option == focused else given)
    if subcommand:
        options = [{"name": subcommand[0], "type": 1, "options": options}]
    data = {"id": APPLICATION, "name": name, "type": 1, "options": options}
    return data | {"resolved": resolved} if resolved else data


def press(token, filled=None):
    if filled is None:
        return {"custom_id": f"0:{token}", "component_type": 2}
    boxes = [{"type": 4, "custom_id": name, "value": value} for name, value in filled.items()]
    return {"custom_id": f"0:{token}", "components": [{"type": 18, "component": b} for b in boxes]}


def _resolved(value, upload):
    if isinstance(value, File):
        url, size = upload(value.content), len(value.content)
        links = {"url": url, "proxy_url": url}
        return "attachments", {"id": "1", "filename": value.name, "size": size, **links}
    if isinstance(value, Member):
        return "users", user(value.id, value.name)
    return "roles", {"id": str(value.id), "name": value.name, "colors": {"primary_color": 0}}
