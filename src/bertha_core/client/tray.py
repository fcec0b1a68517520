"""A lay being put together. Nothing in it is on the table until the player confirms it."""

from bertha_core.engine.laying import Position, after_lay, staged
from bertha_core.engine.melds import Meld
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal


class Tray:
    def __init__(self) -> None:
        self._history: list[Lay] = []

    def __bool__(self) -> bool:
        return bool(self._history)

    @property
    def lay(self) -> Lay:
        return self._history[-1] if self._history else Lay()

    def put(self, position: Position, more: Lay) -> None:
        """Add swaps, melds or adds to what is here, or refuse and change nothing."""
        lay = Lay(
            self.lay.swaps + more.swaps, self.lay.melds + more.melds, self.lay.adds + more.adds
        )
        # Adds never count toward a contract, so an add to a meld in the tray becomes part of it.
        first = len(position.melds)
        melds = tuple(Meld(each.kind, each.cards) for each in staged(position, lay).melds[first:])
        adds = tuple(add for add in lay.adds if add.meld < first)
        self._history.append(Lay(lay.swaps, melds, adds))

    def take_back(self) -> None:
        del self._history[-1:]

    def clear(self) -> None:
        self._history.clear()

    def applied(self, position: Position) -> Position:
        """The hand and the table as they would be with the tray's cards in their places."""
        return staged(position, self.lay)

    def fault(self, position: Position) -> str | None:
        """What keeps the tray from going down as it is."""
        try:
            after_lay(position, self.lay)
        except Refusal as refusal:
            return refusal.message
        return None
