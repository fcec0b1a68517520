"""What a player with a perfect memory knows from the deal's log."""

from collections import Counter
from functools import cached_property

from bertha_core.engine.cards import Card
from bertha_core.engine.log import Discarded, Drew, Laid, Reshuffled, TurnedUp
from bertha_core.engine.view import View


class Memory:
    """By seat: cards `taken` from the pile and still held, those `passed` up, those `thrown`."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.taken: list[list[Card]] = [[] for _ in view.seats]
        self.passed: list[list[Card]] = [[] for _ in view.seats]
        self.thrown: list[list[Card]] = [[] for _ in view.seats]
        self.pile: list[Card] = []
        for entry in view.log:
            if isinstance(entry, Discarded):
                self.pile.append(entry.card)
                self.thrown[entry.seat].append(entry.card)
                self._gave_up(entry.seat, entry.card)
            elif isinstance(entry, Drew):
                if entry.card:
                    self.taken[entry.seat].append(self.pile.pop())
                else:
                    self.passed[entry.seat].append(self.pile[-1])
            elif isinstance(entry, Laid):
                cards = [card for meld in entry.melds for card in meld.cards]
                cards += [add.card for add in entry.adds] + [swap.card for swap in entry.swaps]
                for card in cards:
                    self._gave_up(entry.seat, card)
            elif isinstance(entry, TurnedUp):
                self.pile.append(entry.card)
            elif isinstance(entry, Reshuffled):
                del self.pile[:-1]

    @cached_property
    def seen(self) -> list[Card]:
        """The cards whose place is known."""
        view = self._view
        held = [card for seat, cards in enumerate(self.taken) if seat != view.you for card in cards]
        laid = [card for meld in view.melds for card in meld.cards]
        return sorted((*view.hand, *self.pile, *held, *laid))

    @cached_property
    def unseen(self) -> Counter[Card]:
        """Those that could be in the stock."""
        unseen = Counter(self._view.rules.deck(len(self._view.seats)))
        unseen.subtract(self.seen)
        return unseen

    def _gave_up(self, seat: int, card: Card) -> None:
        if card in self.taken[seat]:
            self.taken[seat].remove(card)
