"""The tutorial's table. The client's `Tutorial` holds the script."""

from collections.abc import Hashable
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding

from bertha_core.engine.moves import Pile
from bertha_tui.app.gestures import Command
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.place import MENU_AND_HELP
from bertha_tui.app.screens.playing import TIDYING, TURN, PlayingScreen
from bertha_tui.app.screens.tabletop import LOOKING
from bertha_tui.app.table.scene import Scene, Sentence

_PILES: dict[str, Pile] = {"draw_stock": "stock", "draw_discard": "discard"}


class LessonScreen(PlayingScreen):
    BINDINGS: ClassVar[Bindings] = [
        Binding("enter", "do('go_on')", "go on"),
        *TURN,
        Binding("q", "do('close')", "quit", tooltip="Close the lesson"),
        *TIDYING,
        *LOOKING,
        *MENU_AND_HELP,
    ]

    def scene(self) -> Scene:
        return replace(super().scene(), lit_pile=_PILES.get(self.situation().suggested[0]))

    def prompt(self) -> Sentence:
        """Until the cursor is on a card that the step is about, that comes first."""
        now, lesson = self.situation(), self.client.local
        cards = self.cards_for(now.suggested[0])
        if lesson and not self.question and not lesson.lit.issuperset(cards):
            return Sentence(f"{now.sentence} Move to a lit card with the arrow keys.", "turn")
        return super().prompt()

    def can_hurry(self, command: Command) -> bool:
        return command.args == ("go_on",)

    def subject(self, action: str) -> Hashable:
        """A held Enter must not run through steps that have not been read."""
        lesson = self.client.local
        return lesson.progress if lesson and action == "do" else super().subject(action)
