"""What the page does while the server's answers are on their way, or lost."""

import asyncio
import json
import resource

import pytest
from playwright.async_api import expect

from tests.server.helpers import eventually
from tests.web.playing import on_turn, over_ssh
from tests.web.test_crowded_table import on_a_crowded_turn
from tests.web.visitor import PHONE

_NOTE_ORDERS = """() => {
  const order = () => [...app.querySelectorAll(".slot")].map((it) => it.dataset.identity).join();
  window.orders = new Set([order()]);
  new MutationObserver(() => orders.add(order())).observe(app, { childList: true, subtree: true });
}"""


@pytest.fixture(autouse=True)
def same_deal_every_time(monkeypatch):
    monkeypatch.setenv("BERTHA_LUCK", "1")


@pytest.fixture
async def nan(cable, chromium):
    """A visitor behind the cable. `sent` has her page's requests."""
    visitor = await chromium.device(PHONE)
    visitor.sent = []

    def watch(socket):
        socket.on("framesent", lambda frame: visitor.sent.append(json.loads(frame)))

    visitor.page.on("websocket", watch)
    return visitor


@pytest.fixture
async def robin(site):
    async with over_ssh(site, "Robin") as client:
        yield client


def sent(visitor, do):
    return [request for request in visitor.sent if request["do"] == do]


async def test_a_first_visit_logs_in_while_its_scripts_load(site, nan):
    has_logged_in = asyncio.Event()

    async def hold(route):
        await has_logged_in.wait()
        await route.continue_()

    await nan.page.route("**/main.js", hold)
    await nan.page.goto(site.url, wait_until="commit")
    await eventually(lambda: sent(nan, "login"))
    has_logged_in.set()
    await expect(nan.page.get_by_label("What is your name?")).to_be_visible()
    assert await nan.page.evaluate("document.styleSheets.length") == 1


async def test_picking_moving_and_sorting_wait_for_no_answer(site, cable, nan, robin):
    await on_turn(nan, site, robin)
    press, picked = nan.page.keyboard.press, nan.page.locator(".hand [aria-pressed=true]")
    by_rank = await nan.hand()
    await press("o")
    await nan.settled()
    by_suit = await nan.hand()
    assert by_suit != by_rank

    cable.down.clear()
    await nan.cards.first.tap()
    await expect(picked).to_have_count(1)
    await press("Space")
    await expect(picked).to_have_count(0)
    for _ in range(2):
        await press("Shift+ArrowRight")
    assert await nan.hand() == [*by_suit[1:3], by_suit[0], *by_suit[3:]]
    await nan.button("Sort").tap()
    assert await nan.hand() == by_suit
    for order in (by_rank, by_suit, by_rank):
        await press("o")
        assert await nan.hand() == order
    await nan.let_go(nan.cards.first, nan.cards.last)
    assert await nan.hand() == [*by_rank[1:], by_rank[0]]

    # The answers come one by one, and none of them takes the hand back to an earlier order.
    await nan.page.evaluate(_NOTE_ORDERS)
    cable.down.set()
    await nan.settled()
    assert await nan.page.evaluate("orders.size") == 1

    # A hand that was put in order by hand is sorted the other way, as the page foresaw.
    await nan.drag(nan.cards.last, nan.cards.first)
    assert await nan.hand() == by_rank
    await press("o")
    assert await nan.hand() == by_suit
    await nan.settled()
    assert await nan.hand() == by_suit


async def test_an_order_that_is_refused_or_lost_goes_back_and_says_why(site, cable, nan, robin):
    await on_turn(nan, site, robin)
    before = await nan.hand()

    cable.go_dead()
    await nan.button("Sort").tap()
    assert await nan.hand() != before
    await nan.wake()
    await nan.is_told("The line dropped")
    await expect(nan.messages).not_to_contain_text("Reconnecting")
    assert await nan.hand() == before

    cable.up.clear()
    await nan.let_go(nan.cards.first, nan.cards.last)
    assert await nan.hand() != before
    # A full disk.
    limits = resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    cable.up.set()
    await nan.is_told("tell the host")
    resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, limits)
    assert await nan.hand() == before


async def test_a_card_that_is_picked_while_a_draw_is_on_its_way_stays_picked(
    site, cable, nan, robin
):
    await on_turn(nan, site, robin)
    cable.down.clear()
    await nan.stock.tap()
    await nan.cards.first.tap()
    card = (await nan.hand())[0]
    cable.down.set()
    await nan.settled()
    await expect(nan.cards).to_have_count(14)
    await expect(nan.button(card)).to_have_attribute("aria-pressed", "true")


async def test_a_dropped_card_goes_without_waiting_to_hear_where_it_fits(site, cable, nan, robin):
    await on_a_crowded_turn(nan, site, robin)
    cable.down.clear()
    await nan.let_go(nan.button("nine of diamonds"), nan.button("set 8"))
    await eventually(lambda: len(sent(nan, "act")) == 2)
    cable.down.set()
    await expect(nan.button("two of clubs")).to_be_visible()
    for name in ("Take back", "Best lay", "Lay the tray"):
        await nan.tap(name)

    cable.down.clear()
    await nan.let_go(nan.cards.first, nan.discard_pile)
    await robin.until(lambda view: view["seats"][1]["cards"] == 0)


async def test_a_page_that_wakes_with_a_dead_socket_waits_for_no_timer(site, cable, nan, robin):
    await on_turn(nan, site, robin)
    cable.down.clear()
    await nan.stock.tap()
    await robin.until(lambda view: view["phase"] == "play")
    cable.go_dead()
    await nan.page.evaluate("window.setTimeout = () => 0")
    await nan.wake()
    await expect(nan.cards).to_have_count(14)
    assert len(sent(nan, "act")) == 1


async def test_a_page_that_wakes_with_a_live_socket_keeps_it(site, cable, nan):
    await nan.arrive(site.url, "Nan")
    await nan.tap("Join by code")
    cable.reroute()
    cable.up.clear()
    async with nan.page.expect_websocket() as opened:
        await nan.wake()
    spare = await opened.value
    await nan.type("nonsense")  # Its answer comes after that to the page's own check.
    cable.up.set()
    await eventually(spare.is_closed)
    assert len(sent(nan, "login")) == 1


async def test_a_name_whose_line_drops_stays_in_its_box(site, cable, nan):
    await nan.page.goto(site.url)
    box = nan.page.get_by_label("What is your name?")
    await box.fill("Nan")
    cable.go_dead()
    await box.press("Enter")
    await nan.wake()
    await eventually(lambda: len(sent(nan, "login")) == 2)
    await expect(nan.messages).to_be_empty()
    await expect(box).to_have_value("Nan")
    await nan.tap("Go")
    await nan.sees("Hello, Nan")


async def test_an_answer_to_an_old_question_never_goes_to_a_new_one(site, cable, nan):
    await nan.page.goto(site.url)
    await nan.page.locator("#answer").fill("Nan")
    # Go is tapped on the new connection, before that has asked its own first question.
    await nan.page.evaluate("""() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (text) {
        send.call(this, text);
        if (text.includes("login")) queueMicrotask(() => answer.form.requestSubmit());
      };
    }""")
    cable.go_dead()
    await nan.wake()
    await nan.is_told("Trying again")
    await expect(nan.messages).to_be_empty()
    await expect(nan.page.locator("#answer")).to_have_value("Nan")
    assert not sent(nan, "answer")


@pytest.mark.parametrize("way_back", ["wake", "reload"])
async def test_what_is_typed_in_a_form_on_a_dead_line_stays(site, cable, nan, way_back):
    await nan.arrive(site.url, "Nan")
    await nan.tap("Your family's rules")
    nan.is_cut_off = True
    cable.go_dead()
    await nan.dialog.get_by_label("Name").fill("Gran's")
    await nan.dialog.get_by_label("Ladder").fill("2 sets of 3")
    if way_back == "wake":
        await nan.wake()
    else:
        cable.cut()
        await nan.page.reload()
    await eventually(lambda: len(sent(nan, "login")) >= 2)
    await expect(nan.messages).not_to_contain_text("Reconnecting")
    await nan.tap("Check them")
    await expect(nan.dialog).to_contain_text("Gran's, as understood")
    await expect(nan.dialog).to_contain_text("1. two sets of 3")
