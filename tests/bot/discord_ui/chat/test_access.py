"""Channels that the bot cannot see, or can do little in."""

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.discord_ui.client import PERMISSIONS
from tests.support.hidden_channels import HIDDEN_NAME

NOT_RECORDED = "is not being recorded"


@pytest.fixture
async def den(server):
    return await server.private_channel("den", server.gm, server.mira)


def told(server, person):
    backend = server.env.backend
    return [
        m.content for m in backend.messages.get(backend.dm_channels.get(person.id), {}).values()
    ]


async def gaps(server):
    return [(e.channel, e.session) for e in await server.entries() if e.kind == "gap"]


async def test_a_table_in_a_private_channel_says_what_to_grant_and_then_misses_nothing(
    server, den, words
):
    gm, mira = server.gm.at(den), server.mira.at(den)
    for shown in (await gm("/table open", system="3d6"), await mira("/table show")):
        assert NOT_RECORDED in shown.text
        assert "**View Channel**" in shown.text
        assert "Chat here is recorded" not in shown.text
        assert HIDDEN_NAME not in shown.text.replace("\\", "")
        assert len(shown.messages) == 1
    assert NOT_RECORDED in (await gm("/session start")).text
    await mira.say("unheard")
    assert (await words(), await gaps(server), told(server, gm)) == ([], [(den.id, 1)], [])

    await server.allow(den, view_channel=True)
    await mira.say("heard")
    assert (await words(), await gaps(server)) == (["unheard", "heard"], [])
    shown = await mira("/table show")
    assert shown.text.startswith("Chat here is recorded")
    assert "allow" not in shown.text
    assert shown.messages[0].embeds[0].title == "den"


async def test_a_private_thread_asks_for_a_mention_and_notices_being_left_out(server, words):
    backend, me = server.env.backend, server.env.backend.bot_user.id
    gm = server.gm.at(await server.thread("psst", private=True))
    backend.remove_thread_member(gm.channel.id, me)
    await server.env.settle()
    shown = await gm("/table open", system="3d6")
    assert "Mention me" in shown.text
    assert "View Channel" not in shown.text
    await gm.say("one")
    backend.add_thread_member(gm.channel.id, me)
    await server.env.settle()
    assert await words() == ["one"]
    backend.remove_thread_member(gm.channel.id, me)
    await server.env.settle()
    assert "Mention me" in told(server, gm)[0]
    assert await gaps(server) == [(gm.channel.id, 1)]


@pytest.mark.parametrize(
    ("permission", "name"),
    [
        ("read_message_history", "Read Message History"),
        ("send_messages", "Send Messages"),
        ("attach_files", "Attach Files"),
        ("manage_webhooks", "Manage Webhooks"),
    ],
)
async def test_each_missing_permission_is_named_and_no_other(server, permission, name):
    await server.allow(server.channel, **{permission: False})
    shown = await server.gm("/table show")
    assert shown.text.startswith("Chat here is recorded")
    assert [line.split("**")[1] for line in shown.text.splitlines() if line[:2] == "- "] == [name]
    await server.mira.say("Still heard.")
    assert (await server.entries())[-1].text == "Still heard."


@pytest.mark.parametrize("while_away", [False, True])
async def test_lost_access_is_told_once_and_marked_in_each_session(server, words, while_away):
    await server.mira.say("before")
    if while_away:
        await server.stop()
    await server.allow(server.channel, view_channel=False)
    await (server.start() if while_away else server.restart())
    (warning,) = told(server, server.gm)
    assert NOT_RECORDED in warning
    assert "View Channel" in warning
    assert told(server, server.mira) == []
    assert NOT_RECORDED not in (await server.mira("/roll", dice="d6")).text
    reminded, again = [await server.gm("/roll", dice="d6") for _ in range(2)]
    assert NOT_RECORDED in reminded.messages[1].content
    assert reminded.messages[1].ephemeral
    assert NOT_RECORDED not in again.text
    await server.wait(hours=7)
    await server.mira("/roll", dice="d6")
    assert [session for _channel, session in await gaps(server)] == [1, 2]


async def test_a_paused_or_full_table_does_not_claim_to_record(server):
    await server.gm("/session pause")
    assert (await server.mira("/table show")).text.startswith("Recording of chat is paused")
    await server.gm("/table close")
    assert "Chat here is recorded" in (await server.gm("/table open", system="3d6")).text
    host = server.dispatcher.host
    host.limits = host.limits.model_copy(update={"record_megabytes_per_server": 0})
    assert NOT_RECORDED in (await server.mira("/table show")).text


async def test_access_that_goes_with_a_deleted_role_is_noticed(server, den):
    backend = server.env.backend
    role = server.guild.create_role("Scribes")
    backend.add_member_role(server.guild.id, backend.bot_user.id, role.id)
    backend.set_overwrite(den.id, Overwrite(role.id, 0, discord.Permissions.view_channel.flag))
    await server.env.settle()
    assert "Chat here is recorded" in (await server.gm.at(den)("/table open", system="3d6")).text
    backend.delete_role(server.guild.id, role.id)
    await server.env.settle()
    assert NOT_RECORDED in told(server, server.gm)[0]


async def test_what_was_said_and_unsaid_while_shut_out_is_made_good(server, words):
    cellar = await server.thread("cellar")
    regret = await server.mira.say("a regret")
    await server.allow(server.channel, view_channel=False)
    await server.mira.member.delete(regret)
    await server.mira.at(cellar).say("in the cellar")
    await server.gm("/session pause")
    await server.mira.say("off the record")
    await server.gm("/session start")
    await server.mira.say("on it again")
    await server.allow(server.channel, view_channel=True)
    assert await words() == ["in the cellar", "on it again"]


async def test_the_gap_stays_if_history_cannot_be_read_afterwards(server, words):
    await server.allow(server.channel, view_channel=False)
    await server.mira.say("lost")
    await server.allow(server.channel, view_channel=True, read_message_history=False)
    await server.mira.say("heard")
    assert (await words(), len(await gaps(server))) == (["heard"], 1)


async def test_no_gap_is_marked_where_nothing_was_missed(server):
    server.set_bot_permissions(PERMISSIONS & ~discord.Permissions(read_message_history=True))
    gm = server.gm.at(server.guild.create_text_channel("attic"))
    await gm("/table open", system="3d6")
    await gm.say("one")
    await server.wait(hours=0)
    await server.restart()
    await gm.say("two")
    assert gm.channel.id not in dict(await gaps(server))


async def test_a_mention_names_only_a_channel_that_everyone_at_the_table_can_view(
    server, den, words
):
    lounge = server.guild.create_text_channel("lounge")
    whispers = await server.thread("the-traitor", private=True)
    plans = await server.private_channel("abbot-did-it", server.gm)
    await server.allow(plans, view_channel=True)
    shut = server.guild.create_text_channel("toms-surprise")
    await server.allow(shut, server.tom, view_channel=False)
    mentions = " ".join(channel.mention for channel in (lounge, whispers, plans, den, shut))
    await server.gm.say(mentions)
    await server.gm("/say", words=mentions)
    assert await words() == [r"\#lounge" + r" \#another channel" * 4] * 2

    await server.allow(den, view_channel=True)
    await server.gm.at(den)("/table open", system="3d6")
    await server.gm.at(den).say(f"{den.mention} {plans.mention}")
    assert (await words())[-1] == r"\#den \#another channel"
