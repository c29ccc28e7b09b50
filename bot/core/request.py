"""Who is asking, where and when: what a front end tells the dispatcher."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Flag, auto
from typing import NamedTuple

DISCORD_EPOCH = 1_420_070_400_000
DEFAULT_UPLOAD_LIMIT = 10 * 2**20
NO_SERVER = 0  # a DM, or a server that the bot is not a member of: nothing is stored
UNNAMED = "The table"  # for a channel whose name is withheld, or has nothing visible in it


class Permission(Flag):
    """What the bot needs in a table's channel. All but the last are named as Discord's are."""

    VIEW_CHANNEL = auto()
    READ_MESSAGE_HISTORY = auto()
    CONNECT = auto()
    SEND_MESSAGES = auto()
    SEND_MESSAGES_IN_THREADS = auto()
    ATTACH_FILES = auto()
    MANAGE_WEBHOOKS = auto()
    THREAD_MEMBERSHIP = auto()


# What comes of lacking any of these.
CANNOT_HEAR = Permission.VIEW_CHANNEL | Permission.THREAD_MEMBERSHIP
CANNOT_READ_BACK = Permission.READ_MESSAGE_HISTORY | Permission.CONNECT


class Actor(NamedTuple):
    id: int
    name: str
    roles: frozenset[int] = frozenset()
    manages_channels: bool = False
    manages_server: bool = False
    reads_history: bool = True
    may_speak: bool = True


class Place(NamedTuple):
    server: int
    channel: int
    name: str
    parent: int | None = None  # set for a public thread, never for a private one
    upload_limit: int = DEFAULT_UPLOAD_LIMIT
    forum: str | None = None  # the name of the forum that it is, or is a post in
    # These are slow to work out, and seldom needed.
    hides_history: Callable[[], bool] = lambda: False  # from someone who can see the channel
    lacks: Callable[[], Permission] = lambda: Permission(0)


class Request(NamedTuple):
    id: int  # a Discord snowflake: unique, and it holds the time
    actor: Actor
    place: Place
    on_private_message: bool | None = None  # for a button: whether its message is private
    on_form: bool = False
    loose: bool = False  # typed in Discord with no quotes, so a new name may be a whole sentence

    @property
    def now(self) -> int:
        return time_of(self.id)


@dataclass(frozen=True)
class Member:
    """The value of an option that names a person."""

    id: int
    name: str


@dataclass(frozen=True)
class Role:
    """The value of an option that names a role."""

    id: int
    name: str


@dataclass(frozen=True)
class File:
    """The value of an option that takes an upload, or a file attached to a reply."""

    name: str
    content: bytes = field(repr=False)  # `str` of a large upload would stall the event loop


def time_of(snowflake: int) -> int:
    """Unix milliseconds."""
    return (snowflake >> 22) + DISCORD_EPOCH


def snowflake_at(time: int) -> int:
    return (time - DISCORD_EPOCH) << 22


def unprompted(server: int, channel: int, now: int) -> Request:
    """A request for work that nobody asked for. Its id differs from channel to channel."""
    place = Place(server, channel, "")
    return Request(snowflake_at(now) + channel % 2**22, Actor(0, "Tablescribe"), place)
