"""The `bertha` command. Each subcommand is imported only when it is run."""

import io
import sys
from pkgutil import resolve_name

import click

from bertha_core.engine.refusal import Refusal

# Each command's place and summary, so that `bertha --help` imports none of them.
_SECTIONS = {
    "Commands": {
        "setup": ("setup:command", "Set this machine up to host the family, step by step."),
        "serve": ("hosting:serve", "Run the server in this terminal."),
        "play": ("play:command", "Play in this terminal against bots."),
    },
    "For the host": {
        "admin": ("admin:command", "Look after a running server."),
        "doctor": ("hosting:doctor", "Check that a relative would get through."),
        "service": ("hosting:service", "Print a systemd unit for this install."),
        "relay": ("relay:command", "Pass a login from the machine's own sshd to the game."),
    },
    "For game records": {
        "replay": ("replay:command", "Step through a game record, or verify it."),
        "analyse": ("analyse:command", "Judge each player's accuracy and luck in a game record."),
    },
    "For bot writers": {
        "solve": ("solve:command", "Find the best lay for a hand."),
        "arena": ("arena:command", "Play bots against each other and print their win rates."),
    },
}
_COMMANDS = {name: each for section in _SECTIONS.values() for name, each in section.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = resolve_name(f"{__name__}.{_COMMANDS[cmd_name][0]}")
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, summary) for name, (_, summary) in commands.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="big-bertha")
def main() -> None:
    """Big Bertha, a family contract rummy from Nova Scotia, played in a browser or over SSH."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name or a suit sign that the console lacks must not stop a report.
        sys.stdout.reconfigure(errors="replace")
