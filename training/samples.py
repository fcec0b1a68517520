"""Positions from self-play, as arrays that the networks can learn from.

A position's value is eight numbers: whether the seat goes down, whether the next player does, what
share of the others do, the seat's points, its rivals' mean points, and the first three again for
going out. Each is what is `settled` already, plus a network's output times what is `unsettled`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from training.regression import Array

# Room for the features of any network.
_WIDTH = 90


class Sample(NamedTuple):
    """The end of a deal is a sample too, with no features and nothing unsettled."""

    features: list[float]
    down: bool
    settled: tuple[float, ...]
    unsettled: tuple[float, ...]


class Samples(NamedTuple):
    """Lines of play, one after another, with `last` marking the end of each."""

    features: Array
    down: Array
    settled: Array
    unsettled: Array
    last: Array

    def targets(self, values: Array, blend: float) -> Array:
        """TD(λ): each row's next value, with this blend of what the next row has as its target."""
        targets, rows = values.copy(), np.flatnonzero(self.last)
        while len(rows := rows[(rows > 0) & ~self.last[rows - 1]] - 1):
            targets[rows] = (1 - blend) * values[rows + 1] + blend * targets[rows + 1]
        return targets


def as_arrays(lines: Sequence[Sequence[Sample]]) -> Samples:
    samples = [sample for line in lines for sample in line]
    features = np.zeros((len(samples), _WIDTH), np.float32)
    for row, sample in zip(features, samples, strict=True):
        row[: len(sample.features)] = sample.features
    last = np.zeros(len(samples), bool)
    last[np.cumsum([len(line) for line in lines]) - 1] = True
    return Samples(
        features=features,
        down=np.array([sample.down for sample in samples]),
        settled=np.array([sample.settled for sample in samples], np.float32),
        unsettled=np.array([sample.unsettled for sample in samples], np.float32),
        last=last,
    )


def joined(parts: list[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))
