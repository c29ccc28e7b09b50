"""Discord's gateway: sessions that can be identified, resumed, cut and invalidated, by shard."""

import asyncio
import json
import time
from contextlib import suppress
from enum import IntEnum

from aiohttp import web
from simcord.backend import serializers

MESSAGE_CONTENT = 1 << 15
DISALLOWED_INTENTS = 4014


class Op(IntEnum):
    DISPATCH = 0
    HEARTBEAT = 1
    IDENTIFY = 2
    RESUME = 6
    INVALID_SESSION = 9
    HELLO = 10
    HEARTBEAT_ACK = 11


class Connection:
    """One socket. Frames are queued, so that events can be sent without waiting."""

    def __init__(self, socket, transport, network):
        self.socket = socket
        self.transport = transport
        self._network = network
        self._frames = asyncio.Queue()

    def send(self, op, data=None):
        self.send_frame(json.dumps({"op": op, "d": data}))

    def send_frame(self, frame):
        self._frames.put_nowait((time.monotonic() + self._network.round_trip / 2, frame))

    async def pump(self):
        with suppress(ConnectionError):
            while True:
                arrives, frame = await self._frames.get()
                if (wait := arrives - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                await self.socket.send_str(frame)


class Session:
    """One shard's events since it identified, kept so that a resume can replay them."""

    def __init__(self, number, identify):
        self.id = str(number)
        self.shard = identify.get("shard", [0, 1])
        self.intents = identify["intents"]
        self.frames = []
        self.connection = None

    def covers(self, server):
        return (int(server) >> 22) % self.shard[1] == self.shard[0]


class Gateway:
    def __init__(self, discord):
        self._discord = discord
        self._backend = discord.backend
        self.sessions = {}  # by shard id
        self.identifies = 0
        self.resumes = 0
        self.refusals = 0  # how many of the next connections to turn away
        self._backend.subscribers.append(self.publish)

    def cut(self):
        """Drop every socket without a word. The sessions can be resumed."""
        for session in self.sessions.values():
            if session.connection:
                session.connection.transport.abort()
                session.connection = None

    def invalidate(self):
        """End every session. Events from now until the bot identifies again are lost."""
        for session in self.sessions.values():
            if session.connection:
                session.connection.send(Op.INVALID_SESSION, False)
        self.sessions = {}

    def publish(self, event, data):
        about_server = event in ("GUILD_CREATE", "GUILD_UPDATE", "GUILD_DELETE")
        server = data["id"] if about_server else data.get("guild_id", 0)
        for session in self.sessions.values():
            if session.covers(server):
                self._dispatch(session, event, data)

    async def serve(self, request):
        if self.refusals:
            self.refusals -= 1
            return web.Response(status=503)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        connection = Connection(socket, request.transport, self._discord.network)
        pump = asyncio.create_task(connection.pump())
        connection.send(Op.HELLO, {"heartbeat_interval": 41_250})
        try:
            async for message in socket:
                if message.type is web.WSMsgType.TEXT:
                    await self._receive(connection, **message.json())
        finally:
            pump.cancel()
            for session in self.sessions.values():
                if session.connection is connection:
                    session.connection = None
        return socket

    async def _receive(self, connection, op, d):
        if op == Op.HEARTBEAT:
            connection.send(Op.HEARTBEAT_ACK)
        elif op == Op.RESUME:
            self._resume(connection, d)
        elif op == Op.IDENTIFY:
            if d["intents"] & MESSAGE_CONTENT and not self._discord.content_intent:
                await connection.socket.close(code=DISALLOWED_INTENTS)
            else:
                self._identify(connection, d)

    def _identify(self, connection, identify):
        self.identifies += 1
        self._discord.logins["remaining"] -= 1
        session = Session(self.identifies, identify)
        session.connection = connection
        self.sessions[session.shard[0]] = session
        backend = self._backend
        servers = [server for server in self._discord.joined if session.covers(server)]
        ready = {
            "v": 10,
            "user": serializers.user_payload(backend.bot_user),
            "session_id": session.id,
            "resume_gateway_url": self._discord.gateway_url,
            "shard": session.shard,
            "guilds": [{"id": str(server), "unavailable": True} for server in servers],
            "application": {"id": str(backend.application_id), "flags": self._discord.flags},
        }
        self._dispatch(session, "READY", ready)
        for server in servers:
            if server not in self._discord.unavailable:
                payload = serializers.guild_create_payload(backend, backend.guilds[server])
                self._dispatch(session, "GUILD_CREATE", payload)

    def _resume(self, connection, resume):
        for session in self.sessions.values():
            if session.id == resume["session_id"]:
                self.resumes += 1
                for frame in session.frames[resume["seq"] :]:
                    connection.send_frame(frame)
                session.connection = connection
                self._dispatch(session, "RESUMED", {})
                return
        connection.send(Op.INVALID_SESSION, False)

    def _dispatch(self, session, event, data):
        if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and not session.intents & MESSAGE_CONTENT:
            data = {**data, "content": "", "embeds": [], "attachments": [], "components": []}
        frame = {"op": Op.DISPATCH, "t": event, "s": len(session.frames) + 1, "d": data}
        session.frames.append(self._discord.encode(frame))
        if session.connection:
            session.connection.send_frame(session.frames[-1])
