"""The largest cards that a GM can make, through a server that enforces Discord's limits."""

from string import ascii_lowercase

NAMES = [f"{letter * 58}{letter.upper()}" for letter in ascii_lowercase[:25]]


async def test_the_fullest_setting_and_table_fit_discord(server):
    entries = (
        f'[{part}.{name}]\nabout = "{"*" * 100}"\n'
        for part in ("characters", "kits")
        for name in NAMES
    )
    file = f'about = "{"_" * 1000}"\n{"".join(entries)}'.encode()
    await server.gm("/table open", system="simgens")
    card = await server.gm("/setting import", file=("full.toml", file))
    assert all(card.labels.count(name) == 1 for name in NAMES)
    await server.mira.click(card, NAMES[-1])

    for name in NAMES[:2]:
        await server.gm("/npc add", name=name, count=30)
    overview = await server.gm("/gm party")
    assert f"{NAMES[1][:54]} 30" in overview.text

    for _ in range(8):
        await server.gm("/gm note", text="*" * 1990 + "end")
    assert (await server.gm("/gm note")).text.count("end") == 8
