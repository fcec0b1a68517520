"""Everything that can be done, so that no key has to be remembered. Typing finds a row."""

import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from itertools import product
from string import ascii_lowercase
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from textual.binding import Binding

from bertha_core.client.action import Action
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.controls import Bindings, action_id, key_display
from bertha_tui.app.panels import Panel, Row, Spacing
from bertha_tui.app.screens.sheet_page import CHOOSE, MOVING, SheetPage
from bertha_tui.app.spans import Span
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import Note
from bertha_tui.app.typed_line import TypedLine
from bertha_tui.app.widgets.bars import Typing
from bertha_tui.terminal.keys import Key

if TYPE_CHECKING:
    from bertha_tui.app.screens.place import PlacePage

_SECTIONS = {
    "lobby": "Play",
    "table": "At the table",
    "screen": "Show",
    "turn": "Your turn",
    "cards": "Your cards",
    "you": "You",
}
_LONGEST_SEARCH = 30
_COLUMN_WIDTH = 39


class Entry(NamedTuple):
    section: str
    label: str
    run: Callable[[], Awaitable[None]]
    binding: Binding | None = None
    about: str = ""
    enabled: bool = True


def menu_entries(page: "PlacePage") -> list[Entry]:
    """Every action of the client's, then each binding with a tooltip that is the screen's own."""
    entries: list[Entry] = []
    actions = page.client.actions(page.cards_for("meld"))
    for id in dict.fromkeys(action.id for action in actions):
        alike = [action for action in actions if action.id == id]
        entries += _entries_for(page, alike)
    for binding in page.bindings():
        command = page.command_of(binding)
        is_own = binding.tooltip and not action_id(binding) and command.name not in page.NOT_IN_MENU
        if is_own:
            run = partial(page.perform, command)
            section = page.MENU_SECTIONS.get(command.name, "screen")
            entries.append(Entry(section, binding.tooltip, run, binding, "", command.enabled))
    places = {binding: place for place, binding in enumerate(page.bindings())}
    turn = [each for each in entries if each.section == "turn"]
    turn.sort(key=lambda each: places[each.binding] if each.binding else len(places))
    return [each for each in entries if each.section != "turn"] + turn


def _entries_for(page: "PlacePage", alike: list[Action]) -> Iterator[Entry]:
    """A move has one row whatever the cards allow, so that the rows keep their places."""
    first, binding = alike[0], page.binding_for(alike[0].id)
    legal = [action for action in alike if not action.why_not]
    if not legal or (first.section == "turn" and binding):
        label = binding.tooltip if binding and first.id != "discard" else first.label
        about = (legal[0].about or legal[0].label) if legal else first.why_not
        run = partial(page.action_do, first.id)
        yield Entry(first.section, label or first.label, run, binding, about or "", bool(legal))
        return
    for action in legal:
        yield Entry(action.section, action.label, partial(page.do, action), binding, action.about)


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


class MenuPage(SheetPage):
    """The rows are those of the moment when it opened. The client refuses one that is stale."""

    TITLE_TEXT = "Menu"
    WIDEST = 48
    MOST_SPACING = Spacing.AIRY
    BINDINGS: ClassVar[Bindings] = [
        *MOVING,
        CHOOSE,
        Binding("escape", "back", "back"),
        Binding("tab", "close", show=False),
    ]
    line: TypedLine

    def __init__(self, state: AppState, entries: list[Entry]) -> None:
        super().__init__(state)
        self.line = TypedLine(_LONGEST_SEARCH)
        order = list(_SECTIONS)
        self._entries = sorted(entries, key=lambda entry: order.index(entry.section))
        self._codes = short_codes([entry.label for entry in self._entries])

    def takes(self, key: Key) -> bool:
        """Until something has been typed, the keys that would move in the line move in the list."""
        return bool(key.character or self.line.text)

    def _matches(self) -> list[int]:
        """The rows that fit what has been typed, the best first."""
        typed, ranked = self.line.text.strip().casefold(), []
        for index, entry in enumerate(self._entries):
            label = entry.label.casefold()
            fits = [self._codes[index] == typed, label.startswith(typed), f" {typed}" in label]
            if any(fits) or (len(typed) > 2 and typed in label):
                ranked.append(([not each for each in fits], index))
        return [index for _, index in sorted(ranked)]

    def columns(self) -> list[list[Panel]]:
        matches, panels = set(self._matches()), []
        for section, title in _SECTIONS.items():
            indices = [n for n, entry in enumerate(self._entries) if entry.section == section]
            if indices:
                panels.append(Panel(title, [self._row(n, n in matches) for n in indices]))
        return _balanced(panels, max(1, min(3, (self.room.width - 1) // _COLUMN_WIDTH)))

    def first_row(self) -> Row:
        return next((row for row in self.rows if not row.dimmed), self.rows[0])

    def _row(self, index: int, is_match: bool) -> Row:
        entry = self._entries[index]
        return Row(
            index,
            entry.label,
            partial(self._run, entry),
            self._codes[index] if is_match else "  ",
            entry.about,
            Span(key_display(entry.binding), "panel.dim") if entry.binding else None,
            dimmed=not (is_match and entry.enabled),
        )

    def typing(self) -> Typing:
        return Typing("Find:", self.line.drawn(self.room.width - 8))

    def prompt(self) -> Note:
        if not self._matches():
            return Note("Nothing here has those letters. Arrows and Enter work too.", "alarm")
        about = self.row.about if self.row else ""
        return Note(about or "Type to find, or use the arrows. Enter chooses.", "strong")

    def line_changed(self) -> None:
        if self.line.text.strip() and (matches := self._matches()):
            self.point_at(matches[0])

    def action_move(self, by: int) -> None:
        matches = sorted(self._matches())
        if self.line.text.strip() and matches:
            place = matches.index(self.cursor) + by if self.cursor in matches else 0
            self.point_at(matches[place % len(matches)])
            return
        self.line.clear()
        super().action_move(by)

    async def action_choose(self) -> None:
        await self.close_if_stale()
        if not self._matches():
            raise Refusal("no_row", "Nothing here has those letters, so nothing was done.")
        await super().action_choose()

    async def action_back(self) -> None:
        await self.close_line(partial(MenuPage, self.state, self._entries))

    async def _run(self, entry: Entry) -> None:
        await self.close_if_stale()
        await self.navigator.close_page()
        await entry.run()


def _balanced(panels: list[Panel], count: int) -> list[list[Panel]]:
    """The panels in their order, in at most so many columns of about one height."""
    heights = [len(panel.rows) + 2 for panel in panels]
    columns: dict[int, list[Panel]] = {}
    for index, panel in enumerate(panels):
        middle = sum(heights[:index]) + heights[index] / 2
        columns.setdefault(int(count * middle / sum(heights)), []).append(panel)
    return list(columns.values())
