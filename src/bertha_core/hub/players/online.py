"""Who is connected to the server, and the events that wait for each connection."""

import asyncio
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.clock import Clock
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol.events import AnyMessage, Farewell
from bertha_core.protocol.views import Bookmark
from bertha_core.store.players import Missed
from bertha_core.store.saved import Player

_NOT_URGENT_SECONDS = 0.1
_MOST_AT_THE_DOOR = 50
_DOOR_SECONDS = 600


class Inbox:
    """What waits for one connection's front end.

    A changed view is only a flag, so a slow reader never builds up a queue of views.
    """

    def __init__(self) -> None:
        self.messages: deque[AnyMessage] = deque(maxlen=200)
        self.missed: dict[int, Missed] = {}
        # The code of the table whose views come here. The table sets it, and clears it.
        self.table: str | None = None
        self.view_changed = False
        self.arrived = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def put(self, message: AnyMessage) -> None:
        # Nothing follows a farewell, so that no flood of chat can push it out unread.
        if not (self.messages and isinstance(self.messages[-1], Farewell)):
            self.messages.append(message)
        self.arrived.set()

    def offer(self, missed: dict[int, Missed]) -> None:
        """What the player has missed, in place of what was offered before."""
        self.missed = missed
        if missed:
            self.arrived.set()

    def mark_view(self, *, urgent: bool = True) -> None:
        """The table has changed or, for someone who is not at one, the lobby.

        Unless that is `urgent`, a front end that waits for events is woken a moment later.
        """
        self.view_changed = True
        if urgent:
            self.arrived.set()
        else:
            self._loop.call_later(_NOT_URGENT_SECONDS, self._wake_if_unread)

    def _wake_if_unread(self) -> None:
        if self.view_changed:
            self.arrived.set()


@dataclass(eq=False)
class Visit:
    """One connection, as the parts of the hub know it. `since` is Unix time."""

    visitor: Visitor
    number: int
    since: float
    inbox: Inbox = field(default_factory=Inbox)
    player_id: str | None = None
    is_open: bool = True
    # The player whom an organiser has agreed that this visitor is.
    vouched_for: str | None = None

    @cached_property
    def household(self) -> str:
        return self.visitor.household

    def check_open(self) -> None:
        """Refuse a request that was still waiting when its connection dropped."""
        if not self.is_open:
            raise Refusal("disconnected", "This connection has closed.")


class Online:
    """Every open connection, at a table or in the lobby."""

    def __init__(self, clock: Clock) -> None:
        self.visits: set[Visit] = set()
        self.stopping = False
        self._clock = clock
        self._numbers = count()
        # By player: the number of the connection that they used last, and where they were on it.
        self._last_used: dict[str, int] = {}
        self._bookmarks: dict[str, Bookmark | None] = {}
        # By SSH key, for visitors who are not in yet: until when it is kept, and how far they got.
        self._at_the_door: dict[str, tuple[float, Bookmark]] = {}

    def open(self, visitor: Visitor) -> Visit:
        visit = Visit(visitor, next(self._numbers), self._clock.unix())
        self.visits.add(visit)
        return visit

    def close(self, visit: Visit) -> None:
        visit.is_open = False
        self.visits.discard(visit)

    def visits_of(self, player: str) -> list[Visit]:
        return [visit for visit in self.visits if visit.player_id == player]

    def note_use(self, visit: Visit) -> None:
        if visit.player_id:
            self._last_used[visit.player_id] = visit.number

    def keep_bookmark(self, visit: Visit, bookmark: Bookmark | None) -> None:
        """A tab that was left open does not move the bookmark."""
        door, key = self._at_the_door, visit.visitor.key
        door.pop(key or "", None)
        if key and bookmark and not visit.player_id:
            door[key] = self._clock.unix() + _DOOR_SECONDS, bookmark
            if len(door) > _MOST_AT_THE_DOOR:
                del door[next(iter(door))]
        if visit.player_id and self._last_used.get(visit.player_id) == visit.number:
            device = _device_id(visit)
            self._bookmarks[visit.player_id] = bookmark and replace(bookmark, device=device)

    def bookmark(self, player: Player) -> Bookmark | None:
        return self._bookmarks.get(player.id, player.bookmark)

    def bookmark_for(self, visit: Visit, player: Player | None) -> Bookmark | None:
        if not player:
            until, bookmark = self._at_the_door.get(visit.visitor.key or "", (0, None))
            return bookmark if self._clock.unix() < until else None
        bookmark = self.bookmark(player)
        return bookmark if bookmark and bookmark.device == _device_id(visit) else None

    def player_changed(self, player: str) -> None:
        """Wake the player's front ends, which may be showing their name or preferences."""
        for visit in self.visits_of(player):
            visit.inbox.arrived.set()

    def lobby_changed(self, only_for: Collection[str] | None = None) -> None:
        for visit in self.visits:
            is_in_lobby = visit.player_id and not visit.inbox.table
            if is_in_lobby and (only_for is None or visit.player_id in only_for):
                visit.inbox.mark_view()

    def say_goodbye(self) -> None:
        self.stopping = True
        message = "The server is stopping. Your game is saved: connect again to carry on."
        for visit in self.visits:
            visit.inbox.put(Farewell("stopping", message))


def _device_id(visit: Visit) -> str | None:
    return device.id if (device := visit.visitor.device) else None
