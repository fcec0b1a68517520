"""The shapes that are stored, as JSON. A new field needs a default; a rename needs a migration."""

from collections.abc import Mapping, Sequence
from typing import Literal
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.cards import Card
from bertha_core.engine.deal import with_item
from bertha_core.engine.game import Game, Phase, new_game
from bertha_core.engine.moves import Lay, Step
from bertha_core.engine.notation import write_step
from bertha_core.engine.rules import Rules
from bertha_core.engine.scoring import ScoreRow
from bertha_core.engine.shuffle import Shuffler
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import Bookmark, Motion, Route

FORMER_PLAYER = "Former player"


class Contact(Struct, frozen=True):
    """Where a player's notices go: an ntfy topic, or a mail address that they have confirmed."""

    route: Route
    address: str


class Unconfirmed(Struct, frozen=True):
    """A mail address, and the code that was sent to it. `expires` is Unix time."""

    address: str
    code: str
    expires: float


class Player(Struct, frozen=True, omit_defaults=True):
    """A player. `token` is their personal code, and `link` the secret of their own link.

    `keys` are SSH fingerprints. `admitted` means that they got past a join phrase.
    """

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
    contact: Contact | None = None
    unconfirmed: Unconfirmed | None = None
    link: str = ""
    organiser: bool = False
    # The keys that no code let in: the one that they first came with, and any from the host.
    own_keys: tuple[str, ...] = ()
    # Who invited them past the key list.
    sponsor: str | None = None
    # Browsers in which another player is playing just now, and from which they can switch back.
    shared: tuple[str, ...] = ()
    # By a device's id: what it is, such as "Safari on iPhone".
    agents: dict[str, str] = {}
    bookmark: Bookmark | None = None

    def __repr__(self) -> str:
        return f"Player({self.name!r})"


class Seat(Struct, frozen=True, omit_defaults=True):
    """A person's seat (`player`), a bot's (`bot`), or one that a rematch has `held_for` someone."""

    name: str
    player: str | None = None
    bot: Literal["easy", "normal", "expert"] | None = None
    held_for: str | None = None
    stand_in: bool = False
    ready: bool = False
    cut: str = ""
    # The hand as its player arranged it; empty while it is simply sorted.
    order: tuple[Card, ...] = ()
    # The lay being put together in this turn, after each of its steps.
    tray: tuple[Lay, ...] = ()
    # The deal, and the length of its log, at the player's own last move.
    seen: tuple[int, int] = (1, 0)
    # The number of the last line of chat that was said while the player was there.
    chat_read: int = 0
    # At a slow table, since when in their own time the table has had no answer from them.
    silent_since: float | None = None
    missed_turn: bool = False

    @property
    def person(self) -> str:
        """The player, for a seat that is known to be a person's."""
        assert self.player
        return self.player


class Ballot(Struct, frozen=True, omit_defaults=True):
    """An open motion. `by` and `agreed` are players' ids, and `opened` is uptime."""

    number: int
    motion: Motion
    by: str
    opened: float
    seat: int | None = None
    clock: int | None = None
    agreed: tuple[str, ...] = ()


class Objection(Struct, frozen=True):
    """A player's no to a motion that could not be undone."""

    player: str
    motion: Motion
    seat: int | None


class Turn(Struct, frozen=True, omit_defaults=True):
    """A person's turn at a slow table. Its times are in their own time: see `Holiday`."""

    key: str
    seat: int
    player: str
    began: float
    deadline: float | None
    reminded: bool = False
    nudged: bool = False
    handed_over: bool = False


class Progress(Struct, frozen=True):
    """Where the game stands, so that a list of tables need replay none of them."""

    phase: Phase
    deal: int
    turn: int | None
    # The score sheet's latest row, which is empty until a deal has ended.
    tallies: ScoreRow = ()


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
    # Of the steps, so that damage cannot pass for another legal game. Old games have none.
    checksum: int | None = None
    # Everyone who has held a seat since the start. None of them may ever hold another.
    sat: tuple[str, ...] = ()
    progress: Progress | None = None
    ballot: Ballot | None = None
    ballots: int = 0
    objections: tuple[Objection, ...] = ()
    slow: bool = False
    turn: Turn | None = None
    # At a slow table that has not started, the uptime at which a person last sat down.
    waiting_since: float | None = None
    # The skill of the bots that take empty seats.
    level: Literal["easy", "normal", "expert"] = "normal"
    # The codes of this table's rematch, and of the table whose rematch this is.
    rematch: str | None = None
    rematch_of: str | None = None
    # The players who want no rematch.
    declined: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"TableState({self.game!r})"

    @property
    def humans(self) -> dict[int, Seat]:
        return {index: seat for index, seat in enumerate(self.seats) if seat and seat.player}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self.seats if seat and not seat.held_for)

    @property
    def people(self) -> tuple[str, ...]:
        """The ids of the players who have a seat."""
        return tuple(seat.person for seat in self.humans.values())

    @property
    def held(self) -> dict[str, int]:
        """The seats that are kept for people who have yet to answer, by player."""
        return {seat.held_for: n for n, seat in enumerate(self.seats) if seat and seat.held_for}

    @property
    def is_full(self) -> bool:
        return None not in self.seats and not self.held

    @property
    def yet_to_agree(self) -> tuple[int, ...]:
        """The people's seats that have not said yes to the open motion."""
        if not self.ballot:
            return ()
        agreed = self.ballot.agreed
        return tuple(index for index, seat in self.humans.items() if seat.player not in agreed)

    def objects(self, ballot: Ballot, seat: Seat) -> bool:
        """Whether this seat has a standing no to the motion."""
        return Objection(seat.person, ballot.motion, ballot.seat) in self.objections

    def seat_of(self, player: str) -> int | None:
        return next((index for index, seat in self.humans.items() if player == seat.player), None)

    def with_seat(self, index: int, seat: Seat | None) -> "TableState":
        return replace(self, seats=with_item(self.seats, index, seat))

    def without_name(self, player: str) -> "TableState":
        if (index := self.seat_of(player)) is None:
            return self
        return self.with_seat(index, replace(self.humans[index], name=FORMER_PLAYER))

    def after(self, steps: Sequence[Step]) -> "TableState":
        checksum = None if self.checksum is None else checksum_of(steps, self.checksum)
        return replace(self, steps=self.steps + len(steps), checksum=checksum)

    def opening(self) -> Game:
        """The game before its first move."""
        return new_game(len(self.seats), self.rules, Shuffler(self.secret, self.cuts))


def checksum_of(steps: Sequence[Step], so_far: int = 0) -> int:
    return crc32("".join(f"{write_step(step)}\n" for step in steps).encode(), so_far)


class Result(Struct, frozen=True):
    """One person's part in a finished game. `tries` has their contract, and if made, by deal."""

    player: str
    won: bool
    score: int
    tries: tuple[tuple[int, bool], ...]


def results_of(
    players: Mapping[int, str], sheet: Sequence[ScoreRow], winners: Sequence[int]
) -> dict[int, Result]:
    """Each player's result, by seat."""
    return {
        seat: Result(
            player=player,
            won=seat in winners,
            score=sheet[-1][seat].score,
            tries=tuple((row[seat].contract, row[seat].down) for row in sheet),
        )
        for seat, player in players.items()
    }
