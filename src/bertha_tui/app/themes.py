"""The colours of each theme, by name.

Rounding would turn the felt to mud, so each depth of colour has its own. A suit's name is its ink
on a card in the four-colour deck, and with "_text" its ink in a sentence.
"""

from bertha_tui.terminal.look import Colour

# Each of these is also a good colour when rounded to the nearest of 256.
_CARDS = {
    "paper": "#fffdf6", "wild": "#ffdf87", "cursor": "#afdfff", "staged": "#afffaf",
    "fresh": "#ffd7ff", "crease": "#949494", "ink": "#121212", "pencil": "#303030",
    "white": "#ffffff", "turn": "#ffd75f", "alarm": "#af1c1c", "back": "#a81c24",
    "lattice": "#e08787", "clubs": "#00691e", "diamonds": "#0046c8", "hearts": "#cd0a1e",
    "spades": "#121212", "ruling": "#87afd7", "canvas": "#ffefd0", "skin": "#ffaf87",
    "crown": "#dfa500", "hair": "#875f00", "beard": "#bcbcbc", "robe": "#1c5faf",
}  # fmt: skip

_DARK = _CARDS | {
    "felt": "#12613a", "shade": "#0d4f2e", "panel": "#0b3423", "room": "#0e1513",
    "rail": "#6b3f1d", "trim": "#a9743a", "edge": "#3f7a5a", "bar": "#060b09",
    "text": "#eeeeee", "strong": "#ffffff", "dim": "#a5cdb2", "gold": "#ffd75f",
    "good": "#87ffaf", "warn": "#ffaf87", "backs": "#e07070", "bar_text": "#c6c6c6",
    "key": "#ffd75f", "badge": "#121212",
    "clubs_text": "#87ff87", "diamonds_text": "#87d7ff", "hearts_text": "#ff9a94",
    "spades_text": "#ffffff",
    "seat0": "#87d7ff", "seat1": "#ffaf87", "seat2": "#d7afff", "seat3": "#afe87a",
    "seat4": "#ff9fcf", "seat5": "#7fe8d8",
}  # fmt: skip
_LIGHT = _CARDS | {
    "felt": "#9fd3aa", "shade": "#86c294", "panel": "#cfe8d0", "room": "#d9cbb0",
    "rail": "#a9743a", "trim": "#d7a868", "edge": "#5f8f6a", "bar": "#eeeeee",
    "text": "#121212", "strong": "#000000", "dim": "#2c4f34", "gold": "#7d2800",
    "good": "#005500", "warn": "#a00000", "backs": "#a81c24", "bar_text": "#303030",
    "key": "#7d2800", "badge": "#ffffff", "staged": "#d7d7ff",
    "clubs_text": "#005500", "diamonds_text": "#0030a8", "hearts_text": "#a80010",
    "spades_text": "#000000",
    "seat0": "#004f9f", "seat1": "#9a3c00", "seat2": "#5f1f9f", "seat3": "#005f5f",
    "seat4": "#9f0050", "seat5": "#4f4f00",
}  # fmt: skip
_CONTRAST = _DARK | {
    "felt": "#000000", "shade": "#000000", "panel": "#000000", "room": "#000000",
    "rail": "#000000", "trim": "#808080", "edge": "#ffffff", "bar": "#000000",
    "text": "#ffffff", "dim": "#ffffff", "gold": "#ffff00", "good": "#00ff00", "backs": "#ffffff",
    "bar_text": "#ffffff", "key": "#ffff00", "turn": "#ffff00", "alarm": "#af0000",
    "paper": "#ffffff", "wild": "#ffff00", "cursor": "#87ffff", "staged": "#87ff87",
    "crease": "#000000", "ink": "#000000", "pencil": "#000000",
    "clubs": "#005f00", "diamonds": "#0000d7", "hearts": "#af0000", "spades": "#000000",
}  # fmt: skip
_THEMES = {"dark": _DARK, "light": _LIGHT, "contrast": _CONTRAST}

_IN_256 = {
    "dark": {
        "felt": "color(22)", "shade": "color(22)", "panel": "color(234)", "room": "color(232)",
        "rail": "color(94)", "trim": "color(137)", "edge": "color(65)", "bar": "color(16)",
        "dim": "color(151)", "back": "color(124)", "canvas": "color(230)",
    },
    "light": {
        "felt": "color(114)", "shade": "color(108)", "panel": "color(151)", "room": "color(187)",
        "rail": "color(137)", "trim": "color(180)", "edge": "color(65)", "dim": "color(237)",
        "back": "color(124)", "canvas": "color(230)", "gold": "color(88)", "seat1": "color(88)",
    },
    "contrast": {"back": "color(124)", "canvas": "color(230)"},
}  # fmt: skip

# For 16 colours, the names that each one stands in for.
_CARDS_16 = {
    "bright_white": "paper white canvas",
    "bright_yellow": "wild turn crown skin",
    "bright_cyan": "cursor",
    "bright_green": "staged",
    "white": "fresh beard",
    "black": "crease ink pencil spades hair",
    "red": "alarm back hearts",
    "bright_red": "lattice",
    "green": "clubs",
    "blue": "diamonds ruling robe",
}
_DARK_16 = {
    "black": "felt shade panel room rail trim badge",
    "bright_white": "text strong bar_text spades_text",
    "white": "dim",
    "green": "edge",
    "blue": "bar",
    "bright_yellow": "gold key",
    "bright_green": "good clubs_text seat3",
    "bright_red": "warn backs hearts_text seat1",
    "bright_cyan": "diamonds_text seat0",
    "bright_magenta": "seat2",
    "yellow": "seat4",
    "cyan": "seat5",
}
_LIGHT_16 = {
    "white": "felt shade panel room rail trim",
    "black": "text strong dim edge spades_text seat4",
    "bright_white": "bar_text badge",
    "bright_yellow": "key",
    "bright_magenta": "fresh",
    "blue": "bar gold good diamonds_text seat0",
    "red": "warn backs hearts_text seat1",
    "magenta": "seat2",
    "green": "clubs_text seat3",
    "cyan": "seat5",
}
_IN_16 = {
    "dark": (_CARDS_16, _DARK_16),
    "light": (_CARDS_16, _LIGHT_16),
    "contrast": (_CARDS_16, _DARK_16, {"bright_white": "dim edge backs", "black": "bar"}),
}


def colours(theme: str, depth: Colour) -> dict[str, str]:
    """Every named colour of a theme, as Rich spells it."""
    if depth == "16":
        return {
            name: shade
            for layer in _IN_16[theme]
            for shade, names in layer.items()
            for name in names.split()
        }
    return _THEMES[theme] | (_IN_256[theme] if depth == "256" else {})
