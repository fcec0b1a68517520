"""What all the screens of one connection share."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bertha_core.client.client import Client
from bertha_tui.app.palette import Palette, css_variables, palette
from bertha_tui.terminal.look import Look


class Remark(NamedTuple):
    """A sentence that stays until the next key. A refusal is shown as an alarm."""

    text: str
    is_refusal: bool = False


class AppState:
    def __init__(self, client: Client, terminal: Look, chat_length: int) -> None:
        self.client, self.chat_length = client, chat_length
        self.message: Remark | None = None
        # Opens again the line that the last input closed, if that was Escape.
        self.undo_escape: Callable[[], Awaitable[None]] | None = None
        self.has_seen_way_back = False
        self.farewell = ""
        self._terminal = terminal

    @property
    def look(self) -> Look:
        return self._terminal.chosen(self.client.prefs)

    @property
    def palette(self) -> Palette:
        prefs = self.client.prefs
        return palette(prefs.theme, self.look.colour, prefs.four_colour)

    @property
    def css_variables(self) -> dict[str, str]:
        return css_variables(self.client.prefs.theme, self.look.colour)

    def tell(self, text: str) -> None:
        self.message = Remark(text)

    def refuse(self, text: str) -> None:
        self.message = Remark(text, is_refusal=True)
