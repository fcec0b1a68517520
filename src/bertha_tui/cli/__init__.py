"""The `bertha` command. Each subcommand is the `command` of the module that bears its name."""

from importlib import import_module

import click

from bertha_core.engine.refusal import Refusal

# Named here so that `bertha --help` imports none of them, and each command only its own.
_COMMANDS = {
    "serve": "Run the server that players reach with ssh.",
    "play": "Play in this terminal against bots.",
    "solve": "Find the best lay for a hand.",
    "arena": "Play bots against each other and print their win rates.",
    "replay": "Step through a game record, or verify it.",
    "analyse": "Judge each player's accuracy and luck in a game record.",
    "admin": "Look after a running server.",
    "doctor": "Check that this machine is ready to host.",
    "service": "Print a systemd unit for this install.",
    "relay": "Pass a login from the machine's own sshd to the game.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(refusal.message) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="big-bertha")
def main() -> None:
    """Big Bertha, a family contract rummy from Nova Scotia, played over SSH."""
