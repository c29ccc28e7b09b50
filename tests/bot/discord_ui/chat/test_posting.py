import discord

from bot.discord_ui.client import PERMISSIONS


async def play(server):
    for number in range(5):
        await server.mira.say(f"line {number}")
    await server.gm("/roll", dice="d6 ambush", visibility="secret")


def posts(server):
    return [message for message in server.channel.history() if message.attachments]


async def test_ending_a_session_posts_the_players_edition_once(server):
    await play(server)
    await server.gm("/session end")
    assert len(posts(server)) == 1
    await server.restart()
    await server.wait(hours=7)
    (post,) = posts(server)
    page = server.download(post.attachments[0])
    assert b"line 4" in page
    assert b"ambush" not in page


async def test_a_session_that_went_quiet_while_the_bot_was_away_is_posted_once(server):
    await play(server)
    await server.wait(hours=5)
    assert posts(server) == []
    await server.stop()
    server.env.backend.clock.advance(2 * 3600)
    await server.start()
    await server.wait(hours=0)
    await server.restart()
    await server.wait(hours=0)
    assert len(posts(server)) == 1


async def test_closing_the_table_posts_its_session(server):
    await play(server)
    await server.gm("/table close")
    assert len(posts(server)) == 1


async def test_next_to_nothing_posts_nothing(server):
    await server.mira.say("anyone here?")
    await server.wait(hours=7)
    assert server.channel.last_message.content == "anyone here?"
    assert await server.database.fetch("SELECT ended NOTNULL, unposted FROM sessions") == [(1, 0)]


async def test_a_post_that_fails_is_made_on_the_next_round(server):
    await play(server)
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", status=500)
    await server.gm("/session end")
    assert posts(server) == []
    await server.wait(hours=0)
    assert len(posts(server)) == 1


async def test_without_leave_to_attach_the_summary_says_where_to_look(server):
    await play(server)
    server.set_bot_permissions(PERMISSIONS & ~discord.Permissions(attach_files=True))
    await server.gm("/session end")
    assert "may not attach files" in server.channel.last_message.content


async def test_a_session_full_of_pictures_is_still_one_post(server):
    await play(server)
    await server.gm.say(attachments=[(f"{n}.png", bytes(5 * 2**20)) for n in range(2)])
    await server.gm("/session end")
    (post,) = [post for post in posts(server) if post.author.bot]
    assert "its pictures" in post.content
    assert b"1.png: left out" in server.download(post.attachments[0])
