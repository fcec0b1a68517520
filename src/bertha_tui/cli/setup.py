"""`bertha setup`: a few questions, the changes that they call for, and a link that works."""

import os
import time
from pathlib import Path
from typing import cast, get_args

import click

from bertha_core.engine.refusal import Refusal
from bertha_tui.qr import qr_lines
from bertha_tui.server import admin_protocol
from bertha_tui.server.admin_protocol import AdminRequest
from bertha_tui.server.reach import check_link
from bertha_tui.server.setup.plan import Install, Reach, changes_for, reach_of

_WAYS = """Who should reach the game?
  house      Only people on this home's network.
  tailscale  Anyone you invite, through Tailscale, a free service that gives
             this machine a web address. Your router stays as it is.
  domain     Anyone you invite, at a web address that you own. Your router
             must pass ports 80 and 443 to this machine."""
# A new certificate takes a little while.
_TRIES, _SECONDS_BETWEEN = 8, 4


@click.command("setup")
@click.option("--name", help="Your name. You become an organiser.")
@click.option(
    "--reach",
    type=click.Choice(get_args(Reach), case_sensitive=False),
    help="Who should reach the game.",
)
@click.option("--domain", metavar="NAME", help="With --reach domain: such as cards.example.org.")
@click.option("--backups", metavar="DIR", help="A folder on another disk, for daily backups.")
@click.option(
    "--caddyfile",
    type=Path,
    default=Path("/etc/caddy/Caddyfile"),
    show_default=True,
    help="With --reach domain: the settings of Caddy, which serves https.",
)
@click.option("--user", "for_user", is_flag=True, help="Make a service of your own, even as root.")
@click.option("--yes", "-y", is_flag=True, help="Ask nothing: keep or default what is not given.")
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
def command(
    name: str | None,
    reach: str | None,
    domain: str | None,
    backups: str | None,
    caddyfile: Path,
    for_user: bool,
    yes: bool,
    dry_run: bool,
) -> None:
    """Set this machine up to host the family. Run it again to change an answer, or to upgrade."""

    def ask(question: str, usual: str, kind: click.Choice[str] | None = None) -> str:
        if yes:
            return usual
        return str(click.prompt(question, usual, type=kind, show_default=bool(usual))).strip()

    install = Install(for_user or os.geteuid() != 0)
    written, is_first = install.written(), not install.unit.exists()
    name = name or ask("Your name" if is_first else "Your name, or Enter to skip", "")
    if is_first and not name.strip():
        raise Refusal("setup", "Give your name, so that you can invite the others.")
    ways = click.Choice(get_args(Reach), case_sensitive=False)
    reach = reach or ("domain" if domain else ask(f"{_WAYS}\nWhich", reach_of(written), ways))
    if reach == "domain" and not domain:
        usual = written["public_url"] if reach_of(written) == "domain" else ""
        domain = ask("Your domain, such as cards.example.org", usual)
    if backups is None:
        question = "A folder for backups on another disk, such as /mnt/usb/bertha, or Enter"
        backups = ask(question, written.get("backups", ""))

    changes = changes_for(install, cast(Reach, reach), domain or "", backups, caddyfile)
    click.echo("\nSetup will:\n" + "\n".join(f"  - {change.words}" for change in changes))
    if dry_run:
        click.echo("Nothing has been changed. To go ahead, run this again without --dry-run.")
        return
    if not yes:
        click.confirm("Go ahead?", default=True, abort=True)
    for change in changes:
        try:
            change.make()
        except OSError as error:
            raise Refusal("setup", f"{change.words}\nThat failed: {error}") from None
    _finish(install, name)


def _finish(install: Install, name: str) -> None:
    settings = install.settings()
    status = admin_protocol.send(settings.data, AdminRequest("status")).rows[0]
    link = str(status["link"])
    click.echo(f"\nThe game is running. Trying {link} ...")
    doubt = _follow(link, str(status["run"]))
    click.echo("The page and its socket both work.")
    if doubt and settings.public_url:
        click.echo(f"{doubt} Try it once on a phone with Wi-Fi off.")
    if name:
        own = admin_protocol.send(settings.data, AdminRequest("invite", name, organiser=True))
        link = str(own.rows[0]["link"])
        click.echo("\n" + "\n".join(qr_lines(link, light_ink=True)))
        click.echo(f"This is your own link, {name}. Keep it to yourself:\n\n  {link}\n")
        click.echo("Open it, and invite the others from The family.")


def _follow(link: str, run_id: str) -> str | None:
    for _ in range(_TRIES - 1):
        try:
            return check_link(link, run_id)
        except Refusal as refusal:
            if refusal.code != "link_certificate":
                raise Refusal("setup", f"{refusal.message}\nThen run setup again.") from None
        time.sleep(_SECONDS_BETWEEN)
    return check_link(link, run_id)
