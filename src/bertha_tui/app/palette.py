"""The style of each role, by theme. Colour only ever repeats what the words and marks say."""

from functools import cache
from typing import NamedTuple

from rich.style import Style

from bertha_core.engine.cards import SUITS
from bertha_tui.terminal.look import Colour

Palette = dict[str, Style]

# The kinds of card face: any card, a two, the one under the cursor, and one waiting in the tray.
PAPERS = ("paper", "wild", "cursor", "staged")


class _Colours(NamedTuple):
    felt: str
    text: str
    dim: str
    gold: str
    good: str
    bar: str
    bar_text: str
    bar_key: str
    turn: str
    alarm: str
    back: str
    papers: tuple[str, str, str, str]
    # Clubs, diamonds, hearts and spades in the four-colour deck; the last two serve for the usual.
    inks: tuple[str, str, str, str]


# Each is also a good colour when rounded to the nearest of 256.
_PAPERS = ("#fffdf6", "#ffdf87", "#afdfff", "#afffaf")
_INKS = ("#00691e", "#0046c8", "#cd0a1e", "#121212")
_THEMES = {
    "dark": _Colours(
        "#0c5228", "#eeeeee", "#a5cdaa", "#ffd75f", "#afffaf", "#1c1c1c", "#c6c6c6", "#ffd75f",
        "#ffd75f", "#a81c1c", "#d75f5f", _PAPERS, _INKS,
    ),
    "light": _Colours(
        "#b4dcb4", "#121212", "#2c552c", "#7d2800", "#005500", "#eeeeee", "#303030", "#7d2800",
        "#ffd75f", "#a81c1c", "#a81c1c", (*_PAPERS[:3], "#d7d7ff"), _INKS,
    ),
    "contrast": _Colours(
        "#000000", "#ffffff", "#ffffff", "#ffff00", "#00ff00", "#000000", "#ffffff", "#ffff00",
        "#ffff00", "#af0000", "#ffffff", ("#ffffff", "#ffff00", "#87ffff", "#87ff87"),
        ("#005f00", "#0000d7", "#af0000", "#000000"),
    ),
}  # fmt: skip

# Rounding to 16 colours would turn the felt to mud, so these are chosen by hand.
_PAPERS_16 = ("bright_white", "bright_yellow", "bright_cyan", "bright_green")
_INKS_16 = ("green", "blue", "red", "black")
_DARK_16 = _Colours(
    "black", "bright_white", "white", "bright_yellow", "bright_green", "blue", "bright_white",
    "bright_yellow", "bright_yellow", "red", "bright_red", _PAPERS_16, _INKS_16,
)  # fmt: skip
_THEMES_16 = {
    "dark": _DARK_16,
    "light": _DARK_16._replace(
        felt="white", text="black", dim="black", gold="blue", good="blue", back="red"
    ),
    "contrast": _DARK_16._replace(dim="bright_white", bar="black", back="bright_white"),
}


@cache
def palette(theme: str, colour: Colour, four_colour: bool) -> Palette:
    c = (_THEMES_16 if colour == "16" else _THEMES)[theme]
    white, black = c.papers[0], c.inks[3]

    def style(ink: str, ground: str, *, bold: bool = False, stands_out: bool = False) -> Style:
        if colour == "none":
            return Style(bold=bold, reverse=stands_out)
        # On many 16-colour terminals bold means bright, and bright black is a faint grey.
        return Style(
            color=ink, bgcolor=ground, bold=bold and not (colour == "16" and ink in c.inks)
        )

    roles = {
        "felt": style(c.text, c.felt),
        "dim": style(c.dim, c.felt),
        "strong": style(c.text, c.felt, bold=True),
        "gold": style(c.gold, c.felt, bold=True),
        "good": style(c.good, c.felt, bold=True),
        "backs": style(c.back, c.felt),
        "back": style(white, c.alarm, stands_out=True),
        "bar": style(c.bar_text, c.bar),
        "key": style(c.bar_key, c.bar, bold=True),
        "turn": style(black, c.turn, bold=True, stands_out=True),
        "alarm": style(white, c.alarm, bold=True, stands_out=True),
        "field": style(black, white, stands_out=True),
    }
    inks = c.inks if four_colour else (black, c.inks[2], c.inks[2], black)
    for paper, ground in zip(PAPERS, c.papers, strict=True):
        for suit, ink in zip(SUITS, inks, strict=True):
            roles[f"{paper}.{suit}"] = style(ink, ground, bold=colour != "none", stands_out=True)
    return roles
