import asyncio
import gc
import weakref

import pytest

from bertha_tui.server import gc_tuning


class App:
    def __init__(self):
        self.me = self


@pytest.fixture
def closed_app(monkeypatch):
    """A collector, and a future that is done once an old, dead app has been freed."""

    def make():
        monkeypatch.setattr(gc_tuning, "_QUIET_SECONDS", 0)
        tidy, app = gc_tuning.GcSchedule(), App()
        freed = asyncio.get_running_loop().create_future()
        weakref.finalize(app, freed.set_result, None)
        gc.collect()
        return tidy, freed

    thresholds = gc.get_threshold()
    yield make
    gc.unfreeze()
    gc.set_threshold(*thresholds)


async def test_a_quiet_server_frees_a_closed_app(closed_app):
    tidy, freed = closed_app()
    tidy.connection_opened()
    tidy.connection_ended()
    await asyncio.wait_for(freed, 10)


async def test_a_busy_server_waits_until_it_is_quiet(closed_app):
    tidy, freed = closed_app()
    for _ in range(21):
        tidy.connection_opened()
    for _ in range(1000):
        tidy.connection_opened()
        tidy.connection_ended()
        await asyncio.sleep(0)
        await asyncio.sleep(0)
    assert not freed.done()
    tidy.connection_ended()
    await asyncio.wait_for(freed, 10)
