"""Counts the CPU that each connection uses, and makes one that is over its share wait.

Whatever runs in a task or a thread that a connection started is timed and charged to it, so no
cause of work needs a limit of its own. Others are held up by long stretches of work far more than
by many short ones, so a long stretch costs more for each millisecond.
"""

import asyncio
from collections.abc import Callable, Coroutine, Generator
from contextvars import Context, ContextVar
from time import monotonic, thread_time
from typing import Any, ClassVar, TypeVar

from bertha_core.cpu.turns import wait_for_heavy_turn

_R = TypeVar("_R")

# Work in stretches of a millisecond may take half a core; in stretches of 16 or more, 3%.
_SHORT_SECONDS = 0.001
_MOST_WEIGHT = 16
_PER_SECOND = 0.5
# Enough for several whole screens at once.
_BURST = 3.0
# One that is this far into its burst lets everyone else go first.
_HEAVY = 0.3
# For one that rests alone: a slow machine must not leave a large window deaf for long.
_LONGEST_REST_SECONDS = 3

_payer: ContextVar["Share | None"] = ContextVar("payer", default=None)


class Share:
    """The CPU time that one connection may still use before it has to rest."""

    _resting: ClassVar[set["Share"]] = set()

    def __init__(self) -> None:
        self._balance, self._at = _BURST, monotonic()
        # The longest stretch since it last asked little.
        self._longest = 0.0

    def charge(self, seconds: float) -> None:
        self._refill()
        self._longest = max(self._longest, seconds)
        self._balance -= seconds * min(max(seconds / _SHORT_SECONDS, 1), _MOST_WEIGHT)

    async def rest(self) -> None:
        """Wait if the share is used up. Call it before each piece of work."""
        self._refill()
        if self._balance < 0:
            await self._sleep_until_refilled()
        if self._balance < _BURST - _HEAVY:
            await wait_for_heavy_turn(self._longest)
        else:
            self._longest = 0

    async def _sleep_until_refilled(self) -> None:
        """Connections that wait at the same time refill at one share's rate between them."""
        self._resting.add(self)
        try:
            seconds = min(-self._balance / _PER_SECOND, _LONGEST_REST_SECONDS)
            await asyncio.sleep(seconds * len(self._resting))
        finally:
            self._resting.discard(self)
        self._balance, self._at = 0, monotonic()

    def _refill(self) -> None:
        now = monotonic()
        if self not in self._resting:
            self._balance = min(_BURST, self._balance + (now - self._at) * _PER_SECOND)
        self._at = now


def context_for(share: Share | None) -> Context:
    """A fresh context, whose tasks are charged to this share."""
    context = Context()
    context.run(_payer.set, share)
    return context


def payer() -> Share | None:
    """The share to which the running task is charged."""
    return _payer.get()


def charged(work: Callable[[], _R]) -> Callable[[], _R]:
    """Wrap work for a thread, so that its CPU time is charged to the caller's share."""
    share, loop = payer(), asyncio.get_running_loop()

    def timed() -> _R:
        began = thread_time()
        try:
            return work()
        finally:
            if share and not loop.is_closed():
                loop.call_soon_threadsafe(share.charge, thread_time() - began)

    return timed


def charge_tasks(loop: asyncio.AbstractEventLoop) -> None:
    """Make the loop time every task that has a share to charge."""

    def create(loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> "asyncio.Task[Any]":
        context = options.get("context")
        share = payer() if context is None else context.get(_payer)
        return asyncio.Task(_Timed(work, share) if share else work, loop=loop, **options)

    loop.set_task_factory(create)


class _Timed(Coroutine[Any, Any, Any]):
    """A coroutine that charges each stretch between two of its waits."""

    __slots__ = ("_share", "_work")

    def __init__(self, work: Coroutine[Any, Any, Any], share: Share) -> None:
        self._work, self._share = work, share

    def send(self, value: Any) -> Any:
        return self._stretch(self._work.send, value)

    def throw(self, *error: Any) -> Any:
        return self._stretch(self._work.throw, *error)

    def _stretch(self, resume: Callable[..., Any], *arguments: Any) -> Any:
        began = thread_time()
        try:
            return resume(*arguments)
        finally:
            self._share.charge(thread_time() - began)

    def close(self) -> None:
        self._work.close()

    def __await__(self) -> Generator[Any, Any, Any]:
        return self._work.__await__()
