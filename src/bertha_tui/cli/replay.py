"""`bertha replay`: step through a game record, or verify it."""

import os
import sys
from collections import deque

import click

from bertha_core.engine.moves import Play
from bertha_core.engine.phrasing import counted
from bertha_core.engine.shuffle import commitment
from bertha_core.protocol.sanitize import inert
from bertha_core.store.record import Record, write_record
from bertha_core.store.record_reader import read_record_file


@click.command("replay")
@click.argument("file")
@click.option("--verify", is_flag=True, help="Check every move and every shuffle; exit 0 or 1.")
def command(file: str, verify: bool) -> None:
    """Step through a game record with all hands open. With - as FILE, read standard input.

    \b
    Example:
      ssh -p 2222 play@host export GAME > game.txt
      bertha replay game.txt --verify
    """
    record = read_record_file(file)
    if verify:
        click.echo(_verdict(record))
    elif _has_terminal():
        from bertha_tui.server.solo import show_replay

        show_replay(record)
    else:
        click.echo(write_record(record), nl=False)


def _verdict(record: Record) -> str:
    (game,) = deque(record.games(), maxlen=1)
    moves = sum(isinstance(step, Play) for step in record.steps)
    deals = counted(game.deal.number, "deal")
    lines = [
        f"Game {record.game} of {record.date} is sound: {deals}, {moves} moves.",
        "Every move is legal, and every card follows from the secret and the cuts.",
        f"Won by {' and '.join(record.names[seat] for seat in game.winners)}.",
        "",
        "Check that the table showed this commitment before the start:",
        f"  {commitment(record.shuffler.secret)}",
    ]
    if record.shuffler.cuts:
        lines.append("Check that your cut is among these:")
        lines += [f"  {inert(cut)}" for cut in record.shuffler.cuts]
    else:
        lines.append("Nobody cut, so this shows only that the deck did not change after that.")
    return "\n".join(lines)


def _has_terminal() -> bool:
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if not sys.stdin.isatty():  # The record came down a pipe, so the keys need another way in.
        try:
            keyboard = os.open(os.ttyname(sys.stdout.fileno()), os.O_RDWR | os.O_NOCTTY)
        except OSError:
            return False
        os.dup2(keyboard, sys.stdin.fileno())
        os.close(keyboard)
    return True
