"""Every use of Textual's private names. Textual expects a process to itself; here it shares one.

This is why Textual's version is pinned. tests/terminal/test_internals.py guards the measures.
"""

import asyncio
from collections.abc import Iterable
from contextlib import nullcontext
from itertools import chain
from typing import Any, ClassVar, cast
from weakref import WeakSet

import textual.app
import textual.strip
from textual import events
from textual._compositor import LayoutUpdate
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from bertha_tui.terminal.driver import ConnectionDriver
from bertha_tui.terminal.look import Look
from bertha_tui.terminal.painter import Painter
from bertha_tui.transport.connection import Connection


class _NoCache(dict[object, object]):
    def __setitem__(self, key: object, value: object) -> None:
        pass


_NO_CACHE = _NoCache()
# Tasks that an app or a screen cancels as it closes may still look at it for a moment afterwards.
_WINDING_DOWN_SECONDS = 0.1

# Each Strip makes seven caches and stores itself in one: cycles that the collector pauses for.
vars(textual.strip)["FIFOCache"] = lambda size: _NO_CACHE
# Each app would swap the process's stdout and stderr, and apps do not end in reverse order.
vars(textual.app).update(redirect_stdout=nullcontext, redirect_stderr=nullcontext)


def dismantle_soon(closed: Iterable[object]) -> None:
    """Break the cycles in these parts, which only a long pause of the collector would free."""

    def dismantle() -> None:
        for part in closed:
            vars(part).clear()

    asyncio.get_running_loop().call_later(_WINDING_DOWN_SECONDS, dismantle)


class StillWidget(Widget, inherit_css=False, inherit_bindings=False):
    """A widget that is only drawn. It takes no messages, so it needs no task to start and stop.

    Textual draws it when its screen is presented. After that it hands its own changes to the
    painter, since Textual would render their whole rows, and only at its next frame.
    """

    # Where it was last presented. Empty while it is hidden.
    place = Region()

    @property
    def painter(self) -> Painter | None:
        """None unless the widget is in sight."""
        app = cast(HostedApp, self.app)
        return app.driver.painter if self.place and app.front is self.parent else None

    def flush(self) -> None:
        """Send what has been painted, for a change that no input or news has caused."""
        cast(HostedApp, self.app).driver.flush()

    def _start_messages(self) -> None:
        self._is_mounted = True
        self._mounted_event.set()

    def post_message(self, message: Message) -> bool:
        return False

    def _size_updated(self, size: Size, *args: Any, **kwargs: Any) -> bool:
        self._size = size
        return False


class BareScreen(Screen[None], inherit_css=False, inherit_bindings=False):
    """A screen that is laid out only when it is presented, not nine times as its app starts."""

    AUTO_FOCUS = ""

    def _on_screen_resume(self, event: events.ScreenResume) -> None:
        event.prevent_default()

    async def _on_idle(self, event: events.Idle) -> None:
        event.prevent_default()  # It would start the frame timer, to draw all of it once more.

    def _refresh_layout(self, size: Size | None = None, scroll: bool = False) -> None:
        pass


class HostedApp(textual.app.App[None], inherit_css=False, inherit_bindings=False):
    """An app that draws on a Connection and touches nothing of the server's own."""

    ENABLE_COMMAND_PALETTE = False  # Its Screenshot would write a file on the server.
    ALLOW_SELECT = False

    _parsed_css: ClassVar[LRUCache[Any, Any]] = LRUCache(64)

    def __init__(self, connection: Connection, look: Look) -> None:
        super().__init__()
        self.driver = ConnectionDriver(self, connection, look, self._handle_exception)
        self.fault: Exception | None = None
        self.front: Screen[Any] | None = None
        self._parts: WeakSet[Widget] = WeakSet()
        self._filters.clear()  # They follow the server's NO_COLOR, not the client's.
        self._disable_tooltips = self._disable_notifications = True
        self.stylesheet._parse_cache = self._parsed_css

    def get_default_screen(self) -> Screen[None]:
        return BareScreen()

    def get_css_variables(self) -> dict[str, str]:
        return {}  # Working out a theme's colours is slow, and the stylesheet uses none.

    @property
    def size(self) -> Size:
        return self.driver.size

    async def serve(self) -> None:
        """As `run_async`, which on Python 3.12 and later makes every task of the loop eager."""
        self._loop = asyncio.get_running_loop()
        with self._context():
            try:
                await self._process_messages()
            finally:
                self.front = None
                await asyncio.shield(self._shutdown())
        dismantle_soon([*self._parts, self.animator, self])
        if self.fault:
            raise self.fault

    def _register_child(self, parent: Any, child: Widget, before: Any, after: Any) -> None:
        self._parts.add(child)
        super()._register_child(parent, child, before, after)

    def present(self, screen: Screen[Any]) -> None:
        """Lay a screen out and draw all of it at once. No other is drawn, so nothing flickers."""
        self.front = screen
        screen._compositor.clear()  # A cycle would keep the last layout, and all its widgets.
        screen._compositor._dirty_regions.add(self.size.region)
        screen._clear_arrangement_cache()
        Screen._refresh_layout(screen, self.size)
        screen._compositor._full_map_invalidated = False  # Or a widget's region lays it out again.
        for widget in screen.children:
            if isinstance(widget, StillWidget):
                widget.place = widget.region

    def _build_driver(self, *args: Any, **kwargs: Any) -> ConnectionDriver:
        self._driver = self.driver
        return self.driver

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print a traceback with its locals, and they hold cards."""
        self.fault = self.fault or error
        self._close_messages_no_wait()

    def _display(self, screen: Screen[Any], renderable: object) -> None:
        if screen is self.front and isinstance(renderable, LayoutUpdate):
            for y, strips in enumerate(renderable.strips):
                self.driver.painter.put(0, y, chain.from_iterable(strips))
