"""What the two senders share: how to reach the game, and why a server could not be reached."""

import socket
import ssl

from bertha_core.client.public_address import PublicAddress

TIMEOUT_SECONDS = 20


def way_in(address: PublicAddress, table: str | None) -> str:
    command = address.command(table)
    if link := address.link(table):
        return f"To play, open {link}\nOr in a terminal: {command}"
    return f"To play: {command}"


def cause_of(error: BaseException) -> str:
    """A library's own message is not used, since it may quote an address or a password."""
    causes: list[BaseException] = [error]
    while causes[-1].__cause__:
        causes.append(causes[-1].__cause__)
    for kind, words in (
        (ssl.SSLCertVerificationError, "has a certificate that is not trusted for that name"),
        (ssl.SSLError, "did not speak TLS: check the URL's scheme and port"),
        (socket.gaierror, "has a name that cannot be found"),
        (TimeoutError, "did not answer in time"),
        (ConnectionRefusedError, "refused the connection"),
    ):
        if any(isinstance(cause, kind) for cause in causes):
            return words
    return "could not be reached, or hung up"
