"""The widget: what it sends for a key, for a move, and for nothing at all."""

import asyncio

import pytest
from msgspec.structs import replace

from bertha_tui.app.table import motion
from bertha_tui.app.table.scene import CardTarget, Sentence, StockTarget
from bertha_tui.app.widgets.table_area import TableArea
from bertha_tui.terminal.look import Look
from tests.app.table.pictures import SIZES, crowded, scene_of
from tests.app.table.stage import staged
from tests.server.helpers import eventually
from tests.support.games import played

LOOK = Look("256")
# A quarter of what the peer in docs/reference/performance.md sends for an arrow key at 80×24.
MOST_BYTES_FOR_A_KEY = 1405 // 4


@pytest.fixture(autouse=True)
def no_earlier_flights(monkeypatch):
    monkeypatch.setattr(TableArea, "flights", motion.FlightLimit())


async def afresh(scene, size):
    async with staged(TableArea(), size, scene.look) as stage:
        await stage.show(scene)
        return stage.cells


async def test_an_arrow_key_sends_few_bytes_and_the_same_scene_sends_none():
    scene = scene_of(played(4)[0], look=LOOK)
    async with staged(TableArea(), (80, 22), LOOK) as stage:
        await stage.show(scene)
        sent = [await stage.show(replace(scene, cursor=n)) for n in (*range(1, 13), 0)]
        assert all(sent)
        assert sum(map(len, sent)) / len(sent) <= MOST_BYTES_FOR_A_KEY
        assert await stage.show(replace(scene)) == b""


@pytest.mark.parametrize("size", SIZES[:3])
async def test_drawing_only_the_changes_leaves_what_a_fresh_screen_would_show(size):
    states = played(4)
    end = next(n for n, game in enumerate(states) if game.deal.is_over)
    async with staged(TableArea(), size, LOOK) as stage:
        for n, game in enumerate(states[end - 8 : end + 3]):
            notes = (Sentence("Mind the twos. " * n, "alarm"),) if n % 3 == 1 else ()
            scene = scene_of(game, look=LOOK, notes=notes, fits=frozenset({n % 4}))
            await stage.show(scene)
            if n % 3 == 2:
                assert stage.cells == await afresh(scene, size)


async def test_a_drawn_card_travels_and_then_the_table_is_still():
    before, after = (scene_of(game, look=LOOK, motion=True) for game in played(4)[:2])
    at_rest = await afresh(after, (80, 22))
    async with staged(TableArea(), (80, 22), LOOK) as stage, asyncio.timeout(30):
        await stage.show(before)
        await stage.show(after)
        assert stage.cells != at_rest
        while stage.cells != at_rest:
            stage.wrote.clear()
            await stage.wrote.wait()
        assert not stage.widget.is_moving


@pytest.mark.parametrize("size", [(40, 18), (60, 20)])
@pytest.mark.parametrize("you", [0, 1, 2])
@pytest.mark.parametrize("start", ["", "a"])
async def test_a_card_in_flight_leaves_the_wide_letters_under_it_whole(start, you, size):
    scenes = []
    for game in played(3)[:2]:
        scene = scene_of(game, you, look=LOOK, motion=True)
        chairs = tuple(replace(each, name=start + "李" * 9) for each in scene.view.chairs)
        scenes.append(replace(scene, view=replace(scene.view, chairs=chairs)))
    async with staged(TableArea(), size, LOOK) as stage:
        for scene in scenes:
            await stage.show(scene)
        await eventually(lambda: not stage.widget.is_moving)
        await stage.show(scenes[-1])  # It changes nothing, but waits for the last frame.
        assert stage.cells == await afresh(scenes[-1], size)


@pytest.mark.parametrize(("seconds_later", "flies"), [(0.9, False), (1.1, True)])
async def test_a_busy_server_shows_a_move_at_rest(monkeypatch, seconds_later, flies):
    monkeypatch.setattr("bertha_tui.app.widgets.table_area._FRAME_SECONDS", 1000)
    monkeypatch.setattr(motion, "monotonic", lambda: 0)
    assert all(TableArea.flights.take() for _ in range(motion.MOST_FLIGHTS_A_SECOND))
    monkeypatch.setattr(motion, "monotonic", lambda: seconds_later)
    async with staged(TableArea(), (80, 22), LOOK) as stage:
        for game in played(4)[:2]:
            await stage.show(scene_of(game, look=LOOK, motion=True))
        assert stage.widget.is_moving == flies


async def test_with_motion_off_a_move_is_one_frame():
    before, after = (scene_of(game, look=LOOK) for game in played(4)[:2])
    async with staged(TableArea(), (80, 22), LOOK) as stage:
        await stage.show(before)
        await stage.show(after)
        assert not stage.widget.is_moving
        assert stage.cells == await afresh(after, (80, 22))


async def test_a_click_finds_what_is_drawn_there():
    async with staged(TableArea(), (80, 22), LOOK) as stage:
        await stage.show(scene_of(played(4)[0], look=LOOK, cursor=4))
        for sign, target in (("stock", StockTarget()), ("▼", CardTarget(4)), ("Flora", None)):
            y, row = next(each for each in enumerate(stage.terminal.display) if sign in each[1])
            assert stage.widget.target_at(row.index(sign), y) == target


async def test_the_wheel_scrolls_the_log_back_and_stops_at_its_start():
    async with staged(TableArea(), (80, 22), LOOK) as stage:
        await stage.show(scene_of(crowded(), look=LOOK))
        latest = stage.cells
        assert "turned up" not in "".join(stage.terminal.display)
        for rows, shows_start in ((-99, True), (5, False)):
            await stage.do(stage.widget.scroll_rows, rows)
            assert ("turned up" in "".join(stage.terminal.display)) == shows_start
        assert stage.cells == latest


@pytest.mark.parametrize("size", SIZES)
async def test_every_sign_has_a_stand_in_for_an_ascii_terminal(size):
    look, states = Look("none", "ascii"), played(5)
    scored = next(game for game in states if game.phase == "scored")
    async with staged(TableArea(), size, look) as stage:
        for game in (states[0], crowded(), scored, states[-1]):
            for showing in ("auto", "tracker"):
                assert (await stage.show(scene_of(game, look=look, showing=showing))).isascii()
                assert "?" not in "".join(stage.terminal.display)
