"""What the rivals' play gives away: which cards they hold, will throw, and want."""

from functools import lru_cache
from math import exp

from bertha_core.bots.evaluator.model import ClueWeights, Model, WeightRow
from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import FACES, JOKER, RANKS, Card, is_wild
from bertha_core.engine.view import View

CLUES = ("took", "passed", "threw", "threw last", "seen")
RELATIONS = (
    "same card", "same rank", "1 apart", "2 apart", "3 or 4 apart", "same suit", "unrelated",
    "clue is a two", "card is a two",
)  # fmt: skip

_CARDS = (*FACES, JOKER)
# A card from the pile takes the place of one from the stock, so it counts for less.
_PILE_SHARE = 0.7


def aim_of(view: View, seat: int) -> str:
    """What the seat is collecting. Each aim has clue weights of its own."""
    rules = view.rules
    kinds = {kind for kind, _ in rules.contract(view.seats[seat].contract).needs}
    if view.seats[seat].down:
        aim = "down" if rules.extra_melds else "adds"
    elif len(kinds) == 2:
        aim = "set and run"
    else:
        aim = "sets" if "set" in kinds else "run"
    return aim if rules.suited_runs else f"{aim}, any suits"


def clues_about(memory: Memory, seat: int) -> tuple[list[Card], ...]:
    """The cards of each kind in CLUES."""
    thrown = memory.thrown[seat]
    return memory.taken[seat], memory.passed[seat], thrown, thrown[-2:], memory.seen


def relation(clue: Card, card: Card, suited: bool) -> str:
    if is_wild(card):
        return "card is a two"
    if is_wild(clue):
        return "clue is a two"
    if clue[0] == card[0]:
        return "same card" if clue == card and suited else "same rank"
    if suited and clue[1] != card[1]:
        return "unrelated"
    apart = abs(RANKS.index(clue[0]) - RANKS.index(card[0]))
    if "A" in (clue[0], card[0]):
        apart = min(apart, len(RANKS) - apart)
    if apart > 4:
        return "same suit" if suited else "unrelated"
    return f"{apart} apart" if apart < 3 else "3 or 4 apart"


class Rivals:
    """One seat's guesses about every card.

    `from_stock` is the chance that one unseen copy of the card is the top of the stock.
    `arrives` is the chance that it reaches this seat in a turn, from either pile.
    `wanted` is the chance that the next player would take the card, other than to add it.
    """

    def __init__(self, view: View, memory: Memory, model: Model) -> None:
        assert view.you is not None
        seats = len(view.seats)

        def odds(weights: dict[str, ClueWeights], seat: int) -> list[float]:
            clues = clues_about(memory, seat)
            return _odds(weights[aim_of(view, seat)], clues, view.rules.suited_runs)

        held = [0.0] * len(_CARDS)
        for seat, rival in enumerate(view.seats):
            if seat != view.you:
                hidden = rival.cards - len(memory.taken[seat])
                theirs = odds(model.holds, seat)
                held = [sum_ + hidden * each for sum_, each in zip(held, theirs, strict=True)]
        copies = [memory.unseen[card] for card in _CARDS]
        from_stock = _shares([1 / (1 + view.stock + each) for each in held], copies)
        from_pile = _shares(odds(model.throws, (view.you - 1) % seats), copies)
        self.from_stock = dict(zip(_CARDS, from_stock, strict=True))
        self.arrives = {
            card: stock + _PILE_SHARE * pile
            for card, stock, pile in zip(_CARDS, from_stock, from_pile, strict=True)
        }
        wants = odds(model.wants, (view.you + 1) % seats)
        self.wanted = {card: each / (1 + each) for card, each in zip(_CARDS, wants, strict=True)}


def _odds(weights: ClueWeights, clues: tuple[list[Card], ...], suited: bool) -> list[float]:
    by_rank, by_clue = _terms(weights, suited)
    rows = [terms[card] for terms, cards in zip(by_clue, clues, strict=True) for card in cards]
    return list(map(exp, map(sum, zip(by_rank, *rows, strict=True))))


@lru_cache(maxsize=64)
def _terms(weights: ClueWeights, suited: bool) -> tuple[WeightRow, list[dict[Card, WeightRow]]]:
    """The weights spread out into rows that have a term for each card."""
    related = {
        clue: [RELATIONS.index(relation(clue, card, suited)) for card in _CARDS] for clue in _CARDS
    }
    by_rank = tuple(
        weights.ranks[RANKS.index("2" if is_wild(card) else card[0])] for card in _CARDS
    )
    by_clue = [
        {clue: tuple(row[index] for index in related[clue]) for clue in _CARDS}
        for row in weights.clues
    ]
    return by_rank, by_clue


def _shares(weights: list[float], copies: list[int]) -> list[float]:
    """The weights, scaled to make 1 over all the copies."""
    total = sum(weight * count for weight, count in zip(weights, copies, strict=True)) or 1.0
    return [weight / total for weight in weights]
