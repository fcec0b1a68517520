"""Melds as cards. The less room a panel has, the more tightly they are drawn."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from bertha_core.engine.cards import SUIT_SIGNS, Card, is_wild, rank_label
from bertha_core.engine.melds import MIN_MELD, Meld
from bertha_tui.app.spans import Line, Span, clickable, fitted, flowed, gap, width_of
from bertha_tui.app.table.cards import corner, ink_on, paper_of, short_label
from bertha_tui.app.table.courts import COURT_SIGNS
from bertha_tui.app.table.scene import MeldTarget

Mark = Literal["", "chosen", "fits", "tray", "new"]

# The sign after a meld's number, the word for it where there is room, and their role.
_MARKS: dict[Mark, tuple[str, str, str]] = {
    "": (" ", "", "dim on panel"),
    "chosen": ("▶", "here", "turn"),
    "fits": ("+", "fits", "badge on good"),
    "tray": ("?", "tray", "good on panel"),
    "new": ("*", "new", "gold on panel"),
}


class Corner(NamedTuple):
    """What shows of a card in a fan."""

    rank: str
    sign: str
    card: Card
    paper: str


class DrawnMeld(NamedTuple):
    """`papers` has, for each card, the tint that marks it, or None."""

    at: int
    meld: Meld
    papers: tuple[str | None, ...]
    mark: Mark = ""


class Fan(NamedTuple):
    """How overlapping cards are drawn: the cells that each takes, across and down."""

    pitch: int
    rows: int


FANS = (Fan(4, 4), Fan(4, 3), Fan(3, 3), Fan(3, 2), Fan(2, 2))


# Everyone at a table sees the same melds, and most often in the same size of window.
@lru_cache(maxsize=512)
def meld_lines(melds: tuple[DrawnMeld, ...], width: int, height: int, fine: bool) -> list[Line]:
    """Every meld, as large as the room allows. The tightest form is given even if too long."""
    for lines in _forms(melds, width, height, fine):
        if len(lines) <= height:
            break
    return lines


def _forms(melds: Sequence[DrawnMeld], width: int, height: int, fine: bool) -> Iterator[list[Line]]:
    """The ways to draw melds that are narrow enough, from the largest to the smallest."""
    for fan in (fan for fan in FANS if fan.rows < height):
        blocks = [_headed(each, _spread(_corners(each), fan, fine)) for each in melds]
        if all(width_of(block[-1]) <= width for block in blocks):
            yield _shelved(blocks, width, 2)
    yield _shelved([_headed(each, _folded(each, width)) for each in melds], width, 1)
    blocks = [_numbered(each, _folded(each, width - _number_width(each))) for each in melds]
    yield _shelved(blocks, width, 1, spaced=True)
    chips = [_numbered(each, [_chips(each)]) for each in melds]
    summaries = [_numbered(each, [_summary(each)]) for each in melds]
    mixed = [a if width_of(a[0]) <= width else b for a, b in zip(chips, summaries, strict=True)]
    for blocks in (mixed, summaries):
        yield _shelved(blocks, width, 1, spaced=True)
        yield _shelved(blocks, width, 1)
    yield _shelved(summaries, width, 0)


def loose_cards(cards: Sequence[Card], width: int, height: int, fine: bool) -> list[Line]:
    """Cards that are in no meld, such as those a player was caught with."""
    corners = [Corner(*corner(c), c, paper_of(c)) for c in cards]
    for fan in FANS:
        if fan.rows <= height and width_of((lines := _spread(corners, fan, fine))[0]) <= width:
            return lines
    chips = [[Span(short_label(card), ink_on(card, paper_of(card)))] for card in cards]
    lines = flowed(chips, width, 1, "panel")
    if len(lines) <= height:
        return lines
    # With no room for a gap, each suit sign is all that parts a card from the next.
    return flowed(chips, width, 0, "panel")


def _corners(shown: DrawnMeld) -> list[Corner]:
    """A wild card in a run shows the rank that it stands for, over a star."""
    meld, corners = shown.meld, []
    for place, (card, tint) in enumerate(zip(meld.cards, shown.papers, strict=True)):
        meant = meld.stands_for(place) if meld.kind == "run" and is_wild(card) else card
        sign = "★" if is_wild(card) else SUIT_SIGNS[card[1]]
        corners.append(Corner(corner(meant)[0], sign, meant, tint or paper_of(card)))
    return corners


def _folded(shown: DrawnMeld, width: int) -> list[Line]:
    """The tightest fan. If it is still too wide, an ellipsis stands for its middle cards."""
    corners = _corners(shown)
    lines = _spread(corners, FANS[-1], fine=False)
    while width_of(lines[0]) > width and len(corners) > MIN_MELD:
        middle = len(corners) // 2
        corners[middle - 1 : middle + 1] = [Corner("…", "", shown.meld.natural, "paper")]
        lines = _spread(corners, FANS[-1], fine=False)
    return lines


def _headed(shown: DrawnMeld, cards: list[Line]) -> list[Line]:
    """A meld under its number."""
    sign, word, role = _MARKS[shown.mark]
    number, width = shown.at + 1, width_of(cards[0])
    wordings = (f"meld {number} {word}".strip(), f"{number} {word}", f"{number}{sign}")
    words = next((each for each in wordings if 0 < len(each) <= width), str(number))
    return clickable([fitted([Span(words, role)], width, "panel"), *cards], MeldTarget(shown.at))


def _spread(corners: Sequence[Corner], fan: Fan, fine: bool) -> list[Line]:
    lines: list[Line] = [[] for _ in range(fan.rows)]
    for place, (rank, sign, card, paper) in enumerate(corners):
        width, rows = max(fan.pitch - 1, len(rank)), [rank, sign, "", ""][: fan.rows]
        if place == len(corners) - 1 and fan.rows > 2:
            width = fan.rows + 1
            is_court = fine and rank in COURT_SIGNS and sign != "★"
            rows[-1] = (COURT_SIGNS[rank] if is_court else sign).rjust(width - 1)
        crease = Span("▏" if place else " ", f"crease on {paper}")
        for line, row in zip(lines, rows, strict=True):
            if place or fan.pitch > 2:
                line.append(crease)
            line.append(Span(row.ljust(width), ink_on(card, paper)))
    return lines


def _shelved(
    blocks: Sequence[list[Line]], width: int, space: int, *, spaced: bool = False
) -> list[Line]:
    """Blocks of equal height, side by side on as few shelves as they need."""
    lines: list[Line] = []
    for block in blocks:
        if lines and width_of(lines[-1]) + space + width_of(block[-1]) <= width:
            for line, more in zip(lines[-len(block) :], block, strict=True):
                line += [gap(space, "panel"), *more]
            continue
        if lines and spaced:
            lines.append([])
        lines += [list(line) for line in block]
    return lines


def _number_width(shown: DrawnMeld) -> int:
    return len(str(shown.at + 1)) + 1


def _numbered(shown: DrawnMeld, cards: list[Line]) -> list[Line]:
    """A meld beside its number."""
    (sign, _, role), (first, *rest) = _MARKS[shown.mark], cards
    margin = gap(_number_width(shown), "panel")
    lines = [[Span(f"{shown.at + 1}{sign}", role), *first], *([margin, *line] for line in rest)]
    return clickable(lines, MeldTarget(shown.at))


def _chips(shown: DrawnMeld) -> Line:
    line: Line = []
    for rank, sign, card, paper in _corners(shown):
        line += [Span("▏", f"crease on {paper}"), Span(rank + sign, ink_on(card, paper))]
    return line[1:]


def _summary(shown: DrawnMeld) -> Line:
    """All that matters for adding to it: K×4, or 4-9♥. One that holds a two is on gold."""
    meld, corners = shown.meld, _corners(shown)
    plain = "wild" if any(map(is_wild, meld.cards)) else "paper"
    paper = next(filter(None, shown.papers), plain)
    if meld.kind == "set":
        return [Span(f"{rank_label(meld.natural[0])}×{len(corners)}", f"ink on {paper}")]
    suits = {card[1] for card in meld.cards if not is_wild(card)}
    sign = SUIT_SIGNS[meld.natural[1]] if len(suits) == 1 else ""
    words = f"{corners[0].rank}-{corners[-1].rank}{sign}"
    return [Span(words, ink_on(meld.natural, paper))]
