"""The keys and the rules."""

from bertha_core.client.narration import HOW_TO_PLAY
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.rules import in_words
from bertha_tui.app.menu import Menu
from bertha_tui.app.spans import Line, Span, beside, wrapped

_KEYS = (
    ("d  t", "draw, or take the discard"),
    ("arrows", "move along your hand"),
    ("x", "discard"),
    ("space", "pick a card, or put it back"),
    ("m", "meld the picked cards"),
    ("a", "add a card to a meld"),
    ("w", "swap for a two, if allowed"),
    ("l", "fill the tray for me"),
    ("enter", "lay what is in the tray"),
    ("u", "take back from the tray"),
    ("o  g", "sort; group by best plan"),
    ("< >", "shift a card along"),
    ("h", "hint, or review of the deal"),
    ("/  c", "chat; chat history"),
    ("s  v", "score sheet; log"),
    ("n  z", "nudge; step away"),
    ("b", "let a bot stand in"),
    ("down", "scroll a crowded table"),
    ("tab", "menu of everything else"),
    ("q", "leave, keeping your seat"),
)


class Help(Menu):
    HEADING = "Keys and rules"

    def above(self, width: int) -> list[Line]:
        keys = [[Span(f"{key:<7}", "gold"), Span(does)] for key, does in _KEYS]
        half = len(keys) // 2
        lines = beside(keys[:half], 39, keys[half:]) if width >= 74 else keys
        for title, text in HOW_TO_PLAY.items():
            lines += [[], [Span(title, "gold")], *wrapped(text, width)]
        lines += [[], [Span("The ten hands", "gold")]]
        for number, contract in CONTRACTS.items():
            lines += wrapped(
                f"{number}. {contract}" + ' ("God must hate me")' * contract.is_dreaded, width
            )
        if view := self.visit.view:
            lines += [[], [Span("At this table", "gold")]]
            lines += [
                line for text in in_words(view.rules).values() for line in wrapped(text, width)
            ]
            lines += wrapped(f"Game {view.game}. Shuffle seal {view.commitment}", width, "dim")
        return lines

    def cue(self) -> str:
        return "The mouse works too: click cards, piles, melds and the keys below."
