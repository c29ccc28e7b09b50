"""The log: a line per event on standard error, with no secret in it."""

import logging
import re

import aiohttp

# Whoever has the last part of these addresses can post with it.
_SECRET_ADDRESS = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+")
_HIDDEN = "[hidden]"
_NETWORK_ERRORS = (OSError, aiohttp.ClientError)


class Redacting(logging.Formatter):
    """Hides secrets in the finished text, so tracebacks and libraries' lines are covered too."""

    def __init__(self, token: str) -> None:
        super().__init__("{asctime} {levelname:<7} {message}", "%Y-%m-%d %H:%M:%S", "{")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record).replace(self._token, _HIDDEN)
        return _SECRET_ADDRESS.sub(rf"\1{_HIDDEN}", line)


def shorten_reconnections(record: logging.LogRecord) -> bool:
    """discord.py logs a traceback for each try while the network is down. Its last line will do."""
    if record.exc_info and isinstance(error := record.exc_info[1], _NETWORK_ERRORS):
        record.msg, record.args = f"{record.getMessage()} ({str(error) or 'no answer'})", ()
        record.exc_info = None
    return True


def start(level: str, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(token))
    # The level is for our own lines: at DEBUG, discord.py and aiosqlite print people's messages.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level.upper())
    logging.getLogger("discord.shard").addFilter(shorten_reconnections)
    logging.captureWarnings(True)
