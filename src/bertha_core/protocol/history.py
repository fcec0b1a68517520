"""What the hub shows of finished games."""

from msgspec import Struct


class PastGame(Struct, frozen=True):
    game: str
    ended: float
    players: tuple[str, ...]
    won: bool
    score: int
    seat: int
    cut_short: bool
    # Your rating after it, and your figures once the coach has reviewed it.
    rating: int
    accuracy: float | None
    luck: float | None


class Tries(Struct, frozen=True):
    contract: int
    deals: int
    made: int


class Rival(Struct, frozen=True):
    """How often you finished ahead of another player, level with them, and behind."""

    name: str
    ahead: int
    level: int
    behind: int


class Career(Struct, frozen=True):
    played: int
    wins: int
    average: float
    tries: tuple[Tries, ...]
    games: tuple[PastGame, ...]
    rating: int
    rated: int
    points_a_deal: float
    accuracy: float | None
    luck: float | None
    rivals: tuple[Rival, ...]


class Standing(Struct, frozen=True):
    """`rated` counts the games behind the `rating`. Accuracy and luck are of the latest games."""

    name: str
    played: int
    wins: int
    average: float
    rating: int
    rated: int
    points_a_deal: float
    accuracy: float | None
    luck: float | None
