"""A hand's chance of making its contract within some turns, from thousands of rollouts at once.

A future says which unseen cards reach the player. A set of futures is the bits of an integer, so
one `&` or `|` asks a question of them all. A future lets the player keep every card that comes,
so these chances run high; the networks correct them.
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

# How many turns a future lasts. Each horizon has a block of futures to itself.
HORIZONS = (1, 3, 5, 9)
FUTURES_EACH = 1536
_BLOCKS = [((1 << FUTURES_EACH) - 1) << FUTURES_EACH * index for index in range(len(HORIZONS))]
_ALL = sum(_BLOCKS)
# Odds are whole numbers out of 2 ** _ODDS_BITS.
_ODDS_BITS = 10
# A run with this many more gaps than the fullest is not worth following.
_EXTRA_GAPS = 2
_EXTRA_TWOS = 2
_SET_RANKS = RANKS.replace("2", "")

Arrivals = dict[Card, tuple[int, ...]]


def arrivals(unseen: Mapping[Card, int], each_turn: Mapping[Card, float]) -> Arrivals:
    """For each copy of each unseen card, the futures in which it comes."""
    return {
        card: _coming(card, round(each_turn[card] * 2**_ODDS_BITS))[:copies]
        for card, copies in unseen.items()
        if copies > 0
    }


@lru_cache(maxsize=1 << 12)
def _coming(card: Card, odds: int) -> tuple[int, ...]:
    """The futures that bring each copy of the card. Better odds only ever add to them."""
    copies = []
    for digits in _random_digits(card):
        comes = 0
        for turns, block in zip(HORIZONS, _BLOCKS, strict=True):
            bound, under = min(odds * turns, 2**_ODDS_BITS - 1), 0
            for place, digit in enumerate(digits):
                under = under | digit if bound >> place & 1 else under & digit
            comes |= under & block
        copies.append(comes)
    return tuple(copies)


@cache
def _random_digits(card: Card) -> list[list[int]]:
    """A fixed random number for each copy of the card in each future, one binary digit a row."""
    random = Random(card)
    return [[random.getrandbits(_ALL.bit_length()) for _ in range(_ODDS_BITS)] for _ in range(2)]


class Rollouts:
    """Chances for hands that hold this many twos, all measured on the same futures.

    Lists of futures here are indexed by the number of twos that may be spent.
    """

    def __init__(
        self, position: Position, twos: int, coming: Arrivals, wild: Collection[Card]
    ) -> None:
        self._rules, self._coming = position.rules, coming
        needs = CONTRACTS[position.contract].needs
        self._sets = [size for kind, size in needs if kind == "set"]
        self._run = sum(size for kind, size in needs if kind == "run")
        self._spend = range(twos + _EXTRA_TWOS + 1)
        wild_copies = [each for card in wild for each in coming.get(card, ())]
        self._twos = [_ALL] * twos + _at_least(wild_copies, _EXTRA_TWOS)
        self._ranks: dict[str, list[int]] = {}
        self._known_hands: dict[tuple[Card, ...], tuple[float, ...]] = {}
        self._known_sets: dict[tuple[int, ...], list[int]] = {}
        self._known_runs: dict[tuple[str, int, int], list[int]] = {}

    def chances(self, hand: tuple[Card, ...]) -> tuple[float, ...]:
        """For each of HORIZONS, the share of futures in which the hand makes its contract."""
        if hand not in self._known_hands:
            made = self._made(hand)
            shares = tuple((made & block).bit_count() / FUTURES_EACH for block in _BLOCKS)
            self._known_hands[hand] = shares
        return self._known_hands[hand]

    def _made(self, hand: Sequence[Card]) -> int:
        counts = dict.fromkeys(_SET_RANKS, 0)
        for card in hand:
            if not is_two(card):
                counts[card[0]] += 1
        if not self._run:
            return self._two_sets(counts)
        suits, made = suit_masks(hand), 0
        # Only a card with a mate is much missed by the set when the run takes it.
        mated = [card for card in set(hand) if counts.get(card[0], 0) > 1] if self._sets else []
        for suit, window in self._worth_following(suits):
            rest = self._twos
            if self._sets:
                left = dict(counts)
                for card in mated:
                    if card[1] == suit and PLACE_BITS[card] & window:
                        left[card[0]] -= 1
                rest = self._set_besides(tuple(left.values()))
            runs = self._runs(suit, window, suits[suit] & window)
            for run, other in zip(runs, rest, strict=True):
                if run:
                    made |= run & other
        return made

    def _worth_following(self, suits: dict[str, int]) -> list[tuple[str, int]]:
        found = [
            ((mask & window).bit_count(), suit, window)
            for suit, mask in suits.items()
            for window in windows(self._run, lowest_place(self._rules))
        ]
        most = max(found)[0]
        fewest = max(most - _EXTRA_GAPS, min(2, most))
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
