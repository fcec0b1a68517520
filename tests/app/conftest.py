import logging

import pytest

from bertha_core.hub.hub import open_hub


@pytest.fixture
async def hub(tmp_path, caplog):
    async with open_hub(tmp_path / "bertha.sqlite3") as running:
        yield running
    faults = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert not [each.getMessage() for each in faults]
