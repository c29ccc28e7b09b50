import json

import discord
import pytest

from bot.discord_ui.client import PERMISSIONS


def posts(channel):
    return [
        message
        for message in channel.history()
        if message.webhook_id and not message.interaction_metadata
    ]


async def test_a_character_speaks_with_name_and_portrait_and_is_recorded_once(server, said):
    await server.mira("/character edit", portrait="https://example.com/mira.png")
    shown = await server.mira("/say", words="Who goes *there*? @everyone")
    await server.restart()
    (post,) = posts(server.channel)
    assert (post.author.name, post.content) == ("Mira Vale", "Who goes *there*? @everyone")
    assert not post.mention_everyone
    stored = server.env.backend.get_message(server.channel.id, post.id)
    assert stored.author_avatar == "https://example.com/mira.png"
    assert shown.messages == []
    (line,) = await said()
    assert (line.speaker, line.user, line.text) == ("Mira Vale", server.mira.id, post.content)
    assert json.loads(line.data) == {"message": str(post.id)}


@pytest.mark.parametrize("name", ["Clyde", "Discordia", "everyone"])
async def test_names_that_discord_reserves_can_speak(server, said, name):
    await server.gm("/say", words="Hello.", name=name)
    (post,) = posts(server.channel)
    assert post.author.name.replace("\u200a", "") == name
    assert [line.speaker for line in await said()] == [name]


async def test_a_long_speech_loses_nothing_and_is_one_entry(server, words):
    speech = " ".join(f"word{number:05}" for number in range(350))
    await server.mira.fill(await server.mira("/say"), words=speech)
    assert " ".join(post.content for post in posts(server.channel)) == speech
    assert await words() == [speech]


async def test_speech_in_a_thread_stays_there(server, said):
    cellar = await server.thread("cellar")
    await server.mira.at(cellar)("/say", words="It is dark.")
    assert (len(posts(cellar)), len(posts(server.channel))) == (1, 0)
    assert [line.thread for line in await said()] == [cellar.id]


async def test_without_the_permission_it_is_a_plain_reply(server, words):
    server.set_bot_permissions(PERMISSIONS & ~discord.Permissions(manage_webhooks=True))
    shown = await server.mira("/say", words="Hello.")
    assert (shown.text, shown.private) == ("**Mira Vale:** Hello.", False)
    assert await words() == ["Hello."]
    server.env.backend.delete_message(server.channel.id, shown.messages[0].id)
    await server.env.settle()
    assert await words() == []


async def test_a_deleted_webhook_is_replaced_and_one_is_kept_across_restarts(server):
    webhooks = server.env.backend.webhooks
    await server.mira("/say", words="One.")
    await server.mira("/say", words="Two.")
    webhooks.clear()  # with no event, as if it had not arrived yet
    server.env.backend.webhook_tokens.clear()
    await server.mira("/say", words="Three.")
    await server.restart()
    await server.mira("/say", words="Four.")
    assert [post.content for post in posts(server.channel)] == ["One.", "Two.", "Three.", "Four."]
    assert len(webhooks) == 1


async def test_a_channel_full_of_webhooks_gets_a_public_plain_reply(server):
    server.env.inject_error(
        "POST", f"/channels/{server.channel.id}/webhooks", status=400, code=30007
    )
    await server.mira("/say", words="Hello.")
    assert server.tom.sees().endswith("**Mira Vale:** Hello.")
    assert "…" not in server.mira.sees()


async def test_replying_to_and_deleting_a_spoken_line(server, said):
    await server.gm("/say", words="The bridge falls.")
    (post,) = posts(server.channel)
    await server.mira.say("No!", reply_to=post)
    narration, reply = await said()
    assert (narration.kind, post.author.name) == ("narration", "Narrator")
    assert json.loads(reply.data)["reply_to"] == str(narration.action)
    server.env.backend.delete_message(server.channel.id, post.id)
    await server.env.settle()
    assert await said() == [reply]


async def test_a_roll_in_speech_follows_it_in_public(server):
    await server.mira("/say", words="Take that! [[1d1+6]]")
    assert "**7**" in server.tom.sees().splitlines()[-1]


@pytest.mark.parametrize("by_webhook", [True, False])
async def test_a_slip_is_taken_back_with_its_post(server, words, by_webhook):
    if not by_webhook:
        server.set_bot_permissions(PERMISSIONS & ~discord.Permissions(manage_webhooks=True))
    await server.mira("/say", words="Hello.")
    await server.mira("/say", words="Godbye.")
    await server.mira.say("oops")
    assert "no /say" in (await server.tom("/unsay")).text
    asked = await server.mira("/unsay")
    assert asked.private
    assert await words() == ["Hello.", "Godbye.", "oops"]
    await server.restart()
    await server.mira.click(asked, "Take it back")
    assert await words() == ["Hello.", "oops"]
    assert "Hello." in server.tom.sees()
    assert "Godbye" not in server.tom.sees()


async def test_a_mistyped_scene_is_taken_back_with_its_opening(server):
    before = await server.entries()
    await server.gm("/scene", title="The frod", description="Rain.")
    await server.gm.click(await server.gm("/unsay"), "Take it back")
    assert await server.entries() == before


async def test_a_line_said_in_a_thread_is_taken_back_there(server, words):
    mira = server.mira.at(await server.thread("cellar"))
    await mira("/say", words="Godbye.")
    assert "Godbye" in mira.sees()
    await mira.click(await mira("/unsay"), "Take it back")
    assert await words() == []
    assert "Godbye" not in server.tom.at(mira.channel).sees()


@pytest.mark.parametrize("why", ["no room for a webhook", "no permission", "no access"])
async def test_a_plain_reply_is_taken_back_whole(server, words, why):
    if why == "no room for a webhook":
        path = f"/channels/{server.channel.id}/webhooks"
        server.env.inject_error("POST", path, status=400, code=30007)
    else:
        await server.allow(server.channel, manage_webhooks=False, view_channel=why != "no access")
    await server.mira("/say", words="Godbye. " * 400)
    assert server.tom.sees().count("Godbye") == 400
    taken = await server.mira.click(await server.mira("/unsay"), "Take it back")
    assert "could not" not in taken.text
    assert "Godbye" not in server.tom.sees()
    assert await words() == []


async def test_a_post_that_cannot_be_deleted_is_said_to_stay(server, words):
    await server.mira("/say", words="Godbye.")
    await server.allow(server.channel, manage_webhooks=False)
    await server.restart()
    taken = await server.mira.click(await server.mira("/unsay"), "Take it back")
    assert "could not delete its post" in taken.text
    assert await words() == []


async def test_a_stage_channels_chat_speaks_through_a_webhook(server):
    gm = server.gm.at(server.guild.create_stage_channel("stage"))
    assert "**Connect**" in (await gm("/table open", system="3d6")).text
    await gm("/say", words="Hush.", name="Usher")
    assert [post.author.name for post in posts(gm.channel)] == ["Usher"]


async def test_words_typed_straight_after_the_command_are_said_as_typed(server, words):
    await server.mira.types('/say "Who goes there?"')
    assert await words() == ['"Who goes there?"']
    assert (await server.mira.types("/say")).form
