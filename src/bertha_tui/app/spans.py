"""Lines of styled text. They are never parsed as markup, so people's words stay words."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from bertha_tui.terminal.width import cropped, letters, text_width


class Target(Struct, frozen=True):
    """What a click on a span means. Each screen has its own kinds."""


class Span(NamedTuple):
    """`role` names a style in the palette. A click on the span reports its `target`."""

    text: str
    role: str = "felt"
    target: Target | None = None


Line = list[Span]


# The same few texts are measured again and again.
_width = lru_cache(maxsize=8192)(text_width)


def width_of(line: Iterable[Span]) -> int:
    return sum([_width(span.text) for span in line])


@lru_cache(maxsize=1024)
def gap(width: int, role: str = "felt") -> Span:
    return Span(" " * max(0, width), role)


def fit(text: str, width: int) -> str:
    """The text padded, or cut with an ellipsis, to exactly this many cells."""
    text = shortened(text, width)
    return text + " " * (width - text_width(text))


def shortened(text: str, width: int) -> str:
    """The text, cut with an ellipsis if it is wider than this."""
    if text_width(text) <= width:
        return text
    return cropped(text, width - 1) + "…" if width > 0 else ""


def fitted(line: Sequence[Span], width: int, role: str = "felt") -> Line:
    """The line padded, or cut with an ellipsis, to exactly this many cells."""
    spare = width - width_of(line)
    if spare >= 0:
        return [*line, gap(spare, role)] if spare else list(line)
    if width < 1:
        return []
    last = cut(line, width - 1, width)[0]
    return [*cut(line, 0, width - 1), Span("…", last.role, last.target)]


def centred(line: Sequence[Span], width: int, role: str = "felt") -> Line:
    return [gap((width - width_of(line)) // 2, role), *line]


def spread(left: Line, right: Line, width: int, role: str = "felt") -> Line:
    """One part at each end. The left gives way if they do not both fit."""
    return [*fitted(left, max(0, width - width_of(right)), role), *right]


def wrapped(text: str, width: int, role: str = "felt") -> list[Line]:
    """The text broken between words, and inside any word that is wider than a line."""
    rows, width = [""], max(2, width)
    for word in text.split(" "):
        joined = f"{rows[-1]} {word}" if rows[-1] else word
        if text_width(joined) <= width:
            rows[-1] = joined
            continue
        if rows[-1]:
            rows.append("")
        for letter in letters(word):
            if rows[-1] and text_width(rows[-1] + letter) > width:
                rows.append("")
            rows[-1] += letter
    return [[Span(row, role)] for row in rows]


def flowed(pieces: Iterable[Line], width: int, space: int = 1, role: str = "felt") -> list[Line]:
    """Pieces side by side on as few lines as they need. One too wide breaks between spans."""
    rows: list[Line] = []
    used = 0
    for piece in pieces:
        if rows and (used := used + space + width_of(piece)) <= width:
            rows[-1] += [gap(space, role), *piece]
            continue
        rows.append([])
        used = 0
        for span in piece:
            used += text_width(span.text)
            if used > width and rows[-1]:
                rows.append([gap(2, role)])
                used = 2 + text_width(span.text)
            rows[-1].append(span)
    return rows


def beside(
    left: Sequence[Line], width: int, right: Sequence[Line], role: str = "felt"
) -> list[Line]:
    """Two columns, the first of this width."""
    return [
        [
            *fitted(left[y] if y < len(left) else [], width, role),
            *(right[y] if y < len(right) else []),
        ]
        for y in range(max(len(left), len(right)))
    ]


def cut(line: Iterable[Span], start: int, end: int) -> Line:
    """The cells from `start` up to `end`. Half of a wide character becomes a space."""
    kept: Line = []
    x = 0
    for span in line:
        size = _width(span.text)
        if x >= end:
            break
        if start <= x and x + size <= end:
            kept.append(span)
        elif x + size > start:
            skip, stop = max(0, start - x), min(size, end - x)
            kept.append(Span(_cells_of(span.text, skip, stop), span.role, span.target))
        x += size
    return kept


def _cells_of(text: str, start: int, end: int) -> str:
    if text.isascii() or len(set(text)) == _width(text[0]) == 1:
        return text[start:end]
    kept, x = "", 0
    for letter in letters(text):
        size = text_width(letter)
        if start <= x and x + size <= end:
            kept += letter
        else:
            kept += " " * (min(x + size, end) - max(x, start))
        x += size
    return kept


def clickable(lines: Sequence[Line], target: Target) -> list[Line]:
    return [[Span(span.text, span.role, target) for span in line] for line in lines]


def first_that_fits(wordings: Sequence[Line], width: int) -> Line:
    """The first wording that is narrow enough, or else the last."""
    return next((line for line in wordings if width_of(line) <= width), wordings[-1])
