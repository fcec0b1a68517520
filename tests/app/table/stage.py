"""A widget alone on a real app and driver, with its output read through pyte."""

import asyncio
from contextlib import asynccontextmanager

import pyte

from bertha_core.hub.limits import Limits
from bertha_core.hub.players.auth import Visitor
from bertha_tui.app.palette import palette
from bertha_tui.terminal.internals import BareScreen, HostedApp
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
        super().__init__(self.wire, look)

    async def on_mount(self):
        await self.push_screen(BareScreen())
        await self.screen.mount(self.widget)
        self.present(self.screen)
        self.shown.set()

    def write(self, data):
        self.frames.append(data)
        self.stream.feed(data)
        self.wrote.set()

    def backlog(self):
        return 0

    def set_reading(self, reading):
        pass

    def show(self, scene):
        """Draw a scene, and give the bytes that it took."""
        before = len(self.frames)
        with self._context():
            self.widget.show(scene, palette("dark", self.look.colour, False))
            self.driver.flush()
        return b"".join(self.frames[before:])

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
