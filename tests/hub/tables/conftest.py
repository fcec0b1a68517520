import pytest

from tests.support.clock import FakeClock


@pytest.fixture
async def club(club):
    """Here time passes only in `club.pass_time`."""
    await club.close()
    club.clock = FakeClock()
    return await club.open()
