"""Stops the empty packet that asyncssh sends before each real one, which doubles a key's cost.

It guards ciphers in CBC mode, and none is offered. asyncssh has no setting for it.
"""

from typing import Any

import asyncssh
from asyncssh.constants import MSG_IGNORE


def send_no_filler(conn: asyncssh.SSHServerConnection) -> None:
    send = conn.send_packet

    def send_unless_filler(kind: int, *parts: bytes, **options: Any) -> None:
        if kind != MSG_IGNORE:
            send(kind, *parts, **options)

    vars(conn).update(send_packet=send_unless_filler)
