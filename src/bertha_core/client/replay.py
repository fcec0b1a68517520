"""A finished game, a move at a time, with every seat's cards open and one seat's choices judged."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from bertha_core.bots.review import Decision, GameReview
from bertha_core.client import judging
from bertha_core.client.action import Action
from bertha_core.client.local_table import LocalTable
from bertha_core.client.narration import deal_ending, game_ending
from bertha_core.client.outcomes import Choice, Choose, Done, Outcome, Show
from bertha_core.client.situation import Situation
from bertha_core.cpu.share import charged
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.moves import Discard, NextDeal, Play
from bertha_core.engine.view import view
from bertha_core.protocol.requests import Analyse, Export
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Chair, TableView
from bertha_core.store.record import Record
from bertha_core.store.record_reader import read_record

if TYPE_CHECKING:
    from bertha_core.client.client import Client


async def open_replay(client: "Client", game: str, seat: int) -> Outcome:
    text = (await client.request(Export(game))).record
    # On a thread, since playing a whole game at one go would hold up every other table.
    replay = await asyncio.to_thread(charged(lambda: Replay(read_record(text), seat)))
    await replay.fetch_review(client)
    client.show_local(replay)
    return Done()


class Replay(LocalTable):
    """`seat` is the one whose choices are judged, once the review has come."""

    title = "Replay"

    def __init__(self, record: Record, seat: int = 0) -> None:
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
        self._go_to(0)

    async def fetch_review(self, client: "Client") -> None:
        self._no_review = "The coach is still going through this game."
        if review := (await client.request(Analyse(self._record.game))).review:
            self._review = review
            self._follow(self._seat)

    def situation(self, of_the_turn: Situation) -> Situation:
        play = self.view.play
        assert play
        if play.in_play:
            doing = "draw" if play.phase == "draw" else "play"
            now = f"{self.view.names[play.turn]} to {doing}."
        else:
            now = game_ending(self.view, play) if play.winners else deal_ending(self.view, play)
        sentence = f"Move {self._at} of {len(self._record.steps)}. {now}"
        suggested = ("next_move", "previous_move", "next_turn", "close")
        if self._review:
            return Situation("replay", sentence, ("next_mistake", "report", *suggested))
        return Situation("replay", sentence, suggested)

    def actions(self, of_the_turn: list[Action]) -> list[Action]:
        end, why_not = len(self._record.steps), None if self._review else self._no_review
        mistakes = [at for at, decision in self._decisions.items() if decision.blamed]
        return [
            *self._steps("move", range(end + 1)),
            *self._steps("turn", self._turn_starts),
            *self._steps("deal", [*self._deal_starts, end]),
            *self._steps("mistake", mistakes, why_not),
            Action("first_move", "To the start", flow=partial(self._go, 0)),
            Action("last_move", "To the end", flow=partial(self._go, end)),
            Action("report", "Accuracy and luck", flow=self._report, why_not=why_not),
            Action("follow_seat", "Judge another player", flow=self._ask_whom, why_not=why_not),
        ]

    def _steps(
        self, unit: str, stops: Sequence[int], why_not: str | None = None
    ) -> Iterator[Action]:
        later = next((at for at in stops if at > self._at), None)
        earlier = next((at for at in reversed(stops) if at < self._at), None)
        for way, stop in (("next", later), ("previous", earlier)):
            id, text = f"{way}_{unit}", f"{way.capitalize()} {unit}"
            if stop is None:
                yield Action(id, text, why_not=why_not or f"There is no {way} {unit}.")
            else:
                yield Action(id, text, flow=partial(self._go, stop))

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
        self.progress = f"deal {play.deal}, {inert(self._record.date[:20])}"
        if self._review:
            judged, decision = self._review.seats[self._seat], self._decisions.get(at)
            title = f"{judged.name}'s chance of making the contract"
            self.chart = judging.chances_chart(title, judged.deals, (play.deal, len(play.log)))
            self.note = judging.remark(decision) if decision else ""
            self.lit = judging.cards_in(decision) if decision else frozenset()
            if at == 0 and not decision:
                self.note = judged.verdict

    async def _go(self, at: int, client: "Client") -> Outcome:
        self._go_to(at)
        return Done()

    async def _report(self, client: "Client") -> Outcome:
        assert self._review
        return Show("Was it me or the cards?", judging.report(self._review, self._seat))

    async def _ask_whom(self, client: "Client") -> Outcome:
        async def follow(seat: int) -> Outcome:
            self._follow(seat)
            return Done()

        names = enumerate(self.view.names)
        choices = tuple(Choice(name, partial(follow, seat)) for seat, name in names)
        return Choose("Whose choices should the coach judge?", choices)
