"""The ways into a game."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bertha_core.client import table_forms
from bertha_core.client.action import Action, sending
from bertha_core.client.narration import time_left
from bertha_core.client.outcomes import Ask, Done, Outcome
from bertha_core.client.results import ORDINALS
from bertha_core.client.slow_games import by_urgency
from bertha_core.engine.phrasing import counted, listed
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.replies import TablesReply
from bertha_core.protocol.requests import Decline, Join, Watch
from bertha_core.protocol.views import Listing

if TYPE_CHECKING:
    from bertha_core.client.client import Client

_MOST_LISTED = 30


def lobby_actions(tables: TablesReply, *, online: bool) -> Iterator[Action]:
    for each in by_urgency(tables.yours):
        yield _table("back_to", "Rematch at" if each.held else "Back to", each)
        if each.held:
            declining = sending(Decline(each.table), "Your seat there has been freed.")
            yield Action("decline", f"No rematch at {each.table}", "lobby", flow=declining)
    yield Action(
        "play_now",
        "Play now against bots",
        "lobby",
        flow=table_forms.play_now,
        about="You and three bots.",
    )
    yield Action(
        "open_table",
        "Open a table",
        "lobby",
        flow=table_forms.open_table,
        about="Choose seats, bots and rules.",
    )
    if online:
        about = "The code is in your invitation."
        yield Action("join_code", "Join by code", "lobby", flow=_ask_code, about=about)
    yours = {each.table for each in tables.yours}
    others = [each for each in tables.tables if each.table not in yours]
    for each in sorted(others, key=lambda each: not _has_room(each))[:_MOST_LISTED]:
        yield _table("join", "Join", each) if _has_room(each) else _table("watch", "Watch", each)


async def go_to(client: "Client", code: str) -> Outcome:
    """Sit down at a table, or watch it if there is no seat to be had."""
    try:
        await client.request(Join(code))
    except Refusal as refusal:
        if refusal.code not in ("already_started", "table_full"):
            raise
        await client.request(Watch(code))
        return Done(f"{refusal.message} You are watching.")
    return Done()


def standing_of(table: Listing) -> str:
    """How a table stands, for its line in the lobby."""
    if table.held:
        state = "A seat is held for you"
    elif table.your_turn and table.deadline:
        state = f"Your turn, {time_left(table.deadline)} left"
    elif table.your_turn:
        state = "Your turn"
    elif table.your_vote:
        state = "A vote needs you"
    elif table.adjourned:
        state = "Adjourned"
    elif table.turn is not None:
        state = f"{table.players[table.turn]}'s turn"
    elif table.phase != "waiting":
        state = "Playing"
    elif table.free:
        state = f"Not started, {counted(table.free, 'seat')} free"
    else:
        state = "Not started"
    rules = f"{table.preset or 'house'} rules"
    terms = f"{state}; over days; {rules}." if table.slow else f"{state}; {rules}."
    return f"{terms} {_race(table)}" if table.places else terms


def _race(table: Listing) -> str:
    """Your own place in a game of yours, and who leads in any other."""
    seat = table.places.index(1) if table.you is None else table.you
    place = table.places[seat]
    made = f"{table.made[seat]} of {counted(table.contracts, 'hand')}"
    tally = f"{made} and {table.scores[seat]} points"
    if table.you is not None:
        joint = "joint " if table.places.count(place) > 1 else ""
        return f"You are {joint}{ORDINALS[place - 1]}, with {tally}."
    leaders = [name for name, each in zip(table.players, table.places, strict=True) if each == 1]
    return f"{listed(leaders)} {'leads' if len(leaders) == 1 else 'lead'}, with {tally}."


def _table(id: str, verb: str, table: Listing) -> Action:
    return Action(
        id,
        f"{verb} {table.table}",
        "lobby",
        flow=partial(go_to, code=table.table),
        about=standing_of(table),
        listing=table,
        which="Which table?",
    )


def _has_room(table: Listing) -> bool:
    return table.phase == "waiting" and table.free > 0


async def _ask_code(client: "Client") -> Outcome:
    question = "What is the table's code? It has six letters and digits, in capitals or not."
    return Ask("Join by code", question, partial(go_to, client), purpose="code")
