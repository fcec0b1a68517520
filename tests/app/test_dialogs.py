"""Each kind of outcome has one screen, whatever flow it comes from."""

import re
from base64 import b64encode
from dataclasses import replace
from pathlib import Path

import pytest
import segno
from textual.binding import Binding

from bertha_core.client import client as client_module
from bertha_core.client.action import Action
from bertha_core.client.options import Option
from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Choose,
    Confirm,
    Copy,
    Done,
    Field,
    Form,
    Qr,
    Show,
    Text,
)  # fmt: skip
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.events import Message
from bertha_tui.app.screens.lobby import LobbyScreen
from tests.support.screen import ADDRESS, Screen, greeted, stacked_table
from tests.support.terminal import DOWN, ENTER, ESC, RIGHT

LINK = "https://cards.example.net/t/KJ4M7X"


@pytest.fixture
def opening(hub, monkeypatch):
    """A lobby whose menu has been used to start a flow that gives this outcome."""

    async def opened(outcome, **screen):
        async def flow(client):
            return outcome

        gather, trial = client_module.all_actions, Action("trial", "Trial", flow=flow)
        monkeypatch.setattr(client_module, "all_actions", lambda *args: [*gather(*args), trial])
        await greeted(hub, "Nana", "key")
        me = Screen(hub, "key", **screen)
        me.type("\ttrial" + ENTER)
        await me.settle()
        return me

    return opened


def giving(outcome):
    async def run():
        return outcome

    return run


async def test_each_answer_leads_to_the_next_outcome_and_a_refusal_keeps_the_line(opening):
    async def answer(text):
        if text != "Earl Grey":
            raise Refusal("no", "We are out of that.")
        return Confirm("With [b]milk[/b]?", giving(Done("Tea is up.")))

    ask = Ask("Tea", "Which tea?", answer)
    me = await opening(
        Choose("Drink?", (Choice("Coffee", giving(Done())), Choice("Tea", giving(ask))))
    )
    await me.press("2Earl" + ENTER, "(?s)Earl_.*out of that")
    await me.press(" Grey" + ENTER, r"With \[b\]milk")
    await me.press("y", "(?s)Lobby.*Tea is up")


async def test_escape_never_goes_back_to_a_page_that_its_own_choice_has_outdated(opening):
    turn_on = Choice("Turn it on", giving(Show("Kettle", (Text("It is on."),))))
    me = await opening(Show("Kettle", (Text("It is off."),), (turn_on,)))
    await me.press("1", "It is on")
    await me.press(ESC, "Lobby")


async def test_a_form_is_changed_by_arrows_or_clicks_and_sent_by_enter(opening):
    sugar = Option("sugar", "Sugar", {0: "none", 1: "one lump", 2: "two lumps"}, "How sweet.")

    def form(value):
        async def change(key, new):
            return form(new)

        submit = Choice("Pour", giving(Done(f"Poured with {value}.")))
        return Form("Tea", (Field(sugar, value),), change, submit)

    me = await opening(form(0))
    await me.press(DOWN + RIGHT, "‹ one lump ›")
    me.click("two lumps")
    await me.press(ENTER, "Poured with 2")


async def test_text_to_copy_frees_the_mouse_and_a_qr_code_has_every_module(opening):
    me = await opening(Show("Link", (Text("Scan it."), Copy(LINK), Qr(LINK))), size=(80, 34))
    assert LINK in me.text
    assert me.received.rfind(b"?1000l") > me.received.rfind(b"?1000h")

    matrix = [list(row) for row in segno.make_qr(LINK, error="l", mask=0).matrix]
    left, top = me.place_of("█▀▀▀▀▀█")
    shown = [
        [
            me.screen.buffer[top + y // 2][left + x].data in ("█▄" if y % 2 else "█▀")
            for x in range(len(matrix))
        ]
        for y in range(len(matrix))
    ]
    assert shown == matrix
    await me.press("1", "Copied")
    assert b"\x1b]52;c;" + b64encode(LINK.encode()) in me.received
    await me.press(ESC, "Lobby")


@pytest.mark.parametrize(
    ("screen", "why"), [({"size": (40, 20)}, "larger window"), ({"term": "vt100"}, "ASCII")]
)
async def test_a_qr_code_that_could_not_be_scanned_is_not_drawn(opening, screen, why):
    me = await opening(Show("Link", (Qr(LINK * 2),)), **screen)
    assert why in me.text


async def test_several_notices_at_once_are_all_shown(hub):
    await greeted(hub, "Nana", "key")
    before = set(hub.online.visits)
    me = Screen(hub, "key")
    await me.until("Lobby")
    (session,) = set(hub.online.visits) - before
    for text in ("The first thing.", "The second thing."):
        session.inbox.put(Message("trial", text))
    await me.until("(?s)first thing.*second thing")


@pytest.mark.parametrize("size", [(40, 20), (80, 24)])
async def test_a_qr_code_is_seen_whole_in_a_small_window(hub, size):
    address = replace(ADDRESS, url="https://cards.example.net")
    me = Screen(hub, user="nana", size=size, address=address)
    await me.press(ENTER + "o" + ENTER + "i2", "█▀▀▀▀▀█")
    await me.settle()
    assert me.text.count("█▀▀▀▀▀█") == 3 and "more below" not in me.text
    await me.press(ESC, "https")


async def test_a_qr_code_joins_its_page_when_the_window_grows_and_leaves_when_it_shrinks(hub):
    me = Screen(hub, user="nana", address=replace(ADDRESS, url="https://cards.example.net"))
    await me.press(ENTER + "o" + ENTER + "i", "Show a QR code of the link")
    me.resize(160, 48)
    await me.until("(?s)https.*█▀▀▀▀▀█")
    assert "QR" not in me.text
    me.resize(80, 24)
    await me.until("2 +Show a QR code")


async def test_the_table_form_starts_on_its_button_and_asks_three_things(hub):
    me = Screen(hub, user="nana")
    await me.press(ENTER + "o", r"(?s)▶ Open the table.*Players.*Rules.*over days.*More settings")
    assert "Coach" not in me.text
    await me.press(DOWN * 3 + RIGHT + ENTER, r"Table \w{6} · over days")


async def test_the_screen_in_the_developers_guide_works(hub, monkeypatch):
    guide = (Path(__file__).parents[2] / "docs/reference/development.md").read_text("utf-8")
    example = {"__name__": __name__}
    exec(re.search(r"(?s)## Adding a screen.*?```python(.*?)```", guide)[1], example)

    class LobbyWithTea(LobbyScreen):
        BINDINGS = (*LobbyScreen.BINDINGS, Binding("e", "tea", "tea", tooltip="Have some tea"))

        async def action_tea(self):
            await self.app.push_screen(example["TeaScreen"](self.state))

    monkeypatch.setattr("bertha_tui.app.app.LobbyScreen", LobbyWithTea)
    me = Screen(hub, user="nana")
    await me.press(ENTER + "\thave" + ENTER, "(?s)kettle is on.*▶ Earl Grey")
    await me.press(DOWN + ENTER, "Pour the Mint")
    await me.press("y", "(?s)Lobby.*Here is your Mint")


async def test_the_help_shows_a_few_keys_until_it_is_asked_for_the_rest(hub):
    await stacked_table(hub, ["9s", "9h", "9d"])
    me = Screen(hub, "Nana")
    await me.press("?", "More keys")
    assert "Draw from the stock" in me.text and "Sort by suit" not in me.text
    await me.press("m", "Sort by suit")
