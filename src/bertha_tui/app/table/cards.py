"""Whole cards, face up and face down, from three cells wide to nine."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from bertha_core.engine.cards import JOKER, SUIT_NAMES, SUIT_SIGNS, Card, is_wild, label, rank_label
from bertha_tui.app.spans import Line, Span, gap
from bertha_tui.app.table.courts import COURT_SIGNS, portrait


class CardSize(NamedTuple):
    """The printed part of a card. Its rim takes one more cell on every side."""

    width: int
    height: int


SMALL, MEDIUM, LARGE, GRAND = CardSize(3, 3), CardSize(5, 5), CardSize(7, 5), CardSize(9, 7)

# Where the pips go, in three rows or in five.
_PIPS = {
    3: {
        "A": "   | * |   ", "3": " * | * | * ", "4": "* *|   |* *", "5": "* *| * |* *",
        "6": "* *|* *|* *", "7": "* *|***|* *", "8": "***|* *|***", "9": "***|***|***",
        "T": "***|****|***",
    },
    5: {
        "A": "   |   | * |   |   ", "3": " * |   | * |   | * ", "4": "* *|   |   |   |* *",
        "5": "* *|   | * |   |* *", "6": "* *|   |* *|   |* *", "7": "* *| * |* *|   |* *",
        "8": "* *| * |* *| * |* *", "9": "* *|* *| * |* *|* *", "T": "* *|* *|* *|* *|* *",
    },
}  # fmt: skip


def paper_of(card: Card) -> str:
    return "wild" if is_wild(card) else "paper"


def ink_on(card: Card, paper: str) -> str:
    return f"{'hearts' if card == JOKER else SUIT_NAMES[card[1]]} on {paper}"


def corner(card: Card) -> tuple[str, str]:
    """The two signs that show of a card in a fan."""
    return ("★", "★") if card == JOKER else (rank_label(card[0]), SUIT_SIGNS[card[1]])


def short_label(card: Card) -> str:
    """Its name in three cells at most."""
    return "JKR" if card == JOKER else label(card)


@cache
def face(card: Card, size: CardSize, paper: str, fine: bool) -> list[Line]:
    """What is printed on a card: its name in two corners, and its pips or its portrait."""
    width, height = size
    role, name = ink_on(card, paper), label(card) if width > SMALL.width else short_label(card)
    foot = name if width > SMALL.width else corner(card)[0]
    if (card[0] in COURT_SIGNS or card == JOKER) and height > SMALL.height:
        middle = portrait(card, width, height - 2, role, fine)
    else:
        middle = [[Span(row.center(width), role)] for row in _middle(card, size, fine)]
    return [[Span(name.ljust(width), role)], *middle, [Span(foot.rjust(width), role)]]


def _middle(card: Card, size: CardSize, fine: bool) -> Sequence[str]:
    rank, sign, rows = card[0], corner(card)[1], size.height - 2
    if is_wild(card):
        return {1: ["★"], 3: ["★", "wild", "★"], 5: ["★", "", "W I L D", "", "★"]}[rows]
    if rows == 1:
        return [COURT_SIGNS[rank] if fine and rank in COURT_SIGNS else sign]
    spacer = " " if size.width >= LARGE.width else ""
    return [spacer.join(row).replace("*", sign) for row in _PIPS[rows][rank].split("|")]


@cache
def back(size: CardSize, count: int) -> list[Line]:
    """The top of the stock, with how many cards it has."""
    width, height = size
    rows = [
        [Span("".join("◆◇"[(x + y) % 2] for x in range(width)), "lattice on back")]
        for y in range(height)
    ]
    rows[height // 2] = [Span(str(count).center(width), "white on back")]
    return rows


def rimmed(printed: Sequence[Line], width: int, paper: str, ground: str, fine: bool) -> list[Line]:
    """A card with its rim, which is half a cell wide where the terminal can draw that."""
    rim = f"{paper} on {ground}"
    if not fine:
        left, right = gap(1, f"ink on {paper}"), gap(1, rim)
        blank = [gap(width + 2, rim)]
        return [blank, *([left, *line, right] for line in printed), blank]
    return [
        [Span("▗", rim), Span("▄" * width, rim), Span("▖", rim)],
        *([Span("▐", rim), *line, Span("▌", rim)] for line in printed),
        [Span("▝", rim), Span("▀" * width, rim), Span("▘", rim)],
    ]
