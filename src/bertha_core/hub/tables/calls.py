"""What a table wants to tell each of its people, for whatever can reach them elsewhere."""

from collections.abc import Iterator, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from bertha_core.engine.game import Game
from bertha_core.hub.tables import slow, waiting
from bertha_core.hub.tables.presence import Presence
from bertha_core.store.journal import Write
from bertha_core.store.saved import TableState

Kind = Literal["turn", "reminder", "vote", "started", "ended", "nudge"]
Attention = Literal["absent", "idle", "active"]


class Call(Struct, frozen=True):
    """One reason for a player to come to a table. It holds no card.

    `key` is the same for as long as the reason is, across restarts too, and is never used again.
    `deadline` is Unix time. `by` has the ids of who proposed or nudged.
    """

    player: str
    kind: Kind
    key: str
    attention: Attention
    deadline: float | None = None
    by: str | None = None


class Calls(Struct, frozen=True):
    """All that one table wants now. A turn, reminder or vote that is not here has been answered.

    `started`, `ended` and `nudge` are here only for the change that causes them.
    """

    game: str
    table: str
    slow: bool
    calls: tuple[Call, ...]
    names: tuple[str, ...] = ()
    winners: tuple[str, ...] = ()


class Observer(Protocol):
    """Its methods run on the event loop, under the table's lock. They must be quick."""

    def writes(self, calls: Calls) -> Sequence[Write]:
        """What to store in the same transaction as a change, which may yet fail."""

    def changed(self, calls: Calls) -> None:
        """A change has been stored, or someone has come, gone, fallen idle or nudged."""

    def reaches(self, player: str) -> bool:
        """Whether a call would get to this player while they are not connected."""


def attention(presence: Presence, player: str) -> Attention:
    """Absent from this table; at it, with no key pressed for a minute; or active there."""
    if player not in presence.inboxes:
        return "absent"
    silent = presence.shared.uptime.now() - presence.heard[player]
    return "idle" if silent >= presence.shared.timing.inattentive else "active"


def calls_of(
    was: TableState,
    state: TableState,
    game: Game | None,
    presence: Presence,
    nudges: Sequence[Call] = (),
) -> Calls:
    """A live table calls only those who are not at it."""
    calls = [
        call
        for call in _reasons(was, state, game, presence)
        if state.slow or call.attention == "absent"
    ]
    winners = tuple(state.names[index] for index in game.winners) if game else ()
    return Calls(state.game, state.code, state.slow, (*calls, *nudges), state.names, winners)


def _reasons(
    was: TableState, state: TableState, game: Game | None, presence: Presence
) -> Iterator[Call]:
    def call(
        index: int, kind: Kind, key: str, deadline: float | None = None, by: str | None = None
    ) -> Call:
        player = state.humans[index].people[-1]
        key = f"{state.game} {kind} {key}".strip()
        return Call(player, kind, key, attention(presence, player), deadline, by)

    if state.stage != was.stage:
        for index in state.humans:
            yield call(index, "ended" if state.stage == "over" else "started", "")
    # A live table with nobody at it is paused, and waits for no turn.
    if game and not game.deal.is_over and (state.slow or presence.connected(state)):
        deadline = slow.unix_deadline(state, presence.shared)
        for index in waiting.for_moves(state, game, presence):
            yield call(index, "turn", slow.turn_key(game), deadline)
            if state.turn and state.turn.reminded:
                yield call(index, "reminder", slow.turn_key(game), deadline)
    if state.slow and (ballot := state.ballot):
        for index in waiting.for_votes(state, presence):
            yield call(index, "vote", str(ballot.number), by=ballot.by)
