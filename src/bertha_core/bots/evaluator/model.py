"""The evaluator's fitted weights. `training/fit.py` makes them; nobody edits them."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import tanh
from operator import mul

import msgspec
from msgspec import Struct

from bertha_core.engine.rules import Rules, is_big_bertha

WeightRow = tuple[float, ...]


class Network(Struct, frozen=True):
    """A neural network with one hidden layer. Each row of weights is one unit's.

    Its inputs are in two parts, so that all the choices of a turn share the work on the table's.
    """

    table: tuple[WeightRow, ...] = ()
    hand: tuple[WeightRow, ...] = ()
    hidden_biases: WeightRow = ()
    outputs: tuple[WeightRow, ...] = ()
    output_biases: WeightRow = ()

    def table_sums(self, features: Sequence[float]) -> list[float]:
        return _sums(self.table, features, self.hidden_biases)

    def predict(self, table_sums: Sequence[float], hand_features: Sequence[float]) -> list[float]:
        hidden = list(map(tanh, _sums(self.hand, hand_features, table_sums)))
        return _sums(self.outputs, hidden, self.output_biases)


def _sums(
    rows: Sequence[WeightRow], inputs: Sequence[float], biases: Sequence[float]
) -> list[float]:
    return [sum(map(mul, row, inputs), bias) for row, bias in zip(rows, biases, strict=True)]


class ClueWeights(Struct, frozen=True, cache_hash=True):
    """Log odds about a card: a term for its rank, and one for each clue by how they are related."""

    ranks: WeightRow
    clues: tuple[WeightRow, ...]


class Model(Struct, frozen=True):
    """Everything that is fitted.

    `contract` gives the log odds that a seat makes its contract. `not_down` and `down` give the
    rest of the deal: the log odds that the next player and that each other rival make theirs, the
    seat's points, and its rivals' mean points. For other families' rules they add the log odds that
    the seat, the next player and each other rival go out. `holds`, `throws` and `wants` are by a
    rival's aim, and `standings` is by the `winner` rule.
    """

    contract: Network
    not_down: Network
    down: Network
    holds: dict[str, ClueWeights]
    throws: dict[str, ClueWeights]
    wants: dict[str, ClueWeights]
    standings: dict[str, WeightRow]


def has_own_weights(rules: Rules) -> bool:
    """Big Bertha's weights do not say who will go out, so they cannot serve where that wins."""
    return is_big_bertha(rules) and rules.winner != "out"


def fitted_model(rules: Rules) -> Model:
    """Big Bertha has weights of its own, and all other families' rules share a second set."""
    return _read("weights.json" if has_own_weights(rules) else "other_weights.json")


@cache
def _read(name: str) -> Model:
    return msgspec.json.decode(files(__package__).joinpath(name).read_bytes(), type=Model)
