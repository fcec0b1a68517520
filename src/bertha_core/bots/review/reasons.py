"""One sentence of why for each decision, from the part of the worth that it changed most.

Anyone at the table may read a reason, so none says "you".
"""

from collections.abc import Sequence

from msgspec.structs import replace

from bertha_core.bots.expert import JudgedMove
from bertha_core.bots.review.results import DealReview
from bertha_core.engine.cards import label, labels
from bertha_core.engine.legal_moves import adds_for
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View

_MOST_NAMED = 5


def describe(move: Move) -> str:
    """The move in words that can follow "you could" or "better to"."""
    match move:
        case Draw("stock"):
            return "draw from the stock"
        case Draw():
            return "take the discard"
        case Discard(card):
            return f"throw {label(card)}"
        case Lay() if len(move.cards) > _MOST_NAMED:
            return f"lay {counted(len(move.cards), 'card')}"
        case Lay():
            return f"lay {labels(move.cards)}"


def sentences(deal: DealReview) -> tuple[str, ...]:
    """A line for each doubtful choice and mistake, in the order of play."""
    return tuple(
        f"Turn {decision.turn}: you chose to {describe(decision.played)}. {decision.why}"
        for decision in deal.decisions
        if decision.blamed
    )


def why_sound(view: View, played: JudgedMove, best: JudgedMove, *, forced: bool) -> str:
    """For the best move, or one as good."""
    move, down = played.move, view.position.down
    if forced:
        return "There was no other move."
    if played.goes_out:
        return "It was the way out."
    if played.position.down and not down and not view.rules.must_go_out(view.position.contract):
        return "It was the way to go down."
    if move != best.move:
        return f"It was as good as any move; the coach would {_named(view, best.move)}."
    match move:
        case Draw("stock"):
            return f"A new card promised more than {_top(view)}."
        case Draw():
            return f"{_top(view)} promised more than a new card."
        case Lay():
            return "Cards on the table cost no points."
        case Discard(card) if played.position.down:
            return f"{label(card)} was the card that could best be spared."
        case Discard(card):
            chance = played.estimate.chance
            return f"{label(card)} could best be spared; the chance of going down was {chance:.0%}."


def why_better(view: View, played: JudgedMove, best: JudgedMove, names: Sequence[str]) -> str:
    better = _named(view, best.move)
    if isinstance(played.move, Lay) and isinstance(best.move, Discard):
        better = f"lay nothing yet and {better}"
    return f"Better to {better}: {_gain(view, played, best, names)}."


def _gain(view: View, played: JudgedMove, best: JudgedMove, names: Sequence[str]) -> str:
    if best.goes_out and not played.goes_out:
        return "that was the way out"
    only_out = view.rules.must_go_out(view.position.contract)
    if best.position.down and not played.position.down and not only_out:
        return "that was the way to go down"
    more = len(played.position.hand) - len(best.position.hand)
    # Before a draw from the stock the hand is a card short, so its size says nothing.
    if more > 0 and played.thrown and best.thrown and not only_out:
        return f"that lays {counted(more, 'more card')}"
    next_seat = (played.position.seat + 1) % len(names)
    name, worse, better = names[next_seat], played.estimate, best.estimate
    gains = {
        "own": better.own - worse.own,
        "next player": better.next_player - worse.next_player,
        "others": better.others - worse.others,
        "points": better.points - worse.points,
    }
    part = max(gains, key=gains.__getitem__)
    if only_out and part != "points":
        return "it gave a better chance of being the first out"
    feeds_played, feeds_best = (_can_add(view, choice, next_seat) for choice in (played, best))
    if part == "own":
        if feeds_played and not feeds_best and played.thrown:
            return f"{name} could add {label(played.thrown)}, and end the deal too soon"
        if round(better.chance, 2) == round(worse.chance, 2):
            return "going down would have been a little likelier"
        return f"the chance of going down would be {better.chance:.0%}, not {worse.chance:.0%}"
    if part == "next player":
        if isinstance(played.move, Discard) and isinstance(best.move, Discard):
            return f"{name} was likelier to go down after {label(played.move.card)}"
        return f"{name} would have been less likely to go down"
    if part == "others":
        if feeds_best and not feeds_played:
            return f"{name} could add that discard, and end the deal before the others were down"
        return "the deal was likelier to end before the others were down"
    cost = view.rules.cost
    if best.thrown and played.thrown and cost(best.thrown) > cost(played.thrown):
        return f"the card that was kept risked {cost(best.thrown)} points"
    return "it promised a better score against the others"


def _can_add(view: View, choice: JudgedMove, seat: int) -> bool:
    """Whether that seat could add the choice's discard to a meld."""
    if not choice.thrown or not view.seats[seat].down:
        return False
    theirs = replace(choice.position, hand=(choice.thrown,), seat=seat)
    return bool(adds_for(theirs, choice.thrown))


def _named(view: View, move: Move) -> str:
    return f"take {_top(view)}" if move == Draw("discard") else describe(move)


def _top(view: View) -> str:
    assert view.discard is not None
    return label(view.discard)
