"""`bertha admin`."""

from pathlib import Path

import click
import msgspec
from rich.cells import cell_len

from bertha_core.engine.refusal import Refusal
from bertha_tui.cli.options import setting_options
from bertha_tui.server import admin_protocol, backup
from bertha_tui.server.admin_protocol import Order, Verb
from bertha_tui.server.settings import Settings, load

_FILE = click.argument("file", type=click.Path(path_type=Path))
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
_ADDRESS = click.option("--address", is_flag=True, help="NAME is a network address.")


def _words(name: str) -> click.Argument:
    """So that a name with a space in it needs no quotes."""
    return click.Argument([name], nargs=-1, required=True)


@click.group("admin")
@setting_options("data", "hostkeys")
@click.pass_context
def command(ctx: click.Context, /, **flags: str | None) -> None:
    """Look after a running server. No command shows a hand."""
    ctx.obj = load(flags)


def _add_listing(verb: Verb, text: str) -> None:
    @command.command(verb, help=text)
    @_JSON
    @click.pass_obj
    def show(settings: Settings, as_json: bool) -> None:
        answer = admin_protocol.send(settings.data, Order(verb))
        rows = answer.rows
        if as_json:
            click.echo(msgspec.json.encode(rows[0] if verb == "status" else rows).decode())
        elif verb == "status":
            _print_columns([[key, str(value)] for key, value in rows[0].items()])
        elif rows:
            heading = [key.upper() for key in rows[0]]
            _print_columns([heading, *([str(value) for value in row.values()] for row in rows)])
        else:
            click.echo(answer.message)


def _add_action(verb: Verb, subject: str, text: str, *, by_address: bool = False) -> None:
    @click.pass_obj
    def act(settings: Settings, /, address: bool = False, **given: tuple[str, ...]) -> None:
        click.echo(
            admin_protocol.send(
                settings.data, Order(verb, " ".join(given[subject]), address)
            ).message
        )

    callback = _ADDRESS(act) if by_address else act
    command.command(verb, help=text, params=[_words(subject)])(callback)


_add_listing("status", "Say how the server is doing.")
_add_listing("who", "List who is connected.")
_add_listing("tables", "List the unfinished tables.")
_add_listing("bans", "List the banned players and addresses.")
_add_action("kick", "name", "Disconnect a player. They keep their seat.", by_address=True)
_add_action("ban", "name", "Disconnect a player and keep them out.", by_address=True)
_add_action("unban", "name", "Let a banned player back.", by_address=True)
_add_action("close", "table", "Close a table, and delete its unfinished game.")
_add_action("announce", "text", "Show a line to everyone who is connected.")
_add_action("new-code", "name", "Give a locked-out player a new personal code.")


@command.command(params=[_words("name")])
@click.confirmation_option(prompt="Delete this player's keys, seats and results for good?")
@click.pass_obj
def forget(settings: Settings, name: tuple[str, ...]) -> None:
    """Delete a player's data."""
    click.echo(admin_protocol.send(settings.data, Order("forget", " ".join(name))).message)


@command.command("backup")
@_FILE
@click.pass_obj
def back_up(settings: Settings, file: Path) -> None:
    """Save the games and the host key, running or not."""
    try:
        archive = admin_protocol.send(settings.data, Order("backup")).archive
    except Refusal as refusal:
        if refusal.code != "not_running":
            raise
        archive = backup.packed_at_rest(settings.data, settings.hostkeys)
    backup.save(archive, file)
    click.echo(f"Saved the games and the host key in {file}. Keep it private.")


@command.command()
@_FILE
@click.option("--replace", is_flag=True, help="Set aside the games and the key that are there.")
@click.pass_obj
def restore(settings: Settings, file: Path, replace: bool) -> None:
    """Put a backup in place. Stop the server first."""
    for path in backup.restore(file, settings.data, settings.hostkeys, replace=replace):
        click.echo(f"Set aside: {path}")
    click.echo(f"Restored the games to {settings.data} and the host key to {settings.hostkeys}.")


def _print_columns(rows: list[list[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell + " " * (n - cell_len(cell)) for cell, n in zip(row, widths, strict=True))
        click.echo("  ".join(cells).rstrip())
