"""Chat as the recorder sees it, and what the recorder asks of a front end."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from bot.core.reply import Reply
from bot.core.request import Actor, Permission, Place

PAGE = 100  # messages in one request for history


class Origin(Enum):
    PERSON = auto()
    PROXY = auto()  # a bot such as PluralKit, posting someone's words under a character's name
    OTHER_BOT = auto()
    NOT_CHAT = auto()  # our own post, a notice of a pin, a private reply


class Attachment(NamedTuple):
    id: int
    name: str
    description: str | None
    spoiler: bool
    media_type: str
    size: int
    download: Callable[[], Awaitable[bytes | None]]


class Message(NamedTuple):
    id: int
    place: Place
    author: Actor
    origin: Origin
    typed: str = ""  # as its writer typed it
    words: str = ""  # with names for mentions, and the text of any forward, sticker or poll
    attachments: Sequence[Attachment] = ()
    reply_to: int | None = None
    forwarded: bool = False
    edited: int = 0  # when
    digest: int = 0  # tells an edit from a pin or a link preview


class Channel(NamedTuple):
    """A channel or a thread."""

    place: Place
    lacks: Permission
    latest: int | None = None  # its last message; None if that is not known
    threads: Sequence["Channel"] = ()  # the public ones that are not archived
    bot_joined: int = 0  # its server, as a snowflake

    @property
    def last_activity(self) -> int:
        return max(channel.latest or 0 for channel in (self, *self.threads))


class RequestFailed(Exception):
    """A request failed, and may work later."""


class RequestDenied(RequestFailed):
    """Trying again would be no use."""


class ChannelGone(RequestDenied):
    """The channel or thread has been deleted."""


class Platform(Protocol):
    """What is `async` here costs a request, waits its turn, and may raise `RequestFailed`."""

    def now(self) -> int: ...

    def serves(self, server: int) -> bool:
        """Whether this process is connected to that server now."""

    def cached(self, server: int, channel: int) -> Channel | None: ...

    async def fetch(self, server: int, channel: int) -> Channel: ...

    async def threads(self, channel: Channel, since: int, *, afresh: bool) -> Iterable[Channel]:
        """The public threads not archived before `since`. `afresh` trusts nothing cached."""

    async def history(
        self, place: Place, after: int, named: Callable[[int], bool]
    ) -> list[Message]:
        """The next page, oldest first. Only the ids that are `named` get nicknames, at a cost."""

    async def is_deleted(self, place: Place, message: int) -> bool: ...

    async def post(self, place: Place, reply: Reply, key: str) -> None:
        """Post unasked. A prompt repeat of the same `key` is dropped."""

    async def tell(self, user: int, reply: Reply) -> None: ...
