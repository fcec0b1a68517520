"""All that leaves the hub unasked, and the inbox where it waits for a front end."""

import asyncio
from collections import deque
from typing import Literal

from msgspec import Struct, field

from bertha_core.bots.levels import Level
from bertha_core.engine.cards import Card
from bertha_core.engine.game import Phase
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import View
from bertha_core.hub.requests import Motion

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
    reclaimable: bool = False


class Question(Struct, frozen=True):
    """What the table is being asked to agree to."""

    motion: Motion
    by: str
    seat: int | None
    awaiting: tuple[int, ...]


class TableView(Struct, frozen=True):
    """The table around a game. `play` is the engine's view, once the game has started."""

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
    question: Question | None = None
    spectators: int = 0
    rematch: bool = False
    order: tuple[Card, ...] = ()
    seen: tuple[int, int] = (1, 0)

    @property
    def phase(self) -> Phase | Literal["waiting"]:
        return self.play.phase if self.play else "waiting"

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


class Said(Struct, frozen=True, tag_field="event", tag="chat"):
    name: str = field(name="from")
    text: str


class Notice(Struct, frozen=True, tag_field="event", tag="notice"):
    code: str
    message: str


class Farewell(Struct, frozen=True, tag_field="event", tag="farewell"):
    """The session has ended: show the message and close the connection."""

    code: str
    message: str


class LobbyChanged(Struct, frozen=True): ...


Message = Said | Notice | Farewell | LobbyChanged
News = Message | TableView


class Inbox:
    """Messages, and a flag for "your view has changed": a slow reader never builds a queue."""

    def __init__(self) -> None:
        self.messages: deque[Message] = deque(maxlen=200)
        self.view_changed = False
        self.arrived = asyncio.Event()

    def put(self, message: Message) -> None:
        # Nothing follows a farewell, so that no flood of chat can push it out unread.
        ended = bool(self.messages) and isinstance(self.messages[-1], Farewell)
        if not (ended or (isinstance(message, LobbyChanged) and message in self.messages)):
            self.messages.append(message)
        self.arrived.set()

    def mark_view(self) -> None:
        self.view_changed = True
        self.arrived.set()
