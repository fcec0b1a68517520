"""How far to trust the evaluator and the review: python -m training.measure

Each game has four seats: a player who follows every hint, `normal`, `easy` and `normal` again.
Every seat's game is reviewed, as `bertha analyse` would do it.
"""

import argparse
from collections import Counter
from functools import partial
from statistics import fmean, stdev

from bertha_core.bots import easy, normal
from bertha_core.bots.arena import seeded_game
from bertha_core.bots.coach import hint
from bertha_core.bots.review import GameReview, SeatReview, review_game
from bertha_core.engine.game import apply
from bertha_core.engine.moves import Move, NextDeal, Play, Step
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import View, view
from training.games import in_parallel
from training.regression import margin

NAMES = ("hint", "normal", "easy", "normal")


def _follow_hint(view: View, seed: int) -> Move:
    move = hint(view, NAMES).move
    assert move is not None
    return move


_BOTS = {"hint": _follow_hint, "normal": normal.choose, "easy": easy.choose}


def reviewed_game(seed: int, number: int) -> GameReview:
    game = seeded_game(len(NAMES), Rules(), seed, number)
    steps: list[Step] = []
    while not game.winners:
        seat = game.deal.turn
        if game.deal.is_over:
            steps.append(NextDeal())
        else:
            steps.append(Play(seat, _BOTS[NAMES[seat]](view(game, seat), number)))
        game = apply(game, steps[-1])
    return review_game(NAMES, game.rules, game.shuffler, steps)


def summary(name: str, seats: list[SeatReview]) -> str:
    grades = Counter(decision.grade for seat in seats for decision in seat.decisions)
    luck = [seat.luck for seat in seats]
    words = Counter(seat.accuracy_words for seat in seats)
    said = ", ".join(f"{count} {word}" for word, count in words.most_common())
    return (
        f"{name:8}accuracy {fmean(seat.accuracy for seat in seats):5.1f} ({said}),"
        f" luck {fmean(luck):+.2f} ± {margin(luck):.2f} (spread {stdev(luck):.2f}),"
        f" {grades['doubtful']} doubtful and {grades['mistake']} mistakes in {grades.total()} moves"
    )


def report(reviews: list[GameReview]) -> list[str]:
    seats = [seat for review in reviews for seat in review.seats]
    by_name = {name: [seat for seat in seats if seat.name == name] for name in NAMES}
    in_order = sum(
        all(poor.accuracy < each.accuracy < hinted.accuracy for each in (first, second))
        for hinted, first, poor, second in (review.seats for review in reviews)
    )
    return [
        *(summary(name, its_seats) for name, its_seats in by_name.items()),
        summary("all", seats),
        f"easy < both normal < hint in {in_order} of {len(reviews)} games",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=3000)
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    options = parser.parse_args()
    play = partial(reviewed_game, options.seed)
    print("\n".join(report(list(in_parallel(play, range(options.games), options.jobs)))))


if __name__ == "__main__":
    main()
