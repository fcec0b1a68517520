"""The cards that you hold. Each is a patch of its own, so an arrow key redraws just two."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from bertha_core.engine.cards import Card, is_wild
from bertha_tui.app.spans import Line, Span, cut, first_that_fits, gap
from bertha_tui.app.table.canvas import Patch, patch
from bertha_tui.app.table.cards import CardSize, corner, face, ink_on, paper_of, rimmed
from bertha_tui.app.table.scene import CardTarget, HandCard

_FANNED_WIDTH = 3
_WIDEST_GAP = 3


class HandStyle(NamedTuple):
    """With no `size` the cards are fanned, and only their corners show."""

    size: CardSize | None
    ground: str
    fine: bool

    @property
    def card_rows(self) -> int:
        """A card, and the row above it for marks, which a picked card rises into."""
        return self.size.height + 3 if self.size else 3

    @property
    def rows(self) -> int:
        return self.card_rows + 1


def hand_patches(region: Region, cards: Sequence[HandCard], style: HandStyle) -> list[Patch]:
    """One for each card, with no cursor, and then one for the names of their groups."""
    places, foot = _slots(region, cards, style), Region(0, region.bottom - 1, region.width, 1)
    patches = [card_patch(places[n], n, held, False, style) for n, held in enumerate(cards)]
    return [*patches, _labels(foot, cards, places, style.ground)]


def _slots(region: Region, cards: Sequence[HandCard], style: HandStyle) -> list[Region]:
    """Where each card goes. Groups stand apart; cards in a group overlap if room is short."""
    starts = [n for n, held in enumerate(cards) if n and held.group is not None]
    whole = style.size.width + 2 if style.size else _FANNED_WIDTH
    widths, gaps = [whole] * len(cards), [0] * len(cards)
    if style.size and whole * len(cards) + len(starts) > region.width:
        widths = [whole - 1] * len(cards)
    elif not style.size:
        wanted = sum(widths) + len(starts) - region.width
        narrow = [n for n, held in enumerate(cards) if held.card[0] != "T"]
        for index in narrow[::-1][: max(0, wanted)]:
            widths[index] -= 1
    spare = region.width - sum(widths)
    apart = min(_WIDEST_GAP, whole // 3, spare // len(starts)) if starts else 0
    if style.size and starts and spare >= 2 * len(starts):
        apart = max(apart, 2)
    for index in starts:
        gaps[index] = apart
    x = region.x + (spare - sum(gaps)) // 2
    places = []
    for width, before in zip(widths, gaps, strict=True):
        places.append(Region(x + before, region.y, width, style.card_rows))
        x += before + width
    return places


def card_patch(region: Region, index: int, held: HandCard, at: bool, style: HandStyle) -> Patch:
    """One card with its marks. `at` says that the cursor is on it."""
    return Patch(region, _column(held, at, region.width, style), target=CardTarget(index))


@lru_cache(maxsize=1024)
def _column(held: HandCard, at: bool, width: int, style: HandStyle) -> list[Line]:
    paper = "staged" if held.picked else paper_of(held.card)
    tint = "cursor" if at else paper
    strip = "gold" if held.lit else "good" if held.layable else None
    mark = _mark(held, at, width)
    marks = [Span(mark.center(width), f"gold on {style.ground}")]
    if style.size:
        printed = face(held.card, style.size, tint, style.fine)
        lines = rimmed(printed, style.size.width, paper, style.ground, style.fine)
        if strip:
            lines[-1] = _strip(style.size.width, paper, strip, style)
        # An overlapped card loses one side of its rim, but never the gap beside it.
        start = 0 if style.fine else style.size.width + 2 - width
        lines = [cut(line, start, start + width) for line in lines]
    else:
        lines = _corner(held.card, width, tint)
        if strip and not mark:
            marks = [Span("▄" * width, f"{strip} on {style.ground}")]
    return [*lines, marks] if held.picked else [marks, *lines]


def _strip(width: int, paper: str, colour: str, style: HandStyle) -> Line:
    """The foot of a card that can be laid, or that the tutorial names."""
    rim = f"{paper} on {style.ground}"
    if style.fine:
        return [Span("▝", rim), Span("▀" * width, f"{paper} on {colour}"), Span("▘", rim)]
    return [Span("═" * (width + 1), f"{colour} on {style.ground}"), gap(1, rim)]


def _corner(card: Card, width: int, paper: str) -> list[Line]:
    rows = (corner(card)[0], "★" if is_wild(card) else corner(card)[1])
    crease = Span("▏", f"crease on {paper}")
    return [[crease, Span(row.ljust(width - 1), ink_on(card, paper))] for row in rows]


def _mark(held: HandCard, at: bool, width: int) -> str:
    """What stands over a card, or under one that is picked."""
    if held.picked:
        return "▲" if at else "✓"
    if at:
        return "▼ ▼ ▼" if width > 7 else "▼"
    if held.new:
        return "new" if width > _FANNED_WIDTH else "+"
    return "◆" if held.lit else ""


def _labels(
    region: Region, cards: Sequence[HandCard], places: Sequence[Region], ground: str
) -> Patch:
    """Each group's name, on a bracket under its cards."""
    starts = [n for n, held in enumerate(cards) if held.group is not None]
    role, line, x = f"dim on {ground}", [], region.x
    for first, after in zip(starts, [*starts[1:], len(cards)], strict=False):
        if not (name := cards[first].group):
            continue
        left, width = places[first].x, places[after - 1].right - places[first].x
        room = (places[after].x - 1 if after < len(cards) else region.right) - left
        bracket = "╰" + f" {name} ".center(width - 2, "─") + "╯"
        wordings = [[Span(text, role)] for text in (bracket, name.center(width), name)]
        words = first_that_fits(wordings, width)
        room = max(room, width) if len(name) < width else room
        line += [gap(left - x, role), *patch(Region(0, 0, room, 1), [words], role).lines[0]]
        x = left + room
    return patch(region, [line], role)
