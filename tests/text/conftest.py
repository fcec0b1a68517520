import pytest

from bertha_core.hub.hub import open_hub


@pytest.fixture
async def hub(tmp_path, caplog):
    async with open_hub(tmp_path / "hub.db") as running:
        yield running
    assert not [each for each in caplog.get_records("call") if each.levelname == "ERROR"]
