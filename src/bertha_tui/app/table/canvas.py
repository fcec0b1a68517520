"""A picture as rectangles of lines on a backdrop, and how they join into rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress, groupby
from operator import attrgetter, ne
from typing import Any, NamedTuple, ParamSpec, TypeVar

from textual.geometry import Region

from bertha_tui.app.spans import Line, Span, Target, cut, fitted, gap

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# For some rows: from which cell, and up to which.
Spans = dict[int, tuple[int, int]]


class Patch(NamedTuple):
    """Lines that fill a region exactly.

    `hidden` is how far they can be scrolled: down, or if it is negative, back up as a log is.
    `target` is what a click anywhere on them means, so that the lines themselves can be shared.
    """

    region: Region
    lines: Sequence[Line]
    hidden: int = 0
    target: Target | None = None


class Picture(NamedTuple):
    """Patches never overlap. A card in flight goes `over` them."""

    backdrop: Sequence[Line]
    patches: Sequence[Patch]
    over: Patch | None = None

    def target_at(self, x: int, y: int) -> Target | None:
        """What a click on this cell means. It goes through a card in flight."""
        for each in self.patches:
            if each.region.contains(x, y):
                left, top, _, _ = each.region
                spans = cut(each.lines[y - top], x - left, x - left + 1)
                return each.target or next((span.target for span in spans if span.text), None)
        return None

    def rows(self, spans: Spans) -> dict[int, Line]:
        """The cells of these parts of rows."""
        lines: dict[int, Line] = {y: [] for y in spans}
        filled = {y: start for y, (start, _) in spans.items()}
        first = min(filled.values(), default=0)
        last = max([end for _, end in spans.values()], default=0)
        near = [each for each in self.patches if each.region.x < last and first < each.region.right]
        for (left, top, width, _), patch_lines, _, _ in sorted(near, key=attrgetter("region")):
            right = left + width
            for y, line in enumerate(patch_lines, top):
                start, end = spans.get(y, (0, 0))
                if right <= start or end <= left:
                    continue
                if filled[y] < left:
                    lines[y] += cut(self.backdrop[y], filled[y], left)
                is_whole = start <= left and right <= end
                lines[y] += line if is_whole else cut(line, start - left, end - left)
                filled[y] = right
        for y, (start, end) in spans.items():
            if filled[y] < end:
                lines[y] += cut(self.backdrop[y], filled[y], end)
            if self.over and y in self.over.region.line_range:
                lines[y] = _under(self.over, lines[y], y, start, end)
        return lines


def _under(over: Patch, line: Line, y: int, start: int, end: int) -> Line:
    """The line, which goes from `start` up to `end` in its row, with a patch laid over it."""
    left, top, width, _ = over.region
    card = cut(over.lines[y - top], start - left, end - left)
    return [*cut(line, 0, left - start), *card, *cut(line, left + width - start, end - start)]


def changes(before: Picture, after: Picture) -> Spans:
    """Where two pictures on one backdrop differ."""
    spans: Spans = {}

    def mark(region: Region, rows: Iterable[int]) -> None:
        left, right = region.column_span
        for y in rows:
            known = spans.get(y)
            spans[y] = (min(known[0], left), max(known[1], right)) if known else (left, right)

    gone = {each.region: each.lines for each in before.patches}
    for region, lines, _, _ in after.patches:
        old = gone.pop(region, None)
        if old is None:
            mark(region, region.line_range)
        elif old is not lines:
            mark(region, compress(region.line_range, map(ne, lines, old)))
    for region in gone:
        mark(region, region.line_range)
    for card in (each.region for each in (before.over, after.over) if each):
        mark(card, card.line_range)
        # Its edge may lie inside a wide letter, which can only be drawn whole.
        left, top, right, bottom = card.corners
        for (x, y, width, height), _, _, _ in after.patches:
            if x < right and left < x + width and y < bottom and top < y + height:
                mark(Region(x, y, width, height), range(max(y, top), min(y + height, bottom)))
    return spans


def patch(region: Region, lines: Sequence[Line], role: str, hidden: int = 0) -> Patch:
    """These lines, padded with `role` to fill the region. There must be rows enough for them."""
    assert len(lines) <= region.height
    blank = [gap(region.width, role)]
    filled = [fitted(line, region.width, role) for line in lines]
    return Patch(region, filled + [blank] * (region.height - len(lines)), hidden)


def above(whole: Patch, y: int) -> Patch:
    """The rows of a patch that lie above this one."""
    left, top, width, _ = whole.region
    lines = whole.lines[: max(0, y - top)]
    return Patch(Region(left, top, width, len(lines)), lines)


def pixels(rows: Sequence[Iterable[str]], colours: Mapping[str, str]) -> list[Line]:
    """A picture with two pixels to a cell. `colours` names the colour that each letter means."""
    lines = []
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        line = []
        for (top, bottom), run in groupby(zip(upper, lower, strict=True)):
            sign = " " if top == bottom else "▀"
            line.append(Span(sign * len(list(run)), f"{colours[top]} on {colours[bottom]}"))
        lines.append(line)
    return lines


class Memo:
    """Remembers what was last drawn in each region, so that only what has changed is drawn."""

    def __init__(self) -> None:
        self._before: dict[object, tuple[object, object]] = {}
        self._now: dict[object, tuple[object, object]] = {}

    def __call__(
        self,
        draw: Callable[Arguments, Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Call `draw`, unless it was given just the same for this region last time."""
        key, given = (draw, args[0] if isinstance(args[0], Region) else None), (args, kwargs)
        known: Any = self._now.get(key) or self._before.get(key)
        if known is None or known[0] != given:
            known = given, draw(*args, **kwargs)
        self._now[key] = known
        result: Result = known[1]
        return result

    def forget_unused(self) -> None:
        """Keep only what has been asked for since the last call."""
        self._before, self._now = self._now, {}
