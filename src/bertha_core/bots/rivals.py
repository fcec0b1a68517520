"""Reading the table: how long the deal has left, who is a threat, and who wants a card."""

from collections import Counter
from math import exp

from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import SUITS, Card, is_two
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.melds import HIGH_ACE, lowest_place
from bertha_core.engine.view import View
from bertha_core.solver.distance import PLACE_BITS
from bertha_core.solver.pieces import NATURAL_AT

_PLACES = {
    card: [place for place in range(HIGH_ACE + 1) if bits >> place & 1]
    for card, bits in PLACE_BITS.items()
}
# How many places apart two cards of a suit are, with an ace at whichever end is nearer.
_APART = {
    (card, other): min(abs(here - there) for here in places for there in _PLACES[other])
    for card, places in _PLACES.items()
    for other in _PLACES
    if card[1] == other[1] and places and _PLACES[other]
}


def turns_left(view: View) -> float:
    """About how many more turns this player will get."""
    played = len(view.draws)
    rates = [
        0.36 / (1 + 0.3 * (seat.cards - 1)) if seat.down else min(0.1, 0.045 + 0.008 * played)
        for number, seat in enumerate(view.seats)
        if number != view.you
    ]
    return 1 / sum(rates)


def threats(view: View) -> list[float]:
    """Each rival's share of the danger of losing the game, by how far along they are."""
    weights = [
        0.0 if number == view.you else exp(0.6 * view.rules.contracts.index(seat.contract))
        for number, seat in enumerate(view.seats)
    ]
    return [weight / sum(weights) for weight in weights]


def gaps_to_table(view: View, seat: int) -> dict[Card, tuple[Card | None, ...]]:
    """Cards at or near a meld that the seat may add to, with the places to be filled first."""
    gaps: dict[Card, tuple[Card | None, ...]] = {}
    for meld in view.melds:
        if view.rules.add_to == "own" and meld.owner != seat:
            continue
        rank, suit = meld.natural[0], meld.natural[1]
        if meld.kind == "set":
            gaps.update((Card(rank + each), ()) for each in SUITS)
            continue
        natural_at, places = NATURAL_AT[suit], meld.places
        below = natural_at[lowest_place(view.rules) : places.start][::-1]
        for outward in (below, natural_at[places.stop :]):
            for between, card in enumerate(outward[:3]):
                if card and (card not in gaps or between < len(gaps[card])):
                    gaps[card] = outward[:between]
    return gaps


def swap_cards(view: View, seat: int) -> Counter[Card]:
    """The cards that the seat could give for a two, with how many twos each could win."""
    cards = Counter[Card]()
    for meld in view.melds if view.rules.swap_twos else ():
        for index, two in enumerate(meld.cards):
            if meld.owner == seat or not is_two(two):
                continue
            if meld.kind == "set":
                cards.update(Card(meld.natural[0] + suit) for suit in SUITS)
            elif not is_two(card := meld.stands_for(index)):
                cards[card] += 1
    return cards


def meld_outs(card: Card, others: tuple[Card, ...], unseen: Counter[Card]) -> int:
    """How many unseen cards would make a meld of this card and one of the others."""
    wanted = set[Card | None]()
    natural_at = NATURAL_AT[card[1]]
    for other in others:
        if other[0] == card[0]:
            wanted.update(Card(card[0] + suit) for suit in SUITS)
        elif _APART.get((card, other), 0) in (1, 2):
            for here in _PLACES[card]:
                for there in _PLACES[other]:
                    if abs(here - there) <= 2:
                        span = natural_at[max(0, max(here, there) - 2) : min(here, there) + 3]
                        wanted.update(set(span) - {card, other})
    if not wanted:
        return 0
    wanted.update(Card("2" + suit) for suit in SUITS)
    return sum(unseen[each] for each in wanted if each)


def chance_wanted(view: View, memory: Memory, seat: int, card: Card) -> float:
    """The chance that the card brings the contract nearer for a seat that is not down.

    The factors were fitted to games between greedy players, and eased where people are less sure.
    """
    if is_two(card):
        return 1.0
    needs = CONTRACTS[view.seats[seat].contract].needs
    taken = [each for each in memory.taken[seat] if not is_two(each)]
    passed, thrown, unseen = memory.passed[seat], memory.thrown[seat], memory.unseen
    has_set, has_run = needs[0][0] == "set", needs[-1][0] == "run"
    for_set = for_run = 0.0
    if has_set:
        rank = card[0]
        for_set = 0.12 if has_run else 0.34
        for_set *= 1.25 ** (sum(unseen[Card(rank + suit)] for suit in SUITS) - 6)
        for cards, factor in ((taken, 4.5), (passed, 0.3), (thrown, 0.1)):
            if any(each[0] == rank for each in cards):
                for_set *= factor
    if has_run:
        place = _PLACES[card][-1]
        for_run = (0.36 if has_set else 0.69) * 0.81 ** abs(place - 8.5) * 0.68 ** unseen[card]
        for near in NATURAL_AT[card[1]][max(0, place - 3) : place + 4]:
            if near and near != card:
                for_run *= 0.92 ** (2 - unseen[near])
        if took := [_APART[card, each] for each in taken if each[1] == card[1]]:
            nearest = min(took)
            for_run *= 0.3 if not nearest else 4 if nearest < 3 else 2.8 ** (nearest < needs[-1][1])
        elif taken and not has_set:
            for_run *= 0.1
        for each in passed + thrown:
            if apart := _APART.get((card, each)):
                for_run *= 0.6 if apart < 4 else 0.9
            elif each == card:
                for_run *= 0.1
    return 1 - exp(-for_set - for_run)
