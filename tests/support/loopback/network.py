"""What stands between a bot and Discord: distance, a home's uplink, and the global rate limit."""

import asyncio
import time
from collections import deque

REQUESTS_PER_SECOND = 50


class Network:
    """Instant unless told otherwise. The rate limit costs no time, so it always applies."""

    def __init__(self, round_trip=0.0, uplink=None):
        self.round_trip = round_trip  # seconds
        self.uplink = uplink  # bits a second
        self.rate_limited = 0  # requests that were answered with a 429
        self._admitted = deque(maxlen=REQUESTS_PER_SECOND)

    @classmethod
    def home(cls):
        """A round trip of 100 ms, and 10 Mbit/s upwards."""
        return cls(0.1, 10e6)

    async def carry(self, upload_bytes=0):
        """Take as long as one direction does."""
        sending = upload_bytes * 8 / self.uplink if self.uplink else 0
        if seconds := self.round_trip / 2 + sending:
            await asyncio.sleep(seconds)

    def refusal(self, path, application):
        """The body of a 429, if a request is over the limit. Interactions' routes are exempt."""
        if path.startswith(("/interactions/", f"/webhooks/{application}/")):
            return None
        now = time.monotonic()
        if len(self._admitted) == REQUESTS_PER_SECOND and now < self._admitted[0] + 1:
            self.rate_limited += 1
            wait = self._admitted[0] + 1 - now
            return {"message": "You are being rate limited.", "retry_after": wait, "global": True}
        self._admitted.append(now)
        return None
