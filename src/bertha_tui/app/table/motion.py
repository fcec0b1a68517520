"""A card in flight between a pile and a player."""

from collections import deque
from time import monotonic
from typing import NamedTuple

from textual.geometry import Region

from bertha_core.engine.cards import Card
from bertha_core.engine.log import Discarded, Drew
from bertha_core.engine.view import View
from bertha_tui.app.spans import Span
from bertha_tui.app.table.canvas import Patch
from bertha_tui.app.table.cards import corner, ink_on, paper_of, short_label

FLIGHT_FRAMES = 3
_WIDTH, _HEIGHT = 4, 3
MOST_FLIGHTS_A_SECOND = 10


class Flight(NamedTuple):
    """A card that is drawn or `thrown`. One from the stock has no name."""

    seat: int
    card: Card | None
    thrown: bool


class FlightLimit:
    """Flying a card costs a third of a whole move, so a busy server shows most cards at rest."""

    def __init__(self) -> None:
        self._starts: deque[float] = deque(maxlen=MOST_FLIGHTS_A_SECOND)

    def take(self) -> bool:
        """Whether one more screen may show a flight just now."""
        now = monotonic()
        if len(self._starts) == MOST_FLIGHTS_A_SECOND and now - self._starts[0] < 1:
            return False
        self._starts.append(now)
        return True


def flight(before: View, after: View) -> Flight | None:
    """The card that has just moved, if the newer view is a step or two on from the older."""
    if after.deal != before.deal or not 0 < len(after.log) - len(before.log) <= 3:
        return None
    match after.log[-1]:
        case Drew(seat=seat, card=card):
            return Flight(seat, card, thrown=False)
        case Discarded(seat=seat, card=card):
            return Flight(seat, card, thrown=True)
    return None


def in_flight(moving: Flight, frame: int, seat: Region, piles: Region, within: Region) -> Patch:
    """The card at one `frame` of its flight, counting from 1."""
    (seat_x, seat_y), (pile_x, pile_y) = seat.center, piles.center
    pile_x += piles.width / 5 if moving.card else -piles.width / 5
    share = frame / (FLIGHT_FRAMES + 1)
    if moving.thrown:
        share = 1 - share
    x = round(pile_x + (seat_x - pile_x) * share - _WIDTH / 2)
    y = round(pile_y + (seat_y - pile_y) * share - _HEIGHT / 2)
    region = Region(x, y, _WIDTH, _HEIGHT).translate_inside(within)
    if card := moving.card:
        rows = (short_label(card).ljust(_WIDTH), " " * _WIDTH, f"  {corner(card)[1]} ")
        return Patch(region, [[Span(row, ink_on(card, paper_of(card)))] for row in rows])
    return Patch(region, [[Span(row, "lattice on back")] for row in ("◆◇◆◇", "◇◆◇◆", "◆◇◆◇")])
