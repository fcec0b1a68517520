"""A line being typed."""

from rich.cells import cell_len

from bertha_core.protocol.sanitize import inert
from bertha_tui.app.spans import Line, Span, fitted


class Field:
    """An offered text is replaced by the first thing typed, as a selected one would be."""

    def __init__(self, limit: int, offered: str = "") -> None:
        self.text, self._limit, self.is_offer = offered, limit, bool(offered)

    def press(self, key: str) -> None:
        if key == "backspace":
            self.text, self.is_offer = self.text[:-1], False
        elif key == "ctrl+u":
            self.text = ""
        elif len(key) == 1:
            self.paste(key)

    def paste(self, text: str) -> None:
        before = "" if self.is_offer else self.text
        # The dot keeps a trailing space, which cleaning would take off. One character past the
        # limit is let in, so that the hub can refuse the line and say why.
        self.text, self.is_offer = inert(f"{before}{text}.")[:-1][: self._limit + 1], False

    def drawn(self, width: int) -> Line:
        text = self.text
        while cell_len(text) > width - 2:
            text = text[1:]
        return fitted([Span(f" {text}_", "field")], width, "field")
