"""The words of a notice. Everything that is due for one player is sent as one."""

from collections.abc import Sequence

from bertha_core.engine.phrasing import listed, roughly
from bertha_core.hub.notices.sender import Notice
from bertha_core.hub.tables.waiting import NoticeReasons
from bertha_core.store.outbox import NoticeKind, QueuedNotice

# Whoever is active at the table has been shown these there, and needs no notice of them.
SEEN_AT_THE_TABLE = ("started", "ended", "nudge")

# The most pressing first.
_TITLES: dict[NoticeKind, str] = {
    "reminder": "Your time is running out at table {table}",
    "turn": "Your turn at table {table}",
    "nudge": "Table {table} is waiting for you",
    "vote": "Table {table} needs your vote",
    "rematch": "A rematch waits for you at table {table}",
    "ended": "The game at table {table} is over",
    "started": "The game at table {table} has started",
    "test": "Big Bertha's notices work",
}
# ntfy takes 4,096 bytes of text, and one more line with the longest names can have 1,700.
_MOST_BYTES = 2000


def sentence(reasons: NoticeReasons, kind: NoticeKind, by: str) -> str:
    """One reason in words. `by` is the name of whoever proposed or nudged."""
    table = f"table {reasons.table} ({', '.join(reasons.names)})"
    match kind:
        case "nudge":
            return f"{by} is waiting for you at {table}."
        case "vote":
            return f"{by} has called a vote at {table}."
        case "rematch":
            return f"{by} asks for a rematch, and has kept you a seat at table {reasons.table}."
        case "started":
            return f"The game at {table} has started."
        case "ended" if reasons.winners:
            return f"{listed(reasons.winners)} won the game at {table}."
        case "ended":
            return f"The game at {table} is over."
        case _:
            return f"It is your turn at {table}."


def combined(queued: Sequence[QueuedNotice], now: float) -> Notice:
    queued = sorted(queued, key=lambda item: list(_TITLES).index(item.kind))
    reminded = {item.game for item in queued if item.kind == "reminder"}
    queued = [each for each in queued if each.kind != "turn" or each.game not in reminded]
    text = ""
    for index, item in enumerate(queued):
        if len(text.encode()) > _MOST_BYTES:
            text += f"There are {len(queued) - index} more."
            break
        text += f"{_line(item, now)}\n"
    tables, first = {item.table for item in queued if item.table}, queued[0]
    if len(tables) > 1:
        return Notice(f"News from {len(tables)} of your tables", text.strip())
    return Notice(_TITLES[first.kind].format(table=first.table), text.strip(), first.table)


def confirmation(code: str) -> Notice:
    text = (
        f"Your code is {code}\n\n"
        "Type it into Big Bertha within an hour, and this address is told when it is your turn."
    )
    return Notice("Your code for Big Bertha's notices", text, is_confirmation=True)


def _line(item: QueuedNotice, now: float) -> str:
    if item.kind == "test":
        return "This is a test. You will be told here when a game needs you."
    if item.deadline and item.deadline > now:
        return f"{item.sentence} You have {roughly(item.deadline - now)}."
    return item.sentence
