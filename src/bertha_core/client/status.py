"""One line for each of a player's unfinished games, for a shell prompt or a cron job."""

from bertha_core.engine.phrasing import roughly
from bertha_core.protocol.views import Listing


def status_line(table: Listing, now: float) -> str:
    """It starts with the table's code. Only a game that waits for your move says "your turn"."""
    parts = [_standing(table)]
    if table.your_turn and table.deadline:
        parts.append(f"{roughly(table.deadline - now)} left")
    if table.your_vote:
        parts.append("your vote is needed")
    if table.deal:
        parts.append(f"deal {table.deal}")
    return f"{table.table} {', '.join(parts)} ({', '.join(table.players)})"


def _standing(table: Listing) -> str:
    if table.your_turn:
        return "your turn"
    if table.adjourned:
        return "adjourned"
    return "not started" if table.phase == "waiting" else "waiting for others"
