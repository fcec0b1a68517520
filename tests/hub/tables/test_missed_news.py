"""What is announced at a table, and what is kept for those who are not there."""

import sqlite3
from contextlib import closing

from bertha_core.engine.moves import Play
from bertha_core.protocol import requests as ask
from tests.engine.playing import refused
from tests.hub.club import SHORT, play
from tests.store.games import finished_game, stand_in_steps
from tests.support.clock import MINUTE


async def chat_of(person):
    return [(line.name, line.text) for line in (await person.do(ask.GetChats())).chats]


async def test_a_change_of_clock_pace_or_coach_is_announced_with_who_made_it(club):
    ann, bob, cy = await club.table("Ann", "Bob", "Cy")
    code = ann.view.table
    cy.drop()
    await bob.do(ask.Configure(clock=30))
    await bob.do(ask.Configure(clock=60, pace=0.5))
    await ann.do(ask.Configure(coach=False, clock=60))
    changes = [
        "Bob set the turn clock to 1 minute.",
        "Bob set the bots to take 0.5 seconds a turn.",
        "Ann turned the coach off.",
    ]
    assert ann.told() == ["Bob set the turn clock to 30 seconds.", *changes]
    assert (await cy.connect()).told() == [f"Table {code}: {each}" for each in changes]


async def test_whoever_comes_back_is_told_once_what_a_bot_played_and_who_won(club):
    ann, bob = await club.table("Ann", "Bob", rules={"contracts": [1, 2, 3]})
    await play([ann, bob], lambda view: view.play.deal == 2)
    bob.drop()
    await ann.do(ask.StandIn(1))
    await play([ann])
    end = ann.view
    _, steps = await finished_game(club.hub.journal, end.game)
    flagged = await stand_in_steps(club.hub.journal, end.game)
    bobs = [n for n, step in enumerate(steps) if isinstance(step, Play) and step.seat == 1]
    second_deal = next(n for n, step in enumerate(steps) if not isinstance(step, Play))
    assert flagged == {n for n in bobs if n > second_deal} != set()

    await club.open()
    await bob.connect()  # A connection that shows nothing must not use the news up.
    bob.drop()
    stood_in, ended = (await bob.connect()).told()
    assert stood_in.startswith("A bot played for you in deals 2") and end.table in stood_in
    winner = end.names[end.play.winners[0]].replace("Bob", "You")
    assert ended.startswith(f"Your game at table {end.table} has ended. {winner} won.")
    assert f"You finished on {end.play.seats[1].score} point" in ended
    await club.open()
    assert (await bob.connect()).told() == (await ann.connect()).told() == []


async def test_a_stand_in_that_never_moved_is_not_news(club):
    first, _, third = await club.trio()
    seat = third.seat
    third.drop()
    await first.do(ask.StandIn(seat))
    assert (await third.connect()).told() == []


async def test_someone_in_the_lobby_hears_at_once_and_on_one_connection(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    code, first_connection = ann.view.table, bob.session
    await bob.do(ask.StepOut())
    await bob.connect(resume=False)
    await club.hub.admin.close_table(code)
    await club.quiet()
    assert bob.told() == [f"The server's host closed table {code}."]
    assert first_connection.take_events() == []


async def test_the_players_of_a_damaged_game_are_told(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    code = ann.view.table
    await club.close()
    with closing(sqlite3.connect(club.path)) as db, db:
        db.execute("UPDATE games SET state = json_set(state, '$.steps', 99)")
    await club.open()
    for person in (ann, bob):
        assert (await person.connect()).told() == [
            f"Your game at table {code} was damaged, and has been set aside. Tell the host."
        ]
        assert (await person.connect()).told() == []


async def test_making_a_table_private_sends_strangers_away(club):
    ann, bob = await club.table("Ann", "Bob", pace=3600)
    di = await club.watcher("Di", of=ann)
    await ann.do(ask.Configure(private=True))
    assert (di.view, di.notices(), bob.view.spectators) == (None, ["removed"], 0)
    with refused("removed"):
        await di.do(ask.Watch(ann.view.table))
    await club.watcher("Invited", of=ann)


async def test_the_last_500_lines_of_chat_survive_a_restart(club):
    await club.open({"chats_per_second": 100})
    ann, bob = await club.table("Ann", "Bob", rules=SHORT, start=False)
    for number in range(502):
        await ann.do(ask.Chat(f"line {number}"))
    await bob.do(ask.Chat("back tomorrow at seven"))
    await club.open()
    chat = await chat_of(await ann.connect())
    assert (len(chat), chat[0], chat[-1][1]) == (500, ("Ann", "line 3"), "back tomorrow at seven")


async def test_chat_works_on_a_full_disk_and_is_stored_once_there_is_room(club):
    ann, bob = await club.table("Ann", "Bob", start=False)
    with club.read_only_disk():
        await ann.do(ask.Chat("Is the disk full?"))
        assert await chat_of(bob) == [("Ann", "Is the disk full?")]
    await bob.do(ask.Cut("Not now."))
    await club.open()
    assert await chat_of(await bob.connect()) == [("Ann", "Is the disk full?")]


async def test_forgetting_a_player_removes_their_lines_and_their_name_from_the_news(club):
    ann, bob, cy = await club.table("Ann", "Bob", "Cy")
    code, di = ann.view.table, await club.watcher("Di", of=ann)
    cy.drop()
    for person in (ann, bob, di):
        await person.do(ask.Chat(f"{person.name}'s secret"))
    await bob.do(ask.Configure(clock=10 * MINUTE))
    await club.hub.admin_players.forget("Bob")
    assert [name for name, _ in await chat_of(ann)] == ["Ann", "Di"]
    await club.open()
    await club.hub.admin_players.forget("Di")
    assert await chat_of(await cy.connect()) == [("Ann", "Ann's secret")]
    assert cy.told() == [f"Table {code}: A former player set the turn clock to 10 minutes."]
    await club.close()
    assert b"Bob's secret" not in club.path.read_bytes()
