"""A hand's chance of making its contract within some turns, from thousands of rollouts at once.

A future says which unseen cards reach the player. A set of futures is the bits of an integer, so
one `&` or `|` asks a question of them all. A future lets the player keep every card that comes,
so these chances run high; the networks correct them.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations
from operator import or_
from random import Random

from bertha_core.engine.cards import RANKS, SUITS, Card, is_wild
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import lowest_place
from bertha_core.solver.places import CARD_AT_BIT, SUIT_MASKS, as_pool, bits, pool_without, windows

# How many turns a future lasts. Each horizon has a block of futures to itself.
HORIZONS = (1, 3, 5, 9)
FUTURES_EACH = 1536
_BLOCKS = [((1 << FUTURES_EACH) - 1) << FUTURES_EACH * index for index in range(len(HORIZONS))]
_ALL = sum(_BLOCKS)
# Odds are whole numbers out of 2 ** _ODDS_BITS.
_ODDS_BITS = 10
# A run with this many more gaps than the fullest is not worth following.
_EXTRA_GAPS = 2
_EXTRA_WILDS = 2
# How many places are followed for each run, by the number of runs in the contract.
_MOST_FOLLOWED = {1: None, 2: 12, 3: 7, 4: 5}
_SET_RANKS = RANKS.replace("2", "")
_RANK_AT_BIT = {bit: _SET_RANKS.find(card[0]) for bit, card in CARD_AT_BIT.items()}

Arrivals = dict[Card, tuple[int, ...]]


def arrivals(unseen: Mapping[Card, int], each_turn: Mapping[Card, float]) -> Arrivals:
    """For each copy of each unseen card, the futures in which it comes."""
    return {
        card: tuple(
            [_coming(card, copy, round(each_turn[card] * 2**_ODDS_BITS)) for copy in range(copies)]
        )
        for card, copies in unseen.items()
        if copies > 0
    }


@lru_cache(maxsize=1 << 13)
def _coming(card: Card, copy: int, odds: int) -> int:
    """The futures that bring this copy of the card. Better odds only ever add to them."""
    comes = 0
    for turns, block in zip(HORIZONS, _BLOCKS, strict=True):
        bound, under = min(odds * turns, 2**_ODDS_BITS - 1), 0
        for place, digit in enumerate(_random_digits(card, copy)):
            under = under | digit if bound >> place & 1 else under & digit
        comes |= under & block
    return comes


@cache
def _random_digits(card: Card, copy: int) -> list[int]:
    """A fixed random number for this copy of the card in each future, one binary digit a row."""
    random = Random(card)
    rows = [random.getrandbits(_ALL.bit_length()) for _ in range(_ODDS_BITS * (copy + 1))]
    return rows[-_ODDS_BITS:]


class Rollouts:
    """Chances for hands that hold this many wild cards, all measured on the same futures.

    A meld's list of futures is indexed by the number of wild cards that it may spend. A list for
    "the rest" of the contract is indexed by the number that earlier melds have spent.
    """

    def __init__(
        self, position: Position, wilds: int, coming: Arrivals, wild: Collection[Card]
    ) -> None:
        self._rules, self._coming = position.rules, coming
        self._sets, self._runs = position.goal.sizes("set"), position.goal.sizes("run")
        wild_copies = [each for card in wild for each in coming.get(card, ())]
        self._enough_wilds = [_ALL] * wilds + _at_least(wild_copies, _EXTRA_WILDS)
        self._ranks: dict[str, list[int]] = {}
        self._known_hands: dict[tuple[Card, ...], tuple[float, ...]] = {}
        self._known_rests: dict[tuple[int, int, tuple[int, ...]], list[int]] = {}
        self._known_runs: dict[tuple[int, int], list[int]] = {}

    def chances(self, hand: tuple[Card, ...]) -> tuple[float, ...]:
        """For each of HORIZONS, the share of futures in which the hand makes its contract."""
        if hand not in self._known_hands:
            made = self._made(hand)
            shares = tuple((made & block).bit_count() / FUTURES_EACH for block in _BLOCKS)
            self._known_hands[hand] = shares
        return self._known_hands[hand]

    def _made(self, hand: Sequence[Card]) -> int:
        counts = dict.fromkeys(_SET_RANKS if self._sets else "", 0)
        for card in hand if self._sets else ():
            if not is_wild(card):
                counts[card[0]] += 1
        return self._rest(0, as_pool(hand, self._rules), tuple(counts.values()))[0]

    def _rest(self, index: int, pool: int, counts: tuple[int, ...]) -> list[int]:
        """The futures that make the runs from this one on, and then the sets."""
        key = index, pool if index < len(self._runs) else 0, counts
        if known := self._known_rests.get(key):
            return known
        if index == len(self._runs):
            made = self._all_sets(counts)
        else:
            # Nothing has been spent before the first run.
            made = [0] * (len(self._enough_wilds) if index else 1)
            for window in self._worth_following(pool, self._runs[index]):
                held, left = pool & window, list(counts)
                # Only a card with a mate is much missed by a set when a run takes it.
                for bit in bits(held) if counts else ():
                    if left[rank := _RANK_AT_BIT[bit]] > 1:
                        left[rank] -= 1
                after = pool_without(pool, held) if index + 1 < len(self._runs) else 0
                _add_both(made, self._run(window, held), self._rest(index + 1, after, tuple(left)))
        self._known_rests[key] = made
        return made

    def _worth_following(self, pool: int, size: int) -> list[int]:
        found, lowest = [], lowest_place(self._rules)
        for suit in SUIT_MASKS:
            found += _fullness(suit, pool & suit, size, lowest)
        found.sort(reverse=True)
        most = found[0][0]
        fewest = max(most - _EXTRA_GAPS, min(2, most))
        followed = found[: _MOST_FOLLOWED[len(self._runs)]]
        return [window for held, window in followed if held >= fewest]

    def _run(self, window: int, held: int) -> list[int]:
        if known := self._known_runs.get((window, held)):
            return known
        most = min(len(self._enough_wilds) - 1, self._rules.most_wild(window.bit_count()))
        made = after_natural = [_ALL] * (min(most, (window ^ held).bit_count()) + 1)
        for bit in bits(window):
            if held & bit:
                after_natural = made
                continue
            card = CARD_AT_BIT[bit]
            comes = 0 if is_wild(card) else reduce(or_, self._coming.get(card, ()), 0)
            before_wild = made if self._rules.adjacent_twos else after_natural
            after_natural = [futures & comes for futures in made]
            made = [after_natural[0], *map(or_, after_natural[1:], before_wild)]
        self._known_runs[window, held] = made
        return made

    def _all_sets(self, counts: tuple[int, ...]) -> list[int]:
        """Rank by rank, it keeps the futures for each list of sets that is still wanted."""
        wanted = {self._sets: self._enough_wilds}
        if self._sets:
            fewest = max(1, sorted(counts)[-len(self._sets)] - _EXTRA_GAPS)
            for rank, held in zip(_SET_RANKS, counts, strict=True):
                if held >= fewest:
                    wanted = self._with_rank(wanted, rank, held)
        return wanted.get((), [0])

    def _with_rank(
        self, wanted: dict[tuple[int, ...], list[int]], rank: str, held: int
    ) -> dict[tuple[int, ...], list[int]]:
        after = {sizes: list(futures) for sizes, futures in wanted.items()}
        for sizes, futures in wanted.items():
            for taken, others in _splits(sizes, held):
                most = min(len(futures) - 1, sum(map(self._rules.most_wild, taken)))
                short = sum(taken) - held
                sets = [self._of_rank(rank, short - n) for n in range(max(0, min(most, short)) + 1)]
                _add_both(after.setdefault(others, [0] * len(futures)), sets, futures)
        return after

    def _of_rank(self, rank: str, wanted: int) -> int:
        """The futures that bring at least this many cards of the rank."""
        if wanted <= 0:
            return _ALL
        if rank not in self._ranks:
            cards = [each for suit in SUITS for each in self._coming.get(Card(rank + suit), ())]
            self._ranks[rank] = _at_least(cards, 3)
        return self._ranks[rank][wanted] if wanted <= 3 else 0


@lru_cache(maxsize=1 << 13)
def _fullness(suit: int, held: int, size: int, lowest: int) -> list[tuple[int, int]]:
    """How many cards the hand has of each run of this suit, with the run's places."""
    return [((held & window).bit_count(), window) for window in windows(suit, size, lowest)]


def _add_both(made: list[int], meld: list[int], rest: list[int]) -> None:
    """Add to `made` the futures that make both the meld and the rest."""
    for spends, futures in enumerate(meld):
        if futures:
            for spent, others in enumerate(rest[spends : spends + len(made)]):
                if not others:
                    break
                made[spent] |= futures & others


@cache
def _splits(sizes: tuple[int, ...], held: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """The sets that one rank might give, with the others. It must hold all but one in full."""
    found = {}
    for count in range(1, len(sizes) + 1):
        for taken in combinations(sizes, count):
            others = list(sizes)
            for size in taken:
                others.remove(size)
            if sum(taken[1:]) <= held:
                found[taken] = tuple(others)
    return list(found.items())


def _at_least(cards: list[int], most: int) -> list[int]:
    """The futures that bring at least none of the cards, at least one, and so on."""
    futures = [_ALL] + [0] * most
    for comes in cards:
        for count in range(most, 0, -1):
            futures[count] |= futures[count - 1] & comes
    return futures
