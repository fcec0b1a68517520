"""Boxes of text and of rows to choose from, side by side where there is room."""

from collections.abc import Awaitable, Callable, Hashable, Sequence
from enum import IntEnum
from typing import NamedTuple

from bertha_tui.app.spans import (
    Line,
    Span,
    Target,
    beside,
    fit,
    fitted,
    gap,
    spread,
    width_of,
    wrapped,
)
from bertha_tui.app.table.boxes import boxed
from bertha_tui.terminal.width import text_width

# A box's edge and a space, on both sides.
BOX_MARGINS = 4


class Spacing(IntEnum):
    """How rows use a large window: a blank line between them, and then each one's `about`."""

    TIGHT = 0
    AIRY = 1
    ABOUTS = 2


class Row(NamedTuple):
    """Something to choose. Its `id` is what it means, so the cursor keeps to it as others move."""

    id: Hashable
    label: str
    run: Callable[[], Awaitable[object]]
    key: str = ""
    about: str = ""
    # A word or two at the right, and sentences below.
    aside: Span | None = None
    details: tuple[str, ...] = ()
    dimmed: bool = False
    # For a setting: a word for each value, the word for the one that it has, and how to change it.
    words: tuple[str, ...] = ()
    word: str = ""
    step: Callable[[int], Awaitable[object]] | None = None
    select: Callable[[int], Awaitable[object]] | None = None


class Panel(NamedTuple):
    """`text` gives the lines above the rows, for a width."""

    title: str
    rows: Sequence[Row] = ()
    text: Callable[[int], list[Line]] | None = None
    corner: str = ""


class RowTarget(Target, frozen=True):
    id: Hashable


class ValueTarget(Target, frozen=True):
    """One of a setting's values, by its index."""

    id: Hashable
    index: int


def paragraph(text: str, role: str = "panel") -> Callable[[int], list[Line]]:
    return lambda width: wrapped(text, width, role)


def spacing_that_fits(columns: Sequence[Sequence[Panel]], width: int, height: int) -> Spacing:
    def height_of(panel: Panel, spacing: Spacing) -> int:
        rows = sum(1 + max(len(row.details), int(spacing == Spacing.ABOUTS)) for row in panel.rows)
        gaps = len(panel.rows) + 1 if panel.rows else 0
        text = panel.text(width // len(columns) - BOX_MARGINS) if panel.text else []
        return 2 + len(text) + rows + gaps

    for spacing in (Spacing.ABOUTS, Spacing.AIRY):
        if all(sum(height_of(panel, spacing) for panel in each) <= height for each in columns):
            return spacing
    return Spacing.TIGHT


def draw_columns(
    columns: Sequence[Sequence[Panel]],
    width: int,
    cursor: Hashable = None,
    spacing: Spacing = Spacing.TIGHT,
) -> list[Line]:
    """The columns side by side, with the last panel of each stretched to end level."""
    each = (width + 1) // len(columns) - 1
    bodies = [
        [_body(panel, each - BOX_MARGINS, cursor, spacing) for panel in column]
        for column in columns
    ]
    heights = [sum(len(body) + 2 for body in column) for column in bodies]
    lines: list[Line] = []
    for index, column in enumerate(columns):
        drawn: list[Line] = []
        for panel, body in zip(column, bodies[index], strict=True):
            height = max(heights) - len(drawn) if panel is column[-1] else len(body) + 2
            title = [Span(panel.title, "panel.strong")] if panel.title else []
            corner = [Span(panel.corner, "panel.dim")] if panel.corner else []
            drawn += boxed(body, each, height, title=title, corner=corner)
        lines = beside(lines, index * (each + 1), drawn)
    return lines


def _body(panel: Panel, width: int, cursor: Hashable, spacing: Spacing) -> list[Line]:
    lines = panel.text(width) if panel.text else []
    if panel.rows and (lines or spacing):
        lines.append([])
    keys = max((text_width(row.key) for row in panel.rows), default=0)
    labels = max((text_width(row.label) for row in panel.rows if row.word), default=0)
    for row in panel.rows:
        if spacing == Spacing.ABOUTS and row.about and not row.details:
            row = row._replace(details=(row.about,))
        lines += _row(row, width, keys, labels, is_here=row.id == cursor)
        if spacing:
            lines.append([])
    return lines


def _row(row: Row, width: int, keys: int, labels: int, *, is_here: bool) -> list[Line]:
    start = [Span("▶ " if is_here else "  ", "panel")]
    if keys:
        start.append(Span(fit(row.key, keys + 1), "panel.dim" if row.dimmed else "panel.gold"))
    indent = width_of(start)
    label = Span(row.label, "panel.dim" if row.dimmed else "panel.strong")
    if row.word:
        room = min(labels, width - indent - text_width(row.word) - 5)
        start.append(label._replace(text=fit(row.label, room) + " "))
        lines = [start + _values(row, width - width_of(start))]
    elif row.aside:
        aside = row.aside._replace(text=f" {row.aside.text}")
        lines = [spread([*start, label], [aside], width, "panel")]
    else:
        first, *rest = wrapped(row.label, width - indent, label.role)
        lines = [start + first, *([gap(indent, "panel"), *line] for line in rest)]
    for detail in row.details:
        below = wrapped(detail, width - indent, "panel.dim")
        lines += [[gap(indent, "panel"), *line] for line in below]
    return [
        [
            Span(text, "turn" if is_here else role, target or RowTarget(row.id))
            for text, role, target in fitted(line, width, "panel")
        ]
        for line in lines
    ]


def _values(row: Row, width: int) -> Line:
    """Every value where they all fit, or else just the one that is set."""
    spans = [
        Span(f"‹ {word} ›", "panel.good", ValueTarget(row.id, index))
        if word == row.word
        else Span(f"  {word}  ", "panel.dim", ValueTarget(row.id, index))
        for index, word in enumerate(row.words)
    ]
    if row.word in row.words and width_of(spans) <= width:
        return spans
    return [Span(f"‹ {row.word} ›", "panel.good")]
