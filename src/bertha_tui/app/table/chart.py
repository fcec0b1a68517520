"""A chart of values from 0 to 1, as columns of blocks."""

from statistics import fmean

from textual.geometry import Region

from bertha_core.client.outcomes import Chart
from bertha_tui.app.spans import Line, Span, gap, shortened
from bertha_tui.app.table.canvas import Patch, patch

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_SCALE_WIDTH = 5
_WIDEST_COLUMN = 4


def chart_lines(chart: Chart, width: int, height: int, ground: str = "felt") -> list[Line]:
    """The title, the columns, and an axis that marks each start, each mistake and the cursor.

    Values share a column, as their mean, when there are more of them than cells.
    """
    dim = f"dim on {ground}"
    title = [Span(shortened(chart.title, width), f"strong on {ground}")]
    count, room, rows = len(chart.values), width - _SCALE_WIDTH, height - 2
    if not count or rows < 1:
        return [title]
    cells = min(room, count * max(1, min(_WIDEST_COLUMN, room // count)))
    covered = [_covered(cell, cells, count) for cell in range(cells)]
    tops = [max(1, round(8 * rows * fmean(chart.values[n] for n in each))) for each in covered]
    roles = [f"{_ink(chart, each)} on {ground}" for each in covered]

    lines = [title]
    for row in reversed(range(rows)):
        scale = "100%" if row == rows - 1 else ""
        blocks = (_EIGHTHS[max(0, min(8, top - 8 * row))] for top in tops)
        lines.append([Span(f"{scale:>4}│", dim), *map(Span, blocks, roles)])
    axis = [Span("  0%╰", dim)]
    for cell, each in enumerate(covered):
        sign = "─" if cell and each == covered[cell - 1] else _sign(chart, each)
        axis.append(Span(sign, roles[cell] if sign in "▲!" else dim))
    return [*lines, axis]


def _covered(cell: int, cells: int, count: int) -> range:
    """The places of the values that a cell shows."""
    first = cell * count // cells
    return range(first, max(first + 1, (cell + 1) * count // cells))


def _ink(chart: Chart, places: range) -> str:
    if chart.cursor in places:
        return "gold"
    return "warn" if any(mark in places for mark in chart.marks) else "good"


def _sign(chart: Chart, places: range) -> str:
    if chart.cursor in places:
        return "▲"
    if any(mark in places for mark in chart.marks):
        return "!"
    return "┴" if any(start in places for start in chart.starts) else "─"


def chart_patch(region: Region, chart: Chart) -> Patch:
    lines = chart_lines(chart, region.width - 2, region.height, "panel")
    return patch(region, [[gap(1, "panel"), *line] for line in lines], "panel")
