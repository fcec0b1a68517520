"""What the hub shows of a table, of the lobby and of a player."""

from typing import Any, Literal, NamedTuple

from msgspec import Struct, field

from bertha_core.bots.levels import Level
from bertha_core.engine.cards import Card
from bertha_core.engine.game import Phase
from bertha_core.engine.moves import Lay
from bertha_core.engine.rules import Rules
from bertha_core.engine.scoring import Sheet
from bertha_core.engine.view import View
from bertha_core.protocol.prefs import Prefs

Motion = Literal["adjourn", "finish", "slow", "clock", "seat"]
Route = Literal["ntfy", "mail"]
AwayReason = Literal["disconnected", "stepped away", "idle"]


class Chair(Struct, frozen=True):
    """Who is in a seat. An empty one has no name."""

    name: str | None = None
    bot: bool = False
    level: Level | None = None
    connected: bool = False
    away: AwayReason | None = None
    away_since: float | None = None
    stand_in: bool = False
    ready: bool = False
    has_cut: bool = False
    # Disconnected so lately that nothing final can be decided without them.
    just_dropped: bool = False
    # Whether another player may hand this seat to a bot.
    replaceable: bool = False
    # In a rematch, whom this empty seat is kept for. After a game, whether they want no rematch.
    held_for: str | None = None
    declined: bool = False
    # The Unix time at which their holiday ends.
    holiday: float | None = None


class OpenVote(Struct, frozen=True):
    """What the table is being asked to agree to."""

    motion: Motion
    by: str
    seat: int | None
    awaiting: tuple[int, ...]
    clock: int | None = None
    number: int = 0


class StandingNo(Struct, frozen=True):
    """The seat `by` said no to a motion, and that holds until withdrawn or the deal ends."""

    by: int
    motion: Motion
    seat: int | None


class PadView(Struct, frozen=True):
    """A game that is played with real cards, and only scored here."""

    scores: Sheet
    # The seats whose names are players of this server.
    members: tuple[int, ...]
    can_score: bool
    is_opener: bool
    cut_short: bool
    # How many deals a correction has put after the game's end. They are kept, but do not count.
    uncounted: int
    # Who has changed what, the latest last.
    changes: tuple[str, ...]

    @property
    def deal(self) -> int:
        """The deal that is being played or, after the game, the last."""
        return len(self.scores.sheet) + (not self.scores.winners)

    @property
    def dealer(self) -> int:
        return (self.deal - 1) % len(self.scores.contracts)

    def score(self, seat: int) -> int:
        return self.scores.sheet[-1][seat].score if self.scores.sheet else 0


class TableView(Struct, frozen=True):
    """The table around a game. `play` is the engine's view, once the game has started.

    A score pad has `pad`, and never `play`.
    """

    table: str
    game: str
    seq: int
    rules: Rules
    you: int | None
    host: int | None
    chairs: tuple[Chair, ...]
    play: View | None
    commitment: str
    private: bool = False
    pace: float = 0
    coach: bool = True
    clock: int = 0
    adjourned: bool = False
    question: OpenVote | None = None
    spectators: int = 0
    rematch: bool = False
    order: tuple[Card, ...] = ()
    tray: tuple[Lay, ...] = ()
    # The deal, and the length of its log, at your own last move.
    last_move: tuple[int, int] = (1, 0)
    slow: bool = False
    # Unix times: when a bot will play this turn, and when a table that has not filled will close.
    deadline: float | None = None
    closes: float | None = None
    objections: tuple[StandingNo, ...] = ()
    # The seat that is held for you.
    held: int | None = None
    # At a slow table, how the last deal ended, until you have moved since or said "ready".
    last_result: View | None = None
    # How many of the chat's lines were new to you when you came.
    unread_chat: int = 0
    # This table's rematch has started without you.
    left_out: bool = False
    # The skill of the bots that take empty seats.
    level: Level = "normal"
    # The preset or saved rulebook that `rules` are from, whichever of its contracts are played.
    rulebook: str | None = None
    pad: PadView | None = None

    @property
    def phase(self) -> Phase | Literal["waiting"]:
        if self.pad:
            return "over" if self.pad.scores.winners else "scored"
        return self.play.phase if self.play else "waiting"

    @property
    def deal(self) -> int:
        return game.deal if (game := self.play or self.pad) else 0

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(chair.name or "" for chair in self.chairs)


class Listing(Struct, frozen=True):
    """A table as the lobby shows it."""

    table: str
    seats: int
    phase: str
    players: tuple[str, ...]
    free: int
    preset: str | None
    adjourned: bool
    slow: bool = False
    clock: int = 0
    deal: int = 0
    updated: float = 0
    # So many contracts win. The next three are by seat, and empty until a deal has ended.
    contracts: int = 0
    made: tuple[int, ...] = ()
    scores: tuple[int, ...] = ()
    places: tuple[int, ...] = ()
    # Only in a player's own list.
    you: int | None = None
    turn: int | None = None
    your_turn: bool = False
    your_vote: bool = False
    deadline: float | None = None
    held: bool = False
    pad: bool = False


class ChatLine(Struct, frozen=True):
    """`at` is Unix time."""

    name: str = field(name="from")
    text: str
    at: float


class DeviceView(Struct, frozen=True):
    """A key or a browser that a player is known by. `used` is the Unix time of its last login."""

    device: str
    kind: Literal["key", "browser"]
    used: int | None
    current: bool
    agent: str = ""


class Member(Struct, frozen=True):
    """A player, as an organiser sees them. `last_seen` is Unix time."""

    name: str
    organiser: bool
    last_seen: int | None


class OpenClaim(Struct, frozen=True):
    """A visitor says that they are the player `name`, who may be connected all the same."""

    number: int
    name: str
    agent: str
    is_connected: bool


class Profile(Struct, frozen=True):
    """A player as they see themselves. A guest has no key, and needs their personal code."""

    name: str
    guest: bool
    prefs: Prefs
    last_rules: Rules | None
    organiser: bool = False
    # For an organiser: the oldest claim that waits for an answer.
    claim: OpenClaim | None = None


class Rulebook(Struct, frozen=True):
    name: str
    rules: Rules
    saved: bool
    # Whether this player may replace it or delete it.
    changeable: bool = False


class LocalMark(Struct, frozen=True, omit_defaults=True):
    """A place in the lesson, in a replay of a `game` that judges a `seat`, or in a review."""

    kind: Literal["lesson", "replay", "review"]
    at: int
    game: str = ""
    seat: int = 0
    tray: tuple[Lay, ...] = ()


class DialogStep(NamedTuple):
    """From one dialog to the next. `text` is a choice's label, an answer or a field's key."""

    kind: Literal["choice", "answer", "field", "change"]
    text: str = ""
    value: Any = None


class HandMarks(Struct, frozen=True):
    """The places among these cards of a terminal's cursor, and of those that are picked."""

    cards: tuple[Card, ...] = ()
    cursor: int = 0
    picked: frozenset[int] = frozenset()


class Bookmark(Struct, frozen=True, omit_defaults=True):
    """What a person had on their screen, so that coming back is the same as staying.

    `dialog` is the id of the action that opened one, and `steps` lead on from there.
    `typed` is a half-typed answer, under its question.
    """

    front_end: str
    table: str | None = None
    deal: int = 0
    watching: bool = False
    local: LocalMark | None = None
    dialog: str | None = None
    steps: tuple[DialogStep, ...] = ()
    typed: dict[str, str] = {}
    chat_draft: str | None = None
    hand: HandMarks = HandMarks()
    # The hub fills in the device's id. On any other, a visit is a new one.
    device: str | None = None


class PastGame(Struct, frozen=True):
    game: str
    ended: float
    players: tuple[str, ...]
    won: bool
    score: int
    seat: int
    cut_short: bool
    # Your rating after it, and your figures once the coach has reviewed it.
    rating: int | None
    accuracy: float | None
    luck: float | None
    luck_words: str = ""
    # It was played with real cards. Its sheet is at the `table` with this code.
    pad: bool = False
    table: str = ""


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
    # Those that they have played most. `average`, `tries` and `points_a_deal` are under them.
    rules: Rules = Rules()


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
    luck_words: str = ""
    rules: Rules = Rules()
