"""Whom a table is waiting for, to move or to vote, and so who should be sent a notice."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import Literal, Protocol

from msgspec import Struct

from bertha_core.bots.levels import Level
from bertha_core.engine.game import Game
from bertha_core.hub.tables import slow
from bertha_core.hub.tables.presence import Presence
from bertha_core.store.games import Write
from bertha_core.store.outbox import NoticeKind
from bertha_core.store.saved import Ballot, Seat, TableState

Attention = Literal["absent", "idle", "active"]


def bot_level(state: TableState, presence: Presence, index: int) -> Level | None:
    """The bot that plays this seat now: its own, or one that stands in for a person."""
    seat = state.seats[index]
    assert seat
    if seat.bot:
        return seat.bot
    handed_over = state.turn and state.turn.seat == index and state.turn.handed_over
    if handed_over:
        return "normal"
    return "normal" if seat.stand_in and presence.absence(seat) else None


def for_moves(state: TableState, game: Game | None, presence: Presence) -> list[int]:
    """The people whose move, or whose "ready", the game is waiting for."""
    if not game or state.adjourned or game.phase == "over":
        return []
    if game.phase != "scored":
        return [] if bot_level(state, presence, game.deal.turn) else [game.deal.turn]
    if state.slow:
        return []
    return [index for index in presence.present(state) if not state.humans[index].ready]


def for_votes(state: TableState, presence: Presence) -> tuple[int, ...]:
    """The seats without whose yes the open motion cannot pass."""
    if not (ballot := state.ballot):
        return ()
    return tuple(
        index
        for index, seat in state.humans.items()
        if state.objects(ballot, seat)
        or (index in state.yet_to_agree and _has_a_say(state, ballot, seat, presence))
    )


def _has_a_say(state: TableState, ballot: Ballot, seat: Seat, presence: Presence) -> bool:
    if state.slow:
        return slow.silent_at(seat, presence) > presence.shared.uptime.now()
    if ballot.motion == "finish":
        return presence.sitter(seat) is not None or not presence.is_gone(seat)
    if not (absence := presence.absence(seat)) or absence.reason == "idle":
        return True  # Whoever is connected is asked, unless they have said that they are away.
    return ballot.motion == "slow" and bool(presence.sitter(seat)) and not presence.is_gone(seat)


def may_be_stood_in_for(state: TableState, presence: Presence, index: int) -> bool:
    """Whether another player may hand this person's seat to a bot."""
    seat = state.humans[index]
    if not state.slow:
        return presence.absence(seat) is not None
    return not state.clock and slow.silent_at(seat, presence) <= presence.shared.uptime.now()


def wakeup(state: TableState, game: Game | None, presence: Presence) -> float | None:
    """The uptime by which the table must be in memory though nobody has come, if it ever must.

    A live table that has not started is loaded at each start of the server, to be cleared away.
    """
    if state.stage == "over":
        return None
    if not state.slow:
        return 0 if game is None else None
    shared = presence.shared
    if game is None:
        return 0 if state.is_full else slow.closes_at(state, shared)
    if not state.adjourned and not for_moves(state, game, presence):
        return 0
    return min(
        slow.reminder_at(state, shared), slow.deadline(state, shared), _vote_ends(state, presence)
    )


def _vote_ends(state: TableState, presence: Presence) -> float:
    ballot = state.ballot
    if not ballot or any(state.objects(ballot, seat) for seat in state.humans.values()):
        return inf
    seats = [state.humans[index] for index in state.yet_to_agree]
    return max((slow.silent_at(seat, presence) for seat in seats), default=0)


class NoticeReason(Struct, frozen=True):
    """One reason to send a player a notice. It holds no card.

    `key` is the same for as long as the reason is, across restarts too, and is never used again.
    `deadline` is Unix time. `by` has the ids of who proposed or nudged.
    """

    player: str
    kind: NoticeKind
    key: str
    attention: Attention
    deadline: float | None = None
    by: str | None = None


class NoticeReasons(Struct, frozen=True):
    """Every reason for a notice that one table has now.

    A turn, reminder, vote or rematch that is not here has been answered. `started`, `ended` and
    `nudge` are here only for the change that causes them.
    """

    game: str
    table: str
    slow: bool
    reasons: tuple[NoticeReason, ...]
    names: tuple[str, ...] = ()
    winners: tuple[str, ...] = ()


class Observer(Protocol):
    """What tables tell of their reasons for notices. It runs under their lock, so is quick."""

    def writes(self, reasons: NoticeReasons) -> Sequence[Write]:
        """What to store in the same transaction as a change, which may yet fail."""

    def changed(self, reasons: NoticeReasons) -> None:
        """A change has been stored, or someone has come, gone, fallen idle or nudged."""

    def reaches(self, player: str) -> bool:
        """Whether a notice would get to this player while they are not connected."""


def attention(presence: Presence, player: str) -> Attention:
    """Absent from this table; at it, with no key pressed for a minute; or active there."""
    if player not in presence.inboxes:
        return "absent"
    silent = presence.shared.uptime.now() - presence.heard[player]
    return "idle" if silent >= presence.shared.timing.inattentive else "active"


def notice_reasons(
    was: TableState,
    state: TableState,
    game: Game | None,
    presence: Presence,
    nudges: Sequence[NoticeReason] = (),
) -> NoticeReasons:
    """Who should be sent a notice, and why. At a live table, only those who are not at it."""
    reasons = [
        reason
        for reason in _reasons(was, state, game, presence)
        if state.slow or reason.attention == "absent"
    ]
    winners = tuple(state.names[index] for index in game.winners) if game else ()
    return NoticeReasons(
        state.game, state.code, state.slow, (*reasons, *nudges), state.names, winners
    )


def _reasons(
    was: TableState, state: TableState, game: Game | None, presence: Presence
) -> Iterator[NoticeReason]:
    def reason(
        index: int, kind: NoticeKind, key: str, deadline: float | None = None, by: str | None = None
    ) -> NoticeReason:
        player = state.humans[index].person
        key = f"{state.game} {kind} {key}".strip()
        return NoticeReason(player, kind, key, attention(presence, player), deadline, by)

    if state.stage != was.stage:
        for index in state.humans:
            yield reason(index, "ended" if state.stage == "over" else "started", "")
    for player in state.held if state.slow else ():
        yield NoticeReason(player, "rematch", f"{state.game} rematch", "absent", by=state.creator)
    # A live table with nobody at it is paused, and waits for no turn.
    if game and not game.deal.is_over and (state.slow or presence.connected(state)):
        deadline = slow.unix_deadline(state, presence.shared)
        for index in for_moves(state, game, presence):
            yield reason(index, "turn", slow.turn_key(game), deadline)
            if state.turn and state.turn.reminded:
                yield reason(index, "reminder", slow.turn_key(game), deadline)
    if state.slow and (ballot := state.ballot):
        for index in for_votes(state, presence):
            yield reason(index, "vote", str(ballot.number), by=ballot.by)
