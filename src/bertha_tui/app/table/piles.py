"""The stock and the discard pile."""

from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from bertha_core.engine.cards import Card, label
from bertha_core.engine.moves import Pile
from bertha_tui.app.spans import Line, Span, centred, clickable, cut, gap, shortened, width_of
from bertha_tui.app.table.canvas import Patch, patch
from bertha_tui.app.table.cards import (
    GRAND,
    LARGE,
    SMALL,
    CardSize,
    back,
    corner,
    face,
    ink_on,
    paper_of,
    rimmed,
    short_label,
)
from bertha_tui.app.table.scene import DiscardTarget, StockTarget

_NAME_WIDTH = 9


class Piles(NamedTuple):
    """`discards` are the top few, oldest first. `thrower` has only just thrown the top one."""

    stock: int
    discards: tuple[Card, ...]
    thrower: str | None
    lit: Pile | None


@lru_cache(maxsize=128)
def piles_patch(region: Region, piles: Piles, fine: bool) -> Patch:
    """The two piles side by side, as large as the region allows."""
    width, height = region.size
    sizes = (GRAND, LARGE, SMALL)
    size = next((s for s in sizes if s.height + 3 <= height and 2 * _column(s) <= width), None)
    if size is None:
        lines = _low(piles, height) if height > 1 else [_in_a_line(piles)]
    else:
        column = _column(size)
        under = 0 if size == SMALL else max(0, min(2, (width - 2 * column - 6) // 3))
        stock = _stock(piles, size, fine)
        discards = _discards(piles, size, under, fine)
        space = gap(min(3, (width - 2 * column - 3 * under) // 3))
        left = _captioned(stock, "stock", column, piles.lit == "stock")
        right = _captioned(discards, "discard", column, piles.lit == "discard")
        if piles.thrower and height > len(right):
            words = shortened(f"from {piles.thrower}", width_of(right[0]))
            left.append([gap(column)])
            right.append(_middle([Span(words, "gold")], width_of(right[0])))
        left, right = clickable(left, StockTarget()), clickable(right, DiscardTarget())
        lines = [[*first, space, *second] for first, second in zip(left, right, strict=True)]
    top = (height - (size.height + 4 if size else len(lines))) // 2
    return patch(region, [[]] * max(0, top) + [centred(line, width) for line in lines], "felt")


def _column(size: CardSize) -> int:
    return max(_NAME_WIDTH, size.width + 2)


def _stock(piles: Piles, size: CardSize, fine: bool) -> list[Line]:
    return rimmed(back(size, piles.stock), size.width, "paper" if fine else "back", "felt", fine)


def _discards(piles: Piles, size: CardSize, under: int, fine: bool) -> list[Line]:
    """The top card, with the corners of up to `under` more showing at its left."""
    if not piles.discards:
        rule, inside = "─" * size.width, " " * size.width
        rows = [f"╭{rule}╮", *[f"│{inside}│"] * size.height, f"╰{rule}╯"]
        return [[Span(row, "dim"), gap(3 * under)] for row in rows]
    top, lines = piles.discards[-1], [list[Span]() for _ in range(size.height + 2)]
    beneath = piles.discards[:-1][-under:] if under else ()
    for card in beneath:
        texts = [*corner(card), *[""] * (size.height - 2)]
        printed = [[Span(text.ljust(2), ink_on(card, paper_of(card)))] for text in texts]
        for line, more in zip(lines, rimmed(printed, 2, paper_of(card), "felt", fine), strict=True):
            line += cut(more, 0, 3) if fine else [*cut(more, 1, 3), gap(1)]
    whole = rimmed(face(top, size, paper_of(top), fine), size.width, paper_of(top), "felt", fine)
    padding = gap(3 * (under - len(beneath)))
    return [[*line, *more, padding] for line, more in zip(lines, whole, strict=True)]


def _caption(name: str, lit: bool) -> Span:
    return Span(f"▲{name}", "turn") if lit else Span(name, "dim")


def _captioned(lines: list[Line], name: str, column: int, lit: bool) -> list[Line]:
    width = max(column, width_of(lines[0]))
    return [_middle(line, width) for line in (*lines, [_caption(name, lit)])]


def _middle(line: Line, width: int) -> Line:
    line = centred(line, width)
    return [*line, gap(width - width_of(line))]


def _low(piles: Piles, height: int) -> list[Line]:
    """Piles with no rim, for a place two to five rows high."""
    rows = min(3, height - 1)
    stock = back(CardSize(4, rows), piles.stock)
    discard = [[Span("····", "dim")]] * rows
    if piles.discards:
        top = piles.discards[-1]
        texts = [short_label(top).ljust(4), "    ", corner(top)[1].rjust(3) + " "]
        discard = [[Span(text, ink_on(top, paper_of(top)))] for text in texts[:rows]]
    left = clickable(_captioned(stock, "stock", 7, piles.lit == "stock"), StockTarget())
    right = clickable(_captioned(discard, "discard", 8, piles.lit == "discard"), DiscardTarget())
    return [[*first, *second] for first, second in zip(left, right, strict=True)]


def _in_a_line(piles: Piles) -> Line:
    top = Span("none", "dim")
    if piles.discards:
        card = piles.discards[-1]
        top = Span(f" {label(card)} ", ink_on(card, paper_of(card)))
    stock = [_caption("stock", piles.lit == "stock"), gap(1), Span(f" {piles.stock} ", "back")]
    discard = [_caption("discard", piles.lit == "discard"), gap(1), top]
    return [
        *clickable([stock], StockTarget())[0],
        gap(3),
        *clickable([discard], DiscardTarget())[0],
    ]
