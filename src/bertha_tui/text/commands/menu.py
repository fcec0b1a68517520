"""All of the client's actions, as a numbered list."""

from functools import partial

from bertha_core.client.action import Action
from bertha_core.client.outcomes import Choice, Choose, Outcome, Show, Text
from bertha_tui.text.commands import look
from bertha_tui.text.commands.actions import among, offered
from bertha_tui.text.dialogue import Dialogue
from bertha_tui.text.prompts import id_words

# These only move cards about, which a listener would not notice. The commands read them out.
_READ_OUT = {"sort": look.sort, "group": look.plan}


def menu(talk: Dialogue) -> Choose:
    """Each number stays with the action that it was read out for, however the table changes."""
    client = talk.client
    choices: list[Choice] = []
    refused: dict[str, list[str]] = {}
    for id, action in {each.id: each for each in client.actions()}.items():
        actions, words = offered(client, id), id_words(id)
        if not actions:
            refused.setdefault(action.why_not or "", []).append(words)
        elif id in _READ_OUT:
            choices.append(Choice(_label(action), partial(_READ_OUT[id], talk, "")))
        elif len(actions) > 1 and action.cards:
            choices.append(Choice(words.capitalize(), partial(_open, among(client, actions))))
        else:
            choices += [Choice(_label(each), partial(client.do, each)) for each in actions]
    if refused:
        reasons = (Text(f"{', '.join(ids).capitalize()}: {why}") for why, ids in refused.items())
        choices.append(Choice("What must wait, and why", partial(_open, Show("", tuple(reasons)))))
    return Choose("The menu. The words in brackets work without it too.", tuple(choices))


async def _open(outcome: Outcome) -> Outcome:
    return outcome


def _label(action: Action) -> str:
    words = id_words(action.id)
    return action.label if action.label.lower() == words else f"{action.label} ({words})"
