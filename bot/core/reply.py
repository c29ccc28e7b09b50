"""What a command answers, in terms that Discord and the terminal can both show."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from bot.core.call import Action, Call
from bot.core.host import Host
from bot.core.request import File
from bot.core.text import NOTHING, Text, lines

MENU_LENGTH = 25
MOST_BLANKS = 5  # on a form


class Tone(Enum):
    """The colour of a button or of a card's edge."""

    PLAIN = auto()
    MAIN = auto()  # the likely next step
    GOOD = auto()
    BAD = auto()  # destroys something, or has gone badly


class Pressed(Enum):
    """What becomes of the message whose button was pressed."""

    KEEP = auto()
    REPLACE = auto()  # the reply takes its place, if both are public or both private
    RETIRE = auto()  # it loses its buttons, and the reply follows


class Suggestion(NamedTuple):
    label: str
    value: str


def as_suggestions(offers: Iterable[str | Suggestion]) -> list[Suggestion]:
    return [Suggestion(each, each) if isinstance(each, str) else each for each in offers]


class Section(NamedTuple):
    title: str
    body: Text


@dataclass(slots=True)
class Card:
    title: str
    body: Text = NOTHING
    sections: Sequence[Section] = ()
    footer: str = ""
    tone: Tone = Tone.PLAIN
    picture: str | File | None = None  # a portrait, or a file to attach
    image: File | None = None  # shown at full width
    drawing: Callable[[Host], Awaitable[File]] | None = None  # makes `image`, once it is needed
    alt: str = ""  # what `image` shows, for those who cannot see it


@dataclass(slots=True)
class Button:
    """A command call, run as whoever presses it. Anyone who sees it can read label and call."""

    label: str
    action: Action | Call
    tone: Tone = Tone.PLAIN
    once: bool = False  # pressing it uses up all of this reply's once-only buttons
    note: str = ""  # a second line, in a menu
    token: str = ""  # set by the dispatcher
    # Asked with each later command's context. Once it is false, the button can be taken away.
    lasts: Callable[[Any], bool] | None = field(default=None, compare=False, repr=False)


@dataclass(slots=True)
class Menu:
    """A drop-down of up to 25 buttons."""

    prompt: str
    choices: Sequence[Button]


@dataclass(slots=True)
class Blank:
    """A box on a form. What is written, chosen or uploaded there becomes the option `name`."""

    name: str
    label: str
    value: str = ""
    hint: str = ""
    long: bool = False
    required: bool = True
    longest: int | None = None
    choices: Sequence[str | Suggestion] = ()  # makes it a menu, of up to 25
    most: int = 1  # of its choices. Several are joined by commas, here and in `value`
    upload: bool = False  # makes it take a file. Its field needs an `Option`

    @property
    def offered(self) -> list[Suggestion]:
        return as_suggestions(self.choices[:MENU_LENGTH])


@dataclass(slots=True)
class Form:
    """Up to five blanks. A form is the whole reply, and cannot answer another form."""

    title: str
    action: Action | Call
    blanks: Sequence[Blank]
    token: str = ""  # set by the dispatcher

    def __post_init__(self) -> None:
        if isinstance(self.action, Action):
            self.action.but(**{blank.name: None for blank in self.blanks})  # each is an option


class Speech(NamedTuple):
    """Words to post under a character's name. The reply's text serves where that cannot be."""

    name: str
    portrait: str | None
    words: str
    replaces: Sequence[int] = ()  # the messages to edit, in place of posting


class Live(NamedTuple):
    """Marks a reply as a table's live card, which takes the place of the one before."""

    channel: int  # the table's
    version: int  # a later state has a higher one
    over: bool = False  # there is no more to show, and the last card loses its controls
    anew: bool = False  # it is posted again, buried or not
    change: Text = NOTHING  # what was understood, for someone who typed and may not see the card


@dataclass(slots=True)
class Reply:
    """Front ends show only the `shown` text. The dispatcher reveals the rest where it may."""

    text: Text = NOTHING
    private: bool = False
    card: Card | None = None
    buttons: Sequence[Button] = ()
    menus: Sequence[Menu] = ()  # five rows in all: a menu is one, and so are five buttons
    files: Sequence[File] = ()
    form: Form | None = None
    speech: Speech | None = None
    withdraws: Sequence[int] = ()  # messages that carried earlier speech, to be deleted
    pings: Sequence[int] = ()  # the only users who are notified; the front end mentions them
    pressed: Pressed = Pressed.KEEP
    revises: Action | None = None  # it replaces the last message known to have this button
    then: Sequence[Reply] = ()  # further messages
    data: dict[str, Any] = field(default_factory=dict)  # for scripts
    gm_data: dict[str, Any] = field(default_factory=dict)  # joins `data` for a GM
    ok: bool = True
    names_commands: bool = False  # any /command outside code is ours, and may be made tappable
    hides_options: bool = False  # set by the dispatcher: what was typed must not be shown with it
    working: Sequence[int] = ()  # the actions whose entries tell this in full, behind a button
    live: Live | None = None
    refresh: Reply | None = None  # set by the dispatcher: the live card, if no message is that

    def messages(self) -> Iterator[Reply]:
        yield self
        for later in self.then:
            yield from later.messages()

    @property
    def live_card(self) -> Reply | None:
        """The last, since any before it shows an earlier state."""
        return [self.refresh, *(message for message in self.messages() if message.live)][-1]

    def every_button(self) -> list[Button]:
        return [*self.buttons, *(choice for menu in self.menus for choice in menu.choices)]

    def texts(self) -> list[Text]:
        """Its own text and its card's."""
        if card := self.card:
            return [self.text, card.body, *(body for _title, body in card.sections)]
        return [self.text]

    def rewrite(self, change: Callable[[Text], Text]) -> None:
        """Change its own text and its card's."""
        self.text = change(self.text)
        if self.live:
            self.live = self.live._replace(change=change(self.live.change))
        if card := self.card:
            sections = [Section(title, change(body)) for title, body in card.sections]
            self.card = replace(card, body=change(card.body), sections=sections)


def joined(replies: Iterable[Reply]) -> Reply:
    """As one reply. Any that is only text joins the first message for the same readers."""
    kept: list[Reply] = []
    for reply in (it for it in replies if it != Reply()):
        with_room = (it for it in kept if not (it.card or it.form or it.revises))
        host = next((it for it in with_room if it.private == reply.private), None)
        rest = replace(reply, text=NOTHING, private=False, pings=(), data={}, gm_data={})
        if host and rest == Reply():
            host.text, host.pings = lines(host.text, reply.text), [*host.pings, *reply.pings]
        else:
            kept.append(reply)
    first, *later = kept or [Reply()]
    first.then = [*first.then, *later]
    if (card := first.live_card) and card.live:
        changes = (it.live.change for it in first.messages() if it.live)
        card.live = card.live._replace(change=lines(*changes))
    return first


def menus_of(prompt: str, choices: Sequence[Button], most: int = 3) -> list[Menu]:
    """As many menus as `choices` fill, up to `most`."""
    starts = range(0, len(choices), MENU_LENGTH)[:most]
    return [
        Menu(f"{prompt} (more)" if start else prompt, choices[start : start + MENU_LENGTH])
        for start in starts
    ]
