"""Finished games: a player's history, the standings, and who may have a record."""

from collections import Counter

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.players.roster import Roster
from bertha_core.protocol import codes
from bertha_core.protocol.history import Career, PastGame, Standing, Tries
from bertha_core.store.journal import Journal
from bertha_core.store.record import Record, record_of

_SHOWN = 100


async def career(journal: Journal, player: str) -> Career:
    results, latest = await journal.results(player, _SHOWN)
    tries = Counter(each for result in results for each in result.tries)
    return Career(
        played=len(results),
        wins=sum(result.won for result in results),
        average=sum(result.score for result in results) / max(len(results), 1),
        tries=tuple(
            Tries(contract, tries[contract, True] + tries[contract, False], tries[contract, True])
            for contract in sorted({contract for contract, _ in tries})
        ),
        games=tuple(
            PastGame(state.game, state.updated, state.names, result.won, result.score)
            for state, result in zip(latest, results, strict=False)
        ),
    )


async def standings(journal: Journal, roster: Roster) -> list[Standing]:
    rows = [
        Standing(player.name, played, wins, average)
        for who, played, wins, average in await journal.totals(_SHOWN)
        if (player := roster.get(who))
    ]
    return sorted(rows, key=lambda row: (-row.wins, row.average, row.name))


async def record(journal: Journal, game: str, player: str | None) -> Record:
    found = await journal.finished_game(codes.tidy(game))
    # One answer for every case, so that it tells nothing about a private game.
    if not found or (found[0].private and player not in found[0].sat):
        raise Refusal(
            "no_such_game",
            "There is no finished game with that id. A game has a record once it is over, "
            "and a private table's is only for its players.",
        )
    return record_of(*found)
