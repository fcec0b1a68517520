"""No table waits on a process."""

import asyncio
import os
import signal
import time

import pytest

from bertha_core.bots import coach
from bertha_core.engine.moves import Draw
from bertha_core.hub.tables import runner
from bertha_core.hub.worker import Worker
from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import until


@pytest.fixture
def pool():
    pool = Worker(seconds=1)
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


def hang(*_):
    time.sleep(1000)


def die():
    os.kill(os.getpid(), signal.SIGKILL)


async def test_thinking_goes_on_after_an_idle_process_is_killed(pool):
    worker = await pool.run(os.getpid)
    os.kill(worker, signal.SIGKILL)
    assert await pool.run(os.getpid) not in (worker, os.getpid())


async def test_a_process_that_dies_in_a_job_costs_only_that_job(pool, caplog):
    with refused("no_answer"):
        await pool.run(die)
    assert "died, and was replaced" in caplog.text
    assert await pool.run(abs, -1) == 1


@pytest.mark.parametrize("job", [(spin,), (time.sleep, 1000)], ids=["looping", "blocked"])
async def test_a_job_that_never_ends_costs_only_itself(pool, job, caplog):
    stuck, queued = await asyncio.gather(pool.run(*job), pool.run(abs, -1), return_exceptions=True)
    assert (stuck.code, queued) == ("no_answer", 1)
    assert "thought for too long" in caplog.text


async def test_closing_ends_a_process_in_the_middle_of_a_job(pool):
    worker = await pool.run(os.getpid)
    job = asyncio.create_task(pool.run_long(hang))
    await asyncio.sleep(0)
    job.cancel()
    pool.close()
    await until(lambda: not is_running(worker))


async def test_a_plain_move_is_played_for_a_bot_that_is_stuck(club, caplog, monkeypatch):
    first, second, _ = await club.trio()
    monkeypatch.setattr(runner, "choose", hang)
    await first.do(ask.StandIn(first.seat))
    await until(lambda: second.view.play.your_turn)
    assert second.view.play.log[1].pile == "stock"
    assert "thought for too long" in caplog.text


async def test_a_draw_does_not_wait_behind_its_hint(club, monkeypatch):
    first, *_ = await club.trio()
    monkeypatch.setattr(coach, "hint", hang)
    hint = asyncio.create_task(first.do(ask.GetHint()))
    await asyncio.sleep(0)
    await first.do(Draw("stock"))
    assert not hint.done()
    with refused("no_answer"):
        await hint
    monkeypatch.undo()
    assert (await first.do(ask.GetHint())).move
