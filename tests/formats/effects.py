"""What a stored database does when it is used, in terms that outlast a rewording."""

import json
import shutil
import tempfile
from pathlib import Path

from typer.testing import CliRunner

from bot.cli import app
from tests.support.databases import query
from tests.support.table import Table

_DICE = ":dice" + " 3 2 4 1" * 20
_DOCUMENTED = ("totals", "success", "margin", "wounds", "status", "damage", "pending")
_BOOKKEEPING = ("counter", "seat", "session", "recording")


async def pressed(database, button, user, folder):
    """What comes of one press, made on a copy of the database, or None if it is refused."""
    table = Table(shutil.copy(database, Path(tempfile.mkdtemp(dir=folder), "copy.db")))
    await table.open()
    try:
        await table(f":channel {button['channel']}\n{_DICE}")
        [(entries, last_action)] = query(table.path, "SELECT count(*), max(action) FROM entries")
        before = _documents(table.path)
        request = table.room.request(user)._replace(
            id=last_action + (1000 << 22), on_private_message=button["private"]
        )
        reply = await table.dispatcher.press(request, button["token"], button.get("filled"))
        after = _documents(table.path)
        [(entries_now,)] = query(table.path, "SELECT count(*) FROM entries")
    finally:
        await table.close()
    if not reply.ok:
        return None
    effect = {
        "form": bool(reply.form),
        "files": len(reply.files),
        "offers": bool(reply.every_button()),
        "recorded": entries_now > entries,
        "data": {key: reply.data[key] for key in _DOCUMENTED if key in reply.data},
        "documents": {
            name if name in before else name.split()[0]: _change(before.get(name), after.get(name))
            for name in sorted(before | after)
            if before.get(name) != after.get(name)
        },
    }
    return {name: value for name, value in effect.items() if value}


def _documents(path):
    rows = query(path, "SELECT kind, key, body FROM documents")
    return {
        f"{kind} {key}": json.loads(body) for kind, key, body in rows if kind not in _BOOKKEEPING
    }


def _change(before, after):
    if before is None or after is None:
        return "made" if after else "deleted"
    if "sheet" not in after:
        return "changed"
    return {key: new for key, new in after["sheet"].items() if before["sheet"].get(key) != new}


def exported(database, name, folder):
    """What `tablescribe export` writes for a name such as `The Old Mill.gm.md`."""
    title, edition, form = name.split(".")
    out = Path(tempfile.mkdtemp(dir=folder)) / name
    options = ["--db", database, "--edition", edition, "--format", form, "--out", out]
    result = CliRunner().invoke(app, ["export", title, "--session", "all", *map(str, options)])
    assert result.exit_code == 0, result.exception
    return out.read_bytes().decode()


def holds(new, old):
    """Whether `new` has all that `old` has. A dictionary may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old
