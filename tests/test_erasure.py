"""After any game, erasing one user takes all that is theirs, by id, and nothing else."""

import re

import pytest

from bot.core import references
from bot.terminal.room import id_of
from tests.support.improviser import Improviser
from tests.test_random_play import LEFT_OUT, OPENINGS, SEEDS, SeededDice

ERASE = "{0}> /privacy\n{0}> :click Erase my data\n{0}> :click Erase for good"
REFERENCE = re.compile("[\x9d\x9e][^\x9c]*\x9c")
WRITTEN = ("chat", "narration", "ooc", "note", "scene")


async def played(table, system, seed, hero):
    improviser = Improviser(table, seed, leaving_out=(*LEFT_OUT, "privacy", "transcript delete"))
    table.dispatcher.host.dice = SeededDice(improviser.random)
    await table(f"""
        /table open {system}
        mira> /character create {hero}
        tam> /character create Yorick
        {OPENINGS[system]}
        /gear add sword who:{hero}
        /fight start
    """)
    for _ in range(400):
        await improviser.act()


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("system", OPENINGS)
async def test_every_name_in_our_own_words_is_a_reference(table, system, seed):
    await played(table, system, seed, "Xanthe")
    names = re.compile(r"\b(Xanthe|Yorick|mira|tam)\b")
    for entry in await table.entries():
        ours = REFERENCE.sub("", f"{entry.text} {entry.gm_text} {entry.brief}")
        assert entry.kind in WRITTEN or not names.search(ours), ours


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize(("system", "hero"), [("simgens", "Success"), ("3d6", "Failure")])
async def test_what_does_not_refer_to_them_is_unchanged(table, system, seed, hero):
    """Their character has the name of a verdict."""
    await played(table, system, seed, hero)
    user, fetch = id_of("user", "mira"), table.database.fetch
    rows = await fetch(
        "SELECT key FROM changes WHERE kind = 'character' AND json_extract(after, '$.owner') = ?",
        [user],
    )
    marks = [references.digits(int(each)) for each in (user, *(key for (key,) in rows))]

    def refers(entry):
        text = f"{entry.text}{entry.gm_text}"
        return user in (entry.user, entry.owner) or any(mark in text for mark in marks)

    steps = "SELECT action, kind, key, undone FROM changes ORDER BY id"
    sheets = """SELECT * FROM documents WHERE kind = 'character'
        AND json_extract(body, '$.owner') IS NOT ?"""
    spared = [entry for entry in await table.entries() if not refers(entry)]
    history, others = await fetch(steps), await fetch(sheets, [user])
    await table(ERASE.format("mira"))
    left = await table.entries()
    assert set(spared) <= set(left)
    assert spared
    assert (await fetch(steps), await fetch(sheets, [user])) == (history, others)
    assert not any(user in (entry.user, entry.owner) for entry in left)
    assert not any(references.digits(user) in f"{e.text}{e.gm_text}{e.brief}" for e in left)


async def test_a_user_with_a_name_that_others_use_changes_nothing_of_theirs(table):
    await table("""/table open 3d6
        /npc add Wolf count:2
        Wolf> /roll d6
        Al> /character create Al scores:"Strength 10"
        Al> /gear money 5
        /damage who:"Wolf 1" amount:2""")
    await table(ERASE.format("Wolf"))
    assert "Wolf 1 takes 2" in (await table("/undo")).text
    assert "Al would like" in (await table("/recap")).text


async def test_declared_words_are_erased(table):
    await table("""/table open simgens
        mira> /character create Mira scores:"Strength 6"
        /npc add Guard
        /fight start
        mira> /fight declare do:"juggles marzipan"
        /fight resolve
        mira> /fight declare do:"eats marzipan"
        /fight declare who:Guard""")
    assert (await table("/transcript search marzipan")).data["results"]
    await table(ERASE.format("mira"))
    assert b"marzipan" not in b"".join(file.read_bytes() for file in table.path.parent.iterdir())
    assert (await table("/undo")).text.startswith("Undone: Guard")


async def test_a_label_is_erased_whoever_the_roll_was_for(table):
    await table("/table open 3d6\n/npc add Guard\n/roll d6 marzipan who:Guard")
    await table(ERASE.format("gm"))
    assert "Guard" in (await table.entries())[-1].events
    assert b"marzipan" not in b"".join(file.read_bytes() for file in table.path.parent.iterdir())
