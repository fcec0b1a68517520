"""The commands that set a server up and run it: `serve`, `doctor` and `service`."""

import os
import re
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import click

from bertha_core.engine.refusal import Refusal, quoted
from bertha_tui.server import systemd
from bertha_tui.server.settings import TYPES, flag_for, load

_F = TypeVar("_F", bound=Callable[..., object])

# The rarer limits are left out of --help.
_HELP: dict[str, tuple[str | None, str]] = {
    "config": ("FILE", "The TOML file of settings."),
    "host": ("H", "Addresses to listen on. Default: all, IPv4 and IPv6."),
    "port": ("N", "Port to listen on. Default: 2222."),
    "data": ("DIR", "Folder for the games and players."),
    "hostkeys": ("DIR", "Folder for the host key."),
    "public_address": ("HOST[:PORT]", "The address to put in invitations."),
    "phrase": ("TEXT", "The join phrase. Default: one that the server makes up."),
    "authorized_keys": ("FILE", "Let in the keys in this file."),
    "open": (None, "Let in anyone who can reach the server."),
    "relay_user": ("USER", "Accept logins that sshd relays as this user."),
    "relay_socket": ("PATH", "The socket for those logins."),
    "backups": ("DIR", "Folder for the daily backups, or off. Default: backups/ in --data."),
    "web_port": ("N", "Port for playing in a browser, or off. Default: 8080."),
    "public_url": ("URL", "The address to put in invitations for browsers."),
    "trusted_proxy": ("ADDRESSES", "Web proxies that may say who their visitor is."),
    "ntfy_server": ("URL", "Send notices of turns through this ntfy server."),
    "smtp_url": ("URL", "Send notices of turns through this mail server."),
    "mail_from": ("ADDRESS", "The sender of that mail."),
    "max_sessions": ("N", "Most people connected at once. Default: 500."),
    "max_per_address": ("N", "Most from one address. Default: 100."),
}
# The refusals of a start that will be the same at the next try.
_LASTING = ("bad_setting", "bad_file", "bad_keys", "too_new", "host_key_changed", "games_lost")
_COLOURS = {"ok": "green", "note": "yellow", "FAULT": "red"}


def setting_options(*keys: str) -> Callable[[_F], _F]:
    """Add --config, and a flag for each key. Values stay text, for `load` to check."""

    def decorate(function: _F) -> _F:
        shown = [key for key in _HELP if key in keys or key == "config"]
        for key in reversed(shown + [key for key in keys if key not in _HELP]):
            metavar, text = _HELP.get(key, (None, None))
            option = click.option(flag_for(key), metavar=metavar, help=text, hidden=not text)
            if key == "open":
                option = click.option("--open", flag_value="true", default=None, help=text)
            function = option(function)
        return function

    return decorate


@click.command(
    "serve",
    epilog="Every setting in docs/reference/settings.md is a flag (--login-seconds), a variable "
    "(BERTHA_LOGIN_SECONDS) and a key of the file (login_seconds), and they win in that order.",
)
@setting_options(*TYPES)
def serve(**flags: str | None) -> None:
    """Run the server in this terminal."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Until there is a server to reload.
    # Slow to import, and --help needs none of it.
    from bertha_tui.server.serve import run

    try:
        run(load(flags), partial(load, flags), _say)
    except Refusal as refusal:
        if refusal.code == "disk_full":
            refusal = Refusal(refusal.code, f"{refusal.message} Make room, and start again.")
        systemd.notify(f"STATUS={refusal.message}")
        if refusal.code not in _LASTING or not systemd.is_under_systemd():
            raise refusal from None
        click.echo(f"Error: {refusal.message}", err=True)
        raise SystemExit(os.EX_CONFIG) from None  # The unit does not restart on this.


def _say(text: str) -> None:
    with suppress(OSError):  # The output may be a file on the disk that is full.
        click.echo(text)


@click.command("doctor")
@click.option("--mail-to", metavar="ADDRESS", help="Send the test mail here. Default: mail_from.")
@setting_options(*TYPES)
def doctor(mail_to: str | None, **flags: str | None) -> None:
    """Check that a relative would get through, with the settings that `serve` would use."""
    from bertha_tui.server.doctor import examine

    findings = list(examine(load(flags), mail_to))
    for topic, verdict, text in findings:
        click.echo(f"{click.style(f'{verdict:<5}', fg=_COLOURS[verdict])}  {topic:<10}  {text}")
    if any(finding.verdict == "FAULT" for finding in findings):
        raise SystemExit(1)


@click.command("service")
@click.option("--sshd", is_flag=True, help="Print the lines for sshd_config instead.")
@click.option("--user", "for_user", is_flag=True, help="Print a unit that runs as you.")
@setting_options("port", "web_port", "backups", "relay_user", "relay_socket")
def service(sshd: bool, for_user: bool, **flags: str | None) -> None:
    """Print a systemd unit for this install."""
    settings = load(flags)
    if not sshd:
        unit = systemd.user_unit(settings) if for_user else systemd.system_unit(settings)
        click.echo(unit, nl=False)
        for key in ("phrase", "authorized_keys"):
            if (origin := settings.sources.origins.get(key, "")).startswith("BERTHA_"):
                warning = f"Warning: the service will not see {origin}. Put it in its file."
                click.echo(warning, err=True)
        return
    user = settings.relay_user or "play"
    if not re.fullmatch(r"\w[\w.-]*", user):
        raise Refusal("bad_setting", f"{quoted(user)} is not the name of one user.")
    click.echo(systemd.sshd_lines(user, settings.relay_socket), nl=False)
