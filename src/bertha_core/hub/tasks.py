"""The hub's own tasks, and how a fault in any task is reported."""

import asyncio
import logging
import sys
import traceback
from collections.abc import Coroutine
from pathlib import Path
from typing import Any, TypeVar

from bertha_core.cpu.share import Share, context_for

_R = TypeVar("_R")


def log_fault(where: str, error: BaseException) -> None:
    """Log a bug on one line. Its message and its locals may hold cards, so both are left out."""
    if sys.flags.dev_mode:
        traceback.print_exception(error)
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    path = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    logging.getLogger("bertha").error("fault in %s: %s at %s", where, type(error).__name__, path)


class Tasks:
    """Background tasks, which are all cancelled when the hub closes."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, _R], payer: Share | None = None) -> asyncio.Task[_R]:
        # A context of its own, or a table's task would keep its creator's whole app alive.
        task = asyncio.create_task(work, context=context_for(payer))
        self._running.add(task)
        task.add_done_callback(self._done)
        return task

    async def stop(self) -> None:
        while self._running:  # A task may start another as it winds up.
            for task in self._running:
                task.cancel()
            await asyncio.wait(self._running)

    def _done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled():
            task.exception()  # Whoever awaited it may have disconnected; that is no fault.
