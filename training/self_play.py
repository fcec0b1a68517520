"""Plays games with a model, and notes each position that it chose and how each deal ended."""

from random import Random
from statistics import fmean

from bertha_core.bots import easy, expert, normal
from bertha_core.bots.evaluator import Evaluator
from bertha_core.bots.evaluator.model import Model
from bertha_core.bots.evaluator.standings import POINTS_UNIT, points_scale
from bertha_core.bots.expert import JudgedMove
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import without
from bertha_core.engine.moves import Discard, Draw, Lay, NextDeal
from bertha_core.engine.view import view
from training.games import LEARNER, NewGame, moved
from training.samples import Sample, Samples, as_arrays

_EASY_RIVALS = 0.05
# The learner sometimes tries a move that is not its favourite. Some of those are any legal move,
# for the review must judge poor ones too.
_ANY_MOVE = 0.04
_ANY_PLAUSIBLE_MOVE = 0.08
_ONLY_RIVALS_POINTS = (0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)


def play(model: Model, new_game: NewGame, seed: int, number: int) -> Samples:
    game, random = new_game(seed, number)
    bots = [
        easy.choose if random.random() < _EASY_RIVALS else normal.choose for _ in game.deal.hands
    ]
    lines: list[list[Sample]] = [[]]
    while True:
        while not game.deal.is_over:
            seat = game.deal.turn
            if seat == LEARNER:
                game = _learner_moves(game, model, random, lines)
            else:
                game = moved(game, bots[seat](view(game, seat), number))
        lines[-1].append(_ending(game))
        if game.winners:
            return as_arrays(lines)
        game = apply(game, NextDeal())
        lines.append([])


def _learner_moves(game: Game, model: Model, random: Random, lines: list[list[Sample]]) -> Game:
    """Its draw, or its lay and discard.

    What follows a trial says nothing of what came before it. So the line so far ends with the
    favourite move, and the trial starts a new one.
    """
    evaluator = Evaluator(view(game, LEARNER), model)
    best = expert.best_choice(evaluator)
    played = _trial(evaluator, random) or best
    if played != best:
        lines[-1].append(_sample(evaluator, best))
        lines.append([])
    # Taking the discard leads to a position that the turn's next move will note.
    if played.move != Draw("discard"):
        lines[-1].append(_sample(evaluator, played))
    game = moved(game, played.move)
    if isinstance(played.move, Lay) and played.thrown:
        return moved(game, Discard(played.thrown))
    return game


def _trial(evaluator: Evaluator, random: Random) -> JudgedMove | None:
    roll, drawing = random.random(), evaluator.view.phase == "draw"
    if roll < _ANY_MOVE and drawing:
        return expert.judged(evaluator, Draw(random.choice(("stock", "discard"))))
    if roll < _ANY_MOVE:
        return expert.judged(evaluator, Discard(random.choice(evaluator.position.hand)))
    if roll < _ANY_MOVE + _ANY_PLAUSIBLE_MOVE and not drawing:
        return random.choice(expert.plays(evaluator, evaluator.position))
    return None


def _sample(evaluator: Evaluator, choice: JudgedMove) -> Sample:
    _, _, position, thrown = choice
    kept = without(position.hand, thrown) if thrown else position.hand
    parts = evaluator.hands(position).describe(tuple(sorted(kept)), thrown)
    rivals = evaluator.view.seats[LEARNER + 1 :]
    down = _by_part([position.down, *(rival.down for rival in rivals)])
    # Going out settles everything but what the rivals are caught with.
    unsettled = (*(1 - each for each in down), *(1.0,) * 5) if kept else _ONLY_RIVALS_POINTS
    features = [value for part in (evaluator.table_features, *parts) for value in part.values()]
    return Sample(features, position.down, (*down, 0.0, 0.0, not kept, 0.0, 0.0), unsettled)


def _ending(game: Game) -> Sample:
    own, *rivals = tallies = game.sheet[-1]
    points = own.points, fmean(tally.points for tally in rivals)
    scaled = (each * points_scale(game.rules) / POINTS_UNIT for each in points)
    down, out = _by_part([each.down for each in tallies]), _by_part([each.out for each in tallies])
    return Sample([], own.down, (*down, *scaled, *out), (0.0,) * 8)


def _by_part(by_seat: list[bool]) -> tuple[float, float, float]:
    own, next_player, *others = by_seat
    return own, next_player, fmean(others or [next_player])
