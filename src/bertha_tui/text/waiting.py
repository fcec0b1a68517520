"""The cards that wait in the tray until they make a legal lay."""

from bertha_core.client.tray import Tray
from bertha_core.engine.laying import Position
from bertha_core.engine.moves import Lay
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import TableView
from bertha_tui.text import describe


def holding(view: TableView, position: Position, tray: Tray, prefs: Prefs) -> list[str]:
    """What waits, and what is still in the hand."""
    after, lay = tray.applied(position), tray.lay
    waiting = [
        describe.meld(view, index, after.melds[index])
        for index in range(len(position.melds), len(after.melds))
    ]
    if lay.swaps or lay.adds:
        waiting.append(describe.lay(Lay(lay.swaps, (), lay.adds)) + ".")
    lines = [f"Waiting, not down yet: {line}" for line in waiting]
    return [*lines, describe.hand(view, after.hand, prefs)]
