"""A real game's table."""

from time import time

from textual.timer import Timer

from bertha_core.client.narration import listed, missed, question_text
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.moves import Discard
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from bertha_tui.app import chatting, prompts
from bertha_tui.app.screens.help import Help
from bertha_tui.app.screens.leaving import Leaving
from bertha_tui.app.screens.reading import ChatHistory, DealLog, Review
from bertha_tui.app.screens.scores import Scores
from bertha_tui.app.screens.table_menu import TableMenu
from bertha_tui.app.screens.tabletop import Notes, Tabletop
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Cue, Typing

_PAGES = {"?": Help, "s": Scores, "v": DealLog, "c": ChatHistory, "q": Leaving}


class LiveTable(Tabletop):
    def __init__(self, visit: Visit) -> None:
        assert visit.view
        super().__init__(visit, visit.view)
        self._missed = missed(visit.view)
        self._hint = ""
        self._clock: Timer | None = None

    def on_mount(self) -> None:
        self._wind_clock()

    async def send(self, request: ask.Request) -> object:
        return await self.visit.ask(request)

    def follow(self) -> None:
        if (view := self.visit.view) and view is not self.view:
            if view.play != self.play:
                self._hint = ""
            self.see(view)
            self._wind_clock()

    def notes(self) -> Notes:
        view, play, notes = self.view, self.play, super().notes()
        if self._hint:
            notes.append((self._hint, "gold"))
        if self.visit.is_guest and not self.visit.knows_way_back:
            notes += [("Write down your way back:", "gold"), (self.visit.way_back or "", "strong")]
        if self._missed:
            notes.append((f"While you were away: {self._recap()}", "gold"))
        if view.question and not prompts.is_asked(view):
            names = listed([view.names[seat] for seat in view.question.awaiting])
            notes.append((f"{question_text(view, view.question)} Waiting for {names}.", "gold"))
        if view.you is not None and play.in_play and not play.draws:
            contract = CONTRACTS[play.seats[view.you].contract]
            if contract.is_dreaded:
                notes.append((f'★ Hand {contract.number}, {contract}: "God must hate me!"', "gold"))
        return notes

    def _recap(self) -> str:
        """Deals that ended, then the turns, of which the log below has the latest."""
        deals = [line for line in self._missed if line.startswith("Deal ")]
        played = len(self._missed) - len(deals)
        turns = f"{counted(played, 'turn')} (v lists them)."
        return " ".join(deals[-1:] + [turns] * bool(played))

    def guidance(self) -> prompts.Guidance:
        cue, hints = super().guidance()
        if self.visit.draft:
            yours = "Your turn is waiting. " * self.play.your_turn
            cue = Cue(yours + chatting.HELP, "turn" if yours else "bar")
        return cue, hints

    def typing(self) -> Typing | None:
        return chatting.typing(self.visit, self._keys.outer_size.width or self.room.width)

    def paste(self, text: str) -> None:
        chatting.paste(self.visit, text)

    async def press(self, key: str) -> None:
        self._missed, self.visit.knows_way_back = [], True
        if await chatting.press(self.visit, key):
            return
        key, turn = key.lower(), self.turn
        if key not in ("left", "right", " "):
            self._hint = ""
        if turn and (turn.doubt or turn.choice):
            await turn.press(key)
        elif key in ("y", "n") and prompts.is_asked(self.view):
            await self.send(ask.Vote(key == "y"))
        elif key in _PAGES:
            await self.navigator.open_page(_PAGES[key](self.visit))
        elif key == "tab":
            await self.navigator.open_page(TableMenu(self.visit, self.press))
        elif key == "h" and turn:
            await self._coach()
        elif request := self._request_for(key):
            await self.send(request)
        else:
            await super().press(key)

    async def _coach(self) -> None:
        if self.play.in_play:
            hint = await self.visit.ask(ask.GetHint())
            self._hint = hint.text
            if self.turn and isinstance(hint.move, Discard):
                self.turn.holding.point_at(hint.move.card)
        else:
            await self.navigator.open_page(Review(self.visit))

    def _request_for(self, key: str) -> ask.Request | None:
        view, play = self.view, self.play
        if view.you is None:
            return None
        if key == "b" and play.in_play:
            if (seat := prompts.absentee(view)) is None:
                raise Refusal("not_away", "Nobody is away who needs a bot to stand in.")
            return ask.StandIn(seat)
        requests: dict[str, ask.Request | None] = {
            "enter": ask.Resume()
            if view.adjourned
            else ask.Ready()
            if play.phase == "scored"
            else None,
            "r": ask.Rematch() if play.phase == "over" else None,
            "n": ask.Nudge(),
            "z": ask.Away(),
        }
        return requests.get(key)

    def _wind_clock(self) -> None:
        """Redraw when "away 3m" would change. With nobody away, no timer runs."""
        if self._clock:
            self._clock.stop()
        ages = [time() - chair.away_since for chair in self.view.chairs if chair.away_since]
        wait = min((1 if age < 60 else 60 - age % 60 for age in ages), default=None)
        self._clock = self.set_timer(wait, self._tick) if wait else None

    def _tick(self) -> None:
        self._clock = None
        self.see(self.view)
        self._wind_clock()
        self.redraw()
