"""Typing a chat line. While one is open it takes every key, so none can play a card."""

from bertha_core.protocol.requests import Chat
from bertha_tui.app.field import Field
from bertha_tui.app.menu import cycled
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Typing

QUICK_PHRASES = (
    "Nice one!",
    "God must hate me.",
    "Who has all the twos?",
    "I needed that!",
    "Back in a minute.",
    "Good game!",
    "One more?",
)
HELP = "Enter sends, Esc cancels, ↑↓ quick phrases."


async def press(visit: Visit, key: str) -> bool:
    """False if the key has nothing to do with the chat."""
    draft = visit.draft
    if draft is None:
        if key == "/":
            visit.draft = Field(visit.session.limits.chat_length)
        return key == "/"
    if key == "enter" and draft.text.strip():
        await visit.ask(Chat(draft.text))
    if key in ("enter", "escape"):
        visit.draft = None
    elif key in ("up", "down") and draft.text in ("", *QUICK_PHRASES):
        draft.text = cycled(QUICK_PHRASES, draft.text, 1 if key == "down" else -1)
    else:
        draft.press(key)
    return True


def paste(visit: Visit, text: str) -> None:
    if visit.draft:
        visit.draft.paste(text)


def typing(visit: Visit, width: int) -> Typing | None:
    return Typing("Say:", visit.draft.drawn(width - 7)) if visit.draft else None
