"""A turn at the table, by keyboard and by mouse."""

import pytest

from bertha_core.engine.cards import label
from bertha_core.engine.game import apply
from bertha_core.engine.moves import Discard, Draw, Play
from bertha_core.protocol import requests as ask
from bertha_tui.app.table.motion import FlightLimit
from bertha_tui.app.widgets.table_area import TableArea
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
from tests.support.terminal import DOWN, ENTER, ESC, LEFT, RIGHT

DREW = r"You drew \w+[♣♦♥♠]\."
WHEEL_UP = "\x1b[<64;5;5M"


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
    await me.press(me.pick("9♥", "9♣", "9♦") + "m", "Contract 2 needs .* this lay has no run")
    await me.press(me.pick("3♠", "4♠", "6♠", "7♠", "2♥") + "m", "Lay the tray")
    assert len(melds(table)) == 4
    await me.press("u", lambda _: "2♥" in me.hand)
    await me.press(
        me.pick("3♠", "4♠", "6♠", "7♠", "2♥") + "m" + ENTER, "Discard a card to end|You can lay"
    )
    assert melds(table)[4:] == ["9h 9c 9d", "3s 4s 2h 6s 7s"]


async def test_the_player_chooses_which_end_a_two_takes(game):
    _, _, me = game
    await me.press("d", DREW)
    await me.press(me.pick("6♠", "7♠", "2♥") + "m", "Which meld do you mean")
    await me.press(DOWN + ENTER, r"Tray: 6♠ 7♠ 2♥\(8\)")


async def test_best_lay_then_discard(game):
    table, _, me = game
    await me.press("dl" + ENTER, "Discard a card to end|You can lay")
    assert melds(table)[1] == "Kc Ks Kh Kd"
    await me.press("Qx", "Hector is playing")
    assert table.game.deal.discards[-1] == "Qd"


async def test_a_refusal_teaches_and_changes_nothing(game):
    table, _, me = game
    before = table.game
    await me.press("x", "Draw a card first")
    assert table.game is before
    await me.press("d", DREW)
    await me.press(me.pick("3♠", "5♥", "9♦") + "m", "neither a set")


@pytest.mark.parametrize(
    ("confirm", "laid", "keys", "question"),
    [
        ("risky", False, "2", "2♥ is wild"),
        ("risky", False, "9", "You could lay 9"),
        ("risky", False, "Q", "You could go down first"),
        ("risky", True, "Q", None),
        ("always", True, "Q", "Discard Q♦"),
        ("never", False, "2", None),
    ],
)
async def test_when_a_discard_asks_first(game, confirm, laid, keys, question):
    table, _, me = game
    steps = RIGHT * ("risky", "always", "never").index(confirm)
    await me.press("\tsettings" + ENTER + DOWN * 4 + steps + ESC + "d", "You drew 5♣")
    if laid:
        me.type("l" + ENTER)
    await me.press(keys + "x", question or "Hector is playing")
    if question:
        await me.press("n", lambda text: question not in text)
        assert table.game.deal.turn == 0
        await me.press("xy", "Hector is playing")


async def test_ending_a_turn_with_a_two_that_could_have_gone_asks_first(hub):
    hands = ("3s 4s 5s 6s 9c 9d 9h 2h Jd Qh 8d 5h Ah", *HANDS[1:])
    await stacked_table(hub, hands, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.press("d9m1" + "3m1" + ENTER + "8x", "You could still lay .*2♥.*Discard 8♦ anyway")


async def test_swapping_for_a_two(hub):
    hands = ("6h 9c 9d 9h 3s 4s 6s Jc Qd Kd 5h Ah Td", *HANDS[1:])
    table, _ = await stacked_table(hub, hands, STOCK, OPENING, RULES | {"swap_twos": True})
    me = Screen(hub, "Nana")
    await me.press("d", DREW)
    await me.press(me.to("6♥") + "w", "Tray: swap 6♥ into meld 1")
    await me.press(me.pick("3♠", "4♠", "6♠", "2♦") + "m", r"2♦\(5\)")
    await me.press(me.pick("9♣", "9♦", "9♥") + "m" + ENTER, "Discard a card to end|You can lay")
    assert melds(table)[0] == "4h 5h 6h 7h 8h"
    assert "3s 4s 2d 6s" in melds(table)


async def test_the_mouse_alone_is_enough(game, monkeypatch):
    # The coach's news changes the footer, and these clicks follow faster than a person's could.
    monkeypatch.setattr("bertha_tui.app.gestures.REACTION_SECONDS", 0)
    table, _, me = game

    async def click(words, last=False):
        me.click(words, last)
        await me.settle()

    await click("stock")
    for group in (("9♥", "9♣", "9♦"), ("3♠", "4♠", "6♠", "7♠", "2♥")):
        for card in group:
            await click(card, last=True)
        await click("m meld")
    await click("K♦", last=True)
    await click("K▏K▏K")
    await click("enter lay")
    await click("Q♦", last=True)
    await click("discard ┗")
    await me.until("Hector is playing")
    assert sorted(table.game.deal.hands[0]) == ["5c", "5h", "Ah", "Jc"]


async def test_an_arranged_hand_stays_put_through_turns_and_reconnection(hub, game):
    _, (_, *others), me = game
    await me.press(me.to("2♥") + "<<<", lambda _: me.hand[9] == "2♥")
    arranged = me.hand
    await me.press("d", "You drew 5♣")
    assert me.hand == [*arranged, "5♣"]
    await me.press("Qxy", "Hector is playing")
    await others[0].request(Draw("discard"))
    await others[0].request(Discard("Qd"))
    again = Screen(hub, "Nana")
    await again.until("Hector took Q♦")
    assert again.hand == [card for card in (*arranged, "5♣") if card != "Q♦"]
    await me.until("another device")


async def test_sorting_and_grouping(game):
    _, _, me = game
    await me.press("o", lambda _: me.hand[:4] == ["3♠", "4♠", "6♠", "7♠"])
    await me.press("g", lambda _: "3♠ 4♠ 2♥ 6♠ 7♠" in " ".join(me.hand))


async def test_typing_or_pasting_never_plays_a_card(game):
    table, _, me = game
    before = table.game
    me.type("\x1b[200~dxy\r\x1b[201~")
    await me.press("/dx [/oops] \x1b[200~t\x1b]0;x\x07\x1b[201~" + ENTER, r"Nana: dx \[/oops\] t")
    assert table.game is before
    assert table.chat.lines_for(table.state.people[0], table.state)[-1].text == "dx [/oops] t]0;x"


async def test_a_turn_arriving_rings_but_does_not_steal_the_typing(hub):
    table, sessions = await stacked_table(hub, HANDS, STOCK, OPENING[:-1], RULES)
    me = Screen(hub, "Nana")
    await me.press("/half a", "half a_")
    await sessions[3].request(Discard("As"))
    await me.until("The table waits for you")
    await me.press(" word", "half a word_")
    assert table.game.phase == "draw"
    assert me.screen.title == "Your turn - Big Bertha"
    assert b"\x07\x1b]2;Your turn" in me.received


async def test_quick_phrases_and_mute(game):
    _, (_, hector, *_), me = game
    await me.press("/" + DOWN * 2 + ENTER, "Nana: God must hate me")
    await me.press("\tmute" + ENTER, "The chat is muted")
    await hector.request(ask.Chat("psst"))
    await me.press("d", "You drew 5♣")
    assert "psst" not in me.text


async def test_a_table_without_the_coach(hub):
    await stacked_table(hub, HANDS, STOCK, OPENING, RULES, coach=False)
    me = Screen(hub, "Nana")
    await me.press("d", DREW)
    assert "no coach" in me.text and "Lay cards if you can" in me.text
    for key in "lhg":
        await me.press(LEFT, lambda text: "plays without" not in text)
        await me.press(key, "plays without")
    assert not any(words in me.text for words in ("have it", "go down", "best lay"))
    await me.press(me.to("9♣") + "x", "Hector is playing")


async def test_the_wheel_and_the_arrows_scroll_the_log(hub):
    await stacked_table(hub, CROWDED_HANDS, CROWDED_STOCK, CROWDED_STEPS)
    me = Screen(hub, "Nana")
    await me.press(LEFT, "Rita drew")
    await me.press(WHEEL_UP * 10, "turned up 7♥")
    await me.press(DOWN * 30, lambda text: "turned up" not in text)


async def test_a_hint_points_at_the_card_to_throw(game):
    table, _, me = game
    await me.press("dl" + ENTER, "Discard a card to end|You can lay")
    advised = (await me.press("h", r"Throw (\w+[♣♦♥♠])"))[1]
    await me.press("x", "Hector is playing")
    assert label(table.game.deal.discards[-1]) == advised


async def test_a_card_added_to_a_meld_in_the_tray_counts_toward_the_contract(hub):
    hands = ("3s 4s 5s 6s 9c 9d 9h Jc Qd Kd 5h Ah Td", *HANDS[1:])
    table, _ = await stacked_table(hub, hands, STOCK, OPENING[:5], RULES)
    for seat in (2, 3):
        table.game = apply(table.game, Play(seat, Draw("discard")))
        table.game = apply(table.game, Play(seat, Discard("Ad")))
    me = Screen(hub, "Nana")
    await me.press("d", DREW)
    await me.press(me.pick("9♥", "9♣", "9♦") + "m", "Tray")
    await me.press(me.pick("3♠", "4♠", "5♠") + "m", "this run has 3")
    await me.press(me.to("6♠") + "a" + ENTER, "Discard a card to end|You can lay")
    assert melds(table)[-1] == "3s 4s 5s 6s"


@pytest.mark.parametrize("motion", [True, False])
async def test_motion_never_delays_a_key_and_can_be_turned_off(hub, monkeypatch, motion):
    monkeypatch.setattr(TableArea, "flights", FlightLimit())
    monkeypatch.setattr("bertha_tui.app.widgets.table_area._FRAME_SECONDS", 1000)
    area = TableArea()
    monkeypatch.setattr("bertha_tui.app.screens.tabletop.TableArea", lambda: area)
    _, (nana, *_) = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    await nana.request(ask.SetPrefs({"motion": motion}))
    me = Screen(hub, "Nana")
    await me.press("d", "You can go down")
    assert area.is_moving == motion
    await me.press("l" + ENTER + "Qx", "Hector is playing")


async def test_stepping_away_and_coming_back(game):
    _, (_, hector, *_), me = game
    await me.press("z", lambda _: hector.view().chairs[0].away)
    await me.press(RIGHT, lambda _: not hector.view().chairs[0].away)
    await me.press("\tstep away" + ENTER + "2", "standing in")
    await me.press(RIGHT, lambda text: "standing in" not in text)
    assert not hector.view().chairs[0].stand_in
