from itertools import combinations

import pytest

from bertha_core.client.flows.guide import Tutorial
from bertha_core.client.lessons import STEPS
from bertha_core.client.outcomes import Done
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from tests.client.people import act, person, table


async def follow_the_lesson(client):
    id = client.situation().suggested[0]
    lit = [card for card in client.hand if card in client.local.lit]
    picked = lit if id in ("meld", "add", "discard") else []
    assert isinstance(await act(client, id, picked), Done)


async def test_doing_what_each_step_suggests_with_its_lit_cards_goes_out(club):
    ann = await person(club, "Ann")
    await act(ann, "learn")
    while ann.view.play.in_play:
        await follow_the_lesson(ann)
    assert ann.view.play.sheet[-1][0].out
    for _ in range(2):
        await act(ann, "go_on")
    assert ann.view is None


async def test_whatever_is_done_of_all_that_is_offered_the_step_can_be_finished(club):
    """Every tray that can be reached with any few cards picked, at every step."""
    ann = await person(club, "Ann")
    for step in range(len(STEPS)):
        seen, trays = {Lay()}, [Lay()]
        for tray in trays:
            ann.show_local(Tutorial(step, (tray,) if tray != Lay() else ()))
            sizes = range(5) if ann.view.play.drawn else [0]
            picks = {each for size in sizes for each in combinations(ann.hand, size)}
            offered = {each for picked in picks for each in ann.actions(picked) if not each.why_not}
            for action in offered:
                if action.tray is not None and action.tray not in seen:
                    seen.add(action.tray)
                    trays.append(action.tray)
            for action in {each.request: each for each in offered if each.tray is None}.values():
                if action.request:  # A move: it must be the one that ends the step.
                    ann.show_local(Tutorial(step, (tray,) if tray != Lay() else ()))
                    await ann.request(action.request)
                    assert ann.local.mark().at == step + 1
            ann.show_local(Tutorial(step, (tray,) if tray != Lay() else ()))
            for _ in range(3):
                if ann.local and ann.local.mark().at == step:
                    await follow_the_lesson(ann)
            assert not ann.local or ann.local.mark().at == step + 1, (step, tray)


async def test_a_move_outside_the_lesson_is_refused_with_what_to_do(club):
    ann = await person(club, "Ann")
    await act(ann, "learn")
    for _ in range(2):
        await follow_the_lesson(ann)
    with pytest.raises(Refusal, match="Draw from the stock"):
        await act(ann, "draw_discard")


async def test_the_lesson_gives_way_when_the_real_game_starts(club):
    ann, bob = await table(club, "Ann", "Bob", start=False)
    await act(bob, "learn")
    await ann.request(ask.Start())
    await bob.catch_up()
    assert (bob.local, bob.view.table) == (None, ann.view.table)
