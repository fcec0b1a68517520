"""A player's own choices. They take effect at once, and are remembered."""

from functools import partial
from typing import Any

from bertha_core.protocol.requests import Rename
from bertha_tui.app.logo import sample_cards
from bertha_tui.app.menu import Item, Menu, cycled
from bertha_tui.app.screens.question import Question
from bertha_tui.app.spans import Line

_ON_OFF = {True: "on", False: "off"}
# For each preference: its label, a word for each of its values, and what it is for.
_SETTINGS: dict[str, tuple[str, dict[Any, str], str]] = {
    "theme": (
        "Theme",
        {"dark": "dark", "light": "light", "contrast": "high contrast"},
        "The colours of the table.",
    ),
    "four_colour": ("Four-colour deck", _ON_OFF, "Green clubs and blue diamonds."),
    "colour": (
        "Colours",
        {"auto": "automatic", "true": "all", "256": "256", "16": "16", "none": "none"},
        "Choose fewer if the colours look wrong.",
    ),
    "symbols": (
        "Symbols",
        {
            "auto": "automatic",
            "unicode": "suit signs",
            "letters": "suit letters",
            "ascii": "plain ASCII",
        },
        "Choose letters or ASCII if the cards look wrong.",
    ),
    "confirm": (
        "Ask before discard",
        {"risky": "when risky", "always": "always", "never": "never"},
        "Risky is a two, or a card that could be laid.",
    ),
    "sort": ("Sort cards", {"rank": "by rank", "suit": "by suit"}, "At the table, o switches."),
    "bell": ("Bell", _ON_OFF, "It rings when your turn comes."),
    "motion": ("Motion", _ON_OFF, "A moment's sparkle when someone goes out."),
    "mouse": ("Mouse", _ON_OFF, "Turn it off to select and copy text anywhere."),
    "muted": ("Chat", {False: "shown", True: "muted"}, "Muting hides what others say."),
}


class Settings(Menu):
    HEADING = "Settings"

    def above(self, width: int) -> list[Line]:
        return [*sample_cards(width), []]

    def items(self) -> list[Item]:
        prefs, player = self.visit.prefs, self.visit.session.player
        name = player.name if player else ""
        return [
            Item(
                label,
                value=words[getattr(prefs, key)],
                change=partial(self._step, key),
                about=about,
            )
            for key, (label, words, about) in _SETTINGS.items()
        ] + [Item("Your name", self._ask_name, value=name, about="Enter changes it.")]

    async def _ask_name(self) -> None:
        async def rename(name: str) -> None:
            await self.visit.ask(Rename(name))
            await self.navigator.close_page()

        text = "What should the others call you?"
        await self.navigator.open_page(Question(self.visit, "Your name", text, rename))

    async def _step(self, key: str, step: int) -> None:
        value = cycled(list(_SETTINGS[key][1]), getattr(self.visit.prefs, key), step)
        await self.visit.prefer(**{key: value})
