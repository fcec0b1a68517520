"""The addresses that players are told, and the lines that `serve` prints for the host."""

import socket
from contextlib import suppress
from dataclasses import replace

from bertha_core.client.public_address import PublicAddress
from bertha_tui.server.access import access_in_words
from bertha_tui.server.setting_values import split_address
from bertha_tui.server.settings import Settings


def public_host(settings: Settings) -> str:
    if settings.public_address:
        return split_address(settings.public_address)[0]
    return _own_address(settings.hosts[0])


class Addresses:
    """The ways in to a server. `port` is the one that was bound, and `url` is the page's."""

    def __init__(self, settings: Settings, port: int, fingerprint: str, url: str | None) -> None:
        public = settings.public_address
        self.port, self._public_port = port, split_address(public)[1] if public else None
        # With a relay, the public port is sshd's, and so is the host key that players see there.
        outside = port if settings.relay_user else self._public_port or port
        self.direct = PublicAddress(public_host(settings), outside, fingerprint, url=url)
        self.for_players = self.through_sshd(22) if settings.relay_user else self.direct

    def through_sshd(self, sshd_port: int) -> PublicAddress:
        port = self._public_port or sshd_port
        return replace(self.direct, port=port, fingerprint="", relayed=True)


def banner(settings: Settings, addresses: Addresses) -> str:
    direct = addresses.direct
    lines = [
        "Big Bertha is ready. Send your friends this command:",
        "",
        f"  {direct.command()}",
        "",
    ]
    if link := direct.link():
        lines.append(f"Or this link, to play in a browser: {link}")
    else:
        lines.append("To let them play in a browser as well, add --web-port 8080.")
    if settings.relay_user:
        lines.append(
            f"With a key they can also come through sshd: {addresses.for_players.command()}"
        )
    lines.append(access_in_words(settings))
    lines.append(f"Settings file: {settings.sources.file or 'none'}")
    lines.append(f"Host key fingerprint: {direct.fingerprint}")
    return "\n".join(lines)


def _own_address(bound: str) -> str:
    """The address that was bound, or else this machine's on the LAN."""
    if bound not in ("", "0.0.0.0", "::"):
        return bound
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        # Connecting a datagram socket sends nothing. It only asks the system for a route.
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()
