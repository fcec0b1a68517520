"""The address that friends are told to use."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv6Address

_HOST_AND_PORT = re.compile(r"(?:\[(?P<v6>[^]]+)]|(?P<name>\w[\w.-]*))(?::(?P<port>[0-9]{1,5}))?")


def split_address(text: str) -> tuple[str, int | None]:
    """`host`, `host:port`, `2001:db8::1` or `[2001:db8::1]:port`; else a ValueError."""
    if not (found := _HOST_AND_PORT.fullmatch(text)):
        return str(IPv6Address(text)), None
    port = int(found["port"]) if found["port"] else None
    if port is not None and not 0 < port < 65536:
        raise ValueError("no such port")
    return found["name"] or str(IPv6Address(found["v6"])), port


def own_address(bound: str) -> str:
    """The address that was bound, or else this machine's on the LAN."""
    if bound not in ("", "0.0.0.0", "::"):
        return bound
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Connecting a datagram socket sends nothing. It only asks the system for a route.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()
