"""A whole game over days, as the notices see it and as its players live it."""

from collections import Counter
from itertools import count
from random import Random

from bertha_core.engine.moves import Discard, Draw, Play
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import Person
from tests.store.games import finished_game, stand_in_steps
from tests.support.clock import DAY, HOUR


class Listener:
    """An observer that notes each call once, from inside the table's own transaction."""

    def __init__(self):
        self.stored, self.latest = {}, None

    def writes(self, calls):
        return [lambda db: self.stored.update({(c.player, c.key): c for c in calls.reasons})]

    def changed(self, calls):
        self.latest = calls

    def reaches(self, player):
        return True


async def test_a_whole_game_in_which_no_two_people_are_ever_connected_together(club):
    luck, listener = Random(1), Listener()
    club.hub.directory.observers.append(listener)
    people, code, ids = [Person(club, name) for name in ("Ann", "Bob", "Cy")], None, []
    for person in people:
        await person.connect()
        ids.append(person.session.player_id)
        if code:
            await person.do(ask.Join(code))
        else:
            create = ask.Create(4, {"preset": "quick"}, pace=3600, clock=DAY, slow=True)
            code, game = (await person.do(create)).table, person.view.game
            await person.do(ask.AddBot())
        person.drop()
        await club.pass_time(2 * HOUR)

    told, own_turns, restarts = Counter(), 0, 0
    for visit in count():
        assert visit < 500 and not club.hub.online.visits
        if not await club.hub.journal.open_tables():
            break
        person = await luck.choice(people).connect()
        while person.view.play.your_turn:
            await person.do(request := person.next_request())
            own_turns += isinstance(request, Discard)
            await club.quiet()
        told.update((person.name, code) for code in person.notices())
        person.news.clear()
        person.drop()
        await club.pass_time(luck.choice([1, 3, 8, 20]) * HOUR)
        assert len(club.hub.tables) <= 1
        if luck.random() < 0.25:
            await club.pass_time(10)
            assert club.hub.tables == []
            await club.close()
            club.clock.advance(luck.choice([1, 3 * DAY]))
            (await club.open()).hub.directory.observers.append(listener)
            restarts += 1

    state, steps = await finished_game(club.hub.journal, game)
    by_bot = await stand_in_steps(club.hub.journal, game)
    turns = {
        number: state.humans[step.seat].player
        for number, step in enumerate(steps)
        if isinstance(step, Play) and isinstance(step.move, Discard) and step.seat in state.humans
    }
    missed = len(by_bot & turns.keys())
    assert (own_turns + missed, min(own_turns, missed, restarts) > 3) == (len(turns), True)

    called = Counter((call.player, call.kind) for call in listener.stored.values())
    assert missed <= sum(called[who, "reminder"] for who in ids) <= len(turns)
    deals = 1 + sum(not isinstance(step, Play) for step in steps)
    for person, who in zip(people, ids, strict=True):
        assert called[who, "turn"] == list(turns.values()).count(who)
        assert called[who, "started"] == called[who, "ended"] == 1
        told.update((person.name, code) for code in (await person.connect()).notices())
        assert told[person.name, "deal_ended"] == deals - 1
        assert (await person.do(ask.History())).history.played == 1
    assert sum(told[person.name, "ended"] for person in people) in (2, 3)


async def test_a_live_table_calls_only_someone_who_has_dropped(club):
    club.hub.directory.observers.append(listener := Listener())
    first, second, _ = await club.trio()
    assert listener.latest.reasons == ()
    first.drop()
    (turn,) = listener.latest.reasons
    assert (turn.player, turn.kind, turn.attention) == (first.session.player_id, "turn", "absent")
    await second.do(ask.Nudge())
    assert [call.kind for call in listener.latest.reasons] == ["turn", "nudge"]


async def test_someone_away_from_a_slow_table_is_nudged_once_a_turn_and_not_on_holiday(club):
    people = await club.table("Ann", "Bob", "Cy", start=False, slow=True)
    first = people.pop(people[0].view.play.turn)
    club.hub.directory.observers.append(Listener())
    await first.do(ask.StepOut())
    await first.do(ask.TakeHoliday(1))
    with refused("nobody_to_nudge"):
        await people[0].do(ask.Nudge())
    await club.pass_time(DAY)
    await people[0].do(ask.Nudge())
    await club.pass_time(HOUR)
    with refused("rate_limited", "They have been nudged once in this turn already."):
        await people[1].do(ask.Nudge())


async def test_what_an_observer_writes_stands_or_falls_with_the_move(club):
    people = await club.table("Ann", "Bob", "Cy", start=False, slow=True)
    first = people[people[0].view.play.turn]
    club.hub.directory.observers.append(listener := Listener())

    def fail(db):
        raise Refusal("storage", "The outbox is broken.")

    listener.writes = lambda calls: [fail]
    with refused("storage"):
        await first.do(Draw("stock"))
    await club.open()
    assert (await first.connect()).view.phase == "draw"
