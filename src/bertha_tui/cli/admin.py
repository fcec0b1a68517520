"""`bertha admin`."""

import signal
import sys
import threading
from functools import partial
from pathlib import Path

import click
import msgspec
from rich.cells import cell_len

from bertha_core.engine.refusal import Refusal
from bertha_tui.cli.hosting import setting_options
from bertha_tui.server import admin_protocol, folders, last_start
from bertha_tui.server.admin_protocol import AdminReply, AdminRequest, AdminRow, Verb
from bertha_tui.server.settings import Settings, as_served, load

# What only some commands need is imported in them, because a container's health check runs this
# module twice a minute.

_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
_ADDRESS = click.option("--address", is_flag=True, help="NAME is a network address.")


def _words(name: str, *, required: bool = True) -> click.Argument:
    """So that a name with a space in it needs no quotes."""
    return click.Argument([name], nargs=-1, required=required)


@click.group("admin")
@setting_options("data", "hostkeys", "backups")
@click.pass_context
def command(ctx: click.Context, /, **flags: str | None) -> None:
    """Look after the server. No command shows a hand."""
    ctx.obj = load(flags)
    if threading.current_thread() is threading.main_thread():
        _exit_tidily_on_signals(ctx)


def _exit_tidily_on_signals(ctx: click.Context) -> None:
    """As after Ctrl+C, so that no scratch copy of the games is left behind."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # Under nohup, SIGHUP stays ignored.
            signal.signal(number, lambda received, _: sys.exit(128 + received))
            ctx.call_on_close(partial(signal.signal, number, signal.SIG_DFL))


def _ask(settings: Settings, request: AdminRequest) -> AdminReply:
    try:
        return admin_protocol.send(settings.data, request)
    except Refusal as refusal:
        if refusal.code != "not_running":
            raise
        from bertha_tui.server import admin_commands
        from bertha_tui.server.backup import history

        if request.verb in admin_commands.WHILE_STOPPED:
            return admin_commands.answer_while_stopped(settings, request)
        if request.verb == "status" and (latest := history.latest_for(settings)):
            age = history.age_in_words(latest)
            raise Refusal(refusal.code, f"{refusal.message} Last backup: {age}.") from None
        raise


def _fingerprint(words: tuple[str, ...]) -> str:
    from bertha_tui.server import key_list

    return key_list.one_key(" ".join(words))


def _add_listing(verb: Verb, text: str) -> None:
    @command.command(verb, help=text)
    @_JSON
    @click.pass_obj
    def show(settings: Settings, as_json: bool) -> None:
        reply = _ask(settings, AdminRequest(verb))
        rows = reply.rows
        if as_json:
            click.echo(msgspec.json.encode(rows[0] if verb == "status" else rows).decode())
        elif verb == "status":
            _print_columns([[key, str(value)] for key, value in rows[0].items()])
        else:
            if verb == "settings" or not rows:
                click.echo(reply.message)
            if rows:
                _print_columns([[key.upper() for key in rows[0]], *map(_cells, rows)])


def _add_action(verb: Verb, subject: str, text: str, *, by_address: bool = False) -> None:
    @click.pass_obj
    def act(settings: Settings, /, address: bool = False, **given: tuple[str, ...]) -> None:
        click.echo(_ask(settings, AdminRequest(verb, " ".join(given[subject]), address)).message)

    callback = _ADDRESS(act) if by_address else act
    command.command(verb, help=text, params=[_words(subject)])(callback)


_add_listing("status", "Say how the server is doing.")
_add_listing("settings", "List the settings in force, and where each came from.")
_add_listing("who", "List who is connected.")
_add_listing("tables", "List the unfinished tables.")
_add_listing("players", "List every player: last seen, games and devices.")
_add_listing("bans", "List the banned players and addresses.")
_add_listing("refused", "List the latest keys that the key list refused.")
_add_action("kick", "name", "Disconnect a player. They keep their seat.", by_address=True)
_add_action("ban", "name", "Disconnect a player and keep them out.", by_address=True)
_add_action("unban", "name", "Let a banned player back.", by_address=True)
_add_action("close", "table", "Close a table, and delete its unfinished game.")
_add_action("announce", "text", "Show a line to everyone who is connected.")
_add_action("new-code", "name", "Replace a player's own link and code, and end what they let in.")


@command.command()
@click.pass_obj
def health(settings: Settings) -> None:
    """Fail unless the server is running and can save a move."""
    click.echo(admin_protocol.send(settings.data, AdminRequest("health")).message)


@command.command(params=[_words("name")])
@click.option("--organiser/--no-organiser", default=None, help="Let them look after the others.")
@_JSON
@click.pass_obj
def invite(
    settings: Settings, name: tuple[str, ...], organiser: bool | None, as_json: bool
) -> None:
    """Print a player's own link and ssh command. A new name makes the player."""
    reply = _ask(settings, AdminRequest("invite", " ".join(name), organiser=organiser))
    click.echo(msgspec.json.encode(reply.rows[0]).decode() if as_json else reply.message)


@command.command(params=[_words("name", required=False)])
@click.option("--new", is_flag=True, help="An invitation for someone new, in place of NAME.")
@click.pass_obj
def link(settings: Settings, name: tuple[str, ...], new: bool) -> None:
    """Print a link that lets one device in once, or an invitation."""
    if new == bool(" ".join(name)):
        raise click.UsageError("Give a player's name, or --new.")
    click.echo(_ask(settings, AdminRequest("link", " ".join(name))).message)


@command.command()
@click.argument("name")
@click.argument("new_name")
@click.pass_obj
def rename(settings: Settings, name: str, new_name: str) -> None:
    """Change a player's name. Quote a name that has a space."""
    click.echo(_ask(settings, AdminRequest("rename", name, value=new_name)).message)


@command.command("add-key", params=[click.Argument(["name"]), _words("key")])
@click.pass_obj
def add_key(settings: Settings, name: str, key: tuple[str, ...]) -> None:
    """Let a key log in as a player. KEY is a fingerprint, a line or a file."""
    request = AdminRequest("add-key", name, value=_fingerprint(key))
    click.echo(_ask(settings, request).message)


@command.command("remove-key", params=[click.Argument(["name"]), _words("key")])
@click.pass_obj
def remove_key(settings: Settings, name: str, key: tuple[str, ...]) -> None:
    """Take a key, or a browser, from a player."""
    device = key[0] if key[0].startswith("browser-") else _fingerprint(key)
    click.echo(_ask(settings, AdminRequest("remove-key", name, value=device)).message)


@command.command(params=[_words("key")])
@click.pass_obj
def admit(settings: Settings, key: tuple[str, ...]) -> None:
    """Add a refused key to the key list, by its fingerprint in the log."""
    from bertha_tui.server import key_list

    fingerprint = _fingerprint(key)
    if not (path := as_served(settings).authorized_keys):
        raise Refusal("no_key_list", "This server has no key list, so it refuses no key.")
    if key_list.append(path, fingerprint):
        click.echo(f"Added {fingerprint} to {path}. Ask them to connect again.")
    else:
        click.echo(f"{fingerprint} is in {path} already.")


@command.command(params=[_words("name")])
@click.confirmation_option(prompt="Delete this player's keys, seats and results for good?")
@click.pass_obj
def forget(settings: Settings, name: tuple[str, ...]) -> None:
    """Delete a player's data."""
    click.echo(_ask(settings, AdminRequest("forget", " ".join(name))).message)


@command.command("backup")
@click.argument("typed", metavar="FILE", type=click.Path(allow_dash=True, readable=False))
@click.pass_obj
def back_up(settings: Settings, typed: str) -> None:
    """Save everything in one zip file, running or not. - is standard output."""
    from bertha_tui.server.backup import archive, history, making

    file = Path(typed)
    if typed.endswith("/"):
        raise making.folder_refusal(file)
    gather: making.Gather = partial(making.gather, settings)
    if rescued := _rescued(settings):
        gather = partial(archive.unpack, rescued, name=rescued)
    to_output = str(file) in ("-", "/dev/stdout")
    if not to_output:
        backup = making.save(gather, file)
        history.note_by_hand(settings.data, file)
    elif sys.stdout.isatty():
        raise Refusal("backup", "A backup is not text. Send it to a file or a pipe.")
    else:
        backup = making.stream(gather, sys.stdout.buffer)
    if backup.key_list is None and "authorized_keys" in (backup.settings or {}):
        click.echo("Warning: the key list cannot be read, so the backup lacks it.", err=True)
    where = "standard output" if to_output else file
    message = f"Saved the games, the host key and the settings in {where}. Keep it private."
    click.echo(message, err=to_output)


def _rescued(settings: Settings) -> Path | None:
    """What a running server has saved of a database that was deleted from under it."""
    try:
        file = admin_protocol.send(settings.data, AdminRequest("rescue")).message
    except Refusal:
        return None
    return Path(file) if file else None


@command.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True, readable=False))
@click.option("--replace", is_flag=True, help="Set aside the games and the key that are there.")
@click.pass_obj
def restore(settings: Settings, file: Path, replace: bool) -> None:
    """Put a backup in place: its zip file, a folder, or - for standard input."""
    from bertha_tui.server.backup import restoring

    source = sys.stdin.buffer if str(file) == "-" else file
    click.echo("\n".join(restoring.restore(source, settings, replace=replace)))


@command.command("accept-host-key")
@click.confirmation_option(prompt="With another key, every player's client will warn. Go on?")
@click.pass_obj
def accept_host_key(settings: Settings) -> None:
    """Serve from now on with the key in hostkeys, or a new one if it has none."""
    from bertha_tui.server import data_folder, host_keys
    from bertha_tui.server.backup import history
    from bertha_tui.server.backup.making import failing_as

    has_run = last_start.read(settings.data) or (settings.data / folders.DATABASE).exists()
    if not (has_run or (settings.backups and history.automatic(settings.backups))):
        raise Refusal("no_games", f"No server has run on {settings.data}. Give the right --data.")
    with failing_as("Cannot change the host key"), data_folder.held(settings.data):
        click.echo(f"Tell the players the new fingerprint: {host_keys.accept(settings)}")


def _cells(row: AdminRow) -> list[str]:
    cells = []
    for value in row.values():
        text = ", ".join(value) if isinstance(value, list) else value
        cells.append("-" if text in (None, "") else str(text))
    return cells


def _print_columns(rows: list[list[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell + " " * (n - cell_len(cell)) for cell, n in zip(row, widths, strict=True))
        click.echo("  ".join(cells).rstrip())
