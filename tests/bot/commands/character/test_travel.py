import asyncio
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from bot.core.call import Call
from bot.core.request import File
from tests.support.table import Table

TRAVELLING = ("name", "system", "sheet", "notes", "portrait")
MADE = {
    "simgens": [
        '/character edit who:Mira scores:"Strength 20, Fitness {n}"',
        '/character edit who:Mira scores:"Force {n} (ability), Slowness 2, Troops {n}"',
        '/character edit who:Mira scores:"Pôle d\'été {n} (Empathy), Magic 9"',
        '/gear add who:Mira item:"ray gun (deadliness {n}, range 50, weight 0.1)"',
        '/gear add who:Mira item:"+2 sword"',
        '/gear add who:Mira item:"mending draught" quantity:{n}',
        '/gear add who:Mira item:"full plate"',
        "/magic learn Drowse who:Mira force:true",
    ],
    "3d6": [
        '/character edit who:Mira scores:"Strength 20, Endurance {n}, Night Vision"',
        '/character edit who:Mira scores:"Pilot {n} (Perception), Fight 0 (swords)"',
        "/gear weapon Bayonet who:Mira range:{n} reach:1 damage:2d6+1",
        '/gear armour "Buff Coat" who:Mira rating:0',
        "/gear add who:Mira item:grenade quantity:{n}",
        "/improve award who:Mira points:{n}",
    ],
}
ANY_GAME = ["/damage who:Mira amount:{n}", "/gear money {n}000000000 who:Mira"]


async def characters(table):
    rows = await table.database.fetch(
        "SELECT body FROM documents WHERE kind = 'character' ORDER BY rowid"
    )
    return [{part: json.loads(body)[part] for part in TRAVELLING} for (body,) in rows]


async def call(table, user, name, /, **options):
    return await table.dispatcher.run(table.room.request(user), Call(name, options))


async def round_trip(path, system, steps, words):
    table = Table(path)
    await table.open()
    try:
        setting = "setting:fantasy" if system == "simgens" else ""
        await table(f"/table open {system} {setting}\nmira> /character create Mira")
        for step, n in steps:
            await table(step.format(n=n))
        await call(table, "mira", "character edit", notes=words)
        await call(table, "gm", "gear add", item=words, who="Mira")
        await call(table, "mira", "character rename", name=words)
        [file] = (await table("mira> /character export\n:server other")).files
        imported = await call(table, "mira", "character import", file=file)
        assert imported.ok, imported.text
        original, copy = await characters(table)
        assert copy == original
    finally:
        await table.close()


@pytest.mark.parametrize("system", MADE)
@settings(max_examples=15, phases=[Phase.generate])
@given(data=st.data(), words=st.text(max_size=70))
def test_whatever_commands_make_imports_again_unchanged(tmp_path_factory, system, data, words):
    step = st.tuples(st.sampled_from(MADE[system] + ANY_GAME), st.integers(1, 30))
    steps = data.draw(st.lists(step, max_size=8, unique_by=lambda pair: pair[0]))
    asyncio.run(round_trip(tmp_path_factory.mktemp("trip") / "play.db", system, steps, words))


@pytest.fixture
async def brenna(table):
    """The text of Brenna's file. She is mira's."""
    await table("/table open simgens\nmira> :click Brenna")
    [file] = (await table("mira> /character export")).files
    assert file.name == "brenna.toml"
    return file.content.decode()


@pytest.fixture
def upload(tmp_path):
    def saved(content):
        path = tmp_path / "upload.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return f"tom> /character import {path}"

    return saved


async def test_a_dying_character_of_strength_20_travels(table, brenna):
    await table('/character edit who:Brenna scores:"Strength 20"\n/damage who:Brenna amount:9')
    [file] = (await table("mira> /character export\n:server other")).files
    seen = await call(table, "mira", "character import", file=file)
    assert (seen.data["status"], seen.data["scores"]["Strength"]) == ("dying", 16)


async def test_an_imported_sheet_is_announced_at_a_table(table, brenna, upload):
    edited = brenna.replace("Strength = 8", "Strength = 80")
    seen = await table(f"{upload(edited)} name:Cheat")
    [told] = seen.then
    assert not told.private
    assert "tom imports **Cheat**" in told.text.shown
    assert "Strength 80" in told.text.shown


async def test_a_file_saved_by_a_windows_editor_is_the_same(table, brenna, upload):
    saved = b"\xef\xbb\xbf" + brenna.replace("\n", "\r\n").replace("money", "Money").encode()
    await table(f":server other\n{upload(saved)}")
    original, copy = await characters(table)
    assert copy == original


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("Strength = 8", "Strength = 0", "sheet › abilities › Strength"),
        ("Strength = 8", "", "Strength is missing"),
        ("Strength = 8", "Strength = 8\nstrength = 9", "given twice"),
        ("money = 5", "mony = 5", "Did you mean money?"),
        ("money = 5", "money = five", "line 5"),
        ('"simgens"', '"gurps"', "“system”"),
        ('"Shield"', '"Sword"', "lists sword twice"),
        ("[sheet]", "owner = 1\n[sheet]", "“owner”"),
        ("[sheet]", 'portrait = "javascript:x"\n[sheet]', "https://"),
    ],
)
async def test_a_wrong_file_is_refused_by_line_or_field(table, brenna, upload, old, new, named):
    assert named in (await table.refused(f"{upload(brenna.replace(old, new))} name:B")).text


async def test_a_taken_name_asks_for_another(table, brenna, upload):
    assert "“name” option" in (await table.refused(upload(brenna))).text


async def test_only_a_gm_imports_an_npc_and_nobody_is_told(table, brenna):
    options = {"file": File("b.toml", brenna.encode()), "name": "Rival", "npc": True}
    assert not (await call(table, "tom", "character import", **options)).ok
    reply = await call(table, "gm", "character import", **options)
    assert reply.private
    assert not reply.then
    assert "scores" not in (await table("mira> /sheet Rival")).data


async def test_only_an_owner_exports(table, brenna):
    await table("/npc add Guard\n/character export Guard")
    for line in ("tom> /character export Brenna", "/character export Brenna"):
        await table.refused(line)
    await table.refused("mira> /character export Guard")


async def test_an_owner_copies_to_another_server_and_nobody_else_can(table, brenna):
    await table(":server other")
    _list, address = await table.suggestions("mira> /character copy", "character")
    assert await table.suggestions("tom> /character copy", "character") == ["(list them)"]
    await table.refused(f"tom> /character copy {address}")
    await table.refused("/character copy Brenna")
    await table("mira> /character copy bren")
    original, copy = await characters(table)
    assert copy == original
    await table("mira> /damage who:Brenna amount:2\n:server home")
    assert (await table("mira> /sheet")).data["wounds"] == 0


async def test_a_player_hands_their_character_over(table, brenna):
    await table.refused("tom> /character hand-over tom who:Brenna")
    await table.refused("/character hand-over tom who:Brenna")
    await table("mira> /character hand-over tom")
    assert "Brenna" in (await table("tom> /check Sword")).text
    await table.refused("mira> /check Sword who:Brenna")
    assert (await table("/gm party")).data["party"] == ["Brenna"]


async def test_an_npc_goes_to_a_player_without_the_gms_notes(table, brenna):
    await table("/npc add Squire\n/character edit who:Squire notes:traitor")
    await table("/character hand-over tom who:Squire")
    sheet = await table("tom> /sheet")
    assert sheet.data["scores"]["Strength"] == 5
    assert "traitor" not in sheet.text


async def test_an_admin_rehomes_the_character_of_a_player_who_left(table, brenna):
    seen = await table("ann> :admin\nann> /character hand-over tom who:Brenna")
    assert (seen.text, seen.private) == ("ann hands Brenna over to tom.", False)


async def test_a_file_goes_out_and_back_through_discord(server):
    await server.mira("/character create", name="Mira", system="3d6")
    [(name, content)] = (await server.mira("/character export")).files.items()
    assert "Twin" in (await server.tom("/character import", file=(name, content), name="Twin")).text


async def test_an_npcs_file_stays_hidden_when_a_gm_imports_it(table):
    await table("/table open simgens\n/npc add Troll stats:Strength 12")
    [file] = (await table("/character export Troll")).files
    await table(":channel crypt\n/table open simgens")
    imported = await call(table, "gm", "character import", file=file)
    assert imported.private
    assert not imported.then
    assert "12" not in (await table("mira> /sheet Troll")).text
    await call(table, "gm", "character import", file=file, name="Pet", npc=False)
    assert "12" in (await table("mira> /sheet Pet")).text
