import pytest
from hypothesis import HealthCheck, settings

from tests.support.server import Server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def server(tmp_path):
    """A running server. Whatever the test does to it, it must not log a fault."""
    with Server(tmp_path / "server") as running:
        yield running
    assert "Traceback" not in running.log
    assert "fault in" not in running.log
