"""The seeded games that the evaluator learns from."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from bertha_core.bots.arena import seeded_game
from bertha_core.engine.game import Game, apply
from bertha_core.engine.moves import Draw, Move, Play
from bertha_core.engine.rulebooks import rules_from_toml
from bertha_core.engine.rules import PRESETS, Rules, preset

_T = TypeVar("_T")
_R = TypeVar("_R")

# The seat of the bot that is being fitted or measured. The first dealer is drawn by lot.
LEARNER = 0

_SEATS = {3: 1, 4: 2, 5: 1}
_RULES = {
    PRESETS["cutthroat"]: 12,
    PRESETS["cape-breton"]: 4,
    PRESETS["mother"]: 2,
    Rules(add_to="own", ace_low=False): 1,
    Rules(winner="lowest"): 1,
}


def named_rules(name: str) -> Rules:
    """A preset, or a TOML file such as those in `rulebooks/`."""
    return (
        rules_from_toml(Path(name).read_text("utf-8")) if name.endswith(".toml") else preset(name)
    )


def training_game(seed: int, number: int) -> tuple[Game, Random]:
    """A new game at a table of any size and rules, and the randomness for all else about it."""
    random = Random(f"training {seed} {number}")
    (seats,) = random.choices(list(_SEATS), list(_SEATS.values()))
    (rules,) = random.choices(list(_RULES), list(_RULES.values()))
    return seeded_game(seats, rules, seed, number), random


def moved(game: Game, move: Move) -> Game:
    """The game after the move, with a card of the stock put under for each discard taken.

    The odds are the same, and two lines of play go on drawing the same cards, which takes much
    of the noise out of their difference.
    """
    game = apply(game, Play(game.deal.turn, move))
    if move != Draw("discard"):
        return game
    stock = game.deal.stock
    return replace(game, deal=replace(game.deal, stock=stock[1:] + stock[:1]))


def in_parallel(work: Callable[[_T], _R], items: Iterable[_T], jobs: int | None) -> Iterator[_R]:
    """The results in order, so that they do not depend on the number of processes."""
    with ProcessPoolExecutor(jobs) as pool:
        yield from pool.map(work, items, chunksize=2)
