"""The WebSocket: a client gets the newest frame each time that it asks for one."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field

from starlette.websockets import WebSocket, WebSocketDisconnect

from fly_core.support.errors import InputError
from flylock.viewer.stage import Stage

NEXT = "next"
MOST_CLIENTS = 32
MESSAGE_BYTES = 4096
MESSAGES_PER_SECOND = 20
BURST = 40
REFUSED = 1008
TOO_MANY = 1013


@dataclass(eq=False)
class _Client:
    socket: WebSocket
    has_asked: asyncio.Event = field(default_factory=asyncio.Event)
    news: asyncio.Event = field(default_factory=asyncio.Event)
    heard: int = 0


class Clients:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.connected = set[_Client]()

    def wake(self) -> None:
        for client in self.connected:
            client.news.set()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        code = TOO_MANY
        reason = f"there are {MOST_CLIENTS} visitors already"
        if len(self.connected) < MOST_CLIENTS:
            self.connected.add(client := _Client(socket))
            client.has_asked.set()
            sending = asyncio.create_task(self._send(client))
            try:
                code, reason = await self._listen(client)
            finally:
                sending.cancel()
                self.connected.discard(client)
                self._stage.leave(client)
        with suppress(RuntimeError, WebSocketDisconnect):  # it may be gone already
            await socket.close(code, reason.encode("ascii", "replace").decode()[:120])

    async def _send(self, client: _Client) -> None:
        sent = None
        with suppress(RuntimeError, WebSocketDisconnect):
            while await client.has_asked.wait():
                self._stage.note(client, waiting=True)
                while self._stage.edition == sent:
                    client.news.clear()
                    await client.news.wait()
                sent, frame = self._stage.newest(client.heard)
                client.has_asked.clear()
                self._stage.note(client, waiting=False)
                await client.socket.send_bytes(frame)

    async def _listen(self, client: _Client) -> tuple[int, str]:
        """Obey a client's messages until there is a reason to close, and return its code and words.

        Messages are limited by the second, but asking for a frame is free once for each frame.
        """
        allowance = float(BURST)
        then = time.monotonic()
        while (message := await client.socket.receive())["type"] == "websocket.receive":
            text = message.get("text") or ""
            if text == NEXT and not client.has_asked.is_set():
                client.has_asked.set()
                continue
            allowance = min(allowance + MESSAGES_PER_SECOND * (time.monotonic() - then), BURST) - 1
            then = time.monotonic()
            if allowance < 0:
                return REFUSED, f"more than {MESSAGES_PER_SECOND} messages a second"
            try:
                if text != NEXT:
                    self._stage.obey(text)
                    client.heard += 1
            except InputError as error:
                return REFUSED, str(error)
        return 1000, ""
