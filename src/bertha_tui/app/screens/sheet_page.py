"""The shape of every screen but the table: some text, and panels of rows to choose from."""

from collections.abc import Callable, Hashable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.engine.refusal import Refusal
from bertha_tui.app.controls import Bindings, Command
from bertha_tui.app.page import Page
from bertha_tui.app.panels import (
    Panel,
    Row,
    RowTarget,
    Spacing,
    ValueTarget,
    draw_columns,
    spacing_that_fits,
)
from bertha_tui.app.spans import Line, Target, indented
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import Note
from bertha_tui.app.table.targets import ScrollTarget
from bertha_tui.app.widgets.sheet import PAGE_ROWS, Sheet, SheetContent

FAR = 10**6
_NARROWEST_COLUMN = 36
# The header, the prompt and the footer.
_FRAME_ROWS = 3

MOVING: Bindings = [
    Binding("down", "move(1)", "move", key_display="↑↓", tooltip="Move up and down"),
    Binding("up", "move(-1)", show=False),
    Binding("right", "across(1)", show=False),
    Binding("left", "across(-1)", show=False),
    Binding("pagedown", f"leap({PAGE_ROWS})", show=False),
    Binding("pageup", f"leap({-PAGE_ROWS})", show=False),
    Binding("end", f"leap({FAR})", show=False),
    Binding("home", f"leap({-FAR})", show=False),
]
CHOOSE = Binding("enter,space", "choose", "choose", tooltip="Choose the marked row")
BACK = Binding("escape,q", "back", "back")


class SheetPage(Page):
    BINDINGS: ClassVar[Bindings] = [*MOVING, CHOOSE, BACK, Binding("enter", "close", show=False)]
    HARMLESS = frozenset({"move", "across", "leap", "scroll"})
    # The most cells that one column takes.
    WIDEST: ClassVar[int] = 76
    MOST_SPACING: ClassVar[Spacing] = Spacing.ABOUTS

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.cursor: Hashable = None
        self.top = 0
        self._columns: list[list[Panel]] = []
        self._sheet = Sheet()
        self._follows_cursor = False
        self._cursor_lines = range(0)
        self._spacing = Spacing.TIGHT
        self._was_awaited = self._is_awaited()

    def compose(self) -> ComposeResult:
        yield from (self.header, self._sheet, self.footer)

    # A screen overrides those of these that it needs.

    def above(self, width: int) -> list[Line]:
        return []

    def columns(self) -> list[list[Panel]]:
        """They are put one under another where they do not fit side by side."""
        return []

    def first_row(self) -> Row:
        return self.rows[0]

    def prompt(self) -> Note:
        is_unsaid = self.row and self._spacing < Spacing.ABOUTS
        return Note(self.row.about if self.row and is_unsaid else "", "strong")

    @property
    def rows(self) -> list[Row]:
        return [row for column in self._columns for panel in column for row in panel.rows]

    @property
    def row(self) -> Row | None:
        return next((row for row in self.rows if row.id == self.cursor), None)

    def fits_columns(self, count: int) -> bool:
        return count * _NARROWEST_COLUMN <= self.room.width - 2

    def follow(self) -> None:
        """A row that goes from under the cursor leaves a marker, so that no other slides in."""
        before, self._columns = self._columns, self.columns()
        if self.cursor is None and self.rows:
            self.cursor = self.first_row().id
        if not self._columns:
            self.cursor = None
        elif self.row is None:
            _mark_where_it_was(self.cursor, before, self._columns)

    def update_body(self) -> None:
        columns = self._columns
        if not self.fits_columns(len(columns)):
            columns = [[panel for column in columns for panel in column]]
        width = min(self.room.width - 2, self.WIDEST * max(1, len(columns)))
        lines = self.above(width)
        if columns:
            spare = self.room.height - _FRAME_ROWS - len(lines)
            self._spacing = min(spacing_that_fits(columns, width, spare), self.MOST_SPACING)
            lines += draw_columns(columns, width, self.cursor, self._spacing)
        here = RowTarget(self.cursor)
        ys = [y for y, line in enumerate(lines) if any(span.target == here for span in line)]
        self._cursor_lines = range(ys[0], ys[-1] + 1) if ys else range(0)
        content = SheetContent(
            indented(lines, (self.room.width - width) // 2),
            self._most_urgent(),
            self.top,
            self._cursor_lines if self._follows_cursor else None,
        )
        self._sheet.show(content, self.state.palette)

    def _most_urgent(self) -> Note:
        if message := self.state.message:
            return Note(message.text, "alarm" if message.is_refusal else "turn")
        if not self.stands():
            is_typing = self.line and self.line.text
            advice = "Enter when you have stopped typing" if is_typing else "Esc to see it"
            return Note(f"The table has moved on. Press {advice}.", "turn")
        if self._is_awaited() and not self._was_awaited and self.IS_COVER:
            return Note("The table is waiting for you. Esc goes back to it.", "turn")
        return self.prompt()

    def _is_awaited(self) -> bool:
        return self.client.situation().kind in ("draw", "vote")

    def subject(self, action: str) -> Hashable:
        return (self.heading().title, self.cursor) if action == "choose" else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "choose":
            return self.row is not None
        return super().check_action(action, parameters)

    def command_at(self, target: Target) -> Command | None:
        match target:
            case RowTarget(id):
                return self.command("click", id)
            case ValueTarget(id, index):
                return self.command("select", id, index)
            case ScrollTarget(rows):
                return self.command("scroll", rows)
        return super().command_at(target)

    def scroll_rows(self, rows: int) -> None:
        self.top, self._follows_cursor = max(0, self._sheet.top + rows), False

    def point_at(self, id: Hashable) -> None:
        self.cursor, self._follows_cursor, self.top = id, True, self._sheet.top

    async def close_line(self, anew: Callable[[], Page]) -> None:
        """Escape, on a page that is typed in. `anew` makes it again, if it was no Escape."""
        line, place, navigator = self.line, self.place, self.navigator
        assert line
        line.confirm_escape()

        async def reopen() -> None:
            page = anew()
            page.line, page.place = line, place
            await navigator.open_page(page)

        await navigator.close_page()
        self.state.undo_escape = reopen

    async def close_if_stale(self) -> None:
        """For a page that has outlasted its place because it was being typed in."""
        if not self.stands():
            await self.navigator.close_page()
            raise Refusal("changed", "The table has moved on, so nothing was done.")

    def action_scroll(self, rows: int) -> None:
        self.scroll_rows(rows)

    def action_move(self, by: int) -> None:
        """Text beyond the ends of the list is scrolled through before the cursor goes round."""
        ids = [row.id for row in self.rows]
        if not ids or self._must_scroll(by, is_at_end=self.cursor == ids[-1 if by > 0 else 0]):
            self.scroll_rows(by)
        else:
            self.point_at(ids[(ids.index(self.cursor) + by) % len(ids)])

    def _must_scroll(self, by: int, *, is_at_end: bool) -> bool:
        in_sight = self._sheet.in_sight
        if by > 0:
            has_more = in_sight.stop < self._sheet.length
            return self._cursor_lines.stop > in_sight.stop or (is_at_end and has_more)
        return is_at_end and in_sight.start > 0

    def action_leap(self, by: int) -> None:
        if ids := [row.id for row in self.rows]:
            self.point_at(ids[max(0, min(ids.index(self.cursor) + by, len(ids) - 1))])
        else:
            self.scroll_rows(by)

    def action_across(self, by: int) -> None:
        """To the next column, as near as may be to the same height."""
        columns = [[row.id for panel in each for row in panel.rows] for each in self._columns]
        columns = [ids for ids in columns if ids]
        if len(columns) < 2:
            raise Refusal("no_way", "Only up and down move here.")
        index = next(n for n, ids in enumerate(columns) if self.cursor in ids)
        other = columns[(index + by) % len(columns)]
        self.point_at(other[min(columns[index].index(self.cursor), len(other) - 1)])

    async def action_choose(self) -> None:
        """A row that has been scrolled out of sight is shown, not chosen."""
        if self._cursor_lines.start not in self._sheet.in_sight:
            self.point_at(self.cursor)
        elif self.row:
            await self.row.run()

    async def action_click(self, id: Hashable) -> None:
        self.point_at(id)
        if self.row:
            await (self.row.step(1) if self.row.step else self.row.run())

    async def action_select(self, id: Hashable, index: int) -> None:
        self.point_at(id)
        if self.row and self.row.select:
            await self.row.select(index)

    async def action_back(self) -> None:
        await self.navigator.close_page()

    async def action_close(self) -> None:
        await self.navigator.close_page()


def _mark_where_it_was(id: Hashable, before: list[list[Panel]], after: list[list[Panel]]) -> None:
    async def refuse() -> None:
        raise Refusal("changed", "That is no longer there, so nothing was done.")

    places = (
        (panel.title, index, row)
        for column in before
        for panel in column
        for index, row in enumerate(panel.rows)
        if row.id == id
    )
    for title, index, row in places:
        marker = Row(id, row.label, refuse, about="That is no longer there.", dimmed=True)
        marker = marker._replace(details=row.details)
        for column in after:
            for at, panel in enumerate(column):
                if panel.title == title:
                    rows = [*panel.rows[:index], marker, *panel.rows[index:]]
                    column[at] = panel._replace(rows=rows)
                    return
        after[0].append(Panel(title, [marker]))
