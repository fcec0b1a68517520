"""Where a session's events wait until its front end takes them."""

import asyncio
from collections import deque

from bertha_core.protocol.events import Farewell, Message
from bertha_core.store.missed import Missed

_UNHURRIED_SECONDS = 0.1


class Inbox:
    """Messages, and a flag for "your view has changed": a slow reader never builds a queue."""

    def __init__(self) -> None:
        self.messages: deque[Message] = deque(maxlen=200)
        self.missed: dict[int, Missed] = {}
        self.view_changed = False
        self.arrived = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def put(self, message: Message) -> None:
        # Nothing follows a farewell, so that no flood of chat can push it out unread.
        if not (self.messages and isinstance(self.messages[-1], Farewell)):
            self.messages.append(message)
        self.arrived.set()

    def offer(self, missed: dict[int, Missed]) -> None:
        """The player's stored news, in place of what was offered before."""
        self.missed = missed
        if missed:
            self.arrived.set()

    def mark_view(self, *, urgent: bool = True) -> None:
        """The table has changed or, for someone who is not at one, the lobby.

        Unless that is `urgent`, a front end that waits for news is woken a moment later.
        """
        self.view_changed = True
        if urgent:
            self.arrived.set()
        else:
            self._loop.call_later(_UNHURRIED_SECONDS, self._wake_if_unread)

    def _wake_if_unread(self) -> None:
        if self.view_changed:
            self.arrived.set()
