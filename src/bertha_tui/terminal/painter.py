"""From styled text to the fewest bytes that will show it on one client's terminal.

Colour depth, ASCII and sending only what changed all live here. The painter makes its own escape
codes because Rich remembers the first ones made for a style, and styles are shared by all clients.
"""

import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import chain, compress, count, starmap
from operator import itemgetter, ne
from typing import Any

from rich.color import ColorSystem
from rich.style import Style

from bertha_tui.terminal.look import Colour, Look
from bertha_tui.terminal.width import (
    JOINER,
    character_width,
    has_built_emoji,
    is_mark,
    letters,
    text_width,
)

# A character with any combining marks, and the escape code that styles it. The right half of a
# wide character is a cell with no text.
Cell = tuple[str, str]
# Some text, and then its style or a name for it. Anything after those is ignored.
Run = tuple[Any, ...]
StyleOf = Callable[[Any], Style | None]
_text_and_style = itemgetter(0, 1)

_SYSTEMS = {"true": ColorSystem.TRUECOLOR, "256": ColorSystem.EIGHT_BIT, "16": ColorSystem.STANDARD}
_LETTERS = dict(zip("♣♦♥♠", "cdhs", strict=True))
_SIGNS_DRAWN_AS = {
    "<": "←◀‹", ">": "→▶›", "^": "↑▲", "v": "↓▼", "-": "·─▃", ".": "…▂◇", "*": "★●▆◆", "o": "○",
    "+": "✓▅╭╮╰╯┌┐└┘┼┬┴├┤", "|": "│▏▌▐", "#": "█▊▇▮┏┓┗┛┃", "=": "━═", '"': "▀", "_": "▄▁",
    ":": "▒░", " ": "▗▖▝▘", "x": "×", "K": "♚", "Q": "♛", "J": "♞",
}  # fmt: skip
_ASCII = _LETTERS | {sign: plain for plain, signs in _SIGNS_DRAWN_AS.items() for sign in signs}
_STAND_INS = {"unicode": {}, "letters": _LETTERS, "ascii": _ASCII}
_BLANK: Cell = (" ", "\x1b[0m")
# What every terminal draws in one cell: Latin letters, the game's signs, lines and blocks.
_NARROW = {*map(chr, range(0x300)), *_ASCII, *map(chr, range(0x2500, 0x25A0))}

_PLAIN, _CLEAR = "\x1b[m", "\x1b[0m\x1b[2J"
_WRAP_OFF, _WRAP_ON = "\x1b[?7l", "\x1b[?7h"
_HIDE_CURSOR, _SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
# A longer frame may come in several packets, between which the cursor would be seen to jump.
_LONG_FRAME = 1000


class Painter:
    """Holds the screen as it should be and as the client has it, and tells the difference."""

    def __init__(self, look: Look) -> None:
        self.look = look
        # The cell on which the terminal's cursor rests between frames. None is the last one.
        self.cursor: tuple[int, int] | None = None
        self._resting: tuple[int, int] | None = None
        self._wanted: list[list[Cell]] = []
        # Each row that has changed since the last frame: as the client has it, and where.
        self._stale: dict[int, tuple[list[Cell], int, int]] = {}
        self._preamble = ""
        # The rows on which a joined emoji was last sent.
        self._joined: set[int] = set()

    def reset(self, columns: int, rows: int) -> None:
        """Start from a cleared screen: after a resize, nobody knows what the client shows."""
        self._wanted = [[_BLANK] * columns for _ in range(rows)]
        self._stale.clear()
        self._preamble = _CLEAR

    def resend(self) -> None:
        """Make the next frame the whole screen, for a client whose own has been scribbled on."""
        blank = [_BLANK] * len(self._wanted[0])
        self._stale = {y: (blank, 0, len(blank)) for y in range(len(self._wanted))}
        self._preamble = _CLEAR

    def put(self, x: int, y: int, runs: Iterable[Run], style_of: StyleOf | None = None) -> None:
        """With `style_of`, the runs name their styles. A name is quicker to look up."""
        if y >= len(self._wanted) or x >= len(row := self._wanted[y]):
            return
        cells_of = partial(_cells, self.look.colour, self.look.symbols, style_of)
        cells = list(chain.from_iterable(starmap(cells_of, map(_text_and_style, runs))))
        end = min(x + len(cells), len(row))
        if end == x:
            return
        shown, first, last = self._stale.get(y) or (row.copy(), x, end)
        self._stale[y] = shown, min(first, x), max(last, end)
        # A wide character that is cut in half, at either edge, becomes a space.
        if not row[x][0]:
            row[x - 1] = (" ", row[x - 1][1])
        if end < len(row) and not row[end][0]:
            row[end] = (" ", row[end][1])
        if end - x < len(cells) and not cells[end - x][0]:
            cells[end - x - 1] = (" ", cells[end - x][1])
        row[x:end] = cells[: end - x]

    def frame(self) -> str:
        """All that has changed since the last frame. A frame not asked for is simply dropped.

        It ends with plain ink, wrapping on and the cursor showing, as a shell would want them if
        the connection dropped.
        """
        drawing, may_wrap = self._changes()
        drawing, self._preamble = self._preamble + drawing, ""
        if not self._wanted:
            return ""
        x, y = self.cursor or (len(self._wanted[0]) - 1, len(self._wanted) - 1)
        if not drawing and (x, y) == self._resting:
            return ""
        self._resting = x, y
        if may_wrap:
            drawing = f"{_WRAP_OFF}{drawing}{_WRAP_ON}"
        drawing += _PLAIN + _move_to(x, y)
        if len(drawing) > _LONG_FRAME:
            return f"{_HIDE_CURSOR}{drawing}{_SHOW_CURSOR}"
        return drawing

    def _changes(self) -> tuple[str, bool]:
        """The codes that draw the changed cells, and whether one might reach the right edge."""
        out, pen, may_wrap = [], None, False
        for y, (shown, first, last) in sorted(self._stale.items()):
            wanted, cursor = self._wanted[y], None
            # One cell more on each side, for the halves of wide characters.
            stretch = slice(max(0, first - 1), last + 1)
            changed = list(compress(count(stretch.start), map(ne, wanted[stretch], shown[stretch])))
            if changed and (y in self._joined or any(JOINER in wanted[x][0] for x in changed)):
                changed = self._around_joined(y)
            for x in changed:
                text, ink = wanted[x]
                if not text:
                    continue
                if x != cursor:
                    out.append(_move_to(x, y))
                if ink != pen:
                    out.append(pen := ink)
                if text in _NARROW:
                    cursor = x + 1
                else:
                    # Terminals disagree on the width of rarer characters, so never count on one.
                    cursor, may_wrap = None, True
                    if len(text) > 1 and text_width(text) == 2:
                        out.append("  " + _move_to(x, y))  # Some will fill only the first cell.
                out.append(text)
            may_wrap = may_wrap or cursor == len(wanted)
        self._stale.clear()
        return "".join(out), may_wrap

    def _around_joined(self, y: int) -> list[int]:
        """The cells of a whole row, in the order to send them.

        Some terminals draw each of a family by itself, over the cells that follow. So blanks go
        first, and what they cover of the rest is drawn again.
        """
        row = self._wanted[y]
        self._joined -= {y}
        self._joined |= {y for text, _ in row if JOINER in text}
        return sorted(range(len(row)), key=lambda x: row[x][0] != " ")


@lru_cache(maxsize=4096)
def _move_to(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


@lru_cache(maxsize=4096)
def _cells(
    colour: Colour, symbols: str, style_of: StyleOf | None, text: str, style: Any
) -> tuple[Cell, ...]:
    pen, stand_ins = _pen(style_of(style) if style_of else style, colour), _STAND_INS[symbols]
    if len(text) > 1 and text[0] in _NARROW and text == text[0] * len(text):
        return _cells(colour, symbols, style_of, text[0], style) * len(text)
    if has_built_emoji(text):
        if len(parts := letters(text)) > 1:
            return sum((_cells(colour, symbols, style_of, each, style) for each in parts), ())
        if symbols == "ascii" or not text.replace(JOINER, "").isprintable():
            return (_cell("?", pen),) * 2
        return _cell(text, pen), _cell("", pen)
    cells: list[Cell] = []
    for char in text:
        width = character_width(char)
        if symbols == "ascii" and not char.isascii() and char not in stand_ins:
            plain = unicodedata.normalize("NFKD", char)[0]
            cells += [_cell(plain if plain.isascii() else "?", pen)] * width
        elif not width:
            if cells and is_mark(char):
                base = -1 if cells[-1][0] else -2
                cells[base] = (cells[base][0] + char, pen)
        elif width == 1 and cells and cells[-1][0] and is_mark(char):
            # A spacing vowel sign is sent with its letter, and the two make one wide character.
            cells[-1:] = [(cells[-1][0] + char, pen), _cell("", pen)]
        else:
            cells.append(_cell(stand_ins.get(char, char), pen))
            if width == 2:
                cells.append(_cell("", pen))
    return tuple(cells)


@lru_cache(maxsize=8192)
def _cell(text: str, pen: str) -> Cell:
    """Equal cells are one object, which makes screens small to hold and quick to compare."""
    return text, pen


@lru_cache(maxsize=1024)
def _pen(style: Style | None, colour: Colour) -> str:
    codes = ["0"]
    if style:
        effects = {"1": style.bold, "4": style.underline, "7": style.reverse}
        codes += [code for code, is_on in effects.items() if is_on]
        for shade, is_ink in ((style.color, True), (style.bgcolor, False)):
            if shade and colour != "none":
                codes += shade.downgrade(_SYSTEMS[colour]).get_ansi_codes(foreground=is_ink)
    return f"\x1b[{';'.join(codes)}m"
