"""A table that the client runs by itself, shown in place of the hub's: a lesson or a replay."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from bertha_core.bots.coach import Outlook
from bertha_core.client.action import Action
from bertha_core.client.outcomes import Chart
from bertha_core.client.situation import Situation
from bertha_core.engine.cards import Card
from bertha_core.protocol.replies import Reply
from bertha_core.protocol.requests import Request
from bertha_core.protocol.views import TableView

if TYPE_CHECKING:
    from bertha_core.client.client import Client


class LocalTable(ABC):
    view: TableView
    # For the heading, such as "Lesson" and "step 3 of 22".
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

    @abstractmethod
    def actions(self, of_the_turn: list[Action]) -> list[Action]:
        """All that can be done, given what the cards on the table allow."""

    @abstractmethod
    def situation(self, of_the_turn: Situation) -> Situation: ...

    async def fetch_review(self, client: "Client") -> None:  # noqa: B027
        """The hub has finished a review that was asked for."""

    def answer(self, request: Request) -> Reply | None:
        """The reply, or None if the request is for the hub."""
        return None
