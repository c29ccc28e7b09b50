"""Random play in each game, with undo and restarts. An internal error fails it through the log."""

import os
import re
from collections import Counter
from inspect import iscoroutine
from random import Random

import pytest

from bot.core import invocation
from bot.core.call import as_call
from bot.core.document import KINDS
from bot.core.reply import Reply
from bot.core.table import Table
from bot.discord_ui.fitting import units
from bot.discord_ui.pages import pages_of, single_page
from rules.dice.source import Dice, RecordingDice
from rules.refusal import Malformed, Refusal
from tests.support.improviser import Improviser

SEEDS = int(os.environ.get("RANDOM_PLAY_SEEDS", "2"))
STEPS = 500
OPENINGS = {
    "simgens": """
        /npc add Guard stats:"Strength 6, Fitness 9, Sword 4" gear:"sword, leather"
        /npc add Witch stats:"Fitness 9, Magic 7 (Reasoning)" gear:"bow, shield"
        """,
    "3d6": """
        /npc add Guard stats:"Agility 11, Fight 2" gear:"medieval sword, steel mail"
        /npc add Witch stats:"Magic 14, Shoot 2" gear:"crossbow"
        """,
    "freeform": """
        /setting use d20
        /npc add Guard stats:"Strength 2, Dexterity 1, AC 12, HP 9/9, Spear d20+3; d6"
        /npc add Witch stats:"Wisdom 4, Stress 0/6, Hex d8"
        """,
}
MAP = '/map new size:9x7 walls:E1-E5 doors:E3 fog:H6-I7 tokens:"party B2, Guard D2, Witch H2"'
# These end the game or start a process, and have tests of their own.
LEFT_OUT = ("table close", "odds")


class SeededDice(Dice):
    def __init__(self, random):
        self.random = random

    def roll(self, sides):
        return self.random.randint(1, sides)


async def undoable_state(table):
    rows = await table.database.fetch("SELECT kind, key, body FROM documents")
    return {(kind, key): body for kind, key, body in rows if KINDS[kind].undoable}


async def undo_as_gm(table):
    """The table may have changed hands, and only a GM's undo is sure to take the latest change."""
    sql = "SELECT body FROM documents WHERE kind = 'table' ORDER BY rowid DESC LIMIT 1"
    [(body,)] = await table.database.fetch(sql)
    gm = next(iter(Table.model_validate_json(body).named_gms.values()))
    return await table.attempt(f"{gm}> /undo which:last")


def check_limits(reply):
    card = reply.live_card
    for page in [*pages_of(reply), *([single_page(card)] if card and card.card else [])]:
        assert units(page.content) <= 2000
        assert not page.embed or (len(page.embed) <= 6000 and len(page.embed.fields) <= 25)
        assert len(page.rows or ()) <= 5
        controls = [item for row in page.rows or () for item in row]
        assert len({control["custom_id"] for control in controls}) == len(controls)
        for control in controls:
            assert 0 < units(control["custom_id"]) <= 100
            assert 0 < units(control.get("label") or control["placeholder"]) <= 150
            assert all(units(option["value"]) <= 100 for option in control.get("options", ()))


def check_pings(reply):
    for page in (page for page in pages_of(reply) if not page.private):  # those notify nobody
        outside_code = re.sub(r"```.*?```|`[^`]*`", "", page.content, flags=re.DOTALL)
        assert not re.search(r"(?<!\\)@(everyone|here)", outside_code) or reply.speech
        mentioned = {int(user) for user in re.findall(r"(?<!\\)<@(\d+)>", outside_code)}
        assert mentioned <= set(page.pings) or reply.speech


async def press_everything(table, request, reply, tried):
    """Each kind of control is pressed a few times as soon as it is offered, and nothing is kept."""
    for message in (*reply.messages(), reply.refresh or Reply()):
        for button in message.every_button() if reply.ok else ():
            call = as_call(button.action)
            kind = call.name, *call.options
            tried[kind] += 1
            if tried[kind] > 5:
                continue
            ctx = await table.dispatcher.read_only(request)
            ctx.dice = RecordingDice(SeededDice(Random(0)))
            try:
                if iscoroutine(pressed := invocation.prepare(ctx, call).run(ctx)):
                    pressed.close()  # it may write by itself
            except Refusal as refusal:
                assert not isinstance(refusal, Malformed), f"{button.label}: {call}"  # noqa: PT017


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("system", OPENINGS)
async def test_random_play(table, system, seed):
    improviser = Improviser(table, seed, leaving_out=LEFT_OUT)
    table.dispatcher.host.dice = dice = SeededDice(improviser.random)
    await table(f"""
        /table open {system}
        mira> /character create Mira
        tam> /character create Tam
        {OPENINGS[system]}
        /gear add sword who:Mira
        /gear money 500 who:Tam
        {MAP if seed % 2 else ""}
        /table pace deadline:2d
        /fight start
    """)
    undone, tried = 0, Counter()
    for step in range(STEPS):
        before = await undoable_state(table)
        action, request, reply = await improviser.act()
        print(step, request.actor.name, repr(action)[:300], reply.ok)
        check_limits(reply)
        check_pings(reply)
        await press_everything(table, request, reply, tried)
        after = await undoable_state(table)
        assert reply.ok or (reply.private and after == before)
        # Undoing /table open leaves no table, and so no GM to take back a player's change.
        journalled = await table.database.fetch(
            "SELECT 1 FROM changes WHERE action = ? AND table_id IS NOT NULL", [request.id]
        )
        if journalled and improviser.random.random() < 0.3:
            undo = await undo_as_gm(table)
            reclosed = as_call(action).name == "table open"  # a table is never deleted
            if "standing orders." not in undo.text and not reclosed:
                assert await undoable_state(table) == (before if undo.ok else after)
            undone += undo.ok
        await table.attempt(":wait 25h" if step % 40 == 39 else ":wait 1s")  # timers fire
        if step % 150 == 149:
            await table.restart()
            table.dispatcher.host.dice = dice
            assert await table.database.fetch("PRAGMA foreign_key_check") == []
    assert undone
