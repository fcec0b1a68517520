"""The expert's ideas, each with a weight or a switch so that it can be measured alone."""

from msgspec import Struct


class Style(Struct, frozen=True):
    """Weights are in one unit: the expert's own chance of going down in this deal."""

    # Judge a hand by rollouts, not by its distance from the contract.
    futures: bool = True
    # The cost of a card that brings the next player nearer their contract.
    feeding: float = 0.07
    # The cost of a card that the next player, who is down, can add.
    dumping: float = 0.15
    # The worth of a card beyond the contract that can be laid.
    fitting: float = 0.07
    # The cost of a point caught in hand.
    shedding: float = 0.002
    # Put the next player out while other rivals are not yet down.
    closing: bool = True
    # Keep back a two or an add that opens more ways to go out.
    holding: bool = True


STYLE = Style()
