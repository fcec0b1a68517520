"""What a game over days adds: the next game that waits, a missed result, and holidays."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from bertha_core.client.action import Action, sending
from bertha_core.client.narration import time_left
from bertha_core.client.outcomes import Ask, Done, Grid, Outcome, Show, Text
from bertha_core.client.results import deal_result
from bertha_core.client.state import ClientState
from bertha_core.client.status import next_game
from bertha_core.engine.cards import labels
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.protocol import requests as ask
from bertha_core.protocol.replies import TablesReply
from bertha_core.protocol.sanitize import folded
from bertha_core.protocol.views import TableView

_DAYS_IN = {"": 1, "d": 1, "day": 1, "days": 1, "w": 7, "week": 7, "weeks": 7}


def slow_actions(view: TableView | None, tables: TablesReply) -> Iterator[Action]:
    if view and view.slow and view.you is not None:
        if waiting := next_game(tables, view):
            yield Action(
                "next_game",
                f"Next game: table {waiting.table}",
                flow=sending(ask.Join(waiting.table)),
                about="It waits for you. Your seat here is kept.",
            )
        if view.last_result:
            label = f"How deal {view.last_result.deal} ended"
            yield Action("last_result", label, "cards", flow=partial(_last_result, view=view))
            deal = view.last_result.deal
            yield Action("ready", f"Put away deal {deal}'s result", request=ask.Ready(), basis=deal)
    if tables.holiday:
        about = f"It has {time_left(tables.holiday)} to run."
        yield Action(
            "end_holiday", "End my holiday", "you", flow=partial(_set_holiday, days=0), about=about
        )
    if tables.holiday or any(each.slow for each in tables.yours):
        about = "Stop your clocks in every game over days."
        yield Action("holiday", "Go on holiday", "you", flow=_ask_days, about=about)


async def _last_result(state: ClientState, view: TableView) -> Outcome:
    result = deal_result(replace(view, play=view.last_result))
    assert result
    rows = tuple(
        (each.name, str(each.points), str(each.score), each.fate) for each in result.players
    )
    grid = Grid(("Player", "Points", "Score", "Next"), rows)
    caught = [Text(f"{each.name}: {labels(each.left)}") for each in result.players if each.left]
    heading = Text("Cards left", "heading")
    return Show(result.headline, (Text(result.yours), grid, heading, *caught))


async def _ask_days(state: ClientState) -> Outcome:
    async def answer(typed: str) -> Outcome:
        return await _set_holiday(state, _days(typed.strip() or "7"))

    return Ask(
        "Go on holiday",
        f"For how many days, from now? At most {ask.LONGEST_HOLIDAY}.",
        answer,
        offered="7",
        about="Your clocks stop, and nobody can hand your turn to a bot. You can still play.",
    )


def _days(typed: str) -> int:
    """Read a length of holiday: 10, "10 days" or "2 weeks"."""
    number = typed[: len(typed) - len(typed.lstrip("0123456789"))]
    unit = typed.removeprefix(number).strip()
    is_whole = 0 < len(number) < 4 and not any(char.isdigit() for char in unit)
    if is_whole and folded(unit) in _DAYS_IN:
        days = int(number) * _DAYS_IN[folded(unit)]
        if days <= ask.LONGEST_HOLIDAY:
            return days
    allowed = f"Give a whole number of days, from 0 to {ask.LONGEST_HOLIDAY}."
    raise Refusal("usage", f"{quoted(typed)} will not do for a holiday. {allowed}")


async def _set_holiday(state: ClientState, days: int) -> Outcome:
    holiday = (await state.request(ask.TakeHoliday(days))).holiday
    state.tables = replace(state.tables, holiday=holiday)
    if not days:
        return Done("Your holiday is over, and your clocks are running.")
    return Done(f"Your clocks are stopped for {counted(days, 'day')}.")
