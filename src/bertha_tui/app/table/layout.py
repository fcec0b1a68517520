"""Where everything goes, for any size of window.

There are three designs: a list for a phone, a row of panels for 80×24, and a ring round an oval
table for anything larger.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from textual.geometry import Region

from bertha_core.engine.rules import MOST_CARDS
from bertha_tui.app.table.cards import GRAND, LARGE, MEDIUM, SMALL
from bertha_tui.app.table.hand import HandStyle

Design = Literal["list", "row", "ring"]

# Each size of card, and the rows that the whole table must have for it.
_CARD_SIZES = ((GRAND, 42), (LARGE, 28), (MEDIUM, 28), (SMALL, 20))
_ROW_FROM, _RING_FROM, _PANE_FROM = 72, 88, 116
_RAIL_ROWS = 4
_LEAST_PANEL = 18
_LEAST_ROWS: dict[Design, int] = {"row": 11, "ring": 20}


class Frame(NamedTuple):
    """The large parts of the window. The `pane` at the side holds the log, tracker and chat."""

    design: Design
    board: Region
    pane: Region | None
    prompt: Region
    hand: Region
    style: HandStyle


class Board(NamedTuple):
    """`seats` are in the order of play, ending with you. `talk` is for notes or the log."""

    seats: Sequence[Region]
    piles: Region
    talk: Region


@lru_cache(maxsize=64)
def frame(
    width: int, height: int, prompt_rows: int, seats: int, *, has_foot: bool, fine: bool
) -> Frame:
    """`has_foot` keeps room under the prompt, for your cards or for a chart."""
    fitting = (
        size
        for size, rows in _CARD_SIZES
        if height >= rows and width >= (size.width + 1) * MOST_CARDS
    )
    size = next(fitting, None)
    style = HandStyle(size, "felt", fine)
    hand_rows = style.rows if has_foot else 0
    rows = height - hand_rows - prompt_rows
    design: Design = "list"
    if width >= _RING_FROM and height - hand_rows - 2 >= _LEAST_ROWS["ring"]:
        design, style = "ring", style._replace(ground="room")
    elif (
        width >= max(_ROW_FROM, _LEAST_PANEL * (seats - 1))
        and height - hand_rows - 2 >= _LEAST_ROWS["row"]
    ):
        design = "row"
    side = min(44, max(32, width // 5 + 2)) if design == "ring" and width >= _PANE_FROM else 0
    return Frame(
        design,
        Region(0, 0, width - side, rows),
        Region(width - side, 0, side, rows) if side else None,
        Region(0, rows, width, prompt_rows),
        Region(0, rows + prompt_rows, width, hand_rows),
        style,
    )


def least_rows(design: Design, seats: int) -> int:
    """How far long notes may squeeze the board."""
    return seats + 1 if design == "list" else _LEAST_ROWS[design]


def board(region: Region, design: Design, card_rows: Sequence[int]) -> Board:
    """`card_rows` has, for each seat in the order of play, the least rows that its cards need."""
    if design == "list":
        return _list(region, card_rows)
    if design == "row":
        return _row(region, len(card_rows))
    return _ring(region, len(card_rows))


def _list(region: Region, card_rows: Sequence[int]) -> Board:
    """Rows are dealt out one at a time, to whatever needs one most."""
    width, count = region.width, len(card_rows)
    middle = count
    laid = [seat for seat in range(count) if card_rows[seat]]
    waiting = [seat for seat in reversed(range(count)) if not card_rows[seat]]
    others = [seat for seat in waiting if seat != count - 1]
    nearest_first = sorted(laid, key=lambda seat: seat != count - 1)
    twice = [seat for seat in nearest_first if card_rows[seat] > 1]
    wants = [*nearest_first, *twice, *waiting, *[middle] * 3, *laid * 2, middle, *others * 2]
    wants += [middle, *laid * 3, *others, *[middle] * 2, *laid * 2]
    rows = [1] * (count + 1)
    for part in wants[: region.height - sum(rows)]:
        rows[part] += 1
    rows[middle] += region.height - sum(rows)
    order = [*range(count - 1), middle, count - 1]
    places, y = {}, 0
    for part in order:
        places[part] = Region(0, y, width, rows[part])
        y += rows[part]
    centre = places.pop(middle)
    if centre.height >= 4:
        piles, talk = centre.split_vertical(16 if centre.height < 6 else 18)
    else:
        piles, talk = centre.split_horizontal(1)
    return Board(list(places.values()), piles, talk)


def _row(region: Region, count: int) -> Board:
    width, height = region.size
    low = max(5, height * 3 // 7)
    top = height - low
    edges = [width * n // (count - 1) for n in range(count)]
    seats = [Region(edges[n], 0, edges[n + 1] - edges[n], top) for n in range(count - 1)]
    centre = 22 if low >= 8 else 18
    side = (width - centre) // 2
    seats.append(Region(width - side, top, side, low))
    return Board(seats, Region(side, top, width - 2 * side, low), Region(0, top, side, low))


def _ring(region: Region, count: int) -> Board:
    """The next player is at your left, as at a real table."""
    width, height = region.size
    space = 1 if height >= 27 else 0
    tall = min(13, (height - 2 * space) * 8 // 23)
    low = min(tall, max(6, height - 2 * space - 2 * tall))
    middle = min(tall + 1, height - 2 * space - tall - low)
    margin = (height - tall - middle - low) // 4
    middle_y = (height - low + tall - middle) // 2
    low_y = height - low - margin

    inset = max(1, (width - 150) // 4)
    side = min(48, width // 3)
    left = Region(inset, middle_y, side, middle)
    if count == 3:
        left = Region(inset, (margin + tall) // 2, side, middle_y + middle - (margin + tall) // 2)
    right = left.translate((width - 2 * inset - side, 0))
    across = min(52, width * 3 // 8 if count == 5 else width * 3 // 7)
    across = min(across, width // 3 - 1) if count == 6 else across
    tops = {
        2: [(width - across) // 2],
        3: [],
        4: [(width - across) // 2],
        5: [width // 2 - across - 2, width // 2 + 2],
        6: [(width - across) // 2 + step * (across + 1) for step in (-1, 0, 1)],
    }[count]
    own = min(56, width * 3 // 7)
    you = Region((width - own) // 2, low_y, own, low)
    seats = [left, *(Region(x, margin, across, tall) for x in tops), right, you]
    if count == 2:
        seats = [seats[1], you]
    piles_y = max(left.y, _RAIL_ROWS) if count == 3 else middle_y
    piles = Region(left.right, piles_y, right.x - left.right, middle_y + middle - piles_y)
    return Board(seats, piles, Region(inset, low_y, you.x - inset - 1, low))
