"""The widget that shows the table. It refreshes only the rows that have changed."""

from typing import ClassVar

from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.timer import Timer
from textual.widget import Widget

from bertha_tui.app.palette import Palette
from bertha_tui.app.spans import Line, Target
from bertha_tui.app.table.canvas import Picture
from bertha_tui.app.table.drawing import Memos, Moment, draw
from bertha_tui.app.table.motion import FLIGHT_FRAMES, FlightLimit, flight
from bertha_tui.app.table.scene import FeltTarget, Scene
from bertha_tui.app.widgets.art import TargetClicked, strip_of

SMALLEST = Size(40, 17)
_FRAME_SECONDS = 0.06
_CONFETTI_FRAMES = 12


class TableArea(Widget):
    """Everything between the title bar and the key bar, while a game is on."""

    flights: ClassVar[FlightLimit] = FlightLimit()

    def __init__(self) -> None:
        super().__init__()
        self._scene: Scene | None = None
        self._palette: Palette = {}
        self._picture: Picture | None = None
        self._drawn_for = Size()
        self._rows: list[Line] = []
        self._strips: list[Strip] = []
        self._memo = Memos()
        self._moment = Moment()
        self._frames_left = 0
        self._frame_timer: Timer | None = None

    @property
    def is_moving(self) -> bool:
        return self._frame_timer is not None

    def show(self, scene: Scene, palette: Palette) -> None:
        """Show this scene at once, whatever was moving."""
        before, self._scene = self._scene, scene
        if palette is not self._palette:
            self._palette, self._rows = palette, []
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

    def on_click(self, event: events.Click) -> None:
        self.post_message(TargetClicked(self.target_at(event.x, event.y) or FeltTarget()))

    def render_lines(self, crop: Region) -> list[Strip]:
        """The table has no border or padding, so its rows need none of Textual's styling."""
        if self._drawn_for != self.outer_size:
            self._draw()
        if not self._picture:
            return [Strip.blank(crop.width)] * crop.height
        return [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]

    def _draw(self) -> list[int]:
        """Draw the scene, and say which rows have changed."""
        if self._drawn_for != self.outer_size:
            self._drawn_for, self._rows = self.outer_size, []
        (width, height), before, self._picture = self._drawn_for, self._rows, None
        if not self._scene or width < SMALLEST.width or height < SMALLEST.height:
            return []
        self._picture = draw(self._scene, width, height, self._moment, self._memo)
        self._rows = self._picture.rows()
        if not before:
            self._strips = [Strip.blank(width)] * height
        changed = [y for y, row in enumerate(self._rows) if not before or row != before[y]]
        for y in changed:
            self._strips[y] = strip_of(self._rows[y], width, self._palette)
        return changed

    def _redraw(self) -> None:
        if changed := self._draw():
            self.refresh(*(Region(0, y, self._drawn_for.width, 1) for y in changed))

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
            self._frame_timer.stop()
        self._frame_timer = self.set_timer(_FRAME_SECONDS, self._next_frame)

    def _next_frame(self) -> None:
        """Motion ends early if the table has gone out of sight."""
        self._frames_left -= 1
        self._frame_timer = None
        if self._frames_left > 0 and self.screen.is_active:
            self._moment = self._moment._replace(frame=self._moment.frame + 1)
            self._await_frame()
        else:
            self._moment = self._moment._replace(flight=None)
        self._redraw()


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
