"""The addresses that players are told, and the lines that `serve` prints for the host."""

import socket
from contextlib import suppress
from dataclasses import replace

from bertha_core.client.public_address import PublicAddress
from bertha_core.hub.players.family import Family
from bertha_tui.server import systemd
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


def page_url(settings: Settings, port: int | None) -> str | None:
    """The page's address as people are told it. `port` is the one that it is served on."""
    if port is None:
        return None
    host = public_host(settings)
    name = f"[{host}]" if ":" in host else host
    return settings.public_url or (f"http://{name}" if port == 80 else f"http://{name}:{port}")


def banner(settings: Settings, addresses: Addresses, family: Family, *, has_organiser: bool) -> str:
    """A phrase of the host's own is never printed, and nor is the code that stands for it."""
    direct = addresses.direct
    code = family.invitation if family.made_up and not family.one_house else None
    lines = ["Big Bertha is ready. Send your family this:", ""]
    if link := direct.link(code=code):
        lines += [f"  {link}", "", f"In a terminal they can type: {direct.command(code)}"]
    else:
        lines += [f"  {direct.command(code)}", ""]
        lines.append("The page is off. For a link that works on a phone, add --web-port 8081.")
    if settings.relay_user:
        through_sshd = addresses.for_players.command(code)
        lines.append(f"With a key they can also come through sshd: {through_sshd}")
    lines.append(access_in_words(settings))
    if family.made_up:
        lines.append(f"Join phrase: {family.phrase}")
    elif family.phrase:
        lines.append("For an invitation, run: bertha admin link --new")
    if not has_organiser:
        lines.append(
            "Nobody can let a locked-out player back in yet. To be the one, run: "
            "bertha admin invite YOUR-NAME --organiser"
        )
    if not (settings.public_url or systemd.is_under_systemd()):
        lines.append("To keep it running, or to reach it from outside the house: bertha setup")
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
