"""Motions: what the table decides together. `waiting.for_votes` says whose yes each one needs."""

from collections.abc import Sequence
from functools import partial
from math import ceil, inf
from typing import NamedTuple

from msgspec.structs import replace

from bertha_core.engine.game import apply
from bertha_core.engine.moves import LastDeal, Step
from bertha_core.engine.phrasing import span
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.missed import changed_settings, missed_at
from bertha_core.hub.tables import seating, waiting
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.events import Message
from bertha_core.protocol.requests import Propose, Vote
from bertha_core.store import games
from bertha_core.store.games import Write, seat_limit
from bertha_core.store.players import Missed
from bertha_core.store.saved import Ballot, Objection, Player, TableState


class _Outcome(NamedTuple):
    state: TableState
    steps: Sequence[Step] = ()
    missed: Sequence[Missed] = ()
    also: Sequence[Write] = ()


async def propose(table: Table, player: Player, request: Propose) -> None:
    state, motion = table.state, request.motion
    seated = state.seat_of(player.id) is not None
    displaced = state.ballot
    if displaced and not (seated and displaced.motion == "seat"):
        raise Refusal("vote_open", "The table is already deciding something. Wait for that.")
    if not seated and motion != "seat":
        raise Refusal("not_seated", "Only the players can decide that.")
    ballot = Ballot(
        number=state.ballots + 1,
        motion=motion,
        by=player.id,
        opened=table.shared.uptime.now(),
        seat=request.seat if motion == "seat" else None,
        clock=request.clock if motion == "clock" else None,
    )
    state = replace(state, ballot=ballot, ballots=ballot.number)
    if seated:
        state = _with_yes(state, ballot, player.id)
    _outcome(table, state)
    if not seated and not state.slow and not table.presence.present(state):
        raise Refusal("nobody_here", "No player is at the table just now to agree.")
    await table.commit(state)
    if displaced:
        why = "The players have something of their own to decide, so the seat has to wait."
        table.presence.tell_all(Message("not_agreed", why))


async def vote(table: Table, player: Player, request: Vote) -> None:
    state = table.state
    if not (ballot := state.ballot):
        raise Refusal("no_vote", "The table is not deciding anything.")
    if request.number not in (None, ballot.number):
        raise Refusal("changed", "The table is deciding something else now. Look again.")
    if request.agree:
        await table.commit(_with_yes(state, ballot, player.id))
        return
    objection = Objection(player.id, ballot.motion, ballot.seat)
    if ballot.motion == "finish" and objection not in state.objections:
        state = replace(state, objections=(*state.objections, objection))
    await drop(table, state, f"{player.name} said no.")


async def withdraw(table: Table, player: Player) -> None:
    """Take back every no of the player's that still stands."""
    kept = tuple(each for each in table.state.objections if each.player != player.id)
    if kept == table.state.objections:
        raise Refusal("no_objection", "You have no standing no to withdraw.")
    await table.commit(replace(table.state, objections=kept))
    table.presence.tell_all(Message("withdrawn", f"{player.name} has withdrawn their no."))


async def drop(table: Table, state: TableState, why: str) -> None:
    await table.commit(replace(state, ballot=None))
    table.presence.tell_all(Message("not_agreed", why))


def lapses_at(table: Table) -> float:
    """When the open motion ends unanswered. A slow table's never does."""
    ballot = table.state.ballot
    return inf if not ballot or table.state.slow else ballot.opened + table.shared.timing.vote


async def carry(table: Table) -> None:
    """Act on the ballot if it has been agreed, or drop it if events have overtaken it."""
    was = table.state
    if not was.ballot:
        return
    if lapses_at(table) <= table.shared.uptime.now():
        await drop(table, was, "Not everyone answered, so nothing changes.")
        return
    try:
        outcome = _outcome(table, was)
    except Refusal as refusal:
        await drop(table, was, refusal.message)
        return
    if waiting.for_votes(was, table.presence):
        return
    # The yes of someone who has since left for good decides nothing.
    if len(was.yet_to_agree) == len(was.humans):
        if was.slow:
            await drop(table, was, "Nobody answered, so nothing changes.")
        return
    state = replace(outcome.state, ballot=None)
    changes = list(changed_settings(was, state, None))
    missed = [*outcome.missed, *table.for_the_absent(*changes)]
    try:
        await table.commit(state, *outcome.steps, missed=missed, also=outcome.also)
    except Refusal as refusal:
        if refusal.code != "too_many_tables":
            raise
        await drop(table, was, "They have seats at too many tables to take another.")
    else:
        table.announce(changes)


def _with_yes(state: TableState, ballot: Ballot, player: str) -> TableState:
    """A yes also withdraws the same player's no."""
    own = Objection(player, ballot.motion, ballot.seat)
    return replace(
        state,
        ballot=replace(ballot, agreed=tuple(dict.fromkeys((*ballot.agreed, player)))),
        objections=tuple(each for each in state.objections if each != own),
    )


def _outcome(table: Table, state: TableState) -> _Outcome:
    """What the ballot of this state would bring about, or a Refusal if it could not pass now."""
    ballot = state.ballot
    assert ballot
    if state.stage != "playing" or not table.game:
        raise Refusal("not_playing", "That is only for a game in progress.")
    match ballot.motion:
        case "adjourn":
            return _Outcome(replace(state, adjourned=True))
        case "finish":
            apply(table.game, LastDeal())
            _check_all_can_answer(table, state, ballot)
            return _Outcome(state, [LastDeal()])
        case "slow":
            if state.slow:
                raise Refusal("already_slow", "This game is played over days already.")
            return _Outcome(seating.made_slow(state))
        case "clock":
            return _Outcome(seating.with_slow_clock(state, ballot.clock))
        case "seat":
            return _seating(table, state, ballot)


def _seating(table: Table, state: TableState, ballot: Ballot) -> _Outcome:
    asker = table.shared.roster.get(ballot.by)
    is_here = ballot.by in table.presence.inboxes
    if not asker or not (is_here or state.slow):
        raise Refusal("gone", f"{asker.name if asker else 'Whoever asked'} has gone.")
    also: list[Write] = [seat_limit(asker.id, table.shared.limits.tables_per_player)]
    missed = [] if is_here else [missed_at(state, asker.id, "seated")]
    after = seating.taken_over(state, ballot.seat, asker)
    assert ballot.seat is not None
    also.append(partial(games.mark_moves_as_bots, game=state.game, seat=ballot.seat))
    return _Outcome(after, (), missed, also)


def _check_all_can_answer(table: Table, state: TableState, ballot: Ballot) -> None:
    """A live table does not hold a vote open for someone who is not there to answer it."""
    if state.slow:
        return
    presence = table.presence
    for index in waiting.for_votes(state, presence):
        seat = state.humans[index]
        if state.objects(ballot, seat) and not presence.sitter(seat):
            stands = "That stands until they withdraw it or this deal ends."
            raise Refusal("said_no", f"{seat.name} said no. {stands}")
        if not presence.sitter(seat):
            left = ceil(presence.gone_at(seat) - table.shared.uptime.now())
            wait = f"Ask again in {span(left)}."
            raise Refusal("just_dropped", f"{seat.name} has only just disconnected. {wait}")
