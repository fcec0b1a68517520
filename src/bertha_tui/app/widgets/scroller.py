"""The part of a screen that scrolls, and the sums that fit its content to the window."""

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, VerticalGroup
from textual.geometry import Size
from textual.widget import Widget

from bertha_tui.app.spans import Line, Span, centred
from bertha_tui.app.state import AppState
from bertha_tui.app.widgets.art import ActionTarget, Art
from bertha_tui.app.widgets.menu import Density, Menu

PAGE_ROWS = 10


class Scroller(Container):
    """It says "more below" in words, since a scrollbar is lost on a terminal with no colour."""

    def __init__(self, state: AppState, content: VerticalGroup) -> None:
        super().__init__()
        self._content = content
        self._above = Art(state, lambda width: _sign("▲ more above", -1, width), id="above")
        self._below = Art(state, lambda width: _sign("▼ more below", 1, width), id="below")

    def compose(self) -> ComposeResult:
        yield from (self._content, self._above, self._below)

    @property
    def top(self) -> int:
        return round(self.scroll_y)

    @property
    def in_sight(self) -> range:
        """The rows of the content that can be read."""
        top = self.top
        return range(top + (top > 0), top + self.size.height - (top < self.max_scroll_y))

    def scroll_to_row(self, top: int) -> None:
        self.scroll_to(y=top, animate=False, force=True, immediate=True)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._show_signs()

    def watch_virtual_size(self) -> None:
        self.call_later(self._show_signs)

    def on_resize(self, event: events.Resize) -> None:
        self._show_signs()

    def _show_signs(self) -> None:
        self._above.display = self.top > 0
        self._below.display = self.top < self.max_scroll_y


def _sign(words: str, way: int, width: int) -> list[Line]:
    return [centred([Span(words, "gold", ActionTarget(f"scroll({way * PAGE_ROWS})"))], width)]


def rows_needed(widget: Widget, width: int, density: Density) -> int:
    """How tall a widget would be with its menus at this density. It need not be laid out yet."""
    if not widget.display:
        return 0
    gutter = widget.styles.gutter
    width -= gutter.width
    if isinstance(widget, Menu):
        rows = widget.rows_needed(width, density)
    elif widget.has_class("columns"):
        rows = max(_column_heights(widget, width, density))
    elif widget.children:
        rows = sum(rows_needed(child, width, density) for child in widget.children)
    else:
        rows = widget.get_content_height(Size(width, 0), Size(width, 0), width)
    return rows + gutter.height


def level_columns(columns: Widget, width: int, density: Density) -> None:
    """Stretch the last box of each column, so that they all end on one line."""
    heights = _column_heights(columns, width, density)
    for column, height in zip(columns.children, heights, strict=True):
        last = column.children[-1]
        own = rows_needed(last, _column_width(columns, width), density)
        last.styles.min_height = own + max(heights) - height


def _column_heights(columns: Widget, width: int, density: Density) -> list[int]:
    return [rows_needed(each, _column_width(columns, width), density) for each in columns.children]


def _column_width(columns: Widget, width: int) -> int:
    return (width + 1) // len(columns.children) - 1
