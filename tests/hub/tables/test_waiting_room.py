import asyncio

import pytest

from bertha_core.engine.moves import Draw
from bertha_core.engine.rules import PRESETS, Rules
from bertha_core.engine.shuffle import commitment
from bertha_core.protocol import codes
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import InLobby
from bertha_core.protocol.views import TableView
from bertha_core.store.record_reader import read_record
from tests.engine.playing import refused
from tests.hub.club import SHORT, play
from tests.support.clock import HOUR


async def test_the_creator_seats_bots_changes_rules_removes_and_starts(club):
    ann, bob = await club.table("Ann", "Bob", seats=5, start=False)
    await ann.do(ask.AddBot("expert"))
    await ann.do(ask.AddBot("easy"))
    await ann.do(ask.Remove(2))
    await ann.do(ask.Configure(seats=4, rules={"preset": "mother", "ace_low": False}))
    assert bob.view.names == ("Ann", "Bob", "", "Mabou")
    assert bob.view.rules == Rules(first_turn_out=False, ace_low=False)
    await ann.do(ask.Remove(1))
    assert (bob.view, bob.notices()) == (None, ["removed"])
    await ann.do(ask.Start())
    assert [chair.level for chair in ann.view.chairs] == [None, "normal", "normal", "easy"]


async def test_a_removed_player_cannot_sit_straight_down_again(club):
    ann, bob = await club.table("Ann", "Bob", start=False)
    await ann.do(ask.Remove(1))
    with refused("removed"):
        await bob.do(ask.Join(ann.view.table))
    assert ann.view.names == ("Ann", "", "")


async def test_a_removal_wears_off(club):
    ann, bob = await club.table("Ann", "Bob", start=False)
    await ann.do(ask.Remove(1))
    await club.pass_time(120)
    await bob.do(ask.Join(ann.view.table))
    assert bob.seat == 1


@pytest.mark.parametrize(
    "power", [ask.Start(), ask.AddBot(), ask.Remove(0), ask.Configure(coach=False)], ids=repr
)
async def test_nobody_else_has_those_powers(club, power):
    ann, bob = await club.table("Ann", "Bob", start=False)
    before = ann.view
    with refused("not_creator", "Only Ann, who runs this table, can do that."):
        await bob.do(power)
    assert ann.view == before


@pytest.mark.parametrize(
    "change",
    [ask.Start(), ask.AddBot(), ask.Remove(1), ask.Cut("x"), ask.Configure(rules={})],
    ids=repr,
)
async def test_the_start_fixes_seats_rules_and_cuts(club, change):
    ann, *_ = await club.table("Ann", "Bob", "Cy")
    with refused("already_started"):
        await ann.do(change)


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        (ask.Remove(0), "own_seat"),
        (ask.Remove(-1), "no_such_seat"),
        (ask.AddBot(), "table_full"),
        (ask.Configure(seats=3), "bad_seats"),
        (ask.Configure(rules={"contracts": [3, 1]}), "bad_rules"),
        (ask.Configure(rules={"buying": True}), "bad_rules"),
        (ask.Configure(pace=float("nan")), "bad_request"),
        (ask.Configure(clock=1.5), "bad_request"),
        (ask.Create(pace=-1), "bad_request"),
        (ask.Create(seats=10**12), "bad_seats"),
        (ask.AddBot("genius"), "bad_request"),
        (ask.Cut("\x1b"), "empty"),
        (Draw("stock"), "not_started"),
        (ask.Ready(), "not_started"),
        (ask.Propose("finish"), "not_playing"),
    ],
    ids=str,
)
async def test_refusals_change_nothing(club, request_, code):
    ann, *_ = await club.table("Ann", "Bob", "Cy", "Di", seats=4, start=False)
    before = ann.view
    with refused(code):
        await ann.do(request_)
    assert ann.view == before


async def test_the_creators_powers_are_lent_while_away_and_passed_on_by_leaving(club):
    ann, bob, cy = await club.table("Ann", "Bob", "Cy", start=False)
    await ann.do(ask.Away())
    await club.pass_time(119)
    assert cy.view.host == 0
    await club.pass_time(1)
    assert cy.view.host == 1
    ann.drop()
    await club.pass_time(119)
    with refused("not_creator"):
        await bob.do(ask.Remove(0))
    cy.heard()
    await club.pass_time(1)
    assert cy.heard(TableView)[-1].host == 1
    await ann.connect()
    assert cy.view.host == 0
    await ann.do(ask.Leave())
    await ann.do(ask.Join(cy.view.table))
    assert (ann.seat, cy.view.host) == (0, 1)
    await bob.do(ask.Start())


async def test_two_people_cannot_both_take_the_last_seat(club):
    ann, _ = await club.table("Ann", "Bob", start=False)
    rivals = [await club.person(name) for name in ("Cy", "Di")]
    joins = (rival.do(ask.Join(ann.view.table)) for rival in rivals)
    _, loser = await asyncio.gather(*joins, return_exceptions=True)
    assert (ann.view.names[2], loser.code) == ("Cy", "table_full")


async def test_a_private_table_is_unlisted_and_its_code_is_forgiving(club):
    visitor = await club.person("Di")
    await visitor.do(ask.Follow(frozenset({"lobby"})))
    visitor.session.take_events()
    (ann,) = await club.table("Ann", private=True, start=False)
    (bob,) = await club.table("Bob", start=False)
    assert visitor.heard(InLobby) == [InLobby()]
    assert [each.table for each in (await visitor.do(ask.Tables())).tables] == [bob.view.table]
    code = ann.view.table
    assert codes.is_table_code(code) and not set(code) & set("0O1IL2Z5S8B")
    await visitor.do(ask.Join(f" {code[:3].lower()}-{code[3:]} "))
    assert [each.table for each in (await visitor.do(ask.Tables())).yours] == [code]


async def test_the_commitment_comes_first_and_every_cut_reaches_the_record(club):
    ann, bob = await club.table("Ann", "Bob", rules=SHORT, start=False)
    promised = bob.view.commitment
    await bob.do(ask.Cut("second"))
    await ann.do(ask.Cut("first"))
    assert [chair.has_cut for chair in ann.view.chairs] == [True, True, False]
    assert "second" not in repr(ann.view)
    await ann.do(ask.Start())
    await play([ann, bob])
    shuffler = (read_record((await ann.do(ask.Export(ann.view.game))).record)).shuffler
    assert (commitment(shuffler.secret), shuffler.cuts) == (promised, ("first", "second"))


async def test_the_last_rules_a_player_started_are_remembered(club):
    ann, bob = await club.table("Ann", "Bob", rules={"preset": "cape-breton"})
    await club.open()
    assert (await ann.connect()).session.player.last_rules == PRESETS["cape-breton"]
    assert (await bob.connect()).session.player.last_rules is None


async def test_a_table_that_never_started_is_cleared_once_nobody_is_at_it(club):
    (bob,) = await club.table("Bob", start=False)
    (ann,) = await club.table("Ann", start=False)
    code = ann.view.table
    ann.drop()
    await club.pass_time(2 * HOUR)
    assert (await ann.connect()).hello.table is None
    assert ann.told() == [f"The game at table {code} never started, so the table was cleared away."]
    with refused("no_such_table", f'There is no table "{code}" here.'):
        await ann.do(ask.Join(code))
    assert bob.view.phase == "waiting"


async def test_one_player_holds_only_so_many_seats(club):
    await club.open({"tables_per_player": 2})
    (ann,), (bob,) = [await club.table(name, start=False) for name in ("Ann", "Bob")]
    await ann.do(ask.Create())
    for request in (ask.Create(), ask.Join(bob.view.table)):
        with refused("too_many_tables"):
            await ann.do(request)
    await ann.do(ask.Leave())
    await ann.do(ask.Join(bob.view.table))
