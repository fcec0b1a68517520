"""Finishing a game cannot be undone, so it needs everyone."""

import pytest

from bertha_core.protocol import requests as ask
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
