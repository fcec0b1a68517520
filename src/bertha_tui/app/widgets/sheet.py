"""A column of lines that scrolls, and says so."""

from collections.abc import Sequence
from typing import NamedTuple

from bertha_tui.app.spans import Line, Span, centred, indented
from bertha_tui.app.widgets.area import Area

_WIDEST = 76


class Column(NamedTuple):
    """`focus` is a row to keep in sight."""

    lines: Sequence[Line]
    top: int = 0
    focus: int | None = None


def column_width(width: int) -> int:
    return min(width - 2, _WIDEST)


class Sheet(Area[Column]):
    top = 0

    def draw(self, model: Column, width: int, height: int) -> list[Line]:
        lines = indented(model.lines, (width - column_width(width)) // 2)
        spare = height - len(lines)
        if spare >= 0:
            self.top = 0
            return [[] for _ in range(max(min(spare, 1), spare // 3))] + lines
        top = model.top
        if model.focus is not None:
            top = min(max(top, model.focus - height + 2), model.focus - 1)
        self.top = top = max(0, min(top, -spare))
        shown = lines[top : top + height]
        if top:
            shown[0] = centred([Span("▲ more above", "gold", "pageup")], width)
        if top < -spare:
            shown[-1] = centred([Span("▼ more below", "gold", "pagedown")], width)
        return shown
