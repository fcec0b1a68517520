"""A finished table is there for good, with its rematch."""

from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Said
from tests.hub.club import SHORT, play


async def ended(club):
    people = await club.table("Ann", "Bob", "Cy", rules=SHORT)
    await play(people)
    return people[0].view.table, *people


async def test_its_results_its_chat_and_its_rematch_outlast_a_restart(club):
    code, ann, bob, cy = await ended(club)
    await ann.do(ask.Chat("Good game!"))
    await cy.do(ask.Decline())
    again = (await ann.do(ask.Rematch())).table
    await club.open()
    await bob.connect()
    await bob.do(ask.Join(code))
    assert bob.view.rematch and bob.view.play.winners
    assert [chair.name for chair in bob.view.chairs if chair.declined] == [cy.name]
    assert [line.text for line in (await bob.do(ask.GetChats())).chats] == ["Good game!"]
    assert (await bob.do(ask.Rematch())).table == again


async def test_the_rematchs_room_and_the_results_hear_each_other_but_no_watcher_does(club):
    _, ann, bob, _ = await ended(club)
    watcher = await club.watcher("Di", ann)
    await ann.do(ask.Rematch())
    await ann.do(ask.Chat("Coming?"))
    assert [each.text for each in bob.heard(Said)] == ["Coming?"]
    assert watcher.heard(Said) == [] and (await watcher.do(ask.GetChats())).chats == ()
    await bob.do(ask.Chat("Tea first"))
    assert [each.text for each in ann.heard(Said)] == ["Coming?", "Tea first"]


async def test_a_forgotten_player_loses_their_name_at_once(club):
    _, ann, bob, _ = await ended(club)
    seat = bob.seat
    await club.hub.members.forget(club.hub.roster.by_name(bob.name))
    assert ann.view.names[seat] == "Former player"
