"""The base of the simple widgets: a rectangle drawn line by line, only where it has changed."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip

from bertha_tui.app.palette import Palette
from bertha_tui.app.spans import Line, Target, fitted
from bertha_tui.terminal.internals import StillWidget
from bertha_tui.terminal.width import text_width

Model = TypeVar("Model")


def target_in(lines: Sequence[Line], x: int, y: int) -> Target | None:
    for span in lines[y] if 0 <= y < len(lines) else ():
        x -= text_width(span.text)
        if x < 0:
            return span.target if isinstance(span.target, Target) else None
    return None


def strips(rows: Sequence[Line], width: int, crop: Region, palette: Palette) -> list[Strip]:
    """A part of some rows that are all this wide, as Textual takes it."""
    whole = ([Segment(text, palette[role]) for text, role, _ in rows[y]] for y in crop.line_range)
    return [Strip(row, width).crop(crop.x, crop.right) for row in whole]


class Area(StillWidget, Generic[Model]):
    GROUND = "felt"

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._model: Model | None = None
        self._palette: Palette = {}
        self._drawn_for = Size()

    def draw(self, model: Model, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def show(self, model: Model, palette: Palette) -> None:
        if palette is not self._palette:
            self._palette, self._drawn_for = palette, Size()
        elif model == self._model:
            return
        self._model = model
        before = self.lines if self._drawn_for == self.outer_size else []
        self._redraw()
        if painter := self.painter:
            (left, top, _, _), style_of = self.place, palette.__getitem__
            for y, line in enumerate(self.lines):
                if not before or line != before[y]:
                    painter.put(left, top + y, self._filled(line), style_of)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != self.outer_size:
            self._redraw()
        rows = [self._filled(line) for line in self.lines]
        return strips(rows, self._drawn_for.width, crop, self._palette)

    def _redraw(self) -> None:
        width, height = self._drawn_for = self.outer_size
        lines = self.draw(self._model, width, height) if height and self._model is not None else []
        self.lines = [*lines, *[[]] * height][:height]

    def _filled(self, line: Line) -> Line:
        return fitted(line, self._drawn_for.width, self.GROUND)
