"""A database with years of finished games in it."""

import sqlite3
from contextlib import closing
from random import Random

import msgspec
from msgspec.structs import replace

from bertha_core.bots.levels import choose
from bertha_core.engine.game import apply
from bertha_core.engine.moves import NextDeal, Play
from bertha_core.engine.rules import Rules
from bertha_core.engine.view import view
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player, Result, Seat, TableState

PLAYERS = [Player(f"{n:016x}", f"Cousin {n}", f"COUSIN-3467{n:04}") for n in range(12)]


def _played(state):
    game, steps = state.opening(), []
    while game.phase != "over":
        turn = game.deal.turn
        step = (
            NextDeal() if game.deal.is_over else Play(turn, choose("normal", view(game, turn), 0))
        )
        game = apply(game, step)
        steps.append(step)
    return game, steps


async def fill(path, count):
    """One whole game of ten hands, stored so many times among changing players."""
    path.parent.mkdir(parents=True, exist_ok=True)
    bots = (Seat("Bot", bot="normal"),) * 4
    first = TableState("333333", "", bytes(32), "", bots, Rules(), False, 0, True, 0, 0, "over")
    game, steps = _played(first)
    with closing(Journal(path)) as journal:
        await journal.save_players(*PLAYERS)
        await journal.save_table(replace(first, game="first", steps=len(steps)), steps)
    chance = Random(count)
    with closing(sqlite3.connect(path)) as db, db:
        for number in range(count):
            people = chance.sample(PLAYERS, 4)
            state = replace(
                first,
                game=f"G{number:011}",
                seats=tuple(Seat(each.name, each.id) for each in people),
                sat=tuple(each.id for each in people),
                steps=len(steps),
                updated=1.6e9 + 3600 * number,
            )
            _store(db, state, game)
        db.execute("DELETE FROM steps WHERE game = 'first'")
        db.execute("DELETE FROM games WHERE id = 'first'")


def _store(db, state, game):
    db.execute(
        "INSERT INTO games (id, code, status, updated, state) VALUES (?, ?, 'over', ?, ?)",
        (state.game, state.code, state.updated, msgspec.json.encode(state).decode()),
    )
    db.execute(
        "INSERT INTO steps (game, number, step) SELECT ?, number, step FROM steps"
        " WHERE game = 'first'",
        (state.game,),
    )
    for index, seat in enumerate(state.seats):
        tries = [(row[index].contract, row[index].down) for row in game.sheet]
        result = Result(seat.player, index in game.winners, game.sheet[-1][index].score, tries)
        db.execute(
            "INSERT INTO results (game, player, won, score, tries) VALUES (?, ?, ?, ?, ?)",
            (
                state.game,
                result.player,
                result.won,
                result.score,
                msgspec.json.encode(tries).decode(),
            ),
        )
