"""Spectators, chat, nudges, the coach, rematches and the history of games."""

import asyncio

import msgspec
import pytest

from bertha_core.engine.moves import Draw
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Said
from bertha_core.protocol.views import TableView
from tests.engine.playing import refused
from tests.hub.club import SHORT, play, scored, until
from tests.store.games import finished_game


async def test_a_spectator_gets_no_card_that_is_not_on_the_table(club):
    first, *_ = await club.trio()
    di = await club.watcher("Di", of=first)
    await first.do(Draw("stock"))
    await first.do(ask.Arrange(first.view.play.hand))
    sent = msgspec.json.encode(di.view).decode()
    assert {card for card in first.view.play.hand if f'"{card}"' in sent} <= {di.view.play.discard}
    assert (di.seat, first.view.spectators) == (None, 1)
    for request, code in [(Draw("stock"), "not_seated"), (ask.GetHint(), "no_hand")]:
        with refused(code):
            await di.do(request)


async def test_arranging_is_private_and_cannot_conjure_cards(club):
    first, second, _ = await club.trio()
    before, hand = second.view, first.view.play.hand
    await first.do(ask.Arrange((hand[-1],) * 3 + second.view.play.hand[:11]))
    assert (first.view.order[0], sorted(first.view.order)) == (hand[-1], sorted(hand))
    assert second.view == before


async def test_a_slow_reader_gets_the_latest_view_and_no_queue(club):
    people = await club.trio()
    await play(people, scored)
    assert people[1].heard(TableView) == [people[1].view]


async def test_chat_is_cleaned_kept_for_players_but_not_watchers_and_stays_at_its_table(club):
    ann, bob = await club.table("Ann", "Bob", start=False)
    (cy,) = await club.table("Cy", start=False)
    await ann.do(ask.Chat("who has\x1b\u202e all\nthe twos?"))
    said = Said("Ann", "who has all the twos?")
    assert (ann.heard(Said), bob.heard(Said), cy.heard(Said)) == ([said], [said], [])
    di = await club.watcher("Di", of=ann)
    await bob.do(ask.Chat("Hello, Di."))
    await di.do(ask.StepOut())
    await bob.do(ask.Chat("She has gone."))
    await di.do(ask.Watch(ann.view.table))
    assert [line.text for line in (await di.do(ask.GetChats())).chats] == ["Hello, Di."]
    await di.do(ask.Join(ann.view.table))
    line, *_ = (await di.do(ask.GetChats())).chats
    assert (line.name, line.text) == (said.name, said.text)
    with refused("too_long"):
        await ann.do(ask.Chat("x" * 301))
    with refused("rate_limited"):
        for _ in range(1000):
            await ann.do(ask.Chat("Hello."))


async def test_only_the_awaited_are_nudged_and_not_over_and_over(club):
    first, second, third = await club.trio()
    with refused("nobody_to_nudge"):
        await first.do(ask.Nudge())
    await second.do(ask.Nudge())
    with refused("rate_limited"):
        await third.do(ask.Nudge())
    assert (first.notices(), third.notices()) == (["nudge"], [])


async def test_the_coach_is_switched_for_the_whole_table(club):
    ann, bob, _ = people = await club.table("Ann", "Bob", "Cy")
    assert await bob.do(ask.GetHint())
    with refused("not_now"):
        await bob.do(ask.GetReview())
    await play(people, scored)
    assert isinstance((await bob.do(ask.GetReview())).review, tuple)
    await ann.do(ask.Configure(coach=False))
    assert not bob.view.coach
    for asking in (bob.do(ask.GetHint()), bob.do(ask.GetReview())):
        with refused("coach_off"):
            await asking
    with refused("coach_off"):
        await bob.do(ask.GetOutlook())


async def test_any_player_changes_the_pace_and_a_waiting_bot_takes_it_up(club):
    first, second, _ = await club.trio(pace=3600)
    await first.do(ask.StandIn(first.seat))
    await club.pool.run(int)  # Anything that the bot had been asked is answered by now.
    await second.do(ask.Chat("Slow, isn't it?"))
    assert len(second.view.play.log) == 1
    await second.do(ask.Configure(pace=0))
    await until(lambda: len(second.view.play.log) > 1)


async def test_a_rematch_is_one_table_like_the_last_and_starts_when_all_have_come(club):
    ann, bob, cy = people = await club.table(
        "Ann", "Bob", "Cy", seats=4, rules=SHORT, private=True, coach=False, start=False
    )
    await ann.do(ask.AddBot("easy"))
    await ann.do(ask.Start())
    with refused("not_over"):
        await ann.do(ask.Rematch())
    await play(people)
    with refused("not_over"):
        await (await club.watcher("Di", of=ann)).do(ask.Rematch())
    old = ann.view
    await asyncio.gather(ann.do(ask.Rematch()), bob.do(ask.Rematch()))
    assert (cy.view.rematch, ann.view.phase) == (True, "waiting")
    await cy.do(ask.Rematch())
    new = ann.view
    assert (new.play.deal, new.rules, new.private, new.coach) == (1, old.rules, True, False)
    assert sorted(new.names) == sorted(old.names)
    assert [chair.level for chair in new.chairs if chair.bot] == ["easy"]
    assert new.commitment != old.commitment


async def test_history_and_standings_add_up_the_score_sheets(club):
    ann, bob = await club.table("Ann", "Bob", rules={"contracts": [1, 2]})
    endings = []
    for _ in range(2):
        await play([ann, bob])
        endings.append(ann.view)
        await ann.do(ask.Rematch())
        await bob.do(ask.Rematch())
    await club.open()
    await ann.connect()

    def totals(name):
        seats = [(end.play, end.names.index(name)) for end in endings]
        wins = sum(seat in seen.winners for seen, seat in seats)
        return name, 2, wins, sum(seen.seats[seat].score for seen, seat in seats) / 2

    career = (await ann.do(ask.History())).history
    assert ("Ann", career.played, career.wins, career.average) == totals("Ann")
    assert [game.game for game in career.games] == [end.game for end in reversed(endings)]
    rows = [row[0] for end in endings for row in end.play.sheet]
    assert [(each.contract, each.deals, each.made) for each in career.tries] == [
        (n, len(mine), sum(row.down for row in mine))
        for n in (1, 2)
        if (mine := [row for row in rows if row.contract == n])
    ]
    standings = (await ann.do(ask.Standings())).standings
    expected = sorted(map(totals, ["Ann", "Bob"]), key=lambda row: (-row[2], row[3]))
    assert [(row.name, row.played, row.wins, row.average) for row in standings] == expected


@pytest.mark.parametrize("request_", [ask.Arrange(()), ask.Resume()], ids=repr)
async def test_a_finished_game_is_never_written_again(club, request_):
    (ann,) = await club.table("Ann", rules=SHORT)
    await play([ann])
    before = await finished_game(club.hub.journal, ann.view.game)
    await ann.do(request_)
    with refused("game_over"):
        await ann.do(ask.Configure(private=True))
    assert await finished_game(club.hub.journal, ann.view.game) == before
