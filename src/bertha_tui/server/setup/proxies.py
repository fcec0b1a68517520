"""Putting Caddy or Tailscale Funnel in front of the page, without touching any other site."""

import json
import os
import re
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bertha_core.engine.refusal import Refusal
from bertha_tui.server.setup.changes import Change, need, run

_BEGINS, _ENDS = "# Big Bertha: `bertha setup` rewrites from here", "# Big Bertha: to here"
_OWN_BLOCK = re.compile(rf"\n?{re.escape(_BEGINS)}\n.*?{re.escape(_ENDS)}\n?", re.DOTALL)
_FUNNEL_PORTS = (443, 8443, 10000)


def through_caddy(url: str, web_port: int, caddyfile: Path) -> list[Change]:
    need("caddy", "On Debian or a Raspberry Pi: sudo apt install caddy")
    parts = urlsplit(url)
    site = parts.netloc if parts.scheme == "https" else f"http://{parts.netloc}"
    block = f"{site} {{\n\treverse_proxy 127.0.0.1:{web_port}\n}}\n"
    old = caddyfile.read_text() if caddyfile.exists() else ""
    others = _OWN_BLOCK.sub("", old)
    if (new := f"{others}\n{_BEGINS}\n{block}{_ENDS}\n") == old or f"{_BEGINS}\n{block}" in old:
        return []
    if re.search(rf"(?im)^[^#\n]*(?<![\w.-]){re.escape(parts.netloc)}(?![\w.-]).*{{\s*$", others):
        raise Refusal(
            "setup",
            f"{caddyfile} has a site at {parts.netloc} already, and setup leaves it alone. "
            "Give the game a name of its own, such as cards.example.org.",
        )
    if not os.access(caddyfile.parent, os.W_OK):
        raise Refusal("setup", f"Only root can change {caddyfile}. Run this with sudo.")
    return [Change(f"Add {site} to {caddyfile}, and reload Caddy.", partial(_load, caddyfile, new))]


def without_caddy(caddyfile: Path) -> list[Change]:
    old = caddyfile.read_text() if os.access(caddyfile, os.W_OK) else ""
    if (new := _OWN_BLOCK.sub("", old)) == old:
        return []
    return [Change(f"Take the game out of {caddyfile}.", partial(_load, caddyfile, new))]


def _load(caddyfile: Path, text: str) -> None:
    """If Caddy will not take it, as when an imported file has that site, the old one goes back."""
    old = caddyfile.read_text() if caddyfile.exists() else ""
    caddyfile.write_text(text)
    try:
        advice = f"{caddyfile} is as it was. If Caddy is not running: sudo systemctl start caddy"
        run("caddy", "reload", "--adapter", "caddyfile", "--config", caddyfile, advice=advice)
    except Refusal:
        caddyfile.write_text(old)
        raise


def through_funnel(web_port: int) -> tuple[str, list[Change]]:
    """The public address, on the first of Funnel's ports that no other site has."""
    need("tailscale", "See https://tailscale.com/download/linux, then run: sudo tailscale up")
    advice = "Sign this machine in with: sudo tailscale up"
    status = json.loads(run("tailscale", "status", "--json", advice=advice))
    if status.get("BackendState") != "Running":
        raise Refusal("setup", f"Tailscale is not connected. {advice}")
    name, served = status["Self"]["DNSName"].rstrip("."), _served()
    free = [port for port in _FUNNEL_PORTS if str(port) not in (served.get("TCP") or {})]
    if not (ports := _own_ports(served, web_port) + free):
        raise Refusal("setup", "Other sites have all three of Funnel's ports: 443, 8443 and 10000.")
    url = f"https://{name}" if ports[0] == 443 else f"https://{name}:{ports[0]}"
    command = "tailscale", "funnel", "--bg", f"--https={ports[0]}", f"http://127.0.0.1:{web_port}"
    advice = "Without sudo, first run: sudo tailscale set --operator=$USER"
    turn_on = partial(run, *command, advice=advice, is_shown=True)
    return url, [Change(f"Have Tailscale Funnel pass {url} to the game.", turn_on)]


def without_funnel(web_port: int) -> list[Change]:
    return [
        Change(
            f"Turn Tailscale Funnel off on port {port}.",
            partial(run, "tailscale", "funnel", f"--https={port}", "off"),
        )
        for port in _own_ports(_served(), web_port)
    ]


def _served() -> dict[str, Any]:
    return json.loads(run("tailscale", "funnel", "status", "--json") or "{}") or {}


def _own_ports(served: dict[str, Any], web_port: int) -> list[int]:
    """Those that lead to the game and to nothing else."""
    own = {"/": {"Proxy": f"http://127.0.0.1:{web_port}"}}
    sites = (served.get("Web") or {}).items()
    return [int(name.rpartition(":")[2]) for name, site in sites if site.get("Handlers") == own]
