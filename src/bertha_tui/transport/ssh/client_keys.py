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

_MOST_KEYS_NOTED = 5
_MOST_OFFERS = 50
_BANNER = "This server is private. If you are refused, ask its host to add your key, {key}.\n"


class KeyChooser:
    def __init__(self, conn: asyncssh.SSHServerConnection, auth: Auth, address: str) -> None:
        self._conn, self._auth, self._address = conn, auth, address
        self._unlisted: list[str] = []
        self._current: str | None = None
        self._offers = 0
        self._is_final = self._has_come_round = False
        self._proved: str | None = None
        # asyncssh tells the server of each key offered, but not whether it came with a signature.
        self._validate = conn.validate_public_key
        vars(conn).update(validate_public_key=self._validate_and_note)

    def consider(self, key: str) -> bool:
        """Whether the client may go on to sign with this key."""
        self._current, self._is_final = key, True
        if self._auth.welcomes_key(key):
            return True
        is_first = not self._unlisted
        self._offers += 1
        # Once only: a client that cannot sign with its first key would go round for ever.
        self._has_come_round |= key in self._unlisted or self._offers > _MOST_OFFERS
        if key not in self._unlisted and len(self._unlisted) < _MOST_KEYS_NOTED:
            self._unlisted.append(key)
        software = self._conn.get_extra_info("client_version", "")
        if "OpenSSH" in software:
            if not self._has_come_round:
                self._conn.send_userauth_failure(partial_success=True)
            return self._has_come_round
        if "PuTTY" in software or "dropbear" in software:
            self._is_final = False
            return self._proved is None
        if self._auth.is_worth_trying(key):
            return True
        if is_first:
            self._conn.send_auth_banner(_BANNER.format(key=key))
        return False

    def finish(self) -> str | None:
        """The login is complete. Gives the key that the client has proved to hold, if any."""
        if self._proved:
            if self._auth.welcomes_key(self._proved):
                self._auth.note_passed_over(self._unlisted, self._proved)
            self._unlisted.clear()  # If need be, the hub refuses this key and reports it.
        self.report_refused()
        return self._proved

    def report_refused(self) -> None:
        for key in reversed(self._unlisted):
            self._auth.note_refused(key, self._address)
        self._unlisted.clear()

    async def _validate_and_note(
        self, username: str, key_data: bytes, signed: bytes, signature: bytes
    ) -> bool:
        valid = await self._validate(username, key_data, signed, signature)
        if not (valid and signed):
            return valid
        self._proved = self._current
        if not self._is_final:
            self._conn.send_userauth_failure(partial_success=True)
        return self._is_final
