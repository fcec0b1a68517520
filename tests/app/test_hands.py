"""How many keys each job takes, and that no job needs a letter."""

import re
from random import Random

import pytest

from bertha_core.engine.arranging import sorted_hand
from bertha_core.protocol import requests as ask
from bertha_tui.app.hand import HandCursor
from bertha_tui.app.screens.lesson import LessonScreen
from bertha_tui.app.screens.lobby import LobbyScreen
from bertha_tui.app.screens.menu import short_codes
from bertha_tui.app.screens.place import action_id
from bertha_tui.app.screens.replay import ReplayScreen
from bertha_tui.app.screens.table import LiveTable
from bertha_tui.app.screens.waiting import WaitingRoom
from tests.app.scenes import HANDS, OPENING, RULES, STOCK
from tests.engine.playing import DECK
from tests.support.screen import Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, ESC, PAUSE, RIGHT

PLACES = (LobbyScreen, WaitingRoom, LiveTable, LessonScreen, ReplayScreen)


@pytest.fixture
async def game(hub):
    """Nana has drawn: 3♠ 4♠ 5♥ 5♣ 6♠ 7♠ 9♥ 9♣ 9♦ J♣ Q♦ K♦ A♥ 2♥."""
    table, _ = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.press("d", "You can go down")
    return table, me


def under_cursor(me):
    mark = next(row for row in me.screen.display[16:] if "▼" in row).index("▼")
    cards = [m for row in me.screen.display[17:22] for m in re.finditer(r"\w+[♣♦♥♠]", row)]
    return min(cards, key=lambda match: abs(match.start() - mark))[0]


async def test_a_card_is_reached_by_its_rank(game):
    _, me = game
    for keys, card in [
        ("2", "2♥"), ("99", "9♣"), ("J", "J♣"), ("Q", "Q♦"), ("K", "K♦"), ("A", "A♥"),
        ("55", "5♣"), ("j", "J♣"), ("k", "K♦"), ("1", "A♥"), ("9999", "9♥"),
    ]:  # fmt: skip
        me.type(keys)
        await me.settle()
        assert under_cursor(me) == card, keys
    await me.press("0", "You hold no 10")


@pytest.mark.parametrize("order", ["rank", "suit"])
def test_reaching_a_card_takes_under_two_keys_on_average(order):
    chance, counts = Random(1), []
    for _ in range(200):
        hand = HandCursor()
        hand.follow(sorted_hand(chance.sample(DECK, 14), order))
        for card in hand.cards:
            hand.index, keys = chance.randrange(14), 0
            while hand.card != card:
                hand.next_of_rank(card[0])
                keys += 1
            counts.append(keys)
    assert sum(counts) / len(counts) < 2


@pytest.mark.parametrize("coach", [True, False])
async def test_a_set_and_a_run_of_ones_own_choosing_take_at_most_twelve_keys(hub, coach):
    """Neither is the coach's choice, nor the first that is offered."""
    hands = ("3s 4s 5s 6s 7s 9c 9d 9h 9s 2h Jd Jh Ah", *HANDS[1:])
    table, _ = await stacked_table(hub, hands, "8c Qs Ad 3h 5c", OPENING, RULES, coach=coach)
    me = Screen(hub, "Nana", (120, 40))
    await me.press("d", "You drew 5♣")
    keys = ""
    for rank, meld in (("J", "Set J♦ J♥ 2♥"), ("4", "Run 4♠ 5♠ 6♠ 7♠ ")):
        me.type(rank + "m")
        await me.settle()
        keys += rank + "m"
        if "Which meld" in me.text:
            number = re.search(rf"(\d) {meld}", me.text)[1]
            me.type(number)
            keys += number
    keys += ENTER
    await me.press(ENTER, lambda _: len(table.game.deal.melds) == 6)
    assert [" ".join(meld.cards) for meld in table.game.deal.melds[4:]] == [
        "Jd Jh 2h",
        "4s 5s 6s 7s",
    ]
    assert len(keys) <= 7


@pytest.mark.parametrize("place", ["lobby", "waiting room", "table"])
async def test_any_menu_item_takes_four_keys_and_rows_keep_their_places(hub, place):
    if place == "table":
        await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    else:
        nana = await greeted(hub, "Nana", "Nana")
        if place == "waiting room":
            await nana.request(ask.Create())
    me = Screen(hub, "Nana", (120, 30))
    await me.press("\t", "Find:")
    rows = re.findall(r"│ [▶ ] ([a-z]{2}) (\S+(?: \S+)*)", me.text)
    assert len(rows) >= (35 if place == "table" else 9)
    assert "more below" not in me.text
    places = {label: me.place_of(label) for _, label in rows}
    for code, label in rows:
        await me.press("\x15" + code, re.escape(f"▶ {code} {label}"))
        assert me.place_of(label) == places[label]


async def test_tab_two_letters_and_enter(game):
    _, me = game
    await me.press("\tsc" + ENTER, "^ Score sheet")


def test_short_codes_differ_whatever_the_labels():
    codes = short_codes(["Remove 李"] * 60 + ["李小明", "", "a"])
    assert len(set(codes)) == 63
    assert all(len(code) == 2 for code in codes)


async def test_the_menu_offers_an_action_that_the_app_has_never_heard_of(hub, monkeypatch):
    from bertha_core.client import client
    from bertha_core.client.action import Action, sending

    gather, tea = (
        client.all_actions,
        Action("tea", "Put the kettle on", flow=sending(ask.Chat("Tea?"))),
    )
    monkeypatch.setattr(client, "all_actions", lambda *args: [*gather(*args), tea])
    await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    await Screen(hub, "Nana").press("\tkettle" + ENTER, "Nana: Tea")


async def test_a_whole_turn_with_arrows_and_enter_alone(hub):
    table, _ = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana", (80, 24))
    await me.until("have it")

    async def choose(label):
        await me.press(PAUSE + ENTER, "What now")
        await me.choose_row(label)
        await me.settle()

    await choose("Draw from the stock")
    for card, meld in (("9♥", "Set 9"), ("3♠", "Run 3♠ 4♠ 2♥.5. 6♠ 7♠")):
        me.type(RIGHT * ((me.hand.index(card) - me.hand.index(under_cursor(me))) % len(me.hand)))
        await choose("Make a meld")
        await me.choose_row(meld)
        await me.settle()
    await me.press(ENTER, "You can lay 1 card")
    await choose("Discard")
    await me.press(DOWN + ENTER, "Hector is playing")
    assert len(table.game.deal.melds) == 6


async def test_a_vote_and_the_menu_with_arrows_and_enter_alone(hub):
    _, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING[:2], RULES)
    await hector.request(ask.Propose("adjourn"))
    me = Screen(hub, "Nana")
    await me.press(ENTER, "What now")
    await me.choose_row("No")
    await me.until("Hector is playing")
    await me.press("\t", "Find:")
    await me.choose_row("Score sheet")
    await me.until("^ Score sheet")


async def test_the_coach_marks_the_melds_that_the_chosen_card_fits(game):
    _, me = game
    await me.press("6", "3 fits")
    await me.press("Q", lambda text: "fits" not in text)


async def test_a_tray_survives_a_reconnection(hub, game):
    _, me = game
    await me.press("9m1", "Tray: 9")
    me.connection.lose()
    again = Screen(hub, "Nana")
    await again.until("Tray: 9")
    await again.press("u", lambda _: len(again.hand) == 14)


async def test_the_tracker_and_the_labelled_groups(game):
    _, me = game
    await me.press("g", "set .* run .* spare")
    await me.press("e", "(?i)unseen")
    await me.press("e", lambda text: "unseen" not in text.lower())


async def test_the_wheel_scrolls_a_page(game):
    _, me = game
    await me.press("?", "more below")
    await me.press("\x1b[<65;9;9M" * 30, lambda text: "above" in text and "below" not in text)
    await me.press("\x1b[<64;9;9M" * 30 + ESC, "You can go down")


def test_b_has_one_meaning():
    keyed = [each for page in PLACES for each in page.BINDINGS if "b" in each.key.split(",")]
    assert [action_id(each) for each in keyed] == ["stand_in"]


@pytest.mark.parametrize("page", PLACES)
def test_every_binding_has_its_method(page):
    for binding in page.BINDINGS:
        assert hasattr(page, "action_" + binding.action.partition("(")[0]), binding


async def test_play_now_offers_length_and_level_in_one_step_and_remembers_them(hub):
    me = Screen(hub, "key", user="nana")
    await me.press(ENTER + "p" + DOWN + RIGHT * 2 + DOWN + RIGHT + ENTER, "deal 1")
    state = hub.tables[0].state
    assert state.rules.contracts == (1, 2, 3)
    assert [seat.bot for seat in state.seats[1:]] == ["expert"] * 3
    await me.press("q" + DOWN + ENTER + "p", "(?s)‹ 3 contracts ›.*‹ expert ›")
