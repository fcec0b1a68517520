"""A player's own choices, which the server remembers."""

from typing import Any

from bertha_core.client.flows.notices import notices
from bertha_core.client.narration import CHAT_MUTED
from bertha_core.client.options import PLAYER_OPTIONS
from bertha_core.client.outcomes import Done, Outcome
from bertha_core.engine.refusal import Refusal
from bertha_tui.text import describe, typed
from bertha_tui.text.commands.command import HelpTopic
from bertha_tui.text.dialogue import Dialogue

TOPIC = HelpTopic("settings")

_SYMBOLS = {"signs": "unicode", "letters": "letters", "ascii": "ascii", "auto": "auto"}
_SAMPLE = "Cards read like this: 10♥ Q♠."

TOPIC.action("settings", "settings", "hear your choices, and change them.", "options")


@TOPIC.command("words", "spell cards out, as in ten of hearts; or words off.")
async def words(talk: Dialogue, rest: str) -> Outcome:
    await talk.client.prefer(words=typed.switch(rest, default=True))
    return Done(_SAMPLE)


@TOPIC.command("suits letters", f"how suits are written: {', '.join(_SYMBOLS)}.", "symbols")
async def suits(talk: Dialogue, rest: str) -> Outcome:
    if typed.bare(rest) not in _SYMBOLS:
        raise Refusal("usage", f"Type suits and one of: {', '.join(_SYMBOLS)}.")
    await talk.client.prefer(symbols=_SYMBOLS[typed.bare(rest)], words=False)
    return Done(_SAMPLE)


@TOPIC.command("confirm risky", "when a discard asks first: always, risky or never.")
async def confirm(talk: Dialogue, rest: str) -> Outcome:
    return await _prefer(talk, "confirm", PLAYER_OPTIONS["confirm"].parse(rest))


@TOPIC.command("bell off", "silence the bell that rings for your turn; or bell on.")
async def bell(talk: Dialogue, rest: str) -> Outcome:
    return await _prefer(talk, "bell", typed.switch(rest, default=not talk.client.prefs.bell))


@TOPIC.command("mute", "stop hearing the chat.")
async def mute(talk: Dialogue, rest: str) -> Outcome:
    await talk.client.prefer(muted=typed.switch(rest, default=True))
    return Done(CHAT_MUTED if talk.client.prefs.muted else "You hear the chat.")


@TOPIC.command("unmute", "hear it again.")
async def unmute(talk: Dialogue, rest: str) -> Outcome | None:
    return await mute(talk, "off")


@TOPIC.command(
    "notices", "be told by ntfy or mail when a game needs you.", "notify", "notifications"
)
async def choose_notices(talk: Dialogue, rest: str) -> Outcome:
    return await notices(talk.client)


async def _prefer(talk: Dialogue, key: str, value: Any) -> Outcome:
    await talk.client.prefer(**{key: value})
    return Done(describe.setting(PLAYER_OPTIONS[key], value))
