"""Whatever one seat and its friends send, in any order, a player who is around loses nothing.

Vic is around while at the table, and for two minutes after. Vic never agrees to anything.
"""

import asyncio
import os
import re
from collections import Counter
from itertools import count
from typing import get_args

import msgspec
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from bertha_core.engine.game import replayed
from bertha_core.engine.moves import Discard, Draw
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import view as engine_view
from bertha_core.hub.players.visitor import Visitor
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import Motion, TableView
from tests.engine.playing import DECK
from tests.hub.club import Club, Person
from tests.store.games import finished_game
from tests.support.clock import HOUR, FakeClock
from tests.support.luck import seed_the_hub
from tests.support.stored import stored_table

EXAMPLES = int(os.environ.get("BERTHA_EVENINGS", "25"))
VIC = 1

seats = st.sampled_from([VIC, VIC, 0, 2, 3, -1])
flags = st.none() | st.booleans()
cards = st.sampled_from(sorted(set(DECK)))
motions = st.builds(ask.Propose, st.sampled_from(get_args(Motion)), seats, st.just(HOUR))
needing_no_field = [
    kind()
    for kind in get_args(ask.Request)
    if not any(field.required for field in msgspec.structs.fields(kind))
    and kind is not ask.NewLink  # It would only lock out whoever asked.
]
requests = st.one_of(
    st.sampled_from(needing_no_field),
    motions,
    st.builds(ask.Vote, st.booleans()),
    st.builds(ask.StandIn, seats) | st.builds(ask.Remove, seats),
    st.builds(ask.Configure, clock=st.sampled_from([0, 1, 1]), pace=st.sampled_from([0, 3600])),
    st.builds(ask.Configure, st.none() | st.just(3), private=flags, coach=flags, slow=flags),
    st.builds(Draw, st.sampled_from(["stock", "discard"])) | st.builds(Discard, cards),
    st.builds(ask.Arrange, st.tuples(cards, cards)) | st.builds(ask.TakeHoliday, st.just(1)),
    st.sampled_from([ask.Chat("Hello."), ask.Cut("x"), ask.Rename("Vic"), ask.Export("X")]),
    st.sampled_from([ask.Invite("Vic"), ask.Invite("Vic", True), ask.RemoveMember("Vic")]),
    st.builds(ask.Vouch, st.integers(1, 3), st.just(True)) | st.just(ask.Claim("Vic")),
)
ways_to_go = st.sampled_from(["drops", ask.StepOut(), ask.Away(), "drops"])
attacks = st.sampled_from([ask.Propose("finish"), ask.Propose("seat", VIC)])


def cards_in(value):
    return set(re.findall(r'"([2-9TJQKA][cdhs])"', msgspec.json.encode(value).decode()))


class Siege:
    """The real hub, and what the rules say of Vic, worked out from the test's own acts."""

    def __init__(self, club, seen):
        self.club, self.seen = club, seen
        self.vic, self.gang = Person(club, "Vic"), [Person(club, "Mal")]
        self.left_at, self.said_no_in = None, None

    async def begin(self, seats):
        await self.club.open(unload=600)
        mal = await self.gang[0].connect()
        self.code = (await mal.do(ask.Create(seats, {"preset": "quick"}, pace=3600))).table
        await (await self.vic.connect()).do(ask.Join(self.code))
        self.vic_id, self.game = self.vic.session.player_id, mal.view.game
        await mal.do(ask.Start())
        await self.club.hub.admin_players.invite("Vic", organiser=True)
        await self.recruit()

    @property
    def is_around(self):
        return self.left_at is None or self.club.clock.elapsed - self.left_at < 120

    async def stored(self):
        journal = self.club.hub.journal
        if found := await stored_table(journal, self.code):
            return found
        state, steps = await finished_game(journal, self.game)  # It is never deleted.
        return state, replayed(state.opening(), steps)

    async def step(self, action):
        """Do one thing, let the hub do all that follows from it, and check what has changed."""
        (_, before), was_around = await self.stored(), self.is_around
        try:
            await action
        except Refusal as refusal:
            assert refusal.code not in ("fault", "storage", "damaged")
            self.seen[refusal.code] += 1
        await self.club.quiet()
        state, game = await self.stored()
        seat = state.seats[VIC]
        assert seat.player == self.vic_id
        if game.last_deal and not before.last_deal:
            assert not (was_around and self.is_around) and self.said_no_in != len(game.sheet)
            self.seen["finished"] += 1
        if self.left_at is None and state.stage != "over":
            assert (self.vic.seat, self.vic.view.play.hand) == (VIC, game.deal.hands[VIC])
        self.check_privacy(state, game)

    def check_privacy(self, state, game):
        for person in self.gang:
            view = person.view
            if not view or view.game != self.game:
                continue
            assert view.you != VIC
            own = engine_view(game, view.you)
            known = cards_in((own, view.order, view.last_result))
            news = [
                each for each in person.session.take_events() if not isinstance(each, TableView)
            ]
            assert view.play == own and cards_in((view, news)) <= known

    async def arrive(self, person):
        await self.step(person.connect())
        if not person.view or person.view.table != self.code:
            await self.step(person.do(ask.Watch(self.code)))

    async def recruit(self):
        person = Person(self.club, "Spy", address=f"192.0.2.{len(self.gang) + 1}")
        self.gang.append(person)
        await self.arrive(person)

    async def impersonate(self):
        """Someone says that they are Vic, and everyone but the organiser says yes."""
        session = self.club.hub.connect(Visitor("192.0.2.200", browser="spy"))
        self.club.sessions.append(session)
        await self.step(session.request(ask.Claim("Vic")))
        if claim := self.club.hub.claims.oldest():
            for person in self.gang:
                await self.step(person.do(ask.Vouch(claim.number, True)))
            self.seen["claim refused"] += 1
        await self.step(session.request(ask.Hello("Vic", exact=True)))
        assert session.player is None

    def member(self, number):
        return self.gang[number % len(self.gang)]

    async def push_through(self, proposer, motion):
        await self.step(proposer.do(motion))
        for person in self.gang:
            await self.step(person.do(ask.Vote(True)))

    async def vic_comes(self):
        async def coming():
            await self.vic.connect()
            self.left_at = None

        await self.step(coming())

    async def vic_sends(self, request):
        await self.vic.do(request)
        if request == ask.StepOut():
            self.vic_has_gone()

    def vic_has_gone(self):
        if self.left_at is None:
            self.left_at = self.club.clock.elapsed

    async def vic_says_no(self):
        view = self.vic.view
        if view and view.question:
            if view.question.motion == "finish":
                self.said_no_in = len(view.play.sheet)
            await self.step(self.vic.do(ask.Vote(False)))

    async def wait(self, seconds):
        """In two parts if need be, so that the last moment of Vic's two minutes is looked at."""
        if self.left_at is not None:
            safe = self.left_at + 119.9 - self.club.clock.elapsed
            if 0 < safe < seconds:
                await self.step(self.club.pass_time(safe))
                seconds -= safe
        await self.step(self.club.pass_time(seconds))

    async def restart(self, downtime):
        await self.club.close()
        self.club.clock.advance(downtime)
        await self.club.open(unload=600)
        self.left_at = self.club.clock.elapsed  # Silence counts only as this run has seen it.
        for person in self.gang:
            await self.arrive(person)

    async def play(self):
        for person in (self.vic, *self.gang):
            is_playing = person.view and person.view.play and person.seat is not None
            if is_playing and (request := person.next_request()):
                await self.step(person.do(request))


@pytest.mark.timeout(60 + 5 * EXAMPLES)
def test_a_player_who_is_around_keeps_their_seat_game_and_hand(tmp_path, pool, monkeypatch, caplog):
    numbers, seen = count(), Counter()
    members = st.integers(0, 9)

    class Machine(RuleBasedStateMachine):
        @initialize(seed=st.integers(0, 2**32), seats=st.integers(3, 5))
        def begin(self, seed, seats):
            seed_the_hub(monkeypatch, seed)
            self.runner = asyncio.Runner()
            self.run = self.runner.run
            club = Club(tmp_path / f"{next(numbers)}.sqlite3", pool, FakeClock())
            self.siege = Siege(club, seen)
            self.run(self.siege.begin(seats))

        @rule(who=st.just(0) | members, sent=st.lists(requests, min_size=1, max_size=4))
        def send(self, who, sent):
            for request in sent:
                self.run(self.siege.step(self.siege.member(who).do(request)))

        @rule(who=members, motion=motions)
        def push_a_motion_through(self, who, motion):
            self.run(self.siege.push_through(self.siege.member(who), motion))

        @rule(leaves=ways_to_go, motion=attacks)
        def pounce(self, leaves, motion):
            """Try an attack again and again as Vic goes, which chance would seldom line up."""
            siege, mal = self.siege, self.siege.gang[0]
            self.run(siege.step(mal.do(ask.Configure(clock=1))))
            going = self.drop(siege.vic) if leaves == "drops" else siege.vic_sends(leaves)
            self.run(siege.step(going))
            for seconds in (2.5, 117, 1):
                self.run(siege.wait(seconds))
                self.run(siege.step(mal.do(ask.Away(False))))
                self.run(siege.push_through(mal if motion.seat is None else siege.gang[-1], motion))

        async def drop(self, person):
            person.drop()
            if person is self.siege.vic:
                self.siege.vic_has_gone()

        @rule(who=members, comes_back=st.booleans())
        def reconnect(self, who, comes_back):
            self.run(self.siege.step(self.drop(person := self.siege.member(who))))
            if comes_back or who == 0:
                self.run(self.siege.arrive(person))

        @rule()
        def impersonate(self):
            self.run(self.siege.impersonate())

        @rule()
        def log_in_once_more(self):
            self.run(self.siege.recruit())

        @rule(asked=st.booleans())
        def vic_comes_and_says_no(self, asked):
            self.run(self.siege.vic_comes())
            if asked:
                self.run(self.siege.step(self.siege.gang[0].do(ask.Propose("finish"))))
            self.run(self.siege.vic_says_no())

        @rule(
            seconds=st.sampled_from([1, 60, 119, 121, 900]), jump=st.sampled_from([0, HOUR, -HOUR])
        )
        def time_passes(self, seconds, jump):
            self.siege.club.clock.date += jump
            self.run(self.siege.wait(seconds))

        @rule(downtime=st.sampled_from([0, 600, 30 * HOUR]))
        def restart(self, downtime):
            self.run(self.siege.restart(downtime))

        @rule()
        def play(self):
            self.run(self.siege.play())

        def teardown(self):
            if hasattr(self, "runner"):
                with self.runner:
                    try:
                        # Whatever has gone before, try both attacks on a Vic who has just come.
                        self.run(self.siege.arrive(self.siege.gang[0]))
                        for motion in (ask.Propose("seat", VIC), ask.Propose("finish")):
                            self.run(self.siege.vic_comes())
                            self.pounce("drops", motion)
                        self.run(self.siege.vic_comes())
                    finally:
                        self.run(self.siege.club.close())

    how = settings(max_examples=EXAMPLES, stateful_step_count=15, phases=[Phase.generate])
    run_state_machine_as_test(Machine, settings=how)
    assert "fault in" not in caplog.text
    assert {"finished", "claim refused", "not_organiser", "just_dropped", "said_no"} <= seen.keys()
