"""The solver under seeded random rulebooks, beside Big Bertha in the same run.

It exits with 1 if the hardest one's 99th percentile is over ten times Big Bertha's.
"""

import argparse
import sys
from random import Random
from statistics import quantiles
from time import process_time

from bertha_core.engine.laying import Position
from bertha_core.engine.rules import Rules, changed_rules
from bertha_core.solver import best_lay
from tests.engine.playing import any_rulebook
from tests.solver.hands import at_a_table, close_knit, under

MOST_TIMES_SLOWER = 10


def slow_hand(rules: Rules, hands: int, seed: int) -> float:
    """The 99th percentile in CPU milliseconds, over close-knit hands and hands at a table."""
    luck, size, times = Random(seed), rules.hand_size + 1, []
    for _ in range(hands // 2):
        cards = tuple(under(rules, luck, close_knit(luck, size)))
        knit = Position(cards, luck.choice(rules.contracts), rules)
        for position in (knit, at_a_table(luck, size, rules, 6)):
            started = process_time()
            best_lay(position)
            times.append(1000 * (process_time() - started))
    return quantiles(times, n=100)[-1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rulebooks", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    luck = Random(options.seed)
    books = [any_rulebook(luck) for _ in range(options.rulebooks)]
    # A short trial is noisy, so it only picks those that get a long one.
    hard = sorted(books, key=lambda rules: slow_hand(rules, 60, options.seed))[-10:]
    times = {rules: slow_hand(rules, 600, options.seed + 1) for rules in (Rules(), *hard)}
    hardest = max(hard, key=times.__getitem__)
    usual, worst = times[Rules()], times[hardest]
    print("The hardest:", *changed_rules(hardest).values())
    print(f"Big Bertha {usual:.1f} ms, the hardest {worst:.1f} ms: {worst / usual:.1f} times.")
    return int(worst > MOST_TIMES_SLOWER * usual)


if __name__ == "__main__":
    sys.exit(main())
