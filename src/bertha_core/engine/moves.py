"""What can happen in a game. A player's moves have the shape of the protocol's requests."""

from typing import Literal

from msgspec import Struct, field

from bertha_core.engine.cards import Card
from bertha_core.engine.melds import End, Meld

Pile = Literal["stock", "discard"]


class Swap(Struct, frozen=True):
    meld: int
    card: Card


class Add(Struct, frozen=True, omit_defaults=True):
    meld: int
    card: Card
    end: End | None = None


class Draw(Struct, frozen=True, tag_field="do", tag="draw"):
    pile: Pile = field(name="from")


class Lay(Struct, frozen=True, tag_field="do", tag="lay"):
    """All or nothing, in this order. New melds take the next indexes, so adds can name them."""

    swaps: tuple[Swap, ...] = ()
    melds: tuple[Meld, ...] = ()
    adds: tuple[Add, ...] = ()

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards put down in melds and adds. Each swap trades one card for another."""
        melded = (card for meld in self.melds for card in meld.cards)
        return (*melded, *(add.card for add in self.adds))


class Discard(Struct, frozen=True, tag_field="do", tag="discard"):
    card: Card


Move = Draw | Lay | Discard


class Play(Struct, frozen=True):
    """A move and the seat that made it."""

    seat: int
    move: Move


class NextDeal(Struct, frozen=True):
    """The table is ready to go on."""


class LastDeal(Struct, frozen=True):
    """The table has agreed to finish after this deal."""


Step = Play | NextDeal | LastDeal
