"""The cards that wait in the tray until they make a legal lay."""

from bertha_core.engine.laying import Position
from bertha_core.engine.moves import Lay
from bertha_core.hub.news import TableView
from bertha_core.store.saved import Prefs
from bertha_tui.text import describe
from bertha_tui.tray import Tray


def holding(seen: TableView, position: Position, tray: Tray, prefs: Prefs) -> list[str]:
    """What waits, and what is still in the hand."""
    after, lay = tray.applied(position), tray.lay
    waiting = [
        describe.meld(seen, index, after.melds[index])
        for index in range(len(position.melds), len(after.melds))
    ]
    if lay.swaps or lay.adds:
        waiting.append(describe.lay(Lay(lay.swaps, (), lay.adds)) + ".")
    lines = [f"Waiting, not down yet: {line}" for line in waiting]
    return [*lines, describe.hand(seen, after.hand, prefs)]
