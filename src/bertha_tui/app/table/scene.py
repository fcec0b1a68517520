"""Everything that the table shows, as one value, and what can be clicked on it."""

from typing import Literal

from msgspec import Struct, field

from bertha_core.client.outcomes import Chart
from bertha_core.engine.cards import Card
from bertha_core.engine.melds import TableMeld
from bertha_core.engine.moves import Pile
from bertha_core.engine.view import View
from bertha_core.protocol.events import Said
from bertha_core.protocol.views import ChatLine, TableView
from bertha_tui.app.spans import Target
from bertha_tui.terminal.look import Look

# "auto" is the table during a deal and the results after it.
Showing = Literal["auto", "melds", "tracker"]


class HandCard(Struct, frozen=True):
    """A card that you hold. `group` starts a group at this card and names it; "" has no name."""

    card: Card
    picked: bool = False
    new: bool = False
    layable: bool = False
    lit: bool = False
    group: str | None = None


class Sentence(Struct, frozen=True):
    """Words with a role from the palette, such as "turn", "bar", "good", "gold" or "alarm"."""

    text: str
    role: str = "bar"


class Choices(Struct, frozen=True):
    """A short list to choose from without leaving the table. `meld` is the one pointed at."""

    title: str
    labels: tuple[str, ...]
    chosen: int = 0
    meld: int | None = None


class Scene(Struct, frozen=True):
    """One picture of a game that has started."""

    view: TableView
    prompt: Sentence = Sentence("")
    hand: tuple[HandCard, ...] = ()
    cursor: int | None = None
    # The melds as they would be with the tray laid. None, with an empty tray.
    staged: tuple[TableMeld, ...] | None = None
    # The melds that the card under the cursor could be added to.
    fits: frozenset[int] = frozenset()
    # The coach's few words on how near you are, shown in your own panel.
    progress: Sentence | None = None
    choices: Choices | None = None
    notes: tuple[Sentence, ...] = ()
    chat: tuple[ChatLine | Said, ...] = ()
    lit_pile: Pile | None = None
    # In a replay, every seat's cards.
    open_hands: tuple[tuple[Card, ...], ...] = ()
    # In a replay, the seat that is drawn in the place of your own.
    near_seat: int | None = None
    # In a replay, a chart in the place of your own cards.
    chart: Chart | None = None
    showing: Showing = "auto"
    # Unix time, for how long a player has been away.
    now: float = 0
    motion: bool = False
    look: Look = field(default_factory=Look)

    @property
    def play(self) -> View:
        assert self.view.play
        return self.view.play

    @property
    def fine(self) -> bool:
        """Whether the terminal can show pictures made of coloured half cells."""
        return self.look.has_half_cells


class CardTarget(Target, frozen=True):
    """A card that you hold, by its index in `Scene.hand`."""

    index: int


class StockTarget(Target, frozen=True):
    """The stock."""


class DiscardTarget(Target, frozen=True):
    """The discard pile."""


class MeldTarget(Target, frozen=True):
    """A meld on the table, by the index that a lay would use."""

    index: int


class ChoiceTarget(Target, frozen=True):
    """One of `Scene.choices`, by its index."""

    index: int


class FeltTarget(Target, frozen=True):
    """Any other part of the table."""


class ScrollTarget(Target, frozen=True):
    """A "more above" or "more below" sign. Hand `rows` to `TableArea.scroll_rows`."""

    rows: int
