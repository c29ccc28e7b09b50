"""A first login with no gateway: is the token good, and what does the portal allow?

A client's intents cannot change once it is made, so this comes before the real one.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from email.utils import parsedate_to_datetime

import aiohttp
import discord
from pydantic import SecretStr

from bot.core.setup_errors import SetupError, TokenRejected, Unreachable
from bot.discord_ui.client import PERMISSIONS
from bot.hosting.application import Application, Logins

_PATIENCE_SECONDS = 20
_TOKEN_REFUSED = 4004
_CLOSE_CODES = {
    4010: "Discord refused the shards. Check `shard_count` and `shard_ids`.",
    4011: "Discord wants more shards for this many servers. Raise `shard_count`, or leave it out.",
}

# The bot never joins a voice channel, so advice on voice libraries would only mislead.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


async def look_up(token: SecretStr) -> Application:
    async with _logged_in(token) as (client, clock_error):
        logins = await logins_of(client)
    info, flags = client.application, client.application_flags
    assert info is not None  # loaded by the login
    return Application(
        id=info.id,
        name=info.name,
        reads_chat=flags.gateway_message_content or flags.gateway_message_content_limited,
        has_endpoint=bool(info.interactions_endpoint_url),
        logins=logins,
        invite=discord.utils.oauth_url(info.id, permissions=PERMISSIONS),
        clock_error=clock_error,
    )


async def time_at_discord(token: SecretStr) -> float:
    async with _logged_in(token) as (_client, clock_error):
        return time.time() - clock_error


@asynccontextmanager
async def _logged_in(token: SecretStr) -> AsyncIterator[tuple[discord.AutoShardedClient, float]]:
    """A client, and how far this machine's clock is ahead of the time on Discord's answer."""
    errors = [0.0]

    async def note_time(_session: object, _: object, end: aiohttp.TraceRequestEndParams) -> None:
        with suppress(KeyError, ValueError):
            theirs = parsedate_to_datetime(end.response.headers["Date"])
            errors.append(time.time() - theirs.timestamp())

    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(note_time)
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True), http_trace=trace)
    with explained():
        async with asyncio.timeout(_PATIENCE_SECONDS), client:
            await client.login(token.get_secret_value())
            yield client, errors[-1]


async def logins_of(client: discord.AutoShardedClient) -> Logins:
    limits = await client.fetch_session_start_limits()
    return Logins(limits.total, limits.remaining, limits.reset_after / 1000)


@contextmanager
def explained() -> Iterator[None]:
    """Turn each way of failing to connect into one line."""
    try:
        yield
    except discord.LoginFailure:
        raise TokenRejected from None
    except discord.PrivilegedIntentsRequired:
        raise Unreachable(
            "Message Content Intent has just been switched off. Start again to run without it."
        ) from None
    except discord.ConnectionClosed as error:
        if error.code == _TOKEN_REFUSED:
            raise TokenRejected from None
        if error.code in _CLOSE_CODES:
            raise SetupError(_CLOSE_CODES[error.code]) from None
        raise Unreachable(f"Discord closed the connection with code {error.code}.") from None
    except discord.HTTPException as error:
        raise Unreachable(f"Discord answered with error {error.status}. Try again later.") from None
    except aiohttp.ClientConnectorCertificateError as error:
        why = getattr(error.certificate_error, "verify_message", error.certificate_error)
        raise Unreachable(
            f"This Python cannot verify Discord's certificate ({why}). On macOS, run"
            " “Install Certificates.command” in Python's folder under Applications. Elsewhere,"
            " install ca-certificates, and check the machine's clock."
        ) from None
    except (aiohttp.ClientError, OSError) as error:
        why = getattr(error, "strerror", None) or str(error) or "no answer in time"
        raise Unreachable(f"Cannot reach Discord ({why}). Check the network.") from None
