"""A finished game, a move at a time, with every seat's cards open."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bertha_core.client.action import Action
from bertha_core.client.local_table import LocalTable
from bertha_core.client.narration import deal_ending, game_ending
from bertha_core.client.outcomes import Done, Outcome
from bertha_core.client.situation import Situation
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.moves import Discard, NextDeal, Play
from bertha_core.engine.view import view
from bertha_core.protocol.requests import Export
from bertha_core.protocol.sanitize import inert
from bertha_core.protocol.views import Chair, TableView
from bertha_core.store.record import Record
from bertha_core.store.record_reader import read_record

if TYPE_CHECKING:
    from bertha_core.client.client import Client


async def open_replay(client: "Client", game: str) -> Outcome:
    text = (await client.request(Export(game))).record
    # On a thread, since playing a whole game at one go would hold up every other table.
    client.show_local(await asyncio.to_thread(lambda: Replay(read_record(text))))
    return Done()


class Replay(LocalTable):
    title = "Replay"

    def __init__(self, record: Record) -> None:
        self._record, self._games = record, list(record.games())
        steps = list(enumerate(record.steps, 1))
        self._deal_starts = [0, *(at for at, step in steps if isinstance(step, NextDeal))]
        turn_ends = [
            at for at, step in steps if isinstance(step, Play) and isinstance(step.move, Discard)
        ]
        self._turn_starts = sorted(turn_ends + self._deal_starts)
        # A record may come from anywhere, so its names are cleaned as if they had just been typed.
        self._chairs = tuple(Chair(inert(name[:40]) or "?") for name in record.names)
        self.go_to(0)

    def go_to(self, at: int) -> None:
        self._at, game = at, self._games[at]
        self.view = TableView(
            "", "", at, game.rules, None, None, self._chairs, view(game, None), ""
        )
        self.hands = tuple(sorted_hand(hand, "suit") for hand in game.deal.hands)
        self.progress = f"deal {game.deal.number}, {inert(self._record.date[:20])}"

    def situation(self, of_the_turn: Situation) -> Situation:
        play = self.view.play
        assert play
        if play.in_play:
            doing = "draw" if play.phase == "draw" else "play"
            now = f"{self.view.names[play.turn]} to {doing}."
        else:
            now = game_ending(self.view, play) if play.winners else deal_ending(self.view, play)
        sentence = f"Move {self._at} of {len(self._record.steps)}. {now}"
        return Situation("replay", sentence, ("next_move", "previous_move", "next_turn", "close"))

    def actions(self, of_the_turn: list[Action]) -> list[Action]:
        end = len(self._record.steps)
        return [
            *self._steps("move", range(end + 1)),
            *self._steps("turn", self._turn_starts),
            *self._steps("deal", [*self._deal_starts, end]),
            self._jump("first_move", "To the start", 0),
            self._jump("last_move", "To the end", end),
        ]

    def _steps(self, unit: str, stops: list[int] | range) -> Iterator[Action]:
        later = next((at for at in stops if at > self._at), None)
        earlier = next((at for at in reversed(stops) if at < self._at), None)
        for way, stop in (("next", later), ("previous", earlier)):
            id, text = f"{way}_{unit}", f"{way.capitalize()} {unit}"
            if stop is None:
                yield Action(id, text, why_not=f"There is no {way} {unit}.")
            else:
                yield self._jump(id, text, stop)

    def _jump(self, id: str, text: str, at: int) -> Action:
        return Action(id, text, flow=partial(self._go, at))

    async def _go(self, at: int, client: "Client") -> Outcome:
        self.go_to(at)
        return Done()
