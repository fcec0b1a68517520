"""A finished game, a move at a time, with all hands open."""

import asyncio

from bertha_core.client.narration import deal_ending, game_ending
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.moves import NextDeal
from bertha_core.engine.view import view
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Chair, TableView
from bertha_core.store.record import Record
from bertha_tui.app.prompts import Guidance
from bertha_tui.app.screens.tabletop import Tabletop
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Cue, Heading, Hint
from bertha_tui.app.widgets.board import PlayerRow

_MOVES_AT_A_GO = 50
_HINTS = (
    Hint("→", "next"),
    Hint("←", "back"),
    Hint("n", "next deal"),
    Hint("p", "previous deal"),
    Hint("esc", "close"),
)


class Replay(Tabletop):
    def __init__(self, visit: Visit, record: Record) -> None:
        self._record, self._unplayed = record, record.games()
        self._games, self._at = [next(self._unplayed)], 0
        self._deal_starts = [n for n, step in enumerate(record.steps, 1) if step == NextDeal()]
        super().__init__(visit, self._view())

    def _view(self) -> TableView:
        game = self._games[self._at]
        # A record may come from anywhere, so its names are cleaned as if they had just been typed.
        chairs = tuple(Chair(inert(name[:40]) or "?") for name in self._record.names)
        return TableView("", "", self._at, game.rules, None, None, chairs, view(game, None), "")

    def heading(self) -> Heading:
        return Heading("Replay", (f"deal {self.play.deal}", inert(self._record.date[:20])))

    def sitters(self) -> tuple[PlayerRow, ...]:
        game, sort = self._games[self._at], self.visit.prefs.sort
        return tuple(
            sitter._replace(hand=sorted_hand(view(game, sitter.seat).hand, sort))
            for sitter in super().sitters()
        )

    def guidance(self) -> Guidance:
        seen, play = self.view, self.play
        now = f"{seen.names[play.turn]} to {'draw' if play.phase == 'draw' else 'play'}."
        if not play.in_play:
            now = game_ending(seen, play) if play.winners else deal_ending(seen, play)
        return Cue(f"Move {self._at} of {len(self._record.steps)}. {now}", "turn"), _HINTS

    async def press(self, key: str) -> None:
        starts, end = self._deal_starts, len(self._record.steps)
        places = {
            "right": self._at + 1,
            " ": self._at + 1,
            "enter": self._at + 1,
            "left": self._at - 1,
            "n": min((n for n in starts if n > self._at), default=end),
            "p": max((n for n in starts if n < self._at), default=0),
            "home": 0,
            "end": end,
        }
        key = key.lower()
        if key in places:
            await self._go_to(max(0, min(places[key], end)))
        elif key in ("escape", "q"):
            await self.navigator.close_page()
        else:
            await super().press(key)

    async def _go_to(self, move: int) -> None:
        """Playing a whole game at one go would hold up every other table."""
        while len(self._games) <= move:
            self._games.append(next(self._unplayed))
            if len(self._games) % _MOVES_AT_A_GO == 0:
                await asyncio.sleep(0)
        self._at = move
        self.see(self._view())
