"""Everything that a person is offered, gathered from the flows."""

from bertha_core.client.action import Action
from bertha_core.client.flows.account import account_actions
from bertha_core.client.flows.history import history_actions
from bertha_core.client.flows.lobby import lobby_actions
from bertha_core.client.flows.review import Playback
from bertha_core.client.flows.slow_games import slow_actions
from bertha_core.client.flows.turn import hand_actions, turn_actions
from bertha_core.client.flows.votes import vote_actions
from bertha_core.client.flows.waiting import waiting_actions
from bertha_core.client.guide import Tutorial, guide_actions
from bertha_core.client.outcomes import Done, Outcome
from bertha_core.client.state import ClientState
from bertha_core.client.table_actions import any_table_actions, game_actions
from bertha_core.engine.cards import Card
from bertha_core.engine.moves import Lay


def gather(state: ClientState, picked: tuple[Card, ...], tray: Lay) -> list[Action]:
    """List every action for this state, with the likeliest first."""
    view, local, online = state.view, state.local, state.address is not None
    cards: list[Action] = []
    if view and view.play:
        cards = turn_actions(view, tray, picked, state.outlook, state.prefs)
        cards += hand_actions(view)
    if isinstance(local, Tutorial | Playback):
        own = local.actions(cards) if isinstance(local, Tutorial) else local.actions()
        close = Action("close", f"Close the {local.title.lower()}", flow=_close_local)
        return [*own, *guide_actions(view), close]
    if view is None:
        found = list(lobby_actions(state.tables, online=online))
    elif view.play:
        found = [*cards, *vote_actions(view), *game_actions(view, view.play)]
    else:
        found = [*vote_actions(view), *waiting_actions(view)]
    found += slow_actions(view, state.tables)
    found += [*history_actions(view, online=online), *guide_actions(view)]
    found += account_actions(state)
    if view:
        found += any_table_actions(view)
    return found


async def _close_local(state: ClientState) -> Outcome:
    state.show_local(None)
    return Done()
