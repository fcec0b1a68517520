"""Votes, loans, rematches and games over days, as every front end gets them."""

import re

import pytest

from bertha_core.client import narration
from bertha_core.client.notes import notes
from bertha_core.client.outcomes import Confirm
from bertha_core.client.results import ORDINALS, places
from bertha_core.engine.moves import Discard, Draw
from bertha_core.protocol import requests as ask
from tests.client.people import act, catch_up, offered, person, table
from tests.engine.playing import refused
from tests.hub.club import SHORT, play
from tests.support.clock import DAY, FakeClock


@pytest.fixture(autouse=True)
async def fake_time(club, monkeypatch):
    await club.close()
    club.clock = FakeClock()
    monkeypatch.setattr(narration, "time", club.clock.unix)
    await club.open()


async def slow_table(club, **create):
    people = await table(club, "Ann", "Bob", "Cy", start=False, slow=True, **create)
    first = people[0].view.play.turn
    return people[first:] + people[:first]


async def take_turn(client):
    await client.request(Draw("stock"))
    await client.catch_up()
    await client.request(Discard(client.hand[0]))
    await client.catch_up()


async def client_of(club, someone):
    return await person(club, None, token=someone.token)


def said(client):
    return [note.text for note in notes(client)]


async def test_a_no_shows_at_the_table_until_it_is_withdrawn(club):
    first, second, _ = people = await table(club, "Ann", "Bob", "Cy")
    await first.request(ask.Propose("finish"))
    await second.catch_up()
    await act(second, "vote_no")
    await catch_up(*people)
    assert f"{second.name}'s no to finishing stands until this deal ends." in said(first)
    assert "withdraw" not in offered(first)
    await act(second, "withdraw")
    assert not second.view.objections


async def test_starting_a_rematch_without_someone_is_asked_about(club):
    people = await club.table("Ann", "Bob", "Cy", rules=SHORT)
    await play(people)
    await people[0].do(ask.Rematch())
    ann, bob = [await client_of(club, each) for each in people[:2]]
    assert ann.situation().sentence == "Waiting for Bob and Cy to join the rematch."
    assert "add_bot" not in offered(ann)
    stale = await act(ann, "start")
    await act(bob, "decline")
    await ann.catch_up()
    question = await act(ann, "start")
    assert isinstance(question, Confirm) and not stale.stands()
    assert question.question.startswith("Start without Cy?") and not ann.view.play


async def test_opening_a_table_asks_now_or_over_days_and_says_how_long_each_takes(club):
    ann = await person(club, "Ann")
    form = await act(ann, "open_table")
    assert form.fields[2].option.label == "Now, or over days?"
    assert "about 2 hours" in form.fields[2].sentence and "3 months" in form.fields[2].sentence
    for key, value in (("clock", 30), ("preset", "quick"), ("slow", True)):
        form = await form.change(key, value)
    assert "40 minutes" in form.fields[2].sentence and "2 weeks" in form.fields[2].sentence
    (clock,) = [field for field in form.fields if field.option.key == "clock"]
    assert clock.word == "off"
    await (await form.change("clock", clock.option.parse("2 days"))).submit.run()
    await ann.catch_up()
    assert (ann.view.slow, ann.view.clock) == (True, 2 * DAY)
    assert ann.situation().sentence.startswith("You can go")


async def test_a_live_table_becomes_slow_and_then_changes_its_clock_by_vote(club):
    first, *others = await table(club, "Ann", "Bob", "Cy")

    async def all_agree(question):
        for other in others:
            await other.catch_up()
            assert other.situation().sentence == f"{first.name} asks to {question}. Do you agree?"
            await act(other, "vote_yes")
        await first.catch_up()

    await (await act(first, "over_days")).yes()
    await all_agree("play the rest of this game over days")
    await (await (await act(first, "change_table")).change("clock", DAY)).submit.run()
    await all_agree("play with a clock of 1 day a turn")
    assert first.situation().sentence.startswith("Your turn, 1 day left.")


async def test_a_turn_shows_what_you_missed_then_lets_you_go_and_offers_the_next_game(club):
    first, second, third = await slow_table(club, clock=3 * DAY)
    await second.request(ask.Create(3, slow=True))
    await second.request(ask.Start())
    await club.quiet()
    await second.catch_up()
    other_game = second.view.table
    await take_turn(first)
    assert first.situation().sentence == f"{second.name} has 3 days to play, so you can go."
    await first.request(ask.Chat("Back at seven."))

    await club.open()
    back = await person(club, None, key=second.name)
    assert back.missed[0].startswith(f"{first.name} drew and threw")
    assert back.missed[1:] == [f"{first.name} said: Back at seven."]
    await take_turn(back)
    assert back.situation().sentence == (
        f"It is {third.name}'s turn, so you can go. Table {other_game} waits for you."
    )
    await act(back, back.situation().suggested[0])
    assert (back.view.table, back.view.play.your_turn) == (other_game, True)


async def test_a_deal_that_ended_without_you_is_told_once_and_can_be_looked_at(club):
    people = await club.table("Ann", "Bob", "Cy", start=False, slow=True)
    await play(people, lambda view: view.play.deal == 2)
    bob = await client_of(club, people[1])
    assert sum(line.startswith("Deal 1 ended.") for line in bob.missed) == 1
    result = await act(bob, "last_result")
    assert result.title.endswith("went out!") and len(result.parts[1].rows) == 3
    await act(bob, "ready")
    assert not {"ready", "last_result"} & set(offered(bob))


async def test_the_lobby_says_whose_turn_it_is_and_how_each_game_stands(club):
    people = await club.table("Ann", "Bob", "Cy", start=False, slow=True)
    await play(people, lambda view: view.play.deal == 2)
    view = people[0].view
    best, *_, worst = places(view, view.play)
    for each in (best, worst):
        client = await client_of(club, people[each.seat])
        await client.request(ask.StepOut())
        await client.catch_up()
        about = client.actions()[0].about
        turn = "Your turn" if each.seat == view.play.turn else view.names[view.play.turn]
        assert about.startswith(turn)
        assert re.search(f"{ORDINALS[each.place - 1]}, .* and {each.score} points", about)
    (watch,) = [each for each in (await person(club, "Di")).actions() if each.id == "watch"]
    assert f"{view.names[best.seat]} leads, with 1 of" in watch.about


@pytest.mark.parametrize(
    ("typed", "days"), [("10", 10), (" 10 Days ", 10), ("2 weeks", 14), ("", 7)]
)
async def test_a_holiday_is_typed_as_people_write_it(club, typed, days):
    first, second, _ = await slow_table(club)
    question = await act(first, "holiday")
    for wrong in ("31", "5 weeks", "-1", "1.5", "soon", "9" * 5000):
        with refused("usage"):
            await question.answer(wrong)
    await question.answer(typed)
    await catch_up(first, second)
    assert second.situation().sentence.startswith(f"{first.name} is on holiday for {days} days")
    await act(first, "end_holiday")
    assert "end_holiday" not in offered(first)
