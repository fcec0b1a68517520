"""Whatever breaks, the same seat and the same cards come back."""

import asyncio
import re

from playwright.async_api import expect

from tests.web.playing import on_turn, over_ssh, seated
from tests.web.visitor import SIZES


async def holds(visitor, cards):
    await expect(visitor.messages).not_to_contain_text("Reconnecting")
    await expect(visitor.cards).to_have_count(len(cards))
    assert await visitor.hand() == cards


async def test_a_reload_back_a_second_tab_and_a_restart(chromium, site):
    nan = await chromium.device()
    async with over_ssh(site, "Robin") as robin:
        code = await on_turn(nan, site, robin)
    await nan.tap("Group")
    await nan.tap(nan.stock)
    cards = await nan.hand()
    await nan.inspect("grouped", SIZES)

    await nan.page.reload()
    await holds(nan, cards)

    await nan.tap("Menu")
    await nan.page.go_back()
    await expect(nan.dialog).to_be_hidden()
    await nan.tap(nan.cards.first)
    await nan.page.go_back()
    await nan.is_told("still at the table")
    await nan.page.goto("about:blank")
    await nan.page.go_back()
    await holds(nan, cards)

    other = await nan.new_tab()
    await other.page.goto(site.url)
    await holds(other, cards)
    await expect(other.page).to_have_url(f"{site.url}/t/{code}")
    await expect(nan.button("Play here")).to_be_visible()
    await nan.inspect("replaced", SIZES)
    await nan.tap("Play here")
    await holds(nan, cards)
    await expect(other.button("Play here")).to_be_visible()

    nan.is_cut_off = True
    await asyncio.to_thread(site.stop)
    await expect(nan.messages).to_contain_text("Reconnecting")
    await nan.inspect("reconnecting")
    await asyncio.to_thread(site.start)
    await holds(nan, cards)
    await expect(other.button("Play here")).to_be_visible()


async def test_a_move_whose_reply_is_lost_counts_once(site, cable, chromium):
    async with over_ssh(site, "Robin") as robin:
        nan = await chromium.device()
        sent = []
        nan.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
        await on_turn(nan, site, robin)
        nan.is_cut_off = True

        # A locked screen: the socket looks open, and nothing comes through it.
        cable.down.clear()
        cable.reroute()
        await nan.stock.tap()
        await robin.until(lambda view: view["phase"] == "play")
        await nan.discard_pile.tap()
        await nan.wake()
        await expect(nan.cards).to_have_count(14)
        cards = await nan.hand()

        cable.refuses = True
        cable.cut()
        await expect(nan.messages).to_contain_text("Reconnecting")
        await nan.tap(nan.cards.first)
        await nan.tap(nan.discard_pile)
        cable.refuses = False
        await holds(nan, cards)
        assert sum('"do":"act"' in frame for frame in sent) == 1


async def test_a_tab_in_the_lobby_takes_no_seat_when_it_reconnects(chromium, site):
    nan = await chromium.device()
    async with over_ssh(site, "Robin") as robin:
        await seated(nan, site, robin)
        await robin.do("start")
        await expect(nan.cards).to_have_count(13)
        await nan.go_to_the_lobby()
        await expect(nan.page).to_have_url(re.compile(r"\d/$"))
        async with nan.page.expect_websocket():
            await nan.page.evaluate("dispatchEvent(new Event('pagehide'))")
        await expect(nan.messages).not_to_contain_text("Reconnecting")
        await nan.sees("Hello, Nan")
