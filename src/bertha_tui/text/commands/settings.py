"""A player's own choices, which the server remembers."""

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.prefs import Prefs
from bertha_tui.text import typed
from bertha_tui.text.commands.command import Topic
from bertha_tui.text.dialogue import Dialogue

TOPIC = Topic("settings")

_CONFIRMS = {
    "always": "Every discard asks first.",
    "risky": "A risky discard asks first: a two, or a card that could be laid.",
    "never": "No discard asks first.",
}
_SYMBOLS = {"signs": "unicode", "letters": "letters", "ascii": "ascii", "auto": "auto"}


@TOPIC.command("settings", "hear your choices.", "options")
async def settings(talk: Dialogue, rest: str) -> None:
    talk.say(*_in_words(talk.prefs).values(), "Type help settings for how to change them.")


@TOPIC.command("words", "spell cards out, as in ten of hearts; or words off.")
async def words(talk: Dialogue, rest: str) -> None:
    await talk.prefer(words=typed.switch(rest, bare=True))
    talk.say(_in_words(talk.prefs)["cards"])


@TOPIC.command("suits letters", f"how suits are written: {', '.join(_SYMBOLS)}.", "symbols")
async def suits(talk: Dialogue, rest: str) -> None:
    if rest.lower() not in _SYMBOLS:
        raise Refusal("usage", f"Type suits and one of: {', '.join(_SYMBOLS)}.")
    await talk.prefer(symbols=_SYMBOLS[rest.lower()], words=False)
    talk.say(_in_words(talk.prefs)["cards"])


@TOPIC.command("confirm risky", f"when a discard asks first: {', '.join(_CONFIRMS)}.")
async def confirm(talk: Dialogue, rest: str) -> None:
    if rest.lower() not in _CONFIRMS:
        raise Refusal("usage", f"Type confirm and one of: {', '.join(_CONFIRMS)}.")
    await talk.prefer(confirm=rest.lower())
    talk.say(_in_words(talk.prefs)["confirm"])


@TOPIC.command("bell off", "silence the bell that rings for your turn; or bell on.")
async def bell(talk: Dialogue, rest: str) -> None:
    await talk.prefer(bell=typed.switch(rest, bare=not talk.prefs.bell))
    talk.say(_in_words(talk.prefs)["bell"])


@TOPIC.command("mute", "stop hearing the chat.")
async def mute(talk: Dialogue, rest: str) -> None:
    await talk.prefer(muted=typed.switch(rest, bare=True))
    talk.say(_in_words(talk.prefs)["muted"])


@TOPIC.command("unmute", "hear it again.")
async def unmute(talk: Dialogue, rest: str) -> None:
    await mute(talk, "off")


def _in_words(prefs: Prefs) -> dict[str, str]:
    return {
        "cards": "Cards read like this: 10♥ Q♠.",
        "confirm": _CONFIRMS[prefs.confirm],
        "bell": f"The bell is {'on' if prefs.bell else 'off'}.",
        "muted": "The chat is muted." if prefs.muted else "You hear the chat.",
    }
