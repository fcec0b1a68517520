"""Things that happen while a request is on its way to the disk, or a bot is thinking."""

import asyncio

import pytest

from bertha_core.engine.moves import Draw
from bertha_core.hub.players.online import Inbox
from bertha_core.hub.tables import runner
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Farewell, Said
from bertha_core.protocol.views import TableView
from tests.engine.playing import refused
from tests.hub.club import SHORT, play, until
from tests.support.clock import HOUR
from tests.support.stored import stored_table


async def under_way(club, person, request):
    """The request's task, once it holds the only table's lock."""
    task = asyncio.create_task(person.do(request))
    await until(club.hub.tables[0].lock.locked)
    return task


async def test_nobody_sees_a_move_before_it_is_on_disk(club):
    first, second, _ = await club.trio()
    second.heard()
    async with club.slow_disk():
        move = await under_way(club, first, Draw("stock"))
        assert (first.view.phase, second.session.take_events()) == ("draw", [])
    await move
    assert second.heard(TableView)[-1].phase == "play"


async def test_a_drop_between_the_disk_and_memory_leaves_them_agreeing(club):
    first, second, _ = await club.trio()
    async with club.slow_disk():
        (await under_way(club, first, Draw("stock"))).cancel()
        first.drop()
    await until(lambda: second.view.phase == "play")
    (table,) = club.hub.tables
    assert await stored_table(club.hub.journal, table.state.code) == (table.state, table.game)


async def test_a_drop_while_joining_leaves_a_seat_to_come_back_to_and_no_ghost(club):
    (ann,) = await club.table("Ann", start=False)
    bob = await club.person("Bob")
    async with club.slow_disk():
        (await under_way(club, bob, ask.Join(ann.view.table))).cancel()
        bob.drop()
    await until(lambda: ann.view.names[1] == "Bob")
    assert (ann.view.chairs[1].away, ann.view.spectators) == ("disconnected", 0)
    assert (await bob.connect()).seat == 1


async def test_a_move_from_a_connection_that_was_replaced_in_the_queue_is_refused(club):
    first, second, _ = await club.trio()
    code, old = first.view.table, first.session
    await first.connect(resume=False)
    async with club.slow_disk():
        await under_way(club, second, ask.Configure(pace=1))
        back = asyncio.create_task(first.do(ask.Join(code)))
        stale = asyncio.create_task(old.request(Draw("stock")))
    await back
    with refused("no_table"):
        await stale


async def test_joining_a_table_as_it_leaves_memory_brings_it_back(club):
    (ann,) = await club.table("Ann", pace=3600)
    code, (table,) = ann.view.table, club.hub.tables
    async with table.lock:
        ann.drop()
        club.clock.advance(6 * HOUR)
        await until(lambda: table.lock._waiters)  # The runner is next in line, to unload it.
        back = asyncio.create_task(ann.connect())
        await until(lambda: len(table.lock._waiters) == 2)
    await back
    assert table.closed
    assert (ann.hello.table, ann.seat) == (code, 0)


async def test_two_who_wake_a_table_at_once_find_each_other(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    await club.open()
    assert club.hub.tables == []
    await asyncio.gather(ann.connect(), bob.connect())
    assert len(club.hub.tables) == 1
    assert all(chair.connected for chair in ann.view.chairs)


async def test_a_stand_ins_answer_is_dropped_if_the_player_is_back(club, monkeypatch):
    first, second, _ = await club.trio()
    seat, run = first.seat, club.pool.run
    thinking, answering = asyncio.Event(), asyncio.Event()

    async def slowly(*args):
        move = await run(*args)
        thinking.set()
        await answering.wait()
        return move

    monkeypatch.setattr(club.pool, "run", slowly)
    first.drop()
    await second.do(ask.StandIn(seat))
    await thinking.wait()
    await first.connect()
    answering.set()
    await first.do(ask.Chat("This queues behind the bot's move, if it makes one."))
    assert first.view.phase == "draw"


async def test_a_read_only_disk_refuses_people_and_holds_bots_until_it_mends(club):
    first, second, _ = await club.trio()
    seat = first.seat
    await second.do(ask.Configure(pace=3600))
    with club.read_only_disk():
        before = first.view
        for request in (Draw("stock"), ask.Leave(), ask.Create()):
            with refused("storage"):
                await first.do(request)
        assert first.view == before
        assert (await first.connect()).seat == seat
    await first.do(ask.StandIn(seat))
    with club.read_only_disk():
        second.told()
        await club.pass_time(1810)
        assert second.notices() == ["storage"]
        assert second.view.phase == "draw"
    await club.pass_time(2)
    assert second.view.phase == "play"


def broken_bot(level, view, seed):
    raise KeyError(view.hand)


async def test_a_broken_bot_neither_stops_the_game_nor_logs_its_cards(club, monkeypatch, caplog):
    monkeypatch.setattr(runner, "choose", broken_bot)
    first, second, _ = await club.trio()
    await first.do(ask.StandIn(first.seat))
    await until(lambda: second.view.play.your_turn)
    assert "fault in the normal bot: KeyError" in caplog.text
    assert f"'{first.view.play.hand[0]}'" not in caplog.text
    caplog.clear()


@pytest.mark.parametrize("creating", [False, True])
async def test_25_requests_at_once_do_not_pass_a_limit_of_20(club, creating):
    codes = [(await club.table(f"Host {n}", start=False))[0].view.table for n in range(25)]
    ann = await club.person("Ann")
    sessions = [(await ann.connect(resume=False)).session for _ in codes]
    requests = (
        session.request(ask.Create() if creating else ask.Join(code))
        for session, code in zip(sessions, codes, strict=True)
    )
    replies = await asyncio.gather(*requests, return_exceptions=True)
    assert [each.code for each in replies if isinstance(each, Exception)] == ["too_many_tables"] * 5
    assert len((await ann.do(ask.Tables())).yours) == 20
    assert sum("Ann" in table.state.names for table in club.hub.tables) == 20


async def test_a_right_guess_among_too_many_at_once_is_refused(club):
    await club.open({"guesses_per_ten_minutes": 3})
    (ann,) = await club.table("Ann", rules=SHORT)
    await play([ann])
    guesses = [*(f"WRONG{n}" for n in range(9)), ann.view.game]
    guessers = [(await club.person("Di")).session for _ in guesses]
    asked = (
        session.request(ask.Export(game)) for session, game in zip(guessers, guesses, strict=True)
    )
    assert (await asyncio.gather(*asked, return_exceptions=True))[-1].code == "rate_limited"


async def test_a_dropped_clients_queued_requests_are_dropped_with_it(club):
    (ann,) = await club.table("Ann", start=False)
    async with club.slow_disk():
        first = await under_way(club, ann, ask.AddBot())
        queued = [asyncio.create_task(ann.do(ask.Create())) for _ in range(5)]
        await asyncio.sleep(0)
        ann.drop()
    await asyncio.gather(first, *queued, return_exceptions=True)
    assert [state.names for state in await club.hub.journal.open_tables()] == [("Ann", "Digby")]


async def test_a_flood_of_chat_cannot_push_out_a_farewell():
    inbox = Inbox()
    inbox.put(Farewell("kicked", "Goodbye."))
    for _ in range(1000):
        inbox.put(Said("Ann", "Hello."))
    assert inbox.messages[-1].code == "kicked"
