"""What lies behind everything: plain felt, or an oval table with a wooden rail."""

from functools import lru_cache
from math import sqrt

from bertha_tui.app.spans import Line, gap
from bertha_tui.app.table.canvas import pixels

_COLOURS = {".": "room", "r": "rail", "t": "trim", "s": "shade", "f": "felt"}
# From the outside in: each band, and how many pixels inside the table's edge it begins.
_BANDS = (("r", 0), ("t", 2), ("s", 3), ("f", 5))


@lru_cache(maxsize=32)
def plain(width: int, height: int, ground: str) -> list[Line]:
    return [[gap(width, f"text on {ground}")]] * height


@lru_cache(maxsize=32)
def oval(width: int, height: int, table_width: int, table_height: int) -> list[Line]:
    """A table with round ends in the top left of a dark room."""
    top, bottom = 2, 2 * table_height - 2
    radius = min((bottom - top) * 0.42, table_width / 4)
    rows = []
    for y in range(2 * table_height):
        row, from_edge = "." * width, min(y - top, bottom - 1 - y) + 0.5
        for letter, depth in _BANDS:
            if from_edge > depth:
                rise = max(0, radius - from_edge)
                x = 2 + round(radius - sqrt(max(0, (radius - depth) ** 2 - rise**2)))
                row = row[:x] + letter * (table_width - 2 * x) + row[table_width - x :]
        rows.append(row)
    return pixels(rows, _COLOURS) + plain(width, height - table_height, "room")
