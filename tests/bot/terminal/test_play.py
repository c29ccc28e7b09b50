import json

from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from typer.testing import CliRunner

from bot.cli import app
from bot.terminal.prompt import TableCompleter

SCRIPT = """\
# a comment
/table open system:simgens
mira> I try the door.
:dice 6 5 4
mira> /roll dice:"3d6 <= 12"
mira> /roll 3d6 climb +2
:dice 9
:dice 2
mira> /roll d10 visibility:blind
:wait 7h
mira> :click Roll again
/transcript export json
"""


def play(tmp_path, script):
    arguments = ["play", "-", "--json", "--db", f"{tmp_path}/a.db", "--out", f"{tmp_path}/out"]
    result = CliRunner().invoke(app, arguments, input=script.encode())
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_script_prints_a_line_for_each_command_and_goes_on_after_a_refusal(tmp_path):
    status, lines = play(tmp_path, "\ufeff" + SCRIPT.replace("\n", "\r\n"))
    _opened, roll, refused, blind, again, export = lines
    assert status == 1
    assert [line["ok"] for line in lines] == [True, True, False, True, True, True]
    assert (roll["private"], roll["data"]["totals"], roll["data"]["margin"]) == (False, [15], -3)
    assert refused["private"]
    assert (blind["private"], blind["data"]) == (True, {})
    assert again["data"]["notation"] == roll["data"]["notation"]
    assert export["files"] == [str(path) for path in (tmp_path / "out").iterdir()]


def test_a_second_run_carries_on_from_the_first(tmp_path):
    assert play(tmp_path, ":wait 3d\n/character create Mira system:3d6")[0] == 0
    status, (reply,) = play(tmp_path, "/damage Mira amount:2")
    assert (status, reply["data"]["wounds"]) == (0, 2)


async def test_a_private_button_is_only_its_readers(table):
    await table("mira> /roll d6 visibility:secret")
    assert "no button" in (await table.refused("tam> :click Roll again")).text


async def test_tab_completes_commands_names_options_and_buttons(table):
    await table("/table open 3d6\n/npc add Guard")
    completer = TableCompleter(table.interpreter)

    async def offered(line):
        found = completer.get_completions_async(Document(line), CompleteEvent())
        return [completion.text async for completion in found]

    assert await offered("mira> /dam") == ["/damage"]
    assert await offered("/damage gu") == ["Guard"]
    assert await offered("/damage who:Guard am") == ["amount:"]
    assert await offered(":click Ed") == [":click Edit"]


async def test_a_session_that_ends_is_posted_once(table):
    evening = "mira> I try the door.\nmira> /roll d6\n" * 10
    await table(f"/table open 3d6\n{evening}")
    (post,) = (await table("/session end")).then
    assert b"I try the door" in post.files[0].content
    assert (await table(f"{evening}:wait 7h")).files
    assert await table(":wait 7h") is None
