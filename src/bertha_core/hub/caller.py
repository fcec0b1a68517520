"""One connection, as the hub sees it."""

from time import time

from bertha_core.hub.door import Visitor
from bertha_core.hub.news import Inbox
from bertha_core.hub.table import Table


class Caller:
    def __init__(self, visitor: Visitor) -> None:
        self.visitor = visitor
        self.household = visitor.household
        self.inbox = Inbox()
        self.player: str | None = None
        self.table: Table | None = None
        self.since = time()

    @property
    def at(self) -> Table | None:
        """The table, unless this connection has since lost its place there."""
        if self.table and self.table.presence.inboxes.get(self.player or "") is not self.inbox:
            self.table = None
        return self.table

    def step_out(self) -> None:
        if self.at and self.player:
            self.at.detach(self.player)
        self.table = None
