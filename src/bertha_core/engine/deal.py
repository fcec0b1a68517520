"""One deal: the cards, where they are, and whose turn it is."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.engine.cards import Card
from bertha_core.engine.laying import Position, after_lay, without
from bertha_core.engine.log import Discarded, Drew, Laid, LogEntry, Reshuffled, TurnedUp
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Lay, Pile
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler

TURN_LIMIT = 40

_T = TypeVar("_T")


class Deal(Struct, frozen=True):
    """The top of the stock is its first card; the top of the discard pile is its last.

    `draws` holds the card drawn on each turn so far.
    """

    number: int
    dealer: int
    contracts: tuple[int, ...]
    hands: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    discards: tuple[Card, ...]
    log: tuple[LogEntry, ...]
    melds: tuple[TableMeld, ...] = ()
    turns: int = 0
    draws: tuple[Card, ...] = ()
    reshuffles: int = 0

    @property
    def seats(self) -> int:
        return len(self.hands)

    @property
    def turn(self) -> int:
        return (self.dealer + 1 + self.turns) % self.seats

    @property
    def has_drawn(self) -> bool:
        return len(self.draws) > self.turns

    @property
    def is_over(self) -> bool:
        return () in self.hands or self.turns >= TURN_LIMIT * self.seats

    def draws_of(self, seat: int) -> tuple[Card, ...]:
        return self.draws[(seat - self.dealer - 1) % self.seats :: self.seats]

    def is_down(self, seat: int) -> bool:
        return any(meld.owner == seat for meld in self.melds)


def dealt(
    deck: Sequence[Card],
    number: int,
    dealer: int,
    contracts: tuple[int, ...],
    rules: Rules = Rules(),
) -> Deal:
    """A hand off the top for each seat, seat 0 first, and the next card turned up."""
    size = rules.hand_size
    hands = tuple(tuple(deck[seat * size : (seat + 1) * size]) for seat in range(len(contracts)))
    turned, *stock = deck[len(hands) * size :]
    return Deal(
        number, dealer, contracts, hands, tuple(stock), (turned,), (TurnedUp(dealer, turned),)
    )


def draw(deal: Deal, pile: Pile) -> Deal:
    seat = deal.turn
    if pile == "stock":
        card, entry = deal.stock[0], Drew(seat, pile)
        deal = replace(deal, stock=deal.stock[1:])
    else:
        card, entry = deal.discards[-1], Drew(seat, pile, deal.discards[-1])
        deal = replace(deal, discards=deal.discards[:-1])
    hands = with_item(deal.hands, seat, (*deal.hands[seat], card))
    return replace(deal, hands=hands, draws=(*deal.draws, card), log=(*deal.log, entry))


def lay(deal: Deal, move: Lay, rules: Rules) -> Deal:
    seat = deal.turn
    before = Position(
        hand=deal.hands[seat],
        contract=deal.contracts[seat],
        rules=rules,
        seat=seat,
        down=deal.is_down(seat),
        melds=deal.melds,
        first_turn=deal.turns < deal.seats,
    )
    after = after_lay(before, move)
    return replace(
        deal,
        hands=with_item(deal.hands, seat, after.hand),
        melds=after.melds,
        log=(*deal.log, Laid(seat, move.swaps, move.melds, move.adds)),
    )


def discard(deal: Deal, card: Card, shuffler: Shuffler) -> Deal:
    seat = deal.turn
    deal = replace(
        deal,
        hands=with_item(deal.hands, seat, without(deal.hands[seat], card)),
        discards=(*deal.discards, card),
        log=(*deal.log, Discarded(seat, card)),
        turns=deal.turns + 1,
    )
    if deal.stock or deal.is_over:
        return deal
    return replace(
        deal,
        stock=shuffler.shuffled(deal.discards[:-1], deal.number, deal.reshuffles + 1),
        discards=(card,),
        log=(*deal.log, Reshuffled(deal.turn)),
        reshuffles=deal.reshuffles + 1,
    )


def with_item(items: tuple[_T, ...], index: int, item: _T) -> tuple[_T, ...]:
    return (*items[:index], item, *items[index + 1 :])
