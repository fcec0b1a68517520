"""A real game's table."""

from collections.abc import Sequence
from time import time
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import Binding
from textual.timer import Timer

from bertha_core.client.action import ActionId
from bertha_core.client.options import TABLE_OPTIONS
from bertha_tui.app.gestures import Command
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.place import CHAT, CHAT_HISTORY, LEAVE, MENU_AND_HELP, VOTING
from bertha_tui.app.screens.playing import TIDYING, TURN, PlayingScreen
from bertha_tui.app.screens.tabletop import LOOKING
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.bars import Heading


class LiveTable(PlayingScreen):
    BINDINGS: ClassVar[Bindings] = [
        *VOTING,
        Binding("enter", "do('resume')", "play on"),
        Binding("enter", "do('ready')", "ready"),
        Binding("r", "do('rematch')", "rematch"),
        Binding("h", "do('review_game')", "me or the cards?"),
        Binding("h", "do('review')", "review"),
        Binding("m", "do('costliest')", "costliest choice"),
        *TURN,
        CHAT,
        *TIDYING,
        Binding("b", "do('stand_in')", "bot stands in", tooltip="Let a bot stand in"),
        Binding("n", "do('nudge')", "nudge", tooltip="Nudge whoever is awaited"),
        Binding("r", "do('last_result')", "last deal", tooltip="How the last deal ended"),
        Binding("p", "do('next_game')", "next game", tooltip="Go to your next game"),
        LEAVE,
        *LOOKING,
        Binding("z", "do('away')", show=False, tooltip="Back in a minute"),
        Binding("i", "do('invite')", show=False, tooltip="Invite someone to watch"),
        CHAT_HISTORY,
        *MENU_AND_HELP,
    ]

    _clock: Timer | None = None
    _has_acted = _is_cursor_move = False
    _basis: tuple[object, ...] = ()
    _missed_read: Sequence[str] = ()

    def heading(self) -> Heading:
        view, play = self.client.table, self.play
        facts = [f"deal {play.deal} (the last)" if play.last_deal else f"deal {play.deal}"]
        if not view.coach:
            facts.append("no coach")
        if self.client.address:
            facts.append(f"table {view.table}")
        if view.clock:
            facts.append(f"clock {TABLE_OPTIONS['clock'].word(view.clock)}")
        facts.append(view.rulebook or "house rules")
        if view.spectators:
            facts.append(f"{view.spectators} watching")
        if self.window.width < 60:
            return Heading(facts[0].capitalize(), tuple(facts[1:]))
        return Heading("Big Bertha", tuple(facts))

    def can(self, id: ActionId) -> bool:
        """In play, Enter is for the cards, and only the menu puts away the last deal's result."""
        return super().can(id) and not (id == "ready" and self.play.in_play)

    def notes(self) -> list[Sentence]:
        found, state, missed = super().notes(), self.state, self.client.missed
        if self.client.is_newcomer and state.client.command_to_keep and not state.has_seen_way_back:
            found += [
                Sentence("Write down your way back:", "gold"),
                Sentence(state.client.command_to_keep, "strong"),
            ]
        if self.client.has_missed_much and not (found or self._has_read_missed):
            found.append(Sentence("Since your last move (v has more):", "gold"))
            found += [Sentence(text, "strong") for text in missed[-2:]]
        return found

    @property
    def _has_read_missed(self) -> bool:
        return not self.client.has_missed_much or self._missed_read == self.client.missed

    def before_command(self, command: Command) -> None:
        is_move = command.enabled and command.name in ("move", "point", "rank")
        self._is_cursor_move = (
            is_move and self._has_acted and self._has_read_missed and not self.question
        )
        self.state.has_seen_way_back = self._has_acted = True
        self._missed_read = self.client.missed
        super().before_command(command)

    def update_widgets(self) -> None:
        """Most keys only move the cursor, and then nothing else is worked out again."""
        client, state = self.client, self.state
        basis = (
            client.view,
            client.outlook,
            client.profile,
            client.prefs,
            client.chat,
            state.message,
        )
        if self._is_cursor_move and self.shown and basis == self._basis:
            self.shown = replace(self.shown, cursor=self.hand.index, fits=self.fits())
            self.table.show(self.shown, state.palette)
        else:
            super().update_widgets()
        self._is_cursor_move, self._basis = False, basis

    def update_body(self) -> None:
        super().update_body()
        self._set_clock()

    def _set_clock(self) -> None:
        """Redraw when "away 3m" would change. With nobody away, no timer runs."""
        if self._clock:
            self._clock.stop()
        chairs = self.client.table.chairs
        ages = [time() - chair.away_since for chair in chairs if chair.away_since]
        wait = min((1 if age < 60 else 60 - age % 60 for age in ages), default=None)
        self._clock = self.set_timer(wait, self._tick) if wait else None

    def _tick(self) -> None:
        self._clock = None
        if self.is_active and self.stands():
            self.update_widgets()
