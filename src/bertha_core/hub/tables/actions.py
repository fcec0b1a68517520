"""What a person at a table can do there. The caller holds the table's lock."""

from time import monotonic, time

from msgspec.structs import replace

from bertha_core.engine.arranging import arranged
from bertha_core.engine.cards import HAND_SIZE
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import staged
from bertha_core.engine.moves import Discard, Draw, Lay, Move, Play
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import view
from bertha_core.hub.tables import seating, voting
from bertha_core.hub.tables.runner import awaited, stand_in
from bertha_core.hub.tables.table import Table
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Notice, Said
from bertha_core.protocol.sanitize import cleaned
from bertha_core.protocol.views import ChatLine
from bertha_core.store.saved import Player

CUT_LENGTH = 200


async def act(table: Table, player: Player, request: ask.TableRequest) -> None:
    index = table.state.seat_of(player.id)
    match request:
        case ask.Chat(text):
            line = cleaned(text, "chat line", table.shared.limits.chat_length)
            table.chat.append(ChatLine(player.name, line, time()))
            table.presence.tell_all(Said(player.name, line))
        case ask.Propose():
            voting.propose(table, player, request)
            table.publish()
        case ask.Leave():
            await leave(table, player.id)
        case _ if index is None:
            raise Refusal("not_seated", "You are watching this table, not playing at it.")
        case ask.Configure() | ask.StandIn() if table.state.stage == "over":
            raise Refusal("game_over", "The game is over.")
        case ask.Configure(seats=None, rules=None, private=None, coach=None):
            await table.commit(seating.configured(table.state, request))
        case ask.Configure() | ask.AddBot() | ask.Remove() | ask.Start():
            await _as_host(table, index, request)
        case _:
            await _as_player(table, index, request)


async def leave(table: Table, player: str, notice: Notice | None = None) -> None:
    """Go for good. A table that no person is left at is cleared away."""
    index = table.state.seat_of(player)
    if index is None or table.state.stage == "over":
        table.detach(player, notice)
        return
    seat, state = table.state.humans[index], seating.vacated(table.state, index)
    if state.humans:
        await table.commit(state)
    else:
        await table.shared.journal.delete_table(state.game)
    for who in seat.people:
        table.detach(who, notice)
        table.presence.forget(who)
    if not state.humans:
        table.close(Notice("closed", "The last player left, so the table has closed."))
    elif state.stage == "playing":
        bot = seating.seat_at(state, index).name
        table.presence.tell_all(Notice("left", f"{seat.name} has left. {bot} takes over."))


async def _as_host(
    table: Table, index: int, request: ask.Configure | ask.AddBot | ask.Remove | ask.Start
) -> None:
    state = table.state
    if (host := table.presence.host(state)) != index:
        name = seating.seat_at(state, host).name
        raise Refusal("not_creator", f"Only {name}, who runs this table, can do that.")
    match request:
        case ask.Configure():
            await table.commit(seating.configured(state, request))
        case ask.AddBot(level):
            await table.commit(seating.with_bot(state, level))
        case ask.Start():
            await table.commit(seating.started(state))
        case ask.Remove(other, meant):
            seating.check_waiting(state)
            if meant not in (None, seating.seat_at(state, other).name):
                raise Refusal("changed", "Someone else has that seat now. Nobody was removed.")
            if other == index:
                raise Refusal("own_seat", "That is your own seat. Leave the table instead.")
            if who := seating.seat_at(state, other).player:
                await leave(table, who, Notice("removed", "You were removed from that table."))
                table.kept_out_until[who] = monotonic() + table.shared.timing.removed
            else:
                await table.commit(seating.vacated(state, other))


async def _as_player(table: Table, index: int, request: ask.TableRequest) -> None:
    state = table.state
    seat = state.humans[index]
    match request:
        case Draw() | Lay() | Discard():
            await _play(table, index, request)
        case ask.Cut(text):
            seating.check_waiting(state)
            cut = cleaned(text, "cut", CUT_LENGTH)
            await table.commit(state.with_seat(index, replace(seat, cut=cut)))
        case ask.Ready():
            game = _game(table)
            if game.phase != "scored":
                raise Refusal("not_scored", "There is no deal to be ready for just now.")
            seat = replace(seat, ready=True, seen=(game.deal.number + 1, 0))
            await table.commit(state.with_seat(index, seat))
        case ask.Arrange(cards):
            if len(cards) > HAND_SIZE + 1:
                raise Refusal("too_long", f"A hand has at most {HAND_SIZE + 1} cards.")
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
            absent = seating.seat_at(state, other)
            if other != index and not table.presence.absence(absent):
                raise Refusal("not_away", f"{absent.name} is not away.")
            await stand_in(table, other, "stepped away")
        case ask.Nudge():
            _nudge(table, index)
        case ask.Vote(agree):
            voting.vote(table, index, agree=agree)
            table.publish()
        case ask.Resume():
            await table.commit(replace(state, adjourned=False))


def _game(table: Table) -> Game:
    if not table.game:
        raise Refusal("not_started", "The game has not started yet.")
    return table.game


async def _play(table: Table, index: int, move: Move) -> None:
    if table.state.adjourned:
        raise Refusal("adjourned", "This game is adjourned. Resume it first.")
    deal = apply(_game(table), Play(index, move)).deal
    seat = table.state.humans[index]
    order = arranged(deal.hands[index], seat.order) if seat.order else ()
    seat = replace(seat, order=order, seen=(deal.number, len(deal.log)))
    await table.commit(table.state.with_seat(index, seat), Play(index, move))


def _nudge(table: Table, index: int) -> None:
    seats, now = table.state.humans, monotonic()
    sitters = {
        other: who
        for other in awaited(table)
        if other != index and (who := table.presence.sitter(seats[other]))
    }
    if not sitters:
        raise Refusal("nobody_to_nudge", "The table is not waiting for anyone who could hear it.")
    due = [other for other in sitters if table.next_nudge.get(other, now) <= now]
    if not due:
        raise Refusal("rate_limited", "They have just been nudged. Give them a moment.")
    for other in due:
        table.next_nudge[other] = now + table.shared.timing.nudge
        notice = Notice("nudge", f"{seats[index].name} nudges you: the table is waiting.")
        table.presence.inboxes[sitters[other]].put(notice)
