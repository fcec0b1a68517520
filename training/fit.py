"""Make the evaluator's weights from nothing but self-play: python -m training.fit"""

import argparse
from collections.abc import Sequence
from functools import partial
from itertools import count, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bertha_core.bots import evaluator
from bertha_core.bots.evaluator import Evaluator
from bertha_core.bots.evaluator.model import Model, Network, fitted_model, has_own_weights
from bertha_core.engine.laying import Position
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import View, view
from training.clues import fit_clues
from training.games import NewGame, in_parallel, other_training_game, training_game
from training.networks import Shape, fit_networks
from training.samples import Samples, joined
from training.self_play import play
from training.standings import fit_standings

WEIGHTS = Path(evaluator.__file__).with_name("weights.json")
# Each round plays this share of the games with the last round's model, then fits a new one.
_ROUNDS = (0.02, 0.06, 0.17, 0.3, 0.45)
_OTHER_ROUNDS = (1 / 3, 2 / 3)
# The first rounds play too poorly to keep learning from.
_ROUNDS_KEPT = 3
# Games between `normal` bots, as shares of the number of the learner's own.
_CLUE_GAMES, _STANDINGS_GAMES = 0.05, 0.2
_OTHER_CLUE_GAMES, _OTHER_STANDINGS_GAMES = 300, 800


def fit(seed: int, games: int, jobs: int | None) -> Model:
    numbers = count()

    def next_games(share: float) -> list[int]:
        return list(islice(numbers, max(1, round(games * share))))

    # With no hidden units the networks find all moves alike, so the first round plays blindly.
    model = Model(
        contract=Network(outputs=((),), output_biases=(0.0,)),
        not_down=Network(outputs=((),) * 4, output_biases=(0.0,) * 4),
        down=Network(outputs=((),) * 4, output_biases=(0.0,) * 4),
        **fit_clues(training_game, seed, next_games(_CLUE_GAMES), jobs),
        standings=fit_standings(training_game, seed, next_games(_STANDINGS_GAMES), jobs),
    )
    return _improved(model, training_game, seed, [next_games(share) for share in _ROUNDS], jobs)


def fit_other_rules(seed: int, games: int, jobs: int | None) -> Model:
    """Big Bertha's networks play the first round, and are the priors of those that are fitted."""
    numbers = count()
    sizes = _OTHER_CLUE_GAMES, _OTHER_STANDINGS_GAMES, *(games * each for each in _OTHER_ROUNDS)
    for_clues, for_standings, *batches = (list(islice(numbers, max(1, round(n)))) for n in sizes)
    model = replace(
        fitted_model(Rules()),
        **fit_clues(other_training_game, seed, for_clues, jobs),
        standings=fit_standings(other_training_game, seed, for_standings, jobs),
    )
    priors = model.contract, model.not_down, model.down
    return _improved(model, other_training_game, seed, batches, jobs, priors)


def _improved(
    model: Model,
    new_game: NewGame,
    seed: int,
    batches: list[list[int]],
    jobs: int | None,
    priors: Sequence[Network] = (),
) -> Model:
    rounds: list[Samples] = []
    shapes = _shapes(model, view(new_game(seed, 0)[0], 0))
    for numbers in batches:
        played = in_parallel(partial(play, model, new_game, seed), numbers, jobs)
        rounds.append(joined(list(played)))
        samples = joined(rounds[-_ROUNDS_KEPT:])
        contract, not_down, down = fit_networks(samples, shapes, seed, priors)
        model = replace(model, contract=contract, not_down=not_down, down=down)
        print(f"Round {len(rounds)} of {len(batches)}: {len(samples.last)} positions", flush=True)
    return model


def _shapes(model: Model, first_view: View) -> list[Shape]:
    """The three networks' shapes, from counting the features of any position."""
    table = len(Evaluator(first_view, model).table_features)

    def counts(position: Position) -> list[int]:
        return [
            len(part)
            for part in Evaluator(first_view, model).hands(position).describe(position.hand, None)
        ]

    not_down, down = counts(first_view.position), counts(replace(first_view.position, down=True))
    outputs = range(1, 5 if has_own_weights(first_view.rules) else 8)
    return [
        Shape(False, table, table + not_down[0], range(1)),
        Shape(False, table, table + sum(not_down), outputs),
        Shape(True, table, table + sum(down), outputs),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    parser.add_argument("--other-rules", action="store_true", help="fit the second set of weights")
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    model = (fit_other_rules if options.other_rules else fit)(
        options.seed, options.games, options.jobs
    )
    out = options.out or (
        WEIGHTS.with_name("other_weights.json") if options.other_rules else WEIGHTS
    )
    out.write_bytes(msgspec.json.encode(model) + b"\n")


if __name__ == "__main__":
    main()
