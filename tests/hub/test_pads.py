"""Score pads, on a real hub and a real database."""

import asyncio
import shutil
from random import Random

import pytest
from msgspec import to_builtins

from bertha_core.engine.game import apply, new_game
from bertha_core.engine.rules import PRESETS
from bertha_core.engine.shuffle import Shuffler
from bertha_core.protocol import requests as ask
from bertha_tui.server.backup.comparing import games_lacking
from tests.engine.playing import any_rulebook, refused
from tests.engine.test_other_rules import step_from_options
from tests.hub.club import Club
from tests.support.clock import DAY, FakeClock

TWO = {"contracts": [1, 2]}


async def opened(club, rules=TWO, names=("Ann", "bob", "Gran")):
    """Ann has opened it and Bob has come to it. Gran is just a name."""
    ann, bob = await club.person("Ann"), await club.person("Bob")
    await bob.do(ask.Join((await ann.do(ask.Create(rules=rules, pad=names))).table))
    return ann, bob


async def ann_wins(person):
    await person.do(ask.Score(1, (0, 20, 90), (1,), 0))
    await person.do(ask.Score(2, (0, 70, 5), (2,), 0))


async def career(person):
    return (await person.do(ask.History())).history


@pytest.mark.parametrize("seed", range(16))
async def test_a_played_game_entered_on_a_pad_has_the_same_sheet_and_winners(club, seed):
    luck, seats, ann = Random(seed), 2 + seed % 5, await club.person("Ann")
    rules = PRESETS["quick"] if seed < 2 else any_rulebook(luck, contracts=2)
    game = new_game(seats, rules, Shuffler(luck.randbytes(32)))
    await ann.do(ask.Create(rules=to_builtins(rules), pad=tuple("ABCDEF"[:seats])))
    while game.phase != "over":
        scored, game = len(game.sheet), apply(game, step_from_options(game, luck))
        if len(game.sheet) > scored:
            deal = game.deal
            assert ann.view.pad.scores.contracts == deal.contracts
            left = [luck.choice([hand, rules.hand_cost(hand)]) for hand in deal.hands]
            down = [seat for seat in range(seats) if deal.is_down(seat)]
            out = None if all(deal.hands) else deal.hands.index(())
            await ann.do(ask.Score(deal.number, tuple(left), tuple(down), out))
    if game.last_deal and ann.view.phase != "over":
        await ann.do(ask.ChangePad("end"))
    assert (ann.view.pad.scores.sheet, ann.view.pad.scores.winners) == (game.sheet, game.winners)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ((1, (5, 20, 90), (), 0), "went out has no cards"),
        ((1, (("Kh",), 20, 90), (), 0), "went out has no cards"),
        ((1, (0, 0, 90), (1,), 0), "Bob did not go out"),
        ((1, (0, -5, 90), (), 0), "not -5"),
        ((1, (0, 20, 900), (), 0), "not 900"),
        ((1, (0, 20), (), 0), "all 3 players"),
        ((1, (0, 20, 90), (3,), 0), "no such seat"),
        ((1, (5, 20, 90), (), -1), "no such seat"),
        ((1, (0, "joker", 90), (), 0), "no jokers"),
        ((1, (0, "Kh Kh", "kh"), (), 0), "do not have 3 of K♥"),
        ((1, (0, "k k k k k", "K K K K"), (), 0), "do not have 9 kings"),
        ((1, (0, "3 4 5 6 7 8 9 10 J Q K A 2 2", 90), (), 0), "14 cards"),
        ((1, (0, "25 30", 90), (), 0), "is not a hand"),
        ((2, (0, 20, 90), (), 0), "next deal is deal 1"),
        ((0, (0, 20, 90), (), 0), "next deal is deal 1"),
    ],
)
async def test_an_impossible_entry_is_refused_with_its_cause(club, entry, cause):
    ann, _ = await opened(club)
    with pytest.raises(Exception, match=cause):
        await ann.do(ask.Score(*entry))
    assert ann.view.pad.scores.sheet == ()


@pytest.mark.parametrize("names", [["Ann"], list("ABCDEFGHI"), ["Zoë", "ZOË"], ["Ann", "ann "]])
async def test_a_pad_takes_two_to_eight_different_names(club, names):
    with refused("bad_seats"):
        await opened(club, names=tuple(names))


async def test_cards_are_added_up_however_they_are_given(club):
    ann, _ = await opened(club, {"preset": "frustration"}, tuple("ABCDEFGH"))
    left = (0, ("Kh", "2c"), "k, 10, A", "joker 3♥", ("Xj",), "ace + five", "10H", 35)
    await ann.do(ask.Score(1, left, (), 0))
    assert [each.points for each in ann.view.pad.scores.latest] == [0, 40, 45, 35, 30, 30, 10, 35]
    assert ann.view.pad.dealer == 1


async def test_two_phones_never_count_a_deal_twice(club):
    ann, bob = await opened(club)
    both = (each.do(ask.Score(1, (0, 20, 90), (1,), 0)) for each in (ann, bob))
    _, second = await asyncio.gather(*both, return_exceptions=True)
    assert second.code == "changed"
    assert [each.score for each in bob.view.pad.scores.latest] == [0, 20, 90]
    assert (ann.told(), bob.told()) == ([], ["Ann entered deal 1."])


async def test_a_correction_after_the_end_works_all_out_again(club):
    ann, bob = await opened(club)
    await ann_wins(ann)
    assert (await career(ann)).wins == 1
    with refused("game_over"):
        await ann.do(ask.Score(3, (0, 20, 90), (), 0))

    await bob.do(ask.Score(1, (70, 0, 90), (), 1, replace=True))
    assert (ann.view.phase, ann.view.pad.scores.contracts) == ("scored", (2, 2, 2))
    told = 'Bob corrected deal 1: Ann from "out" to "70"; Bob from "down 20" to "out".'
    assert ann.told() == list(ann.view.pad.changes) == [told]
    assert (await career(ann)).played == 0

    await bob.do(ask.Score(3, (70, 0, 90), (), 1))
    assert ((await career(ann)).wins, (await career(bob)).wins) == (0, 1)


async def test_deals_that_a_correction_puts_after_the_end_are_kept(club):
    ann, _ = await opened(club)
    await ann.do(ask.Score(1, (0, 20, 90), (1,), 0))
    await ann.do(ask.Score(2, (70, 75, 0), (), 2))
    await ann.do(ask.Score(3, (80, 0, 95), (), 1))
    before = ann.view.pad.scores
    await ann.do(ask.Score(2, (10, 75, 0), (0,), 2, replace=True))
    assert (ann.view.pad.scores.winners, ann.view.pad.uncounted) == ((0,), 1)
    await ann.do(ask.Score(2, (70, 75, 0), (), 2, replace=True))
    assert ann.view.pad.scores == before


async def test_a_game_is_ended_early_and_goes_on_and_a_deal_is_erased(club):
    ann, _ = await opened(club)
    await ann.do(ask.Score(1, (0, 20, 90), (1,), 0))
    await ann.do(ask.ChangePad("end", 1))
    assert [game.cut_short for game in (await career(ann)).games] == [True]
    await ann.do(ask.ChangePad("reopen"))
    await ann.do(ask.ChangePad("erase", 1))
    with refused("changed"):
        await ann.do(ask.ChangePad("erase", 1))
    assert ann.view.pad.scores.sheet == ()
    assert ann.view.pad.changes[-1] == "Ann erased deal 1, which had Ann out, Bob down 20, Gran 90."


async def test_anyone_follows_but_only_its_players_and_its_opener_write(club):
    ann, bob = await opened(club, names=("Bob", "Gran"))
    cy = await club.watcher("Cy", ann)
    with refused("not_seated"):
        await cy.do(ask.Score(1, (0, 70), (), 0))
    await ann.do(ask.Score(1, (0, 70), (), 0))
    await bob.do(ask.Score(2, (70, 0), (), 1))
    assert len(cy.view.pad.scores.sheet) == 2
    listed = [(await each.do(ask.Tables())) for each in (ann, bob, cy)]
    assert [(len(each.yours), len(each.tables)) for each in listed] == [(1, 0), (1, 0), (0, 0)]
    with refused("not_now"):
        await bob.do(ask.ChangePad("delete"))
    await ann.do(ask.ChangePad("delete"))
    assert cy.view is None
    assert not (await bob.do(ask.Tables())).yours


async def test_a_scorer_who_did_not_play_can_find_the_finished_pad(club):
    ann, bob = await opened(club, names=("Bob", "Gran", "Cy"))
    await ann_wins(ann)
    assert [each.phase for each in (await ann.do(ask.Tables())).yours] == ["over"]
    assert not (await bob.do(ask.Tables())).yours


async def test_a_finished_pad_counts_in_wins_and_head_to_head_but_not_in_ratings(club):
    ann, bob = await opened(club)
    await ann_wins(bob)
    own = await career(ann)
    assert (own.played, own.wins, own.rated, own.rating) == (1, 1, 0, 1500)
    assert [(each.name, each.ahead, each.behind) for each in own.rivals] == [("Bob", 1, 0)]
    (game,) = own.games
    assert (game.pad, game.players) == (True, ("Ann", "Bob", "Gran"))
    assert (game.rating, game.accuracy, game.luck) == (None, None, None)
    standings = (await ann.do(ask.Standings())).standings
    assert [(each.name, each.wins) for each in standings] == [("Ann", 1), ("Bob", 0)]

    await bob.do(ask.Leave())
    assert (bob.view, (await career(bob)).played) == (None, 1)
    await bob.do(ask.Watch(game.table))
    await bob.do(ask.ChangePad("not_me"))
    assert ((await career(bob)).played, (await career(ann)).rivals) == (0, ())
    assert (bob.view.names, bob.view.pad.can_score) == (game.players, False)


async def test_a_pad_survives_a_restart_and_waits_for_months(tmp_path, pool):
    club = await Club(tmp_path / "bertha.sqlite3", pool, FakeClock()).open()
    ann, _ = await opened(club)
    await ann.do(ask.Score(1, (0, 20, 90), (1,), 0))
    before = ann.view
    await club.open()
    assert (await ann.connect()).view.pad == before.pad
    ann.drop()
    await club.pass_time(200 * DAY)
    await club.open()
    assert (await ann.connect()).view is None
    assert [each.table for each in (await ann.do(ask.Tables())).yours] == [before.table]
    await ann.do(ask.Join(before.table.lower()))
    assert ann.view.pad == before.pad
    await club.close()


async def test_a_forgotten_player_leaves_no_name_on_a_pad(club):
    ann, bob = await opened(club)
    await bob.do(ask.Rename("Robert"))
    assert ann.view.names[1] == "Robert"
    await ann_wins(bob)
    await bob.do(ask.Score(1, (0, 25, 90), (1,), 0, replace=True))
    await club.hub.members.forget(bob.session.player)
    assert "Robert" not in repr([ann.view, await career(ann)])
    await club.close()
    assert b"Robert" not in club.path.read_bytes()


async def test_a_backup_with_more_of_a_pad_is_ahead(club, tmp_path):
    async def copy(name):
        await club.close()
        shutil.copy(club.path, tmp_path / name)
        await club.open()
        await ann.connect()
        return tmp_path / name

    ann, _ = await opened(club)
    game, early = ann.view.game, await copy("early")
    await ann.do(ask.Score(1, (0, 20, 90), (1,), 0))
    late = await copy("late")
    await ann.do(ask.ChangePad("delete"))
    assert (games_lacking(late, early), games_lacking(early, late)) == ({game}, set())
    assert games_lacking(late, await copy("deleted")) == set()
