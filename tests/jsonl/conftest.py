import pytest

from tests.support.json_client import JsonClient
from tests.support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """One server for a module: its tests share nothing but the list of tables."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
    assert "Traceback" not in running.log
    assert "fault in" not in running.log


@pytest.fixture
async def greet(server):
    clients = []

    async def greeted(name="Ann", **options):
        clients.append(await JsonClient.greeted(server.port, name, **options))
        return clients[-1]

    yield greeted
    for client in clients:
        await client.close()


@pytest.fixture
async def players(greet):
    """Three people at a one-hand table that has not started."""
    seated = [await greet(name) for name in ("North", "East", "West")]
    code = (await seated[0].do("create", seats=3, rules={"contracts": [1]}, pace=0))["table"]
    for player in seated[1:]:
        await player.do("join", table=code)
    return seated
