"""An evening's play through `tablescribe run`, in a process of its own."""

from tests.support.databases import exposed
from tests.support.loopback import TOKEN, Bot, until

COMMANDS = "/applications/*/commands"


async def test_an_evening_with_a_restart_in_the_middle(discord, server, tmp_path):
    gm, mira, tom = server.person("gm", manages=True), server.person("mira"), server.person("tom")
    stranger = discord.server("Elsewhere").person("stranger", manages=True)

    async with Bot(discord, tmp_path, 'log_level = "debug"', cold=True) as bot:
        await gm.slash("table open", system="3d6")
        for player, name in ((mira, "Mirabel"), (tom, "Tomlin")):
            await player.slash("character create", name=name, scores="Agility 10")
        mira.say("I try the ivy on the north wall.")
        climb = await mira.slash("roll", dice="3d6+1 climb")
        check = await tom.slash("check", what="Agility")
        secret = await tom.slash("roll", dice="3d6 pickpocket", visibility="secret")
        await gm.slash("roll", dice="3d6 ambush", visibility="blind")
        assert not climb.private
        assert not check.private
        assert secret.private
        assert "Tomlin" in check.text

        assert await bot.stop() == 0
        await bot.start()

        again = await mira.click(climb.message, "Roll again")
        assert "climb" in again.text
        mira.slash("say", words="Nearly there!")
        await until(lambda: bot.query("SELECT 1 FROM entries WHERE text LIKE ?", "Nearly%"))
        await until(lambda: discord.backend.webhook_tokens)  # the line is stored, and then posted
        (players,) = (await mira.slash("transcript export", format="md")).files.values()
        (gms,) = (await gm.slash("transcript export", format="md", edition="gm")).files.values()
        elsewhere = [await stranger.slash(name) for name in ("transcript export", "character list")]
        kept = [path for path in tmp_path.rglob("*") if path.name != "config.toml"]
        assert {"bot.db", "bot.db-wal", "bot.db-lock", "backups"} < {path.name for path in kept}
        assert not exposed(*kept)

    assert players.count(b"climb") == 2
    for public in (b"Mirabel", b"Tomlin", b"Agility", b"north wall", b"Nearly there"):
        assert public in players
    for hidden in (b"pickpocket", b"ambush"):
        assert hidden not in players
        assert hidden in gms
    assert not any(answer.files or "Mirabel" in answer.text for answer in elsewhere)

    assert discord.count("PUT", COMMANDS) == 1
    assert f"oauth2/authorize?client_id={discord.backend.application_id}" in bot.log
    assert not bot.errors

    for token in (TOKEN, *discord.backend.webhook_tokens, *discord.backend.interaction_tokens):
        assert token not in bot.log
        assert token.encode() not in players + gms
    assert "north wall" not in bot.log
