"""A `Chart` as columns of blocks: in a page, or as a strip under a replay's table."""

from bertha_core.client.outcomes import Chart
from bertha_tui.app.spans import Line, Span, centred
from bertha_tui.app.widgets.area import Area

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST_COLUMN = 3


def chart_lines(chart: Chart, width: int, height: int) -> list[Line]:
    """The last row is the axis, which marks mistakes, new stretches and the cursor."""
    count = len(chart.values)
    cells = min(width, count * _WIDEST_COLUMN)
    lines: list[Line] = [[] for _ in range(height)]
    for cell in range(cells):
        first = cell * count // cells
        places = range(first, max(first + 1, (cell + 1) * count // cells))
        value = sum(chart.values[place] for place in places) / len(places)
        is_first_cell = cell == 0 or (cell - 1) * count // cells != first
        sign = _axis_sign(chart, places) if is_first_cell else Span("─", "dim")
        role = "gold" if chart.cursor in places else "good"
        eighths = max(1, round(8 * value * (height - 1)))
        for y in range(height - 1):
            filled = eighths - 8 * (height - 2 - y)
            lines[y].append(Span(_EIGHTHS[max(0, min(filled, 8))], role))
        lines[-1].append(sign)
    return lines


def _axis_sign(chart: Chart, places: range) -> Span:
    if chart.cursor in places:
        return Span("▲", "gold")
    if any(place in chart.marks for place in places):
        return Span("!", "alarm")
    return Span("│" if any(place in chart.starts for place in places) else "─", "dim")


class ChartStrip(Area[Chart]):
    def draw(self, model: Chart, width: int, height: int) -> list[Line]:
        return [centred(line, width) for line in chart_lines(model, width - 2, height)]
