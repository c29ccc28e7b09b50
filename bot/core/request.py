"""Who is asking, where and when: what a front end tells the dispatcher."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

DISCORD_EPOCH = 1_420_070_400_000
DEFAULT_UPLOAD_LIMIT = 10 * 2**20
NO_SERVER = 0  # a DM, or a server that the bot is not a member of: nothing is stored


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
    # Whether someone can see it but not scroll back. That is slow to work out, and seldom needed.
    hides_history: Callable[[], bool] = lambda: False


class Request(NamedTuple):
    id: int  # a Discord snowflake: unique, and it holds the time
    actor: Actor
    place: Place
    on_private_message: bool | None = None  # for a button: whether its message is private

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
    content: bytes


def time_of(snowflake: int) -> int:
    """Unix milliseconds."""
    return (snowflake >> 22) + DISCORD_EPOCH


def snowflake_at(time: int) -> int:
    return (time - DISCORD_EPOCH) << 22
