"""Long stretches of work take turns, and all short work goes first.

The event loop runs whatever is ready in the order that it came. A key or a move needs several
steps of the loop, so without turns it would wait at each of them behind every screen being drawn.
"""

import asyncio
from functools import lru_cache
from typing import NamedTuple

# Enough steps of the loop for a key to be read, answered and drawn.
_STEPS_FOR_SHORT_WORK = 4
# Enough for a move to reach the disk and be answered, on a busy server.
_MILLISECONDS_FOR_A_MOVE = 15


class _Queues(NamedTuple):
    everyone: asyncio.Lock
    heavy: asyncio.Lock


@lru_cache(maxsize=4)
def _queues_of(loop: asyncio.AbstractEventLoop) -> _Queues:
    return _Queues(asyncio.Lock(), asyncio.Lock())


async def wait_for_turn() -> None:
    """Let short work go first. Call it just before long work, such as drawing a screen."""
    async with _queues_of(asyncio.get_running_loop()).everyone:
        for _ in range(_STEPS_FOR_SHORT_WORK):
            await asyncio.sleep(0)


async def wait_for_heavy_turn(stretch_seconds: float = 0) -> None:
    """Like `wait_for_turn`, for a busy connection. Only one of those joins the queue at a time.

    One whose stretches are very long also lets a move end first, so that none waits for two.
    """
    heavy = _queues_of(asyncio.get_running_loop()).heavy
    follows_another = heavy.locked()
    async with heavy:
        if follows_another and 1000 * stretch_seconds > _MILLISECONDS_FOR_A_MOVE:
            await _leave_room_for_a_move()
        await wait_for_turn()


async def _leave_room_for_a_move() -> None:
    """In short sleeps, since the stretch before may have yet to begin, and would use up one."""
    for _ in range(_MILLISECONDS_FOR_A_MOVE):
        await asyncio.sleep(0.001)
