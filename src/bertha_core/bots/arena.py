"""Whole games between bots, and their win rates."""

import hashlib
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import sqrt
from time import process_time

from msgspec import Struct

from bertha_core.bots.levels import BOTS, Bot, Level
from bertha_core.engine.game import Game, apply, new_game
from bertha_core.engine.moves import NextDeal, Play
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view

_Z_95 = 1.96


class ArenaGame(Struct, frozen=True):
    """One game. Each tuple of figures is in the order that the bots were entered in."""

    wins: tuple[float, ...]
    scores: tuple[int, ...]
    turns: tuple[int, ...]
    seconds: tuple[float, ...]
    deal_turns: tuple[int, ...]
    reshuffled: int


class ArenaStanding(Struct, frozen=True):
    bot: Level
    wins: float
    win_rate: float
    interval: tuple[float, float]
    mean_score: float


def seeded_game(seats: int, rules: Rules, seed: int, number: int = 0) -> Game:
    return new_game(seats, rules, Shuffler(hashlib.sha256(f"{seed} {number}".encode()).digest()))


def play_game(bots: Sequence[Bot], rules: Rules, seed: int, number: int) -> ArenaGame:
    """Game `number` of a match. Every game has its own cards, and moves each bot on a seat."""
    seats = len(bots)
    seat_of = [(entry + number) % seats for entry in range(seats)]
    game = seeded_game(seats, rules, seed, number)
    turns, seconds = [0] * seats, [0.0] * seats
    deal_turns, reshuffled = [], 0
    while True:
        while not game.deal.is_over:
            seat = game.deal.turn
            entry, seat_view = seat_of.index(seat), view(game, seat)
            started = process_time()
            move = bots[entry](seat_view, number)
            seconds[entry] += process_time() - started
            turns[entry] += seat_view.phase == "draw"
            game = apply(game, Play(seat, move))
        deal_turns.append(game.deal.turns)
        reshuffled += game.deal.reshuffles > 0
        if winners := game.winners:
            return ArenaGame(
                wins=tuple((seat in winners) / len(winners) for seat in seat_of),
                scores=tuple(game.sheet[-1][seat].score for seat in seat_of),
                turns=tuple(turns),
                seconds=tuple(seconds),
                deal_turns=tuple(deal_turns),
                reshuffled=reshuffled,
            )
        game = apply(game, NextDeal())


def play_match(
    levels: Sequence[Level], rules: Rules, seed: int, games: int, jobs: int
) -> Iterator[ArenaGame]:
    """The games in order, so the results do not depend on how many processes play them."""
    play = partial(play_game, [BOTS[level] for level in levels], rules, seed)
    if jobs == 1:
        yield from map(play, range(games))
        return
    pool = ProcessPoolExecutor(min(jobs, games), initializer=_ignore_interrupts)
    try:
        # A few games a process at a time, so that a long match is not all queued at once.
        for start in range(0, games, batch := 100 * jobs):
            yield from pool.map(play, range(start, min(games, start + batch)))
    finally:
        pool.shutdown(cancel_futures=True)


def _ignore_interrupts() -> None:
    """Ctrl+C reaches every process of the terminal; only the parent should answer it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def standings(levels: Sequence[Level], results: Sequence[ArenaGame]) -> list[ArenaStanding]:
    games, table = len(results), []
    for entry, level in enumerate(levels):
        wins = sum(result.wins[entry] for result in results)
        score = sum(result.scores[entry] for result in results) / games
        table.append(ArenaStanding(level, wins, wins / games, wilson(wins, games), score))
    return table


def wilson(wins: float, games: int) -> tuple[float, float]:
    """The 95% interval of a win rate. Unlike the usual ±, it is sound for few games or no wins."""
    square = _Z_95**2
    middle = (wins + square / 2) / (games + square)
    half = _Z_95 * sqrt(wins * (games - wins) / games + square / 4) / (games + square)
    return max(0.0, middle - half), min(1.0, middle + half)
