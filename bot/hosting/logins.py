"""Making Discord's daily allowance of logins last. Going over it resets the bot's token.

The count is Discord's own, so it holds across crashes, containers and machines.
"""

from typing import NamedTuple

_RESERVE = 20  # for other processes and automatic shards, which log in before they are counted


class Logins(NamedTuple):
    total: int
    remaining: int
    reset_seconds: float

    def after(self, used: int) -> "Logins":
        return self._replace(remaining=self.remaining - used)

    def pause(self, needed: int = 1) -> float:
        """Seconds to wait before using some. Once half are gone, the rest are spread out."""
        spare = self.remaining - _RESERVE
        if spare < needed:
            return self.reset_seconds
        if self.remaining > self.total / 2:
            return 0
        return self.reset_seconds * needed / spare
