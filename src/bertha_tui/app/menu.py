"""The shape of every screen but the table: some text, and perhaps a list to choose from."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeVar

from rich.cells import cell_len
from textual.app import ComposeResult

from bertha_tui.app.page import Action, Page
from bertha_tui.app.spans import Line, Span, centred, fit, fitted
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Cue, Header, Heading, Hint, Keys, Prompt, Typing
from bertha_tui.app.widgets.sheet import Column, Sheet, column_width

_T = TypeVar("_T")
_NARROWEST = 46
_SCROLL = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(10**6), "end": 10**6}


class Item(NamedTuple):
    """Enter calls `run`. An item with `change` is a setting, which ← and → step through."""

    label: str
    run: Action | None = None
    key: str = ""
    value: str = ""
    change: Callable[[int], Awaitable[object]] | None = None
    about: str = ""


def cycled(choices: Sequence[_T], current: _T, step: int) -> _T:
    return choices[(choices.index(current) + step) % len(choices) if current in choices else 0]


class Menu(Page):
    HEADING = "Big Bertha"
    CENTRED = True

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.cursor = 0
        self.top = 0
        self._header, self._sheet, self._prompt, self._keys = Header(), Sheet(), Prompt(), Keys()

    def compose(self) -> ComposeResult:
        yield from (self._header, self._sheet, self._prompt, self._keys)

    # A screen overrides those of these that it needs.

    def heading(self) -> Heading:
        return Heading(self.HEADING)

    def above(self, width: int) -> list[Line]:
        return []

    def items(self) -> list[Item]:
        return []

    def below(self, width: int) -> list[Line]:
        return []

    def cue(self) -> str:
        items = self.items()
        return items[self.cursor].about if items else ""

    def hints(self) -> tuple[Hint, ...] | Typing:
        if not (items := self.items()):
            return Hint("esc", "back"), Hint("↑↓", "scroll")
        does = Hint("←→", "change") if items[self.cursor].change else Hint("enter", "choose")
        return Hint("↑↓", "move"), does, Hint("esc", "back")

    async def back(self) -> None:
        await self.navigator.close_page()

    async def press(self, key: str) -> None:
        items = self.items()
        self.cursor = min(self.cursor, max(0, len(items) - 1))
        direct = [n for n, item in enumerate(items) if key.lower() in (item.key, f"item:{n}")]
        if direct:
            self.cursor, key = direct[0], "enter"
        if key in ("escape", "q", "Q") or (key == "enter" and not items):
            await self.back()
        elif key in _SCROLL and not items:
            self.top = max(0, self._sheet.top + _SCROLL[key])
        elif key in ("up", "down"):
            self.cursor = (self.cursor + _SCROLL[key]) % len(items)
        elif key in _SCROLL:
            self.cursor = max(0, min(self.cursor + _SCROLL[key], len(items) - 1))
        elif items and key in ("enter", " ", "left", "right"):
            item = items[self.cursor]
            if item.change:
                await item.change(-1 if key == "left" else 1)
            elif item.run and key in ("enter", " "):
                await item.run()

    def update(self) -> None:
        width, palette, items = column_width(self.room.width), self.visit.palette, self.items()
        self.cursor = min(self.cursor, max(0, len(items) - 1))
        above = self.above(width)
        lines = [*above, *self._rows(items, width), *self.below(width)]
        column = Column(lines, self.top)
        if items:
            # At either end of the list, show what lies beyond it too.
            ends = {len(items) - 1: len(lines), 0: 0}
            column = Column(lines, ends.get(self.cursor, self._sheet.top), len(above) + self.cursor)
        self._header.show(self.heading(), palette)
        self._sheet.show(column, palette)
        self._prompt.show(self._cue(), palette)
        self._keys.show(self.legend(self.hints()), palette)

    def _cue(self) -> Cue:
        view = self.visit.view
        if self.visit.notice:
            return Cue(self.visit.notice, "alarm")
        if view and view.play and view.play.your_turn and not view.adjourned:
            return Cue("Your turn. Esc goes back to the table.", "turn")
        return Cue(self.cue(), "strong")

    def _rows(self, items: list[Item], width: int) -> list[Line]:
        keyed = any(item.key for item in items)
        labels = max((cell_len(item.label) for item in items if item.value), default=0)
        longest = max(
            (max(labels, cell_len(item.label)) + cell_len(item.value) for item in items), default=0
        )
        block = min(width, max(_NARROWEST, longest + 10))
        rows = []
        for index, item in enumerate(items):
            here, action = index == self.cursor, f"item:{index}"
            value = f"‹ {item.value} ›" if item.change and here else f"  {item.value}"
            row = [
                Span(f"{'▶' if here else ' '} ", "felt"),
                Span(f"{item.key:<2} " * keyed, "gold"),
                Span(fit(item.label, labels + 1) if item.value else item.label, "strong"),
                Span(value, "felt" if item.change else "dim"),
            ]
            row = [
                Span(text, "turn" if here else role, action) for text, role, _ in fitted(row, block)
            ]
            rows.append(centred(row, width) if self.CENTRED else row)
        return rows
