"""What a step of the game changes in the table around it."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bertha_core.engine.game import Game
from bertha_core.engine.moves import NextDeal, Play, Step
from bertha_core.store.saved import Progress, Result, TableState


def after_steps(
    state: TableState, before: Game | None, game: Game | None, steps: Sequence[Step]
) -> TableState:
    state = replace(state, steps=state.steps + len(steps))
    if any(isinstance(step, Play) for step in steps):
        state = _in_every_seat(state, tray=())
    if NextDeal() in steps:
        state = _in_every_seat(state, ready=False, order=())
    if before and game and len(game.sheet) > len(before.sheet):
        state = replace(_in_every_seat(state, blind=False), objections=())
    if game and game.phase == "over":
        state = replace(state, stage="over", adjourned=False, ballot=None)
    return state


def with_progress(state: TableState, game: Game | None) -> TableState:
    if not game:
        return state
    turn = None if game.deal.is_over else game.deal.turn
    tallies = game.sheet[-1] if game.sheet else ()
    return replace(state, progress=Progress(game.phase, game.deal.number, turn, tallies))


def results_of(state: TableState, game: Game) -> list[Result]:
    return [
        Result(
            player=seat.people[-1],
            won=index in game.winners,
            score=game.sheet[-1][index].score,
            tries=tuple((row[index].contract, row[index].down) for row in game.sheet),
        )
        for index, seat in state.humans.items()
    ]


def _in_every_seat(state: TableState, **changes: Any) -> TableState:
    return replace(state, seats=tuple(seat and replace(seat, **changes) for seat in state.seats))
