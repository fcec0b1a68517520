"""A table that the client makes up by itself."""

from bertha_core.bots.coach import Outlook
from bertha_core.client.outcomes import Chart
from bertha_core.engine.cards import Card
from bertha_core.protocol import requests as ask
from bertha_core.protocol.replies import Reply
from bertha_core.protocol.views import LocalMark, TableView


class LocalTable:
    """A table that is shown in place of the hub's: a lesson or a replay."""

    view: TableView
    # For the heading, such as "Lesson" and "step 3 of 12".
    title: str
    progress: str
    # A sentence or two to show on the table, and the cards that they name.
    note = ""
    lit: frozenset[Card] = frozenset()
    # Every seat's cards, where all are open.
    hands: tuple[tuple[Card, ...], ...] = ()
    # The seat to draw nearest the reader, where none is theirs.
    near_seat: int | None = None
    outlook: Outlook | None = None
    chart: Chart | None = None

    def mark(self) -> LocalMark:
        """The place to come back to."""
        raise NotImplementedError

    def answer(self, request: ask.Request) -> Reply | None:
        """The reply, or None if the request is for the hub."""
        return None
