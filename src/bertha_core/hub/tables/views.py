"""A table as one person may see it, there or in a list. Cards come only from the engine's view."""

from math import inf

from msgspec.structs import replace

from bertha_core.engine.rules import Rules, rulebook_name
from bertha_core.engine.scoring import ScoreRow, contracts_made, ranks
from bertha_core.engine.shuffle import commitment
from bertha_core.engine.view import View, view
from bertha_core.hub.tables import slow, waiting
from bertha_core.hub.tables.presence import Shared
from bertha_core.hub.tables.table import Table
from bertha_core.protocol.views import Chair, Listing, OpenVote, StandingNo, TableView
from bertha_core.store.saved import Seat, TableState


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
        held=state.held.get(player),
        last_result=None if you is None else unseen_result(table, you),
        unread_chat=table.unread_chat.get(player, 0),
        left_out=_is_left_out(table, player),
        level=state.level,
        rulebook=rulebook_name(state.rules, shared.rulebooks.all),
    )


def _is_left_out(table: Table, player: str) -> bool:
    if not (rematch := table.rematch) or rematch.stage == "waiting":
        return False
    return player in table.state.people and player not in rematch.people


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
    by = table.shared.roster.name_of(ballot.by)
    return OpenVote(ballot.motion, by, ballot.seat, awaiting, ballot.clock, ballot.number)


def _chair(table: Table, index: int) -> Chair:
    state, presence, shared = table.state, table.presence, table.shared
    if not (seat := state.seats[index]):
        return Chair()
    if seat.held_for:
        return Chair(held_for=seat.name)
    if seat.bot:
        return Chair(name=seat.name, bot=True, level=seat.bot, connected=True)
    absence = presence.absence(seat)
    gone_at = presence.gone_at(seat)
    return Chair(
        name=seat.name,
        connected=presence.sitter(seat) is not None,
        away=absence.reason if absence else None,
        away_since=absence.since if absence else None,
        stand_in=waiting.bot_level(state, presence, index) is not None,
        ready=seat.ready,
        has_cut=bool(seat.cut),
        just_dropped=not state.slow and not presence.sitter(seat) and gone_at > shared.uptime.now(),
        replaceable=state.stage == "playing"
        and waiting.may_be_stood_in_for(state, presence, index),
        holiday=shared.holiday_ends(seat.person) if state.slow else None,
        declined=seat.person in state.declined,
    )


def progress_listing(
    code: str, names: tuple[str, ...], rules: Rules, row: ScoreRow, shared: Shared
) -> Listing:
    """What a list shows of any game, given the latest row of its sheet."""
    return Listing(
        table=code,
        seats=len(names),
        phase="playing",
        players=names,
        free=0,
        preset=rulebook_name(rules, shared.rulebooks.all),
        adjourned=False,
        contracts=len(rules.contracts),
        made=tuple(contracts_made(tally, rules) for tally in row),
        scores=tuple(tally.score for tally in row),
        places=ranks(row, rules) if row else (),
    )


def listing(state: TableState, shared: Shared) -> Listing:
    """A table as a list shows it. That needs only its state, so no game is loaded for a list."""
    row = state.progress.tallies if state.progress else ()
    return replace(
        progress_listing(state.code, state.names, state.rules, row, shared),
        seats=len(state.seats),
        phase=state.progress.phase if state.progress else state.stage,
        free=state.seats.count(None),
        adjourned=state.adjourned,
        slow=state.slow,
        clock=state.clock,
        deal=state.progress.deal if state.progress else 0,
        updated=state.updated,
    )


def own_listing(state: TableState, player: str, shared: Shared) -> Listing:
    """The listing for someone who has a seat there, or one held for them."""
    seat = state.seat_of(player)
    turn = state.progress.turn if state.progress and not state.adjourned else None
    handed_over = state.turn is not None and state.turn.handed_over
    return replace(
        listing(state, shared),
        phase=state.stage,
        you=seat,
        turn=None if handed_over else turn,
        your_turn=seat is not None and seat == turn and not handed_over,
        your_vote=state.slow and seat in state.yet_to_agree,
        deadline=slow.unix_deadline(state, shared),
        held=player in state.held,
    )


def is_public(state: TableState) -> bool:
    return not state.private and state.stage != "over"


def has_new_outline(was: TableState, state: TableState) -> bool:
    """Whether the change is more than a move or a vote, which only its players' lobbies show."""
    return _outline(was) != _outline(state)


def _outline(state: TableState) -> tuple[object, ...]:
    seats = (state.names, len(state.seats), state.seats.count(None))
    return seats, state.stage, state.rules, state.private, state.adjourned, state.slow
