"""Limits the connections that have no session, before their first or after their last."""

import asyncio
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

from bertha_core.hub.limits import Limits

_C = TypeVar("_C", bound=Hashable)


class _Wait(NamedTuple):
    household: str
    timer: asyncio.TimerHandle
    was_served: bool


class Pending(Generic[_C]):
    """`end` is called with a connection that has waited too long or is one too many, and why."""

    def __init__(self, limits: Limits, seconds: float, end: Callable[[_C, str], None]) -> None:
        self._limits, self._seconds, self._end = limits, seconds, end
        self._waits: dict[_C, _Wait] = {}

    def __contains__(self, connection: _C) -> bool:
        return connection in self._waits

    def add(self, connection: _C, household: str, *, was_served: bool) -> None:
        """Start a connection's wait. If that makes too many, the longest wait is ended.

        So hanging logins cannot lock a player out. Those that were served already go first.
        """
        self.discard(connection)
        late = "The connection was left idle." if was_served else "The login took too long."
        timer = asyncio.get_running_loop().call_later(self._seconds, self._drop, connection, late)
        self._waits[connection] = _Wait(household, timer, was_served)
        queue = sorted(self._waits, key=lambda each: not self._waits[each].was_served)
        alike = [each for each in queue if self._waits[each].household == household]
        if len(alike) > self._limits.max_pending_per_address:
            self._drop(alike[0], "Too many logins at once from your address.")
        elif len(queue) > self._limits.max_pending:
            self._drop(queue[0], "Too many logins at once.")

    def discard(self, connection: _C) -> None:
        if wait := self._waits.pop(connection, None):
            wait.timer.cancel()

    def _drop(self, connection: _C, why: str) -> None:
        self.discard(connection)
        self._end(connection, why)
