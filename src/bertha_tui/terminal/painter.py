"""From styled text to the fewest bytes that will show it on one client's terminal.

Colour depth, ASCII and sending only what changed all live here. The painter makes its own escape
codes because Rich remembers the first ones made for a style, and styles are shared by all clients.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import get_character_cell_size
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style

from bertha_tui.terminal.look import Colour, Look

# A character with any combining marks, and the escape code that styles it. The right half of a
# wide character is a cell with no text.
Cell = tuple[str, str]

_SYSTEMS = {"true": ColorSystem.TRUECOLOR, "256": ColorSystem.EIGHT_BIT, "16": ColorSystem.STANDARD}
_LETTERS = dict(zip("♣♦♥♠", "cdhs", strict=True))
_ASCII = _LETTERS | dict(
    zip("←→↑↓▲▼▶◀‹›·…★✓●○─│█▀▄▊▒▁▂▃▅▆▇", '<>^v^v><<>-.*+*o-|#"_#:_.-+*#', strict=True)
)
_STAND_INS = {"unicode": {}, "letters": _LETTERS, "ascii": _ASCII}
_BLANK: Cell = (" ", "\x1b[0m")


class Painter:
    """Holds the screen as it should be and as the client has it, and tells the difference."""

    def __init__(self, look: Look) -> None:
        self.look = look
        self._wanted: list[list[Cell]] = []
        self._shown: list[list[Cell]] = []
        self._dirty: set[int] = set()
        self._preamble = ""

    def reset(self, columns: int, rows: int) -> None:
        """Start from a cleared screen: after a resize, nobody knows what the client shows."""
        self._wanted = [[_BLANK] * columns for _ in range(rows)]
        self._shown = [list(row) for row in self._wanted]
        self._dirty.clear()
        self._preamble = "\x1b[0m\x1b[2J"

    def put(self, x: int, y: int, segments: Iterable[Segment]) -> None:
        if y >= len(self._wanted) or x >= len(row := self._wanted[y]):
            return
        cells: list[Cell] = []
        for text, style, _ in segments:
            cells += _cells(text, style, self.look.colour, self.look.symbols)
        end = min(x + len(cells), len(row))
        if end == x:
            return
        # A wide character that is cut in half, at either edge, becomes a space.
        if not row[x][0]:
            row[x - 1] = (" ", row[x - 1][1])
        if end < len(row) and not row[end][0]:
            row[end] = (" ", row[end][1])
        if end - x < len(cells) and not cells[end - x][0]:
            cells[end - x - 1] = (" ", cells[end - x][1])
        row[x:end] = cells[: end - x]
        self._dirty.add(y)

    def frame(self) -> str:
        """All that has changed since the last frame. A frame not asked for is simply dropped."""
        out, pen = [self._preamble], None
        for y in sorted(self._dirty):
            wanted, cursor = self._wanted[y], None
            if wanted == self._shown[y]:
                continue
            for x, (cell, shown) in enumerate(zip(wanted, self._shown[y], strict=True)):
                if cell == shown or not cell[0]:
                    continue
                if x != cursor:
                    out.append(f"\x1b[{y + 1};{x + 1}H")
                if cell[1] != pen:
                    out.append(pen := cell[1])
                out.append(cell[0])
                # Terminals disagree on the width of rarer characters, so never count on one.
                cursor = x + 1 if cell[0] < "\u0300" or cell[0] in _ASCII else None
            self._shown[y] = list(wanted)
        self._dirty.clear()
        self._preamble = ""
        return "".join(out)


@lru_cache(maxsize=4096)
def _cells(text: str, style: Style | None, colour: Colour, symbols: str) -> tuple[Cell, ...]:
    pen, stand_ins = _pen(style, colour), _STAND_INS[symbols]
    cells: list[Cell] = []
    for char in text:
        width = get_character_cell_size(char)
        if not width:
            is_mark = unicodedata.category(char)[0] == "M"
            if is_mark and cells and symbols != "ascii":
                base = -1 if cells[-1][0] else -2
                cells[base] = (cells[base][0] + char, pen)
        elif symbols == "ascii" and not char.isascii() and char not in stand_ins:
            plain = unicodedata.normalize("NFKD", char)[0]
            cells += [_cell(plain if plain.isascii() else "?", pen)] * width
        else:
            cells += [_cell(stand_ins.get(char, char), pen), _cell("", pen)][:width]
    return tuple(cells)


@lru_cache(maxsize=8192)
def _cell(text: str, pen: str) -> Cell:
    """Equal cells are one object, which makes screens small to hold and quick to compare."""
    return text, pen


@lru_cache(maxsize=1024)
def _pen(style: Style | None, colour: Colour) -> str:
    codes = ["0"]
    if style:
        codes += ["1"] * bool(style.bold) + ["4"] * bool(style.underline)
        codes += ["7"] * bool(style.reverse)
        for shade, is_ink in ((style.color, True), (style.bgcolor, False)):
            if shade and colour != "none":
                codes += shade.downgrade(_SYSTEMS[colour]).get_ansi_codes(foreground=is_ink)
    return f"\x1b[{';'.join(codes)}m"
