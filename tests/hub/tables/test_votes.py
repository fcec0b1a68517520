from bertha_core.protocol import requests as ask
from bertha_core.store.record_reader import read_record
from tests.engine.playing import refused
from tests.hub.club import agree, play, scored, until


async def test_a_finish_needs_everyone_present_and_ends_the_game_with_this_deal(club):
    first, second, third = people = await club.trio()
    await agree("finish", first, second)
    assert (third.view.question.awaiting, third.view.play.last_deal) == ((third.seat,), False)
    with refused("vote_open"):
        await second.do(ask.Propose("adjourn"))
    await third.do(ask.Vote(True))
    with refused("already_last"):
        await first.do(ask.Propose("finish"))
    await play(people)
    assert first.view.play.deal == 1
    assert (
        read_record((await first.do(ask.Export(first.view.game))).record)
    ).names == first.view.names


async def test_an_adjourned_game_can_be_finished_between_deals(club):
    people = await club.trio()
    await play(people, scored)
    await agree("adjourn", *people)
    await agree("finish", *people)
    assert (people[0].view.phase, people[0].view.adjourned) == ("over", False)


async def test_one_no_ends_a_vote(club):
    first, second, third = await club.trio()
    await first.do(ask.Propose("adjourn"))
    await second.do(ask.Vote(False))
    assert [notice.message for notice in third.heard()] == [f"{second.name} said no."]
    with refused("no_vote"):
        await third.do(ask.Vote(True))
    assert not first.view.adjourned


async def test_an_unanswered_vote_lapses(club):
    first, *_ = await club.trio()
    await first.do(ask.Propose("finish"))
    await club.pass_time(120)
    assert first.notices() == ["not_agreed"]
    assert (first.view.question, first.view.play.last_deal) == (None, False)


async def test_a_leavers_yes_cannot_end_the_others_game(club):
    first, second, third = await club.trio()
    await first.do(ask.Propose("finish"))
    await first.do(ask.Leave())
    third.drop()
    await second.do(ask.Away())
    assert not second.view.play.last_deal


async def test_a_moments_disconnection_does_not_cost_a_say_in_the_finish(club):
    first, second, third = await club.trio()
    await agree("finish", first, second)
    third.drop()
    assert await until(first.notices) == ["not_agreed"]
    with refused("just_dropped"):
        await first.do(ask.Propose("finish"))
    assert not first.view.play.last_deal

    await third.connect()
    await agree("finish", third, first)
    third.drop()
    await second.do(ask.Vote(True))
    assert first.view.play.last_deal


async def test_those_who_stay_can_finish_without_one_who_has_gone_to_bed(club):
    first, second, third = await club.trio()
    third.drop()
    await club.pass_time(120)
    await agree("finish", first, second)
    assert first.view.play.last_deal


async def test_a_latecomer_takes_a_bots_seat_when_the_table_agrees(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    di = await club.watcher("Di", of=ann)
    with refused("already_started"):
        await di.do(ask.Join(ann.view.table))
    with refused("not_seated"):
        await di.do(ask.Propose("finish"))
    await agree("seat", di, ann, seat=2)
    with refused("not_seated"):
        await di.do(ask.Vote(True))
    assert di.view.play.hand == ()
    await bob.do(ask.Vote(True))
    await club.open()
    await di.connect()
    assert (di.seat, di.view.names[2], len(di.view.play.hand)) == (2, "Di", 13)


async def test_nobody_ever_holds_a_second_seat_in_a_game(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    with refused("had_a_seat"):
        await bob.do(ask.Propose("seat", 2))
    await bob.do(ask.Leave())
    await bob.do(ask.Watch(ann.view.table))
    with refused("had_a_seat"):
        await bob.do(ask.Propose("seat", 2))


async def test_no_seat_is_given_while_no_player_is_there_to_agree(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    di = await club.watcher("Di", of=ann)
    ann.drop()
    await club.pass_time(120)
    bob.session.touch()
    await di.do(ask.Propose("seat", 2))
    await bob.do(ask.Away())
    assert di.seat is None
    bob.drop()
    await di.do(ask.Leave())
    await club.pass_time(120)
    await di.do(ask.Watch(club.hub.tables[0].state.code))
    with refused("nobody_here"):
        await di.do(ask.Propose("seat", 2))


async def test_a_stranger_cannot_ask_over_and_over(club):
    (ann,) = await club.table("Ann", pace=3600)
    di = await club.watcher("Di", of=ann)
    for _ in range(5):
        await di.do(ask.Propose("seat", 1))
        await ann.do(ask.Vote(False))
    with refused("rate_limited"):
        await di.do(ask.Propose("seat", 1))
