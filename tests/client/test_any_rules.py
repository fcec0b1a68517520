"""Whole games under random rulebooks, played only from what the client offers."""

from collections import Counter
from random import Random

import pytest
from msgspec import to_builtins

from bertha_core.bots.normal import helps, least_useful
from bertha_core.engine.moves import Discard
from bertha_core.protocol import requests as ask
from bertha_core.store.record_reader import read_record
from tests.client.people import catch_up, table
from tests.engine.playing import all_cards, any_rulebook


async def offered_request(client, luck):
    """One of the requests that `options` would list, chosen so that the game gets on."""
    await client.await_outlook()
    offered = {each.id: each.request for each in client.actions() if not each.why_not}
    play = client.view.play
    if "draw_stock" in offered:
        return offered["draw_discard" if helps(play.position, play.discard) else "draw_stock"]
    if "discard" not in offered:
        return offered.get("ready")
    discards = [each.request for each in client.legal("discard")]
    throw = luck.choice(discards) if luck.random() < 0.1 else Discard(least_useful(play.position))
    assert throw in discards
    return offered.get("lay_best", throw)


@pytest.mark.parametrize("seed", range(10))
async def test_every_card_is_accounted_for_and_none_leaks(club, seed):
    luck, seats = Random(seed), 2 + seed % 5
    rules = any_rulebook(luck, contracts=1)
    names = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo")[:seats]
    people = await table(club, *names, seats=seats, rules=to_builtins(rules))
    played = await club.hub.find(people[0].view.table)
    while played.game.phase != "over":
        deal = played.game.deal
        if deal.number == 2 and not played.game.last_deal:  # Some contracts are seldom made.
            await people[0].request(ask.Propose("finish"))
            for other in people[1:]:
                await other.request(ask.Vote(True))
        await catch_up(*people)
        assert all_cards(deal) == Counter(rules.deck(seats))
        for each in people:
            play = each.view.play
            assert Counter(play.hand) == Counter(deal.hands[play.you])
            assert deal.is_over or all(seat.left is None for seat in play.seats)
            assert all(
                not entry.card for entry in play.log if getattr(entry, "pile", "") == "stock"
            )
        mover = next(each for each in people if each.legal("draw_stock", "discard", "ready"))
        await mover.request(await offered_request(mover, luck))
    record = read_record((await people[0].request(ask.Export(played.state.game))).record)
    assert (record.rules, list(record.games())[-1].sheet) == (rules, played.game.sheet)
