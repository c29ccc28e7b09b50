import json

import pytest


@pytest.fixture
async def table(table):
    """An evening with a hidden NPC, a secret roll, a blind roll and a GM's note."""
    await table(
        """/table open system:3d6 name:"The Salt Road"
        ann> /character create name:Mira scores:"Strength 10"
        tom> /character create name:Brannock scores:"Strength 10"
        /npc add name:Guard stats:"Strength 17"
        /scene The ford
        The chain is *down*.
        ann> I try the silver door.
        tom> (( brb, kettle ))
        :dice 6 5 4
        ann> /roll 3d6 heave
        ann> /roll 3d6 pickpocket visibility:secret
        tom> /roll 3d6 eavesdrop visibility:blind
        /gm note The abbot is lying
        :dice 3 3 3
        /check what:Strength who:Guard
        /damage who:Guard amount:2"""
    )
    return table


@pytest.fixture
def export(table):
    async def export(options="", user="gm"):
        (file,) = (await table(f"{user}> /transcript export {options}")).files
        return file.content

    return export


@pytest.fixture
def entries(export):
    """The entries of a JSON export."""

    async def entries(options="", user="gm"):
        sessions = json.loads(await export(f"json {options}", user))["sessions"]
        return [entry for session in sessions for entry in session["entries"]]

    return entries


@pytest.fixture
def attempt_with(table):
    """Type a line as someone whose permissions, or whose channel's upload limit, differ."""

    async def attempt_with(line, upload_limit=2**20, **rights):
        def request(*arguments):
            usual = type(table.room).request(table.room, *arguments)
            place = usual.place._replace(upload_limit=upload_limit)
            return usual._replace(actor=usual.actor._replace(**rights), place=place)

        table.room.request = request
        try:
            return await table.attempt(line)
        finally:
            del table.room.request

    return attempt_with
