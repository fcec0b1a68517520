"""Builds the hub from its parts, and starts and stops it. It knows nothing of SSH or screens."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from itertools import count
from pathlib import Path

from bertha_core.hub.admin import Admin
from bertha_core.hub.admin_players import PlayersAdmin
from bertha_core.hub.archive.archive import Archive
from bertha_core.hub.claims import Claims
from bertha_core.hub.clock import SYSTEM_CLOCK, Clock, Uptime
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.lobby import Lobby
from bertha_core.hub.members import Members
from bertha_core.hub.missed import MissedMessages
from bertha_core.hub.notices.contact import Contacts
from bertha_core.hub.notices.delivery import Delivery
from bertha_core.hub.notices.notices import Notices
from bertha_core.hub.pads.pads import Pads
from bertha_core.hub.players.account import Accounts
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.family import Family
from bertha_core.hub.players.online import Online
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.players.visitor import Visitor
from bertha_core.hub.rate import Allowance, Bucket, Pacer
from bertha_core.hub.rulebooks import Rulebooks
from bertha_core.hub.session import Session
from bertha_core.hub.tables.directory import Directory
from bertha_core.hub.tables.presence import Shared
from bertha_core.hub.tables.runner import TableRunner
from bertha_core.hub.tables.table import Table
from bertha_core.hub.tasks import Tasks
from bertha_core.hub.worker import Worker
from bertha_core.store.journal import Journal
from bertha_core.store.players import holidays
from bertha_core.store.saved import Player

# Each start of the server numbers its changes from a new multiple of this, so `seq` only rises.
_SEQ_PER_START = 10**9


class Hub:
    """All the parts, wired together. Each is handed only the parts below it that it needs."""

    def __init__(
        self,
        journal: Journal,
        players: list[Player],
        limits: Limits,
        family: Family,
        timing: Timing,
        pool: Worker | None = None,
        clock: Clock = SYSTEM_CLOCK,
        *,
        running: bool = True,
    ) -> None:
        self.journal, self.limits, self.clock, self.running = journal, limits, clock, running
        self.tasks = tasks = Tasks()
        uptime = Uptime(clock, journal.uptime)

        # Apart, so that a hint never queues behind a review or a table of thinking bots.
        self.coach = pool or Worker()
        self.reviews = pool or Worker()
        self.bots = pool or Worker()

        self.online = online = Online(clock)
        self.roster = roster = Roster(
            journal, players, limits.name_length, online.player_changed, clock
        )
        self.auth = auth = Auth(journal, roster, family, limits, timing, clock)
        self.missed = missed = MissedMessages(journal, roster, online, tasks)

        seq = count((journal.starts - 1) * _SEQ_PER_START + 1)
        self.shared = Shared(
            journal, roster, limits, timing, clock, uptime, online, missed, Rulebooks(journal), seq
        )
        self.directory = directory = Directory(self.shared, self._run_table)
        self.pads = pads = Pads(self.shared)
        self.lobby = Lobby(self.shared, directory, pads, auth)
        too_many = "You have asked several times. Give the table a moment."
        self.seat_requests = Allowance(5, 150, too_many, clock)

        # A new full screen is the costliest thing to ask for, and comes with a new share of CPU.
        self.new_screens = Pacer(2, 8, Bucket(3, 0.5, clock), clock)
        self.accounts = accounts = Accounts(
            journal, roster, auth, online, tasks, clock, directory.step_out
        )
        self.members = Members(journal, roster, auth, online, missed, accounts, directory, pads)
        self.claims = Claims(roster, auth, online, missed, clock)
        self.archive = Archive(journal, roster, auth, directory, self.reviews, tasks)

        delivery = partial(Delivery, journal, roster, online, missed, directory.is_watching, clock)
        self.notices = Notices(journal, roster, tasks, clock, delivery)
        self.contacts = Contacts(self.notices, roster, clock)
        directory.observers.append(self.notices)

        self.admin = Admin(journal, roster, auth, online, directory, limits, clock)
        self.admin_players = PlayersAdmin(journal, roster, auth, accounts, self.members)

    def connect(self, visitor: Visitor) -> Session:
        """A new connection's session. The caller closes it."""
        return Session(
            visitor,
            self.shared,
            self.auth,
            self.lobby,
            self.directory,
            self.pads,
            self.accounts,
            self.members,
            self.claims,
            self.contacts,
            self.archive,
            self.coach,
            self.seat_requests,
            self.tasks,
        )

    @property
    def tables(self) -> list[Table]:
        """The tables that are in memory."""
        return self.directory.loaded

    async def find(self, code: str) -> Table | None:
        return await self.directory.find(code)

    @property
    def stopping(self) -> bool:
        return self.online.stopping

    def say_goodbye(self) -> None:
        """Tell every connection that the server is stopping, and refuse further requests."""
        self.online.say_goodbye()

    async def _restore(self) -> None:
        self.auth.bans = await self.journal.bans()
        self.shared.holidays.update(await self.journal.run(holidays))
        await self.shared.rulebooks.load()
        await self.pads.load()
        if self.running:
            await self.directory.wake_those_due()
            self.tasks.start(self.directory.wake_each_in_time())
            self.tasks.start(self.directory.keep_uptime())

    async def _wind_up(self) -> None:
        await self.tasks.stop()
        await self.missed.remove_told()
        if self.running:
            await self.directory.save_uptime()

    def _run_table(self, table: Table) -> None:
        if self.running:
            self.tasks.start(TableRunner(table, self.bots).run())


@asynccontextmanager
async def open_hub(
    path: Path,
    limits: Limits = Limits(),
    family: Family = Family(),
    timing: Timing = Timing(),
    pool: Worker | None = None,
    clock: Clock = SYSTEM_CLOCK,
    *,
    running: bool = True,
) -> AsyncIterator[Hub]:
    """A hub, with every table as the journal at this path left it.

    A `pool` serves bots, coach and reviews in place of the hub's own. The caller closes it.
    Unless it is `running`, no table does anything by itself.
    """
    journal = Journal(path)
    try:
        hub = Hub(
            journal, await journal.players(), limits, family, timing, pool, clock, running=running
        )
        try:
            await hub._restore()
            yield hub
        finally:
            await hub._wind_up()
            for own in {hub.coach, hub.reviews, hub.bots}:
                if own is not pool:
                    own.close()
    finally:
        journal.close()
