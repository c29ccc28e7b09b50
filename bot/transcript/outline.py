"""The front matter of an edition: its cast, its sessions and their scenes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import orjson

from bot.transcript import markup
from storage.journal import SPOKEN, Entry, Kind

_FEWEST_FOLDED = 3


@dataclass
class Act:
    """A session."""

    number: int
    began: int
    ended: int
    scenes: list[str] = field(default_factory=list)
    lines: int = 0
    table_talk: int = 0  # of those lines
    rolls: int = 0
    before_story: int = 0  # entries ahead of the first scene, narration or character's line
    story: int | None = None  # the action of that

    @property
    def folded_until(self) -> int | None:
        """The action that ends the hellos and setting up, if they are worth folding away."""
        return self.story if _FEWEST_FOLDED <= self.before_story <= self.lines else None

    @property
    def dates(self) -> str:
        return dates(self.began, self.ended)


@dataclass
class Outline:
    acts: list[Act] = field(default_factory=list)
    players: dict[str, str] = field(default_factory=dict)  # each PC, and who plays them if known
    others: dict[str, None] = field(default_factory=dict)  # everyone else who speaks, in order
    narrators: dict[str, None] = field(default_factory=dict)
    threads: dict[int, str] = field(default_factory=dict)  # the names that are known
    renamed: dict[str, str] = field(default_factory=dict)  # each earlier name, and the latest
    length: int = 0  # in entries

    @property
    def dates(self) -> str:
        return dates(self.acts[0].began, self.acts[-1].ended) if self.acts else ""


def outline_of(entries: Iterable[Entry]) -> Outline:
    outline = Outline()
    act, names = None, defaultdict[int, dict[str, None]](dict)
    for entry in entries:
        if act is None or act.number != entry.session:
            act = Act(entry.session, entry.at, entry.at)
            outline.acts.append(act)
        act.ended = entry.at
        outline.length += 1
        if entry.kind == Kind.ROLL:
            act.rolls += 1
        elif entry.kind == Kind.SCENE:
            act.scenes.append(markup.plain(entry.text))
        elif entry.kind in SPOKEN:
            act.lines += 1
            act.table_talk += entry.kind == Kind.OOC
        if act.story is None and _opens_story(entry):
            act.story = entry.action
        elif act.story is None:
            act.before_story += 1
        _cast(outline, entry)
        if entry.character and entry.speaker:
            names[entry.character].pop(entry.speaker, None)
            names[entry.character][entry.speaker] = None
        if entry.thread and entry.data and (name := orjson.loads(entry.data).get("thread")):
            outline.threads[entry.thread] = markup.clean(name)
    clean, latest = markup.clean, {[*called][-1] for called in names.values()}
    for *earlier, last in names.values():
        outline.renamed |= {name: clean(last) for name in earlier if name not in latest}
    played, outline.players = outline.players, {}
    for name, user in played.items():
        name = outline.renamed.get(name) or clean(name)
        outline.players[name] = clean(user) or outline.players.get(name, "")
    others = (outline.renamed.get(name) or clean(name) for name in outline.others)
    outline.others = {name: None for name in others if name not in outline.players}
    outline.narrators = dict.fromkeys(map(clean, outline.narrators))
    return outline


def _opens_story(entry: Entry) -> bool:
    in_character = entry.kind == Kind.CHAT and entry.speaker is not None
    return in_character or entry.kind in (Kind.SCENE, Kind.NARRATION)


def _cast(outline: Outline, entry: Entry) -> None:
    if entry.kind == Kind.NARRATION:
        if entry.user_name:
            outline.narrators[entry.user_name] = None
    elif entry.speaker is None or entry.kind not in (Kind.CHAT, Kind.ROLL):
        return  # a character who was only made, renamed or deleted has no part
    elif entry.owner is None:
        if entry.kind == Kind.CHAT:
            outline.others[entry.speaker] = None
    elif entry.user == entry.owner and entry.user_name:
        outline.players[entry.speaker] = entry.user_name
    else:
        outline.players.setdefault(entry.speaker, "")


def dates(began: int, ended: int) -> str:
    """`3 May 2026`, `3 – 9 May 2026` or `3 May – 1 June 2026`, in UTC."""
    first, last = (markup.day(markup.moment_of(at)).split() for at in (began, ended))
    while first and first[-1] == last[len(first) - 1]:
        first.pop()
    return " – ".join(" ".join(words) for words in (first, last) if words)
