"""`bertha serve`."""

import asyncio
import logging
from pathlib import Path

import click
import platformdirs

from bertha_core.hub.limits import Limits
from bertha_tui.venue import Venue

_FOLDER = click.Path(path_type=Path)


@click.command("serve")
@click.option("--host", default="", help="Address to listen on. Default: all, IPv4 and IPv6.")
@click.option("--port", default=2222, type=click.IntRange(0, 65535))
@click.option("--data", type=_FOLDER)
@click.option("--hostkeys", type=_FOLDER)
@click.option("--max-sessions", default=Limits().max_sessions, type=click.IntRange(1))
@click.option("--max-per-address", default=Limits().max_per_address, type=click.IntRange(1))
def command(
    host: str,
    port: int,
    data: Path | None,
    hostkeys: Path | None,
    max_sessions: int,
    max_per_address: int,
) -> None:
    """Run the server that players reach with ssh."""
    from bertha_tui.server import serve

    logging.basicConfig(format="%(message)s")
    logging.getLogger("bertha").setLevel(logging.INFO)
    data = data or platformdirs.user_data_path("big-bertha")
    checkout = Path(__file__).parents[3] / "hostkeys"
    hostkeys = hostkeys or (checkout if checkout.is_dir() else data / "hostkeys")
    limits = Limits(max_sessions=max_sessions, max_per_address=max_per_address)
    asyncio.run(serve(host, port, data, hostkeys, limits, _announce))


def _announce(venue: Venue) -> None:
    click.echo(f"Big Bertha is ready. Send your friends this command:\n\n  {venue.command()}\n")
    click.echo(f"Host key fingerprint: {venue.fingerprint}")
