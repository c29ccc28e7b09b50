"""The base of everything that a server stores."""

from abc import abstractmethod
from typing import Any, ClassVar

from rules.sheet import Record

KINDS: dict[str, type["Document"]] = {}


class Document(Record):
    """A stored value. A subclass names its `kind`, which is part of the database format."""

    kind: ClassVar[str]
    undoable: ClassVar[bool] = True

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in vars(cls) and KINDS.setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"two kinds of document are called {cls.kind}")

    @property
    @abstractmethod
    def key(self) -> int | str:
        """Unique among a server's documents of this kind."""

    @property
    def due(self) -> int | None:
        """When this needs attention with nobody asking."""
        return None


class Counter(Document):
    """The last id given out on a server. Ids are never reused, so old buttons stay harmless."""

    kind = "counter"
    undoable = False

    last: int = 0

    @property
    def key(self) -> int:
        return 0
