"""A whole evening through the real client, which has only the permissions in its invite."""

import json

import pytest


def only_file(shown):
    (content,) = shown.files.values()
    return content.decode()


@pytest.mark.parametrize(("system", "scores"), [("simgens", "Strength 6"), ("3d6", "Strength 11")])
async def test_an_evening(server, system, scores):
    gm, mira, tom = server.gm, server.mira, server.tom
    await gm("/table open", system=system)
    await mira("/character create", name="Mira Vale", scores=scores)
    await tom("/character create", name="Old Tom", scores=scores)
    await gm("/scene", title="The gatehouse")
    await mira.say("I knock.")
    assert await mira.suggestions("/check", "what", "str") == ["Strength", "str"]
    checked = await mira("/check", what="Strength")
    assert "Mira Vale" in checked.text
    rolled = await tom("/roll", dice="2d6 lantern")
    assert (await mira("/roll", dice="d20 pickpocket", visibility="secret")).private
    server.dice(777)
    assert "777" not in (await tom("/roll", dice="d1000 listening", visibility="blind")).text

    await server.restart()
    assert "Mira Vale" in (await mira.click(rolled, "Roll again")).text
    assert "pickpocket" not in tom.sees()

    for form in ("md", "json", "html"):
        players = only_file(await tom("/transcript export", format=form))
        assert all(words in players for words in ("The gatehouse", "I knock.", "Strength"))
        assert players.count("lantern") >= 2
        assert "pickpocket" not in players
        assert "listening" not in players
    gms = await gm("/transcript export", format="md", edition="gm")
    assert gms.private
    assert all(words in only_file(gms) for words in ("pickpocket", "listening", "777"))
    assert not (await tom("/transcript export", edition="gm")).files

    elsewhere = server.add_guild("Away").create_text_channel("table")
    stranger = server.join("stranger", elsewhere, manage_channels=True)
    await stranger("/table open", system=system)
    assert "Mira" not in (await stranger("/character list")).text
    assert await stranger.suggestions("/sheet", "who", "Mi") == []
    theirs = await stranger("/transcript export", format="json", edition="gm", session="all")
    assert "Mira" not in json.dumps(json.loads(only_file(theirs)))
