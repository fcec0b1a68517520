"""The base of every screen."""

from functools import partial
from typing import ClassVar, Protocol, cast

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip

from bertha_core.client.outcomes import Outcome
from bertha_tui.app.controls import IN_HEADER, Command, Controls
from bertha_tui.app.gestures import Meanings
from bertha_tui.app.spans import Line, Target, centred, fitted, width_of, wrapped
from bertha_tui.app.state import AppState
from bertha_tui.app.typed_line import Caret
from bertha_tui.app.widgets.area import Area, target_in
from bertha_tui.app.widgets.bars import Footer, Header, Heading, Legend, Typing
from bertha_tui.terminal.internals import BareScreen, StillWidget

SMALLEST = Size(40, 20)


class Navigator(Protocol):
    """What a page needs of its app."""

    front: object

    async def open_page(self, page: "Page") -> None: ...
    async def close_page(self) -> None: ...
    async def show(self, outcome: Outcome) -> None: ...
    async def ask_to_leave(self) -> None: ...


class Page(Controls, BareScreen):
    """After each input and each piece of news, the page in front gets `follow`, then `update`."""

    TITLE_TEXT: ClassVar[str] = "Big Bertha"
    # Whether it is opened over another page.
    IS_COVER: ClassVar[bool] = True

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state, self.client = state, state.client
        self.room = SMALLEST
        self.place = state.client.place
        self.header, self.footer = Header(), Footer()

    @property
    def navigator(self) -> Navigator:
        return cast(Navigator, self.app)

    @property
    def cramped(self) -> bool:
        return self.room.width < SMALLEST.width or self.room.height < SMALLEST.height

    # A screen overrides those of these that it needs.

    @property
    def controls(self) -> Controls:
        """What has the keyboard."""
        return self

    @property
    def wants_mouse(self) -> bool:
        """False where there is text to copy: a terminal that reports the mouse will not select."""
        return True

    def stands(self) -> bool:
        """False once what the page is about has gone."""
        return self.client.place == self.place

    def heading(self) -> Heading:
        return Heading(self.TITLE_TEXT)

    def typing(self) -> Typing | None:
        """A line being typed in the footer."""
        return None

    def follow(self) -> None:
        """Keep up with the client."""

    def update_body(self) -> None:
        """Hand the widgets between the header and the footer what they are to show."""
        raise NotImplementedError

    def scroll_rows(self, rows: int) -> None:
        raise NotImplementedError

    def clear_message(self, command: Command) -> None:
        self.state.message = None

    def target_at(self, x: int, y: int) -> Target | None:
        return target_in(self._lines(), x, y)

    # The app calls these.

    def update(self) -> None:
        palette, hints = self.state.palette, self.controls.key_hints()
        in_words = self.state.look.symbols == "ascii"
        above = Legend(tuple(each for each in hints if each.group is IN_HEADER), in_words)
        below = Legend(tuple(each for each in hints if each.group is not IN_HEADER), in_words)
        self.header.show((self.heading(), above), palette)
        self.update_body()
        self.footer.show(self.typing() or below, palette)

    def redraw(self) -> None:
        if self is self.navigator.front:
            self.follow()
            self.update()
            self.header.flush()

    def fit(self, room: Size) -> None:
        self.room = room
        classes = set()
        if self.cramped:
            classes.add("-cramped")
        if room.width < 70 and room.height >= 24:
            classes.add("-upright")
        if classes != self.classes:
            self.set_classes(classes)

    def what_inputs_mean(self) -> Meanings:
        return Meanings(self.controls.meanings(), partial(target_in, self._lines()))

    def caret(self) -> tuple[int, int] | None:
        """The cell that is being typed in."""
        for y, line in enumerate(self._lines() if self.controls.line else ()):
            for index, span in enumerate(line):
                if isinstance(span.target, Caret):
                    return width_of(line[:index]), y
        return None

    def _lines(self) -> list[Line]:
        """The page as it is drawn now. The widgets lie one under another; the table is blank."""
        lines: list[Line] = []
        for widget in self.children:
            if isinstance(widget, Area):
                lines += widget.lines[: widget.place.height]
            elif isinstance(widget, StillWidget):
                lines += [[]] * widget.place.height
        return lines

    def render_lines(self, crop: Region) -> list[Strip]:
        """The widgets cover the page, unless the window is too small for them."""
        width, height = self.room
        lines = []
        if self.cramped:
            needed = f"{SMALLEST.width} by {SMALLEST.height}"
            text = f"Big Bertha needs a window of {needed}. This one is {width} by {height}."
            lines = [centred(line, width) for line in wrapped(text, width)]
        felt = self.state.palette["felt"]
        texts = ["".join(span.text for span in fitted(line, crop.width)) for line in lines]
        strips = [Strip([Segment(text, felt)], crop.width) for text in texts]
        strips += [Strip([Segment(" " * crop.width, felt)], crop.width)] * crop.bottom
        return strips[crop.y : crop.bottom]
