"""The solver beside an OR-Tools CP-SAT model of the same problem.

Both get the same positions in one run. It exits with 1 if they ever disagree.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from statistics import median
from time import process_time
from typing import Any, TypeVar

from ortools.sat.python import cp_model

from bertha_core.engine.cards import SUITS, Card, is_wild
from bertha_core.engine.laying import Position
from bertha_core.engine.melds import HIGH_ACE, card_at, lowest_place
from bertha_core.engine.rules import PRESETS
from bertha_core.solver import best_lay
from tests.engine.playing import DECK
from tests.solver.brute_force import outcome
from tests.solver.hands import any_rules, at_a_table, close_knit, hard_positions

# More than any hand's points, so that cards come first.
A_CARD = 1000

_T = TypeVar("_T")
# A CP-SAT variable or sum, or a plain number where there is no choice to make.
Term = Any


class Model:
    """A variable for each meld that the hand has enough cards for, and for each card in it."""

    def __init__(self, position: Position) -> None:
        self.position, self.rules = position, position.rules
        self.model = cp_model.CpModel()
        self.held = Counter(card for card in position.hand if not is_wild(card))
        self.uses: dict[Card, list[Term]] = defaultdict(list)
        self.twos: list[Term] = []
        self.melds: list[tuple[str, int, Term]] = []
        self.swaps: dict[tuple[int, int], Term] = {}
        self._swaps()
        held_twos = len(position.hand) - self.held.total()
        self.most_twos = held_twos + len(self.swaps)
        self._sets()
        self._runs()
        self._adds()
        for card, uses in self.uses.items():
            self.model.add(sum(uses) <= self.held[card])
        net_twos = sum(self.twos) - sum(self.swaps.values())
        self.model.add(net_twos >= 0)
        self.model.add(net_twos <= held_twos)
        self.laid = sum(map(sum, self.uses.values())) + net_twos
        self.model.add(self.laid <= len(position.hand) - position.must_keep)
        needs = Counter(() if position.down else position.goal.needs)
        for (kind, size), count in needs.items():
            self.model.add(sum(on for k, n, on in self.melds if k == kind and n >= size) >= count)
        shed = (
            sum(self.position.rules.cost(card) * sum(uses) for card, uses in self.uses.items())
            + 30 * net_twos
        )
        self.model.maximize(A_CARD * self.laid + shed)

    def solve(self) -> tuple[int, int]:
        """The most cards that can be laid, and the most points with so many."""
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        status = solver.solve(self.model)
        if status == cp_model.INFEASIBLE:
            return 0, 0
        assert status == cp_model.OPTIMAL
        return divmod(round(float(solver.objective_value)), A_CARD)

    def _natural(self, card: Card, most: int = 1) -> Term:
        if card not in self.held:
            return 0
        self.uses[card].append(self.model.new_int_var(0, min(most, self.held[card]), ""))
        return self.uses[card][-1]

    def _wild(self, most: int = 1) -> Term:
        if not self.most_twos:
            return 0
        self.twos.append(self.model.new_int_var(0, most, ""))
        return self.twos[-1]

    def _of_rank(self, rank: str, most: int) -> list[Term]:
        return [self._natural(card, most) for card in self.held if card[0] == rank]

    def _swaps(self) -> None:
        for number, meld in enumerate(self.position.melds if self.rules.swap_twos else ()):
            for index, card in enumerate(meld.cards):
                if is_wild(card) and meld.owner != self.position.seat:
                    if meld.kind == "set":
                        given = sum(self._of_rank(meld.natural[0], 1))
                    else:
                        given = self._natural(meld.stands_for(index))
                    if not isinstance(given, int):
                        self.model.add(given <= 1)
                        self.swaps[number, index] = given

    def _sets(self) -> None:
        """Two sets of a rank are all that a contract can need; a third could join one of them."""
        needs = self.position.goal.needs
        sizes = {3} | {size for kind, size in needs if kind == "set"}
        for rank, count in Counter(card[0] for card in self.held.elements()).items():
            for size in sizes:
                for _ in range(min(2, count, (count + self.most_twos) // size)):
                    on = self.model.new_bool_var("")
                    naturals = sum(self._of_rank(rank, 2))
                    cards = naturals + self._wild(self.most_twos)
                    self.model.add(naturals >= on)
                    self.model.add(cards >= size * on)
                    self.model.add(cards <= HIGH_ACE * on)
                    self.melds.append(("set", size, on))

    def _runs(self) -> None:
        for suit in SUITS:
            for start in range(lowest_place(self.rules), HIGH_ACE - 1):
                for stop in range(start + 3, HIGH_ACE + 2):
                    cards = [card_at(place, suit) for place in range(start, stop)]
                    held = sum(self.held[card] for card in cards)
                    gaps = sum(card not in self.held for card in cards)
                    if gaps <= self.most_twos:
                        for _ in range(min(2, held, (held + self.most_twos) // len(cards))):
                            self._run(cards)

    def _run(self, cards: Sequence[Card]) -> None:
        on, wilds = self.model.new_bool_var(""), [self._wild() for _ in cards]
        for card, wild in zip(cards, wilds, strict=True):
            self.model.add(self._natural(card) + wild == on)
        self.model.add(sum(wilds) <= len(cards) - 1)
        self._apart(wilds)
        self.melds.append(("run", len(cards), on))

    def _apart(self, wilds: Sequence[Term]) -> None:
        for one, other in () if self.rules.adjacent_twos else pairwise(wilds):
            self.model.add(one + other <= 1)

    def _adds(self) -> None:
        for number, meld in enumerate(self.position.melds):
            if self.rules.add_to == "own" and meld.owner != self.position.seat:
                continue
            if meld.kind == "set":
                self._of_rank(meld.natural[0], 2)
                self._wild(self.most_twos)
                continue
            below = range(meld.places[0] - 1, lowest_place(self.rules) - 1, -1)
            above = range(meld.places[-1] + 1, HIGH_ACE + 1)
            for index, places in ((0, below), (len(meld.cards) - 1, above)):
                wilds = [int(is_wild(meld.cards[index])) - self.swaps.get((number, index), 0)]
                nearer = 1
                for place in places:
                    wilds.append(self._wild())
                    filled = self._natural(card_at(place, meld.natural[1])) + wilds[-1]
                    self.model.add(filled <= nearer)
                    nearer = filled
                self._apart(wilds)


def suites(count: int, luck: Random) -> dict[str, list[Position]]:
    def dealt() -> Position:
        return Position(tuple(luck.sample(DECK, 14)), luck.randint(1, 10), any_rules(luck))

    def knit() -> Position:
        return Position(close_knit(luck, 14), luck.randint(1, 10), any_rules(luck))

    return {
        "dealt": [dealt() for _ in range(count)],
        "close-knit": [knit() for _ in range(count)],
        "at a table": [
            at_a_table(luck, luck.randint(2, 14), any_rules(luck), 6) for _ in range(count)
        ],
        "hard": hard_positions(PRESETS["cutthroat"]) + hard_positions(PRESETS["cape-breton"]),
    }


def timed(work: Callable[[Position], _T], position: Position) -> tuple[_T, float]:
    started = process_time()
    answer = work(position)
    return answer, 1000 * (process_time() - started)


def row(name: str, times: list[tuple[float, float]]) -> None:
    ours, theirs = zip(*times, strict=True)
    ratios = [cp_sat / solver for solver, cp_sat in times]
    print(
        f"{name:12}{len(times):6}{median(ours):10.3f}{max(ours):9.1f}{median(theirs):10.1f}"
        f"{max(theirs):9.0f}{median(ratios):9.0f}x{min(ratios):8.1f}x",
        flush=True,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=300, help="for each random suite")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"{'':18}{'solver, CPU ms':>19}{'CP-SAT, CPU ms':>19}{'times faster':>19}")
    print(f"{'':12}{'hands':>6}" + f"{'median':>10}{'worst':>9}" * 3)
    everything, disagreements = [], 0
    for name, positions in suites(options.hands, Random(options.seed)).items():
        # Each has the whole suite to itself, so that neither runs in the other's cold caches.
        ours = [timed(best_lay, position) for position in positions]
        theirs = [timed(lambda each: Model(each).solve(), position) for position in positions]
        times = []
        for position, (lay, our_ms), (best, their_ms) in zip(positions, ours, theirs, strict=True):
            times.append((our_ms, their_ms))
            if outcome(position, lay) != best:
                disagreements += 1
                print(f"Disagree: {outcome(position, lay)} and {best} for {position}")
        row(name, times)
        everything += times
    row("all", everything)
    print(f"{disagreements} disagreements")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
