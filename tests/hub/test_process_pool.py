"""No table waits on a process."""

import asyncio
import os
import signal
import time

import pytest

from bertha_core.engine.moves import Draw
from bertha_core.hub.process_pool import ProcessPool
from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import until


@pytest.fixture
def pool():
    pool = ProcessPool(1, silent_seconds=1.5, cpu_seconds=1)
    yield pool
    pool.close()


def spin():
    while True:
        pass


def is_running(pid):
    try:
        return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None
    except ChildProcessError:
        return False


async def stopped(pool):
    worker = await pool.run(os.getpid)
    os.kill(worker, signal.SIGSTOP)
    return worker


async def test_thinking_goes_on_after_its_process_is_killed(pool):
    worker = await pool.run(os.getpid)
    os.kill(worker, signal.SIGKILL)
    assert await pool.run(os.getpid) not in (worker, os.getpid())


@pytest.mark.parametrize("job", [(spin,), (time.sleep, 1000)], ids=["looping", "blocked"])
async def test_a_job_that_never_ends_costs_only_itself(pool, job, caplog):
    worker = await pool.run(os.getpid)
    stuck, queued = await asyncio.gather(pool.run(*job), pool.run(abs, -1), return_exceptions=True)
    assert (stuck.code, queued) == ("no_answer", 1)
    assert "was replaced" in caplog.text
    await until(lambda: not is_running(worker))


async def test_a_stopped_process_does_not_block_the_sending_of_a_long_job(pool):
    await stopped(pool)
    assert await pool.run(len, bytes(10**7)) == 10**7


async def test_closing_ends_a_stopped_process(pool):
    worker = await stopped(pool)
    pool.close()
    await until(lambda: not is_running(worker))


async def test_a_plain_move_is_played_while_a_stopped_bot_is_replaced(club, caplog):
    first, second, _ = await club.trio()
    await stopped(club.pool)
    await first.do(ask.StandIn(first.seat))
    await until(lambda: second.view.play.your_turn)
    assert second.view.play.log[1].pile == "stock"
    assert "a bot or coach process stopped answering, and was replaced" in caplog.text


async def test_a_draw_does_not_wait_behind_its_hint(club):
    first, *_ = await club.trio()
    await stopped(club.pool)
    hint = asyncio.create_task(first.do(ask.GetHint()))
    await asyncio.sleep(0)
    await first.do(Draw("stock"))
    with refused("no_answer"):
        await hint
    assert (await first.do(ask.GetHint())).move
