"""What Discord says about the bot's account, before the bot connects."""

from typing import NamedTuple

from bot.hosting.logins import Logins

_CLOCK_SLACK_SECONDS = 300


class Application(NamedTuple):
    id: int
    name: str
    reads_chat: bool  # the message content intent is on in the portal
    has_endpoint: bool  # commands go to a web address, and so never reach the gateway
    logins: Logins
    invite: str
    clock_error: float = 0  # how many seconds this machine's clock is ahead of Discord's

    @property
    def portal(self) -> str:
        return f"https://discord.com/developers/applications/{self.id}"

    @property
    def intent_advice(self) -> str:
        return (
            "Message Content Intent is off, so transcripts will hold rolls but not chat."
            f" Switch it on at {self.portal}/bot and restart."
        )

    @property
    def clock_advice(self) -> str | None:
        if abs(ahead := self.clock_error) < _CLOCK_SLACK_SECONDS:
            return None
        return (
            f"This machine's clock is {abs(ahead) / 60:,.0f} minutes"
            f" {'ahead of' if ahead > 0 else 'behind'} Discord's. Set it right."
        )

    @property
    def endpoint_advice(self) -> str:
        return (
            "An Interactions Endpoint URL is set, so no command will reach the bot."
            f" Clear it at {self.portal}/information."
        )
