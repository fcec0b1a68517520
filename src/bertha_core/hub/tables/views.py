"""A table as one person may see it. Cards reach it only through the engine's view."""

from math import inf

from bertha_core.engine.shuffle import commitment
from bertha_core.engine.view import View, view
from bertha_core.hub.tables import loans, slow, waiting
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.views import Chair, OpenVote, StandingNo, TableView
from bertha_core.store.saved import Seat


def table_view(table: Table, player: str) -> TableView:
    state, shared = table.state, table.shared
    you = state.seat_of(player)
    yours = Seat("") if you is None else state.humans[you]
    closes = slow.closes_at(state, shared)
    return TableView(
        table=state.code,
        game=state.game,
        seq=table.seq,
        rules=state.rules,
        you=you,
        host=table.presence.host(state),
        chairs=tuple(_chair(table, index) for index in range(len(state.seats))),
        play=view(table.game, you) if table.game else None,
        commitment=commitment(state.secret),
        private=state.private,
        pace=state.pace,
        coach=state.coach,
        clock=state.clock,
        adjourned=state.adjourned,
        question=_question(table),
        spectators=len(table.presence.inboxes) - len(table.presence.connected(state)),
        rematch=table.rematch is not None,
        order=yours.order,
        tray=yours.tray,
        last_move=yours.seen,
        slow=state.slow,
        deadline=slow.unix_deadline(state, shared),
        closes=None if closes == inf else shared.uptime.as_unix(closes),
        objections=tuple(
            StandingNo(seat, each.motion, each.seat)
            for each in state.objections
            if (seat := state.seat_of(each.player)) is not None
        ),
        borrowing=state.borrowed_by(player),
        held=state.held.get(player),
        last_result=None if you is None else unseen_result(table, you),
        unread_chat=table.unread_chat.get(player, 0),
        left_out=player in table.left_out,
    )


def unseen_result(table: Table, index: int) -> View | None:
    """How a slow table's last deal ended, until this seat has moved since or said "ready"."""
    ended, game = table.last_ended, table.game
    if not table.state.slow or not ended or not game or game.deal.is_over:
        return None
    last_deal_seen, _ = table.state.humans[index].seen
    return view(ended, index) if last_deal_seen <= ended.deal.number else None


def _question(table: Table) -> OpenVote | None:
    if not (ballot := table.state.ballot):
        return None
    awaiting = waiting.for_votes(table.state, table.presence)
    by = _name(table, ballot.by) or "A former player"
    return OpenVote(ballot.motion, by, ballot.seat, awaiting, ballot.clock, ballot.number)


def _name(table: Table, who: str | None) -> str | None:
    return player.name if (player := table.shared.roster.get(who)) else None


def _chair(table: Table, index: int) -> Chair:
    state, presence, shared = table.state, table.presence, table.shared
    if not (seat := state.seats[index]):
        return Chair()
    if seat.held_for:
        return Chair(held_for=seat.name)
    if seat.bot:
        return Chair(name=seat.name, bot=True, level=seat.bot, connected=True)
    absence = presence.absence(seat)
    reclaimable = loans.is_reclaimable(table, seat)
    gone_at = loans.reclaimable_at(table, seat) if reclaimable else presence.gone_at(seat)
    return Chair(
        name=seat.name,
        connected=presence.sitter(seat) is not None,
        away=absence.reason if absence else None,
        away_since=absence.since if absence else None,
        stand_in=waiting.bot_level(state, presence, index) is not None,
        ready=seat.ready,
        has_cut=bool(seat.cut),
        reclaimable=reclaimable,
        just_dropped=not state.slow and not presence.sitter(seat) and gone_at > shared.uptime.now(),
        replaceable=state.stage == "playing"
        and waiting.may_be_stood_in_for(state, presence, index),
        borrower=_name(table, seat.borrower),
        holiday=shared.holiday_ends(seat.people[-1]) if state.slow else None,
        declined=seat.people[-1] in table.declined,
    )
