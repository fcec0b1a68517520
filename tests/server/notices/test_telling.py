"""Who is told what, and when."""

import re
from collections import Counter
from contextlib import suppress

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from tests.hub.club import play
from tests.support.clock import DAY, HOUR, MINUTE


async def slow_trio(post, **create):
    people = await post.club.trio(slow=True, start=False, **create)
    for person in people:
        await post.turn_on(person)
    return people


async def take_turn(person):
    await play([person], lambda view: not view.play.your_turn)


async def test_a_whole_slow_game_tells_each_turn_once(club, post):
    """Nobody meets anybody. Every third turn is missed, and the server restarts at every stage."""
    people = []
    for name, by in (("Ann", "ntfy"), ("Zoë ♥", "mail"), ("Cy", "ntfy")):
        people.append(person := await club.person(name))
        await post.turn_on(person, by)
        if name == "Ann":
            create = ask.Create(seats=3, rules={"contracts": [1, 2]}, slow=True, clock=DAY)
            table = (await person.do(create)).table
        else:
            await person.do(ask.Join(table))
        person.drop()
    letters, turns = [], Counter()

    def arrived():
        found = [(person, each) for person in people for each in post.take(person)]
        letters.extend(each for _, each in found)
        return found

    while await club.hub.journal.open_tables():
        number = turns.total()
        if number % 4 == 0:
            await post.start()
        await club.pass_time(5)
        yours = {each: await club.hub.directory.of(each.session.player_id) for each in people}
        (mover,) = [person for person in people if yours[person][0].your_turn]
        news = arrived()
        assert [person for person, each in news if "It is your turn" in each.text] == [mover]
        started = [person for person, each in news if "has started" in each.text]
        assert started == (people[:2] if number == 0 else [])
        assert len(news) == len({person for person, _ in news})
        if number % 3 == 1:
            await club.pass_time(19 * HOUR)
            assert [(person, each.title) for person, each in arrived()] == [
                (mover, f"Your time is running out at table {table}")
            ]
            await post.start()
            await club.pass_time(yours[mover][0].deadline - club.clock.unix() - MINUTE)
            assert not arrived()
            await club.pass_time(MINUTE + 1)
            turns["missed"] += 1
        else:
            await post.start()
            await club.pass_time(HOUR)
            assert not arrived()
            await mover.connect()
            await mover.do(ask.Join(table))
            deal = mover.view.play.deal
            await play([mover], lambda view, n=deal: not view.play.your_turn or view.play.deal > n)
            mover.drop()
            turns["played"] += 1
        await club.quiet()

    await post.start()
    await club.pass_time(DAY)
    told = [person for person, each in arrived() if " won the game " in each.text]
    assert set(people) - {mover} <= set(told) and len(told) == len(set(told))
    assert turns["missed"] > 2 and turns["played"] > 4
    for letter in letters:
        words = letter.title + letter.text.replace("Zoë ♥", "")
        assert not re.search(r"[♣♦♥♠]|\b[2-9TJQKA][cdhs]\b", words)
        assert not any(person.token in str(letter.whole) for person in people)
        assert f"https://cards.test/t/{table}" in letter.text + str(letter.whole)


async def test_an_open_window_delays_a_notice_by_a_minute_and_no_more(club, post):
    first, second, _ = await slow_trio(post)
    await club.pass_time(50)
    await take_turn(first)
    await club.pass_time(55)
    assert not post.take(second)
    await club.pass_time(10)
    assert post.titles(second) == [f"Your turn at table {second.view.table}"]
    assert not post.take(first)


async def test_someone_who_is_playing_is_told_only_if_they_go_without_moving(club, post):
    first, second, _ = await slow_trio(post)
    await take_turn(first)
    for _ in range(5):
        second.session.touch()
        await club.pass_time(40)
    assert not post.take(second)
    second.drop()
    await club.pass_time(5)
    assert len(post.take(second)) == 1


async def test_a_vote_and_a_turn_at_once_are_one_notice(club, post):
    first, second, third = await slow_trio(post)
    second.drop()
    third.drop()
    await first.do(ask.Propose("finish"))
    await take_turn(first)
    await club.pass_time(5)
    (both,), (vote,) = post.take(second), post.take(third)
    assert "your turn" in both.text and f"{first.name} has called a vote" in both.text
    assert "needs your vote" in vote.title


async def test_turns_at_several_tables_are_one_notice(club, post):
    ann = await club.person("Ann")
    await post.turn_on(ann)
    for _ in range(2):
        await ann.do(ask.Create(seats=3, slow=True, rules={"preset": "mother"}))
        await ann.do(ask.Start())
    ann.drop()
    await club.pass_time(5)
    assert post.titles(ann) == ["News from 2 of your tables"]


async def test_a_live_table_calls_only_whoever_has_dropped(club, post):
    first, second, _ = await club.trio()
    await post.turn_on(first)
    await club.pass_time(90)
    assert not post.take(first)
    for told in (1, 0):
        first.drop()
        await club.pass_time(5)
        assert len(post.take(first)) == told
        await first.connect()

    first.drop()
    for told in ([f"Table {second.view.table} is waiting for you"], []):
        await second.do(ask.Nudge())
        await club.pass_time(35)
        assert post.titles(first) == told


async def test_a_nudge_reaches_someone_away_from_a_slow_table_once_a_turn(club, post):
    first, second, _ = await slow_trio(post)
    first.drop()
    await club.pass_time(5)
    assert len(post.take(first)) == 1
    await second.do(ask.Nudge())
    await club.pass_time(5)
    (nudge,) = post.take(first)
    assert f"{second.name} is waiting for you" in nudge.text

    await post.start()
    await club.pass_time(HOUR)
    with suppress(Refusal):
        await (await second.connect()).do(ask.Nudge())
    await club.pass_time(5)
    assert not post.take(first)


async def test_a_turn_that_was_taken_meanwhile_is_not_told(club, post):
    first, *_ = await slow_trio(post)
    post.ntfy.failures = [(503,)]
    first.drop()
    await club.pass_time(3)
    assert not post.ntfy.failures
    await take_turn(await first.connect())
    first.drop()
    await club.pass_time(HOUR)
    assert not post.take(first)


async def test_a_nudge_says_so_when_it_cannot_reach_someone(club, post):
    first, second, _ = await club.trio(slow=True, start=False)
    first.drop()
    with pytest.raises(Refusal, match=f"{first.name} is not here and gets no notices"):
        await second.do(ask.Nudge())


async def test_a_slow_games_rematch_calls_whoever_is_away(club, post):
    people = first, second, _ = await slow_trio(post, rules={"contracts": [1]})
    await play(people)
    second.drop()
    await club.pass_time(HOUR)
    post.take(second)
    await first.do(ask.Rematch())
    await club.pass_time(MINUTE)
    (notice,) = post.take(second)
    assert "rematch" in f"{notice.title} {notice.text}".lower()


async def test_a_player_is_told_when_their_notices_fail(club, post):
    first, *_ = await club.trio(slow=True, start=False)
    await post.turn_on(first, "mail")
    post.smtp.refusals[post.addresses[first]] = 550
    first.drop()
    await club.pass_time(HOUR)
    await first.connect()
    assert "notice_failed" in first.notices()
    assert (await first.do(ask.Notify())).failing
