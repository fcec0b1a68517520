"""The table, as a game, a lesson and a replay all show it."""

from dataclasses import replace
from time import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.strip import Strip

from bertha_core.client.action import ActionId
from bertha_core.client.notes import notes
from bertha_core.client.situation import Situation
from bertha_core.engine.view import View
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.place import PlaceScreen, action_id
from bertha_tui.app.screens.reading import LogScreen, ScoresScreen
from bertha_tui.app.spans import Target
from bertha_tui.app.state import AppState
from bertha_tui.app.table.scene import FeltTarget, Scene, ScrollTarget, Sentence, Showing
from bertha_tui.app.widgets.bars import Heading
from bertha_tui.app.widgets.scroller import PAGE_ROWS
from bertha_tui.app.widgets.table_area import TableArea

_TRACKER = Binding("e", "tracker", show=False, tooltip="Every discard of this deal")
LOOKING: Bindings = [
    Binding("s", "scores", "scores", tooltip="Score sheet"),
    _TRACKER,
    Binding("v", "log", show=False, tooltip="Log of this deal"),
    Binding("f", "flip", "flip", tooltip="Flip results and melds"),
    Binding("down", "scroll(1)", show=False, key_display="↑↓", tooltip="Scroll a crowded table"),
    Binding("up", "scroll(-1)", show=False),
    Binding("pagedown", f"scroll({PAGE_ROWS})", show=False),
    Binding("pageup", f"scroll({-PAGE_ROWS})", show=False),
]


class Tabletop(PlaceScreen):
    HARMLESS = frozenset({"scroll"})
    NOT_IN_MENU: ClassVar[frozenset[str]] = frozenset({"scroll"})

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.table = TableArea()
        self.showing: Showing = "auto"
        self.shown: Scene | None = None
        self._stage = self.play.deal, self.play.in_play

    def compose_body(self) -> ComposeResult:
        yield self.table

    def render_lines(self, crop: Region) -> list[Strip]:
        """The bars and the table cover the screen, so its own background is not worked out."""
        if self.is_cramped:
            return super().render_lines(crop)
        return [Strip.blank(crop.width)] * crop.height

    @property
    def play(self) -> View:
        play = self.client.table.play
        assert play
        return play

    def situation(self) -> Situation:
        return self.client.situation()

    def heading(self) -> Heading:
        local = self.client.local
        if not local:
            return super().heading()
        if self.window.width < 60:
            return Heading(local.progress.capitalize())
        return Heading(local.title, (local.progress,))

    def notes(self) -> list[Sentence]:
        found = []
        if message := self.state.message:
            found.append(Sentence(message.text, "alarm" if message.is_refusal else "gold"))
        for note in notes(self.client):
            found.append(Sentence(note.text, "good" if note.kind == "tray" else "gold"))
        return found

    def scene(self) -> Scene:
        """What any table shows. A screen adds its own to it."""
        client = self.client
        return Scene(
            client.table,
            Sentence(self.situation().sentence, "turn"),
            notes=tuple(self.notes()),
            chat=client.chat,
            open_hands=client.local.hands if client.local else (),
            showing=self.showing,
            now=self.now(),
            motion=client.prefs.motion,
            look=self.state.look,
        )

    def now(self) -> float:
        """The time matters only to how long someone has been away."""
        return time() // 1 if any(chair.away_since for chair in self.client.table.chairs) else 0

    async def follow(self) -> None:
        await super().follow()
        if (stage := (self.play.deal, self.play.in_play)) != self._stage:
            self._stage, self.showing = stage, "auto"

    def update_body(self) -> None:
        self.shown = self.scene()
        self.table.show(self.shown, self.state.palette)

    def key_hints(self) -> list[Binding]:
        """The keys for what the client suggests come first."""
        suggested = self.situation().suggested
        places: dict[ActionId | None, int] = {id: place for place, id in enumerate(suggested)}
        hints = super().key_hints()
        hints.sort(key=lambda each: places.get(action_id(each), len(places)))
        if self.showing == "tracker" and self.keyboard_owner is self:
            hints.insert(0, replace(_TRACKER, description="back to the table"))
        return hints

    def target_at(self, x: int, y: int) -> Target | None:
        region = self.table.region
        if region.contains(x, y):
            return self.table.target_at(x - region.x, y - region.y) or FeltTarget()
        return super().target_at(x, y)

    def action_for(self, target: Target) -> str | None:
        if isinstance(target, ScrollTarget):
            return f"scroll({target.rows})"
        return super().action_for(target)

    def allows(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "close_tracker":
            return self.showing == "tracker"
        return not self.play.in_play if action == "flip" else super().allows(action, parameters)

    def action_scroll(self, rows: int) -> None:
        self.table.scroll_rows(rows)

    def action_tracker(self) -> None:
        self.showing = "auto" if self.showing == "tracker" else "tracker"

    def action_close_tracker(self) -> None:
        self.showing = "auto"

    def action_flip(self) -> None:
        self.showing = "auto" if self.showing == "melds" else "melds"

    async def action_scores(self) -> None:
        await self.app.push_screen(ScoresScreen(self.state))

    async def action_log(self) -> None:
        await self.app.push_screen(LogScreen(self.state))
