"""What each of the expert's ideas is worth: python -m training.compare VARIANT...

Whole games are too noisy to tell ideas apart, so this plays single deals against three `normal`
bots, the same deals for every variant, and prints each one's difference from the expert.
"""

import argparse
from functools import cache, partial
from random import Random
from statistics import fmean

from msgspec.structs import replace

from bertha_core.bots import expert, normal
from bertha_core.bots.evaluator import Evaluator
from bertha_core.bots.evaluator.model import Model, fitted_model
from bertha_core.bots.evaluator.rivals import CLUES
from bertha_core.bots.evaluator.standings import stakes
from bertha_core.bots.levels import Bot
from bertha_core.engine.deal import dealt
from bertha_core.engine.game import Game
from bertha_core.engine.moves import Move
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import View, view
from bertha_core.solver import best_lay
from training.games import LEARNER, in_parallel, moved
from training.regression import margin

SEATS = 4


def _without_clues(questions: tuple[str, ...], view: View, seed: int) -> Move:
    return expert.best_choice(Evaluator(view, _model_without_clues(questions))).move


@cache
def _model_without_clues(questions: tuple[str, ...]) -> Model:
    """The fitted model, counting the cards seen but ignoring who took, passed or threw them."""
    model = fitted_model(Rules())
    for question in questions:
        blind = {}
        for aim, weights in getattr(model, question).items():
            rows = zip(CLUES, weights.clues, strict=True)
            clues = tuple(row if clue == "seen" else (0.0,) * len(row) for clue, row in rows)
            blind[aim] = replace(weights, clues=clues)
        model = replace(model, **{question: blind})
    return model


def _lays_everything(view: View, seed: int) -> Move:
    lay = best_lay(view.position) if view.phase == "play" else None
    return lay or expert.choose(view, seed)


def _draws_greedily(view: View, seed: int) -> Move:
    return normal.choose(view, seed) if view.phase == "draw" else expert.choose(view, seed)


VARIANTS: dict[str, Bot] = {
    "normal": normal.choose,
    "no-wants": partial(_without_clues, ("wants",)),
    "no-arrivals": partial(_without_clues, ("holds", "throws")),
    "lays-everything": _lays_everything,
    "draws-greedily": _draws_greedily,
}


def one_deal(bot: Bot, seed: int, number: int) -> float:
    """What the bot gains on its rivals in one deal, at some stage of a game."""
    random = Random(f"compare {seed} {number}")
    stage = random.randint(1, 10)
    contracts = tuple(min(10, max(1, stage + random.randint(-1, 1))) for _ in range(SEATS))
    deck = Rules().deck(SEATS)
    deal = dealt(random.sample(deck, len(deck)), 1, number % SEATS, contracts)
    start = game = Game(Rules(), Shuffler(b""), deal)
    while not game.deal.is_over:
        player = bot if game.deal.turn == LEARNER else normal.choose
        game = moved(game, player(view(game, game.deal.turn), 0))
    return lead(start, game)


def lead(start: Game, end: Game) -> float:
    worth = stakes(view(start, LEARNER), fitted_model(Rules()))
    own, *rivals = row = end.sheet[-1]
    lost = sum(threat for threat, tally in zip(worth.threats, row, strict=True) if tally.down)
    points = fmean(tally.points for tally in rivals) - own.points
    return worth.contract * (own.down - lost) + worth.point * points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+", choices=VARIANTS)
    parser.add_argument("--deals", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    options = parser.parse_args()

    def leads(bot: Bot) -> list[float]:
        play = partial(one_deal, bot, options.seed)
        return list(in_parallel(play, range(options.deals), options.jobs))

    baseline = leads(expert.choose)
    for name in options.variants:
        gaps = [100 * (a - b) for a, b in zip(leads(VARIANTS[name]), baseline, strict=True)]
        print(f"{name:20}{fmean(gaps):+5.1f} ± {margin(gaps):.1f} in 100 deals", flush=True)


if __name__ == "__main__":
    main()
