"""`bertha play`."""

from pathlib import Path

import click

from bertha_tui.server.folders import default_data


@click.command("play")
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    envvar="BERTHA_DATA",
    help="Folder for saved games. Default: this platform's data folder.",
)
def command(data: Path | None) -> None:
    """Play in this terminal against bots. The game is saved after every move."""
    from bertha_tui.server.solo import play

    play(data or default_data())
