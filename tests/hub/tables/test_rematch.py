import pytest

from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import SHORT, play


@pytest.fixture
async def people(club):
    """Three people who have just finished a game."""
    people = await club.table("Ann", "Bob", "Cy", rules=SHORT)
    await play(people)
    return people


def held(person):
    return [chair.held_for for chair in person.view.chairs]


async def test_each_seat_is_held_through_a_drop_and_a_restart(club, people):
    ann, bob, cy = people
    cy.drop()
    code = (await bob.do(ask.Rematch())).table
    assert (bob.view.names, held(bob)) == (("", "Bob", ""), ["Ann", None, "Cy"])
    for person, request in ((await club.person("Di"), ask.Join(code)), (bob, ask.AddBot())):
        with refused("table_full"):
            await person.do(request)
    await ann.do(ask.Rematch())
    assert ann.view.phase == "waiting"

    await club.open()
    await cy.connect()
    assert cy.told() == [f"Bob asked for a rematch, and kept a seat for you at table {code}."]
    assert [(each.table, each.held) for each in (await cy.do(ask.Tables())).yours] == [(code, True)]
    await cy.do(ask.Join(code))
    assert (cy.view.names, cy.view.play.deal) == (("Ann", "Bob", "Cy"), 1)


@pytest.mark.parametrize("answer", [ask.Decline(), ask.Leave()], ids=repr)
@pytest.mark.parametrize("early", [False, True])
async def test_declining_or_leaving_frees_the_seat(people, answer, early):
    ann, bob, _ = people
    if early:
        await bob.do(answer)
    await ann.do(ask.Rematch())
    if not early:
        await bob.do(answer)
    assert held(ann) == [None, None, "Cy"]
    await ann.do(ask.AddBot())


async def test_a_seat_can_be_declined_from_the_lobby(people):
    ann, bob, _ = people
    await bob.do(ask.StepOut())
    code = (await ann.do(ask.Rematch())).table
    await bob.do(ask.Decline(code))
    assert ann.told() == ["Bob is not playing the rematch."]
    with refused("no_seat_held"):
        await bob.do(ask.Decline(code))


async def test_start_gives_held_seats_to_bots_and_their_people_are_told_only_that(people):
    ann, bob, _ = people
    bob.drop()
    code = (await ann.do(ask.Rematch())).table
    await ann.do(ask.Start())
    assert [chair.bot for chair in ann.view.chairs] == [False, True, True]
    assert (await bob.connect()).told() == [f"The rematch at table {code} went on without you."]
    assert (await bob.do(ask.Tables())).yours == ()


async def test_a_held_seat_counts_towards_no_limit(club):
    await club.open({"tables_per_player": 1})
    ann, bob = await club.table("Ann", "Bob", rules=SHORT)
    await play([ann, bob])
    await ann.do(ask.Rematch())
    await bob.do(ask.Create())
    assert [each.held for each in (await bob.do(ask.Tables())).yours] == [False, True]
