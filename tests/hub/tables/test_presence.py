"""Dropping, coming back, and what the table does meanwhile."""

import pytest

from bertha_core.engine.moves import Discard, Draw
from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import SHORT, play, scored, until
from tests.support.clock import DAY, HOUR


async def test_a_restart_brings_back_the_seat_and_the_hand_as_arranged(club):
    first, second, _ = await club.trio()
    await first.do(Draw("stock"))
    await first.do(ask.Arrange(tuple(sorted(first.view.play.hand))))
    await first.do(Discard(first.view.order[5]))
    await second.do(Draw("discard"))
    before = first.view
    await club.open()
    after = (await first.connect()).view
    assert after.order == tuple(sorted(before.play.hand))
    assert (after.play, after.names, after.you) == (before.play, before.names, before.you)
    assert after.seq > before.seq
    assert [entry.seat for entry in after.play.log[after.last_move[1] :]] == [before.play.turn]
    assert [chair.connected for chair in after.chairs] == [n == after.you for n in range(3)]


async def test_the_newest_connection_takes_the_seat_and_the_older_is_told(club):
    first, second, _ = await club.trio()
    old, seat = first.session, first.seat
    old.take_events()
    await first.connect()
    assert [notice.code for notice in old.take_events()] == ["replaced"]
    with refused("no_table"):
        await old.request(Draw("stock"))
    old.close()
    assert (first.seat, second.view.chairs[seat].away) == (seat, None)


async def test_the_table_sees_who_is_away_and_since_when(club):
    first, second, _ = await club.trio()
    seat = first.seat
    await first.do(ask.Away())
    stepped = second.view.chairs[seat]
    first.drop()
    dropped = second.view.chairs[seat]
    assert (stepped.away, dropped.away) == ("stepped away", "disconnected")
    assert dropped.away_since == stepped.away_since is not None
    assert not dropped.stand_in


async def test_only_an_awaited_player_goes_idle_and_a_key_brings_them_back(club):
    first, second, _ = await club.trio()
    await club.pass_time(120)
    assert second.view.chairs[first.seat].away == "idle"
    assert sum(chair.away is not None for chair in second.view.chairs) == 1
    first.session.touch()
    assert second.view.chairs[first.seat].away is None


async def test_a_vote_to_adjourn_asks_a_player_who_is_idle(club):
    first, second, third = await club.trio()
    await club.pass_time(120)
    await second.do(ask.Propose("adjourn"))
    await third.do(ask.Vote(True))
    assert second.view.chairs[first.seat].away == "idle"
    assert (second.view.adjourned, second.view.question.awaiting) == (False, (first.seat,))


async def test_a_bot_stands_in_until_the_player_returns(club):
    first, second, third = await club.trio()
    seat = first.seat
    with refused("not_away", f"{first.name} is not away."):
        await second.do(ask.StandIn(seat))
    first.drop()
    await second.do(ask.StandIn(seat))
    await until(lambda: len(second.view.play.log) > 1)
    with refused("not_a_bot"):
        await (await club.watcher("Di", of=third)).do(ask.Propose("seat", seat))
    await first.connect()
    assert (first.seat, first.view.chairs[seat].stand_in) == (seat, False)
    await first.do(ask.Chat("Back."))
    first.drop()
    assert not second.view.chairs[seat].stand_in


async def test_a_player_can_ask_for_their_own_stand_in(club):
    first, second, _ = await club.trio()
    await first.do(ask.StandIn(first.seat))
    await until(lambda: len(second.view.play.log) > 1)
    assert second.view.chairs[first.seat].away == "stepped away"


@pytest.mark.parametrize("drops", [False, True])
async def test_the_turn_clock_calls_a_stand_in(club, drops):
    first, second, _ = await club.trio(clock=1)
    seat = first.seat
    if drops:
        first.drop()
    await club.pass_time(1)
    assert len(second.view.play.log) > 1
    assert second.view.chairs[seat].stand_in


async def test_the_next_deal_waits_for_those_present_and_no_others(club):
    first, second, third = people = await club.trio()
    with refused("not_scored"):
        await first.do(ask.Ready())
    await play(people, scored)
    third.drop()
    await first.do(ask.Ready())
    assert first.view.phase == "scored"
    await second.do(ask.Away())
    assert first.view.play.deal == 2
    assert not any(chair.ready for chair in first.view.chairs)


@pytest.mark.parametrize("why", ["nobody is seated", "adjourned"])
async def test_a_paused_table_runs_no_clock_and_no_bot(club, why):
    (ann,) = await club.table("Ann", pace=3600, clock=3600)
    watcher = await club.watcher("Di", of=ann)
    if why == "adjourned":
        await ann.do(ask.Propose("adjourn"))
        await ann.do(ask.Configure(pace=0))
    else:
        ann.drop()
    before = watcher.view.play
    await club.pass_time(DAY)
    assert watcher.view.play == before
    assert not watcher.view.chairs[0].stand_in


async def test_a_table_leaves_memory_and_is_resumed_after_a_game_elsewhere(club):
    ann, bob, cy = await club.table("Ann", "Bob", "Cy")
    before = ann.view
    bob.drop()
    cy.drop()
    await ann.do(ask.Create(seats=3, rules=SHORT, pace=0))
    await ann.do(ask.Start())
    await play([ann])
    await club.pass_time(6 * HOUR)
    assert len(club.hub.tables) == 1
    await ann.do(ask.Join(before.table))
    assert (ann.view.play, ann.view.seq > before.seq) == (before.play, True)
    await club.open()
    assert club.hub.tables == []
    assert (await bob.connect()).view.table == before.table


async def test_an_adjourned_game_takes_no_move_until_it_is_resumed(club):
    first, second, third = await club.trio()
    second.drop()
    await first.do(ask.Propose("adjourn"))
    await third.do(ask.Vote(True))
    await club.open()
    await first.connect()
    with refused("adjourned", "This game is adjourned. Resume it first."):
        await first.do(Draw("stock"))
    await (await second.connect()).do(ask.Resume())
    await first.do(Draw("stock"))


@pytest.mark.parametrize("phase", ["draw", "play", "scored"])
async def test_leaving_hands_the_seat_to_a_bot_and_the_game_goes_on(club, phase):
    ann, *others = people = await club.table("Ann", "Bob", "Cy")
    await play(people, lambda view: view.phase == phase and (scored(view) or view.play.your_turn))
    for person in others if phase == "scored" else []:
        await person.do(ask.Ready())
    await ann.do(ask.Leave())
    bob = others[0]
    assert (ann.view, bob.view.chairs[0].level, bob.view.host) == (None, "normal", 1)
    assert [notice.message for notice in bob.heard()] == ["Ann has left. Digby takes over."]
    await play(others)


async def test_leaving_a_finished_game_changes_nothing(club):
    ann, bob = await club.table("Ann", "Bob", rules=SHORT)
    await play([ann, bob])
    await ann.do(ask.Leave())
    assert (ann.view, bob.view.names[0]) == (None, "Ann")
    code, ended = bob.view.table, bob.view.play
    await club.open()
    await bob.connect()
    await bob.do(ask.Join(code))
    assert (bob.view.play, bob.view.names[0]) == (ended, "Ann")


@pytest.mark.parametrize("start", [False, True])
async def test_the_last_to_leave_closes_the_table(club, start):
    (ann,) = await club.table("Ann", start=start)
    watcher = await club.watcher("Di", of=ann)
    await ann.do(ask.Leave())
    assert (watcher.view, watcher.notices()) == (None, ["closed"])
    assert ann.notices() == []
    assert await club.hub.journal.open_tables() == club.hub.tables == []
