"""The shapes that are stored, as JSON. A new field needs a default; a rename needs a migration."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.cards import Card
from bertha_core.engine.deal import with_item
from bertha_core.engine.game import Game, new_game
from bertha_core.engine.moves import Lay
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.protocol.prefs import Prefs


class Player(Struct, frozen=True, omit_defaults=True):
    """`keys` are SSH fingerprints. `admitted` says that the join phrase has been given."""

    id: str
    name: str
    token: str
    keys: tuple[str, ...] = ()
    admitted: bool = False
    banned: bool = False
    prefs: Prefs = Prefs()
    last_rules: Rules | None = None
    # The hashes of the cookies of browsers that have got in.
    browsers: tuple[str, ...] = ()
    # By a device's id: who let it past the key list, and the Unix time of its last login.
    sponsors: dict[str, str] = {}
    used: dict[str, int] = {}
    last_seen: int | None = None

    def __repr__(self) -> str:
        return f"Player({self.name!r})"


class Seat(Struct, frozen=True, omit_defaults=True):
    """A person's seat (`player`) or a bot's (`bot`)."""

    name: str
    player: str | None = None
    bot: Literal["easy", "normal", "expert"] | None = None
    # The new identity of a guest who lost their code and was let back in by the table.
    borrower: str | None = None
    stand_in: bool = False
    ready: bool = False
    cut: str = ""
    # The hand as its player arranged it; empty while it is simply sorted.
    order: tuple[Card, ...] = ()
    # The lay being put together in this turn, after each of its steps.
    tray: tuple[Lay, ...] = ()
    # The deal, and the length of its log, at the player's own last move.
    seen: tuple[int, int] = (1, 0)

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(who for who in (self.player, self.borrower) if who)


class TableState(Struct, frozen=True, omit_defaults=True):
    """A table, less the steps of its game."""

    code: str
    game: str
    secret: bytes
    creator: str
    seats: tuple[Seat | None, ...]
    rules: Rules
    private: bool
    pace: float
    coach: bool
    clock: int
    updated: float
    stage: Literal["waiting", "playing", "over"] = "waiting"
    adjourned: bool = False
    cuts: tuple[str, ...] = ()
    steps: int = 0
    # Everyone who has held a seat since the start. None of them may ever hold another.
    sat: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"TableState({self.game!r})"

    @property
    def humans(self) -> dict[int, Seat]:
        return {index: seat for index, seat in enumerate(self.seats) if seat and seat.player}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats if seat)

    def seat_of(self, player: str) -> int | None:
        return next((index for index, seat in self.humans.items() if player in seat.people), None)

    def with_seat(self, index: int, seat: Seat | None) -> "TableState":
        return replace(self, seats=with_item(self.seats, index, seat))

    def opening(self) -> Game:
        """The game before its first move."""
        return new_game(len(self.seats), self.rules, Shuffler(self.secret, self.cuts))


class Result(Struct, frozen=True):
    """One person's part in a finished game. `tries` has their contract, and if made, by deal."""

    player: str
    won: bool
    score: int
    tries: tuple[tuple[int, bool], ...]
