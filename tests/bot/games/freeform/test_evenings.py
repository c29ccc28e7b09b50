"""A short evening in each preset, through the Discord client."""

import pytest

from bot.services.settings.shipped import settings_of

# What a player writes on the form, the difficulty and dice of her check, and how it reads.
EVENINGS = {
    "d20": ("Strength 3", "12", [9], "Success"),
    "2d6": ("Force 2", "", [3, 4], "Mixed"),
    "percentile": ("Brawn 60", "-20", [41], "Failure"),
    "fate dice": ("Force 2", "Sound", [3, 3, 2, 1], "Strong"),
    "highest die": ("Fight 0", "", [6, 4], "Partial"),
    "successes": ("Brawn 4", "2", [8, 10, 7, 1], "Success"),
}


def test_every_preset_is_played():
    assert EVENINGS.keys() == settings_of("freeform").keys()


@pytest.mark.parametrize("preset", EVENINGS)
async def test_an_evening(server, preset):
    (entry, difficulty, faces, outcome), gm, mira = EVENINGS[preset], server.gm, server.mira
    score, setting = entry.split()[0], settings_of("freeform")[preset]
    card = await gm.click(await gm.types("/table open dnd"), "Freeform")
    card = await gm.click(card, setting.name)

    made = await mira.fill(await mira.click(card, "Make my own"), name="Mira")
    form = await mira.click(made, "Fill in")
    _first, *rest = form.form["components"][0]["component"]["value"].splitlines()
    sheet = await mira.fill(form, sheet="\n".join([entry, *rest, "Knife d4+1"]), gear="rope")
    assert "rope" in sheet.text
    assert score in (await mira.click(sheet, score)).text

    await mira("say", words="I try the door.")
    request = await gm(
        "gm request", what=score, **({"difficulty": difficulty} if difficulty else {})
    )
    server.dice(*faces)
    rolled = await mira.click(request, "Roll")
    assert f"**{outcome}**" in rolled.text
    assert "%" in rolled.text

    await gm("npc add", name="Wolf", stats="HP 4/4, Bite d4")
    if mapped := preset == "d20":
        await gm("map new", size="6x6", tokens="Mira A1, Wolf C1")
    await gm("fight start")
    await gm("condition add", what="prone", who="Wolf")
    await gm("counter", name="Alarm", value="1/4")
    server.dice(3)
    blow = await mira("attack", target="Wolf", weapon="Knife")
    if preset == "percentile":
        blow = await mira.click(blow, "Only damage")
    assert ("2 squares away" in blow.text) == mapped
    assert "down" in (await gm.click(blow, "Apply 4")).text
    fight = await gm("fight show")
    assert all(word in fight.text for word in ("prone", "Alarm", "nobody left standing"))
    await gm.click(fight, "GM: End fight")

    [play] = (await mira("transcript export", format="md")).files.values()
    assert all(words in play.decode() for words in ("I try the door.", outcome, "Knife"))
