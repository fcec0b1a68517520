"""One gesture is at most one command, and only the one that the player saw.

All input goes in as bytes, through the real parser.
"""

import asyncio
from contextlib import suppress

import pytest
from msgspec.structs import replace

from bertha_core.engine.deal import dealt
from bertha_core.engine.log import Discarded
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import requests as ask
from bertha_tui.app.gestures import Command, GestureGuard
from bertha_tui.terminal.keys import Key
from tests.app.scenes import HANDS, OPENING, RULES, STOCK
from tests.engine.playing import DECK
from tests.support.screen import CLEAR, Screen, click_at, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, ESC, ESCAPE, LEFT, PAUSE, RIGHT

TWICE = "came twice"


@pytest.fixture
async def game(hub):
    """Nana to draw 5♣ or take A♠, with nothing to stop a discard."""
    table, sessions = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    await sessions[0].request(ask.SetPrefs({"confirm": "never"}))
    me = Screen(hub, "Nana")
    await me.until("have it")
    return table, sessions, me


@pytest.fixture
async def room(hub):
    """Hector's waiting room, with Nana in it."""
    hector = await greeted(hub, "Hector", "Hector")
    code = (await hector.request(ask.Create())).table
    await greeted(hub, "Nana", "Nana")
    me = Screen(hub, "Nana", user=code)
    await me.until("Waiting for Hector")
    return await hub.find(code), hector, me


@pytest.fixture
def slow_to_react(monkeypatch):
    """So that the test's key comes within the time to react, however loaded the machine is."""
    monkeypatch.setattr("bertha_tui.app.gestures.REACTION_SECONDS", 1000)


def moves(table):
    return len(table.game.deal.log)


# A repeated click or key lands on a control whose meaning the first one changed.


@pytest.mark.parametrize("slip", [0, 1])
async def test_a_double_click_on_the_discards_takes_the_card_and_throws_none(game, slip):
    table, _, me = game
    before, (x, y) = moves(table), me.place_of("discard ┗")
    await me.press(click_at(x + 2, y) + click_at(x + 2 + slip, y), TWICE)
    assert moves(table) == before + 1
    await me.press(PAUSE + click_at(x + 2, y), "Hector is playing")


async def test_a_double_click_in_the_footer_does_not_do_what_took_its_place(game):
    table, _, me = game
    before, place = moves(table), me.place_of("t take")
    await me.press(click_at(place[0] + 4, place[1]) * 2, TWICE)
    assert moves(table) == before + 1
    assert "Which meld" not in me.text


async def test_a_double_click_does_not_cancel_the_question_that_it_raised(hub):
    await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.press("d2", "You can go down")
    await me.press(click_at(*me.place_of("discard ┗")) * 2, TWICE)
    assert "2♥ is wild" in me.text


async def test_a_held_enter_opens_one_list_and_chooses_nothing(game):
    table, _, me = game
    before = moves(table)
    me.type(ENTER * 40)
    await me.settle()
    assert "What now?" in me.text and TWICE in me.text
    assert moves(table) == before


async def test_enter_twice_does_not_answer_the_question_that_it_raised(game):
    table, _, me = game
    await me.press("q" + DOWN * 2 + ENTER * 2, TWICE)
    assert "Are you sure?" in me.text
    assert table.state.seats[0].player


async def test_enter_twice_on_a_meld_does_not_lay_the_tray(game):
    table, _, me = game
    await me.press("d9m13m" + ENTER * 2, TWICE)
    assert len(table.game.deal.melds) == 4


async def test_a_held_enter_at_the_name_starts_no_game(hub):
    me = Screen(hub, user="nana")
    me.type(ENTER * 10)
    await me.settle()
    assert TWICE in me.text
    assert not hub.tables


async def test_q_twice_closes_a_page_and_does_not_quit(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER + "sqq", TWICE)
    assert me.status is None


async def test_enter_twice_sends_the_chat_and_does_not_lay(game):
    table, _, me = game
    await me.press("dl/hello" + ENTER * 2, TWICE)
    assert len(table.game.deal.melds) == 4


def presses_done(times, can_hurry=False):
    """The times of those that get through, where each press of Enter changes what it means."""
    guard, done = GestureGuard(), []

    def press(key):
        with suppress(Refusal):
            if guard.admits(key, lambda _: Command(str(len(done))), can_hurry=can_hurry):
                guard.note_press(key, Command(str(len(done))))
                done.append(key.time)

    for key in [*(Key("enter", time=time) for time in times), None]:
        if held_back := guard.release(key):
            press(held_back)
        if key:
            press(key)
    return done


@pytest.mark.parametrize("can_hurry", [False, True])
@pytest.mark.parametrize("delay", [0.25, 0.5, 0.66])
@pytest.mark.parametrize("gap", [0, 0.03, 0.1])
def test_a_held_key_counts_once(delay, gap, can_hurry):
    assert presses_done([0, *(delay + n * gap for n in range(100))], can_hurry) == [0]


def test_a_key_pressed_briskly_counts_each_time_and_a_bounce_does_not():
    assert presses_done([0, 0.3, 0.6, 0.9]) == [0, 0.3, 0.6, 0.9]
    assert presses_done([0, 0.1, 0.45, 0.55, 1.5]) == [0, 1.5]
    assert presses_done([0, 0.1, 0.2], can_hurry=True) == [0, 0.1, 0.2]


@pytest.mark.parametrize(("more", "then"), [("", "You drew 5♣"), ("Qx", "Hector is playing")])
async def test_a_key_that_was_held_back_is_done_and_in_its_order(game, monkeypatch, more, then):
    monkeypatch.setattr("bertha_tui.app.gestures.REPEAT_SECONDS", 1000)
    monkeypatch.setattr("bertha_tui.app.gestures.HELD_SECONDS", 0)
    _, _, me = game
    await me.press(ENTER * 2 + more, then)


async def test_a_name_and_enter_twice_reach_the_first_row_of_the_lobby(hub):
    await Screen(hub).press("Nana" + ENTER * 2, "Length")


async def test_the_lessons_first_steps_can_be_typed_ahead(hub):
    await Screen(hub).press("Nana" + ENTER + "l" + ENTER * 2, "step 3 of")


async def test_a_first_turn_is_played_at_once_though_x_has_just_changed(hub, slow_to_react):
    """In the waiting room it removed a player."""
    hector = await greeted(hub, "Hector", "Hector")
    nana = await greeted(hub, "Nana", "Nana")
    await nana.request(ask.SetPrefs({"confirm": "never"}))
    code = (await hector.request(ask.Create(3, pace=30))).table
    me = Screen(hub, "Nana", user=code)
    await me.until("Waiting for Hector")
    await hector.request(ask.Start())
    await me.until("stock")
    table = await hub.find(code)
    deal = table.game.deal
    table.game = replace(table.game, deal=dealt(list(DECK), 1, 0, deal.contracts))
    table.publish()
    await me.until("Press d")
    await me.press("dx", "You drew and threw")


async def test_a_whole_turn_typed_ahead_is_played_in_order(hub):
    table, _ = await stacked_table(hub, HANDS, STOCK, OPENING, RULES)
    me = Screen(hub, "Nana")
    await me.press("dl" + ENTER + RIGHT * 3 + LEFT * 3 + "55Qx", "Hector is playing")
    assert len(table.game.deal.melds) == 6
    assert table.game.deal.discards[-1] == "Qd"


async def test_turns_can_be_typed_ahead_of_bots_that_play_at_once(hub, monkeypatch):
    monkeypatch.setattr("bertha_tui.app.app._BOTS_SECONDS", 1000)
    nana = await greeted(hub, "Nana", "Nana")
    await nana.request(ask.SetPrefs({"confirm": "never"}))
    code = (await nana.request(ask.Create(3, {"contracts": [10]}, pace=0))).table
    await nana.request(ask.Start())
    me = Screen(hub, "Nana")
    await me.until("Press d")
    me.type("dxdxdx")
    await me.settle()
    log = (await hub.find(code)).game.deal.log
    assert sum(isinstance(each, Discarded) and each.seat == 0 for each in log) == 3


# The screen changes under a typist.


@pytest.mark.parametrize(("opener", "shown"), [("k", ""), ("/", "Say:"), ("\t", "Find:")])
async def test_the_game_starts_under_a_typist_and_no_card_is_played(room, opener, shown):
    table, hector, me = room
    await me.press(opener + "some ", shown + " *some _")
    await hector.request(ask.Start())
    await me.until("moved on|stock")
    await me.press("text dxy", "some text dxy_")
    await me.press(ENTER, "stock")
    assert not table.game.deal.draws_of(1)


async def test_being_removed_while_chatting_runs_nothing_in_the_lobby(hub, room):
    _, hector, me = room
    await me.press("/wait ", "wait _")
    await hector.request(ask.Remove(1))
    await me.until("Lobby")
    await me.press("for me, quick", "wait for me, quick_")
    assert len(hub.tables) == 1


async def test_a_vote_that_opens_under_the_nudge_key_is_not_answered(hub, slow_to_react):
    table, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING[:2], RULES)
    me = Screen(hub, "Nana")
    await me.until("Hector is playing")
    await hector.request(ask.Propose("adjourn"))
    await me.until("Do you agree")
    await me.press("n", "screen changed")
    assert 0 in hector.view().question.awaiting
    await me.press("y", "Flora and Angus")
    assert table.game.deal.turn == 1


@pytest.mark.parametrize("cause", ["key", "resize"])
async def test_a_vote_that_something_else_brings_on_screen_is_not_answered(
    hub, slow_to_react, monkeypatch, cause
):
    """On a busy server news waits for its turn to be drawn, and may be overtaken."""
    _, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING[:2], RULES)
    me = Screen(hub, "Nana")
    await me.until("Hector is playing")
    await me.settle()
    is_waiting, turn = asyncio.Event(), asyncio.Event()

    async def first_waits_long():
        if not is_waiting.is_set():
            is_waiting.set()
            await turn.wait()

    monkeypatch.setattr("bertha_tui.terminal.driver.wait_for_turn", first_waits_long)
    await hector.request(ask.Propose("adjourn"))
    await is_waiting.wait()
    if cause == "key":
        me.type(RIGHT)
    else:
        cleared = me.received.count(CLEAR)
        me.resize(90, 30)
        await me.until(lambda _: me.received.count(CLEAR) > cleared)
        turn.set()
    await me.until("Do you agree")
    await me.press("n", lambda text: "screen changed" in text or "Do you agree" not in text)
    assert hector.view().question


# A key's bytes fall apart.


@pytest.mark.parametrize("tail", ["[D", "\x7f", "b", "OP"])
async def test_a_late_tail_leaves_a_half_typed_line_open(game, tail):
    table, _, me = game
    before = moves(table)
    await me.press("/wait for teh" + ESCAPE, "Esc again")
    await me.press(tail + " the next one", "the next one_")
    assert moves(table) == before


async def test_late_tails_in_a_row_or_on_an_empty_line_leave_it_open(game):
    table, _, me = game
    before = moves(table)
    await me.press("/", "Say:")
    await me.press(ESCAPE, lambda text: "Say:" not in text)
    await me.press("[Ateh", "teh_")
    for _ in range(3):
        await me.press(ESCAPE, "Esc again")
        await me.press("[D", lambda text: "Esc again" not in text)
    await me.press(" dx", "teh dx_")
    assert moves(table) == before


@pytest.mark.parametrize(("opener", "sign"), [("k", "Type anything"), ("\t", "Find:")])
async def test_a_late_tail_does_not_close_a_page_that_is_typed_in(room, opener, sign):
    _, _, me = room
    await me.press(opener, sign)
    await me.press(ESCAPE, "Waiting for Hector")
    await me.press("[Hquick", "quick_")


async def test_tab_soon_after_escape_opens_the_menu(game):
    table, _, me = game
    before = moves(table)
    await me.press("s", "Score sheet")
    await me.press(ESCAPE, "stock")
    await me.press("\tth", "Find: +th_")
    assert moves(table) == before


async def test_a_menu_that_a_late_tail_opens_again_is_still_of_its_old_place(room):
    table, hector, me = room
    await me.press("\t", "Find:")
    await hector.request(ask.Start())
    await me.until("moved on. Press Esc to see it")
    await me.press(ESCAPE, "stock")
    await me.press("[B", "moved on. Press Esc to see it")
    await me.press(ENTER, lambda text: "moved on, so" in text and "stock" in text)
    assert not table.closed


async def test_a_refused_key_is_not_spoken_of_on_the_next_screen(room):
    _, hector, me = room
    await me.press("%", "does nothing here")
    await hector.request(ask.Start())
    await me.until("stock")
    assert "does nothing" not in me.text


async def test_backspace_soon_after_escape_erases_a_letter(game):
    _, _, me = game
    await me.press("/oops" + ESCAPE, "Esc again")
    await me.press("\x7f", "oop_")


async def test_alt_backspace_erases_a_word(game):
    _, _, me = game
    await me.press("/wait for teh\x1b\x7fthe next one", "wait for the next one_")


async def test_escape_twice_drops_a_line_and_never_ends_the_connection(hub, game):
    _, _, me = game
    await me.press("/oops" + ESC * 2 + "d", "You drew 5♣")
    newcomer = Screen(hub)
    await newcomer.press("Gran" + ESC * 3 + "ny\x1b\x7fRita", " Rita_")


async def test_the_terminals_cursor_is_where_one_types(game):
    _, _, me = game
    await me.press("/abcd" + LEFT * 2, lambda _: me.screen.cursor.x == 9)
    await me.press("X", "abXcd")
    assert me.screen.cursor.y == 23


# A list changes under the cursor.


async def test_the_remove_list_never_removes_whoever_took_the_seat_since(hub):
    me = Screen(hub, user="nana")
    code = (await me.press(ENTER + "o" + ENTER, r"Table (\w{6})"))[1]
    hector, flora, angus = [await greeted(hub, name) for name in ("Hector", "Flora", "Angus")]
    for session in (hector, flora):
        await session.request(ask.Join(code))
    await me.until("Flora")
    await me.press("x", "Remove Hector")
    await hector.request(ask.Leave())
    await angus.request(ask.Join(code))
    await me.settle()
    await me.press(ENTER, "table has changed")
    assert angus.view().you == 1


async def test_the_lobbys_cursor_keeps_to_its_table_or_says_that_it_has_gone(hub):
    hosts = [await greeted(hub, name) for name in ("Hector", "Flora", "Angus")]
    codes = [(await host.request(ask.Create())).table for host in hosts]
    by_code = dict(zip(codes, hosts, strict=True))
    me = Screen(hub, user="nana")
    first = (await me.press(ENTER + RIGHT, r"▶ Join (\w+)"))[1]
    second = (await me.press(DOWN, rf"▶ Join (?!{first})(\w+)"))[1]
    await by_code[first].request(ask.Leave())
    await me.until(lambda text: first not in text)
    assert f"▶ Join {second}" in me.text
    await by_code[second].request(ask.Leave())
    await me.until("no longer there")
    await me.press(ENTER, "nothing was done")
    assert "Lobby" in me.text


async def test_a_click_on_a_row_that_has_just_moved_does_nothing(hub, slow_to_react):
    hosts = {}
    for name in ("Hector", "Flora"):
        session = await greeted(hub, name)
        hosts[(await session.request(ask.Create())).table] = session
    await greeted(hub, "Nana", "Nana")
    me = Screen(hub, "Nana")
    first = (await me.until(r"Join ([A-Z0-9]{6})"))[1]
    place = me.place_of(f"Join {first}")
    await hosts[first].request(ask.Leave())
    await me.until(lambda text: first not in text)
    await me.press(click_at(*place), "screen changed")


async def test_a_question_about_cards_goes_when_the_table_moves_on(game):
    _, (_, *others), me = game
    await me.press("d\tadjourn" + ENTER + "46m", "Which meld")
    for other in others:
        await other.request(ask.Vote(True))
    await me.until("adjourned")
    assert "Which meld" not in me.text


# Input is ignored with no word.


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        ("в", "Latin"),
        ("é", "Latin"),
        (";", '";" does nothing here'),
        ("\x1b[15~", "F5 does nothing"),
        ("\x1bd", r"Alt\+D does nothing"),
        ("\x1b[200~dx\x1b[201~", "takes text"),
        (click_at(40, 0), "nothing to click"),
        ("x", "Draw a card first"),
        ("r", "cannot be done"),
        ("8", "You hold no 8"),
        ("f", "does nothing just"),
    ],
)
async def test_input_that_does_nothing_says_why(game, keys, why):
    table, _, me = game
    before = moves(table)
    await me.press(keys, why)
    assert moves(table) == before


async def test_a_line_that_is_full_says_so(game):
    _, _, me = game
    await me.press("/\x1b[200~" + "x" * 1000 + "\x1b[201~", "line is full")


# Front ends disagree.


async def test_the_only_person_at_a_table_is_told_that_leaving_deletes_the_game(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER + "p" + ENTER + "q" + DOWN * 2 + ENTER, r"(?s)only person.*deleted")


async def test_a_vote_rings(hub):
    _, (_, hector, *_) = await stacked_table(hub, HANDS, STOCK, OPENING[:2], RULES)
    me = Screen(hub, "Nana")
    await me.until("Hector is playing")
    seen = len(me.received)
    await hector.request(ask.Propose("adjourn"))
    await me.until("Do you agree")
    assert b"\a" in me.received[seen:]


async def test_a_setting_changed_elsewhere_is_not_undone(hub):
    elsewhere = await greeted(hub, "Nana", "Nana")
    me = Screen(hub, "Nana")
    await me.press("s", "Theme")
    await elsewhere.request(ask.SetPrefs({"bell": False}))
    await me.press(RIGHT, "‹ light ›")
    prefs = (await elsewhere.request(ask.SetPrefs())).prefs
    assert (prefs.bell, prefs.theme) == (False, "light")
