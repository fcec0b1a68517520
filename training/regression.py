"""Small statistics: two regressions by Newton's method, and a margin of error."""

from collections.abc import Iterable, Sequence
from statistics import stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_STEPS = 9
_DIGITS = 4


def sigmoid(log_odds: Array) -> Array:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def margin(values: Sequence[float]) -> float:
    """Half the width of the 95% interval of their mean."""
    return float(1.96 * stdev(values) / len(values) ** 0.5)


def rounded(values: Iterable[float]) -> tuple[float, ...]:
    """To a few significant digits, which keeps the weights file small."""
    return tuple(float(f"{value:.{_DIGITS}g}") for value in values)


def logistic_regression(features: Array, answers: Array, ridge: float = 5.0) -> Array:
    inputs = features.astype(np.float32)
    weights = np.zeros(inputs.shape[1])
    for _ in range(_STEPS):
        chances = sigmoid(inputs @ weights.astype(np.float32))
        slope = inputs.T @ (answers - chances) - ridge * weights
        curve = (inputs.T * (chances * (1 - chances))) @ inputs + ridge * np.eye(len(weights))
        weights += np.linalg.solve(curve, slope)
    return weights


def choice_regression(contests: list[tuple[Array, Array]], ridge: float = 1.0) -> Array:
    """Weights whose softmax picks winners. A contest is each entrant's features and their win."""
    weights = np.zeros(contests[0][0].shape[1])
    for _ in range(_STEPS):
        slope, curve = -ridge * weights, ridge * np.eye(len(weights))
        for features, wins in contests:
            scores = features @ weights
            odds = np.exp(scores - scores.max())
            chances = odds / odds.sum()
            centred = features - chances @ features
            slope += wins @ centred
            curve += (centred.T * chances) @ centred
        weights += np.linalg.solve(curve, slope)
    return weights
