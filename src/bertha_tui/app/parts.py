"""The parts of a `Show`, as lines: text, something to copy, a QR code, figures, a chart."""

from collections.abc import Sequence
from functools import lru_cache

import segno

from bertha_core.client.outcomes import Chart, Copy, Grid, Part, Qr, Text
from bertha_tui.app.spans import Line, Span, centred, fit, wrapped
from bertha_tui.app.table.chart import chart_lines
from bertha_tui.terminal.width import text_width

_TEXT_ROLES = {"plain": "felt", "heading": "gold", "quiet": "dim"}
# By whether the upper and the lower module of a cell are dark.
_HALF_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}
_QUIET_ZONE = 2
_SHORT = 45
_CHART_ROWS = 6


def draw_parts(parts: Sequence[Part], width: int, height: int, *, is_ascii: bool) -> list[Line]:
    """There is no box round them, as its edges would be selected along with the text."""
    lines: list[Line] = []
    for before, part in zip((None, *parts), parts, strict=False):
        if before and _is_set_apart(before, part):
            lines.append([])
        match part:
            case Text(text, style):
                lines += wrapped(text, width, _TEXT_ROLES[style])
            case Copy(text):
                for row in text.splitlines():
                    lines += wrapped(row.strip(), width, "strong")
            case Qr(text):
                lines += _qr_code(text, width, height, is_ascii=is_ascii)
            case Grid():
                lines += _grid(part, width)
            case Chart(words=words):
                lines += chart_lines(part, width, _CHART_ROWS)
                lines += wrapped(words, width, "dim")
    return lines


def _is_set_apart(before: Part, part: Part) -> bool:
    """A heading keeps to its text, and short lines make a list."""
    if not (isinstance(before, Text) and isinstance(part, Text)):
        return True
    return part.style != "plain" or (before.style == "plain" and len(before.text) > _SHORT)


def _qr_code(text: str, width: int, height: int, *, is_ascii: bool) -> list[Line]:
    if is_ascii:
        return wrapped("A QR code cannot be drawn in plain ASCII.", width, "dim")
    rows = _qr_rows(text)
    if len(rows[0]) > width or len(rows) > height:
        return wrapped("A larger window would show a QR code here.", width, "dim")
    return [centred([Span(row, "field")], width) for row in rows]


@lru_cache(maxsize=16)
def _qr_rows(text: str) -> tuple[str, ...]:
    # Trying all eight masks would hold up every other player, and any one of them scans.
    code = segno.make_qr(text, error="l", mask=0)
    modules = [list(row) for row in code.matrix_iter(border=_QUIET_ZONE)]
    modules.append([0] * len(modules[0]))
    return tuple(
        "".join(_HALF_BLOCKS[pair] for pair in zip(upper, lower, strict=True))
        for upper, lower in zip(modules[::2], modules[1::2], strict=True)
    )


def _grid(grid: Grid, width: int) -> list[Line]:
    """Figures are set to the right. The names give way where the window is narrow."""
    table = [grid.headings, *grid.rows]
    first, *others = (max(map(text_width, column)) for column in zip(*table, strict=True))
    space = 3 if first + sum(others) + 3 * len(others) <= width else 1
    first = max(8, min(first, width - sum(others) - space * len(others)))
    lines = []
    for index, (name, *cells) in enumerate(table):
        figures = "".join(
            " " * (space + size - text_width(cell)) + cell
            for cell, size in zip(cells, others, strict=True)
        )
        roles = ("strong", "felt") if index else ("gold", "gold")
        lines.append([Span(fit(name, first), roles[0]), Span(figures, roles[1])])
    return lines
