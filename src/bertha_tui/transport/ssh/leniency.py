"""Lets through two kinds of login at which asyncssh would hang up.

asyncssh has no public way to do this, so its private names are used.
"""

import asyncssh
from asyncssh.packet import Boolean, SSHPacket, String


def allow_repeated_service_requests(conn: asyncssh.SSHServerConnection) -> None:
    """paramiko asks for the login service before each key or method that it tries."""
    send_failure = conn.send_userauth_failure

    def send_failure_and_listen(partial_success: bool) -> None:
        conn._next_service = b"ssh-userauth"
        send_failure(partial_success)

    vars(conn).update(send_userauth_failure=send_failure_and_listen)


def discard_passwords(conn: asyncssh.SSHServerConnection) -> None:
    """Any password will do, even one with an emoji or an arrow key in it, so none is read."""
    finish = conn._finish_userauth

    async def finish_without_password(begin_auth: bool, method: bytes, packet: SSHPacket) -> None:
        if method == b"password":
            packet = SSHPacket(Boolean(False) + String(""))
        await finish(begin_auth, method, packet)

    vars(conn).update(_finish_userauth=finish_without_password)
