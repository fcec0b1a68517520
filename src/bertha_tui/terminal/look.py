"""What one client's terminal can show, judged from what it says of itself."""

from dataclasses import dataclass
from typing import Literal

from bertha_core.protocol.prefs import Prefs
from bertha_tui.transport.connection import Login

Colour = Literal["true", "256", "16", "none"]
# "letters" is Unicode but for the suit signs, which some phones draw as emoji.
Symbols = Literal["unicode", "letters", "ascii"]

_TRUE_COLOUR = ("direct", "truecolor", "kitty", "alacritty", "ghostty", "wezterm", "foot")


@dataclass(frozen=True)
class Look:
    colour: Colour = "256"
    symbols: Symbols = "unicode"
    # Whether it can be sent a window title, mouse reports and the like without printing them.
    modern: bool = True

    @property
    def has_half_cells(self) -> bool:
        """Whether it can show pictures made of coloured half cells."""
        return self.modern and self.symbols != "ascii" and self.colour in ("true", "256")

    def chosen(self, prefs: Prefs) -> "Look":
        """This look with the player's own choices laid over it."""
        return Look(
            self.colour if prefs.colour == "auto" else prefs.colour,
            self.symbols if prefs.symbols == "auto" else prefs.symbols,
            self.modern,
        )


def detect(login: Login) -> Look:
    term, env = (login.term or "").lower(), login.env
    antique = term.startswith("vt") and not term.startswith("vte")
    colour: Colour = "16"
    if env.get("NO_COLOR") or antique or term.endswith(("-mono", "-m")):
        colour = "none"
    elif env.get("COLORTERM", "").lower() in ("truecolor", "24bit") or any(
        name in term for name in _TRUE_COLOUR
    ):
        colour = "true"
    elif "256" in term:
        colour = "256"
    # Many clients send no locale at all, and nearly all of those speak UTF-8.
    locale = (env.get("LC_ALL") or env.get("LC_CTYPE") or env.get("LANG") or "").lower()
    not_utf8 = locale in ("c", "posix") or ("." in locale and "utf" not in locale)
    symbols: Symbols = "ascii" if antique or not_utf8 else "unicode"
    return Look(colour, symbols, modern=not antique and not term.startswith("linux"))
