"""A limit on how much one user can ask in a minute."""

from bot.core.request import time_of

_MINUTE = 60_000


class FloodGate:
    """Counts by the clock minute, so it remembers only those who asked within this one."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._minute = 0
        self._counts: dict[int, int] = {}

    def excess(self, user: int, snowflake: int) -> int:
        """Count a request. Above zero, it is that many over the limit."""
        minute = time_of(snowflake) // _MINUTE
        if minute > self._minute:
            self._minute, self._counts = minute, {}
        count = self._counts[user] = self._counts.get(user, 0) + 1
        return count - self._per_minute
