"""`bertha service`."""

import re

import click

from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.cli.options import setting_options
from bertha_tui.server.settings import load
from bertha_tui.server.systemd import sshd_lines, systemd_unit


@click.command("service")
@click.option("--sshd", is_flag=True, help="Print the lines for sshd_config instead.")
@setting_options("port", "relay_user", "relay_socket")
def command(sshd: bool, **flags: str | None) -> None:
    """Print a systemd unit for this install."""
    settings = load(flags)
    if not sshd:
        # Only a flag fixes the port: otherwise the service's own settings file decides.
        click.echo(systemd_unit(settings.port if flags["port"] else None), nl=False)
        return
    user = settings.relay_user or "play"
    if not re.fullmatch(r"\w[\w.-]*", user):
        raise Refusal("bad_setting", f"{quoted(user)} is not the name of one user.")
    click.echo(sshd_lines(user, settings.relay_socket), nl=False)
