from bertha_core.hub.session import Session
from bertha_tui.arrival import Arrival
from bertha_tui.terminal.connection import Connection
from bertha_tui.venue import Venue


async def run_app(
    session: Session, connection: Connection, venue: Venue | None, came: Arrival
) -> None:
    raise NotImplementedError
