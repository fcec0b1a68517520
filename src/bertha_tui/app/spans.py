"""Lines of styled text. They are never parsed as markup, so people's words stay words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from rich.cells import cell_len, chop_cells, set_cell_size


class Target(Struct, frozen=True):
    """What a click on a span means. Each screen has its own kinds."""


class Span(NamedTuple):
    """`role` names a style in the palette. A click on the span reports its `target`."""

    text: str
    role: str = "felt"
    target: Target | str | None = None

    @property
    def action(self) -> str | None:
        """The key that a click presses, where the target is a key's name."""
        return self.target if isinstance(self.target, str) else None


Line = list[Span]


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(span.text) for span in line)


def gap(width: int, role: str = "felt") -> Span:
    return Span(" " * max(0, width), role)


def fit(text: str, width: int) -> str:
    """The text padded, or cut with an ellipsis, to exactly this many cells."""
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(0, width))


def fitted(line: Sequence[Span], width: int, role: str = "felt") -> Line:
    """The line padded, or cut, to exactly this many cells."""
    kept: Line = []
    for span in line:
        size = cell_len(span.text)
        if size > width:
            return [*kept, span._replace(text=fit(span.text, width))]
        kept.append(span)
        width -= size
    return [*kept, gap(width, role)] if width else kept


def centred(line: Sequence[Span], width: int, role: str = "felt") -> Line:
    return [gap((width - width_of(line)) // 2, role), *line]


def spread(left: Line, right: Line, width: int, role: str = "felt") -> Line:
    """One part at each end. The left gives way if they do not both fit."""
    return [*fitted(left, max(0, width - width_of(right)), role), *right]


def wrapped(text: str, width: int, role: str = "felt") -> list[Line]:
    rows, width = [""], max(2, width)
    for word in text.split(" "):
        joined = f"{rows[-1]} {word}" if rows[-1] else word
        if cell_len(joined) <= width:
            rows[-1] = joined
        else:
            if not rows[-1]:
                rows.pop()
            rows += chop_cells(word, width)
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
            used += cell_len(span.text)
            if used > width and rows[-1]:
                rows.append([gap(2, role)])
                used = 2 + cell_len(span.text)
            rows[-1].append(span)
    return rows


def indented(lines: Iterable[Line], by: int) -> list[Line]:
    return [[gap(by), *line] for line in lines]


def beside(left: Sequence[Line], width: int, right: Sequence[Line]) -> list[Line]:
    """Two columns, the first of this width."""
    return [
        [*fitted(left[y] if y < len(left) else [], width), *(right[y] if y < len(right) else [])]
        for y in range(max(len(left), len(right)))
    ]
