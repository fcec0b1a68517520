"""A finished game, a move at a time, with every seat's cards open and one seat's choices judged."""

import asyncio
from functools import partial

from bertha_core.bots.review import Decision, GameReview
from bertha_core.client.action import Action, ActionId
from bertha_core.client.flows.review import (
    REPORT_TITLE,
    Playback,
    cards_in,
    chances_chart,
    remark,
    report,
)
from bertha_core.client.narration import deal_ending, game_ending
from bertha_core.client.outcomes import Choice, Choose, Done, Outcome, Show
from bertha_core.client.situation import Situation
from bertha_core.client.state import ClientState
from bertha_core.cpu.share import charged
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.moves import Discard, NextDeal, Play
from bertha_core.engine.view import view
from bertha_core.protocol.requests import Analyse, Export
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Chair, LocalMark, TableView
from bertha_core.store.record import Record
from bertha_core.store.record_reader import read_record

NOT_READY = "The coach is still going through this game."


async def open_replay(state: ClientState, game: str, seat: int, at: int | None = 0) -> Outcome:
    """With `at` None, it opens at the seat's costliest choice."""
    text = (await state.request(Export(game))).record
    # On a thread, since playing a whole game at one go would hold up every other table.
    replay = await asyncio.to_thread(charged(lambda: Replay(read_record(text), seat, at)))
    await replay.fetch_review(state)
    state.show_local(replay)
    return Done()


class Replay(Playback):
    """A whole game, from its record. `seat`'s choices are judged, once the review has come."""

    title = "Replay"

    def __init__(self, record: Record, seat: int = 0, at: int | None = 0) -> None:
        self._record, self._games, self._seat = record, list(record.games()), seat
        steps = list(enumerate(record.steps, 1))
        self._deal_starts = [0, *(at for at, step in steps if isinstance(step, NextDeal))]
        turn_ends = [
            at for at, step in steps if isinstance(step, Play) and isinstance(step.move, Discard)
        ]
        self._turn_starts = sorted(turn_ends + self._deal_starts)
        # A record may come from anywhere, so its names are cleaned as if they had just been typed.
        self._chairs = tuple(Chair(inert(name[:40]) or "?") for name in record.names)
        self._review: GameReview | None = None
        self._no_review = "For the coach's review of a record, use bertha analyse."
        # The judged seat's choices, by the move before each.
        self._decisions: dict[int, Decision] = {}
        self._seeks_costliest = at is None
        self._go_to(min(at or 0, len(record.steps)))

    def mark(self) -> LocalMark:
        return LocalMark("replay", self._at, self._record.game, self._seat)

    async def fetch_review(self, state: ClientState) -> None:
        self._no_review = NOT_READY
        if review := (await state.request(Analyse(self._record.game))).review:
            self._review = review
            self._follow(self._seat)
            blamed = {at: each.loss for at, each in self._decisions.items() if each.blamed}
            if self._seeks_costliest:
                self._go_to(max(blamed, key=blamed.__getitem__, default=0))

    def situation(self) -> Situation:
        play = self.view.play
        assert play
        if play.in_play:
            doing = "draw" if play.phase == "draw" else "play"
            now = f"{self.view.names[play.turn]} to {doing}."
        else:
            now = game_ending(self.view, play) if play.winners else deal_ending(self.view, play)
        sentence = f"Move {self._at} of {len(self._record.steps)}. {now}"
        suggested: tuple[ActionId, ...] = ("next_move", "previous_move", "next_turn", "close")
        if self._review:
            return Situation("replay", sentence, ("next_mistake", "report", *suggested))
        return Situation("replay", sentence, suggested)

    def actions(self) -> list[Action]:
        end, why_not = len(self._record.steps), None if self._review else self._no_review
        mistakes = [at for at, decision in self._decisions.items() if decision.blamed]
        return [
            *self._steps("next_move", "previous_move", "move", range(end + 1)),
            *self._steps("next_turn", "previous_turn", "turn", self._turn_starts),
            *self._steps("next_deal", "previous_deal", "deal", [*self._deal_starts, end]),
            *self._steps("next_mistake", "previous_mistake", "mistake", mistakes, why_not),
            Action("first_move", "To the start", flow=partial(self._go, 0)),
            Action("last_move", "To the end", flow=partial(self._go, end)),
            self._report_action(why_not),
            Action("follow_seat", "Judge another player", flow=self._ask_whom, why_not=why_not),
        ]

    def _follow(self, seat: int) -> None:
        assert self._review
        moves = {(game.deal.number, len(game.deal.log)): at for at, game in enumerate(self._games)}
        decisions = self._review.seats[seat].decisions
        self._seat, self._decisions = seat, {moves[each.deal, each.at]: each for each in decisions}
        self._go_to(self._at)

    def _go_to(self, at: int) -> None:
        self._at, self.near_seat, game = at, self._seat, self._games[at]
        play = view(game, None)
        self.view = TableView("", "", at, game.rules, None, None, self._chairs, play, "")
        self.hands = tuple(sorted_hand(hand, "suit") for hand in game.deal.hands)
        self.progress = f"deal {play.deal}"
        if self._review:
            judged, decision = self._review.seats[self._seat], self._decisions.get(at)
            now = play.deal, len(play.log)
            self.chart = chances_chart(f"{judged.name}'s", judged.deals, now)
            self.note = remark(decision) if decision else ""
            self.lit = cards_in(decision) if decision else frozenset()
            if at == 0 and not decision:
                self.note = judged.verdict

    async def _report(self, state: ClientState) -> Outcome:
        assert self._review
        return Show(REPORT_TITLE, report(self._review, self._seat))

    async def _ask_whom(self, state: ClientState) -> Outcome:
        async def follow(seat: int) -> Outcome:
            self._follow(seat)
            return Done()

        names = enumerate(self.view.names)
        choices = tuple(Choice(name, partial(follow, seat)) for seat, name in names)
        return Choose("Whose choices should the coach judge?", choices)
