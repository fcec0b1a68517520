"""A picture as rectangles of lines on a backdrop, and how they join into rows."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple, ParamSpec, TypeVar

from textual.geometry import Region

from bertha_tui.app.spans import Line, Span, Target, cut, fitted, gap, width_of

Arguments = ParamSpec("Arguments")
_T = TypeVar("_T")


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

    def rows(self) -> list[Line]:
        """The whole picture."""
        rows: list[Line] = [[] for _ in self.backdrop]
        filled = [0] * len(rows)
        for (left, top, width, _), lines, _, _ in sorted(self.patches, key=attrgetter("region")):
            for y, line in enumerate(lines, top):
                if filled[y] < left:
                    rows[y] += cut(self.backdrop[y], filled[y], left)
                rows[y] += line
                filled[y] = left + width
        whole = width_of(self.backdrop[0])
        for y, behind in enumerate(self.backdrop):
            if filled[y] < whole:
                rows[y] += cut(behind, filled[y], whole)
        if self.over:
            left, top, right, _ = self.over.region.corners
            for y, line in enumerate(self.over.lines, top):
                rows[y] = [*cut(rows[y], 0, left), *line, *cut(rows[y], right, whole)]
        return rows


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
        draw: Callable[Arguments, _T],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> _T:
        """Call `draw`, unless it was given just the same for this region last time."""
        key, given = (draw, args[0] if isinstance(args[0], Region) else None), (args, kwargs)
        known: Any = self._now.get(key) or self._before.get(key)
        if known is None or known[0] != given:
            known = given, draw(*args, **kwargs)
        self._now[key] = known
        result: _T = known[1]
        return result

    def forget_unused(self) -> None:
        """Keep only what has been asked for since the last call."""
        self._before, self._now = self._now, {}
