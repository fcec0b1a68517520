"""The client's actions, whatever they are, as commands."""

from functools import partial

from bertha_core.client.action import Action
from bertha_core.client.client import Client
from bertha_core.client.outcomes import Choice, Choose, Outcome
from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.text import typed
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.outcomes import follow
from bertha_tui.text.questions import has_words


def offered(client: Client, *ids: str) -> list[Action]:
    """Those of these actions that can be done just now."""
    return [each for each in client.actions() if each.id in ids and not each.why_not]


async def act(talk: Dialogue, rest: str, id: str, otherwise: str = "") -> Outcome:
    """What follows the command says whom or which it is for, or answers its first question."""
    client = talk.client
    _close_local_for(client, id)
    if not any(action.id == id for action in client.actions()):
        raise Refusal("not_now", _why_not_here(client, otherwise))
    actions = offered(client, id)
    if rest and any(action.seat is not None for action in actions):
        seat = typed.seat(client.table, rest)
        if not any(action.seat == seat for action in actions):
            raise Refusal("not_now", f"That cannot be done for {client.table.names[seat]} now.")
        return await client.choose(id, seat=seat)
    if rest and any(action.listing for action in actions):
        if not (named := [action for action in actions if has_words(action.label, rest)]):
            raise Refusal("no_table", f"There is no table {quoted(rest)} in that list.")
        return await client.do(named[0])
    outcome = await client.choose(id)
    # A word after the command never stands for a yes: "leave on" must still ask.
    return await follow(talk, outcome, "" if any(each.confirm for each in actions) else rest)


def _close_local_for(client: Client, id: str) -> None:
    """Ready, typed in a review, is for the table behind it. But no card is played unseen."""
    local = client.local
    if local and not any(action.id == id for action in client.actions()):
        client.show_local(None)
        if not any(action.section != "turn" for action in offered(client, id)):
            client.show_local(local)


def _why_not_here(client: Client, otherwise: str) -> str:
    if client.local:
        return f"That is not part of the {client.local.title.lower()}. Type close to end it."
    if client.view is None:
        return "That is for when you are at a table."
    return otherwise or "That cannot be done just now. Type menu to hear what can."


def among(client: Client, actions: list[Action]) -> Choose:
    """The question that chooses between these actions."""
    return Choose(
        actions[0].which,
        tuple(Choice(each.label, partial(client.do, each), each.about) for each in actions),
        at_table=True,
        stands=lambda: is_still_offered(client, actions[0]),
    )


def is_still_offered(client: Client, action: Action) -> bool:
    try:
        return action in client.actions(action.picked)
    except Refusal:  # Its cards have left the hand.
        return False
