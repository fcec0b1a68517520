"""A position as the named numbers that the networks read."""

from collections.abc import Iterable
from functools import lru_cache
from math import fsum, log
from random import Random

from bertha_core.bots.evaluator.model import has_own_weights
from bertha_core.bots.evaluator.openings import (
    Openings,
    merged,
    run_openings,
    set_openings,
    swap_cards,
    table_openings,
    wild_room,
    with_swaps_made,
)
from bertha_core.bots.evaluator.rivals import Rivals
from bertha_core.bots.evaluator.rollouts import HORIZONS, Arrivals, Rollouts, arrivals
from bertha_core.bots.evaluator.spare_cards import mates_of, sort_out
from bertha_core.bots.evaluator.standings import points_scale
from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import FACES, JOKER, SUITS, Card, is_wild
from bertha_core.engine.contracts import Contract
from bertha_core.engine.laying import Position, without
from bertha_core.engine.melds import MIN_MELD, lowest_place
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import View
from bertha_core.solver import Plan, distance, nearest_plan
from bertha_core.solver.best import plain_position
from bertha_core.solver.places import BITS_OF, bits, place_of, plain

Features = dict[str, float]

_WILDS = frozenset(filter(is_wild, (*FACES, JOKER)))
_WILDS_IN_TWO_DECKS = 8
_LATE_TURN = 16
_SAMPLE_HANDS = 32


def table_features(view: View, memory: Memory, rivals: Rivals) -> Features:
    """All that stays the same whatever this seat does with its turn."""
    assert view.you is not None
    seats, rules = len(view.seats), view.rules
    after = [(view.you + step) % seats for step in range(1, seats)]
    turns = min(len(memory.thrown[view.you]), _LATE_TURN)
    wilds = sum(map(is_wild, rules.deck(seats)))
    previous = view.seats[after[-1]]
    return {
        "seats": seats,
        "turns": log(1 + turns),
        "first turn": turns == 0,
        "yet to start": sum(not memory.thrown[seat] for seat in after),
        "no first turn out": turns == 0 and not rules.first_turn_out,
        "swap twos": rules.swap_twos,
        "own melds only": rules.add_to == "own",
        "unseen twos": sum(memory.unseen[wild] for wild in _WILDS) * _WILDS_IN_TWO_DECKS / wilds,
        "mean wanted": sum(map(rivals.wanted.__getitem__, FACES)) / len(FACES),
        "previous down": previous.down,
        **_contract_sizes("own", [rules.contract(view.seats[view.you].contract)]),
        **_rival_features("next", view, memory, after[:1]),
        **_rival_features("others", view, memory, after[1:]),
        **({} if has_own_weights(rules) else _rule_features(view, after)),
    }


def _rule_features(view: View, after: list[int]) -> Features:
    rules, own = view.rules, view.position.goal
    rivals = [view.seats[seat] for seat in after]
    ease = [0.0 if rival.down else _ease(rules, rival.contract) for rival in rivals]
    spare = [rules.hand_size - rules.contract(rival.contract).cards for rival in rivals]
    # The fewer cards are left over from a contract, the sooner going down is going out.
    pace = [each / (1 + cards) for each, cards in zip(ease, spare, strict=True)]
    return {
        "hand size": rules.hand_size,
        "spare cards": rules.hand_size - own.cards,
        "melds": len(own.needs),
        "jokers": rules.jokers,
        "mixed runs": not rules.suited_runs,
        "wild limit": rules.wild_limit != "none",
        "fewer wilds": rules.wild_limit == "fewer",
        "only adds": not rules.extra_melds,
        "two seats": len(view.seats) == 2,
        "own ease": _ease(rules, own.number),
        "next ease": ease[0],
        "others ease": sum(ease[1:]),
        "next pace": pace[0],
        "others pace": sum(pace[1:]),
    }


@lru_cache(maxsize=256)
def _ease(rules: Rules, contract: int) -> float:
    """It is 1 for a contract that is always dealt whole, and halves for each card short."""
    random, deck = Random(0), rules.deck(4)
    hands = (random.sample(deck, rules.hand_size) for _ in range(_SAMPLE_HANDS))
    return float(0.5 ** (sum(distance(hand, contract, rules) for hand in hands) / _SAMPLE_HANDS))


def _rival_features(name: str, view: View, memory: Memory, seats: list[int]) -> Features:
    down = [view.seats[seat].cards for seat in seats if view.seats[seat].down]
    waiting = [seat for seat in seats if not view.seats[seat].down]
    return {
        f"{name} down": len(down),
        f"{name} on one card": down.count(1),
        f"{name} on two cards": down.count(2),
        f"{name} on three cards": down.count(3),
        f"{name} cards left": sum(down),
        f"{name} took": sum(len(memory.taken[seat]) for seat in waiting),
        **_contract_sizes(
            name, [view.rules.contract(view.seats[seat].contract) for seat in waiting]
        ),
    }


def _contract_sizes(name: str, contracts: list[Contract]) -> Features:
    """Contracts by their shapes, and never by their numbers."""
    return {
        f"{name} set cards": sum(sum(each.sizes("set")) for each in contracts),
        f"{name} run cards": sum(sum(each.sizes("run")) for each in contracts),
        f"{name} sets": sum(len(each.sizes("set")) for each in contracts),
    }


class HandFeatures:
    """Describes the hands that a seat could be left with, beside one set of melds on the table.

    Inside it every card is `plain`, so that a game of mixed runs is a game of one suit.
    """

    def __init__(self, position: Position, view: View, memory: Memory, rivals: Rivals) -> None:
        self._position = position = plain_position(position)
        self._rules = rules = position.rules
        next_seat = (position.seat + 1) % len(view.seats)
        self._next = view.seats[next_seat]
        self._openings = table_openings(position, position.seat)
        self._next_openings = self._openings
        if position.rules.add_to == "own":
            self._next_openings = table_openings(position, next_seat)
        self._wild_room = sum(
            wild_room(meld.cards, rules)
            for meld in position.melds
            if rules.add_to == "any" or meld.owner == position.seat
        )
        self._swaps = swap_cards(position, position.seat)
        self._next_swaps = swap_cards(position, next_seat)
        self._wild = _WILDS.union(self._swaps)
        self._comes = dict.fromkeys((*FACES, JOKER), 0.0)
        self._wanted = dict(self._comes)
        for card in rules.faces:
            alike = 1 if rules.suited_runs or is_wild(card) else len(SUITS)
            self._comes[plain(card, rules)] += memory.unseen[card] * rivals.arrives[card]
            self._wanted[plain(card, rules)] += rivals.wanted[card] / alike
        self._table_fits = self._chance(_adds(self._openings))
        self._swap_comes = self._chance(self._swaps)
        self._arrivals: Arrivals = {}
        for card, copies in (
            {} if position.down else arrivals(memory.unseen, rivals.arrives)
        ).items():
            self._arrivals[plain(card, rules)] = self._arrivals.get(plain(card, rules), ()) + copies
        self._rollouts: dict[int, Rollouts] = {}

    def describe(self, hand: tuple[Card, ...], thrown: Card | None) -> tuple[Features, Features]:
        """The hand kept after throwing a card or, with None, about to draw from the stock.

        The first part is all that bears on making the contract; the second, on going out.
        """
        position, hand = self._position, self._plain(hand)
        first = {
            **self._throw_features(thrown and plain(thrown, self._rules)),
            "twos": sum(map(is_wild, hand)),
            "table fits": self._table_fits,
            "next swaps": len(self._next_swaps),
            "swaps held": sum(card in self._swaps for card in hand),
            "draw swaps": self._swap_comes,
        }
        spare, openings = with_swaps_made(hand, self._swaps), self._openings
        room = self._wild_room
        if not position.down:
            plan = nearest_plan(spare, position.contract, position.rules)
            spare = without(spare, *(card for _, meld in plan.melds for card in meld))
            openings = merged([openings, *_plan_openings(plan, lowest_place(position.rules))])
            room += sum(wild_room(cards, self._rules) for _, cards in plan.melds)
            first |= self._contract(hand, plan)
        return first, {"points": self._points(hand), **self._spare_features(spare, openings, room)}

    def rollout_chances(self, hand: tuple[Card, ...]) -> tuple[float, ...]:
        """For a hand that is not down, the rollouts' chance at each of their horizons."""
        cards = with_swaps_made(self._plain(hand), self._swaps)
        wilds = sum(map(is_wild, cards))
        if wilds not in self._rollouts:
            self._rollouts[wilds] = Rollouts(self._position, wilds, self._arrivals, self._wild)
        return self._rollouts[wilds].chances(cards)

    def fits_the_table(self, card: Card) -> bool:
        card = plain(card, self._rules)
        return card in self._wild or self._openings.get(card) == ()

    def _plain(self, hand: tuple[Card, ...]) -> tuple[Card, ...]:
        rules = self._rules
        return hand if rules.suited_runs else tuple(plain(card, rules) for card in hand)

    def _points(self, cards: Iterable[Card]) -> float:
        return self._rules.hand_cost(cards) * points_scale(self._rules)

    def _throw_features(self, card: Card | None) -> Features:
        wild = card in _WILDS or card in self._next_swaps
        fits = wild or (card is not None and self._next_openings.get(card) == ())
        can_add = fits and self._next.down
        wanted = 0.0
        if card and not can_add:
            wanted = 1.0 if wild else self._wanted[card]
        return {
            "about to draw": card is None,
            "throws wild": wild,
            "throws a fit": fits,
            "next can add it": can_add,
            "next can go out on it": can_add and self._next.cards == 1,
            "next can get to one card": can_add and self._next.cards == 2,
            "next melds it": wanted if self._next.down else 0.0,
            "next needs it": 0.0 if self._next.down else wanted,
        }

    def _contract(self, hand: tuple[Card, ...], plan: Plan) -> Features:
        chances = self.rollout_chances(hand)
        mean = sum(chances) / len(chances)
        return {
            **{f"down in {turns}": each for turns, each in zip(HORIZONS, chances, strict=True)},
            "log odds of down": log((mean + 0.01) / (1.01 - mean)),
            "away": plan.away,
            "holds the contract": plan.away == 0,
            "one away": plan.away == 1,
        }

    def _spare_features(self, cards: tuple[Card, ...], openings: Openings, room: int) -> Features:
        spares = sort_out(cards, openings, self._rules.extra_melds)
        stuck, wild = spares.stuck, self._wild
        limited = self._rules.wild_limit != "none"
        if limited and spares.idle_wilds > room:
            stuck = stuck + [*filter(is_wild, cards)][: spares.idle_wilds - room]
        frees_two = spares.free_two | wild if spares.wild_frees == 2 else spares.free_two
        # A new meld must leave a card to discard.
        if self._position.down and len(cards) < MIN_MELD:
            frees_two = set()
        frees_one = frees_two | spares.free_one
        if spares.wild_frees == 1 or spares.free_one:
            frees_one |= wild
        lays = frees_one | _adds(openings)
        lays |= self._swaps.keys() if limited and room <= spares.idle_wilds else wild
        chances = [1.0, self._chance(lays), self._chance(frees_one), self._chance(frees_two)]
        wanted = [] if self._next.down else [self._wanted[card] for card in stuck]
        return {
            "stuck": len(stuck),
            "none stuck": not stuck,
            "one stuck": len(stuck) == 1,
            "two stuck": len(stuck) == 2,
            "stuck points": self._points(stuck),
            "layable": len(cards) - len(stuck),
            "idle twos": spares.idle_wilds,
            "paired": len(spares.paired),
            "near a meld": sum(1 / len(openings[card]) for card in stuck if openings.get(card)),
            "stuck and wanted": sum(wanted),
            "safest throw": min(wanted, default=0.0),
            "draw pairs": self._chance(mates_of(spares.stuck)) * self._rules.extra_melds,
            "draw lays": chances[1],
            "draw frees one": chances[2],
            "draw frees two": chances[3],
            "draw goes out": chances[len(stuck)] if len(stuck) < len(chances) else 0.0,
        }

    def _chance(self, cards: Iterable[Card]) -> float:
        """Roughly, the chance of getting one of the cards in a turn."""
        # fsum, so that the order of a set cannot change the last digit, and with it a choice.
        return fsum(map(self._comes.__getitem__, cards))


def _adds(openings: Openings) -> set[Card]:
    return {card for card, gaps in openings.items() if not gaps}


def _plan_openings(plan: Plan, lowest: int) -> list[Openings]:
    """The openings that the contract's own melds will have."""
    openings = []
    for kind, cards in plan.melds:
        naturals = [card for card in cards if not is_wild(card)]
        if kind == "set" and naturals:
            openings.append(set_openings(naturals[0][0]))
        elif len(naturals) > 1:
            # An ace has two places: it is low at the start of a run, and high at the end.
            first, last = bits(BITS_OF[naturals[0]])[0], bits(BITS_OF[naturals[-1]])[-1]
            places = range(place_of(first), place_of(last) + 1)
            openings.append(run_openings(naturals[0][1], places, lowest))
    return openings
