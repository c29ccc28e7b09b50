"""Servers' documents, held in memory so that a command need not wait for the disk to read."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterable
from weakref import WeakValueDictionary

from bot.core.document import KINDS, Document
from bot.core.request import NO_SERVER
from storage import documents
from storage.database import Database

CACHED_DOCUMENTS = 4000  # servers that are not in use are dropped beyond this


class Stored:
    """A document's JSON, parsed when first needed."""

    __slots__ = ("_document", "body", "kind")

    def __init__(self, kind: str, body: str, document: Document | None = None) -> None:
        self.kind = kind
        self.body = body
        self._document = document

    @property
    def document(self) -> Document:
        if self._document is None:
            self._document = KINDS[self.kind].model_validate_json(self.body)
        return self._document


class ServerState:
    def __init__(self, rows: Iterable[tuple[str, str, str]] = ()) -> None:
        self.kinds: dict[str, dict[str, Stored]] = {}
        self.users = 0  # commands in progress, which keep it in memory
        self.stale = False
        self.weight = 0  # its length when it was last acquired
        for kind, key, body in rows:
            self.put(kind, key, Stored(kind, body))

    def __len__(self) -> int:
        return 1 + sum(map(len, self.kinds.values()))

    def get(self, kind: str, key: str) -> Stored | None:
        of_kind = self.kinds.get(kind)
        return of_kind.get(key) if of_kind else None

    def put(self, kind: str, key: str, stored: Stored | None) -> None:
        if stored is None:
            self.kinds.get(kind, {}).pop(key, None)
        else:
            self.kinds.setdefault(kind, {})[key] = stored


class Servers:
    """The most recently used servers. They run ahead of the disk by the writes in the queue."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: OrderedDict[int, ServerState] = OrderedDict()
        self._loading = WeakValueDictionary[int, asyncio.Lock]()
        self._weight = 0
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
        weight = len(state)
        self._weight += weight - state.weight
        state.weight = weight
        return state

    def forget(self, server: int) -> None:
        """Read this server afresh, because its rows were changed some other way."""
        if (state := self._held.pop(server, None)) is not None:
            state.stale = True
            self._weight -= state.weight

    def forget_all(self) -> None:
        for server in list(self._held):
            self.forget(server)

    async def _load(self, server: int) -> ServerState:
        async with self._loading.setdefault(server, asyncio.Lock()):
            if server not in self._held:
                state = ServerState(await documents.load(self._database, server))
                self._make_room()
                self._held[server] = state
            return self._held[server]

    def _make_room(self) -> None:
        excess, unused = self._weight - CACHED_DOCUMENTS, []
        for server, state in self._held.items():
            if excess <= 0:
                break
            if not state.users:
                excess -= state.weight
                unused.append(server)
        for server in unused:
            self.forget(server)
