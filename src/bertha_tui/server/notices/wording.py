"""What the two senders share: how to reach the game, and why a server could not be reached."""

import socket
import ssl

from bertha_core.client.public_address import PublicAddress

TIMEOUT_SECONDS = 20
# OpenSSL's numbers for an issuer that is not known, and for the checks that Python 3.13 turned on.
_UNKNOWN_ISSUER = (2, 18, 19, 20, 21)
_NOT_STRICTLY_MADE = range(78, 94)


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
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return _why_not_trusted(cause)
    for kind, words in (
        (ssl.SSLError, "did not speak TLS: check the URL's scheme and port"),
        (socket.gaierror, "has a name that cannot be found"),
        (TimeoutError, "did not answer in time"),
        (ConnectionRefusedError, "refused the connection"),
    ):
        if any(isinstance(cause, kind) for cause in causes):
            return words
    return "could not be reached, or hung up"


def _why_not_trusted(error: ssl.SSLCertVerificationError) -> str:
    why = f"has a certificate that is not trusted ({error.verify_message})"
    if error.verify_code in _UNKNOWN_ISSUER:
        return f"{why}: add its CA to this machine's, or name the CA's file in SSL_CERT_FILE"
    if error.verify_code in _NOT_STRICTLY_MADE:
        return (
            f"{why}: from Python 3.13 a private CA must be made with -addext "
            "keyUsage=critical,keyCertSign, so make it and the certificate again"
        )
    return why
