"""The winners' podium and its confetti, for a large window."""

import random
from collections.abc import Sequence

from bertha_core.client.results import Place
from bertha_tui.app.spans import Line, Span, centred, fit, fitted, gap, width_of
from bertha_tui.app.table.canvas import pixels

# The heights that a podium comes in, the tallest first.
PODIUM_ROWS = (17, 12)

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
}
_CUP_COLOURS = {".": "felt", "g": "turn", "d": "crown", "w": "paper", "r": "rail"}


def podium(places: Sequence[Place], width: int, rows: int) -> list[Line]:
    """A step for each player, with the winner's in the middle and a cup on it if there is room."""
    wide = min(18, width // len(places) - 1)
    has_cup = rows == PODIUM_ROWS[0] and wide >= len(_CUP[0])
    lines: list[Line] = [[] for _ in range(rows)]
    for each in (*places[1::2][::-1], *places[::2]):
        colour = f"seat{each.seat}"
        role = f"badge on {colour}"
        digit = pixels(_DIGITS[each.place], {".": colour, "#": "badge"})
        step = [*digit, [], [Span(f"{each.score} points", role)], *[[]] * (6 - each.place)]
        if each.place > 2:
            step.pop()
        name = Span(fit(each.name, min(wide, width_of([Span(each.name)]))), "strong")
        above = [[name]]
        if each.place == 1:
            above[:0] = pixels(_CUP, _CUP_COLOURS) if has_cup else [[Span("★ ★ ★", "gold")]]
        column = [fitted(centred(line, wide), wide) for line in above]
        column += [fitted(centred(line, wide, role), wide, role) for line in step]
        column[:0] = [[gap(wide)]] * (rows - len(column))
        for line, part in zip(lines, column, strict=True):
            line += [*part, gap(1)]
    return [centred(line[:-1], width) for line in lines]


def confetti(width: int, height: int, frame: int) -> list[Line]:
    """Scattered suits, which fall by a row at each `frame`."""
    scatter = random.Random(0)
    lines = []
    for _ in range(height):
        x, sign = scatter.randrange(width), scatter.choice("♣♦♥♠★◆  ")
        piece = Span(sign, f"seat{scatter.randrange(5)} on felt")
        lines.append([gap(x), piece, gap(width - x - 1)])
    return [lines[(y - frame) % height] for y in range(height)]
