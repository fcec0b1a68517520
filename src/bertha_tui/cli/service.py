"""`bertha service`."""

import re

import click

from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.cli.options import setting_options
from bertha_tui.server.settings import load
from bertha_tui.server.systemd import sshd_lines, system_unit, user_unit


@click.command("service")
@click.option("--sshd", is_flag=True, help="Print the lines for sshd_config instead.")
@click.option("--user", "for_user", is_flag=True, help="Print a unit that runs as you.")
@setting_options("port", "web_port", "backups", "relay_user", "relay_socket")
def command(sshd: bool, for_user: bool, **flags: str | None) -> None:
    """Print a systemd unit for this install."""
    settings = load(flags)
    if not sshd:
        click.echo(user_unit(settings) if for_user else system_unit(settings), nl=False)
        for key in ("phrase", "authorized_keys"):
            if (origin := settings.sources.origins.get(key, "")).startswith("BERTHA_"):
                warning = f"Warning: the service will not see {origin}. Put it in its file."
                click.echo(warning, err=True)
        return
    user = settings.relay_user or "play"
    if not re.fullmatch(r"\w[\w.-]*", user):
        raise Refusal("bad_setting", f"{quoted(user)} is not the name of one user.")
    click.echo(sshd_lines(user, settings.relay_socket), nl=False)
