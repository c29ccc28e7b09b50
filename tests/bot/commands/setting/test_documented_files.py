import re
from pathlib import Path

MANUAL = (Path(__file__).parents[4] / "docs" / "settings.md").read_text(encoding="utf-8")


async def test_the_manuals_files_and_lines_work(table, tmp_path):
    setting, character = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    (tmp_path / "s.toml").write_text(setting, encoding="utf-8")
    (tmp_path / "c.toml").write_text(character, encoding="utf-8")
    await table("/table open simgens")
    imported = await table(f"mira> /character import {tmp_path / 'c.toml'}")
    assert (imported.data["wounds"], imported.data["scores"]["Poling"]) == (1, 6)
    await table(f"/setting import {tmp_path / 's.toml'}")
    await table("mira> /character rename Ann\ntom> /table show\ntom> :click Nan")
    assert (await table("tom> /sheet")).data["scores"]["Luck"] == 8
    await table("\n".join(re.findall(r"^/setting add .*", MANUAL, re.MULTILINE)))
    assert "Whip" in (await table("/setting show")).text
