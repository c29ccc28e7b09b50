"""The ways in which a request to Discord fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

# What is left after discord.py has retried rate limits and server errors.
UNDELIVERED = (discord.HTTPException, aiohttp.ClientError, OSError)

UNKNOWN_MESSAGE = 10008
UNKNOWN_WEBHOOK = 10015
ALREADY_ANSWERED = 40060

log = logging.getLogger(__name__)


@contextmanager
def logged(attempt: str, level: int = logging.WARNING) -> Iterator[None]:
    """Carry on after a request that fails."""
    try:
        yield
    except UNDELIVERED as error:
        log.log(level, "Could not %s: %s", attempt, describe(error))


def code_of(error: BaseException) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None


def is_rejection(error: BaseException) -> bool:
    """Whether Discord objects to the message itself, wherever it might be sent."""
    return isinstance(error, discord.HTTPException) and error.status in (400, 413)


def is_lasting(error: BaseException) -> bool:
    """Whether trying again later would be no use."""
    return isinstance(error, discord.Forbidden | discord.NotFound) or is_rejection(error)


def describe(error: BaseException) -> str:
    """For the log. aiohttp's own messages can quote a URL, and so a token."""
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
