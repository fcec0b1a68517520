"""Where bots and the coach think: in other processes, so that nobody's keys wait for them.

A worker sends a tick for each slice of CPU time that it uses. No ticks mean that it is stopped or
blocked, and too many that it is in a loop. A worker on a busy machine ticks slowly, and is left be.
"""

import asyncio
import logging
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from queue import LifoQueue
from typing import ParamSpec, TypeVar

from bertha_core.engine.refusal import Refusal

log = logging.getLogger("bertha")

_P = ParamSpec("_P")
_R = TypeVar("_R")

_TERMINAL_SIGNALS = {signal.SIGINT, signal.SIGHUP}
_TICK_SECONDS = 0.01
_START_SECONDS = 10
_LONG_CPU_SECONDS = 300


class NoAnswer(Refusal):
    """The worker gave no answer, and has been ended. The next job gets a new one."""

    def __init__(self) -> None:
        super().__init__("no_answer", "The server could not work that out in time. Try again.")


class ProcessPool:
    """Jobs run in the order asked. A process is started when a job first needs it."""

    def __init__(self, workers: int, silent_seconds: float = 3, cpu_seconds: float = 5) -> None:
        self._cpu_seconds = cpu_seconds
        self._threads = ThreadPoolExecutor(workers, "pool")
        self._workers = [_Worker(silent_seconds) for _ in range(workers)]
        self._free: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._free.put(worker)

    async def run(self, work: Callable[_P, _R], *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """What `work` returns or raises, or else `NoAnswer` within a few seconds of its start."""
        return await self._run(partial(work, *args, **kwargs), self._cpu_seconds)

    async def run_long(self, work: Callable[_P, _R], *args: _P.args, **kwargs: _P.kwargs) -> _R:
        """The same for a job that may rightly compute for minutes."""
        return await self._run(partial(work, *args, **kwargs), _LONG_CPU_SECONDS)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    async def _run(self, job: Callable[[], _R], cpu_seconds: float) -> _R:
        loop = asyncio.get_running_loop()
        data = await loop.run_in_executor(self._threads, self._ask, pickle.dumps(job), cpu_seconds)
        outcome: _R | Exception = pickle.loads(data)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _ask(self, job: bytes, cpu_seconds: float) -> bytes:
        worker = self._free.get()
        try:
            return worker.ask(job, cpu_seconds)
        finally:
            self._free.put(worker)


class _Worker:
    """One place in the pool, and the process that fills it. One thread at a time asks it."""

    def __init__(self, silent_seconds: float) -> None:
        self._silent_seconds = silent_seconds
        self._process: _Process | None = None
        self._closed = False
        self._starting = threading.Lock()

    def ask(self, job: bytes, cpu_seconds: float) -> bytes:
        for _ in range(2):  # The system may have ended it while it was idle, if memory was short.
            process = self._started()
            try:
                return process.ask(job, cpu_seconds)
            except TimeoutError as error:
                log.warning("a bot or coach process %s, and was replaced", error)
                self._discard(process)
                break
            except (EOFError, OSError):
                if not self._closed:
                    log.warning("a bot or coach process died, and was replaced")
                self._discard(process)
        raise NoAnswer

    def close(self) -> None:
        with self._starting:
            self._closed = True
            if process := self._process:
                process.kill()

    def _started(self) -> "_Process":
        with self._starting:
            if self._closed:
                raise NoAnswer
            self._process = self._process or _Process(self._silent_seconds)
            return self._process

    def _discard(self, process: "_Process") -> None:
        process.kill()
        self._process = None


class _Process:
    def __init__(self, silent_seconds: float) -> None:
        # Spawned, not forked: a worker must inherit no socket, no lock and no game.
        context = multiprocessing.get_context("spawn")
        self._jobs, jobs = context.Pipe()
        self._ticks, ticks = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(jobs, ticks), daemon=True)
        self._is_up, self._silent_seconds = False, silent_seconds
        # A stopped process would block the sending of a long job, or the rest of a long answer.
        _limit_transfers(self._jobs, silent_seconds)
        # The process inherits this thread's mask, so the terminal's signals never reach it.
        signal.pthread_sigmask(signal.SIG_BLOCK, _TERMINAL_SIGNALS)
        resource_tracker.ensure_running()  # The first start would do this, and unblock SIGINT.
        signal.pthread_sigmask(signal.SIG_BLOCK, _TERMINAL_SIGNALS)
        with jobs, ticks:
            self._process.start()

    def kill(self) -> None:
        """SIGKILL, since a stopped process acts on no other signal."""
        self._process.kill()

    def ask(self, job: bytes, cpu_seconds: float) -> bytes:
        if not self._is_up:
            self._receive(_START_SECONDS, cpu_seconds)
            self._is_up = True
        self._jobs.send_bytes(job)
        return self._receive(self._silent_seconds, cpu_seconds)

    def _receive(self, silent_seconds: float, cpu_seconds: float) -> bytes:
        ticks = 0
        while self._jobs not in (ready := wait([self._jobs, self._ticks], silent_seconds)):
            if not ready:
                raise TimeoutError("stopped answering")
            ticks += len(os.read(self._ticks.fileno(), 4096))
            if ticks * _TICK_SECONDS > cpu_seconds:
                raise TimeoutError("thought for too long")
        return self._jobs.recv_bytes()


def _limit_transfers(pipe: Connection, seconds: float) -> None:
    """Make a read or a write that is stuck for this long raise an OSError."""
    limit = struct.pack("ll", int(seconds), int(seconds % 1 * 1_000_000))
    with socket.socket(fileno=os.dup(pipe.fileno())) as twin:
        twin.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, limit)
        twin.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, limit)


def _serve(jobs: Connection, ticks: Connection) -> None:
    """The whole life of a worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends us.
    threading.Thread(target=_die_with_parent, daemon=True).start()
    os.set_blocking(ticks.fileno(), False)
    signal.set_wakeup_fd(ticks.fileno(), warn_on_full_buffer=False)
    signal.signal(signal.SIGPROF, lambda *_: None)
    signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS, _TICK_SECONDS)
    os.nice(10)
    try:
        jobs.send_bytes(b"up")
        while True:
            jobs.send_bytes(_outcome(jobs.recv_bytes()))
    except (EOFError, OSError):
        os._exit(0)


def _outcome(job: bytes) -> bytes:
    try:
        return pickle.dumps(pickle.loads(job)())
    except Exception as error:
        return pickle.dumps(error)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
