"""A table as one person may see it. Cards reach it only through the engine's view."""

from bertha_core.engine.shuffle import commitment
from bertha_core.engine.view import view
from bertha_core.hub.tables import voting
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.views import Chair, OpenVote, TableView
from bertha_core.store.saved import Seat


def table_view(table: Table, player: str) -> TableView:
    state, ballot = table.state, table.ballot
    you = state.seat_of(player)
    yours = Seat("") if you is None else state.humans[you]
    return TableView(
        table=state.code,
        game=state.game,
        seq=table.seq,
        rules=state.rules,
        you=you,
        host=table.presence.host(state),
        chairs=tuple(_chair(table, seat) if seat else Chair() for seat in state.seats),
        play=view(table.game, you) if table.game else None,
        commitment=commitment(state.secret),
        private=state.private,
        pace=state.pace,
        coach=state.coach,
        clock=state.clock,
        adjourned=state.adjourned,
        question=OpenVote(
            ballot.motion, ballot.by.name, ballot.seat, voting.awaiting(table, ballot)
        )
        if ballot
        else None,
        spectators=len(table.presence.inboxes) - len(table.presence.connected(state)),
        rematch=table.rematch is not None,
        order=yours.order,
        tray=yours.tray,
        last_move=yours.seen,
    )


def _chair(table: Table, seat: Seat) -> Chair:
    absence = table.presence.absence(seat)
    return Chair(
        name=seat.name,
        bot=seat.bot is not None,
        level=seat.bot,
        connected=bool(seat.bot or table.presence.sitter(seat)),
        away=absence.reason if absence else None,
        away_since=absence.since if absence else None,
        stand_in=seat.stand_in and absence is not None,
        ready=seat.ready,
        has_cut=bool(seat.cut),
        reclaimable=voting.is_reclaimable(table, seat),
    )
