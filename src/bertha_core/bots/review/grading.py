"""From losses and luck to grades, accuracy and words."""

from collections.abc import Iterable, Mapping
from math import exp, sqrt
from statistics import fmean
from typing import TypedDict, TypeVar

from bertha_core.bots.review.results import Decision, Grade

_T = TypeVar("_T")

# A smaller loss is within the evaluator's own error, and counts as none.
NEAR_TIE = 0.005
# Each scale names the least figure that earns each word.
_GRADES: dict[Grade, float] = {"mistake": 0.1, "doubtful": 0.04, "good": NEAR_TIE, "best": 0}
_ACCURACY = {"masterly": 97, "sharp": 93, "steady": 87, "wobbly": 77, "adventurous": 0}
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
_ACCURACY_SCALE = 0.04

# By whether the play was sound, and how the cards ran.
_VERDICTS = {
    (True, "good"): "Good cards, and you knew what to do with them.",
    (True, "fair"): "The cards were fair, and you played them well.",
    (True, "bad"): "It was the cards: you played well, and they let you down.",
    (False, "good"): "The cards did their best for you, and you made them work for it.",
    (False, "fair"): "It was not the cards: there was more to be had from them.",
    (False, "bad"): "A bit of both: the cards were unkind, and you gave them some help.",
}


class Summary(TypedDict):
    accuracy: float
    luck: float
    accuracy_words: str
    luck_words: str
    verdict: str


def grade(loss: float) -> Grade:
    return _earned(_GRADES, loss)


def summary(decisions: Iterable[Decision], luck: float, deals: int) -> Summary:
    """Accuracy is the mean score of the decisions that were not forced."""
    scores = [100 * exp(-each.loss / _ACCURACY_SCALE) for each in decisions if not each.forced]
    accuracy = round(fmean(scores), 1) if scores else 100.0
    deviations = luck / (_LUCK_A_DEAL * sqrt(deals))
    cards = {"good": _LUCK["kind cards"], "fair": _LUCK["fair cards"], "bad": float("-inf")}
    return Summary(
        accuracy=accuracy,
        luck=round(luck, 3),
        accuracy_words=_earned(_ACCURACY, accuracy),
        luck_words=_earned(_LUCK, deviations),
        verdict=_VERDICTS[accuracy >= _ACCURACY["steady"], _earned(cards, deviations)],
    )


def _earned(scale: Mapping[_T, float], figure: float) -> _T:
    return next(word for word, least in scale.items() if figure >= least)
