"""Sets of parts of a hand, as the bits of one integer.

A part of the hand is a number with a digit for each face: how many of that card it holds. Bit n
of a set says that part n can be laid. Adding a card to every part in the set is then one mask and
one shift, so the search costs the same however many ways there are to lay the hand.
"""

from collections.abc import Iterator, Mapping

from bertha_core.engine.cards import Card
from bertha_core.engine.rules import Rules
from bertha_core.solver.pieces import WILD, Piece


class Subhands:
    def __init__(self, naturals: Mapping[Card, int], wilds: int, swaps: int, rules: Rules) -> None:
        self._naturals, self._wilds, self._cost = naturals, wilds, rules.cost
        self._stride: dict[Card, int] = {}
        stride = 1
        for card, copies in naturals.items():
            self._stride[card] = stride
            stride *= copies + 1
        self._stride[WILD] = stride
        # The top digit is wild cards laid less those swapped for. It starts high enough never to go
        # below zero, and has room to lay one before the swap that pays for it.
        self.nothing = swaps * stride
        size = (wilds + 2 * swaps + 1) * stride
        self._room = {WILD: (1 << size - stride) - 1}
        for card, copies in naturals.items():
            room, period = (1 << copies * self._stride[card]) - 1, (copies + 1) * self._stride[card]
            while period < size:
                room |= room << period
                period *= 2
            self._room[card] = room

    def plus(self, parts: int, piece: Piece) -> int:
        """Each of the parts with the piece's cards too, where the hand still has them."""
        room, stride = self._room, self._stride
        for card in piece.swaps:
            parts = (parts & room[card]) << stride[card] >> stride[WILD]
        for card in piece.cards:
            parts = (parts & room[card]) << stride[card]
        return parts

    def before(self, part: int, piece: Piece, parts: int) -> int | None:
        """The one of the parts that the piece turns into this part, if any."""
        earlier = part - sum(self._stride[card] for card in piece.cards)
        earlier += sum(self._stride[WILD] - self._stride[card] for card in piece.swaps)
        if earlier >= 0 and parts >> earlier & 1 and self.plus(1 << earlier, piece):
            return earlier
        return None

    def best(self, parts: int, most: int) -> int | None:
        """The part with the most cards up to a limit, and then the most points."""
        by_count = [1]
        for card, copies in self._naturals.items():
            shorter, by_count = by_count, by_count + [0] * copies
            for held in range(1, copies + 1):
                shift = held * self._stride[card]
                for count, members in enumerate(shorter, held):
                    by_count[count] |= members << shift
        for cards in range(min(most, len(by_count) - 1 + self._wilds), 0, -1):
            found = []
            for wilds in range(max(0, cards - len(by_count) + 1), min(cards, self._wilds) + 1):
                base = self.nothing + wilds * self._stride[WILD]
                for part in _members(parts >> base & by_count[cards - wilds]):
                    found.append((self._points(part) + wilds * self._cost(WILD), base + part))
            if found:
                return max(found)[1]
        return None

    def _points(self, part: int) -> int:
        return sum(
            part // self._stride[card] % (copies + 1) * self._cost(card)
            for card, copies in self._naturals.items()
        )


def _members(parts: int) -> Iterator[int]:
    while parts:
        top = parts.bit_length() - 1
        yield top
        parts ^= 1 << top
