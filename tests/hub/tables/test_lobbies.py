"""Which lobbies a change wakes, and the one list that they share."""

from bertha_core.engine.moves import Draw
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import InLobby
from tests.engine.playing import refused
from tests.hub.club import SHORT, play
from tests.support.clock import HOUR


def was_woken(person):
    return InLobby() in person.session.take_events()


async def in_the_lobby(person):
    await person.do(ask.StepOut())
    await person.do(ask.Follow(frozenset({"lobby"})))
    assert was_woken(person)
    return person


async def listed(person):
    return (await person.do(ask.Tables())).tables


async def test_a_private_table_wakes_only_its_own_peoples_lobbies(club):
    di = await in_the_lobby(await club.person("Di"))
    before = await listed(di)
    ann, bob = await club.table("Ann", "Bob", private=True, rules=SHORT)
    await play([ann, bob])
    await in_the_lobby(bob)
    for opening_or_closing in (ask.Rematch(), ask.Leave()):
        await ann.do(opening_or_closing)
        assert was_woken(bob)
    await club.pass_time(HOUR)
    assert not was_woken(di)
    assert await listed(di) == before


async def test_lobbies_show_the_same_list_which_follows_every_change(club):
    di, ed = [await in_the_lobby(await club.person(name)) for name in ("Di", "Ed")]
    people = await club.trio()
    host = next(person for person in people if person.name == "Ann")
    assert was_woken(di) and await listed(di) == await listed(ed)
    await people[0].do(Draw("stock"))
    assert (was_woken(di), [each.phase for each in await listed(di)]) == (False, ["play"])
    for private in (True, False):
        await host.do(ask.Configure(private=private))
        assert (was_woken(di), len(await listed(di))) == (True, 0 if private else 1)


async def test_a_game_out_of_memory_leaves_the_list_when_nobody_has_played_it_lately(club):
    di, people = await club.person("Di"), await club.trio(pace=3600)
    await club.open()
    await di.connect()
    assert (len(await listed(di)), club.hub.tables) == (1, [])
    await club.pass_time(7 * HOUR)
    assert await listed(di) == ()
    await people[0].connect()
    assert len(await listed(di)) == 1


async def test_someone_removed_from_a_slow_table_is_kept_out_when_its_host_has_gone(club):
    ann, bob = await club.table("Ann", "Bob", slow=True, start=False)
    code = ann.view.table
    await ann.do(ask.Remove(1))
    ann.drop()
    await club.pass_time(60)
    with refused("removed"):
        await bob.do(ask.Join(code))
    await club.pass_time(61)
    assert club.hub.tables == []
