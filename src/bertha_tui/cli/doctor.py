"""`bertha doctor`."""

import click

from bertha_tui.cli.options import setting_options
from bertha_tui.server.doctor import examine
from bertha_tui.server.settings import TYPES, load

_COLOURS = {"ok": "green", "note": "yellow", "FAULT": "red"}


@click.command("doctor")
@setting_options(*TYPES)
def command(**flags: str | None) -> None:
    """Check that this machine is ready to host, with the settings that `serve` would use."""
    findings = list(examine(load(flags)))
    for topic, verdict, text in findings:
        click.echo(f"{click.style(f'{verdict:<5}', fg=_COLOURS[verdict])}  {topic:<10}  {text}")
    if any(finding.verdict == "FAULT" for finding in findings):
        raise SystemExit(1)
