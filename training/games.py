"""The seeded games that the evaluator learns from."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from random import Random
from typing import TypeVar

from msgspec.structs import replace

from bertha_core.bots.arena import seeded_game
from bertha_core.engine.contracts import Need
from bertha_core.engine.game import Game, apply
from bertha_core.engine.moves import Draw, Move, Play
from bertha_core.engine.rules import PRESETS, Points, Rules

_T = TypeVar("_T")
_R = TypeVar("_R")

# From a seed and a game's number.
NewGame = Callable[[int, int], tuple[Game, Random]]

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


def training_game(seed: int, number: int) -> tuple[Game, Random]:
    """A new game at a table of any size and rules, and the randomness for all else about it."""
    random = Random(f"training {seed} {number}")
    (seats,) = random.choices(list(_SEATS), list(_SEATS.values()))
    (rules,) = random.choices(list(_RULES), list(_RULES.values()))
    return seeded_game(seats, rules, seed, number), random


def other_training_game(seed: int, number: int) -> tuple[Game, Random]:
    """The same under other families' rules: now and then frustration, and else made-up ones."""
    random = Random(f"other training {seed} {number}")
    rules = PRESETS["frustration"] if random.random() < 0.08 else _any_rules(random)
    return seeded_game(random.choice((2, 3, 4, 4, 4, 5, 6)), rules, seed, number), random


def _any_rules(random: Random) -> Rules:
    """The ladder is short, so that the same number of deals meets more rulebooks."""
    hand_size = random.choice((7, 8, 9, 10, 10, 11, 11, 12, 12, 13, 13))
    ladder = [_any_contract(random, hand_size) for _ in range(6)]
    return Rules(
        first_turn_out=random.random() < 0.9,
        adjacent_twos=random.random() < 0.85,
        swap_twos=random.random() < 0.35,
        add_to="any" if random.random() < 0.9 else "own",
        ace_low=random.random() < 0.85,
        winner="first" if random.random() < 0.85 else "lowest",
        ladder=tuple(sorted(ladder, key=lambda needs: sum(need.size for need in needs))),
        hand_size=hand_size,
        jokers=random.random() < 0.7,
        suited_runs=random.random() < 0.6,
        wild_limit=random.choice(("none", "none", "half", "fewer")),
        extra_melds=random.random() < 0.6,
        points=Points(wild=random.randint(15, 50), ace=random.randint(1, 25)),
    )


def _any_contract(random: Random, hand_size: int) -> tuple[Need, ...]:
    melds = [Need("set", size) for size in (2, 3, 3, 3, 3, 3, 4, 4, 5)]
    melds += [Need("run", size) for size in (3, 4, 4, 4, 4, 5, 6, 7, 8, 9)]
    most = max(6, hand_size - random.randint(0, 3))
    while True:
        needs = tuple(random.choices(melds, k=random.choice((1, 2, 2, 3, 3, 4))))
        if 4 <= sum(need.size for need in needs) <= most:
            return needs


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
