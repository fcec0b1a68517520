"""The widget that shows the table. It repaints only the cells of patches that have changed."""

import asyncio
from typing import ClassVar

from textual.geometry import Region, Size
from textual.strip import Strip

from bertha_tui.app.palette import Palette
from bertha_tui.app.spans import Target
from bertha_tui.app.table.canvas import Picture, changes
from bertha_tui.app.table.drawing import Memos, Moment, draw
from bertha_tui.app.table.motion import FLIGHT_FRAMES, FlightLimit, flight
from bertha_tui.app.table.scene import Scene
from bertha_tui.app.widgets.area import strips
from bertha_tui.terminal.internals import StillWidget

SMALLEST = Size(40, 17)
_FRAME_SECONDS = 0.06
_CONFETTI_FRAMES = 12


class TableArea(StillWidget):
    """Everything between the header and the keys, while a game is on."""

    flights: ClassVar[FlightLimit] = FlightLimit()

    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self._palette: Palette = {}
        self._picture: Picture | None = None
        self._drawn_for = Size()
        self._memo = Memos()
        self._moment = Moment()
        self._frames_left = 0
        self._frame_timer: asyncio.TimerHandle | None = None

    @property
    def is_moving(self) -> bool:
        return self._frame_timer is not None

    def show(self, scene: Scene, palette: Palette) -> None:
        """Show this scene at once, whatever was moving."""
        before, self._scene = self._scene, scene
        if palette is not self._palette:
            self._palette, self._picture = palette, None
        if before and _subject(before) != _subject(scene):
            self._moment = self._moment._replace(scroll=0)
        if before and before.view is not scene.view and scene.motion and self.is_mounted:
            self._start_motion(before, scene)
        self._redraw()

    def target_at(self, x: int, y: int) -> Target | None:
        return self._picture.target_at(x, y) if self._picture else None

    def scroll_rows(self, rows: int) -> None:
        """Scroll whatever is too long to show, or else the log."""
        reach = [patch.hidden for patch in self._picture.patches] if self._picture else [0]
        low, high = (0, max(reach)) if max(reach) else (min(reach), 0)
        self._moment = self._moment._replace(scroll=max(low, min(self._moment.scroll + rows, high)))
        self._redraw()

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != self.outer_size:
            self._draw()
        if not (picture := self._picture):
            return [Strip.blank(crop.width)] * crop.height
        return strips(picture.rows(), self._drawn_for.width, crop, self._palette)

    def _draw(self) -> None:
        width, height = self._drawn_for = self.outer_size
        self._picture = None
        if self._scene and width >= SMALLEST.width and height >= SMALLEST.height:
            self._picture = draw(self._scene, width, height, self._moment, self._memo)

    def _redraw(self) -> None:
        """Draw, and hand what has changed to the painter."""
        before = self._picture
        self._draw()
        picture, painter = self._picture, self.painter
        if not (picture and painter):
            return
        if before and before.backdrop is picture.backdrop:
            lines = changes(before, picture)
        else:
            lines = ((0, y, line) for y, line in enumerate(picture.rows()))
        (left, top, _, _), style_of = self.place, self._palette.__getitem__
        for x, y, line in lines:
            painter.put(left + x, top + y, line, style_of)

    def _start_motion(self, before: Scene, scene: Scene) -> None:
        moving = flight(before.play, scene.play) if scene.play.in_play else None
        if moving and self.flights.take():
            self._frames_left = FLIGHT_FRAMES
        elif scene.play.winners and not before.play.winners:
            self._frames_left = _CONFETTI_FRAMES
        else:
            return
        self._moment = self._moment._replace(frame=1, flight=moving)
        self._await_frame()

    def _await_frame(self) -> None:
        if self._frame_timer:
            self._frame_timer.cancel()
        self._frame_timer = asyncio.get_running_loop().call_later(_FRAME_SECONDS, self._next_frame)

    def _next_frame(self) -> None:
        """Motion ends early if the table has gone out of sight."""
        self._frames_left -= 1
        self._frame_timer = None
        if self._frames_left > 0 and self.painter:
            self._moment = self._moment._replace(frame=self._moment.frame + 1)
            self._await_frame()
        else:
            self._moment = self._moment._replace(flight=None)
        if self.painter:
            self._redraw()
            self.flush()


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
