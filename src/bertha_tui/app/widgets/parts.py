"""Widgets for the parts of a `Show`: text, something to copy, a QR code, figures, a chart."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from rich.text import Text as RichText
from textual.content import Content
from textual.style import Style
from textual.widget import Widget
from textual.widgets import DataTable, Static

from bertha_core.client.outcomes import Chart, Copy, Grid, Part, Qr, Text
from bertha_tui.app.spans import Line, Span, centred, shortened, wrapped
from bertha_tui.app.state import AppState
from bertha_tui.app.table.chart import chart_lines
from bertha_tui.app.widgets.art import Art
from bertha_tui.qr import qr_lines
from bertha_tui.terminal.width import text_width

_TEXT_ROLES = {"plain": "felt", "heading": "gold", "quiet": "dim"}
_SHORT_LINE = 45
_CHART_ROWS = 6


def part_widgets(state: AppState, parts: Sequence[Part], width: int, height: int) -> list[Widget]:
    """There is no box round them, as its edges would be selected along with the text."""
    widgets = list(_widgets(state, parts, width, height))
    for widget in widgets[1:]:
        widget.add_class("apart")
    return widgets


def _widgets(state: AppState, parts: Sequence[Part], width: int, height: int) -> Iterator[Widget]:
    for is_text, group in groupby(parts, lambda part: isinstance(part, Text | Copy)):
        if is_text:
            yield Static(_text(state, list(group)))
            continue
        for part in group:
            if isinstance(part, Qr):
                yield Art(state, partial(_qr_code, state, part.text, height))
            elif isinstance(part, Grid):
                yield _figures(state, part, width)
            elif isinstance(part, Chart):
                yield Art(state, partial(_chart, part))


def styled(state: AppState, text: str, role: str) -> Content:
    """Text in a role of the palette. It is never read as markup."""
    return Content(text).stylize(Style.from_rich_style(state.palette[role]))


def _text(state: AppState, parts: Sequence[Part]) -> Content:
    lines = []
    for before, part in zip((None, *parts), parts, strict=False):
        if before and _is_set_apart(before, part):
            lines.append(Content())
        if isinstance(part, Text):
            lines.append(styled(state, part.text, _TEXT_ROLES[part.style]))
        elif isinstance(part, Copy):
            lines += [styled(state, row.strip(), "strong") for row in part.text.splitlines()]
    return Content("\n").join(lines)


def _is_set_apart(before: Part, part: Part) -> bool:
    """A heading keeps to its text, and short lines make a list."""
    if not (isinstance(before, Text) and isinstance(part, Text)):
        return True
    return part.style != "plain" or (before.style == "plain" and len(before.text) > _SHORT_LINE)


def _qr_code(state: AppState, text: str, height: int, width: int) -> list[Line]:
    if state.look.symbols == "ascii":
        return wrapped("A QR code cannot be drawn in plain ASCII.", width, "dim")
    rows = qr_lines(text, light_ink=False)
    if len(rows[0]) > width or len(rows) > height:
        return wrapped("A larger window would show a QR code here.", width, "dim")
    return [centred([Span(row, "field")], width) for row in rows]


def _chart(chart: Chart, width: int) -> list[Line]:
    return chart_lines(chart, width, _CHART_ROWS) + wrapped(chart.words, width, "dim")


def _figures(state: AppState, grid: Grid, width: int) -> DataTable[RichText]:
    """Figures are set to the right. The names give way where the window is narrow."""
    columns = zip(grid.headings, *grid.rows, strict=True)
    first, *others = (max(map(text_width, column)) for column in columns)
    space = 3 if first + sum(others) + 3 * len(others) <= width else 1
    first = max(8, min(first, width - sum(others) - space * len(others)))

    table = DataTable[RichText](cursor_type="none", cell_padding=0)
    table.can_focus = False
    table.styles.height = 1 + len(grid.rows)
    table.add_column(RichText(grid.headings[0]), width=first)
    for heading, size in zip(grid.headings[1:], others, strict=True):
        table.add_column(RichText(heading, justify="right"), width=space + size)
    for name, *cells in grid.rows:
        table.add_row(
            RichText(shortened(name, first), state.palette["strong"]),
            *(RichText(cell, justify="right") for cell in cells),
        )
    return table
