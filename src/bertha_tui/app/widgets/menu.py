"""An `OptionList` whose options have a key, an explanation and something to run."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial

from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from bertha_tui.app.spans import Line, Span, Target, fit, fitted, gap, spread, width_of, wrapped
from bertha_tui.app.state import AppState
from bertha_tui.app.widgets.art import TargetClicked, target_in
from bertha_tui.terminal.width import text_width


class Density(IntEnum):
    """How a menu uses a tall window: a blank line between items, and then each one's `about`."""

    TIGHT = 0
    AIRY = 1
    EXPLAINED = 2


@dataclass(frozen=True)
class MenuItem:
    """Something to choose. Its `id` says what it means, so the cursor stays as others move."""

    id: Hashable
    label: str
    run: Callable[[], Awaitable[object]] = field(compare=False)
    key: str = ""
    about: str = ""
    # A word or two at the right, and sentences below.
    aside: Span | None = None
    details: tuple[str, ...] = ()
    dimmed: bool = False
    # For a setting: a word for each value, and the word for the one that it has.
    words: tuple[str, ...] = ()
    word: str = ""


class ItemTarget(Target, frozen=True):
    """An item of a menu, and for a setting perhaps the index of one of its values."""

    id: Hashable
    value: int | None = None


class Menu(OptionList, can_focus=False):
    """The screen moves the highlight, since one cursor goes through all of its menus.

    `list_items` is asked again after each change. `empty` is shown when it gives none.
    """

    def __init__(
        self,
        state: AppState,
        list_items: Callable[[], Sequence[MenuItem]],
        title: str = "",
        *,
        empty: str = "",
        classes: str = "box",
    ) -> None:
        super().__init__(classes=classes)
        self.border_title = Content(title) if title else None
        self.list_items, self.empty = list_items, empty
        self.items: list[MenuItem] = []
        self._state = state
        self._shown: tuple[list[MenuItem], Density] | None = None

    def show_items(self, density: Density, cursor: Hashable) -> None:
        if self._shown != (self.items, density):
            self._shown = self.items, density
            drawings = self._drawings(self.items, density)
            self.set_options(
                Option(_ItemVisual(self._state, draw, partial(self._is_highlighted, index)))
                for index, draw in enumerate(drawings)
            )
        self.highlighted = next((n for n, item in enumerate(self.items) if item.id == cursor), None)

    def _is_highlighted(self, index: int) -> bool:
        return self.highlighted == index

    def rows_needed(self, width: int, density: Density) -> int:
        return sum(len(draw(width)) for draw in self._drawings(self.items, density))

    @property
    def lines(self) -> list[Line]:
        """The lines as they are shown, with what a click on each part means."""
        visuals = [each.prompt for each in self.options if isinstance(each.prompt, _ItemVisual)]
        return [line for visual in visuals for line in visual.lines_for(self.size.width)]

    def _drawings(
        self, items: Sequence[MenuItem], density: Density
    ) -> list[Callable[[int], list[Line]]]:
        if not items:
            return [partial(wrapped, self.empty, role="panel.dim")]
        keys = max(text_width(item.key) for item in items)
        labels = max((text_width(item.label) for item in items if item.word), default=0)
        return [
            partial(_item_lines, item, keys, labels, density, item is items[0]) for item in items
        ]

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # A setting's row has a target for each of its values.
        if target := target_in(self.lines, *(event.screen_offset - self.content_region.offset)):
            self.post_message(TargetClicked(target))


class _ItemVisual(Visual):
    """An option's prompt, laid out for the list's width."""

    def __init__(
        self, state: AppState, draw: Callable[[int], list[Line]], is_highlighted: Callable[[], bool]
    ) -> None:
        self._state, self._draw, self._is_highlighted = state, draw, is_highlighted
        self._by_width: dict[int, list[Line]] = {}

    def lines_for(self, width: int) -> list[Line]:
        if width not in self._by_width:
            self._by_width = {width: self._draw(width)}
        return self._by_width[width]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return container_width

    def get_height(self, rules: RulesMap, width: int) -> int:
        return len(self.lines_for(width))

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        """A pointer marks the highlight too, for those who see no colour."""
        palette, strips, pointer = self._state.palette, [], "▶"
        for line in self.lines_for(width):
            if line and self._is_highlighted():
                text = pointer + "".join(span.text for span in line)[1:]
                segments, pointer = [Segment(text, style.rich_style)], " "
            else:
                filled = fitted(line, width, "panel")
                segments = [Segment(text, palette[role]) for text, role, _ in filled]
            strips.append(Strip(segments, width))
        return strips


def _item_lines(
    item: MenuItem, keys: int, labels: int, density: Density, is_first: bool, width: int
) -> list[Line]:
    """`keys` and `labels` are the widths of those columns in the whole menu."""
    start = [gap(2, "panel")]
    if keys:
        start.append(Span(fit(item.key, keys + 1), "panel.dim" if item.dimmed else "panel.gold"))
    indent = width_of(start)
    label = Span(item.label, "panel.dim" if item.dimmed else "panel.strong")
    if item.word:
        room = min(labels, width - indent - text_width(item.word) - 5)
        start.append(label._replace(text=fit(item.label, room) + " "))
        lines = [start + _values(item, width - width_of(start))]
    elif item.aside:
        aside = item.aside._replace(text=f" {item.aside.text}")
        lines = [spread([*start, label], [aside], width, "panel")]
    else:
        first, *rest = wrapped(item.label, width - indent, label.role)
        lines = [start + first, *([gap(indent, "panel"), *line] for line in rest)]
    is_explained = density == Density.EXPLAINED and item.about
    for detail in item.details or ((item.about,) if is_explained else ()):
        below = wrapped(detail, width - indent, "panel.dim")
        lines += [[gap(indent, "panel"), *line] for line in below]
    whole = ItemTarget(item.id)
    lines = [
        [Span(text, role, target or whole) for text, role, target in fitted(line, width, "panel")]
        for line in lines
    ]
    blank: list[Line] = [[]] if density else []
    return [*(blank if is_first else []), *lines, *blank]


def _values(item: MenuItem, width: int) -> Line:
    """Every value of a setting where they all fit, or else just the one that is set."""
    spans = [
        Span(f"‹ {word} ›", "panel.good", ItemTarget(item.id, index))
        if word == item.word
        else Span(f"  {word}  ", "panel.dim", ItemTarget(item.id, index))
        for index, word in enumerate(item.words)
    ]
    if item.word in item.words and width_of(spans) <= width:
        return spans
    return [Span(f"‹ {item.word} ›", "panel.good")]
