"""A connection's input, a line at a time."""

import re
from collections.abc import AsyncIterator

from bertha_core.engine.refusal import Refusal
from bertha_tui.transport.connection import Connection


async def lines(connection: Connection) -> AsyncIterator[bytes | Refusal]:
    """Each line without its ending. One that is too long is refused at once, and never kept."""
    limit = connection.limits.line_bytes
    too_long = Refusal("too_long", f"A line can have at most {limit} bytes.")
    pending, skipping = b"", False
    while data := await connection.read():
        hung_up = False
        if connection.login.term is not None:
            # In a pty, Enter sends a bare return, and Ctrl+C and Ctrl+D are the only ways out.
            data, *rest = re.split(b"[\x03\x04]", data.replace(b"\r", b"\n"), maxsplit=1)
            hung_up = bool(rest)
        *complete, pending = (pending + data).split(b"\n")
        for line in complete:
            if not skipping:
                yield line.rstrip(b"\r") if len(line) <= limit else too_long
            skipping = False
        if hung_up:
            return
        if len(pending) > limit:
            if not skipping:
                yield too_long
            pending, skipping = b"", True
    if pending and not skipping:
        yield pending
