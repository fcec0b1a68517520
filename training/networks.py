"""Fits the networks to self-play by TD(λ): each position learns from those that followed it.

Two discards differ by far less than the luck of a deal, so a network's noise is soon larger than
what it has to tell apart. Hence the small networks, the strong weight decay and the low λ.
"""

from collections.abc import Sequence
from math import cos, pi
from typing import NamedTuple

import numpy as np

from bertha_core.bots.evaluator.model import Network
from training.regression import Array, rounded, sigmoid
from training.samples import Samples

_HIDDEN = 16
# Which of a position's numbers are points. The rest are chances.
_POINTS = (3, 4)
_LAMBDA = 0.2
_EPOCHS = 30
_BATCH = 512
_RATE = 0.004
_DECAY = 0.25


class Shape(NamedTuple):
    """The positions that a network judges, the features it reads, and the numbers it gives."""

    down: bool
    table_inputs: int
    inputs: int
    outputs: range


def fit_networks(
    samples: Samples, shapes: list[Shape], seed: int, priors: Sequence[Network] = ()
) -> list[Network]:
    """With `priors`, each network starts as its prior, and decays toward it instead of nothing."""
    random = np.random.default_rng(seed)
    learners = [_Learner(samples, shape, random) for shape in shapes]
    for learner, prior in zip(learners, priors, strict=False):
        learner.start_from(prior)
    values = samples.settled + samples.unsettled / 2
    for epoch in range(_EPOCHS):
        # At first the networks know nothing, so they learn from how each line really ended.
        targets = samples.targets(values, _LAMBDA if epoch > 1 else 1.0)
        for learner in learners:
            learner.train(targets, _RATE * (1 + cos(pi * (epoch + 0.5) / _EPOCHS)) / 2)
            values[learner.cells] = learner.values()
    return [learner.network() for learner in learners]


class _Learner:
    """One network while it is being fitted. Its inputs are scaled to a spread of one."""

    def __init__(self, samples: Samples, shape: Shape, random: np.random.Generator) -> None:
        self._shape, self._random = shape, random
        rows = np.flatnonzero((samples.down == shape.down) & samples.unsettled.any(axis=1))
        self.cells = np.ix_(rows, np.array(shape.outputs))
        self._settled, self._unsettled = samples.settled[self.cells], samples.unsettled[self.cells]
        self._has_future = np.flatnonzero(~samples.last[rows])
        features = samples.features[rows, : shape.inputs]
        self._mean, self._spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.1)
        self._inputs = (features - self._mean) / self._spread
        self._is_chance = ~np.isin(shape.outputs, _POINTS)
        self._weights = [
            random.normal(0, 0.5 / np.sqrt(inputs), (inputs, outputs)).astype(np.float32)
            for inputs, outputs in ((shape.inputs, _HIDDEN), (_HIDDEN, len(shape.outputs)))
        ]
        self._biases = [np.zeros(weights.shape[1], np.float32) for weights in self._weights]
        self._optimiser = _Adam(self._weights + self._biases)
        self._priors = [np.zeros_like(weights) for weights in self._weights]

    def start_from(self, prior: Network) -> None:
        """The prior may lack the last of the table's features, and the last outputs."""
        (first, second), table = self._priors, self._shape.table_inputs
        first[: len(prior.table[0])] = np.transpose(prior.table)
        first[table:] = np.transpose(prior.hand)
        second[:, : len(prior.outputs)] = np.transpose(prior.outputs)
        self._biases[0][:] = prior.hidden_biases + self._mean @ first
        self._biases[1][: len(prior.outputs)] = prior.output_biases
        first *= self._spread[:, None]
        self._weights[0][:], self._weights[1][:] = first, second

    def values(self) -> Array:
        return np.asarray(self._settled + self._unsettled * self._forward(self._inputs)[1])

    def train(self, targets: Array, rate: float) -> None:
        """One pass over the positions."""
        wanted, order = (
            targets[self.cells] - self._settled,
            self._random.permutation(self._has_future),
        )
        for batch in np.array_split(order, max(1, len(order) // _BATCH)):
            inputs, unsettled = self._inputs[batch], self._unsettled[batch]
            hidden, outputs = self._forward(inputs)
            error = unsettled * (unsettled * outputs - wanted[batch]) / len(batch)
            hidden_error = (error @ self._weights[1].T) * (1 - hidden**2)
            slopes = [inputs.T @ hidden_error, hidden.T @ error]
            self._optimiser.step([*slopes, hidden_error.sum(axis=0), error.sum(axis=0)], rate)
            for weights, prior in zip(self._weights, self._priors, strict=True):
                weights *= 1 - rate * _DECAY
                weights += rate * _DECAY * prior

    def network(self) -> Network:
        """The fitted network, with the scaling of the inputs folded into its weights."""
        first, table = self._weights[0] / self._spread[:, None], self._shape.table_inputs
        return Network(
            table=tuple(map(rounded, first[:table].T)),
            hand=tuple(map(rounded, first[table:].T)),
            hidden_biases=rounded(self._biases[0] - self._mean @ first),
            outputs=tuple(map(rounded, self._weights[1].T)),
            output_biases=rounded(self._biases[1]),
        )

    def _forward(self, inputs: Array) -> tuple[Array, Array]:
        hidden = np.tanh(inputs @ self._weights[0] + self._biases[0])
        sums = hidden @ self._weights[1] + self._biases[1]
        return hidden, np.where(self._is_chance, sigmoid(sums), sums)


class _Adam:
    """Kingma and Ba's optimiser. It changes the arrays in place."""

    def __init__(self, arrays: list[Array]) -> None:
        self._state = [(array, np.zeros_like(array), np.zeros_like(array)) for array in arrays]
        self._steps = 0

    def step(self, slopes: list[Array], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for (array, mean, square), slope in zip(self._state, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            array -= rate * mean / (np.sqrt(square) + 1e-8)
