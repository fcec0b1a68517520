"""The widget that shows the table. It repaints only the cells of patches that have changed."""

from collections.abc import Iterator
from typing import cast

from rich.segment import Segment
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.timer import Timer

from bertha_tui.app.palette import Palette
from bertha_tui.app.spans import Line, Target
from bertha_tui.app.table.canvas import Memo, Picture
from bertha_tui.app.table.drawing import Moment, draw
from bertha_tui.app.table.motion import FLIGHT_FRAMES, flight
from bertha_tui.app.table.scene import Scene
from bertha_tui.terminal.internals import HostedApp, StillWidget, mark_changed, paint_now

SMALLEST = Size(40, 17)
_FRAME_SECONDS = 0.06
_CONFETTI_FRAMES = 12


class TableArea(StillWidget):
    """Everything between the header and the keys, while a game is on."""

    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self._palette: Palette = {}
        self._picture: Picture | None = None
        self._drawn_for = Size()
        self._strips: dict[int, Strip] = {}
        self._memo = Memo()
        self._moment = Moment()
        self._frames_left = 0
        self._frame_timer: Timer | None = None

    @property
    def is_moving(self) -> bool:
        return self._frame_timer is not None

    def show(self, scene: Scene, palette: Palette) -> None:
        """Show this scene at once, whatever was moving. Follow it with `paint_now`."""
        before, self._scene = self._scene, scene
        if palette is not self._palette:
            self._palette, self._picture = palette, None
        if before and _subject(before) != _subject(scene):
            self._moment = self._moment._replace(scroll=0)
        if before and before.view is not scene.view and scene.motion and self.is_mounted:
            self._start_motion(before, scene)
        self._redraw()

    def target_at(self, x: int, y: int) -> Target | None:
        if not self._picture or not self._drawn_for.contains(x, y):
            return None
        spans = self._picture._replace(over=None).row(y, x, x + 1)
        return next((s.target for s in spans if s.text), None)

    def scroll_rows(self, rows: int) -> None:
        """Scroll whatever is too long to show, or else the log. Follow it with `paint_now`."""
        reach = [patch.hidden for patch in self._picture.patches] if self._picture else [0]
        low, high = (0, max(reach)) if max(reach) else (min(reach), 0)
        self._moment = self._moment._replace(scroll=max(low, min(self._moment.scroll + rows, high)))
        self._redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != self.outer_size:
            self._redraw()
        return [self._strip(y).crop(crop.x, crop.right) for y in crop.line_range]

    def _strip(self, y: int) -> Strip:
        width = self._drawn_for.width
        if not self._picture:
            return Strip.blank(width)
        if y not in self._strips:
            self._strips[y] = Strip(self._segments(self._picture.row(y, 0, width)), width)
        return self._strips[y]

    def _redraw(self) -> None:
        size = self.outer_size
        before = self._picture if size == self._drawn_for else None
        self._drawn_for, self._picture = size, None
        if not self._scene or size.width < SMALLEST.width or size.height < SMALLEST.height:
            return
        self._picture = draw(self._scene, size.width, size.height, self._moment, self._memo)
        if before and before.backdrop is self._picture.backdrop:
            self._repaint(self._picture, list(_changes(before, self._picture)))
        else:
            self._strips.clear()
            mark_changed(self.screen, self, size.region)

    def _repaint(self, picture: Picture, regions: list[Region]) -> None:
        """Hand changed cells straight to the painter. Textual would render their whole rows."""
        app = cast(HostedApp, self.app)
        (left, top), is_in_front = self.region.offset, app.front is self.screen
        for region in regions:
            part = picture.within(region)
            for y in region.line_range:
                self._strips.pop(y, None)
                if is_in_front:
                    spans = part.row(y, region.x, region.right)
                    app.driver.painter.put(left + region.x, top + y, self._segments(spans))
        if regions:
            mark_changed(self.screen, self, Region())  # So that `paint_now` sends the frame.

    def _segments(self, line: Line) -> list[Segment]:
        return [Segment(span.text, self._palette[span.role]) for span in line]

    def _start_motion(self, before: Scene, scene: Scene) -> None:
        moving = flight(before.play, scene.play) if scene.play.in_play else None
        if moving:
            self._frames_left = FLIGHT_FRAMES
        elif scene.play.winners and not before.play.winners:
            self._frames_left = _CONFETTI_FRAMES
        else:
            return
        self._moment = self._moment._replace(frame=1, flight=moving)
        if self._frame_timer:
            self._frame_timer.stop()
        self._frame_timer = self.screen.set_interval(_FRAME_SECONDS, self._next_frame)

    def _next_frame(self) -> None:
        self._frames_left -= 1
        if self._frames_left > 0:
            self._moment = self._moment._replace(frame=self._moment.frame + 1)
        elif self._frame_timer:
            self._frame_timer.stop()
            self._moment, self._frame_timer = self._moment._replace(flight=None), None
        self._redraw()
        paint_now(self.screen)


def _subject(scene: Scene) -> object:
    """When this changes, there is something new to read from its start."""
    return (
        scene.showing,
        scene.play.deal,
        scene.play.in_play,
        scene.notes,
        scene.choices,
        (None if scene.showing == "tracker" else len(scene.play.log)),
    )


def _changes(before: Picture, after: Picture) -> Iterator[Region]:
    """The regions in which two pictures on one backdrop differ."""
    old = {patch.region: patch.lines for patch in before.patches}
    for region, lines, _ in after.patches:
        was = old.pop(region, None)
        if was is None:
            yield region
        elif was is not lines:
            rows = [y for y, line in enumerate(lines) if line != was[y]]
            if rows:
                yield Region(region.x, region.y + rows[0], region.width, rows[-1] + 1 - rows[0])
    yield from old
    if before.over != after.over:
        yield from (patch.region for patch in (before.over, after.over) if patch)
