"""What a review says. Loss and luck are in contracts gained or lost against the rivals."""

from typing import Literal

from msgspec import Struct

from bertha_core.engine.moves import Move

# Raise it with each new fit or way of grading, so that kept reviews are made again.
REVIEW_VERSION = 4

_COSTLY = 0.3

Grade = Literal["best", "good", "doubtful", "mistake"]


class Decision(Struct, frozen=True):
    """One draw, lay or discard.

    `turn` counts the seat's own turns in the deal, and `at` is the move's index in the deal's log.
    `chance` is that of making the contract after the move.
    """

    deal: int
    turn: int
    at: int
    played: Move
    better: Move | None
    loss: float
    grade: Grade
    why: str
    chance: float
    forced: bool

    @property
    def blamed(self) -> bool:
        return self.grade in ("doubtful", "mistake")

    @property
    def cost_words(self) -> str:
        if self.grade != "mistake":
            return "a small slip"
        return "a costly mistake" if self.loss >= _COSTLY else "a mistake"


class _Summary(Struct, frozen=True):
    accuracy: float
    luck: float
    accuracy_words: str
    luck_words: str
    verdict: str


class DealReview(_Summary, frozen=True):
    """`chances` of making the contract: as dealt, after each turn, and 1 or 0 as it ended.

    `out` is whether the seat went out, and `won_game` whether it won the game with this deal.
    """

    deal: int
    seat: int
    decisions: tuple[Decision, ...]
    chances: tuple[float, ...]
    out: bool = False
    won_game: bool = False

    @property
    def won(self) -> bool:
        return self.out or self.won_game

    def costliest(self, count: int = 3) -> tuple[Decision, ...]:
        """The doubtful choices and the mistakes, the worst first."""
        blamed = [decision for decision in self.decisions if decision.blamed]
        return tuple(sorted(blamed, key=lambda decision: -decision.loss)[:count])


class SeatReview(_Summary, frozen=True):
    name: str
    deals: tuple[DealReview, ...]

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return tuple(decision for deal in self.deals for decision in deal.decisions)


class GameReview(Struct, frozen=True):
    seats: tuple[SeatReview, ...]
    version: int = REVIEW_VERSION
