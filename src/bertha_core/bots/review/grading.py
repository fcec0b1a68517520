"""From losses and luck to grades, accuracy and words."""

from collections.abc import Iterable, Mapping
from math import exp, sqrt
from typing import TypedDict, TypeVar

from bertha_core.bots.review.results import Decision, Grade

_T = TypeVar("_T")

# A smaller loss is within the evaluator's own error, and counts as none.
NEAR_TIE = 0.005
# Each scale names the least figure that earns each word.
_GRADES: dict[Grade, float] = {"mistake": 0.1, "doubtful": 0.04, "good": NEAR_TIE, "best": 0}
_ACCURACY = {"masterly": 95, "sharp": 88, "steady": 65, "wobbly": 30, "adventurous": 0}
# In standard deviations, so that a game and a deal earn each word about as often.
_LUCK = {
    "charmed": 1.5,
    "kind cards": 0.5,
    "fair cards": -0.5,
    "cold cards": -1.5,
    "God must hate me": float("-inf"),
}
_LUCK_A_DEAL = 0.37
# A loss of this size scores 37 out of 100.
_ACCURACY_SCALE = 0.5
_WORST_CHOICES_SHARE = 0.25
_CHOICES_A_DEAL = 15

# By whether the play was sound, and how the cards ran. They are shown about any player.
_VERDICTS = {
    (True, "good"): "Good cards, well played.",
    (True, "fair"): "Fair cards, well played.",
    (True, "bad"): "It was the cards: the play was sound, and they were unkind.",
    (False, "good"): "The cards did their best, and had to work for it.",
    (False, "fair"): "It was not the cards: there was more to be had from them.",
    (False, "bad"): "A bit of both: the cards were unkind, and the play gave them some help.",
}
_WINNERS_VERDICTS = {
    (True, "good"): "Won with good cards, well played.",
    (True, "fair"): "Won with fair cards, well played.",
    (True, "bad"): "Won by sound play, in spite of the cards.",
    (False, "good"): "Won with some help from the cards.",
    (False, "fair"): "Won with fair cards, and there was still more to be had from them.",
    (False, "bad"): "Won in spite of the cards, and of a few slips.",
}


class Summary(TypedDict):
    accuracy: float
    luck: float
    accuracy_words: str
    luck_words: str
    verdict: str


def grade(loss: float) -> Grade:
    return _earned(_GRADES, loss)


def summary(
    decisions: Iterable[Decision], luck: float, deals: int, *, won: bool = False, least: float = 0
) -> Summary:
    """Accuracy weighs the loss in a deal and the worst choice, which easy ones cannot hide."""
    losses = [each.loss for each in decisions if not each.forced]
    loss_a_deal = sum(losses) / max(1, len(losses) / _CHOICES_A_DEAL)
    worst = max(losses, default=0.0)
    loss = (1 - _WORST_CHOICES_SHARE) * loss_a_deal + _WORST_CHOICES_SHARE * worst
    accuracy = max(least, round(100 * exp(-loss / _ACCURACY_SCALE), 1))
    verdicts = _WINNERS_VERDICTS if won else _VERDICTS
    deviations = luck / (_LUCK_A_DEAL * sqrt(deals))
    cards = {"good": _LUCK["kind cards"], "fair": _LUCK["fair cards"], "bad": float("-inf")}
    return Summary(
        accuracy=accuracy,
        # Adding zero turns -0.0 into 0.0.
        luck=round(luck, 3) + 0.0,
        accuracy_words=_earned(_ACCURACY, accuracy),
        luck_words=luck_in_words(luck, deals),
        verdict=verdicts[accuracy >= _ACCURACY["steady"], _earned(cards, deviations)],
    )


def luck_in_words(luck: float, deals: int) -> str:
    return _earned(_LUCK, luck / (_LUCK_A_DEAL * sqrt(deals)))


def _earned(scale: Mapping[_T, float], figure: float) -> _T:
    return next(word for word, least in scale.items() if figure >= least)
