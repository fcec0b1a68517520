"""What can be clicked at the table."""

from bertha_tui.app.spans import Target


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


class ScrollTarget(Target, frozen=True):
    """A "more above" or "more below" sign. Hand `rows` to `TableArea.scroll_rows`."""

    rows: int
