"""Where bots and the coach think: in other processes, so that nobody's keys wait for them."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import ParamSpec, TypeVar

_P = ParamSpec("_P")
_R = TypeVar("_R")


class ProcessPool:
    """A pool of processes, started at its first use."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[_P, _R], *args: _P.args, **kwargs: _P.kwargs) -> _R:
        pool = self._started()
        try:
            return await asyncio.wrap_future(_sheltered(pool.submit, work, *args, **kwargs))
        except BrokenExecutor:
            # Something outside ended a worker; the system does when memory is short.
            if self._pool is pool:
                self.close()
            pool = self._started()
            return await asyncio.wrap_future(_sheltered(pool.submit, work, *args, **kwargs))

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None

    def _started(self) -> ProcessPoolExecutor:
        if self._pool is None:
            # Spawned, not forked: a worker must inherit no socket, no lock and no game.
            context = multiprocessing.get_context("spawn")
            self._pool = _sheltered(ProcessPoolExecutor, self._workers, context, _settle_in)
        return self._pool


def _sheltered(call: Callable[_P, _R], /, *args: _P.args, **kwargs: _P.kwargs) -> _R:
    """A process started by this call is deaf to the terminal's signals from its first moment."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        return call(*args, **kwargs)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends us.
    os.nice(10)
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
