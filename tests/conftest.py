import logging
import os

import pytest
from hypothesis import HealthCheck, settings

from bertha_core.hub.hub import open_hub
from tests.support.luck import LUCK, seed_the_hub
from tests.support.server import Server

# Otherwise each of the hundreds of `bertha` processes would compile the whole game again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def fixed_luck(monkeypatch):
    seed_the_hub(monkeypatch, LUCK)


@pytest.fixture
async def hub(tmp_path, caplog):
    """A hub in this process. Whatever the test does to it, it must not log a fault."""
    async with open_hub(tmp_path / "bertha.sqlite3") as running:
        yield running
    faults = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert not [each.getMessage() for each in faults]


@pytest.fixture
def server(tmp_path):
    """A running server. Whatever the test does to it, it must not log a fault."""
    with Server(tmp_path / "server") as running:
        yield running
    assert "Traceback" not in running.log
    assert "fault in" not in running.log
