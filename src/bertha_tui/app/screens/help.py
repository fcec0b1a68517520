"""The keys and the rules."""

from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.rules import in_words
from bertha_tui.app.ink import Line, Span, beside, wrapped
from bertha_tui.app.menu import Menu

_KEYS = (
    ("d  t", "draw, or take the discard"),
    ("← →", "move along your hand"),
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
    ("↑ ↓", "scroll a crowded table"),
    ("tab", "menu of everything else"),
    ("q", "leave, keeping your seat"),
)
_RULES = {
    "The aim": "Be the first through all the hands. Each asks for certain melds.",
    "A turn": "Draw one card. Lay cards down, if you can and wish to. Discard one card.",
    "Melds": "A set is three or more of one rank: 9♣ 9♦ 9♠. A run is three or more of one suit "
    "in order: 4♥ 5♥ 6♥. Twos are wild.",
    "Going down": "Your first lay must hold all that your hand asks for. After that, lay more "
    "melds, and add cards to any on the table.",
    "Going out": "Discard your last card and the deal ends. Everyone who is down moves on to "
    "their next hand. Everyone else plays the same hand again.",
    "Scoring": "Cards left in your hand count against you: a two 30, an ace 25, 10 to king 10, "
    "the rest 5. If several finish the last hand together, the lowest score wins.",
}


class Help(Menu):
    HEADING = "Keys and rules"

    def above(self, width: int) -> list[Line]:
        keys = [[Span(f"{key:<7}", "gold"), Span(does)] for key, does in _KEYS]
        half = len(keys) // 2
        lines = beside(keys[:half], 39, keys[half:]) if width >= 74 else keys
        for title, text in _RULES.items():
            lines += [[], [Span(title, "gold")], *wrapped(text, width)]
        lines += [[], [Span("The ten hands", "gold")]]
        for number, contract in CONTRACTS.items():
            lines += wrapped(
                f"{number}. {contract}" + ' ("God must hate me")' * contract.is_dreaded, width
            )
        if seen := self.visit.seen:
            lines += [[], [Span("At this table", "gold")]]
            lines += [
                line for text in in_words(seen.rules).values() for line in wrapped(text, width)
            ]
            lines += wrapped(f"Game {seen.game}. Shuffle seal {seen.commitment}", width, "dim")
        return lines

    def cue(self) -> str:
        return "The mouse works too: click cards, piles, melds and the keys below."
