"""A hand's chance of making its contract, from thousands of rollouts played at once.

A future says which unseen cards reach the player before the deal ends. A set of futures is the
bits of an integer, so one `&` or `|` asks a question of them all. A future lets the player keep
every card that comes, so the chance is for comparing hands, and a little high in itself.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from random import Random

from bertha_core.engine.cards import RANKS, SUITS, Card, is_two
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import lowest_place
from bertha_core.solver.distance import PLACE_BITS, suit_masks, windows
from bertha_core.solver.pieces import NATURAL_AT

_COUNT = 4096
_ALL = (1 << _COUNT) - 1
# Nobody knows when a deal will end, so futures take turns at being short and long.
_LENGTHS = (0.3, 0.7, 1.2, 1.8)
# What the look at a discard is worth, beside a card from the stock.
_FROM_PILE = 0.4
# Odds are whole numbers out of 2 ** _ODDS_BITS.
_ODDS_BITS = 9
# A run with this many more gaps than the fullest is not worth following.
_EXTRA_GAPS = 2
_EXTRA_TWOS = 2
_SET_RANKS = RANKS.replace("2", "")

Arrivals = dict[Card, list[int]]


def arrivals(unseen: Mapping[Card, int], turns: float) -> Arrivals:
    """For each unseen card, the futures in which it comes.

    A turn brings one card from the stock and a look at a discard, and nobody throws a two.
    """
    odds = turns * 2**_ODDS_BITS / max(1, sum(unseen.values()))
    for_twos, for_others = round(odds), round(odds * (1 + _FROM_PILE))
    return {
        card: list(_coming(card, for_twos if is_two(card) else for_others)[:copies])
        for card, copies in unseen.items()
        if copies > 0
    }


def after_stock_draw(coming: Arrivals) -> Arrivals:
    """The same futures with one more card in each, shared evenly among the unseen ones."""
    total = sum(map(len, coming.values()))
    drawn, dealt = {}, 0
    for card, copies in coming.items():
        drawn[card] = [futures | _share(dealt + copy, total) for copy, futures in enumerate(copies)]
        dealt += len(copies)
    return drawn


@lru_cache(maxsize=1 << 13)
def _share(index: int, total: int) -> int:
    return (1 << _COUNT * (index + 1) // total) - (1 << _COUNT * index // total)


@lru_cache(maxsize=1 << 13)
def _coming(card: Card, odds: int) -> tuple[int, ...]:
    """The futures that bring each copy of the card. Better odds only ever add to them."""
    copies = []
    for digits in _random_digits(card):
        comes = 0
        for index, length in enumerate(_LENGTHS):
            bound, under = min(round(odds * length), 2**_ODDS_BITS - 1), 0
            for place, digit in enumerate(digits):
                under = under | digit if bound >> place & 1 else under & digit
            comes |= under & _ALL // (2 ** len(_LENGTHS) - 1) << index
        copies.append(comes)
    return tuple(copies)


@cache
def _random_digits(card: Card) -> list[list[int]]:
    """A fixed random number for each copy of the card in each future, one binary digit a row."""
    random = Random(card)
    return [[random.getrandbits(_COUNT) for _ in range(_ODDS_BITS)] for _ in range(2)]


class Rollouts:
    """Chances for hands near the position's own, all measured on the same futures.

    Lists of futures here are indexed by the number of twos that may be spent.
    """

    def __init__(self, position: Position, coming: Arrivals, swaps: Collection[Card]) -> None:
        self._rules, self._coming = position.rules, coming
        needs = CONTRACTS[position.contract].needs
        self._sets = [size for kind, size in needs if kind == "set"]
        self._run = sum(size for kind, size in needs if kind == "run")
        held = sum(map(is_two, position.hand))
        self._spend = range(held + _EXTRA_TWOS + 1)
        wild = [each for card in coming if is_two(card) or card in swaps for each in coming[card]]
        self._twos = [_ALL] * held + _at_least(wild, _EXTRA_TWOS)
        self._ranks: dict[str, list[int]] = {}
        self._known_sets: dict[tuple[int, ...], list[int]] = {}
        self._known_runs: dict[tuple[str, int, int], list[int]] = {}
        self._windows = self._worth_following(position.hand) if self._run else []

    def chance(self, hand: Sequence[Card]) -> float:
        """The share of futures in which the hand's naturals and the position's twos go down."""
        counts = dict.fromkeys(_SET_RANKS, 0)
        for card in hand:
            if not is_two(card):
                counts[card[0]] += 1
        if not self._run:
            return self._two_sets(counts).bit_count() / _COUNT
        suits, made = suit_masks(hand), 0
        # Only a card with a mate is much missed by the set when the run takes it.
        mated = [card for card in set(hand) if counts.get(card[0], 0) > 1] if self._sets else []
        for suit, window in self._windows:
            rest = self._twos
            if self._sets:
                left = dict(counts)
                for card in mated:
                    if card[1] == suit and PLACE_BITS[card] & window:
                        left[card[0]] -= 1
                rest = self._set_besides(tuple(left.values()))
            for run, other in zip(
                self._runs(suit, window, suits[suit] & window), rest, strict=True
            ):
                if run:
                    made |= run & other
        return made.bit_count() / _COUNT

    def _worth_following(self, hand: Sequence[Card]) -> list[tuple[str, int]]:
        found = [
            ((mask & window).bit_count(), suit, window)
            for suit, mask in suit_masks(hand).items()
            for window in windows(self._run, lowest_place(self._rules))
        ]
        fewest = max(max(found)[0] - _EXTRA_GAPS, min(2, max(found)[0]))
        return [(suit, window) for held, suit, window in found if held >= fewest]

    def _runs(self, suit: str, window: int, held: int) -> list[int]:
        if known := self._known_runs.get((suit, window, held)):
            return known
        made = after_natural = [_ALL] * len(self._spend)
        for place in range((window & -window).bit_length() - 1, window.bit_length()):
            if held >> place & 1:
                after_natural = made
                continue
            card = NATURAL_AT[suit][place]
            copies = self._coming.get(card) if card else None
            comes = copies[0] | copies[-1] if copies else 0
            before_two = made if self._rules.adjacent_twos else after_natural
            after_natural = [futures & comes for futures in made]
            made = [after_natural[0], *map(int.__or__, after_natural[1:], before_two)]
        self._known_runs[suit, window, held] = made
        return made

    def _of_rank(self, rank: str, wanted: int) -> int:
        """The futures that bring at least this many cards of the rank."""
        if wanted <= 0:
            return _ALL
        if rank not in self._ranks:
            cards = [each for suit in SUITS for each in self._coming.get(Card(rank + suit), ())]
            self._ranks[rank] = _at_least(cards, 3)
        return self._ranks[rank][wanted] if wanted <= 3 else 0

    def _set_besides(self, counts: tuple[int, ...]) -> list[int]:
        """The futures that make the set, by the number of twos that the run spends."""
        if known := self._known_sets.get(counts):
            return known
        size, rest = self._sets[0], [0] * len(self._spend)
        fewest = max(1, max(counts) - _EXTRA_GAPS)
        ranks = [(r, held) for r, held in zip(_SET_RANKS, counts, strict=True) if held >= fewest]
        for twos in self._spend[:size]:
            made = 0
            for rank, held in ranks:
                made |= self._of_rank(rank, size - twos - held)
            for spent, enough in enumerate(self._twos[twos:]):
                rest[spent] |= made & enough
            if made == _ALL:
                break
        self._known_sets[counts] = rest
        return rest

    def _two_sets(self, counts: dict[str, int]) -> int:
        size, spend = self._sets[0], self._spend
        one, both = [0] * len(spend), [0] * len(spend)
        for rank, held in counts.items():
            if not held:
                continue
            this = [self._of_rank(rank, size - twos - held) for twos in spend[:size]]
            for twos, made in enumerate(this):
                for others in spend[: len(spend) - twos]:
                    both[twos + others] |= made & one[others]
            for twos, made in enumerate(this):
                one[twos] |= made
            if held >= size:
                for twos in spend:
                    both[twos] |= self._of_rank(rank, 2 * size - twos - held)
        made = 0
        for sets, enough in zip(both, self._twos, strict=True):
            made |= sets & enough
        return made


def _at_least(cards: list[int], most: int) -> list[int]:
    """The futures that bring at least none of the cards, at least one, and so on."""
    futures = [_ALL] + [0] * most
    for comes in cards:
        for count in range(most, 0, -1):
            futures[count] |= futures[count - 1] & comes
    return futures
