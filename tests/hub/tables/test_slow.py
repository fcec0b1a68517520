"""Games over days."""

import pytest

from bertha_core.engine.moves import Discard, Draw
from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import agree, play
from tests.support.clock import DAY, HOUR


async def slow_trio(club, **create):
    people = await club.table("Ann", "Bob", "Cy", start=False, slow=True, **create)
    first = people[0].view.play.turn
    return people[first:] + people[:first]


async def take_turn(person):
    await person.do(Draw("stock"))
    await person.do(Discard(person.view.play.hand[0]))


async def listing(person):
    """As a status line gets it: with no visit to the table."""
    await person.connect(resume=False)
    (only,) = (await person.do(ask.Tables())).yours
    person.drop()
    return only


def drop(*people):
    for person in people:
        person.drop()


@pytest.mark.parametrize(
    ("slow", "clock"), [(True, 1), (True, 3599), (True, 14 * DAY + 1), (False, 3601)]
)
async def test_each_kind_of_table_has_its_own_clocks(club, slow, clock):
    (ann,) = await club.table("Ann", start=False, slow=slow)
    for request in (ask.Create(slow=slow, clock=clock), ask.Configure(clock=clock)):
        with refused("bad_request"):
            await ann.do(request)


async def test_the_kind_of_table_is_the_hosts_choice_until_the_start(club):
    ann, bob = await club.table("Ann", "Bob", start=False, clock=30)
    with refused("not_creator"):
        await bob.do(ask.Configure(slow=True))
    await ann.do(ask.Configure(slow=True))
    assert (bob.view.slow, bob.view.clock, bob.view.phase) == (True, 0, "waiting")
    await ann.do(ask.AddBot())
    with refused("already_started"):
        await ann.do(ask.Configure(slow=False))


async def test_it_waits_fourteen_days_for_players_out_of_memory_and_in_the_lobby(club):
    (ann,) = await club.table("Ann", start=False, slow=True)
    code = ann.view.table
    assert ann.view.closes == club.clock.date + 14 * DAY
    await club.open()
    await club.pass_time(14 * DAY - 1)
    bob = await club.person("Bob")
    assert [each.table for each in (await bob.do(ask.Tables())).tables] == [code]
    assert club.hub.tables == []
    await club.pass_time(1)
    assert (await bob.do(ask.Tables())).tables == ()
    assert (await ann.connect()).notices() == ["expired"]


async def test_a_stranger_never_gets_the_creators_powers(club):
    ann, bob = await club.table("Ann", "Bob", start=False, slow=True)
    ann.drop()
    await club.pass_time(DAY)
    with refused("not_creator"):
        await bob.do(ask.Remove(0))


async def test_bots_move_at_once_with_nobody_connected(club):
    (ann,) = await club.table("Ann", slow=True, pace=3600)
    await club.quiet()
    await take_turn(ann)
    await club.open()  # Before the bots have had time to answer.
    await club.pass_time(10)
    assert (await listing(ann)).your_turn and club.hub.tables == []


async def test_a_deadline_skips_downtime_and_a_bot_plays_that_one_turn(club):
    first, second, third = await slow_trio(club, clock=DAY)
    code, began = first.view.table, club.clock.date
    assert first.view.deadline == began + DAY
    await club.pass_time(10 * HOUR)
    await club.close()
    club.clock.advance(5 * DAY)
    await club.open()
    own = await listing(first)
    assert (own.slow, own.your_turn, own.deal, own.deadline) == (True, True, 1, began + 6 * DAY)
    await club.pass_time(14 * HOUR - 1)
    assert (await listing(first)).your_turn
    await club.pass_time(1)
    assert (await listing(second)).your_turn
    await take_turn(await second.connect())
    await take_turn(await third.connect())
    await club.pass_time(DAY - 1)
    await first.connect()
    assert (first.view.play.your_turn, first.view.phase) == (True, "draw")
    assert first.told() == [f"A bot played for you in deal 1 at table {code}."]


async def test_a_crash_gives_a_deadline_back_at_most_a_minute(club, monkeypatch):
    await club.open(save_uptime=60)
    first, *_ = await slow_trio(club, clock=HOUR)
    await club.pass_time(659)
    monkeypatch.setattr(club.hub, "running", False)  # So that stopping saves nothing.
    await club.open()
    assert (await listing(first)).deadline == club.clock.date + HOUR - 600


async def test_setting_the_machines_date_moves_no_deadline(club):
    first, *_ = await slow_trio(club, clock=HOUR)
    club.clock.date += 30 * DAY
    await club.pass_time(HOUR - 1)
    assert (first.view.play.your_turn, first.view.deadline) == (True, club.clock.date + 1)


async def test_only_a_vote_changes_the_clock_and_never_shortens_a_running_deadline(club):
    first, second, third = await slow_trio(club, clock=DAY)
    began = club.clock.date

    async def vote_for(clock):
        await second.do(ask.Propose("clock", clock=clock))
        for person in (first, third):
            await person.do(ask.Vote(True))

    with refused("vote_needed"):
        await second.do(ask.Configure(clock=HOUR))
    with refused("bad_request"):
        await second.do(ask.Propose("clock", clock=60))
    await vote_for(2 * DAY)
    await vote_for(HOUR)
    assert (first.view.clock, first.view.deadline) == (HOUR, began + 2 * DAY)
    assert first.told()[-1] == "The players set the turn clock to 1 hour."
    await take_turn(first)
    assert first.view.deadline == began + HOUR


async def test_adjourning_stops_the_clock(club):
    first, *_ = people = await slow_trio(club, clock=DAY)
    await agree("adjourn", *people)
    await club.pass_time(3 * DAY)
    assert (first.view.deadline, first.view.play.your_turn) == (None, True)
    await first.do(ask.Resume())
    assert first.view.deadline == club.clock.date + DAY


async def test_a_holiday_stops_the_clock_and_can_be_cut_short(club):
    first, second, _ = await slow_trio(club, clock=DAY)
    seat, began = first.seat, club.clock.date
    await club.pass_time(4 * HOUR)
    with refused("bad_request"):
        await first.do(ask.TakeHoliday(31))
    ends = (await first.do(ask.TakeHoliday(30))).holiday
    assert second.view.chairs[seat].holiday == ends == club.clock.date + 30 * DAY
    assert second.view.deadline == began + 31 * DAY
    await club.open()
    await club.pass_time(10 * DAY)
    await first.connect(resume=False)
    assert (await first.do(ask.TakeHoliday(0))).holiday is None
    await club.pass_time(20 * HOUR - 1)
    assert (await listing(first)).your_turn
    await club.pass_time(1)
    assert not (await listing(first)).your_turn


async def test_nobody_else_hands_a_turn_to_a_bot_before_the_deadline(club):
    first, second, _ = await slow_trio(club, clock=14 * DAY)
    seat = first.seat
    first.drop()
    await club.pass_time(13 * DAY)
    with refused("not_away"):
        await second.do(ask.StandIn(seat))


@pytest.mark.parametrize(("sign", "days"), [(None, 7), ("visit", 10), ("holiday", 15)])
async def test_with_no_clock_it_takes_seven_days_of_silence(club, sign, days):
    first, second, third = await slow_trio(club)
    seat = first.seat
    drop(first, second, third)
    await club.pass_time(3 * DAY)
    if sign:
        await first.connect(resume=sign == "visit")
        if sign == "holiday":
            await first.do(ask.TakeHoliday(5))
        first.drop()
    await club.open()
    await club.pass_time((days - 3) * DAY - 1)
    await second.connect()
    with refused("not_away"):
        await second.do(ask.StandIn(seat))
    await club.pass_time(1)
    assert second.view.chairs[seat].replaceable
    await second.do(ask.StandIn(seat))
    await club.quiet()
    assert second.view.play.your_turn


async def test_a_vote_is_stored_and_waits_for_everyone(club):
    first, second, third = await slow_trio(club)
    drop(second, third)
    await first.do(ask.Propose("finish"))
    for person in (second, third):
        await club.open()
        await club.pass_time(3 * DAY)
        assert (await listing(person)).your_vote
        await person.connect()
        assert (person.view.question.by, person.view.play.last_deal) == (first.name, False)
        await person.do(ask.Vote(True))
    assert third.view.play.last_deal


async def test_a_vote_passes_by_itself_after_seven_days_of_silence_since_it_was_asked(club):
    first, second, third = await slow_trio(club)
    drop(second, third)
    await first.do(ask.Propose("adjourn"))
    await first.do(ask.Vote(False))
    await club.pass_time(20 * DAY)  # Nobody was waiting for the others in these.
    await first.do(ask.Propose("adjourn"))
    first.drop()
    await club.pass_time(7 * DAY - 1)
    assert not (await listing(first)).adjourned
    await club.pass_time(1)
    assert (await listing(first)).adjourned


async def test_a_no_to_finishing_outlasts_any_silence(club):
    first, second, third = await slow_trio(club)
    await first.do(ask.Propose("finish"))
    await third.do(ask.Vote(False))
    seat = third.seat
    third.drop()
    await agree("finish", first, second)
    await club.pass_time(60 * DAY)
    assert (first.view.play.last_deal, first.view.question.awaiting) == (False, (seat,))


async def test_a_bots_seat_can_be_asked_for_while_nobody_is_there(club):
    (ann,) = await club.table("Ann", slow=True)
    di = await club.watcher("Di", of=ann)
    ann.drop()
    await club.pass_time(DAY)
    await di.do(ask.Propose("seat", 1))
    di.drop()
    await (await ann.connect()).do(ask.Vote(True))
    assert ((await di.connect()).seat, di.notices()) == (1, ["seated"])


async def test_a_live_table_becomes_slow_by_vote(club):
    first, second, third = await club.trio(clock=30)
    code = first.view.table
    seat = third.seat
    third.drop()
    await first.do(ask.StandIn(seat))
    await second.do(ask.Away())
    await first.do(ask.Propose("slow"))
    assert not first.view.slow
    await second.do(ask.Vote(True))
    assert (first.view.slow, first.view.clock, first.view.chairs[seat].stand_in) == (True, 0, False)
    await club.pass_time(HOUR)
    with refused("already_slow"):
        await first.do(ask.Propose("slow"))
    told = (await third.connect()).told()
    assert f"Table {code}: The players chose to play this game over days." in told


async def test_the_next_deal_starts_by_itself_and_each_sees_the_result_when_they_come(club):
    _, second, third = people = await slow_trio(club)
    await play(people, lambda view: view.play.deal == 2)
    await club.open()
    result = (await second.connect()).view.last_result
    assert (result.deal, result.phase, result.sheet) == (1, "scored", second.view.play.sheet)
    assert any(seat.left == () for seat in result.seats) and second.notices() == ["deal_ended"]
    await second.do(ask.Ready())
    assert second.view.last_result is None
    assert (await third.connect()).view.last_result.you == third.seat


async def test_arriving_counts_the_chat_since_you_were_last_there(club):
    first, second, _ = await slow_trio(club)
    await first.do(ask.Chat("Read as it was said."))
    second.drop()
    await first.do(ask.Chat("Your go."))
    await club.open()
    assert (await second.connect()).view.unread_chat == 1
    assert (await second.connect()).view.unread_chat == 0


async def test_hello_goes_to_the_game_with_the_nearest_deadline(club):
    ann, codes = await club.person("Ann"), []
    for clock in (DAY, HOUR, 0):
        codes.append((await ann.do(ask.Create(3, slow=True, clock=clock))).table)
        await ann.do(ask.Start())
        await club.pass_time(1)
    await club.open()
    assert (await ann.connect()).hello.table == codes[1]
    assert len(club.hub.tables) == 1
