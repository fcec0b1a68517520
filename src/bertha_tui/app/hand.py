"""The cards in hand: which one the cursor is on, which are picked, and how each is marked."""

from itertools import accumulate

from bertha_core.client.client import Client
from bertha_core.client.hand import progress
from bertha_core.engine.cards import Card, is_wild
from bertha_core.protocol.views import HandMarks
from bertha_tui.app.table.scene import HandCard, Sentence

# A card, and how many of its twins lie before it.
_Place = tuple[Card, int]


class HandCursor:
    def __init__(self, marks: HandMarks = HandMarks()) -> None:
        self.cards, self.index, self.picked = marks.cards, marks.cursor, marks.picked

    @property
    def card(self) -> Card:
        return self.cards[self.index]

    @property
    def picked_cards(self) -> tuple[Card, ...]:
        return tuple(self.cards[index] for index in sorted(self.picked))

    def follow(self, cards: tuple[Card, ...]) -> None:
        """The cursor keeps to its card. So do the picks, until cards leave the hand."""
        if cards == self.cards:
            return
        before = _places(self.cards)
        after = {place: index for index, place in enumerate(_places(cards))}
        nearest = max(0, min(self.index, len(cards) - 1))
        self.index = after.get(before[self.index], nearest) if before else 0
        if all(place in after for place in before):
            self.picked = frozenset(after[before[index]] for index in self.picked)
        else:
            self.picked = frozenset()
        self.cards = cards

    def step(self, by: int) -> None:
        self.index = (self.index + by) % len(self.cards)

    def point_at(self, card: Card) -> None:
        if card in self.cards:
            self.index = self.cards.index(card)

    def next_of_rank(self, rank: str) -> bool:
        """Go to the first card of this rank, or from one to the next. False if there is none."""
        indices = [index for index, card in enumerate(self.cards) if _has_rank(card, rank)]
        if self.index in indices:
            self.index = indices[(indices.index(self.index) + 1) % len(indices)]
        elif indices:
            self.index = indices[0]
        return bool(indices)

    def toggle_pick(self) -> None:
        self.picked ^= {self.index}

    def shift(self, by: int) -> None:
        """Carry the card under the cursor along the hand."""
        order = list(range(len(self.cards)))
        to = (self.index + by) % len(order)
        order.insert(to, order.pop(self.index))
        self.cards = tuple(self.cards[index] for index in order)
        self.picked = frozenset(order.index(index) for index in self.picked)
        self.index = to


def _has_rank(card: Card, rank: str) -> bool:
    """The key for one wild card finds them all."""
    return is_wild(card) if is_wild(Card(f"{rank}s")) else card[0] == rank


def _places(cards: tuple[Card, ...]) -> list[_Place]:
    return [(card, cards[:index].count(card)) for index, card in enumerate(cards)]


def hand_cards(client: Client, hand: HandCursor) -> tuple[HandCard, ...]:
    play, outlook, groups = client.table.play, client.latest_outlook, client.groups
    assert play
    starts = accumulate((len(group.cards) for group in groups), initial=0)
    labels = dict(zip(starts, [*(group.label for group in groups), ""], strict=True))
    drawn = [index for index, card in enumerate(hand.cards) if card == play.drawn][-1:]
    lit = client.local.lit if client.local else frozenset()
    return tuple(
        HandCard(
            card,
            picked=index in hand.picked,
            new=index in drawn,
            layable=outlook is not None and card in outlook.layable,
            lit=card in lit,
            group=labels.get(index) if groups else None,
        )
        for index, card in enumerate(hand.cards)
    )


def progress_note(client: Client) -> Sentence | None:
    play, outlook = client.table.play, client.latest_outlook
    if not (play and outlook):
        return None
    words = progress(play, outlook)
    return Sentence(words.text, "good" if words.urgent else "strong")
