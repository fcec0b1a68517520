"""A turn at the table, by keyboard and by mouse."""

import pytest

from bertha_core.engine.cards import label
from bertha_core.engine.game import apply
from bertha_core.engine.moves import Discard, Draw, Play
from bertha_core.protocol import requests as ask
from tests.app.scenes import (
    CROWDED_HANDS,
    CROWDED_STEPS,
    CROWDED_STOCK,
    HANDS,
    OPENING,
    RULES,
    STOCK,
)
from tests.support.screen import Screen, stacked_table
from tests.support.terminal import DOWN, ENTER, LEFT, RIGHT


@pytest.fixture
async def game(hub):
    """Nana to draw 5♣, with her contract in hand and two others down."""
    table, sessions = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.until("have it")
    return table, sessions, me


def melds(table):
    return [" ".join(meld.cards) for meld in table.game.deal.melds]


async def test_melds_wait_in_the_tray_until_confirmed(game):
    table, _, me = game
    await me.press("d", "You drew 5♣")
    await me.press(me.pick("9♥", "9♣", "9♦") + "m", "Hand 2 needs .* this lay has no run")
    await me.press(me.pick("3♠", "4♠", "6♠", "7♠", "2♥") + "m", r"Tray: .*3♠ 4♠ 2♥\(5\) 6♠ 7♠")
    assert len(melds(table)) == 4
    await me.press("u", lambda _: "2♥" in me.hand)
    await me.press(me.pick("3♠", "4♠", "6♠", "7♠", "2♥") + "m" + ENTER, "You are down")
    assert melds(table)[4:] == ["9h 9c 9d", "3s 4s 2h 6s 7s"]


async def test_the_player_chooses_which_end_a_two_takes(game):
    _, _, me = game
    await me.press("d", "You drew")
    await me.press(me.pick("6♠", "7♠", "2♥") + "m", r"Which meld do you mean\? \(1 of 2\)")
    await me.press(DOWN + ENTER, r"Tray: 6♠ 7♠ 2♥\(8\)")


async def test_best_lay_then_discard(game):
    table, _, me = game
    await me.press("dl" + ENTER, "You are down")
    assert melds(table)[1] == "Kc Ks Kh Kd"
    await me.press(me.to("Q♦") + "x", "Hector is playing")
    assert table.game.deal.discards[-1] == "Qd"


async def test_a_refusal_teaches_and_changes_nothing(game):
    table, _, me = game
    before = table.game
    await me.press("x", "Draw first")
    assert table.game is before
    await me.press("d", "You drew")
    await me.press(me.pick("3♠", "5♥", "9♦") + "m", "neither a set")


@pytest.mark.parametrize(
    ("confirm", "card", "asks"),
    [
        ("risky", "2♥", True),
        ("risky", "9♣", True),
        ("risky", "Q♦", False),
        ("always", "Q♦", True),
        ("never", "2♥", False),
    ],
)
async def test_when_a_discard_asks_first(game, confirm, card, asks):
    table, _, me = game
    steps = RIGHT * ("risky", "always", "never").index(confirm)
    await me.press("\t", "At the table")
    me.click("Your settings")
    await me.press(DOWN * 4 + steps + "qqd", "You drew 5♣")
    await me.press(me.to(card) + "x", f"Discard {card}|Hector is playing")
    assert ("Discard " in me.text) == asks
    if asks:
        await me.press("n", "You drew")
        assert table.game.deal.turn == 0
        await me.press("xy", "Hector is playing")


async def test_swapping_for_a_two(hub):
    hands = ("6h 9c 9d 9h 3s 4s 6s Jc Qd Kd 5h Ah Td", *HANDS[1:])
    table, _ = await stacked_table(hub, hands, STOCK, OPENING, RULES | {"swap_twos": True})
    me = Screen(hub, "Nana")
    await me.press("d", "You drew")
    await me.press(me.to("6♥") + "w", "swap 6♥ into 1")
    await me.press(me.pick("3♠", "4♠", "6♠", "2♦") + "m", r"2♦\(5\)")
    await me.press(me.pick("9♣", "9♦", "9♥") + "m" + ENTER, "You are down")
    assert melds(table)[0] == "4h 5h 6h 7h 8h"
    assert "3s 4s 2d 6s" in melds(table)


async def test_the_mouse_alone_is_enough(game):
    table, _, me = game
    me.click("stock")
    await me.until("You drew")
    for group, picked in ((("9♥", "9♣", "9♦"), "3 cards"), (("3♠", "4♠", "6♠", "7♠", "2♥"), "5 c")):
        for card in group:
            me.click(card, last=True)
        await me.until(picked)
        me.click("m meld")
        await me.until(lambda _, gone=group[0]: gone not in me.hand)
    me.click("K♦", last=True)
    me.click("K♣ K♠ K♥")
    await me.until("K♦ onto 2")
    me.click("enter lay")
    await me.until("You are down")
    me.click("Q♦", last=True)
    me.click("discard")
    await me.until("Hector is playing")
    assert sorted(table.game.deal.hands[0]) == ["5c", "5h", "Ah", "Jc"]


async def test_an_arranged_hand_stays_put_through_turns_and_reconnection(hub, game):
    _, (_, *others), me = game
    await me.press(me.to("2♥") + "<<<", lambda _: me.hand[9] == "2♥")
    arranged = me.hand
    await me.press("d", "new")
    assert me.hand == [*arranged, "5♣"]
    await me.press(me.to("Q♦") + "x", "Hector is playing")
    await others[0].request(Draw("discard"))
    await others[0].request(Discard("Qd"))
    again = Screen(hub, "Nana")
    await again.until("While you were away: 1 turn")
    assert again.hand == [card for card in (*arranged, "5♣") if card != "Q♦"]
    await me.until("somewhere else")


async def test_sorting_and_grouping(game):
    _, _, me = game
    await me.press("o", lambda _: me.hand[:4] == ["3♠", "4♠", "6♠", "7♠"])
    await me.press("g", lambda _: "3♠ 4♠ 2♥ 6♠ 7♠" in " ".join(me.hand))


async def test_typing_or_pasting_never_plays_a_card(game):
    table, (_, hector, *_), me = game
    before = table.game
    me.type("\x1b[200~dxy\r\x1b[201~")
    await me.press("/dx [/oops] \x1b[200~t\x1b]0;x\x07\x1b[201~" + ENTER, r"Nana: dx \[/oops\] t")
    assert table.game is before
    assert hector.table.chat[-1].text == "dx [/oops] t]0;x"


async def test_a_turn_arriving_rings_but_does_not_steal_the_typing(hub):
    table, sessions = await stacked_table(hub, HANDS, STOCK, OPENING[:-1], RULES)
    me = Screen(hub, "Nana")
    await me.press("/half a", "half a_")
    await sessions[3].request(Discard("As"))
    await me.until("Your turn is waiting")
    await me.press(" word", "half a word_")
    assert table.game.phase == "draw"
    assert me.screen.title == "Your turn - Big Bertha"
    assert b"\x07\x1b]2;Your turn" in me.received


async def test_quick_phrases_and_mute(game):
    _, (_, hector, *_), me = game
    await me.press("/" + DOWN * 2 + ENTER, "Nana: God must hate me")
    await me.press("\t", "Mute")
    me.click("Mute the chat")
    await hector.request(ask.Chat("psst"))
    await me.press("d", "You drew 5♣")
    assert "psst" not in me.text


async def test_a_table_without_the_coach(hub):
    await stacked_table(hub, HANDS, STOCK, OPENING, RULES, coach=False)
    me = Screen(hub, "Nana")
    await me.press("d", "You drew")
    assert "no coach" in me.text and "Space picks cards to meld" in me.text
    for key in "lhg":
        await me.press(LEFT, lambda text: "without the coach" not in text)
        await me.press(key, "without the coach")
    assert not any(words in me.text for words in ("have it", "go down", "best lay"))
    await me.press(me.to("9♣") + "x", "Hector is playing")


async def test_a_board_too_full_for_a_phone_scrolls_and_says_so(hub):
    await stacked_table(hub, CROWDED_HANDS, CROWDED_STOCK, CROWDED_STEPS)
    me = Screen(hub, "Nana", (40, 20))
    await me.until("↓ 12 more melds")
    await me.press(DOWN * 12, lambda text: "↓" not in text)
    await me.until(r"(?s)▶You.*10♣10♣10♦.*↑ \d+ more melds")


async def test_a_hint_points_at_the_card_to_throw(game):
    table, _, me = game
    await me.press("dl" + ENTER, "You are down")
    advised = (await me.press("h", r"Throw (\w+.)"))[1]
    await me.press("x", "Hector is playing")
    assert label(table.game.deal.discards[-1]) == advised


async def test_a_card_added_to_a_meld_in_the_tray_counts_toward_the_contract(hub):
    hands = ("3s 4s 5s 6s 9c 9d 9h Jc Qd Kd 5h Ah Td", *HANDS[1:])
    table, _ = await stacked_table(hub, hands, STOCK, OPENING[:5], RULES)
    for seat in (2, 3):
        table.game = apply(table.game, Play(seat, Draw("discard")))
        table.game = apply(table.game, Play(seat, Discard("Ad")))
    me = Screen(hub, "Nana")
    await me.press("d", "You drew")
    await me.press(
        me.pick(
            "9♥",
            "9♣",
            "9♦",
        )
        + "m",
        "Tray",
    )
    await me.press(me.pick("3♠", "4♠", "5♠") + "m", "this run has 3")
    await me.press(me.to("6♠") + "a" + ENTER, "You are down")
    assert melds(table)[-1] == "3s 4s 5s 6s"
