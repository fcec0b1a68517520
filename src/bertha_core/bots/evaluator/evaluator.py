"""From one seat's view: its chance of making the contract, and the worth of its position."""

from math import tanh

from msgspec import Struct
from msgspec.structs import replace

from bertha_core.bots.evaluator.features import HandFeatures, table_features
from bertha_core.bots.evaluator.model import Model, Network, fitted_model
from bertha_core.bots.evaluator.rivals import Rivals
from bertha_core.bots.evaluator.standings import POINTS_UNIT, stakes
from bertha_core.bots.memory import Memory
from bertha_core.engine.cards import Card
from bertha_core.engine.laying import Position, without
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.view import View


class Estimate(Struct, frozen=True):
    """How the deal should end for a seat that plays well from here.

    `chance` is that of making the contract. The other fields are the parts of `worth`: the seat's
    own contract, the next player's, the other rivals', and the points that it gains on them all.
    A contract that must be gone out on counts by the chance of that.
    """

    chance: float
    own: float
    next_player: float
    others: float
    points: float

    @property
    def worth(self) -> float:
        """The lead that the deal should gain on the rivals, in about whole contracts."""
        return self.own + self.next_player + self.others + self.points


class Evaluator:
    """Judges the positions that the seat could reach in its turn.

    `position` is the view's with the hand sorted, so that the order of the cards never matters.
    """

    def __init__(self, view: View, model: Model | None = None) -> None:
        self.view = view
        self.position = replace(view.position, hand=tuple(sorted(view.hand)))
        self._model = model or fitted_model(view.rules)
        self._memory = Memory(view)
        self._rivals = Rivals(view, self._memory, self._model)
        self._stakes = stakes(view, self._model)
        self.table_features = table_features(view, self._memory, self._rivals)
        self._hands: dict[tuple[TableMeld, ...], HandFeatures] = {}
        self._table_sums: dict[int, list[float]] = {}

    def drawing_from_stock(self, position: Position) -> Estimate:
        """The average over the cards that the stock might give."""
        return self._estimate(position, position.hand, None)

    def throwing(self, position: Position, card: Card) -> Estimate:
        """After ending the turn with this discard, from a position that still holds the card."""
        return self._estimate(position, tuple(sorted(without(position.hand, card))), card)

    def top_of_stock(self) -> dict[Card, float]:
        """The chance of each card that it could be."""
        unseen = +self._memory.unseen
        return {card: copies * self._rivals.from_stock[card] for card, copies in unseen.items()}

    def hands(self, position: Position) -> HandFeatures:
        """What describes hands beside this position's melds, made once for each table."""
        if position.melds not in self._hands:
            described = HandFeatures(position, self.view, self._memory, self._rivals)
            self._hands[position.melds] = described
        return self._hands[position.melds]

    def _estimate(
        self, position: Position, kept: tuple[Card, ...], thrown: Card | None
    ) -> Estimate:
        for_contract, for_going_out = self.hands(position).describe(kept, thrown)
        chance, network = 1.0, self._model.down
        if not position.down:
            (log_odds,) = self._predict(self._model.contract, [*for_contract.values()])
            chance, network = _chance(log_odds), self._model.not_down
        features = [*for_contract.values(), *for_going_out.values()]
        next_down, others_down, points, rival_points, *outs = self._predict(network, features)
        down, out = [chance, _chance(next_down), _chance(others_down)], [*map(_chance, outs)]
        if not kept:  # Out, so nobody else gets down.
            down, out, points = [chance, 0.0, 0.0], [1.0, 0.0, 0.0], 0.0
        return self._at_stakes(down, out, rival_points - points)

    def _at_stakes(self, down: list[float], out: list[float], points_gained: float) -> Estimate:
        """The deal's likely outcome, with each part weighed by what it means for the game.

        The chances, like the parts, are this seat's, the next player's and each other rival's.
        """
        seats, worth, parts = self.view.seats, self._stakes, [0.0, 0.0, 0.0]
        for number, seat in enumerate(seats):
            part = min(2, (number - self.position.seat) % len(seats))
            made = 1.0 if seat.down else down[part]
            if self.view.rules.must_go_out(seat.contract):
                made = out[part]
            parts[part] += -worth.threats[number] * made if part else made
        own, next_player, others = (worth.contract * each for each in parts)
        points = worth.point * POINTS_UNIT * points_gained
        return Estimate(down[0], own, next_player, others, points)

    def _predict(self, network: Network, hand_features: list[float]) -> list[float]:
        # Keyed by identity, since hashing a network would read every weight.
        if id(network) not in self._table_sums:
            self._table_sums[id(network)] = network.table_sums([*self.table_features.values()])
        return network.predict(self._table_sums[id(network)], hand_features)


def _chance(log_odds: float) -> float:
    return (1 + tanh(log_odds / 2)) / 2
