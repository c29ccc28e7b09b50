"""The stand-ins for Discord are as strict as the other tests assume."""

import asyncio
import time

import aiohttp

from tests.support.hidden_channels import HIDDEN_NAME
from tests.support.loopback import TOKEN, FakeDiscord, Network


async def test_nothing_is_heard_from_a_hidden_channel_until_the_bot_is_let_in(server):
    heard = []
    server.env.backend.subscribers.append(lambda _event, data: heard.append(data.get("content")))
    den = await server.private_channel("den", server.gm)
    thread = server.env.backend.create_thread(server.channel.id, "psst", server.gm.id, type=12)
    await server.gm.at(den).say("unheard")
    server.env.backend.create_message(thread.id, server.gm.id, "unheard")
    assert server.client.get_channel(den.id).name == HIDDEN_NAME
    assert server.client.get_channel(thread.id) is None
    await server.allow(den, view_channel=True)
    await server.gm.at(den).say("heard")
    assert server.client.get_channel(den.id).name == "den"
    assert "heard" in heard
    assert "unheard" not in heard


async def test_the_global_limit_spares_interactions_and_an_upload_takes_its_time():
    signed = {"Authorization": f"Bot {TOKEN}"}
    async with FakeDiscord(Network.home()) as discord, aiohttp.ClientSession(headers=signed) as web:

        async def status(method, path, **body):
            url = f"http://127.0.0.1:{discord.port}/api/v10{path}"
            async with web.request(method, url, **body) as response:
                return response.status

        statuses = await asyncio.gather(*(status("GET", "/users/@me") for _ in range(60)))
        assert statuses.count(429) == discord.network.rate_limited == 10
        upload = aiohttp.FormData({"payload_json": "{}"})
        upload.add_field("files[0]", bytes(250_000), filename="map.png")
        began = time.monotonic()
        assert await status("POST", "/interactions/1/token/callback", data=upload) == 404
        assert time.monotonic() - began >= 0.29
