import pytest

from bertha_core.hub.worker import Worker
from tests.hub.club import Club


@pytest.fixture(scope="session")
def pool():
    """One real pool for every hub, because starting a process costs more than most tests."""
    pool = Worker()
    yield pool
    pool.close()


@pytest.fixture
async def club(tmp_path, pool, caplog):
    club = await Club(tmp_path / "bertha.sqlite3", pool).open()
    yield club
    await club.close()
    assert not [each for each in caplog.get_records("call") if "fault in" in each.getMessage()]
