"""The web port of a running server. Only a server that has one imports aiohttp."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from bertha_core.hub.hub import Hub
from bertha_tui import web
from bertha_tui.server.settings import Settings
from bertha_tui.transport.connection import Connection


@asynccontextmanager
async def serving_web(
    settings: Settings, hub: Hub, host: str, serve: Callable[[Connection], None]
) -> AsyncIterator[str | None]:
    """Gives the page's address as people are told it, or None if there is no web port."""
    if settings.web_port is None:
        yield None
        return
    from bertha_tui.transport.http.guards import Guards
    from bertha_tui.transport.http.listener import listening
    from bertha_tui.transport.http.site import Site

    guards = Guards(settings.public_url, settings.trusted_networks)
    site = Site(
        Path(web.__file__).parent / "static", guards, hub.limits, serve, hub.journal.can_save
    )
    async with listening(settings.hosts, settings.web_port, site, guards, hub.limits) as port:
        name = f"[{host}]" if ":" in host else host
        yield settings.public_url or (f"http://{name}" if port == 80 else f"http://{name}:{port}")
