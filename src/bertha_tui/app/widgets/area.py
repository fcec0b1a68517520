"""The base of the simple widgets: a rectangle drawn line by line, only where it has changed."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip

from bertha_tui.app.palette import Palette
from bertha_tui.app.spans import Line, Target, fitted
from bertha_tui.terminal.internals import StillWidget, mark_changed
from bertha_tui.terminal.width import text_width

Model = TypeVar("Model")


def target_in(lines: Sequence[Line], x: int, y: int) -> Target | None:
    for span in lines[y] if 0 <= y < len(lines) else ():
        x -= text_width(span.text)
        if x < 0:
            return span.target if isinstance(span.target, Target) else None
    return None


class Area(StillWidget, Generic[Model]):
    GROUND = "felt"

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._model: Model | None = None
        self._palette: Palette = {}
        self._drawn_for = Size()
        self._strips: list[Strip] = []

    def draw(self, model: Model, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def show(self, model: Model, palette: Palette) -> None:
        if palette is not self._palette:
            self._palette, self._drawn_for = palette, Size()
        elif model == self._model:
            return
        self._model = model
        if self.is_mounted and (rows := self._redraw()):
            changed = Region(0, rows[0], self._drawn_for.width, rows[-1] + 1 - rows[0])
            mark_changed(self.screen, self, changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != self.outer_size:
            self._redraw()
        return [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]

    def _redraw(self) -> list[int]:
        """Bring the strips up to date, and say which rows changed."""
        width, height = size = self.outer_size
        lines = self.draw(self._model, width, height) if size and self._model is not None else []
        lines = [*lines, *[[]] * height][:height]
        if size != self._drawn_for:
            self._drawn_for, self.lines = size, []
            self._strips = [Strip([])] * height
        rows = [y for y in range(height) if not self.lines or lines[y] != self.lines[y]]
        for y in rows:
            spans = fitted(lines[y], width, self.GROUND)
            segments = [Segment(span.text, self._palette[span.role]) for span in spans]
            self._strips[y] = Strip(segments, width)
        self.lines = lines
        return rows
