"""The settings as click options. Values stay text, so that one place checks all three sources."""

from collections.abc import Callable
from typing import TypeVar

import click

_F = TypeVar("_F", bound=Callable[..., object])

_HELP = {
    "config": ("FILE", "The TOML file of settings."),
    "host": ("H", "Addresses to listen on. Default: all, IPv4 and IPv6."),
    "port": ("N", "Port to listen on. Default: 2222."),
    "data": ("DIR", "Folder for the games and players."),
    "hostkeys": ("DIR", "Folder for the host key."),
    "public_address": ("HOST[:PORT]", "The address to put in invitations."),
    "phrase": ("TEXT", "Family only: ask newcomers for this phrase."),
    "authorized_keys": ("FILE", "Family only: let in the keys in this file."),
    "relay_user": ("USER", "Accept logins that sshd relays as this user."),
    "relay_socket": ("PATH", "The socket for those logins."),
    "backups": ("DIR", "Folder for the daily backups, or off. Default: backups/ in --data."),
    "web_port": ("N", "Port for playing in a browser. Default: none."),
    "public_url": ("URL", "The address to put in invitations for browsers."),
    "trusted_proxy": ("ADDRESSES", "Web proxies that may say who their visitor is."),
    "ntfy_server": ("URL", "Send notices of turns through this ntfy server."),
    "smtp_url": ("URL", "Send notices of turns through this mail server."),
    "mail_from": ("ADDRESS", "The sender of that mail."),
    "max_sessions": ("N", "Most people connected at once. Default: 500."),
    "max_per_address": ("N", "Most from one address. Default: 100."),
}


def setting_options(*keys: str) -> Callable[[_F], _F]:
    """A flag for each key, and --config. The rarer limits are left out of --help."""

    def decorate(function: _F) -> _F:
        shown = [key for key in _HELP if key in keys or key == "config"]
        for key in reversed(shown + [key for key in keys if key not in _HELP]):
            metavar, text = _HELP.get(key, (None, None))
            flag = "--" + key.replace("_", "-")
            function = click.option(flag, metavar=metavar, help=text, hidden=not text)(function)
        return function

    return decorate
