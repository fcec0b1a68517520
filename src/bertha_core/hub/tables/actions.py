"""What a person at a table can do there. The caller holds the table's lock."""

from msgspec.structs import replace

from bertha_core.engine.arranging import arranged
from bertha_core.engine.cards import HAND_SIZE
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import staged
from bertha_core.engine.moves import Discard, Draw, Lay, Move, Play
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import view
from bertha_core.hub.tables import absences, announcing, loans, seating, settings, voting
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tables.views import unseen_result
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Notice, Said
from bertha_core.protocol.sanitize import cleaned
from bertha_core.store.saved import Player

CUT_LENGTH = 200


async def act(table: Table, player: Player, request: ask.TableRequest) -> None:
    index = table.state.seat_of(player.id)
    match request:
        case ask.Chat(text):
            await _say(table, player, text)
        case ask.Propose():
            await voting.propose(table, player, request)
        case ask.Leave():
            await leave(table, player.id)
        case _ if index is None:
            raise Refusal("not_seated", "You are watching this table, not playing at it.")
        case ask.Configure() | ask.StandIn() if table.state.stage == "over":
            raise Refusal("game_over", "The game is over.")
        case ask.Configure(seats=None, rules=None, private=None, coach=None, slow=None):
            await settings.configure(table, player, request)
        case ask.Configure():
            _check_host(table, index)
            await settings.configure(table, player, request)
        case ask.AddBot() | ask.Remove() | ask.Start():
            _check_host(table, index)
            await _as_host(table, index, request)
        case ask.Vote():
            await voting.vote(table, player, request)
        case ask.Withdraw():
            await voting.withdraw(table, player)
        case _:
            await _as_player(table, index, request)


async def leave(table: Table, player: str) -> None:
    """Go for good. A table that no person is left at is cleared away."""
    index = table.state.seat_of(player)
    if table.state.stage == "over":
        table.detach(player)
    elif (borrowed := table.state.borrowed_by(player)) is not None:
        await loans.give_back(table, borrowed)
        table.detach(player)
    elif index is not None:
        await _vacate(table, index)
    else:
        table.detach(player)


async def _vacate(table: Table, index: int, *, removed: bool = False) -> None:
    seat, state = table.state.humans[index], seating.vacated(table.state, index)
    if not state.humans:
        closed = Notice("closed", "The last player left, so the table has closed.")
        await table.delete(closed, leaver=seat.player)
        return
    absent = [who for who in seat.holders if who not in table.presence.inboxes]
    news = [announcing.news(state, who, "removed") for who in absent if removed]
    await table.commit(state, news=news)
    notice = Notice("removed", "You were removed from that table.") if removed else None
    for who in seat.holders:
        table.detach(who, notice)
        table.presence.forget(who)
    if state.stage == "playing":
        bot = seating.seat_at(state, index).name
        table.presence.tell_all(Notice("left", f"{seat.name} has left. {bot} takes over."))


async def _say(table: Table, player: Player, text: str) -> None:
    shared = table.shared
    line = cleaned(text, "chat line", shared.limits.chat_length)
    table.chat.add(player, line, shared.clock.unix())
    if table.state.stage != "over":
        await table.chat.save(shared.journal, table.state.game)
    table.presence.tell_all(Said(player.name, line))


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
            news = [announcing.news(state, who, "left_out") for who in state.held]
            await table.commit(seating.started(state), news=news)
        case ask.Remove(other, meant):
            seating.check_waiting(state)
            seat = seating.seat_at(state, other)
            if meant not in (None, seat.name):
                raise Refusal("changed", "Someone else has that seat now. Nobody was removed.")
            if other == index:
                raise Refusal("own_seat", "That is your own seat. Leave the table instead.")
            if seat.player:
                await _vacate(table, other, removed=True)
                table.keep_out(seat.player)
            else:
                news = [announcing.news(state, seat.held_for, "removed")] if seat.held_for else []
                await table.commit(seating.vacated(state, other), news=news)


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
            await _ready(table, index)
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
            await absences.ask_for_stand_in(table, index, other)
        case ask.Nudge():
            await absences.nudge(table, index)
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


async def _ready(table: Table, index: int) -> None:
    """At a slow table the next deal has started already, so this says only "I have seen that"."""
    game, seat = _game(table), table.state.humans[index]
    if game.phase == "scored":
        seat = replace(seat, ready=True, seen=(game.deal.number + 1, 0))
    elif unseen_result(table, index):
        seat = replace(seat, seen=(game.deal.number, 0))
    else:
        raise Refusal("not_scored", "There is no deal to be ready for just now.")
    await table.commit(table.state.with_seat(index, seat))
