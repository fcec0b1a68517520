"""The table, as a game, a lesson and a replay all show it."""

from textual.app import ComposeResult

from bertha_core.client.narration import deal_ending, game_ending, latest_turns
from bertha_core.engine.rules import preset_name
from bertha_core.engine.view import View
from bertha_core.protocol.requests import Request
from bertha_core.protocol.views import TableView
from bertha_tui.app import prompts, scene
from bertha_tui.app.adviser import Adviser
from bertha_tui.app.page import Page
from bertha_tui.app.turn import Turn
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Header, Heading, Hint, Keys, Prompt, Typing
from bertha_tui.app.widgets.board import Board, Felt, PlayerRow
from bertha_tui.app.widgets.goal import Aim, Goal
from bertha_tui.app.widgets.hand import Banner, Fan, Hand, Held
from bertha_tui.app.widgets.middle import Centre, Middle, Options, Piles
from bertha_tui.app.widgets.results import Results
from bertha_tui.app.widgets.side import Side

Notes = list[tuple[str, str]]

_TURNS_IN_THE_MIDDLE = 6
_SPARKLE_FRAMES = 10
_SPARKLE_SECONDS = 0.12


class Tabletop(Page):
    def __init__(self, visit: Visit, view: TableView) -> None:
        super().__init__(visit)
        assert view.play
        self.view, self.play = view, view.play
        self.turn: Turn | None = None
        self.board_top = 0
        self.shows_melds = False
        self._adviser = Adviser(visit.session, lambda: self.call_later(self.redraw))
        self._sparkle = 1
        self._header, self._board, self._middle, self._side = Header(), Board(), Middle(), Side()
        self._prompt, self._hand, self._goal, self._keys = Prompt(), Hand(), Goal(), Keys()
        self._take(view)

    def compose(self) -> ComposeResult:
        yield from (self._header, self._board, self._middle, self._prompt)
        yield from (self._hand, self._goal, self._keys, self._side)

    def on_unmount(self) -> None:
        self._adviser.consider(None)

    # What differs between a game, a lesson and a replay.

    async def send(self, request: Request) -> object:
        raise NotImplementedError

    def notes(self) -> Notes:
        notes = [(self.visit.notice, "alarm")] * bool(self.visit.notice)
        return notes + (
            [(prompts.tray_text(self.turn), "good")] if self.turn and self.turn.tray else []
        )

    def guidance(self) -> prompts.Guidance:
        return prompts.guidance(self.view, self.play, self.turn)

    def typing(self) -> Typing | None:
        return None

    def sitters(self) -> tuple[PlayerRow, ...]:
        return self._sitters

    def heading(self) -> Heading:
        view, play = self.view, self.play
        facts = [f"deal {play.deal}" + " (the last)" * play.last_deal]
        facts += ["no coach"] * (not view.coach) + [f"table {view.table}"] * bool(
            self.visit.public_address
        )
        facts += [f"clock {view.clock}s"] * bool(view.clock)
        facts += [preset_name(view.rules) or "house rules"]
        facts += [f"{view.spectators} watching"] * bool(view.spectators)
        title = "Big Bertha" if self.room.width >= 60 else facts.pop(1 - view.coach)
        return Heading(title, tuple(facts), (Hint("tab", "menu"), Hint("?", "help")))

    def see(self, view: TableView) -> None:
        """Move on to a new view of the table."""
        assert view.play
        if view.play.phase != self.play.phase and not (view.play.in_play and self.play.in_play):
            self.board_top, self.shows_melds = 0, False
            if not view.play.in_play and self.visit.prefs.motion:
                self.set_interval(_SPARKLE_SECONDS, self._twinkle, repeat=_SPARKLE_FRAMES)
        self._take(view)

    def _take(self, view: TableView) -> None:
        assert view.play
        self.view, self.play = view, view.play
        self._sitters = scene.sitters(view, view.play)
        self._told = 0
        if view.you is not None:
            self.turn = self.turn or Turn(self.visit, view, self.send, self._adviser)
            self.turn.follow(view)

    async def press(self, key: str) -> None:
        if self.turn and self.play.in_play and await self.turn.press(key):
            return
        if key in ("up", "down"):
            self.board_top = max(0, self._board.top + (1 if key == "down" else -1))
        elif key == "b" and not self.play.in_play:
            self.shows_melds, self.board_top = not self.shows_melds, 0

    def update(self) -> None:
        palette, play, turn = self.visit.palette, self.play, self.turn
        cue, hints = self.guidance()
        has_pane = self.has_class("-pane")
        log = self._latest(self.room.height if has_pane else _TURNS_IN_THE_MIDDLE)
        talk = Centre(None, log=log, chat=self.visit.heard)
        centre = Centre(None, log=log[-len(play.seats) :]) if has_pane else talk
        choice = turn.choice if turn else None
        centre = centre._replace(
            piles=Piles(play.stock, play.discard) if play.in_play else None,
            notes=tuple(self.notes()),
            options=choice and Options(tuple(each.label for each in choice.options), choice.chosen),
        )
        self._header.show(self.heading(), palette)
        self._board.show(self._felt(), palette)
        self._middle.show(centre, palette)
        self._side.show(talk, palette)
        self._prompt.show(cue, palette)
        self._hand.show(self._fan(), palette)
        self._goal.show(prompts.aim(play, turn) if turn and play.in_play else Aim(), palette)
        self._keys.show(self.legend(self.typing() or hints), palette)

    def _latest(self, count: int) -> tuple[str, ...]:
        """The latest turns, put into words once for each view and not for each key."""
        if self._told != count:
            self._told, self._log = count, tuple(latest_turns(self.view, count))
        return self._log

    def _felt(self) -> Felt | Results:
        play, turn = self.play, self.turn
        if not play.in_play and not self.shows_melds:
            return Results(self.view, play, self.board_top)
        if not turn:
            return Felt(self.sitters(), play.melds, top=self.board_top)
        melds = turn.position.melds
        staged = frozenset(n for n, meld in enumerate(melds) if (meld,) != play.melds[n : n + 1])
        chosen = turn.choice.options[turn.choice.chosen].meld if turn.choice else None
        return Felt(self.sitters(), melds, staged, chosen, self.board_top)

    def _fan(self) -> Fan | Banner:
        if not self.play.in_play:
            return Banner(_ending(self.view, self.play), sparkle=self._sparkle)
        if not self.turn:
            return Banner("Spectators see no hands.", "dim")
        holding = self.turn.holding
        cards = (Held(slot.card, slot.picked, slot.new, slot.apart) for slot in holding.shown)
        return Fan(tuple(cards), holding.cursor)

    def _twinkle(self) -> None:
        self._sparkle += 1
        self.redraw()


def _ending(view: TableView, play: View) -> str:
    return f"★ {game_ending(view, play)} ★" if play.winners else deal_ending(view, play)
