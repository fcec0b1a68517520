"""Cards as they are drawn: faces of any size, and one-line chips."""

from collections.abc import Iterable, Sequence
from functools import cache

from bertha_core.engine.cards import SUIT_SIGNS, Card, is_two, label, rank_label
from bertha_core.engine.melds import Meld
from bertha_tui.app.spans import Line, Span, gap

# The middle of a large face, with * for the suit's sign.
_PIPS = {
    "A": ("", "*", ""),
    "2": ("★", "wild", "★"),
    "3": ("*", "*", "*"),
    "4": ("*   *", "", "*   *"),
    "5": ("*   *", "*", "*   *"),
    "6": ("*   *", "*   *", "*   *"),
    "7": ("*   *", "* * *", "*   *"),
    "8": ("* * *", "*   *", "* * *"),
    "9": ("* * *", "* * *", "* * *"),
    "T": ("* * *", "* * * *", "* * *"),
    "J": ("*", "Jack", "*"),
    "Q": ("*", "Queen", "*"),
    "K": ("*", "King", "*"),
}


def role_of(card: Card, paper: str | None = None) -> str:
    return f"{paper or ('wild' if is_two(card) else 'paper')}.{card[1]}"


@cache
def face(card: Card, width: int, height: int, note: str = "") -> tuple[str, ...]:
    """The rows of a card. A note, such as what a two stands for, takes the bottom one."""
    rank, sign = rank_label(card[0]), SUIT_SIGNS[card[1]]
    if width < 4:
        rows = [rank, sign, "★" * is_two(card)]
    elif height < 3:
        rows = [label(card), note or "wild" * is_two(card)]
    elif height < 5 or width < 7:
        rows = [label(card), "", (note or ("wild" if is_two(card) else f"{sign} ")).rjust(width)]
    else:
        pips = [row.replace("*", sign).center(width) for row in _PIPS[card[0]]]
        margin = [""] * ((height - 5) // 2)
        rows = [label(card), *margin, *pips, *margin, label(card).rjust(width)]
    return tuple(row.ljust(width) for row in (*rows, *[""] * height)[:height])


def back(width: int, height: int, count: int) -> list[str]:
    """The stock, with how many cards it has."""
    rows = ["▒" * width] * height
    rows[height // 2] = str(count).center(width) if width < 6 else f" {count} ".center(width, "▒")
    return rows


def faces_in_a_row(cards: Sequence[Card]) -> list[Line]:
    return [
        [span for card in cards for span in (Span(face(card, 4, 3)[y], role_of(card)), gap(1))][:-1]
        for y in range(3)
    ]


def chips(cards: Iterable[Card], action: str | None = None) -> Line:
    return [Span(f" {label(card)} ", role_of(card), action) for card in cards]


def stand_in_note(meld: Meld, index: int) -> str:
    """The rank that a two stands for in a run."""
    wild = meld.kind == "run" and is_two(meld.cards[index])
    return f"({rank_label(meld.stands_for(index)[0])})" if wild else ""
