"""The one line that says how things stand, and what to type next."""

from bertha_core.client.action import ActionId
from bertha_core.client.client import Client

_LOBBY = (
    "You are in the lobby. Type play for a game against bots, create to open a table, "
    "join and a table's code, tables to list them, menu, or help."
)
# What to type for an action, where there is something handier than the words of its id.
_WORDS: dict[ActionId, str] = {
    "draw_stock": "draw",
    "draw_discard": "take",
    "lay_best": "best for the best lay",
    "meld": "meld and some cards",
    "add": "add and a card",
    "swap": "swap and a card",
    "discard": "discard and a card",
    "take_back": "undo",
    "vote_yes": "yes",
    "vote_no": "no",
    "step_out": "lobby",
    "add_bot": "bot",
    "stand_in": "standin",
    "take_seat": "sit to ask for a bot's seat",
    "learn": "tutorial",
    "go_on": "next",
    "enter_deal": "enter",
    "correct_deal": "correct",
    "pad_sheet": "copy",
    "say": "say and a message",
}
# These are refused until cards are named.
_NEED_CARDS: set[ActionId] = {"meld", "add", "swap"}


def prompt(client: Client) -> str:
    view, now = client.view, client.situation()
    if client.claim:
        return f"{now.sentence} Type yes or no."
    if view is None and "back_to" in now.suggested:
        return f"You are in the lobby. {now.sentence} Type back to go there, or menu."
    if view is None:
        return _LOBBY
    if now.kind == "their_turn" and all(view.chairs[seat].bot for seat in now.awaited):
        return "The bots are playing."  # Once, and not again for each of them.
    offered = {action.id for action in client.actions() if not action.why_not} | _NEED_CARDS
    words = [_WORDS.get(id, id_words(id)) for id in now.suggested if id in offered]
    sentence = now.advice or now.sentence
    return f"{sentence} Type {either(words)}." if words else sentence


def id_words(id: str) -> str:
    """The words to type for an action: its id, with spaces."""
    return id.replace("_", " ")


def either(options: list[str]) -> str:
    """Join options with "or", after a comma where an option has several words."""
    *others, last = options
    if not others:
        return last
    if len(others) == 1 and " " not in others[0]:
        return f"{others[0]} or {last}"
    return f"{', '.join(others)}, or {last}"
