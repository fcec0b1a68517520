"""A finished game, a move at a time. The client's `Replay` holds the moves and the words."""

from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding

from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.place import MENU_AND_HELP
from bertha_tui.app.screens.tabletop import LOOKING, Tabletop
from bertha_tui.app.table.scene import HandCard, Scene


class ReplayScreen(Tabletop):
    BINDINGS: ClassVar[Bindings] = [
        Binding("right,space,enter", "do('next_move')", "next", tooltip="Next move"),
        Binding("left", "do('previous_move')", "back", tooltip="Previous move"),
        Binding("m", "do('next_mistake')", "next mistake", tooltip="Next mistake"),
        Binding("M", "do('previous_mistake')", show=False, tooltip="Previous mistake"),
        Binding("h", "do('report')", "report", tooltip="The coach's report"),
        Binding("w", "do('follow_seat')", "whose play", tooltip="Follow another player"),
        Binding("t,shift+right", "do('next_turn')", "next turn", tooltip="Next turn"),
        Binding("T,shift+left", "do('previous_turn')", show=False, tooltip="Previous turn"),
        Binding("n", "do('next_deal')", "next deal", tooltip="Next deal"),
        Binding("p", "do('previous_deal')", "previous deal", tooltip="Previous deal"),
        Binding("home", "do('first_move')", show=False, tooltip="To the start"),
        Binding("end", "do('last_move')", show=False, tooltip="To the end"),
        Binding("escape,q", "do('close')", "close", tooltip="Close the replay"),
        *LOOKING,
        *MENU_AND_HELP,
    ]

    def scene(self) -> Scene:
        """A review of one's own deal shows one's own cards."""
        replay = self.client.local
        assert replay
        hand = tuple(HandCard(card, lit=card in replay.lit) for card in self.client.hand)
        return replace(super().scene(), hand=hand, chart=replay.chart, near_seat=replay.near_seat)
