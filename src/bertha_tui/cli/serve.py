"""`bertha serve`."""

import os
import signal
from contextlib import suppress
from functools import partial

import click

from bertha_core.engine.refusal import Refusal
from bertha_tui.cli.options import setting_options
from bertha_tui.server.settings import TYPES, load

# The refusals that will be the same at the next try.
_LASTING = ("bad_setting", "bad_file", "bad_keys", "too_new", "host_key_changed", "games_lost")


@click.command(
    "serve",
    epilog="Every setting in docs/settings.md is a flag (--login-seconds), a variable "
    "(BERTHA_LOGIN_SECONDS) and a key of the file (login_seconds), and they win in that order.",
)
@setting_options(*TYPES)
def command(**flags: str | None) -> None:
    """Run the server that players reach with ssh."""
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Until there is a server to reload.
    # Slow to import, and --help needs none of it.
    from bertha_tui.server import serve, watchdog

    try:
        serve.run(load(flags), partial(load, flags), _say)
    except Refusal as refusal:
        watchdog.notify(f"STATUS={refusal.message}")
        if refusal.code not in _LASTING or not watchdog.is_under_systemd():
            raise
        click.echo(f"Error: {refusal.message}", err=True)
        raise SystemExit(os.EX_CONFIG) from None  # The unit does not restart on this.


def _say(text: str) -> None:
    with suppress(OSError):  # The output may be a file on the disk that is full.
        click.echo(text)
