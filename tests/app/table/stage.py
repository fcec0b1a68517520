"""A widget alone on a real app and driver, with its output read through pyte."""

import asyncio
from contextlib import asynccontextmanager

import pyte

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.visitor import Visitor
from bertha_tui.app.palette import palette
from bertha_tui.terminal.hosted import HostedApp
from bertha_tui.transport.connection import Connection, Login


class Stage(HostedApp):
    CSS = "TableArea { height: 1fr; }"

    def __init__(self, widget, size, look):
        self.widget, self.look = widget, look
        self.terminal = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.terminal)
        self.frames = []
        self.shown, self.wrote = asyncio.Event(), asyncio.Event()
        self.wire = Connection(self, Login(Visitor("127.0.0.1", None), term="xterm"), Limits())
        self.wire.resize(*size)
        super().__init__(self.wire, look, {})

    def compose(self):
        yield self.widget

    def on_ready(self):
        self.shown.set()

    def write(self, data):
        self.frames.append(data)
        self.stream.feed(data)
        self.wrote.set()

    def backlog(self):
        return 0

    def set_reading(self, reading):
        pass

    async def do(self, change, *args):
        """Change the widget, and give the bytes that it took."""
        before, done = len(self.frames), asyncio.Event()
        self.call_later(change, *args)
        self.call_later(done.set)
        await done.wait()
        await self.wait_until_drawn()
        return b"".join(self.frames[before:])

    async def show(self, scene):
        return await self.do(self.widget.show, scene, palette("dark", self.look.colour, False))

    @property
    def cells(self):
        """What the terminal shows."""
        rows = (self.terminal.buffer[y] for y in range(self.terminal.lines))
        return [[row[x] for x in range(self.terminal.columns)] for row in rows]


@asynccontextmanager
async def staged(widget, size, look):
    stage = Stage(widget, size, look)
    serving = asyncio.create_task(stage.serve())
    await stage.shown.wait()
    try:
        yield stage
    finally:
        stage.exit()
        await serving
