"""A command's view of its server: what is stored, beneath the changes that it has made so far."""

from typing import TypeVar, cast

from pydantic import ValidationError

from bot.core.document import Counter, Document
from bot.core.state import ServerState, Stored
from bot.core.validation import explain
from rules.refusal import Refusal

MAX_DOCUMENT_BYTES = 1_000_000

D = TypeVar("D", bound=Document)


class Draft:
    """Nothing saved here is seen by anyone else until the dispatcher commits it."""

    def __init__(self, state: ServerState) -> None:
        self.state = state
        self.edits: dict[tuple[str, str], Stored | None] = {}
        self.originals: dict[tuple[str, str], Stored | None] = {}

    def stored(self, kind: str, key: str) -> Stored | None:
        if self.edits and (kind, key) in self.edits:
            return self.edits[kind, key]
        return self.state.get(kind, key)

    def get(self, model: type[D], key: int | str) -> D | None:
        stored = self.stored(model.kind, str(key))
        return cast("D", stored.document) if stored else None

    def every(self, model: type[D]) -> list[D]:
        """All of this server's documents of one kind, oldest first."""
        edited = {key: stored for (kind, key), stored in self.edits.items() if kind == model.kind}
        merged = self.state.kinds.get(model.kind, {}) | edited
        return cast("list[D]", [stored.document for stored in merged.values() if stored])

    def save(self, document: D) -> D:
        """Store a document, and return it as it will be read back."""
        body = document.model_dump_json()
        if len(body) > MAX_DOCUMENT_BYTES:
            raise Refusal(f"That would make this {document.kind} too large to store.")
        try:
            # Reading it back now proves that it is within its limits and will load later.
            checked = type(document).model_validate_json(body)
        except ValidationError as error:
            raise Refusal(explain(error)) from error
        self.put(document.kind, str(checked.key), Stored(document.kind, body, checked))
        return checked

    def delete(self, document: Document) -> None:
        self.put(document.kind, str(document.key), None)

    def put(self, kind: str, key: str, stored: Stored | None) -> None:
        self.originals.setdefault((kind, key), self.state.get(kind, key))
        self.edits[kind, key] = stored

    def next_id(self) -> int:
        """A small number that nothing else on this server has had."""
        counter = self.get(Counter, 0) or Counter()
        return self.save(Counter(last=counter.last + 1)).last
