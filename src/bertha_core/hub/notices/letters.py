"""The words of a notice. Everything that is due for one player becomes one letter."""

from collections.abc import Sequence

from bertha_core.engine.phrasing import listed, roughly
from bertha_core.hub.notices.sender import Letter
from bertha_core.hub.tables.calls import Calls
from bertha_core.store.outbox import Entry, Kind

# Whoever is active at the table has been shown these there, and needs no notice of them.
SEEN_AT_THE_TABLE = ("started", "ended", "nudge")

# The most pressing first.
_TITLES: dict[Kind, str] = {
    "reminder": "Your time is running out at table {table}",
    "turn": "Your turn at table {table}",
    "nudge": "Table {table} is waiting for you",
    "vote": "Table {table} needs your vote",
    "ended": "The game at table {table} is over",
    "started": "The game at table {table} has started",
    "test": "Big Bertha's notices work",
}
# ntfy takes 4,096 bytes of text, and one more line with the longest names can have 1,700.
_MOST_BYTES = 2000


def sentence(calls: Calls, kind: Kind, by: str) -> str:
    """`by` is the name of whoever proposed or nudged."""
    table = f"table {calls.table} ({', '.join(calls.names)})"
    match kind:
        case "nudge":
            return f"{by} is waiting for you at {table}."
        case "vote":
            return f"{by} has called a vote at {table}."
        case "started":
            return f"The game at {table} has started."
        case "ended" if calls.winners:
            return f"{listed(calls.winners)} won the game at {table}."
        case "ended":
            return f"The game at {table} is over."
        case _:
            return f"It is your turn at {table}."


def letter_for(entries: Sequence[Entry], now: float) -> Letter:
    entries = sorted(entries, key=lambda entry: list(_TITLES).index(entry.kind))
    reminded = {entry.game for entry in entries if entry.kind == "reminder"}
    entries = [each for each in entries if each.kind != "turn" or each.game not in reminded]
    text = ""
    for index, entry in enumerate(entries):
        if len(text.encode()) > _MOST_BYTES:
            text += f"There are {len(entries) - index} more."
            break
        text += f"{_line(entry, now)}\n"
    tables, first = {entry.table for entry in entries if entry.table}, entries[0]
    if len(tables) > 1:
        return Letter(f"News from {len(tables)} of your tables", text.strip())
    return Letter(_TITLES[first.kind].format(table=first.table), text.strip(), first.table)


def confirmation(code: str) -> Letter:
    text = (
        f"Your code is {code}\n\n"
        "Type it into Big Bertha within an hour, and this address is told when it is your turn."
    )
    return Letter("Your code for Big Bertha's notices", text, is_confirmation=True)


def _line(entry: Entry, now: float) -> str:
    if entry.kind == "test":
        return "This is a test. You will be told here when a game needs you."
    if entry.deadline and entry.deadline > now:
        return f"{entry.sentence} You have {roughly(entry.deadline - now)}."
    return entry.sentence
