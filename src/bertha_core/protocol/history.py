"""What the hub shows of finished games."""

from msgspec import Struct


class PastGame(Struct, frozen=True):
    game: str
    ended: float
    players: tuple[str, ...]
    won: bool
    score: int


class Tries(Struct, frozen=True):
    contract: int
    deals: int
    made: int


class Career(Struct, frozen=True):
    played: int
    wins: int
    average: float
    tries: tuple[Tries, ...]
    games: tuple[PastGame, ...]


class Standing(Struct, frozen=True):
    name: str
    played: int
    wins: int
    average: float
