"""Seeded games played by bots, and views of them, with no hub."""

from functools import cache

from bertha_core.bots.levels import choose
from bertha_core.engine.game import apply, new_game
from bertha_core.engine.moves import NextDeal, Play
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view
from bertha_core.protocol.views import Chair, TableView

NAMES = ("Nana", "Hector", "Flora", "Angus", "Rita")
SHORT = Rules(contracts=(1, 2, 3))


@cache
def played(seats, seed=1, rules=SHORT):
    """Every state of a whole game, in order."""
    states = [new_game(seats, rules, Shuffler(bytes([seed]) * 32))]
    while (game := states[-1]).phase != "over":
        if game.phase == "scored":
            step = NextDeal()
        else:
            step = Play(game.deal.turn, choose("normal", view(game, game.deal.turn), seed))
        states.append(apply(game, step))
    return states


def table_view(game, you=0, names=NAMES, **changes):
    chairs = tuple(Chair(name, connected=True) for name in names[: game.deal.seats])
    fields = {"table": "KJ4M7X", "game": "game", "seq": 1, "host": 0, "commitment": ""}
    fields |= {"rules": game.rules, "you": you, "chairs": chairs, "play": view(game, you)}
    return TableView(**fields | changes)
