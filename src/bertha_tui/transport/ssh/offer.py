"""Offers each client only the host key and the ciphers that suit best, if it can use them.

The client's order of preference picks among all that is on offer. Many that know this server by its
Ed25519 key would prefer ECDSA, and most prefer ChaCha20, which costs asyncssh several times as much
for each packet as AES-GCM. So the server holds back its own first packet until it has seen the
client's. asyncssh has no public way to do this, so its private names are used.
"""

import asyncio
from collections.abc import Sequence

import asyncssh
from asyncssh.packet import SSHPacket

_ED25519 = b"ssh-ed25519"
_AES_GCM = (b"aes256-gcm@openssh.com", b"aes128-gcm@openssh.com")
# A few clients wait for the server to go first.
_PATIENCE_SECONDS = 1.0
# RFC 4253, section 7.1: a packet's kind and a cookie come before its lists.
_BEFORE_LISTS = 17


class Offer:
    def __init__(self, conn: asyncssh.SSHServerConnection) -> None:
        self._conn = conn
        self._all_keys = list(conn._server_host_key_algs or ())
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
            self._answer_first_offer()
        offered = self._conn._server_host_key_algs or ()
        return self._choose_key([algorithm for algorithm in wanted if algorithm in offered])

    def _answer_first_offer(self) -> None:
        conn = self._conn
        packet = SSHPacket(conn._client_kexinit[_BEFORE_LISTS:])
        exchanges, host_keys, sending, receiving = (packet.get_namelist() for _ in range(4))
        if _ED25519 not in host_keys:
            conn._server_host_key_algs = self._all_keys
        if any(cipher in sending and cipher in receiving for cipher in _AES_GCM):
            conn._enc_algs = _AES_GCM
        self._release()
        # Dropbear guesses the offer and sends its next packet at once. asyncssh has already judged
        # the guess, against no offer at all, and would skip that packet even if it was right.
        guess = exchanges[:1], host_keys[:1]
        if guess == (conn._preferred_kex_alg, conn._preferred_host_key_alg):
            conn._ignore_first_kex = False
