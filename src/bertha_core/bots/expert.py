"""The strongest bot. It lists the moves worth a look, and plays the evaluator's favourite."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from bertha_core.bots.evaluator import Estimate, Evaluator
from bertha_core.bots.evaluator.rollouts import HORIZONS
from bertha_core.bots.normal import loose_cards
from bertha_core.engine.cards import Card, is_wild
from bertha_core.engine.laying import Position, after_lay, staged, without
from bertha_core.engine.moves import Discard, Draw, Lay, Move
from bertha_core.engine.view import View
from bertha_core.solver import best_lay

# To save time, a discard is not judged if it costs this share of the rollouts' chance or more,
_COSTLY_DISCARD = 0.12
# nor is the pile's card if it fits no meld and adds less than this share.
_SLIGHT_GAIN = 0.03


class JudgedMove(NamedTuple):
    """A move, and the best end to the turn after it: throwing `thrown` from `position`.

    For a draw from the stock `thrown` is None, and `position` is what is sure before the draw.
    """

    move: Move
    estimate: Estimate
    position: Position
    thrown: Card | None

    @property
    def goes_out(self) -> bool:
        return self.position.hand in ((), (self.thrown,))


def choose(view: View, seed: int) -> Move:
    return best_choice(Evaluator(view)).move


def best_choice(evaluator: Evaluator) -> JudgedMove:
    if evaluator.view.phase == "play":
        return _unshown(_best_play(evaluator, evaluator.position))
    stock, top = judged(evaluator, Draw("stock")), evaluator.view.discard
    if stock.goes_out or top is None or not _worth_a_look(evaluator, top):
        return stock
    take = judged(evaluator, Draw("discard"))
    return take if take.goes_out else max(stock, take, key=_worth)


def _unshown(choice: JudgedMove) -> JudgedMove:
    """Where only going out counts, a lay that falls short only gives rivals more to add to."""
    position, thrown = choice.position, choice.thrown
    if thrown and not choice.goes_out and position.rules.must_go_out(position.contract):
        return choice._replace(move=Discard(thrown))
    return choice


def judged(evaluator: Evaluator, move: Move) -> JudgedMove:
    """Any legal move, with the rest of the turn played as the expert would."""
    position, top = evaluator.position, evaluator.view.discard
    match move:
        case Draw("discard") if top:
            return after_drawing(evaluator, top)._replace(move=move)
        case Draw():
            sure = _whatever_is_drawn(position)
            return JudgedMove(move, evaluator.drawing_from_stock(sure), sure, None)
        case Lay():
            return _best_play(evaluator, after_lay(position, move))._replace(move=move)
        case Discard(card):
            return JudgedMove(move, _laying_nothing(evaluator, card), position, card)


def _laying_nothing(evaluator: Evaluator, card: Card) -> Estimate:
    """The networks have seldom seen a contract left in the hand, and may think too well of it.

    So it is worth no more than going down with the same discard, less the risk of never doing so.
    """
    position = evaluator.position
    estimate = evaluator.throwing(position, card)
    kept = replace(position, hand=without(position.hand, card))
    if position.down or not (lay := best_lay(kept, keep=position.must_keep - 1)):
        return estimate
    gone_down = evaluator.throwing(after_lay(position, lay), card)
    if position.rules.must_go_out(position.contract):
        return gone_down
    most = replace(gone_down, chance=estimate.chance, own=estimate.own)
    return min(estimate, most, key=lambda each: each.worth)


def after_drawing(evaluator: Evaluator, card: Card) -> JudgedMove:
    """The best play once this card is in the hand."""
    position = evaluator.position
    return _best_play(evaluator, replace(position, hand=tuple(sorted((*position.hand, card)))))


def _whatever_is_drawn(position: Position) -> Position:
    """The position with its lay made, if the hand goes down or out with any card."""
    lay = best_lay(position, keep=position.must_keep - 1)
    if lay is None or (position.down and len(lay.cards) < len(position.hand)):
        return position
    return replace(staged(position, lay), down=True)


def _best_play(evaluator: Evaluator, position: Position) -> JudgedMove:
    return max(plays(evaluator, position), key=_worth)


def plays(evaluator: Evaluator, position: Position) -> list[JudgedMove]:
    """The ways to end the turn that are worth judging."""

    def ending(lay: Lay | None, after: Position, card: Card) -> JudgedMove:
        return JudgedMove(lay or Discard(card), evaluator.throwing(after, card), after, card)

    fullest = best_lay(position)
    after = after_lay(position, fullest) if fullest else position
    choices = [ending(fullest, after, card) for card in _discards(evaluator, after)]
    if fullest and len(after.hand) > 1:
        best_throws = [choice.thrown for choice in sorted(choices, key=_worth)[-2:]]
        for lay, held in _holding_back(position, fullest):
            after = after_lay(position, lay) if lay else position
            throws = {card for card in (*best_throws, held) if card in after.hand}
            choices += [ending(lay, after, card) for card in sorted(filter(None, throws))]
    return choices


def _holding_back(position: Position, fullest: Lay) -> Iterator[tuple[Lay | None, Card]]:
    """Lays that are one card short of the fullest, with that card: a wild, and a cheap natural."""
    laid = sorted(sorted(set(fullest.cards) & set(position.hand)), key=position.rules.cost)
    wilds = [card for card in laid if is_wild(card)]
    for cards in (wilds[:1], [card for card in laid if card not in wilds]):
        for card in cards:
            lay = best_lay(replace(position, hand=without(position.hand, card)), keep=0)
            if (len(lay.cards) if lay else 0) == len(fullest.cards) - 1:
                yield lay, card
                break


def _discards(evaluator: Evaluator, position: Position) -> list[Card]:
    worth_a_look = {card for card in position.hand if not is_wild(card)}
    # Under a limit, a wild card that the contract has no room for may be the one to spare.
    if position.rules.wild_limit != "none":
        worth_a_look.update(loose_cards(position))
    cards = sorted(worth_a_look or set(position.hand))
    if position.down:
        return cards
    hands = evaluator.hands(position)
    chances = {card: sum(hands.rollout_chances(without(position.hand, card))) for card in cards}
    least = (1 - _COSTLY_DISCARD) * max(chances.values())
    return [card for card in cards if chances[card] >= least]


def _worth_a_look(evaluator: Evaluator, top: Card) -> bool:
    position = evaluator.position
    hands = evaluator.hands(position)
    if position.down or hands.fits_the_table(top):
        return True
    now = sum(hands.rollout_chances(position.hand))
    taken = sum(hands.rollout_chances((*position.hand, top)))
    return taken >= min((1 + _SLIGHT_GAIN) * now, len(HORIZONS))


def _worth(choice: JudgedMove) -> float:
    return choice.estimate.worth
