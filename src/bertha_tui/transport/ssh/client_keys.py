"""Picks which of a client's keys it logs in with, so that a listed key counts wherever it comes.

A client offers its keys one at a time and never says which is the last. One that has run out
gives up, unless it has another method to try. Yet an unlisted key must be able to log in too: it
may have the phrase or a link code, and otherwise it should be told what to do. So:

- OpenSSH goes round its keys again after a "partial success". When its first key comes back, it
  has no better one.
- PuTTY and Dropbear go on to the method that needs no key. They sign with their first key before
  it is turned down, and that signature stands if no better key follows.
- Libraries such as asyncssh and paramiko hang up once their last key is turned down, and until
  then one with a listed key still to come looks just like one without. So they are let in with an
  unlisted key only if it could get past the hub. Otherwise a banner says what to do.
"""

import asyncssh

from bertha_core.hub.players.auth import Auth
from bertha_tui.transport.ssh.undocumented import ask_for_another_key, on_valid_signature

_MOST_KEYS_NOTED = 5
_BANNER = "This server is private. If you are refused, ask its host to add your key, {key}.\n"


class KeyChooser:
    """Follows the keys that one connection offers."""

    def __init__(self, conn: asyncssh.SSHServerConnection, auth: Auth, address: str) -> None:
        self._conn, self._auth, self._address = conn, auth, address
        self._unlisted: list[str] = []
        self._current: str | None = None
        self._may_finish = self._has_come_round = False
        self._proved: str | None = None
        on_valid_signature(conn, self._note_signature)

    def consider(self, key: str, user: str) -> bool:
        """Whether the client may go on to sign with this key."""
        self._current, self._may_finish = key, True
        if self._auth.welcomes_key(key):
            return True
        is_first = not self._unlisted
        # Once only: a client that cannot sign with its first key would go round for ever.
        self._has_come_round |= key in self._unlisted
        if key not in self._unlisted and len(self._unlisted) < _MOST_KEYS_NOTED:
            self._unlisted.append(key)
        software = self._conn.get_extra_info("client_version", "")
        if "OpenSSH" in software:
            if not self._has_come_round:
                ask_for_another_key(self._conn)
            return self._has_come_round
        if "PuTTY" in software or "dropbear" in software:
            self._may_finish = False
            return self._proved is None
        if self._auth.is_worth_trying(key, user):
            return True
        if is_first:
            self._conn.send_auth_banner(_BANNER.format(key=key))
        return False

    def finish(self) -> str | None:
        """The login is complete. Gives the key that the client has proved to hold, if any."""
        if self._proved:
            if self._auth.welcomes_key(self._proved):
                self._auth.keys.note_passed_over(self._unlisted, self._proved)
            self._unlisted.clear()  # If need be, the hub refuses this key and reports it.
        self.report_refused()
        return self._proved

    def report_refused(self) -> None:
        """Tell the hub of the unlisted keys that were offered, for the host to see."""
        for key in reversed(self._unlisted):
            self._auth.keys.note_refused(key, self._address)
        self._unlisted.clear()

    def _note_signature(self) -> bool:
        self._proved = self._current
        if not self._may_finish:
            ask_for_another_key(self._conn)
        return self._may_finish
