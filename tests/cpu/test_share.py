"""Who pays for what. The CPU's clock is a counter here, so that nothing is timed."""

import asyncio
from types import SimpleNamespace

import pytest

from bertha_core.cpu import share
from bertha_core.cpu.share import Share, charge_tasks, charged, context_for


@pytest.fixture
async def cpu(monkeypatch):
    """`cpu.used` is the CPU's clock, and `cpu.rests` has the length of each rest."""
    cpu, sleep = SimpleNamespace(used=0.0, rests=[]), asyncio.sleep

    async def note_rest(seconds):
        if seconds:
            cpu.rests.append(seconds)
        await sleep(0)

    monkeypatch.setattr(share, "thread_time", lambda: cpu.used)
    monkeypatch.setattr(share, "monotonic", lambda: 0)
    monkeypatch.setattr(share.asyncio, "sleep", note_rest)
    monkeypatch.setattr(share, "wait_for_heavy_turn", lambda _: sleep(0))
    charge_tasks(asyncio.get_running_loop())
    yield cpu
    asyncio.get_running_loop().set_task_factory(None)


async def burn(cpu, seconds, stretches=1):
    for _ in range(stretches):
        cpu.used += seconds
        await asyncio.sleep(0)


def paid_by(payer, work):
    return asyncio.create_task(work, context=context_for(payer))


async def test_work_in_a_task_that_a_connection_starts_makes_only_that_connection_rest(cpu):
    greedy, modest = Share(), Share()

    async def start_another():
        await asyncio.create_task(burn(cpu, 0.3))

    await asyncio.gather(paid_by(greedy, start_another()), paid_by(modest, burn(cpu, 0.01)))
    await modest.rest()
    assert cpu.rests == []
    await greedy.rest()
    await greedy.rest()
    assert len(cpu.rests) == 1


async def test_work_on_a_thread_is_charged_too(cpu):
    async def on_a_thread():
        await asyncio.to_thread(charged(lambda: setattr(cpu, "used", 0.3)))

    await paid_by(payer := Share(), on_a_thread())
    await payer.rest()
    assert cpu.rests


async def test_the_same_work_in_short_stretches_needs_no_rest(cpu):
    await paid_by(payer := Share(), burn(cpu, 0.001, 300))
    await payer.rest()
    assert cpu.rests == []


async def test_those_who_rest_together_have_one_share_between_them(cpu):
    payers = [Share() for _ in range(3)]
    for payer in payers:
        payer.charge(0.2)
    await asyncio.gather(*(payer.rest() for payer in payers))
    assert cpu.rests == pytest.approx([cpu.rests[0] * n for n in (1, 2, 3)])


async def test_a_charged_task_can_be_cancelled(cpu):
    task = paid_by(Share(), asyncio.Event().wait())
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
