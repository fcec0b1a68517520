"""The bar over the cards: the client's sentence, which names no key, and then the key for it."""

from bertha_core.client.situation import Situation
from bertha_tui.app.screens.place import PlaceScreen
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.bars import key_name
from bertha_tui.app.widgets.line import HOW_TO_CHAT

# Where "Press {0}." would not do. The keys are those of the first two suggestions.
_ADVICE = {
    ("draw_stock", "draw_discard"): "Press {0} or {1}.",
    ("vote_yes", "vote_no"): "Press {0} or {1}.",
    ("lay", "take_back"): "Press {0} to lay it.",
    ("lay_best", "meld"): "Press {0} for the best lay.",
    ("lay_best", "lay"): "Press {0}, then {1}.",
    ("discard", "meld"): "Press {1} or {0}.",
    ("meld", "add"): "Press {0} to meld.",
    ("add", "lay"): "Press {0} on each, then {1}.",
    ("stand_in", "nudge"): "Press {0} for the bot.",
    ("stand_in", "step_out"): "Press {0} for the bot.",
    ("nudge", "review"): "",
}


def prompt_for(screen: PlaceScreen, now: Situation) -> Sentence:
    if screen.line:
        if now.yours:
            return Sentence(f"The table waits for you. {HOW_TO_CHAT}", "turn")
        return Sentence(HOW_TO_CHAT)
    role = "turn" if now.yours else "bar"
    text = f"{now.sentence} {_advice(screen, now)}".strip()
    return Sentence(text, "alarm" if now.kind == "vote" else role)


def _advice(screen: PlaceScreen, now: Situation) -> str:
    if now.kind == "away":
        return "Press any key."
    if now.suggested[:1] == ("step_out",):
        return "Press q."
    ids = now.suggested[:2]
    bindings = [screen.binding_for(id) for id in ids]
    keys = [key_name(binding).replace("enter", "Enter") for binding in bindings if binding]
    if not (bindings and bindings[0]):
        can_ask = any(screen.can(id) for id in now.suggested)
        return "Tab has more." if can_ask else ""
    return _ADVICE.get((ids[0], ids[-1]), "Press {0}.").format(*keys)
