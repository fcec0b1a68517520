"""The expert against `normal` bots, with its stated chances checked: python -m training.match

The games are those of `bertha arena` for the same seed, so one run gives the win rate as well.
"""

import argparse
from functools import partial
from statistics import fmean
from typing import NamedTuple

from bertha_core.bots import expert, normal
from bertha_core.bots.arena import play_game, wilson
from bertha_core.bots.evaluator import Evaluator
from bertha_core.engine.moves import Discard, Move
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import View
from bertha_tui.cli.rules_option import named_rules
from training.games import in_parallel


class Watched(NamedTuple):
    """The expert's game. Each chance that it stated comes with whether it came true."""

    win: float
    chances: list[tuple[float, bool]]
    turns: int
    seconds: float


def watched_game(seats: int, rules: Rules, seed: int, number: int) -> Watched:
    stated: list[tuple[int, float]] = []
    made: set[int] = set()

    def watched_expert(view: View, seed: int) -> Move:
        choice = expert.best_choice(Evaluator(view))
        if view.position.down:
            made.add(view.deal)
        elif isinstance(choice.move, Discard):
            stated.append((view.deal, choice.estimate.chance))
        return choice.move

    result = play_game([watched_expert] + [normal.choose] * (seats - 1), rules, seed, number)
    chances = [(chance, deal in made) for deal, chance in stated]
    return Watched(result.wins[0], chances, result.turns[0], result.seconds[0])


def report(games: list[Watched]) -> list[str]:
    wins = sum(game.win for game in games)
    low, high = wilson(wins, len(games))
    milliseconds = 1000 * sum(game.seconds for game in games) / sum(game.turns for game in games)
    lines = [
        f"Won {wins / len(games):.1%} of {len(games)} games ({low:.1%} to {high:.1%}),"
        f" at {milliseconds:.1f} ms a turn.",
        "stated     positions  mean stated  happened",
    ]
    chances = [each for game in games for each in game.chances]
    for tenth in range(10):
        if pairs := [each for each in chances if min(9, int(10 * each[0])) == tenth]:
            said, happened = (fmean(column) for column in zip(*pairs, strict=True))
            band = f"{10 * tenth}-{10 * tenth + 10}%"
            lines.append(f"{band:10}{len(pairs):10}{said:13.1%}{happened:10.1%}")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--rules", type=named_rules, default=Rules(), help="a preset or TOML file")
    parser.add_argument("--games", type=int, default=2400)
    parser.add_argument("--seed", type=int, default=3001)
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    options = parser.parse_args()
    play = partial(watched_game, options.seats, options.rules, options.seed)
    print("\n".join(report(list(in_parallel(play, range(options.games), options.jobs)))))


if __name__ == "__main__":
    main()
