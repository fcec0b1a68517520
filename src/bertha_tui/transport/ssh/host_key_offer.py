"""Offers each client one host key: the Ed25519 key, unless the client cannot use it.

The client's order of preference picks among the keys on offer, and many clients that know this
server by its Ed25519 key would prefer ECDSA. So the server holds back its own first packet until
it has seen the client's. asyncssh has no public way to do this, so its private names are used.
"""

import asyncio
from collections.abc import Sequence

import asyncssh

_ED25519 = b"ssh-ed25519"
# A few clients wait for the server to go first.
_PATIENCE_SECONDS = 1.0


class HostKeyOffer:
    def __init__(self, conn: asyncssh.SSHServerConnection) -> None:
        self._conn = conn
        self._all = list(conn._server_host_key_algs or ())
        self._timer: asyncio.TimerHandle | None = None
        self._send_offer, self._choose_key = conn._send_kexinit, conn.choose_server_host_key
        conn._server_host_key_algs = [_ED25519]
        vars(conn).update(_send_kexinit=self._hold, choose_server_host_key=self._choose)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _hold(self) -> None:
        del vars(self._conn)["_send_kexinit"]  # A later key exchange repeats the same offer.
        self._timer = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._release)

    def _release(self) -> None:
        self.cancel()
        self._send_offer()

    def _choose(self, wanted: Sequence[bytes]) -> bool:
        if self._timer:
            if _ED25519 not in wanted:
                self._conn._server_host_key_algs = self._all
            self._release()
        offered = self._conn._server_host_key_algs or ()
        return self._choose_key([algorithm for algorithm in wanted if algorithm in offered])
