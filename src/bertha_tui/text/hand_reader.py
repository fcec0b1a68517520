"""A player's own cards, read aloud."""

from collections.abc import Sequence

from bertha_core.client.state import ClientState
from bertha_core.engine.arranging import arranged, sorted_hand
from bertha_core.engine.cards import RANK_NAMES, SUIT_NAMES, Card, is_wild, labels, rank_plural
from bertha_core.engine.laying import staged
from bertha_core.engine.moves import Lay
from bertha_core.engine.phrasing import counted
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView
from bertha_tui.text import describe

_WILD = "wild"


class HandReader:
    """Puts a hand into sentences: by suit, unless the player asked for ranks or arranged it."""

    def __init__(self, state: ClientState) -> None:
        self.by_rank = False
        self._state = state

    def whole(self, view: TableView, play: View) -> list[str]:
        """What waits in the tray, and what is still held."""
        cards = staged(play.position, view.tray[-1]).hand if view.tray else play.hand
        count = counted(len(cards), "card")
        if view.order or self.by_rank:
            in_order = arranged(sorted_hand(cards, "rank"), view.order)
            return [*self.tray(view, play), f"You hold {count}: {labels(in_order)}."]
        groups = dict.fromkeys(map(_group_of, sorted_hand(cards, "suit")))
        suits = [self._group(name, cards) for name in groups]
        return [*self.tray(view, play), f"You hold {count}.", *suits]

    def neighbours_of(self, card: Card, cards: Sequence[Card]) -> str:
        """The cards that a new one could go with: those of its suit, and those of its rank."""
        of_rank = sorted_hand((each for each in cards if each[0] == card[0]), "suit")
        suit = self._group(_group_of(card), cards)
        if is_wild(card) or len(of_rank) == 1:
            return suit
        return f"{suit} {rank_plural(card[0]).capitalize()}: {labels(of_rank)}."

    def suit(self, suit: str, cards: Sequence[Card]) -> str:
        return self._named(SUIT_NAMES[suit], [card for card in cards if card[1] == suit])

    def tray(self, view: TableView, play: View) -> list[str]:
        if not view.tray:
            return []
        lay = view.tray[-1]
        melds = staged(play.position, lay).melds
        waiting = [describe.meld(view, at, melds[at]) for at in range(len(play.melds), len(melds))]
        if lay.swaps or lay.adds:
            waiting.append(describe.lay(Lay(lay.swaps, (), lay.adds)) + ".")
        return [f"In your tray, not down yet: {line}" for line in waiting]

    def _group(self, name: str, cards: Sequence[Card]) -> str:
        members = [card for card in cards if _group_of(card) == name]
        if name != _WILD:
            return self._named(name, members)
        return f"{self._state.table.rules.wild_name.capitalize()}s: {labels(members)}."

    def _named(self, suit_name: str, cards: Sequence[Card]) -> str:
        """One suit's cards. In words, the suit is said once and not after every card."""
        if not cards:
            return f"You hold no {suit_name}."
        cards = sorted_hand(cards, "suit")
        if self._state.prefs.words:
            return f"{suit_name.capitalize()}: {', '.join(RANK_NAMES[card[0]] for card in cards)}."
        return f"{suit_name.capitalize()}: {labels(cards)}."


def _group_of(card: Card) -> str:
    return _WILD if is_wild(card) else SUIT_NAMES[card[1]]
