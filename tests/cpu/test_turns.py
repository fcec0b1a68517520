import asyncio
from functools import partial

import pytest

from bertha_core.cpu.turns import wait_for_heavy_turn, wait_for_turn


async def work(name, wait, done):
    await wait()
    done.append(name)


async def test_short_work_of_several_steps_waits_for_one_long_stretch_at_most():
    done = []
    screens = [asyncio.create_task(work("screen", wait_for_turn, done)) for _ in range(20)]
    while not done:
        await asyncio.sleep(0)
    for _ in range(3):
        await asyncio.sleep(0)
    done.append("key")
    await asyncio.gather(*screens)
    assert done == ["screen", "key"] + ["screen"] * 19


async def test_those_who_ask_much_stand_before_the_rest_only_one_at_a_time():
    done = []
    heavy = [work("heavy", wait_for_heavy_turn, done) for _ in range(10)]
    await asyncio.gather(*heavy, *(work("light", wait_for_turn, done) for _ in range(4)))
    assert done == ["heavy"] + ["light"] * 4 + ["heavy"] * 9


@pytest.mark.parametrize(("stretch", "before_the_move"), [(0.04, 1), (0.002, 3)])
async def test_a_move_that_waits_for_the_disk_fits_between_long_stretches(stretch, before_the_move):
    done = []

    async def move():
        while not done:
            await asyncio.sleep(0)
        for _ in range(12):
            await asyncio.sleep(0.001)
        done.append("move")

    wait = partial(wait_for_heavy_turn, stretch)
    await asyncio.gather(move(), *(work("heavy", wait, done) for _ in range(3)))
    assert done.index("move") == before_the_move


async def test_one_who_leaves_the_queue_holds_nobody_up():
    done = []
    tasks = [asyncio.create_task(work(name, wait_for_heavy_turn, done)) for name in "abc"]
    await asyncio.sleep(0)
    tasks[0].cancel()
    await asyncio.wait(tasks)
    assert done == ["b", "c"]
