"""Only what the person saw offered is done, and the front ends have nothing to disagree about."""

import pytest
from msgspec.structs import asdict

from bertha_core.client.options import PLAYER_OPTIONS, rule_options
from bertha_core.client.outcomes import Choose, Confirm
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.protocol import requests as ask
from bertha_core.protocol.prefs import Prefs
from tests.client.people import act, catch_up, offered, person, table, until


def test_every_rule_and_preference_is_an_option():
    assert rule_options(Rules()).keys() | {"ladder", "points"} == asdict(Rules()).keys()
    assert PLAYER_OPTIONS.keys() | {"bot_level"} == asdict(Prefs()).keys()


@pytest.mark.parametrize("caught_up", [True, False])
async def test_removing_a_player_never_removes_whoever_took_their_seat(club, caught_up):
    ann, bob = await table(club, "Ann", "Bob", start=False)
    question = await act(ann, "remove")
    await bob.request(ask.Leave())
    await person(club, "Cy", table=ann.view.table)
    if caught_up:
        await ann.catch_up()
        assert not question.stands()
    with pytest.raises(Refusal) as refused:
        await question.yes()
    await ann.catch_up()
    assert (refused.value.code, ann.view.names) == ("changed", ("Ann", "Cy", ""))


async def test_a_yes_from_an_earlier_turn_throws_nothing(club):
    people = await table(club, "Ann", "Bob", "Cy")
    await people[0].prefer(confirm="always")
    await act(people[0], "draw_stock")
    question = await act(people[0], "discard", people[0].hand[:1])
    for each in people:
        await each.catch_up()
        await each.request(ask.Discard(each.hand[-1]))
        following = people[(people.index(each) + 1) % 3]
        await following.request(ask.Draw("stock"))
    await people[0].catch_up()
    with pytest.raises(Refusal, match="has changed"):
        await question.yes()
    assert people[0].view.phase == "play"


async def test_the_only_person_is_told_that_leaving_deletes_the_game(club):
    (alone,) = await table(club, "Ann", pace=3600)
    bob, _ = await table(club, "Bob", "Cy", pace=3600)
    assert "deleted" in (await act(alone, "leave")).question
    assert "A bot takes over" in (await act(bob, "leave")).question


async def test_the_bell_rings_once_for_a_turn_and_once_for_a_vote(club):
    first, second, third = await table(club, "Ann", "Bob", "Cy")
    await act(first, "draw_stock")
    await first.request(ask.Discard(first.hand[0]))
    assert [news.ring for news in await catch_up(first, second, third)] == [False, True, False]
    await second.request(ask.Draw("stock"))
    assert [news.ring for news in await catch_up(first, second, third)] == [False] * 3
    await act(second, "adjourn")
    assert [news.ring for news in await catch_up(first, second, third)] == [True, False, True]


async def test_two_devices_never_undo_each_others_settings(club):
    laptop, phone = await person(club, "Ann", key="k"), await person(club, None, key="k")
    await laptop.prefer(bell=False)
    await phone.prefer(theme="light")
    await catch_up(laptop, phone)
    assert laptop.prefs == phone.prefs == Prefs(bell=False, theme="light")


async def test_a_tray_survives_a_reconnection_and_a_restart(club):
    first, *_ = await table(club, "Ann", "Bob", "Cy")
    await act(first, "draw_stock")
    card = next(card for card in first.hand if "meld" in offered(first, [card]))
    if isinstance(outcome := await act(first, "meld", [card]), Choose):
        await outcome.choices[0].run()
    await club.open()
    back = await person(club, None, key=first.name)
    assert back.tray.melds and (back.tray, back.hand) == (first.tray, first.hand)
    question = await act(back, "discard", back.hand[:1])
    assert isinstance(question, Confirm)
    await question.yes()
    await back.catch_up()
    assert (back.view.tray, len(back.hand)) == ((), 13)


async def test_the_outlook_comes_unasked_and_only_with_the_coach(club):
    first, *_ = await table(club, "Ann", "Bob", "Cy")
    await until(first, lambda: first.outlook)
    assert sorted(card for group in first.outlook.groups for card in group) == sorted(first.hand)
    (uncoached,) = await table(club, "Di", coach=False, pace=3600)
    assert await uncoached.await_outlook() is None


async def test_a_full_table_is_watched_instead(club):
    ann, *_ = await table(club, "Ann", "Bob", "Cy")
    di = await person(club, "Di", table=ann.view.table)
    assert (di.view.table, di.view.you, di.situation().kind) == (ann.view.table, None, "watching")


async def test_play_now_remembers_its_length_and_level(club):
    ann = await person(club, "Ann")
    form = await (await (await act(ann, "play_now")).change("length", (1,))).change("level", "easy")
    await form.submit.run()
    await ann.catch_up()
    assert (ann.view.rules.contracts, ann.view.chairs[1].level) == ((1,), "easy")
    await act(ann, "step_out")
    assert [field.value for field in (await act(ann, "play_now")).fields[:2]] == [(1,), "easy"]
