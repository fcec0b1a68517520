"""Every screen at three sizes. docs/reference/development.md says how to update them."""

import os
from collections import Counter
from difflib import unified_diff
from pathlib import Path
from string import ascii_letters, digits, punctuation

import pytest

from tests.app.scenes import SCENES
from tests.support.luck import seed_the_hub

SNAPSHOTS = Path(__file__).with_name("snapshots")
SIZES = [(40, 20), (80, 24), (160, 48)]
LETTERS = ascii_letters + digits + punctuation


@pytest.fixture(autouse=True)
def same_every_time(monkeypatch):
    seed_the_hub(monkeypatch, 5)
    monkeypatch.setattr("bertha_core.hub.clock.Clock.unix", lambda self: 1_781_524_800.0)


def style_of(cell):
    """A cell's colours in words. A blank cell shows only its background."""
    ink, ground = (cell.bg, cell.fg) if cell.reverse else (cell.fg, cell.bg)
    if cell.data == " " and not cell.underscore:
        return f"blank on {ground}"
    marks = [name for name in ("bold", "underscore") if getattr(cell, name)]
    return " ".join([*marks, f"{ink} on {ground}"])


def snapshot(screen):
    """The text; the same grid with a letter for each cell's colours; and the letters' legend."""
    grid = [
        [style_of(screen.buffer[y][x]) for x in range(screen.columns)] for y in range(screen.lines)
    ]
    counts = Counter(style for row in grid for style in row)
    commonest = counts.most_common(1)[0][0]
    others = [style for style in counts if style != commonest]
    letters = {commonest: " "} | dict(zip(others, LETTERS[: len(others)], strict=True))
    rule = "=" * screen.columns
    rows = [*screen.display, rule, *("".join(letters[style] for style in row) for row in grid)]
    rows += [rule, *(f"{letter}  {style}" for style, letter in letters.items())]
    return "".join(row.rstrip() + "\n" for row in rows)


@pytest.mark.parametrize("size", SIZES, ids=lambda size: f"{size[0]}x{size[1]}")
@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.__name__)
async def test_screens_match_their_snapshots(hub, scene, size):
    differences = []
    async for name, client, sign in scene(hub, size):
        await client.until(sign)
        await client.settle()
        path, seen = SNAPSHOTS / f"{name}.{size[0]}x{size[1]}.txt", snapshot(client.screen)
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(seen, "utf-8")
        saved = path.read_text("utf-8")
        differences += unified_diff(
            saved.splitlines(True), seen.splitlines(True), path.name, "seen"
        )
        if folder := os.environ.get("PICTURES"):
            from tests.support.picture import picture

            picture(client.screen).save(Path(folder, path.with_suffix(".png").name))
    if differences:
        pytest.fail("".join(differences), pytrace=False)
