"""All that a person can do, and doing it: only what they saw offered, and only once."""

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bertha_core.client.account import account_actions
from bertha_core.client.action import Action
from bertha_core.client.guide import guide_actions
from bertha_core.client.hand import hand_actions
from bertha_core.client.history import history_actions
from bertha_core.client.lobby import lobby_actions
from bertha_core.client.outcomes import Choice, Choose, Confirm, Done, Outcome
from bertha_core.client.slow_games import slow_actions
from bertha_core.client.table_actions import any_table_actions, game_actions, vote_actions
from bertha_core.client.turn_actions import turn_actions, why_not_there
from bertha_core.client.waiting_actions import waiting_actions
from bertha_core.engine.cards import Card
from bertha_core.engine.melds import End
from bertha_core.engine.moves import Lay
from bertha_core.engine.refusal import Refusal

if TYPE_CHECKING:
    from bertha_core.client.client import Client

# Whether these are offered, or asked about, hangs on what the coach sees.
_NEED_THE_COACH = ("discard", "lay_best")


def gather(client: "Client", picked: tuple[Card, ...], tray: Lay) -> list[Action]:
    """The likeliest come first."""
    view, online = client.view, client.address is not None
    cards: list[Action] = []
    if view and view.play:
        cards = turn_actions(view, tray, picked, client.outlook, client.prefs)
        cards += hand_actions(view)
    if client.local:
        close = Action("close", f"Close the {client.local.title.lower()}", flow=_close_local)
        return [*client.local.actions(cards), *guide_actions(view), close]
    if view is None:
        found = list(lobby_actions(client.tables, online=online))
    elif view.play:
        found = [*cards, *vote_actions(view), *game_actions(view, view.play)]
    else:
        found = [*vote_actions(view), *waiting_actions(view)]
    found += slow_actions(view, client.tables)
    found += [*history_actions(view, online=online), *guide_actions(view)]
    found += account_actions(client)
    if view:
        found += any_table_actions(view)
    return found


async def choose(
    client: "Client",
    ids: tuple[str, ...],
    picked: tuple[Card, ...],
    meld: int | None,
    end: End | None,
    seat: int | None,
) -> Outcome:
    if set(ids) & set(_NEED_THE_COACH):
        await client.await_outlook()
    named = [action for action in client.actions(picked) if action.id in ids]
    fitting = _fitting(named, meld, end, seat)
    if not (legal := [action for action in fitting if not action.why_not]):
        raise Refusal("not_now", _why_not(client, named, fitting, picked, meld, end))
    if legal[0].meld is not None:  # Picked cards go to the table's melds one at a time.
        legal = [action for action in legal if action.cards == legal[0].cards]

    async def run(action: Action) -> Outcome:
        outcome = await do(client, action)
        rest = tuple((Counter(picked) - Counter(action.cards)).elements())
        if action.meld is not None and rest:
            more = [each for each in client.actions(rest) if each.id in ids and not each.why_not]
            if _fitting(more, meld, end, seat):
                return await choose(client, ids, rest, meld, end, seat)
        return outcome

    if len(legal) == 1:
        return await run(legal[0])
    choices = tuple(Choice(each.label, partial(run, each), each.about, each.meld) for each in legal)
    return Choose(
        legal[0].which,
        choices,
        at_table=legal[0].section == "turn",
        stands=lambda: any(_current(client, each) for each in legal),
    )


async def do(client: "Client", action: Action, *, confirmed: bool = False) -> Outcome:
    if action.why_not:
        raise Refusal("not_now", action.why_not)
    if action.id in _NEED_THE_COACH:
        await client.await_outlook()
    if not (current := _current(client, action)):
        raise Refusal("changed", "The table has changed since you chose that, so nothing was done.")
    if current.confirm and not confirmed:
        yes: Callable[[], Awaitable[Outcome]] = partial(do, client, current, confirmed=True)
        return Confirm(current.confirm, yes, stands=lambda: bool(_current(client, current)))
    if current.tray is not None:
        await client.keep_tray((*client.table.tray[-20:], current.tray))
    elif current.flow:
        return _while_here(client, await current.flow(client))
    elif current.request:
        await client.request(current.request)
    return Done()


def _current(client: "Client", action: Action) -> Action | None:
    """This action as it is offered now, if it still is."""
    try:
        return next((each for each in client.actions(action.picked) if each == action), None)
    except Refusal:  # Its picked cards have left the hand.
        return None


def _while_here(client: "Client", outcome: Outcome) -> Outcome:
    """A dialog belongs to the place where it was opened."""
    if isinstance(outcome, Done):
        return outcome
    place, stands = client.place, outcome.stands
    return replace(outcome, stands=lambda: client.place == place and stands())


def _fitting(
    actions: list[Action], meld: int | None, end: End | None, seat: int | None
) -> list[Action]:
    return [
        action
        for action in actions
        if meld in (None, action.meld)
        and seat in (None, action.seat)
        and (end is None or action.end in (None, end))
    ]


def _why_not(
    client: "Client",
    named: list[Action],
    fitting: list[Action],
    picked: tuple[Card, ...],
    meld: int | None,
    end: End | None,
) -> str:
    position = client.position
    if not fitting and meld is not None and picked and position and client.table.play:
        may_add = position.down or client.tray.melds
        if client.table.play.drawn and may_add and named[0].id == "add":
            return why_not_there(position, picked[0], meld, end)
    reasons = (action.why_not for action in (*fitting, *named) if action.why_not)
    return next(reasons, "That cannot be done just now.")


async def _close_local(client: "Client") -> Outcome:
    client.show_local(None)
    return Done()
