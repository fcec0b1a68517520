"""Luck: how far the cards that came beat those that might have come, at their best play."""

from collections import defaultdict
from random import Random
from statistics import fmean

from msgspec.structs import replace

from bertha_core.bots import expert, normal
from bertha_core.bots.evaluator import Estimate, Evaluator
from bertha_core.engine.cards import Card, is_wild
from bertha_core.engine.laying import without
from bertha_core.engine.moves import Draw
from bertha_core.engine.view import View

# The average hand is judged from this many shuffles, each cut into this many hands.
_SHUFFLES = 3
_HANDS = 7
# The average draw is judged from this many cards of each kind.
_SAMPLED = {"wild": 1, "helps": 2, "other": 2}


def as_dealt(first: View) -> Estimate:
    return expert.judged(Evaluator(first), Draw("stock")).estimate


def luck_of_the_hand(first: View) -> float:
    """From the seat's first view of the deal."""
    assert first.discard is not None
    cards, random = (
        without(first.rules.deck(len(first.seats)), first.discard),
        Random(f"{first.deal} {first.hand}"),
    )
    size, others = first.rules.hand_size, []
    for _ in range(_SHUFFLES):
        deck = random.sample(cards, len(cards))
        hands = (deck[end - size : end] for end in range(size, (_HANDS + 1) * size, size))
        others += [as_dealt(replace(first, hand=tuple(hand))).worth for hand in hands]
    return as_dealt(first).worth - fmean(others)


def luck_of_the_draw(evaluator: Evaluator, drawn: Card) -> float:
    """From the seat's view before it drew this card from the stock.

    The other cards are tried in the hand, not left to the evaluator's own guess at an average
    draw. That guess runs low for an untidy hand, which would make poor players look lucky.
    """
    position = evaluator.position
    kinds: dict[str, dict[Card, float]] = defaultdict(dict)
    for card, chance in evaluator.top_of_stock().items():
        if is_wild(card):
            kinds["wild"][card] = chance
        else:
            kinds["helps" if normal.helps(position, card) else "other"][card] = chance

    def worth(card: Card) -> float:
        return expert.after_drawing(evaluator, card).estimate.worth

    random, average = Random(f"{len(evaluator.view.log)} {position.hand}"), 0.0
    for kind, chances in kinds.items():
        sample = random.choices(list(chances), list(chances.values()), k=_SAMPLED[kind])
        average += sum(chances.values()) * fmean(map(worth, sample))
    return worth(drawn) - average
