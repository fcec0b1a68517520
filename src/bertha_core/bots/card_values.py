"""What each card is worth to the expert, and so which to take and which to throw."""

from functools import cached_property
from math import exp

from msgspec.structs import replace

from bertha_core.bots import normal
from bertha_core.bots.memory import Memory
from bertha_core.bots.rivals import (
    chance_wanted,
    gaps_to_table,
    meld_outs,
    swap_cards,
    threats,
    turns_left,
)
from bertha_core.bots.rollouts import Rollouts, after_stock_draw, arrivals
from bertha_core.bots.style import STYLE, Style
from bertha_core.engine.cards import SUITS, Card, is_two, points
from bertha_core.engine.laying import Position, without
from bertha_core.engine.view import View
from bertha_core.solver import best_lay, nearest_plan

# The fit of a card from the stock, on average.
_USUAL_FIT = 0.4


class CardValues:
    """One hand, with a two in place of each card that could be swapped for one."""

    def __init__(self, view: View, position: Position, style: Style = STYLE) -> None:
        self._view, self._style, self._cards = view, style, position.hand
        self._swaps = swap_cards(view, position.seat)
        swaps, hand = self._swaps.copy(), list(position.hand)
        for index, card in enumerate(hand):
            if swaps[card] > 0 and not position.down:
                hand[index] = Card("2c")
                # The two in a set is won once, by whichever suit.
                swaps.subtract([each for each in swaps if each[0] == card[0]])
        self._position = replace(position, hand=tuple(hand))
        self._memory, self._turns = Memory(view), turns_left(view)
        self._gaps = gaps_to_table(view, position.seat)

    def beats_the_stock(self) -> bool:
        """Whether the hand's last card is worth more than an unseen one, to a player not down."""
        position, (*hand, top) = self._position, self._position.hand
        if is_two(top):
            return True
        coming = arrivals(self._memory.unseen, self._turns)
        futures = Rollouts(position, coming, self._swaps)
        now = futures.chance(hand)
        gain = futures.chance(position.hand) - now
        if not now and not gain:
            return normal.helps(replace(position, hand=tuple(hand)), top)
        if top in self._loose:
            gain += self._style.fitting * now * (self._fit(top) - _USUAL_FIT)
        if gain <= 0:
            return False
        return gain > Rollouts(position, after_stock_draw(coming), self._swaps).chance(hand) - now

    def discards(self) -> list[Card]:
        """The cards worth throwing, the best first."""
        position, style = self._position, self._style
        cards = list(dict.fromkeys(card for card in position.hand if not is_two(card)))
        if len(cards) < 2:
            return cards or [min(self._cards, key=points)]
        if position.down:
            chances = dict.fromkeys(cards, 1.0)
        elif style.futures:
            futures = Rollouts(position, arrivals(self._memory.unseen, self._turns), self._swaps)
            chances = {card: futures.chance(without(position.hand, card)) for card in cards}
        else:
            chances = {card: 0.6 * (card in self._loose) for card in cards}
        chance = max(chances.values())
        risks = self._risks(cards, chance)
        # Until the end is near, there will be later turns on which to throw the high cards.
        a_point = style.shedding / (1 if position.down else 1 + self._turns)
        if position.rules.winner == "lowest":
            a_point *= 8

        def worth_of_throwing(card: Card) -> float:
            fit = chance * self._fit(card)
            shed = a_point * points(card) * max(0, 1 - fit)
            return chances[card] - risks[card] - style.fitting * fit + shed

        return sorted(cards, key=worth_of_throwing, reverse=True)

    @cached_property
    def _loose(self) -> tuple[Card, ...]:
        return normal.loose_cards(self._position)

    @cached_property
    def _in_spare_melds(self) -> tuple[Card, ...]:
        """Loose cards that already make a meld, or would join a set of the contract."""
        position = self._position
        if position.down:
            return ()
        plan = nearest_plan(position.hand, position.contract, position.rules)
        ranks = {cards[0][0] for kind, cards in plan.melds if kind == "set" and cards}
        lay = best_lay(replace(position, hand=self._loose, down=True, melds=()), keep=0)
        return (*(lay.cards if lay else ()), *(card for card in self._loose if card[0] in ranks))

    def _fit(self, card: Card) -> float:
        """Roughly, how many more cards will be laid in time for having this one."""
        position, unseen, gaps = self._position, self._memory.unseen, self._gaps.get(card)
        if gaps == () or card not in self._loose:
            return 1.0
        if card in self._in_spare_melds:
            return 1.5
        outs = 0.0
        if gaps:
            twos = sum(unseen[Card("2" + suit)] for suit in SUITS)
            # Anyone who is down may fill the gap.
            outs = (twos + 3 * (unseen[gaps[-1]] if gaps[-1] else 1)) / len(gaps) ** 3
        # With fewer cards, no new meld would leave a discard.
        if len(position.hand) > 3:
            outs += meld_outs(card, without(self._loose, card), unseen)
        if position.rules.add_to == "any":
            to_come = sum(not seat.down for seat in self._view.seats) - (not position.down)
            outs += 0.25 * to_come * sum(unseen[Card(card[0] + suit)] for suit in SUITS)
        return 1 - exp(-outs / 28)

    def _risks(self, cards: list[Card], chance: float) -> dict[Card, float]:
        """What each card would cost in the next player's hands."""
        view, memory = self._view, self._memory
        seat = (self._position.seat + 1) % len(view.seats)
        swaps, rival = swap_cards(view, seat), view.seats[seat]
        if not rival.down:
            cost = self._style.feeding * (0.3 + 2 * threats(view)[seat])
            return {
                c: cost * (1 if c in swaps else chance_wanted(view, memory, seat, c)) for c in cards
            }
        # A deal that ends sooner hurts most whoever is about to go down.
        cost = self._style.dumping * (0.3 if self._position.down else chance + 0.2)
        cost *= 1 + 3 / rival.cards**2
        gaps = gaps_to_table(view, seat)
        return {card: cost * (card in swaps or gaps.get(card) == ()) for card in cards}
