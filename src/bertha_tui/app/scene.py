"""From a view to the players as the board lists them."""

from time import time

from bertha_core.client.narration import clockwise, duration, who
from bertha_core.engine.cards import labels
from bertha_core.engine.log import Drew
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView
from bertha_tui.app.widgets.board import PlayerRow


def sitters(view: TableView, play: View) -> tuple[PlayerRow, ...]:
    return tuple(
        PlayerRow(
            seat=seat,
            name=who(view, seat),
            contract=play.seats[seat].contract,
            down=play.seats[seat].down,
            cards=play.seats[seat].cards,
            score=play.seats[seat].score,
            on_turn=play.in_play and seat == play.turn,
            is_you=seat == view.you,
            note=_note(view, play, seat),
            alert=view.chairs[seat].away is not None,
        )
        for seat in clockwise(view)
    )


def _note(view: TableView, play: View, seat: int) -> str:
    chair = view.chairs[seat]
    if chair.away_since is not None:
        return f"away {duration(time() - chair.away_since)}" + ", bot plays" * chair.stand_in
    taken = [e.card for e in play.log if isinstance(e, Drew) and e.seat == seat and e.card]
    if taken and seat != view.you and not play.seats[seat].down:
        return f"took {labels(taken[-3:])}"
    return f"{chair.level} bot" if chair.level else ""
