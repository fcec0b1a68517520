"""Stored games to test with."""

from functools import cache

from msgspec.structs import replace

from bertha_core.engine.refusal import Refusal
from bertha_core.store import finished
from bertha_core.store.games import played
from bertha_core.store.record import Record
from bertha_core.store.saved import Result, Seat, TableState
from tests.engine.playing import random_play

NAMES = ("Nana", "Zoë", 'The "[Boss]" 100%', "Digby", "Mabou")


@cache
def record(seed):
    made = [each for each in random_play(seed) if not isinstance(each[2], Refusal)]
    game, steps = made[0][0], tuple(step for _, step, _ in made)
    names = NAMES[: game.deal.seats]
    return Record(f"GAME{seed}", "2026-01-31", names, game.rules, game.shuffler, steps)


def table(seed, moves=None, name=None):
    """What `save_table` takes for a game: whole, or stopped after some moves."""
    whole = record(seed)
    steps, name = whole.steps[:moves], name or str(seed)
    state = TableState(
        code=f"CODE{name}",
        game=f"GAME{name}",
        secret=whole.shuffler.secret,
        creator="p0",
        seats=tuple(Seat(each, f"p{seat}") for seat, each in enumerate(whole.names)),
        rules=whole.rules,
        private=False,
        pace=0,
        coach=True,
        clock=0,
        updated=1e9 + seed,
        stage="playing",
        steps=len(steps),
    )
    if moves is None:
        return replace(state, stage="over"), steps, [Result("p0", True, 10, ((1, True),))]
    return state, steps, []


async def finished_game(journal, game):
    """Its state and its steps, or None if it has not ended or cannot be read."""
    if not await journal.browse(finished.state_of, game):
        return None
    rows = await journal.browse(finished.rows_of, game)
    return rows.state, played(rows).steps


async def stand_in_steps(journal, game):
    query = "SELECT number FROM steps WHERE game = ? AND stand_in"
    return await journal.browse(lambda db: {number for (number,) in db.execute(query, (game,))})
