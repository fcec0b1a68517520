from contextlib import ExitStack

import pytest

from tests.support.server import Server


@pytest.fixture
def serve(tmp_path):
    """Starts a server with these flags. It must not log a fault."""
    servers = []

    def start(*flags, folder="server", **options):
        servers.append(Server(tmp_path / folder, *map(str, flags), **options))
        return stack.enter_context(servers[-1])

    with ExitStack() as stack:
        yield start
    for server in servers:
        assert "Traceback" not in server.log
        assert "fault in" not in server.log
