"""The best lay by trying everything. It shares only the engine's rules with the solver."""

from contextlib import suppress
from functools import cache
from itertools import combinations, product

from msgspec.structs import replace

from bertha_core.engine.cards import is_wild
from bertha_core.engine.laying import after_lay, staged, without
from bertha_core.engine.legal_moves import melds_from
from bertha_core.engine.melds import extended, is_too_wild
from bertha_core.engine.moves import Lay, Swap
from bertha_core.engine.refusal import Refusal


def outcome(position, lay):
    """The cards and points that a lay sheds, by the engine, which refuses an illegal one."""
    left = after_lay(position, lay).hand if lay else position.hand
    return len(position.hand) - len(left), position.rules.hand_cost(
        position.hand
    ) - position.rules.hand_cost(left)


def best_outcome(position):
    outcomes = {(0, 0)}
    for swapped, swaps in _after_swaps(position):
        hand = _plain(swapped.hand)
        for melded in _after_melds(hand, position):
            for left in _after_adds(melded, swapped):
                twos_laid = sum(map(is_wild, hand)) - sum(map(is_wild, left))
                if position.must_keep <= len(left) < len(hand) and twos_laid >= swaps:
                    shed = position.rules.hand_cost(position.hand) - position.rules.hand_cost(left)
                    outcomes.add((len(hand) - len(left), shed))
    return max(outcomes)


def holds_contract(hand, contract, rules):
    return bool(_after_contract(_plain(hand), contract, rules))


def _plain(hand):
    return tuple(sorted("2c" if is_wild(card) else card for card in hand))


def _after_swaps(position):
    found, fresh = {}, [(position, 0)]
    while fresh:
        here, swaps = fresh.pop()
        key = _plain(here.hand), here.melds
        if key not in found:
            found[key] = here, swaps
            for meld, card in product(range(len(here.melds)), set(here.hand)):
                with suppress(Refusal):
                    fresh.append((staged(here, Lay(swaps=(Swap(meld, card),))), swaps + 1))
    return found.values()


@cache
def _melds(hand, rules):
    """Each way to pick cards that are a meld, with its kind."""
    twos, found = tuple(filter(is_wild, hand)), set()
    naturals = [card for card in hand if not is_wild(card)]
    groups = {
        tuple(c for c in naturals if c[trait] == card[trait])
        for card in naturals
        for trait in (0, 1)
    }
    for alike in groups if rules.suited_runs else [naturals]:
        picks = {c for n in range(1, len(alike) + 1) for c in combinations(alike, n)}
        for pick, wild in product(filter(_could_meld, picks), range(len(twos) + 1)):
            cards = pick + twos[:wild]
            found.update((kind, cards) for kind in _kinds(cards, rules))
    return found


def _could_meld(naturals):
    """All of one rank, or no rank twice but the ace."""
    ranks = [card[0] for card in naturals]
    return len(set(ranks)) == 1 or all(ranks.count(rank) == 1 for rank in ranks if rank != "A")


@cache
def _kinds(cards, rules):
    try:
        return {meld.kind for meld in melds_from(cards, rules)}
    except Refusal:
        return set()


def _less(hands, melds):
    found = set()
    for hand, cards in product(hands, melds):
        if all(hand.count(card) >= cards.count(card) for card in cards):
            found.add(without(hand, *cards))
    return found


def _after_contract(hand, contract, rules):
    hands = {hand}
    for need, size in rules.contract(contract).needs:
        fitting = [c for kind, c in _melds(hand, rules) if kind == need and len(c) >= size]
        hands = _less(hands, fitting)
    return hands


def _after_melds(hand, position):
    hands = {hand} if position.down else _after_contract(hand, position.contract, position.rules)
    fresh = hands if position.rules.extra_melds else set()
    while fresh:
        longest = max(map(len, fresh))
        melds = {cards for _, cards in _melds(hand, position.rules) if 3 <= len(cards) <= longest}
        fresh = _less(fresh, melds) - hands
        hands = hands | fresh
    return hands


def _after_adds(hand, position):
    """Adds to the lay's own melds are left out: they are the same as longer melds."""
    hands = {hand}
    for meld in position.melds:
        if position.rules.add_to == "any" or meld.owner == position.seat:
            meld = replace(meld, owner=0)
            hands = {left for each in hands for left in _added(each, meld, position.rules)}
    return hands


@cache
def _added(hand, meld, rules):
    hands = set() if is_too_wild(meld, rules) else {hand}
    for card, end in product(set(hand), ("low", "high")):
        with suppress(Refusal):
            longer = extended(meld, card, end, rules)
            if meld.kind == "set":
                longer = replace(longer, cards=tuple(sorted(longer.cards)))
            hands |= _added(without(hand, card), longer, rules)
    return hands
