"""The base of a Textual app that shares its process with a server and with other apps.

Textual expects a process to itself. Each thing that it would change or read is put right here,
through its public names, and tests/terminal/test_hosted.py has a test for each.
"""

import asyncio
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any, cast

from rich.console import Console, RenderableType
from textual import events
from textual.app import App
from textual.css.stylesheet import Stylesheet
from textual.driver import Driver
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES

from bertha_tui.terminal.driver import ConnectionDriver
from bertha_tui.terminal.look import Look
from bertha_tui.transport.connection import Connection

# Textual draws in every colour, whatever the server's terminal has. The painter rounds them.
_CONSOLE = Console(color_system="truecolor", quiet=True, highlight=False, emoji=False)


@cache
def _stock_variables() -> dict[str, str]:
    """Those that the stock widgets' own styles refer to."""
    return BUILTIN_THEMES["textual-dark"].to_color_system().generate()


@cache
def _shared_stylesheet(app: type, variables: frozenset[tuple[str, str]]) -> Stylesheet:
    """Parsing takes longer than the rest of connecting, so apps that look alike share the work."""
    return Stylesheet(variables=dict(variables))


class HostedApp(App[None], inherit_bindings=False):
    """An app that draws on a Connection and touches nothing of the server's own."""

    ENABLE_COMMAND_PALETTE = False  # Its Screenshot would write a file on the server.
    ALLOW_SELECT = False

    def __init__(self, connection: Connection, look: Look, variables: dict[str, str]) -> None:
        """`variables` are for the stylesheet."""
        self._own_variables = variables
        super().__init__(ansi_color=True)
        self.driver = ConnectionDriver(self, connection, look, self.fail)
        self.driver_class = cast(type[Driver], lambda *args, **kwargs: self.driver)
        # Textual would print a traceback with its locals, and they hold cards.
        self.console = self.error_console = _CONSOLE
        self.animation_level = "none"
        self.stylesheet = self._stylesheet_for_variables()
        self.is_closing = False
        self._fault: BaseException | None = None

    async def serve(self) -> None:
        """Run until the app exits, and raise any fault that ended it."""
        self._task_factory = asyncio.get_running_loop().get_task_factory()
        self._streams = sys.stdout, sys.stderr
        await self.run_async(size=self.driver.size)
        if self._fault or self.return_code:
            raise self._fault or RuntimeError("Textual stopped the app")

    async def on_event(self, event: events.Event) -> None:
        """Undo what Textual has just done to the process, before any other task can see it."""
        if isinstance(event, events.Load):  # From Python 3.12, it makes every task eager.
            asyncio.get_running_loop().set_task_factory(self._task_factory)
        elif isinstance(event, events.Compose):  # It captures all that is printed.
            sys.stdout, sys.stderr = self._streams
        await super().on_event(event)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return []  # They follow the server's NO_COLOR, not the client's.

    def get_css_variables(self) -> dict[str, str]:
        return _stock_variables() | self._own_variables

    def set_css_variables(self, variables: dict[str, str]) -> None:
        if variables != self._own_variables:
            self._own_variables, sources = variables, self.stylesheet.source
            self.stylesheet = self._stylesheet_for_variables()
            self.stylesheet.source.update(sources)
            self.refresh_css(animate=False)

    def _stylesheet_for_variables(self) -> Stylesheet:
        return _shared_stylesheet(type(self), frozenset(self.get_css_variables().items()))

    def copy_to_clipboard(self, text: str) -> None:
        self.driver.copy(text)

    def exit(self, *args: Any, **kwargs: Any) -> None:
        self.is_closing = True
        super().exit(*args, **kwargs)

    def fail(self, error: BaseException) -> None:
        """Close the app, and have `serve` raise this."""
        self._fault = self._fault or error
        self.exit()

    def bell(self) -> None:
        """Textual rings when it has caught a fault, and has no other public way to hand it over."""
        if self.return_code:
            self._fault = self._fault or sys.exception()

    def panic(self, *renderables: RenderableType) -> None:
        self._fault = self._fault or sys.exception()
        super().panic(*renderables)

    async def wait_until_idle(self) -> None:
        """Wait until the app and the screen in front have handled every message."""
        while True:
            while self._has_messages():
                await asyncio.sleep(0)
                if self.message_queue_size:
                    break
            handled = asyncio.Event()
            self.call_later(handled.set)  # An action may be waiting for the hub.
            await handled.wait()
            if not self._has_messages():
                return

    def _has_messages(self) -> bool:
        nodes = [self, *self.screen.walk_children(with_self=True)]
        return any(node.message_queue_size and node.is_running for node in nodes)

    async def wait_until_drawn(self) -> None:
        """Wait until Textual has no more to draw. A new layout can take it several frames."""
        frames = None
        while frames != self.driver.frames:
            frames = self.driver.frames
            await self.wait_until_idle()
            await self.screen.wait_for_refresh()
