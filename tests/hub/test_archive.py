"""Finished games: ratings, figures and reviews."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from tests.hub.club import SHORT, agree, play, scored, until
from tests.support.server import bertha


async def standings(person):
    return {row.name: row for row in (await person.do(ask.Standings())).standings}


async def again(people, **rules):
    code = (await people[0].do(ask.Create(3, rules, pace=0))).table
    for person in people[1:]:
        await person.do(ask.Join(code))
    await people[0].do(ask.Start())


async def reviewed(person, game):
    while not (review := (await person.do(ask.Analyse(game))).review):
        await until(lambda: "analysed" in person.notices())
        person.news.clear()
    return review


async def test_a_game_moves_the_ratings_and_the_head_to_head_and_both_survive_a_restart(club):
    people = await club.table("Ann", "Bob", "Cy", rules=SHORT)
    await play(people)
    end = people[0].view
    (winner,) = (people[seat] for seat in end.play.winners)
    rows = await standings(winner)
    assert rows[winner.name].rating == max(row.rating for row in rows.values()) > 1500
    assert min(row.rating for row in rows.values()) < 1500
    for person in people:
        points = end.play.seats[person.seat].score / len(end.play.sheet)
        assert (rows[person.name].rated, rows[person.name].points_a_deal) == (1, points)
    await club.open()
    career = (await (await winner.connect()).do(ask.History())).history
    assert career.rating == rows[winner.name].rating
    assert [(each.ahead, each.level, each.behind) for each in career.rivals] == [(1, 0, 0)] * 2


async def test_a_game_that_a_stand_in_mostly_played_is_rated_for_nobody(club):
    ann, bob, cy = await club.table("Ann", "Bob", "Cy", rules=SHORT)
    await cy.do(ask.StandIn(cy.seat))
    await play([ann, bob])
    rows = (await standings(ann)).values()
    assert [(row.played, row.rated, row.rating) for row in rows] == [(1, 0, 1500)] * 3


async def test_a_game_cut_short_is_not_averaged_with_a_full_one(club):
    people = ann, _ = await club.table("Ann", "Bob", rules={"contracts": [1, 2]})
    await play(people)
    full = ann.view.play.seats[0].score
    await again(people, contracts=[1, 2])
    await agree("finish", *people)
    await play(people)
    assert ann.view.play.seats[0].score != full
    career = (await ann.do(ask.History())).history
    assert (career.played, career.average) == (2, full)
    assert [game.cut_short for game in career.games] == [True, False]


async def test_others_figures_wait_for_the_end_and_a_review_is_then_kept(club):
    people = ann, bob = await club.table("Ann", "Bob", rules={"contracts": [1, 2]}, private=True)
    await play(people, scored)
    assert (await bob.do(ask.GetReview())).deal.seat == bob.seat
    with pytest.raises(Refusal, match="no finished game"):
        await bob.do(ask.Analyse(game := bob.view.game))
    await play(people)
    with pytest.raises(Refusal, match="no finished game"):
        await (await club.person("Di")).do(ask.Analyse(game))
    review = await reviewed(ann, game)
    assert [seat.name for seat in review.seats] == list(ann.view.names)
    await club.open()
    assert (await (await ann.connect()).do(ask.Analyse(game))).review == review
    assert (await standings(ann))["Bob"].accuracy == review.seats[1].accuracy
    await club.hub.admin_players.forget("Bob")
    assert "Bob" not in repr(await reviewed(ann, game))
    assert list(await standings(ann)) == ["Ann"]


async def test_a_stand_ins_moves_are_not_judged_as_the_players_own(club):
    people = ann, bob = await club.table("Ann", "Bob", rules={"contracts": [1, 2]})
    await play(people, lambda view: view.play.turn == bob.seat and view.phase == "play")
    own_draw = len(bob.view.play.log) - 1
    await bob.do(ask.StandIn(bob.seat))
    await play([ann])
    reply = await bob.do(ask.GetReview())
    assert (reply.review, reply.deal.decisions, reply.deal.accuracy_words) == ((), (), "by a bot")
    anns, bobs, bots = (await reviewed(bob, bob.view.game)).seats
    assert [(each.deal, each.at) for each in bobs.decisions] == [(1, own_draw)]
    assert bobs.deals[-1] == reply.deal
    record = (await bob.do(ask.Export(bob.view.game))).record
    analysed = json.loads(bertha("analyse", "-", "--json", input=record).stdout)
    assert len(analysed["seats"][bob.seat]["decisions"]) == 1
    assert all(deal.decisions for deal in (anns.deals[0], bots.deals[0]))


async def test_a_latecomer_does_not_answer_for_the_bots_moves(club):
    (ann,) = await club.table("Ann", rules={"contracts": [1, 2]})
    await play([ann], scored)
    di = await club.watcher("Di", of=ann)
    await agree("seat", di, ann, seat=1)
    assert (await di.do(ask.GetReview())).deal.decisions == ()


async def test_games_that_nobody_asked_about_are_reviewed_for_the_standings(club):
    (ann,) = await club.table("Ann", rules=SHORT)
    await play([ann])
    async with asyncio.timeout(60):
        while (accuracy := (await standings(ann))["Ann"].accuracy) is None:
            await club.hub.archive.reviewer._work
    assert accuracy == (await ann.do(ask.Analyse(ann.view.game))).review.seats[0].accuracy


async def test_a_finished_game_with_a_damaged_move_has_no_record_and_is_logged_once(club, caplog):
    (ann,) = await club.table("Ann", rules=SHORT)
    await play([ann])
    await club.hub.journal.run(lambda db: db.execute("UPDATE steps SET step = 'deal'"))
    for _ in range(2):
        with pytest.raises(Refusal, match="no finished game"):
            await ann.do(ask.Export(ann.view.game))
    with pytest.raises(Refusal, match="could not be reviewed"):
        await reviewed(ann, ann.view.game)
    assert caplog.text.count("is damaged") == 1


async def test_the_standings_take_in_a_game_that_ended_after_the_clock_was_set_back(club):
    people = ann, _ = await club.table("Ann", "Bob", rules=SHORT)
    await play(people)
    later = "UPDATE games SET updated = 4e9, state = json_set(state, '$.updated', 4e9)"
    await club.hub.journal.run(lambda db: db.execute(later))
    assert (await standings(ann))["Ann"].played == 1
    await again(people, contracts=[1])
    await play(people)
    assert (await standings(ann))["Ann"].played == 2


async def test_a_move_that_damage_has_turned_into_another_legal_one_is_noticed(club, caplog):
    first, *_ = await club.trio()
    await first.do(ask.Draw("stock"))
    await club.close()
    with closing(sqlite3.connect(club.path)) as db, db:
        db.execute("UPDATE steps SET step = replace(step, 'draw', 'take')")
    await club.open()
    assert (await first.connect()).view is None
    assert "its moves are not those that were made" in caplog.text
