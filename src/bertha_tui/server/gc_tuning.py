"""When the garbage collector runs. A collection stops every table, so none may be long.

Python collects when objects have grown in number. On a full server they are replaced and do not
grow, so by the time that it does, nearly all of them are young and must be scanned. So the young
are collected by the clock instead, while they are few. The old are left alone until the server is
quiet, which they can be because play makes no cycles and a closed app takes itself apart.
"""

import asyncio
import gc
from contextvars import Context
from time import thread_time

# The wait after collecting the young: short if there were many, and long on an idle server.
_BUSY_WAIT_SECONDS, _IDLE_WAIT_SECONDS = 0.1, 1
_IDLE_COLLECTION_SECONDS = 0.0002
_QUIET_SECONDS = 5
# With no more connections than this, a full collection is too short to notice.
_FEW = 20
# A server that is never quiet has a full collection after so many connections have ended.
_MOST_ENDED = 20_000
_NEVER = 10**9


class GcSchedule:
    def __init__(self) -> None:
        self._open = self._ended = 0
        self._young: asyncio.TimerHandle | None = None
        self._full: asyncio.TimerHandle | None = None
        gc.collect()
        gc.freeze()  # All that start-up imported is there for good, and need never be scanned.
        gc.set_threshold(10_000, 1, _NEVER)

    def connection_opened(self) -> None:
        self._open += 1
        if self._open > _FEW and not self._young:
            self._collect_young()

    def connection_ended(self) -> None:
        self._open -= 1
        self._ended += 1
        if (self._open <= _FEW or self._ended >= _MOST_ENDED) and not self._full:
            loop = asyncio.get_running_loop()
            self._full = loop.call_later(_QUIET_SECONDS, self._collect_all, context=Context())

    def _collect_young(self) -> None:
        began = thread_time()
        gc.collect(1)
        is_idle = thread_time() - began < _IDLE_COLLECTION_SECONDS
        self._young = None
        if self._open > _FEW:
            loop = asyncio.get_running_loop()
            wait = _IDLE_WAIT_SECONDS if is_idle else _BUSY_WAIT_SECONDS
            self._young = loop.call_later(wait, self._collect_young, context=Context())

    def _collect_all(self) -> None:
        self._full = None
        # After a break in the network, everyone may have come back by now.
        if self._open <= _FEW or self._ended >= _MOST_ENDED:
            self._ended = 0
            gc.collect()
