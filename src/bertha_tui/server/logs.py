"""One line an event, on standard error, with nothing in it that a terminal would act on."""

import asyncio
import logging
import os
from datetime import datetime
from typing import Any

from bertha_core.hub.tasks import log_fault

_PRIORITIES = {logging.INFO: 6, logging.WARNING: 4}


class OneLine(logging.Formatter):
    """The journal stamps the time itself, and reads a leading <N> as the priority."""

    def __init__(self, *, journal: bool) -> None:
        super().__init__()
        self._journal = journal

    def format(self, record: logging.LogRecord) -> str:
        # No traceback is added: an exception's message may name a card.
        text = "".join(
            char if char.isprintable() else ascii(char)[1:-1] for char in record.getMessage()
        )
        if self._journal:
            return f"<{_PRIORITIES.get(record.levelno, 3)}>{text}"
        when = datetime.fromtimestamp(record.created).astimezone()
        return f"{when.isoformat(timespec='seconds')} {text}"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine(journal=_is_journal(handler.stream.fileno())))
    # Libraries warn of each peer that hangs up mid-write, which is no news to a host.
    logging.basicConfig(handlers=[handler], level=logging.ERROR)
    logging.getLogger("bertha").setLevel(logging.INFO)
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # A full log disk must not print a traceback for each line.


def log_loop_fault(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """In place of asyncio's own report, which prints tracebacks and the values involved."""
    error = context.get("exception")
    if isinstance(error, OSError):
        logging.getLogger("bertha").warning("system error: %s", error.strerror or "no cause given")
    elif error:
        log_fault("the event loop", error)


def _is_journal(descriptor: int) -> bool:
    stream = os.fstat(descriptor)
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
