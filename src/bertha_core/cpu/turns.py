"""Long stretches of work take turns, and all short work goes first.

The event loop runs whatever is ready in the order that it came. A key or a move needs several
steps of the loop, so without turns it would wait at each of them behind every screen being drawn.
"""

import asyncio
from typing import NamedTuple
from weakref import WeakKeyDictionary

# Enough steps of the loop for a key to be read, answered and drawn.
_STEPS_FOR_SHORT_WORK = 4


class _Queues(NamedTuple):
    everyone: asyncio.Lock
    heavy: asyncio.Lock


_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, _Queues] = WeakKeyDictionary()


async def wait_for_turn() -> None:
    """Call just before a long stretch."""
    async with _this_loops_queues().everyone:
        for _ in range(_STEPS_FOR_SHORT_WORK):
            await asyncio.sleep(0)


async def wait_for_heavy_turn() -> None:
    """The same for those who ask much. Only one of them at a time stands in front of the rest."""
    async with _this_loops_queues().heavy:
        await wait_for_turn()


def _this_loops_queues() -> _Queues:
    loop = asyncio.get_running_loop()
    if loop not in _queues:
        _queues[loop] = _Queues(asyncio.Lock(), asyncio.Lock())
    return _queues[loop]
