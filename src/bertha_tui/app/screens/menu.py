"""Everything that can be done, so that no key has to be remembered. Typing finds a row."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import product
from string import ascii_lowercase
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Input, Label

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.page import MOVING, ModalPage, columns
from bertha_tui.app.spans import Span
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.bars import key_name
from bertha_tui.app.widgets.line import LineInput
from bertha_tui.app.widgets.menu import Density, Menu, MenuItem

_SECTIONS = {
    "lobby": "Play",
    "table": "At the table",
    "screen": "Show",
    "turn": "Your turn",
    "cards": "Your cards",
    "you": "You",
}
_LONGEST_SEARCH = 30
_NARROWEST_COLUMN, _WIDEST_COLUMN = 39, 48


class MenuEntry(NamedTuple):
    section: str
    label: str
    run: Callable[[], Awaitable[None]]
    binding: Binding | None = None
    about: str = ""
    enabled: bool = True


def short_codes(labels: Sequence[str]) -> list[str]:
    """Two letters for each label, all different, and from the label itself where they can be."""
    words = [re.findall("[a-z]+", label.lower()) for label in labels]
    ways: list[Callable[[list[str]], Sequence[str]]] = [
        lambda each: [word[:2] for word in each[:1]],
        lambda each: [word[:2] for word in each if len(word) > 3],
        lambda each: [each[0][0] + word[0] for word in each[1:]],
        lambda each: ["".join(pair) for pair in product("".join(each), repeat=2)],
        lambda each: ["".join(pair) for pair in product(ascii_lowercase, repeat=2)],
    ]
    codes = [""] * len(labels)
    for way, index in product(ways, range(len(labels))):
        if not codes[index]:
            free = (code for code in way(words[index]) if len(code) == 2 and code not in codes)
            codes[index] = next(free, "")
    return codes


class SearchInput(LineInput):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Until something has been typed, the keys that would move in the line move in the list."""
        return bool(self.value) and super().check_action(action, parameters)


class MenuScreen(ModalPage, inherit_bindings=False):
    """The entries are those of the moment when it opened. The client refuses one that is stale."""

    TITLE = "Menu"
    MOST_DENSITY = Density.AIRY
    BINDINGS: ClassVar[Bindings] = [
        *MOVING,
        Binding("enter", "choose", "choose"),
        Binding("escape", "back", "back"),
        Binding("tab", "close", show=False),
    ]

    def __init__(self, state: AppState, entries: list[MenuEntry]) -> None:
        super().__init__(state)
        self.add_class("-typing")
        self._search = SearchInput(state, _LONGEST_SEARCH)
        order = list(_SECTIONS)
        self._entries = sorted(entries, key=lambda entry: order.index(entry.section))
        self._codes = short_codes([entry.label for entry in self._entries])

    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        yield Horizontal(Label("Find:"), self._search, classes="typing-bar")

    def on_mount(self) -> None:  # type: ignore[override]
        self.set_focus(self._search, scroll_visible=False)

    def compose_content(self) -> ComposeResult:
        """The sections in their order, in columns of about one height."""
        count = max(1, min(3, (self.window.width - 1) // _NARROWEST_COLUMN))
        sizes = Counter(entry.section for entry in self._entries)
        whole, above = sizes.total() + 2 * len(sizes), 0
        stacks: dict[int, list[Menu]] = {}
        for section, size in sizes.items():
            menu = Menu(self.state, partial(self._items, section), _SECTIONS[section])
            stacks.setdefault(int(count * (above + 1 + size / 2) / whole), []).append(menu)
            above += size + 2
        self.content.styles.max_width = _WIDEST_COLUMN * len(stacks)
        yield columns(*stacks.values())

    def _matches(self) -> list[int]:
        """The rows that fit what has been typed, the best first."""
        typed, ranked = self._search.value.strip().casefold(), []
        for index, entry in enumerate(self._entries):
            label = entry.label.casefold()
            fits = [self._codes[index] == typed, label.startswith(typed), f" {typed}" in label]
            fits.append(len(typed) > 2 and typed in label)
            if any(fits) or (len(typed) > 3 and f" {typed}" in entry.about.casefold()):
                ranked.append(([not each for each in fits], index))
        return [index for _, index in sorted(ranked)]

    def _items(self, section: str) -> list[MenuItem]:
        matches = self._matches()
        indices = [n for n, entry in enumerate(self._entries) if entry.section == section]
        return [self._item(index, index in matches) for index in indices]

    def first_item(self) -> MenuItem:
        """On your turn, a move. Otherwise the first thing that can be done."""
        usable = [item for item in self.items if not item.dimmed]
        moves = [n for n, entry in enumerate(self._entries) if entry.section == "turn"]
        return next((item for item in usable if item.id in moves), (usable or self.items)[0])

    def _item(self, index: int, is_match: bool) -> MenuItem:
        entry = self._entries[index]
        return MenuItem(
            index,
            entry.label,
            partial(self._run, entry),
            self._codes[index] if is_match else "  ",
            entry.about,
            Span(key_name(entry.binding), "panel.dim") if entry.binding else None,
            dimmed=not (is_match and entry.enabled),
        )

    def prompt(self) -> Sentence:
        if not self._matches():
            return Sentence("Nothing here has those letters. Arrows and Enter work too.", "alarm")
        about = self.item.about if self.item else ""
        return Sentence(about or "Type to find, or use the arrows. Enter chooses.", "strong")

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._search.value.strip() and (matches := self._matches()):
            self.point_at(matches[0])

    def action_move(self, by: int) -> None:
        matches = sorted(self._matches())
        if self._search.value.strip() and matches:
            place = matches.index(self.cursor) + by if self.cursor in matches else 0
            self.point_at(matches[place % len(matches)])
            return
        self._search.clear()
        super().action_move(by)

    async def action_choose(self) -> None:
        await self.close_if_stale()
        if not self._matches():
            raise Refusal("no_row", "Nothing here has those letters, so nothing was done.")
        await super().action_choose()

    async def action_back(self) -> None:
        await self.escape_from_line(partial(MenuScreen, self.state, self._entries))

    async def _run(self, entry: MenuEntry) -> None:
        await self.close_if_stale()
        await self.app.pop_screen()
        await entry.run()
