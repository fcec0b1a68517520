"""Every screen at three sizes. docs/development.md says how to update them and see pictures."""

import asyncio
import os
import zlib
from pathlib import Path

import pytest

from tests.app.scenes import SCENES
from tests.support.luck import seed_the_hub

SNAPSHOTS = Path(__file__).with_name("snapshots")
SIZES = [(40, 20), (80, 24), (160, 48)]


@pytest.fixture(autouse=True)
def same_every_time(monkeypatch):
    seed_the_hub(monkeypatch, 5)
    monkeypatch.setattr("bertha_core.hub.tables.table.time", lambda: 1_781_524_800.0)


def snapshot(client):
    """The text, and a checksum of the colours."""
    screen = client.screen
    cells = (screen.buffer[y][x] for y in range(screen.lines) for x in range(screen.columns))
    colours = zlib.crc32(repr([(cell.fg, cell.bg, cell.bold) for cell in cells]).encode())
    return "".join(row.rstrip() + "\n" for row in screen.display) + f"colours {colours:08x}\n"


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.__name__)
async def test_screens_match_their_snapshots(hub, scene, size):
    async for name, client, sign in scene(hub, size):
        path = SNAPSHOTS / f"{name}.{size[0]}x{size[1]}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            await client.until(sign)
            while (before := client.received) and not await asyncio.sleep(0.4):
                if client.received == before:
                    break
            path.write_text(snapshot(client), "utf-8")
        expected = path.read_text("utf-8")
        try:
            await client.until(lambda _, client=client, wanted=expected: snapshot(client) == wanted)
        except AssertionError:
            assert snapshot(client) == expected, name
        if folder := os.environ.get("PICTURES"):
            from tests.support.picture import picture

            picture(client.screen).save(Path(folder, path.with_suffix(".png").name))
