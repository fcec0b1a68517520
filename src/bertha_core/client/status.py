"""Lists of tables: which game needs a player most, and the line that describes each."""

from math import inf

from bertha_core.client.narration import terms, time_left
from bertha_core.client.results import ORDINALS
from bertha_core.engine.phrasing import counted, listed, roughly
from bertha_core.protocol.replies import TablesReply
from bertha_core.protocol.views import Listing, TableView


def status_line(table: Listing, now: float) -> str:
    """A game's line for a shell prompt or a cron job.

    It starts with the table's code. Only a game that waits for your move says "your turn".
    """
    parts = [_short_status(table)]
    if table.your_turn and table.deadline:
        parts.append(f"{roughly(table.deadline - now)} left")
    if table.your_vote:
        parts.append("your vote is needed")
    if table.deal:
        parts.append(f"deal {table.deal}")
    return f"{table.table} {', '.join(parts)} ({', '.join(table.players)})"


def _short_status(table: Listing) -> str:
    if table.your_turn:
        return "your turn"
    if table.adjourned:
        return "adjourned"
    return "not started" if table.phase == "waiting" else "waiting for others"


def by_urgency(tables: tuple[Listing, ...]) -> list[Listing]:
    """Sort the tables that wait for you to the front, by their deadlines."""
    return sorted(
        tables, key=lambda each: (False, each.deadline or inf) if _needs_you(each) else (True, inf)
    )


def _needs_you(table: Listing) -> bool:
    return table.slow and (table.your_turn or table.your_vote)


def next_game(tables: TablesReply, view: TableView | None) -> Listing | None:
    """The slow game that most needs this person, apart from the one that they are at."""
    others = (each for each in by_urgency(tables.yours) if not view or each.table != view.table)
    return next(filter(_needs_you, others), None)


def lobby_line(table: Listing) -> str:
    """How a table stands, for its line in the lobby."""
    if table.held:
        status = "A seat is held for you"
    elif table.your_turn and table.deadline:
        status = f"Your turn, {time_left(table.deadline)} left"
    elif table.your_turn:
        status = "Your turn"
    elif table.your_vote:
        status = "A vote needs you"
    elif table.adjourned:
        status = "Adjourned"
    elif table.turn is not None:
        status = f"{table.players[table.turn]}'s turn"
    elif table.pad:
        status = "Real cards, finished" if table.phase == "over" else "Real cards"
    elif table.phase != "waiting":
        status = "Playing"
    elif table.free:
        status = f"Not started, {counted(table.free, 'seat')} free"
    else:
        status = "Not started"
    line = f"{status}; {terms(table.preset, table.contracts, slow=table.slow, clock=table.clock)}."
    return f"{line} {_score_so_far(table)}" if table.places else line


def _score_so_far(table: Listing) -> str:
    """Your own place in a game of yours, and who leads in any other."""
    seat = table.places.index(1) if table.you is None else table.you
    place = table.places[seat]
    made = f"{table.made[seat]} of {counted(table.contracts, 'contract')}"
    tally = f"{made} and {table.scores[seat]} points"
    if table.you is not None:
        joint = "joint " if table.places.count(place) > 1 else ""
        return f"You are {joint}{ORDINALS[place - 1]}, with {tally}."
    leaders = [name for name, each in zip(table.players, table.places, strict=True) if each == 1]
    return f"{listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}, with {tally}."
