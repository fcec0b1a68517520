"""A picture as rectangles of lines on a backdrop, and how they join into rows."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, ParamSpec, TypeVar

from textual.geometry import Region

from bertha_tui.app.spans import Line, Span, Target, cut, fitted, gap

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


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

    def row(self, y: int, start: int, end: int) -> Line:
        """The cells of one row, from `start` up to `end`."""
        line: Line = []
        x = start
        for patch in sorted([p for p in self.patches if _crosses(p.region, y, start, end)]):
            left, top, width, _ = patch.region
            if left > x:
                line += cut(self.backdrop[y], x, left)
            part = patch.lines[y - top]
            is_whole = start <= left and left + width <= end
            line += part if is_whole else cut(part, start - left, end - left)
            x = left + width
        if x < end:
            line += cut(self.backdrop[y], x, end)
        if self.over and _crosses(self.over.region, y, start, end):
            left, top, width, _ = self.over.region
            left -= start
            card = cut(self.over.lines[y - top], -left, end - start - left)
            return [*cut(line, 0, left), *card, *cut(line, left + width, end - start)]
        return line


def repairs(before: Picture, after: Picture) -> Iterator[tuple[int, int, Line]]:
    """The lines to draw, in order and each with its x and y, to turn one picture into another.

    Both have the same backdrop.
    """
    old = {each.region: each.lines for each in before.patches}
    was = [old.pop(each.region, None) for each in after.patches]
    bared = list(old)
    if before.over and before.over != after.over:
        bared.append(before.over.region)
    for left, top, width, height in bared:
        for y in range(top, top + height):
            yield left, y, cut(after.backdrop[y], left, left + width)
    for each, old_lines in zip(after.patches, was, strict=True):
        left, top, width, _ = region = each.region
        spoilt = [place for place in bared if _overlap(place, region)] if bared else ()
        if each.lines is old_lines and not spoilt:
            continue
        spoilt_rows = {y for place in spoilt for y in place.line_range}
        for row, line in enumerate(each.lines):
            if not old_lines or line != old_lines[row] or top + row in spoilt_rows:
                yield left, top + row, line
    if after.over:
        for y, line in enumerate(after.over.lines, after.over.region.y):
            yield after.over.region.x, y, line


def _overlap(one: Region, other: Region) -> bool:
    """As `Region.overlaps`, which takes five times as long."""
    left, top, width, height = one
    x, y, across, down = other
    return x < left + width and left < x + across and y < top + height and top < y + down


def _crosses(region: Region, y: int, start: int, end: int) -> bool:
    left, top, width, height = region
    return top <= y < top + height and left < end and start < left + width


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
