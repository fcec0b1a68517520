"""Whatever people do at a table, in any order, nobody is in a wrong seat and play can go on."""

import asyncio
import os
from collections import Counter
from itertools import count
from random import Random

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask
from tests.hub.club import Club, Person
from tests.support.clock import FakeClock
from tests.support.luck import seed_the_hub
from tests.support.stored import stored_table

EXAMPLES = int(os.environ.get("BERTHA_EVENINGS", "30"))
MOTIONS = ["seat", "seat", "adjourn", "finish"]


def any_request(luck):
    seat = luck.randrange(4)
    return luck.choice(
        [
            *(ask.Start(), ask.AddBot(), ask.Remove(seat), ask.Configure(luck.choice([3, 5]))),
            *(ask.Away(), ask.StepOut(), ask.StandIn(seat), ask.StandIn(seat), ask.Leave()),
            *(ask.Ready(), ask.Resume(), ask.Vote(False)),
        ]
    )


class Evening:
    """One table and five people, with a tally of who has the right to which seat."""

    def __init__(self, club, done):
        self.club, self.done = club, done
        self.people = [Person(club, f"P{n}", "SHA256:key" if n == 1 else None) for n in range(5)]
        self.ever, self.owners, self.seq = {}, {}, 0

    async def begin(self, start):
        await self.club.open(unload=0)
        for person in self.people:
            await person.connect()
        self.organiser = await self.club.person("Mum")
        await self.club.hub.admin_players.invite("Mum", organiser=True)
        create = ask.Create(seats=4, pace=0, rules={"contracts": [1, 2]})
        self.code = (await self.people[0].do(create)).table
        for n, person in enumerate(self.people):
            await person.do((ask.Join if n < 3 else ask.Watch)(self.code))
        if start:
            await self.people[0].do(ask.Start())

    async def attempt(self, person, request):
        await self.send(person, request)
        await self.club.quiet()

    async def send(self, person, request):
        seat = person.view and person.seat
        try:
            await person.do(request)
        except Refusal as refusal:
            assert refusal.code not in ("fault", "storage", "damaged")
            return
        self.done[type(request).__name__] += 1
        if isinstance(request, ask.Leave):
            self.owners.pop(seat, None)

    async def vote(self, proposer, motion, voters):
        await self.attempt(proposer, motion)
        for person in voters:
            await self.attempt(person, ask.Vote(True))

    async def lose_a_code(self, loser):
        """They come from a device that nobody knows, and the organiser says that it is them."""
        loser.drop()
        await self.organiser.connect()
        loser.session = self.club.hub.connect(Visitor("192.0.2.1"))
        self.club.sessions.append(loser.session)
        await self.club.pass_time(120)
        await loser.do(ask.Claim(loser.name))
        await self.organiser.do(ask.Vouch(self.club.hub.claims.oldest().number, True))
        assert (await loser.do(ask.Hello())).name == loser.name
        await self.club.quiet()
        self.done["let back in"] += 1

    async def come_back(self, person):
        await person.connect()
        await self.club.quiet()
        for request in (ask.Join(self.code), ask.Watch(self.code)):
            if not person.view:
                await self.attempt(person, request)

    async def restart(self, returning):
        await self.club.open(unload=0)
        for person in returning:
            await self.come_back(person)

    async def drop_during(self, person, request, dropper):
        asking = asyncio.create_task(self.send(person, request))
        for _ in range(3):  # Far enough for the request to be on its way to the disk.
            await asyncio.sleep(0)
        dropper.drop()
        await asking

    async def move(self, moves):
        for _ in range(moves):
            await self.bots_done()
            for person in self.seated():
                if person.view.play and (request := person.next_request()):
                    await self.attempt(person, request)
                    break

    def seated(self):
        return [person for person in self.people if person.view and person.seat is not None]

    def hosts(self):
        """Whoever runs the table, while it has not started."""
        return [
            each for each in self.seated() if not each.view.play and each.seat == each.view.host
        ]

    async def bots_done(self):
        """A bot whose turn it is must move with no help, while any player is connected."""

        def bots_turn(view):
            if not (view.play and view.play.in_play) or view.adjourned:
                return False
            return view.chairs[view.play.turn].bot or view.chairs[view.play.turn].stand_in

        await self.club.quiet()
        assert not any(bots_turn(person.view) for person in self.seated())

    async def check(self):
        await self.bots_done()
        for table in self.club.hub.tables:
            async with table.lock:
                if not table.closed and table.state.stage != "over":
                    stored = await stored_table(self.club.hub.journal, self.code)
                    assert stored == (table.state, table.game)
        seats = [person.seat for person in self.seated()]
        assert len(seats) == len(set(seats))
        for person in self.people:
            if view := person.view:
                assert view.seq >= self.seq
                self.seq = view.seq
                if view.play:
                    self.check_seat(person, view)

    def check_seat(self, person, view):
        (table,) = self.club.hub.tables
        if view.you is None:
            assert view.play.hand == () and person not in self.owners.values()
            return
        assert self.ever.setdefault(person, view.you) == view.you
        assert view.play.hand == table.game.deal.hands[view.you]
        assert view.names[view.you] == person.name
        assert self.owners.setdefault(view.you, person) is person

    async def finish(self):
        """Those who are there, or else the first one back, can always get to a winner."""
        for person in self.people:
            if not self.seated():
                await self.come_back(person)
        if not (people := self.seated()):
            assert not await self.club.hub.journal.open_tables()
            return
        first = people[0]
        if first.view.phase == "waiting":
            if first.view.chairs[first.view.host].just_dropped:
                await self.club.pass_time(121)  # Until then they are still the host.
            for person in people:
                await self.attempt(person, ask.Start())
        await first.do(ask.Resume())
        for person in people:
            person.session.touch()
        while first.view.phase != "over":
            before = first.view.seq
            for seat, chair in enumerate(first.view.chairs):
                if chair.away and not chair.stand_in:
                    await self.attempt(first, ask.StandIn(seat))
            await self.move(1)
            assert first.view.seq > before
        self.done["played to a winner"] += 1


@pytest.mark.timeout(60 + 5 * EXAMPLES)
def test_no_order_of_events_sticks_a_table_or_mixes_up_seats(tmp_path, pool, monkeypatch, caplog):
    numbers, done = count(), Counter()

    class Machine(RuleBasedStateMachine):
        """Hypothesis picks what happens. Who does it, and to which seat, follows from the seed."""

        @initialize(seed=st.integers(0, 2**32), start=st.sampled_from([True, False, True]))
        def begin(self, seed, start):
            seed_the_hub(monkeypatch, seed)
            self.luck, self.runner = Random(seed), asyncio.Runner()
            self.run = self.runner.run
            self.evening = Evening(
                Club(tmp_path / f"{next(numbers)}.sqlite3", pool, FakeClock()), done
            )
            self.people = self.evening.people
            self.run(self.evening.begin(start))

        def someone(self):
            return self.luck.choice([each for each in self.people if each.view] or self.people)

        @rule()
        def ask_for_things(self):
            for _ in range(3):
                self.run(self.evening.attempt(self.someone(), any_request(self.luck)))
                self.run(self.evening.check())

        @precondition(lambda self: self.evening.hosts())
        @rule()
        def run_the_waiting_room(self):
            for request in (ask.AddBot(), ask.Remove(self.luck.randrange(1, 4))):
                for host in self.evening.hosts():
                    self.run(self.evening.attempt(host, request))

        @rule()
        def vote(self):
            motion = ask.Propose(self.luck.choice(MOTIONS), self.luck.randrange(4))
            self.run(self.evening.vote(self.someone(), motion, self.luck.sample(self.people, 4)))

        @rule()
        def lose_a_code(self):
            self.run(self.evening.lose_a_code(self.someone()))

        @rule()
        def time_passes(self):
            self.run(self.evening.club.pass_time(self.luck.choice([1, 60, 121])))

        @rule()
        def drop(self):
            self.someone().drop()

        @rule()
        def drop_during_a_request(self):
            request = any_request(self.luck)
            self.run(self.evening.drop_during(self.someone(), request, self.someone()))

        @rule()
        def come_back(self):
            for person in self.luck.sample(self.people, 2):
                self.run(self.evening.come_back(person))

        @rule()
        def restart(self):
            self.run(self.evening.restart(self.luck.sample(self.people, self.luck.randint(1, 5))))

        @rule()
        def play(self):
            self.run(self.evening.move(self.luck.randint(1, 8)))

        @invariant()
        def everyone_is_in_their_own_seat(self):
            self.run(self.evening.check())

        def teardown(self):
            if hasattr(self, "runner"):
                with self.runner:
                    try:
                        self.run(self.evening.finish())
                    finally:
                        self.run(self.evening.club.close())

    # No shrinking: it takes minutes, and leaving out a step changes who does all the later ones.
    how = settings(max_examples=EXAMPLES, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=how)
    assert "fault in" not in caplog.text
    reached = {"Leave", "StandIn", "Remove", "Vote", "Ready", "let back in", "played to a winner"}
    assert reached <= done.keys()
