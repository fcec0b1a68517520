"""Finishing a game and lending a seat cannot be undone, so they need everyone."""

import pytest

from bertha_core.engine.moves import Draw
from bertha_core.hub.tables import actions
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import TableView
from tests.engine.playing import refused
from tests.hub.club import agree, play, scored
from tests.support.clock import DAY, HOUR


async def test_a_short_turn_clock_does_not_silence_anyone_who_is_connected(club):
    first, second, third = await club.trio(pace=3600)
    await third.do(ask.Configure(clock=1))
    await second.do(ask.Away())
    await club.pass_time(600)
    assert third.view.chairs[first.seat].away == "idle"
    await third.do(ask.Propose("finish"))
    assert set(third.view.question.awaiting) == {first.seat, second.seat}
    await club.pass_time(120)
    assert (third.view.question, third.view.play.last_deal) == (None, False)


async def test_a_no_stands_through_an_absence_and_a_restart(club):
    first, second, third = await club.trio()
    await first.do(ask.Propose("finish"))
    await third.do(ask.Vote(False))
    await club.open()
    await first.connect()
    await second.connect()
    await club.pass_time(HOUR)
    with refused("said_no"):
        await first.do(ask.Propose("finish"))
    assert [each.motion for each in first.view.objections] == ["finish"]


@pytest.mark.parametrize("how", ["withdraw", "yes", "the deal ends"])
async def test_a_no_ends_with_its_withdrawal_or_the_deal(club, how):
    first, second, third = people = await club.trio()
    await first.do(ask.Propose("finish"))
    await third.do(ask.Vote(False))
    with refused("no_objection"):
        await second.do(ask.Withdraw())
    if how == "withdraw":
        await third.do(ask.Withdraw())
    elif how == "yes":
        await agree("finish", first, third)
    else:
        await play(people, scored)
    third.drop()
    await club.pass_time(120)
    await agree("finish", first, second)
    assert first.view.play.last_deal


async def test_silence_counts_from_the_start_of_this_run_and_not_by_the_date(club):
    ann, _ = await club.table("Ann", "Bob", pace=3600)
    await club.close()
    club.clock.advance(DAY)
    await club.open()
    await ann.connect()
    await club.pass_time(119)
    club.clock.date += DAY
    with refused("just_dropped", "Bob has only just disconnected. Ask again in 1 second."):
        await ann.do(ask.Propose("finish"))
    club.clock.date -= 9 * DAY
    await club.pass_time(1)
    await ann.do(ask.Propose("finish"))
    assert ann.view.play.last_deal


async def test_a_vote_that_lapsed_while_its_table_was_not_in_memory_does_not_pass(club):
    ann, _ = await club.table("Ann", "Bob", pace=3600)
    await ann.do(ask.Propose("finish"))
    await club.open()
    await club.pass_time(121)
    await ann.connect()
    assert (ann.view.question, ann.view.play.last_deal) == (None, False)


async def test_a_yes_meant_for_one_question_never_answers_another(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    di = await club.watcher("Di", of=ann)
    await di.do(ask.Propose("seat", 2))
    number = bob.view.question.number
    await ann.do(ask.Propose("finish"))
    assert (bob.view.question.motion, di.notices()) == ("finish", ["not_agreed"])
    with refused("changed"):
        await bob.do(ask.Vote(True, number))
    with refused("vote_open"):
        await di.do(ask.Propose("seat", 2))


async def test_a_spectators_limit_survives_reconnecting_under_any_name(club):
    (ann,) = await club.table("Ann", pace=3600)
    di = await club.watcher("Di", of=ann)
    for _ in range(5):
        await di.do(ask.Propose("seat", 1))
        await ann.do(ask.Vote(False))
    await (await di.connect()).do(ask.Watch(ann.view.table))
    for asker in (di, await club.watcher("Ed", of=ann)):
        with refused("rate_limited"):
            await asker.do(ask.Propose("seat", 1))
    await club.pass_time(60)
    ann.session.touch()
    await di.do(ask.Propose("seat", 1))


async def test_a_seat_is_not_lent_until_its_owner_has_been_off_the_server_for_two_minutes(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    spy = await club.watcher("Spy", of=ann)
    await bob.do(ask.StepOut())
    await club.pass_time(HOUR)
    with refused("not_reclaimable"):
        await spy.do(ask.Propose("reclaim", 1))
    bob.drop()
    await club.pass_time(119)
    with refused("just_dropped"):
        await spy.do(ask.Propose("reclaim", 1))


async def lend(club, owner, *voters):
    seat, borrower = owner.seat, await club.watcher("Di", of=owner)
    owner.drop()
    await club.pass_time(120)
    for voter in voters:
        voter.session.touch()
    await agree("reclaim", borrower, *voters, seat=seat)
    return borrower


async def test_a_loan_shows_and_its_owner_is_told_and_leaving_ends_only_the_loan(club):
    first, second, third = await club.trio()
    seat, hand, code = first.seat, first.view.play.hand, first.view.table
    di = await lend(club, first, second, third)
    assert (di.seat, di.view.borrowing, di.view.play.hand) == (seat, seat, hand)
    assert (second.view.names[seat], second.view.chairs[seat].borrower) == (first.name, "Di")
    await di.do(ask.Leave())
    assert (di.view, second.view.chairs[seat].borrower) == (None, None)
    assert second.told() == [f"Di has given {first.name}'s seat back."]
    await first.connect()
    assert (first.seat, first.view.play.hand) == (seat, hand)
    assert first.told() == [
        f"Di borrowed your seat at table {code} while you were away. It is still yours."
    ]


async def test_with_one_voter_the_borrower_sees_no_card_until_a_bot_has_finished_the_deal(club):
    ann, bob = await club.table("Ann", "Bob")
    di = await lend(club, bob, ann)
    await club.open()
    await ann.connect()
    await di.connect()
    while not scored(ann.view):
        assert (di.seat, di.view.borrowing, di.view.play.hand) == (None, 1, ())
        assert ann.view.chairs[1].stand_in
        for request in (Draw("stock"), ask.GetHint(), ask.Arrange(())):
            with refused("no_hand" if request == ask.GetHint() else "not_seated"):
                await di.do(request)
        if request := ann.next_request():
            await ann.do(request)
        await club.quiet()
    await play([di, ann], lambda view: view.play.deal == 2)
    assert (di.seat, len(di.view.play.hand), di.view.chairs[1].stand_in) == (1, 13, False)


async def test_a_player_who_has_long_gone_is_not_a_second_voter(club):
    first, second, third = await club.trio(pace=3600)
    third.drop()
    assert (await lend(club, first, second)).view.play.hand == ()


async def test_the_owner_wins_even_while_the_disk_cannot_record_it(club):
    first, second, third = await club.trio()
    di = await lend(club, first, second, third)
    with club.read_only_disk():
        await first.connect()
        await di.connect()
        assert (first.seat is not None, di.view, di.heard(TableView)) == (True, None, [])


async def test_a_borrowers_yes_is_not_the_owners(club):
    first, second, third = await club.trio()
    di = await lend(club, first, second, third)
    await agree("finish", di, second)
    await first.connect()
    await third.do(ask.Vote(True))
    assert (first.view.play.last_deal, first.view.question.awaiting) == (False, (first.seat,))


async def test_forgetting_a_borrower_leaves_the_owner_their_seat(club):
    first, second, third = await club.trio()
    seat, di = first.seat, await lend(club, first, second, third)
    async with club.hub.directory.locked(second.view.table) as table:
        await actions.leave(table, di.session.player_id)
    assert (await first.connect()).seat == seat


async def test_a_borrower_cannot_finish_over_the_owners_no(club):
    first, second, third = await club.trio()
    await second.do(ask.Propose("finish"))
    await first.do(ask.Vote(False))
    di = await lend(club, first, second, third)
    for proposer in (di, second):
        with refused("said_no"):
            await proposer.do(ask.Propose("finish"))


async def test_players_who_fell_idle_during_the_two_minutes_are_asked_about_a_loan(club):
    first, second, third = await club.trio()
    di, seat = await club.watcher("Di", of=first), third.seat
    await second.do(ask.Away())
    third.drop()
    await club.pass_time(121)
    assert di.view.chairs[first.seat].away == "idle"
    await agree("reclaim", di, first, second, seat=seat)
    assert di.seat == seat
