"""Servers' documents, held in memory so that a command need not wait for the disk to read."""

import asyncio
import sys
import threading
from collections import OrderedDict
from collections.abc import Iterable
from weakref import WeakValueDictionary

from bot.core.character import Character
from bot.core.document import KINDS, Document
from bot.core.request import NO_SERVER
from bot.core.tags import tag_of
from storage import documents, usage
from storage.database import Database

# Beyond these, servers that are not in use are dropped. Large ones have room of their own, so that
# one of them and a crowd of small ones do not keep pushing each other out.
CACHED_BYTES = 8_000_000
CACHED_LARGE_BYTES = 128_000_000
LARGE_SERVER = 500_000
PARSED_BYTES = 8_000_000  # of JSON, which takes several times that once parsed

_DOCUMENT_OVERHEAD, _SERVER_OVERHEAD = 400, 2000
_TAGGED_ON_THE_LOOP = 100_000  # bytes: under a millisecond's work


class Stored:
    """A document's JSON, parsed when needed. A character's has its `tag` at hand."""

    __slots__ = ("body", "kind", "parsed", "tag")

    def __init__(self, kind: str, body: str, document: Document | None = None) -> None:
        self.kind = kind
        self.body = body
        self.tag = tag_of(body) if kind == Character.kind else None
        self.parsed: Document | None = None
        if document:
            _PARSED.keep(self, document)

    @property
    def document(self) -> Document:
        document = self.parsed
        if document is None:
            document = KINDS[self.kind].model_validate_json(self.body)
            _PARSED.keep(self, document)
        return document

    @property
    def weight(self) -> int:
        return sys.getsizeof(self.body) + _DOCUMENT_OVERHEAD


class _Parsed:
    """The documents parsed most recently, in any thread. Older ones go back to being JSON."""

    def __init__(self) -> None:
        self._sizes: OrderedDict[Stored, int] = OrderedDict()
        self._total = 0
        self._lock = threading.Lock()

    def keep(self, stored: Stored, document: Document) -> None:
        with self._lock:
            self._drop(stored)
            stored.parsed, self._sizes[stored] = document, len(stored.body)
            self._total += len(stored.body)
            while self._total > PARSED_BYTES:
                self._drop(next(iter(self._sizes)))

    def drop(self, stored: Stored) -> None:
        with self._lock:
            self._drop(stored)

    def _drop(self, stored: Stored) -> None:
        self._total -= self._sizes.pop(stored, 0)
        stored.parsed = None


_PARSED = _Parsed()


class ServerState:
    def __init__(self, rows: Iterable[tuple[str, str, str]] = ()) -> None:
        self.kinds: dict[str, dict[str, Stored]] = {}
        self.users = 0  # commands in progress, which keep it in memory
        self.stale = False
        self.weight = _SERVER_OVERHEAD  # in bytes
        self.turn = asyncio.Lock()  # held while a command runs, so that they run one at a time
        self.usage = usage.Usage()
        for kind, key, body in rows:
            self.put(kind, key, Stored(kind, body))

    def get(self, kind: str, key: str) -> Stored | None:
        of_kind = self.kinds.get(kind)
        return of_kind.get(key) if of_kind else None

    def put(self, kind: str, key: str, stored: Stored | None) -> None:
        of_kind = self.kinds.setdefault(kind, {})
        if replaced := of_kind.get(key):
            self.weight -= replaced.weight
            _PARSED.drop(replaced)
        if stored is None:
            of_kind.pop(key, None)
        else:
            of_kind[key] = stored
            self.weight += stored.weight

    def retire(self) -> None:
        self.stale = True
        for of_kind in self.kinds.values():
            for stored in of_kind.values():
                if stored.parsed:
                    _PARSED.drop(stored)


class Servers:
    """The most recently used servers. They run ahead of the disk by the writes in the queue."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: OrderedDict[int, ServerState] = OrderedDict()
        self._loading = WeakValueDictionary[int, asyncio.Lock]()
        database.writer.on_failure.append(self.forget_all)

    async def acquire(self, server: int) -> ServerState:
        """A server's state. The caller lowers `users` when its writes are on disk."""
        if server == NO_SERVER:
            return ServerState()
        state = self._held.get(server)
        if state is None:
            state = await self._load(server)
        self._held.move_to_end(server)
        state.users += 1
        return state

    def forget(self, server: int) -> None:
        """Read this server afresh, because its rows were changed some other way."""
        if (state := self._held.pop(server, None)) is not None:
            state.retire()

    def forget_all(self) -> None:
        for server in list(self._held):
            self.forget(server)

    async def _load(self, server: int) -> ServerState:
        async with self._loading.setdefault(server, asyncio.Lock()):
            if server not in self._held:
                rows = await documents.load(self._database, server)
                if sum(len(body) for _kind, _key, body in rows) < _TAGGED_ON_THE_LOOP:
                    state = ServerState(rows)
                else:
                    state = await asyncio.to_thread(ServerState, rows)
                state.usage = await usage.load(self._database, server)
                self._make_room()
                self._held[server] = state
            return self._held[server]

    def _make_room(self) -> None:
        room = {False: CACHED_BYTES, True: CACHED_LARGE_BYTES}
        unused = []
        for server, state in reversed(self._held.items()):
            large = state.weight > LARGE_SERVER
            room[large] -= state.weight
            if room[large] < 0 and not state.users:
                unused.append(server)
        for server in unused:
            self.forget(server)
