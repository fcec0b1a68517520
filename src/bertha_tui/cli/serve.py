"""`bertha serve`."""

from functools import partial

import click

from bertha_core.client.public_address import PublicAddress
from bertha_tui.cli.options import setting_options
from bertha_tui.server.address import split_address
from bertha_tui.server.settings import TYPES, Settings, load


@click.command(
    "serve",
    epilog="Every setting in docs/settings.md is a flag (--login-seconds), a variable "
    "(BERTHA_LOGIN_SECONDS) and a key of the file (login_seconds), and they win in that order.",
)
@setting_options(*TYPES)
def command(**flags: str | None) -> None:
    """Run the server that players reach with ssh."""
    settings = load(flags)
    from bertha_tui.server.serve import run  # Slow to import, and --help needs none of it.

    run(settings, partial(_announce, settings))


def _announce(settings: Settings, public_address: PublicAddress) -> None:
    lines = [
        "Big Bertha is ready. Send your friends this command:",
        "",
        f"  {public_address.command()}",
        "",
    ]
    if settings.relay_user:
        port = split_address(settings.public_address)[1] if settings.public_address else None
        relayed = PublicAddress(public_address.host, port or 22, "", relayed=True)
        lines += [f"With a key they can also come through sshd: {relayed.command()}"]
    ways = ["the join phrase"] * bool(settings.phrase)
    ways += ["a listed key"] * bool(settings.authorized_keys)
    if ways:
        lines += [f"Family only: they need {' or '.join(ways)}."]
    click.echo("\n".join([*lines, f"Host key fingerprint: {public_address.fingerprint}"]))
