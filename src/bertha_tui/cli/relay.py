"""`bertha relay`."""

from pathlib import Path

import click

from bertha_tui.server.folders import RELAY_SOCKET
from bertha_tui.transport.relay.client import relay


@click.command("relay")
@click.option("--socket", type=click.Path(path_type=Path, readable=False), default=RELAY_SOCKET)
def command(socket: Path) -> None:
    """Pass a login from the machine's own sshd to the game. It is for sshd's ForceCommand."""
    raise SystemExit(relay(socket))
