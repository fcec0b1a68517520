"""Each player's figures and rating. A game is added once, so years of them cost nothing."""

import sqlite3
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations
from statistics import fmean
from typing import TYPE_CHECKING

from bertha_core.bots.review.grading import luck_in_words
from bertha_core.engine.rules import Rules, whole_ladder
from bertha_core.protocol.views import Career, PastGame, Rival, Standing, Tries
from bertha_core.store import finished
from bertha_core.store.finished import FinishedGame
from bertha_core.store.saved import Result

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull, BradleyTerryFullRating

_SHOWN = 100
_RECENT = 20
# Ratings are shown on the scale that people know from chess: a newcomer has 1500.
_START, _SCALE = 1500, 40

NameOf = Callable[[str], str | None]


@cache
def _model() -> "BradleyTerryFull":
    from openskill.models import BradleyTerryFull  # Not needed until someone asks for a rating.

    return BradleyTerryFull()


@dataclass
class _Scores:
    """A player's points under one rulebook."""

    points: int = 0
    tries: Counter[tuple[int, bool]] = field(default_factory=Counter)
    # Games and total score, by whether the game ran its course and by its number of contracts.
    games_by_length: Counter[tuple[bool, int]] = field(default_factory=Counter)
    score_by_length: Counter[tuple[bool, int]] = field(default_factory=Counter)


@dataclass
class _Figures:
    rating: "BradleyTerryFullRating" = field(default_factory=lambda: _model().rating())
    played: int = 0
    wins: int = 0
    rated: int = 0
    scores: defaultdict[Rules, _Scores] = field(default_factory=lambda: defaultdict(_Scores))
    # How often this player finished ahead of (1), level with (0) or behind (-1) each other one.
    against: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    # The latest games, each with this player's seat and their rating after it.
    latest: deque[tuple[FinishedGame, int, int]] = field(
        default_factory=lambda: deque(maxlen=_SHOWN)
    )

    @property
    def usual_rules(self) -> Rules:
        """Scores are never averaged across rules, so these are the ones that are shown."""
        return max(self.scores, key=lambda rules: self.scores[rules].tries.total(), default=Rules())

    @property
    def shown_rating(self) -> int:
        return round(_START + _SCALE * (self.rating.mu - _model().mu))


class Standings:
    """Everyone's figures. Each method is for `Journal.browse`, so they all run on one thread."""

    def __init__(self) -> None:
        self._players: defaultdict[str, _Figures] = defaultdict(_Figures)
        self._added: list[tuple[str, float, int]] = []
        self._reviewed: dict[str, list[tuple[float, float]]] = {}
        self._latest_review = 0
        # The games that had no review when they were added, the latest last.
        self._unreviewed: list[str] = []

    def career(self, db: sqlite3.Connection, player: str, name_of: NameOf) -> Career:
        self._catch_up(db)
        figures = self._players.get(player) or _Figures()
        row = self._standing("", figures)
        tries = figures.scores[row.rules].tries
        rivals = (
            Rival(name, ahead=results[1], level=results[0], behind=results[-1])
            for other, results in figures.against.items()
            if (name := name_of(other))
        )
        return Career(
            played=row.played,
            wins=row.wins,
            average=row.average,
            tries=tuple(
                Tries(number, tries[number, True] + tries[number, False], tries[number, True])
                for number in sorted({number for number, _ in tries})
            ),
            games=tuple(self._past_game(db, *each) for each in reversed(figures.latest)),
            rating=row.rating,
            rated=row.rated,
            points_a_deal=row.points_a_deal,
            accuracy=row.accuracy,
            luck=row.luck,
            rules=row.rules,
            rivals=tuple(sorted(rivals, key=lambda each: -each.ahead - each.behind)[:_SHOWN]),
        )

    def table(self, db: sqlite3.Connection, name_of: NameOf) -> tuple[Standing, ...]:
        self._catch_up(db)
        best = sorted(self._players, key=lambda player: -self._players[player].wins)[:_SHOWN]
        rows = (
            self._standing(name, self._players[each]) for each in best if (name := name_of(each))
        )
        return tuple(sorted(rows, key=lambda row: (-row.wins, row.average, row.name)))

    def take_unreviewed(self, db: sqlite3.Connection) -> str | None:
        """The latest game that has no review. Each is given only once."""
        self._catch_up(db)
        return self._unreviewed.pop() if self._unreviewed else None

    def _standing(self, name: str, figures: _Figures) -> Standing:
        """Games of different lengths are never averaged together: the fullest kind is taken."""
        scores = figures.scores[figures.usual_rules]
        length = max(scores.games_by_length, default=(True, 0))
        recent = [each for each in figures.latest if not each[0].pad][-_RECENT:]
        judged = [each for game, seat, _ in recent if (each := self._judged(game, seat))]
        deals = sum(len(g.results[seat].tries) for g, seat, _ in recent if self._judged(g, seat))
        return Standing(
            name=name,
            played=figures.played,
            wins=figures.wins,
            average=scores.score_by_length[length] / max(scores.games_by_length[length], 1),
            rating=figures.shown_rating,
            rated=figures.rated,
            points_a_deal=scores.points / max(scores.tries.total(), 1),
            rules=figures.usual_rules,
            accuracy=fmean(accuracy for accuracy, _ in judged) if judged else None,
            luck=fmean(luck for _, luck in judged) if judged else None,
            luck_words=luck_in_words(sum(luck for _, luck in judged), deals) if judged else "",
        )

    def _past_game(
        self, db: sqlite3.Connection, game: FinishedGame, seat: int, rating: int
    ) -> PastGame:
        result = game.results[seat]
        accuracy, luck = self._judged(game, seat) or (None, None)
        # Read afresh each time, since a player who is forgotten loses their name.
        state = game.pad or finished.state_of(db, game.game)
        return PastGame(
            game=game.game,
            ended=game.ended,
            players=state.names if state else (),
            won=result.won,
            score=result.score,
            seat=seat,
            cut_short=game.cut_short,
            rating=None if game.pad else rating,
            accuracy=accuracy,
            luck=luck,
            luck_words="" if luck is None else luck_in_words(luck, len(result.tries)),
            pad=game.pad is not None,
            table=state.code if state else "",
        )

    def _judged(self, game: FinishedGame, seat: int) -> tuple[float, float] | None:
        figures = self._reviewed.get(game.game, [])
        return figures[seat] if seat < len(figures) and seat not in game.stood_in else None

    def _catch_up(self, db: sqlite3.Connection) -> None:
        for number, game, figures in finished.review_figures_after(db, self._latest_review):
            self._latest_review, self._reviewed[game] = number, figures
        games = finished.in_order(db)
        if games[: len(self._added)] != self._added:  # Such as after the clock was set back.
            self._players.clear()
            self._added, self._unreviewed = [], []
        for name, _, _ in games[len(self._added) :]:
            if ended := finished.how_it_ended(db, name):
                self._add(ended)
                if name not in self._reviewed and not ended.pad:
                    self._unreviewed.append(name)
        self._added = games

    def _add(self, game: FinishedGame) -> None:
        if len(game.results) > 1 and not game.stood_in:
            self._meet(list(game.results.values()))
            if not game.pad:
                self._rate(list(game.results.values()))
        length = not game.cut_short, len(game.rules.contracts)
        rules = whole_ladder(game.rules)
        for seat, result in game.results.items():
            figures = self._players[result.player]
            figures.played += 1
            figures.wins += result.won
            scores = figures.scores[rules]
            scores.points += result.score
            scores.tries.update(result.tries)
            scores.games_by_length[length] += 1
            scores.score_by_length[length] += result.score
            figures.latest.append((game, seat, figures.shown_rating))

    def _rate(self, results: list[Result]) -> None:
        """People are rated against each other. The bots at their table take no part."""
        merits = [_merit(result) for result in results]
        places = [float(sum(other > merit for other in merits)) for merit in merits]
        players = [self._players[result.player] for result in results]
        rated = _model().rate([[each.rating] for each in players], ranks=places)
        for figures, (rating,) in zip(players, rated, strict=True):
            figures.rating = rating
            figures.rated += 1

    def _meet(self, results: list[Result]) -> None:
        for own, other in permutations(results, 2):
            ahead = (_merit(own) > _merit(other)) - (_merit(own) < _merit(other))
            self._players[own.player].against[other.player][ahead] += 1


def _merit(result: Result) -> tuple[bool, int, int]:
    """The winners first; then by contracts made, and then by the lowest score."""
    made = 0 if result.won else sum(down for _, down in result.tries)
    return result.won, made, -result.score
