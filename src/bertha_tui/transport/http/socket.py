"""A WebSocket, as the wire under a Connection. Each message is one line."""

import asyncio
from collections import deque
from contextlib import suppress

import msgspec
from aiohttp import WSCloseCode, WSMsgType, web

from bertha_core.protocol.events import Farewell
from bertha_tui.transport.connection import Connection


class SocketWire:
    """Queues a Connection's output as messages, and feeds it those that arrive."""

    def __init__(self, socket: web.WebSocketResponse, transport: asyncio.Transport) -> None:
        self._socket, self._transport = socket, transport
        self._outgoing: deque[bytes] = deque()
        self._unsent = 0
        self._to_send = asyncio.Event()
        self._may_read = asyncio.Event()
        self._may_read.set()
        self._finished = False

    def write(self, data: bytes) -> None:
        self._outgoing += data.splitlines()
        self._unsent += len(data) - data.count(b"\n")
        self._to_send.set()

    def write_error(self, data: bytes) -> None:
        farewell = Farewell("refused", data.decode().strip())
        self.write(msgspec.json.encode(farewell) + b"\n")

    def backlog(self) -> int:
        if self._transport.is_closing():
            return 0
        return self._unsent + self._transport.get_write_buffer_size()

    def set_reading(self, reading: bool) -> None:
        if reading:
            self._may_read.set()
        else:
            self._may_read.clear()

    def finish(self, status: int) -> None:
        self._finished = True
        self._to_send.set()
        self._may_read.set()

    def abort(self) -> None:
        self._transport.abort()
        self.finish(1)

    async def carry(self, connection: Connection) -> None:
        """Pass messages both ways until either side has finished."""
        sending = asyncio.create_task(self._send())
        try:
            async for message in self._socket:
                if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                    break
                data = message.data.encode() if message.type == WSMsgType.TEXT else message.data
                connection.feed(data.replace(b"\n", b" ") + b"\n")
                await self._may_read.wait()
            if self._finished:
                await sending
        finally:
            sending.cancel()
            connection.lose()

    async def _send(self) -> None:
        with suppress(ConnectionError):
            while self._outgoing or not self._finished:
                if not self._outgoing:
                    self._to_send.clear()
                    await self._to_send.wait()
                    continue
                message = self._outgoing.popleft()
                await self._socket.send_frame(message, WSMsgType.TEXT)
                self._unsent -= len(message)
            await self._socket.close(code=WSCloseCode.GOING_AWAY)
        self._may_read.set()
