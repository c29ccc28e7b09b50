"""A stand-in for Discord on loopback sockets, and the real bot as a subprocess that talks to it.

simcord's backend holds the servers, channels and messages. This package puts it behind HTTP and a
gateway, so that the bot can be killed, cut off, rate-limited and used by many people at once.
"""

from tests.support.loopback.fake_discord import TOKEN, FakeDiscord
from tests.support.loopback.network import Network
from tests.support.loopback.people import Answer, Person, Server
from tests.support.loopback.process import Bot
from tests.support.loopback.waiting import until

__all__ = ["TOKEN", "Answer", "Bot", "FakeDiscord", "Network", "Person", "Server", "until"]
