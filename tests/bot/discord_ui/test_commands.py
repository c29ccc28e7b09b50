from simcord.interactions import base_payload

from bot.core.host import Limits
from bot.core.options import MAX_FILE_BYTES
from tests.support.server import serving


async def test_a_roll_can_be_rolled_again_after_a_restart(server):
    server.dice(6, 5, 4)
    rolled = await server.mira("/roll", dice="3d6")
    assert "15" in rolled.text
    assert not rolled.private

    await server.restart()
    server.dice(1, 1, 2)
    again = await server.tom.click(rolled, "Roll again")
    assert "**4**" in again.text
    assert [entry.user for entry in await server.entries()] == [server.mira.id, server.tom.id]


async def test_a_refusal_is_private(server):
    refusal = await server.mira("/table open", system="3d6")
    assert refusal.private
    assert "Manage Channels" in refusal.text


async def test_autocomplete(server):
    assert "table open" in " ".join(await server.mira.suggestions("/help", "about", "table o"))


async def test_a_dm_can_roll_and_stores_nothing(server):
    result = await server.mira.member.user.slash("roll", dice="1d1+6")
    assert "7" in result.response.content
    assert await server.entries() == []


def roll_event(server, **changes):
    data = {"id": "1", "name": "roll", "type": 1}
    where = {"channel_id": server.channel.id, "guild_id": server.guild.id}
    record, payload = base_payload(
        server.env.backend, type=2, user_id=server.mira.id, data=data, **where
    )
    return record, payload | changes


async def test_a_users_own_install_stores_nothing_where_the_bot_is_no_member(server):
    record, payload = roll_event(server, guild_id="12345")
    server.env.backend.emit("INTERACTION_CREATE", payload)
    await server.env.settle()
    assert record.responded
    assert "d20" in server.mira.sees()
    assert await server.entries() == []


async def test_an_event_delivered_twice_is_one_roll(server):
    _record, payload = roll_event(server)
    for _ in range(2):
        server.env.backend.emit("INTERACTION_CREATE", payload)
    await server.env.settle()
    assert (len(await server.entries()), len(server.channel.history())) == (1, 1)


async def test_members_and_roles_reach_a_command_by_name(server):
    await server.gm("/table open", system="3d6")
    server.env.backend.get_guild(server.guild.id).members[server.tom.id].nick = "Old Tom"
    assert "Old Tom" in (await server.gm("/table co-gm", user=server.tom)).text
    admin, role = server.join("ann", manage_guild=True), server.guild.create_role("Referees")
    assert "Referees" in (await admin("/table gm-role", role=role)).text


async def test_an_upload_is_read_unless_it_is_too_large(server):
    await server.mira("/character create", name="Mira", system="3d6", scores="Strength 10")
    (file,) = (await server.mira("/character export")).files.items()
    await server.mira("/character rename", name="Vale")
    assert "Mira" in (await server.tom("/character import", file=file)).text
    huge = await server.tom("/character import", file=("huge.json", bytes(MAX_FILE_BYTES + 1)))
    assert "too large" in huge.text


async def test_no_button_is_held_in_memory(server):
    await server.mira("/roll", dice="d6")
    store = server.client._connection._view_store
    assert not store._views
    assert not store._synced_message_views


async def test_a_flood_is_refused_then_ignored_and_others_play_on(tmp_path):
    async with serving(tmp_path / "bot.db", limits=Limits(commands_per_minute=5)) as server:
        member, channel = server.mira.member, server.channel
        results = [await member.slash(channel, "roll", dice="d6") for _ in range(10)]
        assert [result.acknowledged for result in results] == [True] * 8 + [False] * 2
        assert "too many" in results[5].response.content
        assert not (await server.tom("/roll", dice="d6")).private
        await server.env.advance_time(60)
        assert not (await server.mira("/roll", dice="d6")).private
        assert len(await server.entries()) == 7
