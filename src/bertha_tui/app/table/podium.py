"""The winners' podium and its confetti, for a large window."""

import random
from collections.abc import Sequence

from textual.geometry import Region

from bertha_core.client.results import Place
from bertha_core.engine.rules import MAX_SEATS
from bertha_tui.app.spans import Line, Span, centred, fitted, gap, shortened
from bertha_tui.app.table.canvas import Patch, patch, pixels

# The heights that a podium comes in, the tallest first.
PODIUM_ROWS = (15, 11)

_CUP = (
    "..ggggggggg..",
    "gggwgggggdggg",
    "g.gwgggggdg.g",
    "g.gwgggggdg.g",
    ".gggggggdggg.",
    "...gggggdg...",
    ".....ggd.....",
    "......g......",
    "....ggggd....",
    "...rrrrrrr...",
)
_DIGITS = {
    1: ("...", ".#.", "##.", ".#.", ".#.", "###"),
    2: ("...", "###", "..#", "###", "#..", "###"),
    3: ("...", "###", "..#", ".##", "..#", "###"),
    4: ("...", "#.#", "#.#", "###", "..#", "..#"),
    5: ("...", "###", "#..", "###", "..#", "###"),
    6: ("...", "###", "#..", "###", "#.#", "###"),
}
_TALLEST_STEP = 5
_CUP_COLOURS = {"g": "turn", "d": "crown", "w": "paper", "r": "rail"}


def cup(ground: str) -> list[Line]:
    return pixels(_CUP, _CUP_COLOURS | {".": ground})


def podium(places: Sequence[Place], width: int, rows: int) -> list[Line]:
    """A step for each player, with the winner's in the middle and a cup on it if there is room."""
    wide = min(18, width // len(places) - 1)
    has_cup = rows == PODIUM_ROWS[0] and wide >= len(_CUP[0])
    lines: list[Line] = [[] for _ in range(rows)]
    for each in (*places[1::2][::-1], *places[::2]):
        colour = f"seat{each.seat}"
        role = f"badge on {colour}"
        digit = pixels(_DIGITS[each.place], {".": colour, "#": "badge"})
        step = [
            *digit,
            [],
            [Span(f"{each.score} pts", role)],
            *[[]] * max(0, _TALLEST_STEP - each.place),
        ]
        name = Span(shortened(each.name, wide), "strong")
        above = [[name]]
        if each.place == 1:
            above[:0] = cup("felt") if has_cup else [[Span("★ ★ ★", "gold")]]
        column = [fitted(centred(line, wide), wide) for line in above]
        column += [fitted(centred(line, wide, role), wide, role) for line in step]
        column[:0] = [[gap(wide)]] * (rows - len(column))
        for line, part in zip(lines, column, strict=True):
            line += [*part, gap(1)]
    return [centred(line[:-1], width) for line in lines]


def confetti(region: Region, frame: int) -> Patch:
    """Scattered suits, which fall by a row at each `frame`."""
    scatter = random.Random(region.x)
    lines = []
    for _ in range(region.height):
        sign, seat = scatter.choice("♣♦♥♠★◆  "), scatter.randrange(MAX_SEATS)
        lines.append([gap(scatter.randrange(region.width)), Span(sign, f"seat{seat} on felt")])
    return patch(region, [lines[(y - frame) % len(lines)] for y in range(len(lines))], "felt")
