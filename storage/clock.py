"""The time by which data expires. A host's clock can be wrong by years, so another sets this."""

import time


class Clock:
    """Unix seconds: the host's own until `set`, and from then on unmoved by changes to those."""

    def __init__(self) -> None:
        self._offset: float | None = None

    def set(self, now: float) -> None:
        self._offset = now - time.monotonic()

    def now(self) -> float:
        return time.time() if self._offset is None else self._offset + time.monotonic()

    def milliseconds(self) -> int:
        return int(self.now() * 1000)
