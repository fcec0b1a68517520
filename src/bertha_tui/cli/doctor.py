"""`bertha doctor`."""

import click

from bertha_tui.cli.options import setting_options
from bertha_tui.server.doctor import examine
from bertha_tui.server.settings import TYPES, load


@click.command("doctor")
@setting_options(*TYPES)
def command(**flags: str | None) -> None:
    """Check that this machine is ready to host, with the settings that `serve` would use."""
    settings = load(flags)
    findings = list(examine(settings, settings.sources.file))
    for topic, ok, text in findings:
        verdict = click.style("ok   ", fg="green") if ok else click.style("FAULT", fg="red")
        click.echo(f"{verdict}  {topic:<10}  {text}")
    if not all(finding.ok for finding in findings):
        raise SystemExit(1)
