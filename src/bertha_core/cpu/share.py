"""Each connection pays for the CPU that it causes, and one that is over its share must rest.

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
_HEAVIEST = 16
_PER_SECOND = 0.5
# Enough for several whole screens at once.
_BURST = 3.0
# One that is this far into its burst lets everyone else go first.
_HEAVY = 0.3
# For one that rests alone: a slow machine must not leave a large window deaf for long.
_LONGEST_REST_SECONDS = 3
_MOST_REMEMBERED = 1000

_payer: ContextVar["Share | None"] = ContextVar("payer", default=None)


class Share:
    _resting: ClassVar[set["Share"]] = set()

    def __init__(self) -> None:
        self._balance, self._at = _BURST, monotonic()
        # The longest stretch since it last asked little.
        self._longest = 0.0

    def balance(self) -> float:
        self._refill()
        return self._balance

    def charge(self, seconds: float) -> None:
        self._refill()
        self._longest = max(self._longest, seconds)
        self._balance -= seconds * min(max(seconds / _SHORT_SECONDS, 1), _HEAVIEST)

    def continue_from(self, earlier: "Share") -> None:
        """A debt counts twice, for the handshake that came between and was charged to nobody."""
        left = earlier.balance()
        self._balance = max(min(left, 2 * left), -_LONGEST_REST_SECONDS * _PER_SECOND)
        self._longest = earlier._longest

    async def rest(self) -> None:
        """Call before each piece of work. It returns at once for one that has asked little."""
        self._refill()
        if self._balance < 0:
            await self._pay_debt()
        if self._balance < _BURST - _HEAVY:
            await wait_for_heavy_turn(self._longest)
        else:
            self._longest = 0

    async def _pay_debt(self) -> None:
        """All who do so at once have one share between them."""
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


class Debts:
    """Whoever connects again goes on with the balance that they left, and gets no new burst.

    A debt is handed on once, and only when its connection has ended: housemates share an address.
    """

    def __init__(self) -> None:
        self._left_by: dict[str, Share] = {}

    def leave(self, who: str, share: Share) -> None:
        earlier = self._left_by.pop(who, share)
        self._left_by[who] = min(share, earlier, key=Share.balance)
        if len(self._left_by) > _MOST_REMEMBERED:
            del self._left_by[next(iter(self._left_by))]

    def take_up(self, who: str, share: Share) -> None:
        if earlier := self._left_by.pop(who, None):
            share.continue_from(earlier)


def context_for(share: Share | None) -> Context:
    """A context that holds nothing but who pays."""
    context = Context()
    context.run(_payer.set, share)
    return context


def payer() -> Share | None:
    return _payer.get()


def charged(work: Callable[[], _R]) -> Callable[[], _R]:
    """This work, to be run on a thread at the caller's cost: there too it holds the interpreter."""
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
