"""A deal's public history: only what everyone at a real table would have seen."""

from msgspec import Struct, field

from bertha_core.engine.cards import Card
from bertha_core.engine.melds import Meld
from bertha_core.engine.moves import Add, Pile, Swap


class _Entry(Struct, frozen=True, tag_field="do", omit_defaults=True):
    seat: int


class TurnedUp(_Entry, frozen=True, tag="turn_up"):
    """The dealer starts the discard pile."""

    card: Card


class Drew(_Entry, frozen=True, tag="draw"):
    """The card is named only when it came from the discard pile."""

    pile: Pile = field(name="from")
    card: Card | None = None


class Laid(_Entry, frozen=True, tag="lay"):
    swaps: tuple[Swap, ...]
    melds: tuple[Meld, ...]
    adds: tuple[Add, ...]


class Discarded(_Entry, frozen=True, tag="discard"):
    card: Card


class Reshuffled(_Entry, frozen=True, tag="reshuffle"):
    """This seat's turn began with an empty stock."""


LogEntry = TurnedUp | Drew | Laid | Discarded | Reshuffled
