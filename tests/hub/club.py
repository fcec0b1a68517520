"""A real hub on a real database, with people at it and no network between."""

import asyncio
import threading
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

from bertha_core.bots.levels import choose
from bertha_core.hub.clock import SYSTEM_CLOCK
from bertha_core.hub.hub import open_hub
from bertha_core.hub.limits import Limits, Timing
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Message
from tests.support.clock import DAY

SHORT = {"contracts": [1]}


async def until(condition):
    async with asyncio.timeout(30):
        while not (result := condition()):
            await asyncio.sleep(0.002)
    return result


class Person:
    def __init__(self, club, name, key=None, address="192.0.2.1"):
        self.club, self.name, self.visitor = club, name, Visitor(address, key)
        self.token = self.session = None
        self.news = []

    async def connect(self, **hello):
        """Open a new connection, leaving any earlier one as it is."""
        self.session = self.club.hub.connect(self.visitor)
        self.club.sessions.append(self.session)
        self.hello = await self.do(ask.Hello(**{"name": self.name, "token": self.token} | hello))
        self.token = self.hello.token
        return self

    def drop(self):
        self.session.close()

    async def do(self, request):
        return await self.session.request(request)

    @property
    def view(self):
        return self.session.view()

    @property
    def seat(self):
        return self.view.you

    def heard(self, kind=Message):
        self.news += self.session.take_events()
        return [each for each in self.news if isinstance(each, kind)]

    def notices(self):
        return [notice.code for notice in self.heard()]

    def told(self):
        """The sentences of the notices that have come since this was last asked."""
        sentences = [notice.message for notice in self.heard()]
        self.news.clear()
        return sentences

    def next_request(self):
        view = self.view
        if view.phase == "scored":
            return None if view.chairs[view.you].ready else ask.Ready()
        return choose("normal", view.play, 0) if view.play.your_turn else None


class Club:
    def __init__(self, path, pool, clock=SYSTEM_CLOCK):
        self.path, self.pool, self.clock = path, pool, clock
        self.sessions, self.stack = [], AsyncExitStack()

    async def open(self, limits=None, **timing):
        """Start the hub, or start it again."""
        await self.close()
        limits = Limits(**{"requests_per_second": 100_000} | (limits or {}))
        timing = Timing(**{"save_uptime": DAY} | timing)  # Or a fortnight would be 20,000 saves.
        self.hub = await self.stack.enter_async_context(
            open_hub(self.path, limits, timing=timing, pool=self.pool, clock=self.clock)
        )
        return self

    async def close(self):
        await self.stack.aclose()
        while self.sessions:
            self.sessions.pop().close()

    async def quiet(self):
        """With a fake clock: wait until the hub has done all that it can without time passing."""
        await until(lambda: all(map(self.clock.holds, self.hub.tasks._running)))

    async def pass_time(self, seconds):
        """Move a fake clock on, letting the hub do each thing at its own moment."""
        end = self.clock.elapsed + seconds
        await self.quiet()
        while self.clock.elapsed < end:
            due = min([end, *(timer.due for timer in self.clock.timers)])
            self.clock.advance(max(due - self.clock.elapsed, 1e-6))
            await self.quiet()

    async def person(self, name, key=None, **more):
        return await Person(self, name, key, **more).connect()

    async def table(self, *names, start=True, **create):
        """People seated in this order, at a table of three unless said otherwise."""
        people = [await self.person(name) for name in names]
        create = {"seats": 3, "pace": 0, "rules": {"preset": "quick"}} | create
        code = (await people[0].do(ask.Create(**create))).table
        for person in people[1:]:
            await person.do(ask.Join(code))
        if start:
            await people[0].do(ask.Start())
        return people

    async def trio(self, **create):
        """Three people, in the order of their first turns."""
        people = await self.table("Ann", "Bob", "Cy", **create)
        first = people[0].view.play.turn
        return people[first:] + people[:first]

    async def watcher(self, name, of):
        person = await self.person(name)
        await person.do(ask.Watch(of.view.table))
        return person

    @asynccontextmanager
    async def slow_disk(self):
        """Whatever goes to the disk inside this block gets there only after it."""
        release = threading.Event()
        holding = asyncio.ensure_future(self.hub.journal._writer.run(release.wait))
        await asyncio.sleep(0)
        try:
            yield
        finally:
            release.set()
            await holding

    @contextmanager
    def read_only_disk(self):
        self.hub.journal._db.execute("PRAGMA query_only = ON")
        yield
        self.hub.journal._db.execute("PRAGMA query_only = OFF")


async def play(people, to=lambda view: view.phase == "over"):
    """Play everyone's part sensibly, until the first person's view meets the condition."""

    def wanted():
        return [(person, request) for person in people if (request := person.next_request())]

    while not to(people[0].view):
        if requests := wanted():
            await requests[0][0].do(requests[0][1])
        else:
            await until(lambda: to(people[0].view) or wanted())


def scored(view):
    return view.phase == "scored"


async def agree(motion, proposer, *others, seat=None):
    await proposer.do(ask.Propose(motion, seat))
    for person in others:
        await person.do(ask.Vote(True))
