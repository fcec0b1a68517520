"""Panels with a border, and windows on lines that are too many to show."""

from collections.abc import Sequence

from bertha_tui.app.spans import Line, Span, centred, fitted, gap, width_of
from bertha_tui.app.table.scene import ScrollTarget

# The four corners, then the level and the upright side.
_LIGHT, _HEAVY = tuple("╭╮╰╯─│"), tuple("┏┓┗┛━┃")
_PADDED_FROM = 24


def inner_width(width: int) -> int:
    """How wide the lines in a box may be. A narrow box has no margin."""
    return width - 4 if width >= _PADDED_FROM else width - 2


def boxed(
    lines: Sequence[Line],
    width: int,
    height: int,
    title: Sequence[Span] = (),
    corner: Sequence[Span] = (),
    *,
    foot: Sequence[Span] = (),
    foot_corner: Sequence[Span] = (),
    edge: str = "panel.edge",
    heavy: bool = False,
) -> list[Line]:
    """A panel of exactly this size, with words at the left and right of its top and bottom."""
    top_left, top_right, low_left, low_right, level, upright = _HEAVY if heavy else _LIGHT
    inner = inner_width(width)
    margin = " " * ((width - 2 - inner) // 2)
    left, right = Span(upright + margin, edge), Span(margin + upright, edge)
    body = [*lines, *[[]] * (height - 2 - len(lines))]

    def border(first: str, words: Sequence[Span], last_words: Sequence[Span], last: str) -> Line:
        space = gap(1, edge)
        ending = [space, *last_words, gap(len(margin), edge)] if last_words else []
        room = width - 2 - width_of(ending)
        opening = [space, *words, space] if words else []
        if width_of(opening) > room:
            opening = fitted([gap(len(margin), edge), *words], room, edge)
        rule = level * (width - 2 - width_of(opening) - width_of(ending))
        return [Span(first, edge), *opening, Span(rule, edge), *ending, Span(last, edge)]

    return [
        border(top_left, title, corner, top_right),
        *([left, *fitted(line, inner, "panel"), right] for line in body),
        border(low_left, foot, foot_corner, low_right),
    ]


def window(
    lines: Sequence[Line], width: int, height: int, top: int, ground: str = "panel"
) -> tuple[list[Line], int]:
    """The rows from `top` on, with a sign for any left out; and how far `top` can go."""
    if len(lines) <= height:
        return list(lines), 0
    room = height - 1
    hidden = len(lines) - room
    top = max(0, min(top, hidden))
    role = f"gold on {ground}"
    sign: Line = []
    if top:
        sign.append(Span(f" ▲ {top} more ", role, ScrollTarget(-room)))
    if top < hidden:
        sign.append(Span(f" ▼ {hidden - top} more ", role, ScrollTarget(room)))
    return [*lines[top : top + room], centred(sign, width, role)], hidden
