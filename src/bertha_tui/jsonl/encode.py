"""From the hub's answers and news to lines of JSON."""

import msgspec
from msgspec.structs import asdict

from bertha_core.engine.arranging import arranged
from bertha_core.engine.view import SeatView
from bertha_core.protocol.views import TableView
from bertha_tui.jsonl.shapes import NOT_SENT, FlatSeat, FlatView

_BEFORE_THE_START = {
    "deal": 0,
    "dealer": None,
    "turn": None,
    "hand": (),
    "draws": (),
    "stock": 0,
    "discard": None,
    "melds": (),
    "log": (),
    "sheet": (),
    "last_deal": False,
    "winners": (),
}


def line(message: object) -> str:
    return msgspec.json.encode(message).decode() + "\n"


def flat_view(view: TableView) -> FlatView:
    """The table and its game as the one object that the protocol promises."""
    table = asdict(view)
    for inner in NOT_SENT:
        del table[inner]
    if view.play:
        game = asdict(view.play) | {"hand": arranged(view.play.hand, view.order)}
        del game["phase"], game["seats"]
        players = view.play.seats
    elif pad := view.pad:
        game = _BEFORE_THE_START | {
            key: getattr(pad, key) for key in ("deal", "dealer", "can_score", "changes")
        }
        game |= {"sheet": pad.scores.sheet, "winners": pad.scores.winners}
        contracts = enumerate(pad.scores.contracts)
        players = tuple(SeatView(each, False, 0, pad.score(seat)) for seat, each in contracts)
    else:
        game = dict(_BEFORE_THE_START)
        players = (SeatView(view.rules.contracts[0], False, 0, 0),) * len(view.chairs)
    seats = [
        FlatSeat(**asdict(chair), **msgspec.to_builtins(player))
        for chair, player in zip(view.chairs, players, strict=True)
    ]
    return FlatView(**table | game, phase=view.phase, seats=seats, pad=bool(view.pad))
