"""The style of each role, by theme. Colour only ever repeats what the words and marks say.

A role is one of `_NAMED`, or any two colours of a theme as "INK on GROUND".
"""

from functools import cache

from rich.color import Color, ColorType
from rich.style import Style

from bertha_core.engine.cards import SUIT_NAMES
from bertha_core.engine.rules import MAX_SEATS
from bertha_tui.app.themes import colours
from bertha_tui.terminal.look import Colour

Palette = dict[str, Style]

# The kinds of card face: any card, a two, under the cursor, in the tray, and only just laid.
_PAPERS = ("paper", "wild", "cursor", "staged", "fresh")
_SEATS = tuple(f"seat{seat}" for seat in range(MAX_SEATS))

_NAMED = {
    "felt": "text on felt",
    "back": "paper on back",
    "bar": "bar_text on bar",
    "key": "key on bar",
    "turn": "ink on turn",
    "alarm": "white on alarm",
    "field": "pencil on paper",
    "panel": "text on panel",
    **{ink: f"{ink} on felt" for ink in ("dim", "strong", "gold", "good")},
    **{f"panel.{ink}": f"{ink} on panel" for ink in ("dim", "strong", "gold", "good", "edge")},
    **{seat: f"{seat} on panel" for seat in _SEATS},
}
_BOLD_INKS = {"strong", "gold", "good", "key", "ink", "white", "badge", *_SEATS}
_BOLD_INKS |= {name + use for name in SUIT_NAMES.values() for use in ("", "_text")}
# With no colour, all that is not on one of these grounds is shown in reverse.
_QUIET_GROUNDS = {"felt", "panel", "room", "bar"}


class _Mixer(dict[str, Style]):
    """A palette that makes each "INK on GROUND" when it is first asked for."""

    def __init__(self, shades: dict[str, str], colour: Colour) -> None:
        self._shades, self._colour = shades, colour
        self.update({name: self[role] for name, role in _NAMED.items()})

    def __missing__(self, role: str) -> Style:
        ink, _, ground = role.partition(" on ")
        bold, stands_out = ink in _BOLD_INKS, ground not in _QUIET_GROUNDS
        if self._colour == "none":
            style = Style(bold=bold and ground not in _PAPERS, reverse=stands_out)
        else:
            # On many 16-colour terminals bold means bright, and bright black is a faint grey.
            if self._colour == "16" and not self._shades[ink].startswith("bright"):
                bold = False
            style = Style(color=self._shades[ink], bgcolor=self._shades[ground], bold=bold)
        self[role] = style
        return style


@cache
def palette(theme: str, colour: Colour, four_colour: bool) -> Palette:
    shades = colours(theme, colour)
    if not four_colour:
        for use in ("", "_text"):
            shades[f"clubs{use}"] = shades[f"spades{use}"]
            shades[f"diamonds{use}"] = shades[f"hearts{use}"]
    return _Mixer(shades, colour)


@cache
def css_variables(theme: str, colour: Colour) -> dict[str, str]:
    """Each named role for bertha.tcss: "panel.dim" is $panel-dim-ink, -ground and -style."""
    # With no colour the painter leaves colours out, so any will do.
    coloured = palette(theme, "true" if colour == "none" else colour, False)
    variables = {}
    for role in _NAMED:
        name, style = role.replace(".", "-"), palette(theme, colour, False)[role]
        effects = [effect for effect in ("bold", "reverse") if getattr(style, effect)]
        variables[f"{name}-ink"] = _css_colour(coloured[role].color)
        variables[f"{name}-ground"] = _css_colour(coloured[role].bgcolor)
        variables[f"{name}-style"] = " ".join(effects) or "none"
    return variables


def _css_colour(colour: Color | None) -> str:
    assert colour
    is_named = colour.type == ColorType.STANDARD and not colour.name.startswith("color")
    return f"ansi_{colour.name}" if is_named else colour.get_truecolor().hex
