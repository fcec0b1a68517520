"""The base of every screen."""

from collections.abc import Awaitable, Callable
from typing import Protocol, cast

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip

from bertha_tui.app.spans import centred, fitted, wrapped
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.area import Area
from bertha_tui.app.widgets.bars import Hint, Typing, spelled_out
from bertha_tui.terminal.internals import BareScreen, paint_now

SMALLEST = Size(40, 20)

Action = Callable[[], Awaitable[object]]


class Navigator(Protocol):
    """What a page needs of its app."""

    front: object

    async def open_page(self, page: "Page") -> None: ...
    async def close_page(self) -> None: ...


class Page(BareScreen):
    """The app calls `press` for each key, then `update`, which hands each area its data."""

    # Off where there is text to copy: a terminal that reports the mouse will not select.
    MOUSE = True

    def __init__(self, visit: Visit) -> None:
        super().__init__()
        self.visit = visit
        self.room = SMALLEST

    @property
    def navigator(self) -> Navigator:
        return cast(Navigator, self.app)

    @property
    def cramped(self) -> bool:
        return self.room.width < SMALLEST.width or self.room.height < SMALLEST.height

    async def load(self) -> None:
        """Fetch whatever the page needs from the hub."""

    async def press(self, key: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        """Only a line being typed takes a paste, so one can never play a card."""

    def follow(self) -> None:
        """Keep up with the table. The bottom page is asked even while others cover it."""

    def update(self) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        if self is self.navigator.front:
            self.update()
            paint_now(self)

    def fit(self, room: Size) -> None:
        self.room = width, height = room
        fits = {
            "-cramped": self.cramped,
            "-narrow": width < 80,
            "-short": height < 24 or (width < 80 and height < 26),
            "-roomy": width >= 114 and height >= 34,
            "-vast": width >= 180 and height >= 54,
            "-pane": width >= 150 and height >= 24,
        }
        if (classes := {name for name, holds in fits.items() if holds}) != self.classes:
            self.set_classes(classes)

    def legend(self, hints: tuple[Hint, ...] | Typing) -> tuple[Hint, ...] | Typing:
        is_ascii = self.visit.look.symbols == "ascii"
        return spelled_out(hints) if is_ascii and not isinstance(hints, Typing) else hints

    def action_at(self, x: int, y: int) -> str | None:
        for area in self.children:
            if isinstance(area, Area) and area.display and area.region.contains(x, y):
                return area.action_at(x - area.region.x, y - area.region.y)
        return None

    def render_lines(self, crop: Region) -> list[Strip]:
        """The areas cover the page, unless the window is too small for them."""
        width, height = self.room
        lines = []
        if self.cramped:
            needed = f"{SMALLEST.width} by {SMALLEST.height}"
            text = f"Big Bertha needs a window of {needed}. This one is {width} by {height}."
            lines = [centred(line, width) for line in wrapped(text, width)]
        felt = self.visit.palette["felt"]
        texts = ["".join(span.text for span in fitted(line, crop.width)) for line in lines]
        strips = [Strip([Segment(text, felt)], crop.width) for text in texts]
        strips += [Strip([Segment(" " * crop.width, felt)], crop.width)] * crop.bottom
        return strips[crop.y : crop.bottom]
