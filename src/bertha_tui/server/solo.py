"""The same hub and the same app, in this terminal, with no network."""

import asyncio
import getpass
import logging
import tempfile
from contextlib import closing
from pathlib import Path

from bertha_core.hub.hub import open_hub
from bertha_core.store.record import Record
from bertha_tui.app.run import run_replay
from bertha_tui.server.dispatch import receive
from bertha_tui.transport.local import local_connection

DATABASE = "solo.sqlite3"


def play(data: Path) -> None:
    async def run() -> None:
        async with open_hub(data / DATABASE) as hub:
            # The log would be written over the table.
            logging.getLogger("bertha").addHandler(
                logging.FileHandler(data / "solo.log", delay=True)
            )
            with local_connection(getpass.getuser(), hub.limits) as connection:
                await receive(hub, None, connection)

    asyncio.run(run())


def show_replay(record: Record) -> None:
    async def run(scratch: Path) -> None:
        async with open_hub(scratch / DATABASE) as hub:
            with (
                local_connection("", hub.limits) as connection,
                closing(hub.connect(connection.login.visitor)) as session,
            ):
                await run_replay(session, connection, record)

    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(run(Path(scratch)))
