"""What Discord withholds from a bot about the channels and threads that it cannot view.

No message event comes from them, and such a thread is never announced. Such a channel is
announced with a placeholder name and one overwrite, which denies it to everyone. Interactions
still come from all of them, with the real name. simcord withholds nothing.
"""

import discord
from simcord.backend import serializers
from simcord.backend.access import channel_accessible
from simcord.backend.ops.base import BackendBase

HIDDEN_NAME = "___hidden___"

_OBFUSCATED = 1 << 17
_MAY_CHANGE_ACCESS = ("GUILD_ROLE_UPDATE", "GUILD_ROLE_DELETE", "GUILD_MEMBER_UPDATE")


def install():
    emit, describe_guild = BackendBase.emit, serializers.guild_create_payload

    def emit_what_is_visible(backend, event, data):
        for visible in _events_for(backend, event, data):
            emit(backend, *visible)

    def describe_what_is_visible(backend, guild):
        described = describe_guild(backend, guild)
        channels = [_channel(backend, int(channel["id"])) for channel in described["channels"]]
        return described | {"channels": channels, "threads": _threads(backend, guild.id)}

    BackendBase.emit = emit_what_is_visible
    serializers.guild_create_payload = describe_what_is_visible


def _events_for(backend, event, data):
    if event.startswith("MESSAGE_") or event == "WEBHOOKS_UPDATE":
        if _is_visible(backend, int(data["channel_id"])):
            yield event, data
    elif event.startswith("THREAD_"):
        yield from _thread_events(backend, event, data)
    elif event in ("CHANNEL_CREATE", "CHANNEL_UPDATE") and "guild_id" in data:
        yield from _announcement(backend, event, int(data["id"]))
    else:
        yield event, data
        if event in _MAY_CHANGE_ACCESS:
            for channel in backend.get_guild(int(data["guild_id"])).channel_ids:
                if _is_visible(backend, channel) == (channel in _hidden(backend)):
                    yield from _announcement(backend, "CHANNEL_UPDATE", channel)


def _thread_events(backend, event, data):
    thread, me = int(data["id"]), str(backend.bot_user.id)
    if event == "THREAD_MEMBERS_UPDATE":  # without the members intent, only about the bot itself
        if any(member["user_id"] == me for member in data.get("added_members", ())):
            yield "THREAD_CREATE", serializers.thread_payload(backend, backend.channels[thread])
            yield event, data
        elif me in data.get("removed_member_ids", ()):
            yield event, data
    elif _is_visible(backend, int(data["parent_id"]) if event == "THREAD_DELETE" else thread):
        yield event, data


def _announcement(backend, event, channel):
    was_hidden = channel in _hidden(backend)
    described = _channel(backend, channel)
    yield event, described
    if was_hidden and channel not in _hidden(backend):
        server = described["guild_id"]
        threads = [t for t in _threads(backend, int(server)) if t["parent_id"] == str(channel)]
        synced = {"guild_id": server, "channel_ids": [str(channel)], "members": []}
        yield "THREAD_LIST_SYNC", synced | {"threads": threads}


def _channel(backend, channel):
    described = serializers.channel_payload(backend, backend.channels[channel])
    if _is_visible(backend, channel):
        _hidden(backend).discard(channel)
        return described
    _hidden(backend).add(channel)
    denied = str(discord.Permissions.view_channel.flag)
    return described | {
        "name": HIDDEN_NAME,
        "flags": _OBFUSCATED,
        "topic": None,
        "last_message_id": None,
        "permission_overwrites": [
            {"id": described["guild_id"], "type": 0, "allow": "0", "deny": denied}
        ],
    }


def _threads(backend, server):
    """Archived threads are not announced either."""
    active = (t for t in backend.active_threads(server) if _is_visible(backend, t.id))
    return [serializers.thread_payload(backend, thread) for thread in active]


def _is_visible(backend, channel):
    return channel_accessible(backend, channel, backend.bot_user.id)


def _hidden(backend):
    """The channels that the bot was last told of as hidden."""
    return vars(backend).setdefault("hidden_channels", set())
