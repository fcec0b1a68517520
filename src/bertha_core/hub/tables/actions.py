"""What a person at a table can do there. The caller holds the table's lock."""

from msgspec.structs import replace

from bertha_core.engine.arranging import arranged
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import staged
from bertha_core.engine.moves import Discard, Draw, Lay, Move, Play
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import MOST_CARDS
from bertha_core.engine.view import view
from bertha_core.hub.missed import changed_settings, missed_at
from bertha_core.hub.players.roster import check_no_secret
from bertha_core.hub.tables import seating, slow, voting, waiting
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tables.views import unseen_result
from bertha_core.hub.tables.waiting import NoticeReason
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Message
from bertha_core.protocol.sanitize import cleaned
from bertha_core.protocol.views import AwayReason
from bertha_core.store.saved import Player, Seat

CUT_LENGTH = 200


async def act(table: Table, player: Player, request: ask.TableRequest) -> None:
    """Carry out one request of a player or a spectator, or refuse it."""
    index = table.state.seat_of(player.id)
    match request:
        case ask.Propose():
            await voting.propose(table, player, request)
        case ask.Leave():
            await leave(table, player.id)
        case _ if index is None:
            raise Refusal("not_seated", "You are watching this table, not playing at it.")
        case Draw() | Lay() | Discard():
            await _play(table, index, request)
        case ask.Configure() | ask.StandIn() if table.state.stage == "over":
            raise Refusal("game_over", "The game is over.")
        case ask.Configure(seats=None, rules=None, private=None, coach=None, slow=None, level=None):
            await _configure(table, player, request)
        case ask.Configure():
            _check_host(table, index)
            await _configure(table, player, request)
        case ask.AddBot() | ask.Remove() | ask.Start():
            _check_host(table, index)
            await _as_host(table, index, request)
        case ask.Vote():
            await voting.vote(table, player, request)
        case ask.Withdraw():
            await voting.withdraw(table, player)
        case _:
            await _as_player(table, index, request)


async def _play(table: Table, index: int, move: Move) -> None:
    if table.state.adjourned:
        raise Refusal("adjourned", "This game is adjourned. Resume it first.")
    deal = apply(_game(table), Play(index, move)).deal
    seat = table.state.humans[index]
    order = arranged(deal.hands[index], seat.order) if seat.order else ()
    seat = replace(seat, order=order, seen=(deal.number, len(deal.log)))
    await table.commit(table.state.with_seat(index, seat), Play(index, move))


async def leave(table: Table, player: str) -> None:
    """Go for good. A table that no person is left at is cleared away."""
    index = table.state.seat_of(player)
    if index is None or table.state.stage == "over":
        table.detach(player)
    else:
        await _vacate(table, index)


async def _vacate(table: Table, index: int, *, removed: bool = False) -> None:
    seat, state = table.state.humans[index], seating.vacated(table.state, index)
    if not state.humans:
        closed = Message("closed", "The last player left, so the table has closed.")
        await table.delete(closed, leaver=seat.player)
        return
    is_told_later = removed and not table.presence.sitter(seat)
    missed = [missed_at(state, seat.person, "removed")] if is_told_later else []
    await table.commit(state, missed=missed)
    message = Message("removed", "You were removed from that table.") if removed else None
    table.detach(seat.person, message)
    table.presence.forget(seat.person)
    if state.stage == "playing":
        bot = seating.seat_at(state, index).name
        table.presence.tell_all(Message("left", f"{seat.name} has left. {bot} takes over."))


async def say(table: Table, player: Player, text: str) -> str:
    """Gives the line as it was said."""
    line = cleaned(text, "chat line", table.shared.limits.chat_length, whole_emoji=True)
    check_no_secret(line, player)
    await table.say(player, line, table.presence.inboxes)
    return line


def _check_host(table: Table, index: int) -> None:
    if (host := table.presence.host(table.state)) != index:
        name = seating.seat_at(table.state, host).name
        raise Refusal("not_creator", f"Only {name}, who runs this table, can do that.")


async def _as_host(table: Table, index: int, request: ask.AddBot | ask.Remove | ask.Start) -> None:
    state = table.state
    match request:
        case ask.AddBot(level):
            await table.commit(seating.with_bot(state, level))
        case ask.Start():
            missed = [missed_at(state, who, "left_out") for who in state.held]
            await table.commit(seating.started(state), missed=missed)
        case ask.Remove(other, meant):
            seating.check_waiting(state)
            seat = seating.seat_at(state, other)
            if meant not in (None, seat.name):
                raise Refusal("changed", "Someone else has that seat now. Nobody was removed.")
            if other == index:
                raise Refusal("own_seat", "That is your own seat. Leave the game instead.")
            if seat.player:
                await _vacate(table, other, removed=True)
                table.keep_out(seat.player)
            else:
                missed = [missed_at(state, seat.held_for, "removed")] if seat.held_for else []
                await table.commit(seating.vacated(state, other), missed=missed)


async def _as_player(table: Table, index: int, request: ask.TableRequest) -> None:
    state = table.state
    seat = state.humans[index]
    match request:
        case ask.Cut(text):
            seating.check_waiting(state)
            cut = cleaned(text, "cut", CUT_LENGTH)
            check_no_secret(cut, table.shared.roster.get(seat.player))
            await table.commit(state.with_seat(index, replace(seat, cut=cut)))
        case ask.Ready():
            await _ready(table, index)
        case ask.Arrange(cards):
            if len(cards) > MOST_CARDS:
                raise Refusal("too_long", f"A hand has at most {MOST_CARDS} cards.")
            order = arranged(_game(table).deal.hands[index], cards) if cards else ()
            await table.commit(state.with_seat(index, replace(seat, order=order)), quietly=True)
        case ask.KeepTray(steps):
            play = view(_game(table), index)
            if steps and not play.drawn:
                raise Refusal("not_now", "A tray is for your own turn, once you have drawn.")
            for step in steps:
                staged(play.position, step)
            await table.commit(state.with_seat(index, replace(seat, tray=steps)), quietly=True)
        case ask.Away(away):
            if away:
                table.presence.mark_away(seat, "stepped away")
            table.publish()
        case ask.StandIn(other):
            _game(table)
            await _ask_for_stand_in(table, index, other)
        case ask.Nudge():
            await _nudge(table, index)
        case ask.Resume():
            await table.commit(replace(state, adjourned=False))


def _game(table: Table) -> Game:
    if not table.game:
        raise Refusal("not_started", "The game has not started yet.")
    return table.game


async def _ready(table: Table, index: int) -> None:
    """Be ready for the next deal. At a slow table it has begun, so mark the result as seen."""
    game, seat = _game(table), table.state.humans[index]
    if game.phase == "scored":
        seat = replace(seat, ready=True, seen=(game.deal.number + 1, 0))
    elif unseen_result(table, index):
        seat = replace(seat, seen=(game.deal.number, 0))
    else:
        raise Refusal("not_scored", "There is no deal to be ready for just now.")
    await table.commit(table.state.with_seat(index, seat))


async def _ask_for_stand_in(table: Table, asker: int, index: int) -> None:
    state = table.state
    seat = seating.seat_at(state, index)
    if index == asker or (
        seat.player and waiting.may_be_stood_in_for(state, table.presence, index)
    ):
        await stand_in(table, index, "stepped away")
    elif not state.slow or seat.bot:
        raise Refusal("not_away", f"{seat.name} is not away.")
    elif state.clock:
        raise Refusal("not_away", f"A bot plays for {seat.name} only when a deadline passes.")
    else:
        wait = "has left the table waiting for seven days, holidays apart"
        raise Refusal("not_away", f"A bot can stand in only once {seat.name} {wait}.")


async def stand_in(table: Table, index: int, reason: AwayReason) -> None:
    """Let a bot play a person's seat until they are back."""
    seat, presence = table.state.humans[index], table.presence
    active = presence.last_active(seat)
    standing_in = replace(seat, stand_in=True, missed_turn=seat.silent_since is not None)
    await table.commit(table.state.with_seat(index, standing_in), quietly=True)
    if presence.last_active(seat) == active:  # No key was pressed while the disk was busy.
        presence.mark_away(seat, reason)
    table.publish()


async def _nudge(table: Table, index: int) -> None:
    state, presence, shared = table.state, table.presence, table.shared
    awaited = waiting.for_moves(state, table.game, presence)
    others = {n: state.humans[n] for n in awaited if n != index}
    seats = {n: seat for n, seat in others.items() if not _why_unheard(table, seat)}
    if not seats:
        why = " ".join(_why_unheard(table, seat) for seat in others.values())
        raise Refusal("nobody_to_nudge", why or "The table waits for nobody else.")
    now = shared.uptime.now()
    due = {n: seat for n, seat in seats.items() if table.next_nudge.get(n, now) <= now}
    if not due:
        raise Refusal("rate_limited", "They have just been nudged. Give them a moment.")
    if (turn := state.turn) and not presence.sitter(state.humans[turn.seat]):
        if turn.nudged:
            raise Refusal("rate_limited", "They have been nudged once in this turn already.")
        await table.commit(replace(state, turn=replace(turn, nudged=True)), quietly=True)
    nudger, reasons = state.humans[index], []
    for other, seat in due.items():
        table.next_nudge[other] = now + shared.timing.nudge
        if sitter := presence.sitter(seat):
            message = f"{nudger.name} nudges you: the table is waiting."
            presence.inboxes[sitter].put(Message("nudge", message))
        elif table.game:
            key = f"{state.game} nudge {slow.turn_key(table.game)}"
            reasons.append(NoticeReason(seat.person, "nudge", key, "absent", by=nudger.person))
    if reasons:
        table.publish(reasons)


def _why_unheard(table: Table, seat: Seat) -> str:
    """Why a nudge cannot reach them, at the table or by a notice. Empty if it can."""
    if table.presence.sitter(seat):
        return ""
    if table.state.slow and table.shared.holiday_ends(seat.person):
        return f"{seat.name} is on holiday."
    if any(observer.reaches(seat.person) for observer in table.observers):
        return ""
    return f"{seat.name} is not here and gets no notices, so you will have to tell them yourself."


async def _configure(table: Table, player: Player, request: ask.Configure) -> None:
    was, state = table.state, seating.configured(table.state, request, table.shared.rulebooks.saved)
    changes = list(changed_settings(was, state, player.id))
    await table.commit(state, missed=table.for_the_absent(*changes))
    if state.private and not was.private:
        _send_strangers_away(table)
    table.announce(changes)


def _send_strangers_away(table: Table) -> None:
    """Send spectators away. They saw the code while it was public, so they are kept out too."""
    state = table.state
    for who in list(table.presence.inboxes):
        if who not in (*state.people, *state.sat, *state.held):
            table.detach(who, Message("removed", "The players have made that table private."))
            table.keep_out(who)
