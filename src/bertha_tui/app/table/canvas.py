"""A picture as rectangles of lines on a backdrop, and how they join into rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from textual.geometry import Region

from bertha_tui.app.spans import Line, Span, cut, fitted, gap

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Patch(NamedTuple):
    """Lines that fill a region exactly.

    `hidden` is how far they can be scrolled: down, or if it is negative, back up as a log is.
    """

    region: Region
    lines: Sequence[Line]
    hidden: int = 0


class Picture(NamedTuple):
    """Patches never overlap. A card in flight goes `over` them."""

    backdrop: Sequence[Line]
    patches: Sequence[Patch]
    over: Patch | None = None

    def within(self, region: Region) -> "Picture":
        """The picture with only the patches that show in a region, which is quicker to read."""
        patches = [each for each in self.patches if region.overlaps(each.region)]
        return Picture(self.backdrop, patches, self.over)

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
        return cast(Result, known[1])

    def forget_unused(self) -> None:
        """Keep only what has been asked for since the last call."""
        self._before, self._now = self._now, {}
