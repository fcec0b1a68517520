"""What lies between a client and the server: a relay on loopback that delays, holds or cuts."""

import asyncio
from contextlib import suppress


class Cable:
    """While `up` or `down` is cleared, what travels that way is held, and nobody is told.

    Every byte takes half of `round_trip` seconds, and a new connection a whole one, as TCP's does.
    """

    def __init__(self, server_port, port=0, round_trip=0.0):
        self.port, self.round_trip, self.refuses = port, round_trip, False
        self._server_port, self._tasks, self._writers = server_port, [], []
        self.reroute()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._accept, "127.0.0.1", self.port)
        self.port = self._listener.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def reroute(self):
        """New connections get through. Those that are held just now stay so."""
        self.up, self.down = asyncio.Event(), asyncio.Event()
        self.up.set()
        self.down.set()

    def go_dead(self):
        """As behind a locked screen: the connections look open, and nothing comes through them."""
        self.up.clear()
        self.down.clear()
        self.reroute()

    def cut(self):
        for task in self._tasks:
            task.cancel()
        while self._writers:
            self._writers.pop().transport.abort()

    def _accept(self, near_in, near_out):
        if self.refuses:
            near_out.transport.abort()
            return
        self._writers.append(near_out)
        self._tasks.append(asyncio.create_task(self._join(near_in, near_out, self.up, self.down)))

    async def _join(self, near_in, near_out, up, down):
        await asyncio.sleep(self.round_trip)
        try:
            far_in, far_out = await asyncio.open_connection("127.0.0.1", self._server_port)
        except ConnectionError:
            near_out.transport.abort()
            return
        self._writers.append(far_out)
        self._tasks.append(asyncio.create_task(self._carry(near_in, far_out, up)))
        # The server learns of a connection only with the client's first bytes.
        await asyncio.sleep(self.round_trip / 2)
        await self._carry(far_in, near_out, down)

    async def _carry(self, reader, writer, whole):
        later = asyncio.get_running_loop().call_later
        with suppress(ConnectionError):
            while data := await reader.read(65_536):
                await whole.wait()
                later(self.round_trip / 2, _write, writer, data)
                await writer.drain()
        await whole.wait()
        later(self.round_trip / 2, writer.close)


def _write(writer, data):
    if not writer.is_closing():
        writer.write(data)
