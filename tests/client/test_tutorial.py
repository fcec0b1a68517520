import pytest

from bertha_core.client.lessons import LESSONS
from bertha_core.client.outcomes import Done
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from tests.client.people import act, person, table


async def follow_the_lesson(client):
    id = client.situation().suggested[0]
    lit = [card for card in client.hand if card in client.local.lit]
    picked = lit if id in ("meld", "add", "discard") else []
    assert isinstance(await act(client, id, picked), Done)


async def test_doing_what_each_step_suggests_with_its_lit_cards_wins_the_game(club):
    ann = await person(club, "Ann")
    await act(ann, "learn")
    for _ in range(2 * len(LESSONS)):
        if ann.view.phase == "over":
            break
        await follow_the_lesson(ann)
    assert ann.view.play.winners == (0,)
    await act(ann, "go_on")
    assert ann.view is None


async def test_a_move_outside_the_lesson_is_refused_with_what_to_do(club):
    ann = await person(club, "Ann")
    await act(ann, "learn")
    for _ in range(3):
        await follow_the_lesson(ann)
    with pytest.raises(Refusal, match="draw from the stock"):
        await act(ann, "draw_discard")


async def test_the_lesson_gives_way_when_the_real_game_starts(club):
    ann, bob = await table(club, "Ann", "Bob", start=False)
    await act(bob, "learn")
    await ann.request(ask.Start())
    await bob.catch_up()
    assert (bob.local, bob.view.table) == (None, ann.view.table)
