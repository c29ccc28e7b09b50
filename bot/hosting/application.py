"""What Discord says about the bot's account, before the bot connects."""

from typing import NamedTuple

from bot.hosting.logins import Logins


class Application(NamedTuple):
    id: int
    name: str
    reads_chat: bool  # the message content intent is on in the portal
    has_endpoint: bool  # commands go to a web address, and so never reach the gateway
    logins: Logins
    invite: str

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
    def endpoint_advice(self) -> str:
        return (
            "An Interactions Endpoint URL is set, so no command will reach the bot."
            f" Clear it at {self.portal}/information."
        )
