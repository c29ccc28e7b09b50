import json

import pytest
from simcord.builders import ChannelHandle


@pytest.fixture
def post(server):
    forum = server.guild.create_forum_channel("The Salt Road")

    async def post(title, words):
        thread = server.env.backend.create_thread(forum.id, title, server.gm.id, broadcast=False)
        server.env.backend.announce_thread_create(thread)
        place = ChannelHandle(server.env, server.guild, thread)
        await server.gm.at(place).say(words)
        return place

    return post


async def test_a_forum_is_one_table_with_each_post_a_scene(server, post):
    lobby = await post("Lobby", "Not yet a table.")
    opened = await server.gm.at(lobby)("/table open", system="3d6", forum=True)
    assert "**The Salt Road**" in opened.text
    ford = await post("The *ford*", "The river is high.")
    await server.mira.at(ford).say("I wade in.")
    await server.stop()
    inn = await post("The inn", "It is warm.")
    await server.mira.at(ford).say("I climb out.")
    await server.start()
    await server.gm.at(inn)("/say", words="Ale?", name="Innkeeper")

    (file,) = (await server.mira.at(lobby)("/transcript export", format="json")).files.values()
    (session,) = json.loads(file)["sessions"]
    assert [(e["kind"], e["text"]) for e in session["entries"][1:]] == [
        ("scene", r"The \*ford\*"),
        ("narration", "The river is high."),
        ("chat", "I wade in."),
        ("scene", "The inn"),
        ("narration", "It is warm."),
        ("chat", "I climb out."),
        ("chat", "Ale?"),
    ]
    await server.gm.at(inn)("/session end")
    assert "Scenes: The" in inn.last_message.content
    assert inn.last_message.attachments

    server.env.backend.delete_channel(ford.id)
    await server.env.settle()
    assert [e.text for e in await server.entries() if e.kind == "scene"] == ["The inn"]


async def test_a_post_alone_is_still_a_table_and_the_option_needs_a_forum(server, post, words):
    one, other = await post("One", "a"), await post("Other", "b")
    assert "forum:True" in (await server.gm.at(one)("/table open", system="3d6")).text
    await server.gm.at(one).say("here")
    await server.gm.at(other).say("elsewhere")
    assert await words() == ["here"]
    assert "scene" not in [entry.kind for entry in await server.entries()]
    thread = server.gm.at(await server.thread("cellar"))
    assert "only inside a post" in (await thread("/table open", system="3d6", forum=True)).text


async def test_a_forums_table_closes_and_reopens_from_any_post(server, post):
    one, other = await post("One", "a"), await post("Other", "b")
    await server.gm.at(one)("/table open", system="3d6", forum=True)
    assert "already" in (await server.gm.at(other)("/table open", system="3d6", forum=True)).text
    await server.gm.at(other)("/table close")
    assert "reopens" in (await server.gm.at(other)("/table open", system="3d6", forum=True)).text
