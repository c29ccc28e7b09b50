"""What Discord says about the bot's account, before the bot connects."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

_RESERVE = 20  # for other processes and automatic shards, which log in before they are counted
_CLOCK_SLACK_SECONDS = 300


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"  # the bot runs, but not as well as it could
    PROBLEM = "problem"


class Finding(NamedTuple):
    verdict: Verdict
    subject: str
    text: str


class Logins(NamedTuple):
    """Discord's own count of the day's logins, by any process. Going over resets the token."""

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


class Application(NamedTuple):
    id: int
    name: str
    reads_chat: bool  # the message content intent is on in the portal
    has_endpoint: bool  # commands go to a web address, and so never reach the gateway
    logins: Logins
    invite: str
    clock_error: float = 0  # how many seconds this machine's clock is ahead of Discord's

    def findings(self) -> Iterator[Finding]:
        portal = f"https://discord.com/developers/applications/{self.id}"
        if self.has_endpoint:
            advice = "An Interactions Endpoint URL is set, so no command will reach the bot."
            yield Finding(
                Verdict.PROBLEM, "commands", f"{advice} Clear it at {portal}/information."
            )
        if self.reads_chat:
            yield Finding(Verdict.OK, "intent", "Message Content Intent is on")
        else:
            advice = "Message Content Intent is off, so transcripts will hold rolls but not chat."
            advice += f" Switch it on at {portal}/bot and restart."
            yield Finding(Verdict.WARNING, "intent", advice)
        if abs(ahead := self.clock_error) >= _CLOCK_SLACK_SECONDS:
            error = f"{abs(ahead) / 60:,.0f} minutes {'ahead of' if ahead > 0 else 'behind'}"
            advice = f"This machine's clock is {error} Discord's. Set it right."
            yield Finding(Verdict.WARNING, "clock", advice)
