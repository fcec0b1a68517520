"""The lobby: going back to a game, starting one, and joining or watching another."""

from collections.abc import Iterator
from functools import partial

from bertha_core.client.action import Action, ActionId, sending
from bertha_core.client.flows import table_forms
from bertha_core.client.flows.pad import keep_score
from bertha_core.client.flows.rulebooks import write_rules
from bertha_core.client.outcomes import Ask, Done, Outcome
from bertha_core.client.state import ClientState
from bertha_core.client.status import by_urgency, lobby_line
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.replies import TablesReply
from bertha_core.protocol.requests import Decline, GetView, Join, Watch
from bertha_core.protocol.views import Listing

_MOST_LISTED = 30


def lobby_actions(tables: TablesReply, *, online: bool) -> Iterator[Action]:
    for each in by_urgency(tables.yours):
        verb = "Score pad" if each.pad else "Rematch at" if each.held else "Back to"
        yield _table("back_to", verb, each)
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
        flow=partial(table_forms.open_table, write_rules),
        about="For the family, now or over days.",
    )
    about = "For a game with real cards."
    yield Action("keep_score", "Keep score", "lobby", flow=keep_score, about=about)
    if online:
        about = "The code is in your invitation."
        yield Action("join_code", "Join by code", "lobby", flow=_ask_code, about=about)
    yours = {each.table for each in tables.yours}
    others = [each for each in tables.tables if each.table not in yours]
    for each in sorted(others, key=lambda each: not _has_room(each))[:_MOST_LISTED]:
        yield _table("join", "Join", each) if _has_room(each) else _table("watch", "Watch", each)


async def go_to(state: ClientState, code: str) -> Outcome:
    """Sit down at a table, or watch it if there is no seat to be had."""
    try:
        await state.request(Join(code))
    except Refusal as refusal:
        if refusal.code not in ("already_started", "table_full"):
            raise
        await state.request(Watch(code))
        return Done(f"{refusal.message} You are watching.")
    return Done()


async def go_to_unseen(state: ClientState, code: str) -> Outcome:
    """Go by a code or a link. If sitting down would start a game over days, they look first."""
    await state.request(Watch(code))
    view = (await state.request(GetView())).view
    empty = [chair for chair in view.chairs if chair.name is None]
    if view.you is not None or view.pad or (view.slow and len(empty) == 1):
        return Done()
    return await go_to(state, code)


def _table(id: ActionId, verb: str, table: Listing) -> Action:
    return Action(
        id,
        f"{verb} {table.table}",
        "lobby",
        flow=partial(go_to, code=table.table),
        about=lobby_line(table),
        listing=table,
        which="Which table?",
    )


def _has_room(table: Listing) -> bool:
    return table.phase == "waiting" and table.free > 0


async def _ask_code(state: ClientState) -> Outcome:
    question = "What is the table's code? It has six letters and digits, in capitals or not."
    return Ask("Join by code", question, partial(go_to_unseen, state), purpose="code")
