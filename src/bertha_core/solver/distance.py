"""How many cards a hand is short of its contract, and which would help.

Each meld has gaps, and some of them are hard: the rules let no wild card of the hand fill them.
A hand is as far away as all its gaps less its wild cards, or as its hard gaps if they are more.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, count, product
from typing import NamedTuple

from msgspec import Struct

from bertha_core.engine.cards import Card, is_wild
from bertha_core.engine.melds import MeldKind, lowest_place
from bertha_core.engine.rules import Rules
from bertha_core.solver.places import (
    CARD_AT_BIT,
    SUIT_MASKS,
    TWOS_PLACES,
    as_pool,
    bits,
    plain,
    pool_without,
    windows,
)

# A lay keeps a card to discard, so it has no longer run.
_LONGEST_RUN = 13


class Plan(Struct, frozen=True):
    """The contract's melds as far as the hand has them, with wild cards in their places."""

    away: int
    melds: tuple[tuple[MeldKind, tuple[Card, ...]], ...]


class _Aim(NamedTuple):
    """Each run's places and those of them held, and each set's rank, both longest first."""

    runs: tuple[tuple[int, int], ...]
    ranks: tuple[str, ...]


def distance(hand: Sequence[Card], contract: int, rules: Rules) -> int:
    """The fewest cards that the hand must gain to hold the contract."""
    return _Search(hand, contract, rules).nearest()[0]


def is_within(hand: Sequence[Card], contract: int, rules: Rules, away: int) -> bool:
    """Whether the distance is at most this. It is quicker than finding the distance."""
    return _Search(hand, contract, rules).within(away) is not None


def outs(
    hand: Sequence[Card], contract: int, rules: Rules, unseen: Mapping[Card, int]
) -> Counter[Card]:
    """The unseen cards that would each bring the contract one card nearer."""
    nearer = distance(hand, contract, rules) - 1
    cards = [card for card, copies in unseen.items() if copies > 0]
    kinds = {plain(card, rules) for card in cards}
    helpful = {card for card in kinds if is_within((*hand, card), contract, rules, nearer)}
    return Counter({card: unseen[card] for card in cards if plain(card, rules) in helpful})


def nearest_plan(hand: Sequence[Card], contract: int, rules: Rules) -> Plan:
    away, aim = _Search(hand, contract, rules).nearest()
    goal = rules.contract(contract)
    wilds = [card for card in hand if is_wild(card)]
    spare = [card for card in hand if not is_wild(card)]
    found: dict[tuple[MeldKind, int], list[list[Card]]] = {need: [] for need in goal.needs}
    for size, (window, held) in zip(goal.sizes("run"), aim.runs, strict=True):
        found["run", size].append(_take_run(window, held, spare, wilds, rules))
    sets = [
        (size, rank, list[Card]()) for size, rank in zip(goal.sizes("set"), aim.ranks, strict=True)
    ]
    # Sets of one rank each get the naturals that they must have before any gets more.
    for needed_only in (True, False):
        for size, rank, cards in sets:
            wanted = size - rules.most_wild(size) if needed_only else size - len(cards)
            for card in [card for card in spare if card[0] == rank][:wanted]:
                spare.remove(card)
                cards.append(card)
    for size, _, cards in sets:
        room = min(size - len(cards), rules.most_wild(size), len(wilds))
        found["set", size].append(cards + [wilds.pop() for _ in range(room)])
    return Plan(away, tuple((need[0], tuple(found[need].pop(0))) for need in goal.needs))


def _take_run(
    window: int, held: int, spare: list[Card], wilds: list[Card], rules: Rules
) -> list[Card]:
    """The run's cards in order, taken out of the spare and wild ones."""
    # Wild cards go between naturals first, where they show what the run is to be.
    inner = (1 << held.bit_length()) - (held & -held)
    places = sorted(bits(_wild_places(window & ~held, rules)), key=lambda bit: not inner & bit)
    room = rules.most_wild(window.bit_count())
    if len(places) > room:
        places.sort(key=lambda bit: not bit & TWOS_PLACES)
    places, run = places[: min(room, len(wilds))], []
    for bit in bits(window):
        if bit in places:
            run.append(wilds.pop())
        elif held & bit:
            run.append(next(card for card in spare if plain(card, rules) == CARD_AT_BIT[bit]))
            spare.remove(run[-1])
    return run


class _Search:
    """Tries places for each run in turn, and then gives the sets the best of what is left."""

    def __init__(self, hand: Sequence[Card], contract: int, rules: Rules) -> None:
        goal = rules.contract(contract)
        naturals = [card for card in hand if not is_wild(card)]
        self._rules, self._wilds = rules, len(hand) - len(naturals)
        self._runs, self._sets = goal.sizes("run"), goal.sizes("set")
        ranks: dict[str, int] = {}
        for card in naturals if self._sets else ():
            ranks[card[0]] = ranks.get(card[0], 0) + 1
        self._ranks = dict(sorted(ranks.items(), key=lambda item: -item[1]))
        self._pool = as_pool(naturals, rules) if self._runs else 0
        self._options = [self._run_options(size) for size in self._runs]
        self._set_ways = self._ways_for_sets(self._ranks)
        # The fewest gaps, and hard gaps, that the melds from each run on could have.
        ways = self._set_ways[1]
        self._least = [(min(way[0] for way in ways), min(way[1] for way in ways))]
        for options in reversed(self._options):
            gaps, hard = self._least[0]
            gaps += min(options)[0]
            self._least.insert(0, (gaps, hard + min([option[1] for option in options])))
        gaps, hard = self._least[0]
        self._at_least = max(hard, gaps - self._wilds, goal.cards - len(hand))
        self._failed: set[tuple[int, ...]] = set()

    def nearest(self) -> tuple[int, _Aim]:
        return next((away, aim) for away in count(self._at_least) if (aim := self.within(away)))

    def within(self, away: int) -> _Aim | None:
        if away < self._at_least:
            return None
        self._failed.clear()
        return self._place((), self._pool, 0, away + self._wilds, away)

    def _run_options(self, size: int) -> list[tuple[int, int, int]]:
        suits = SUIT_MASKS if self._rules.suited_runs else SUIT_MASKS[:1]
        options = []
        for suit in suits:
            options += _options_in_suit(suit, self._pool & suit, size, self._rules)
        return sorted(options) if len(self._runs) > 1 else options

    def _place(
        self, runs: tuple[tuple[int, int], ...], pool: int, start: int, gaps: int, hard: int
    ) -> _Aim | None:
        """Finish an aim that has these runs, with at most this many more gaps and hard gaps."""
        index = len(runs)
        if index == len(self._runs):
            return self._with_sets(runs, gaps, hard)
        if (state := (index, pool, start, gaps, hard)) in self._failed:
            return None
        later_gaps, later_hard = self._least[index + 1]
        # Runs of one size are tried in one order only, so those to come have as many gaps or more.
        alike = self._runs[index + 1 :].count(self._runs[index])
        other_gaps = self._least[index + 1 + alike][0]
        options = self._options[index]
        for number in range(start, len(options)):
            fewest, _, window = options[number]
            if fewest * (1 + alike) + other_gaps > gaps:
                continue
            for held, its_gaps, its_hard in self._shares(window, pool, gaps - later_gaps, index):
                if its_hard + later_hard <= hard and (
                    aim := self._place(
                        (*runs, (window, held)),
                        pool_without(pool, held),
                        number if alike else 0,
                        gaps - its_gaps,
                        hard - its_hard,
                    )
                ):
                    return aim
        self._failed.add(state)
        return None

    def _shares(
        self, window: int, pool: int, most_gaps: int, index: int
    ) -> Iterator[tuple[int, int, int]]:
        """The naturals that a run could take, with its gaps and hard gaps.

        It takes all that it can, or leaves some for a later meld that has more need of naturals.
        """
        held = window & pool
        gaps = (window ^ held).bit_count()
        if gaps > most_gaps:
            return
        hard = _hard_gaps(window, held, self._rules)
        yield held, gaps, hard
        if not self._wilds or (index == len(self._runs) - 1 and not self._sets):
            return
        for left in range(1, most_gaps - gaps + 1):
            for given in combinations(bits(held), left):
                fewer = held - sum(given)
                if (harder := _hard_gaps(window, fewer, self._rules)) < hard + left:
                    yield fewer, gaps + left, harder

    def _with_sets(self, runs: tuple[tuple[int, int], ...], gaps: int, hard: int) -> _Aim | None:
        ranks, ways = self._set_ways
        if runs and self._sets:
            left = dict(self._ranks)
            for _, held in runs:
                for bit in bits(held):
                    left[CARD_AT_BIT[bit][0]] -= 1
            ranks, ways = self._ways_for_sets(left)
        for its_gaps, its_hard, chosen in ways:
            if its_gaps <= gaps and its_hard <= hard:
                return _Aim(runs, tuple(ranks[index] for index in chosen))
        return None

    def _ways_for_sets(self, held: dict[str, int]) -> tuple[list[str], list["_SetWay"]]:
        """The commonest ranks, one for each set, and the ways to share them out."""
        sets, enough = self._sets, sum(self._sets)
        ranks = sorted(held, key=lambda rank: -min(held[rank], enough)) + [""] * len(sets)
        counts = tuple([held.get(rank, 0) for rank in ranks[: len(sets)]])
        return ranks, _set_ways(counts, sets, self._rules)


# The gaps, the hard gaps, and which rank each set takes.
_SetWay = tuple[int, int, tuple[int, ...]]


@lru_cache(maxsize=1 << 12)
def _set_ways(counts: tuple[int, ...], sizes: tuple[int, ...], rules: Rules) -> list[_SetWay]:
    """Each way to give ranks to the sets that no way before it equals. Unlike ranks come first."""
    ways: list[_SetWay] = []
    choices = product(range(len(counts)), repeat=len(sizes))
    for chosen in sorted(choices, key=lambda chosen: -len(set(chosen))):
        gaps, hard = [-held for held in counts], [-held for held in counts]
        for rank, size in zip(chosen, sizes, strict=True):
            gaps[rank] += size
            hard[rank] += size - rules.most_wild(size)
        way = sum(max(0, n) for n in gaps), sum(max(0, n) for n in hard), chosen
        if not any(other[0] <= way[0] and other[1] <= way[1] for other in ways):
            ways.append(way)
    return ways


@lru_cache(maxsize=1 << 14)
def _options_in_suit(suit: int, held: int, size: int, rules: Rules) -> list[tuple[int, int, int]]:
    """Each run's gaps, hard gaps and places: fewest gaps first, and the two's place last."""
    found = list(windows(suit, size, lowest_place(rules)))
    # Under a limit a longer run may hold more wild cards: 4 5 _ _ 8 where 4 5 _ _ may not.
    for longer in range(size + 1, _LONGEST_RUN + 1) if rules.wild_limit != "none" else ():
        for window in windows(suit, longer, lowest_place(rules)):
            ends = window & ~(window << 1 & window >> 1)
            if held & ends == ends:
                found.append(window)
    found.sort(key=lambda window: ((window & ~held).bit_count(), window & TWOS_PLACES))
    return [
        ((window & ~held).bit_count(), _hard_gaps(window, window & held, rules), window)
        for window in found
    ]


def _hard_gaps(window: int, held: int, rules: Rules) -> int:
    gaps = window ^ held
    fillable = _wild_places(gaps, rules).bit_count()
    return gaps.bit_count() - min(fillable, rules.most_wild(window.bit_count()))


def _wild_places(gaps: int, rules: Rules) -> int:
    """As many of a run's gaps as wild cards could fill at once, were there no limit on them."""
    if rules.adjacent_twos:
        return gaps
    wild = 0
    while gaps:
        place = gaps & TWOS_PLACES or gaps & -gaps
        wild |= place
        gaps &= ~(place >> 1 | place | place << 1)
    return wild
