"""The hand as its player holds it: the order, the cursor, and the cards picked or in the tray."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import Card


@dataclass(eq=False)
class Slot:
    """One physical card. Its twin from the other deck is another slot."""

    card: Card
    picked: bool = False
    new: bool = False
    apart: bool = False
    # The one to go, should only one of two twins leave the hand.
    leaving: bool = False


class Holding:
    def __init__(self, order: Iterable[Card] = ()) -> None:
        self._slots = [Slot(card) for card in order]
        self.by_hand = bool(self._slots)
        self.shown = list(self._slots)
        self.cursor = 0

    @property
    def order(self) -> tuple[Card, ...]:
        return tuple(slot.card for slot in self._slots)

    @property
    def current(self) -> Slot:
        return self.shown[self.cursor]

    @property
    def picked(self) -> list[Slot]:
        return [slot for slot in self.shown if slot.picked]

    def hold(self, hand: Sequence[Card], drawn: Card | None, sort: Literal["suit", "rank"]) -> None:
        """Follow the real hand. Cards stay put; a new one is sorted in, or goes on the end."""
        self._slots = _matched(self._slots, hand)
        if not self.by_hand:
            self._reorder(sorted_hand(hand, sort))
        twins = [slot for slot in self._slots if slot.card == drawn]
        if not any(slot.new for slot in twins):
            for slot in self._slots:
                slot.new = slot in twins[-1:]

    def show(self, cards: Sequence[Card]) -> None:
        """Show just these: the hand less the tray. The cursor stays on its card if it can."""
        under_cursor = self.shown[self.cursor : self.cursor + 1]
        swapped_for = [slot for slot in self.shown if slot not in self._slots]
        self.shown = _matched(self._slots + swapped_for, cards)
        for slot in self.shown:
            slot.leaving = False
        if under_cursor and under_cursor[0] in self.shown:
            self.cursor = self.shown.index(under_cursor[0])
        self.cursor = max(0, min(self.cursor, len(self.shown) - 1))

    def step(self, by: int) -> None:
        self.cursor = (self.cursor + by) % len(self.shown)

    def point_at(self, card: Card) -> None:
        self.cursor = next(
            (n for n, slot in enumerate(self.shown) if slot.card == card), self.cursor
        )

    def carry(self, by: int) -> None:
        """Move the card under the cursor along the hand."""
        slot, other = self.current, self.shown[(self.cursor + by) % len(self.shown)]
        if slot in self._slots and other in self._slots:
            place = self._slots.index(other)
            self._slots.remove(slot)
            self._slots.insert(place, slot)
            self._regroup(by_hand=True)

    def sort(self) -> None:
        self._regroup(by_hand=False)

    def group(self, groups: Sequence[Sequence[Card]]) -> None:
        self._reorder([card for group in groups for card in group])
        self._regroup(by_hand=True)
        place = 0
        for group in groups:
            self._slots[place].apart = True
            place += len(group)

    def let_go(self, slots: Iterable[Slot]) -> None:
        for slot in slots:
            slot.leaving, slot.picked = True, False

    def unpick(self) -> None:
        for slot in self._slots + self.shown:
            slot.picked = False

    def _regroup(self, *, by_hand: bool) -> None:
        self.by_hand = by_hand
        for slot in self._slots:
            slot.apart = False

    def _reorder(self, order: Sequence[Card]) -> None:
        rest, self._slots = self._slots, []
        for card in order:
            self._slots.append(next(slot for slot in rest if slot.card == card))
            rest.remove(self._slots[-1])


def _matched(slots: list[Slot], cards: Sequence[Card]) -> list[Slot]:
    """These slots, in their order, less and plus what it takes to hold just these cards."""
    wanted, kept = Counter(cards), set()
    for slot in sorted(slots, key=lambda slot: slot.leaving):
        if wanted[slot.card]:
            wanted[slot.card] -= 1
            kept.add(slot)
    return [slot for slot in slots if slot in kept] + [Slot(card) for card in wanted.elements()]
