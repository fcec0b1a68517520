"""Where bots and the coach think: in another process, so that nobody's keys wait for them.

This is the standard library's pool. Pebble's would time jobs out for us, but it polls twenty times
a second for as long as it is open, which is several times all else that an idle server does.
"""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import NoReturn, ParamSpec, TypeVar

from bertha_core.engine.refusal import Refusal

log = logging.getLogger("bertha")

_P = ParamSpec("_P")
_R = TypeVar("_R")

_LONG_SECONDS = 300
_TERMINAL_SIGNALS = {signal.SIGINT, signal.SIGHUP}


class NoAnswer(Refusal):
    """The job took too long, or its process died."""

    def __init__(self) -> None:
        super().__init__("no_answer", "The server could not work that out in time. Try again.")


class Worker:
    """One process, started by its first job. Jobs run in order, each for at most `seconds`."""

    def __init__(self, seconds: int = 15) -> None:
        self._seconds = seconds
        self._process: _Process | None = None

    async def run(self, work: Callable[_P, _R], *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """What `work` returns or raises, or else `NoAnswer`."""
        return await self._run(partial(work, *args, **kwargs), self._seconds)

    async def run_long(self, work: Callable[_P, _R], *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """The same for a job that may rightly compute for minutes."""
        return await self._run(partial(work, *args, **kwargs), _LONG_SECONDS)

    def close(self) -> None:
        if self._process:
            self._process.end()
            self._process = None

    async def _run(self, job: Callable[[], _R], seconds: int) -> _R:
        for _ in range(2):  # The system may have killed an idle process, if memory was short.
            process = self._process = self._process or _Process()
            try:
                return await asyncio.wrap_future(process.pool.submit(_timed, job, seconds))
            except TimeoutError:
                log.warning("a bot or the coach thought for too long, and was stopped")
                break
            except BrokenProcessPool:
                if process is self._process:
                    log.warning("a bot or coach process died, and was replaced")
                    self.close()
        raise NoAnswer


class _Process:
    """A pool of one. It exits when its pipe closes: at `end`, or when the server is killed."""

    def __init__(self) -> None:
        # Spawned, not forked: it must inherit no socket, no lock and no game.
        context = multiprocessing.get_context("spawn")
        theirs, self._pipe = context.Pipe(duplex=False)
        # It inherits this mask, so that the terminal's signals reach only the server.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _TERMINAL_SIGNALS)
        try:
            self.pool = ProcessPoolExecutor(1, context, _prepare, (theirs,))
            signal.pthread_sigmask(signal.SIG_BLOCK, _TERMINAL_SIGNALS)  # That unblocked SIGINT.
            self.pool.submit(os.getpid)  # The first job starts the process.
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def end(self) -> None:
        self._pipe.close()
        self.pool.shutdown(cancel_futures=True)


# The rest runs in the worker's process.


def _prepare(pipe: Connection) -> None:
    def exit_when_closed() -> None:
        wait([pipe])
        os._exit(0)

    def time_out(*_: object) -> NoReturn:
        raise TimeoutError

    os.nice(10)
    signal.signal(signal.SIGALRM, time_out)
    threading.Thread(target=exit_when_closed, daemon=True).start()


def _timed(job: Callable[[], _R], seconds: int) -> _R:
    signal.alarm(seconds)
    try:
        return job()
    finally:
        signal.alarm(0)
