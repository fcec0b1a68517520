"""A game over days, by a notice's link."""

import asyncio

from playwright.async_api import expect

from tests.support.post import Ntfy
from tests.support.terminal import PATIENCE
from tests.web.playing import over_ssh, take_turn
from tests.web.visitor import SIZES, Site


async def test_a_notice_opens_the_table_and_says_what_was_missed(chromium, servers, tmp_path):
    async with Ntfy() as ntfy:
        site = servers.enter_context(Site(tmp_path, "--ntfy-server", ntfy.url))
        nan = await (await chromium.device()).arrive(site.url, "Nan")
        await nan.tap("Settings")
        await nan.tap("Notices")
        await nan.tap("By ntfy")
        await expect(nan.dialog.get_by_role("img", name="QR code")).to_be_visible()
        await nan.inspect("notices", SIZES)
        await nan.tap("Close")

        await nan.tap("Open a table")
        await nan.set("Now, or over days?", "over days")
        await nan.set("Players", "3")
        await nan.tap("More settings")
        await nan.set("Bots", "1")
        await nan.tap("Open the table")
        await expect(nan.page.locator(".chairs")).to_contain_text("bot")
        await nan.inspect("waiting-over-days", SIZES)
        link = nan.page.url

        async with over_ssh(site, "Robin") as robin:
            await robin.do("join", table=link[-6:])
            await robin.play(until=lambda view: view["turn"] == 0)
            while robin.view["turn"] == 0:  # Again, if a deal ends and she begins the next.
                await nan.sees("Your turn")
                await take_turn(nan)
                await robin.do("view")
                await robin.until(lambda view: view["turn"] != 1 and view["phase"] == "draw")
            await nan.inspect("after-a-slow-turn", SIZES)
            await nan.page.goto("about:blank")
            await robin.until(lambda view: not view["seats"][0]["connected"])
            ntfy.received.clear()
            await robin.do("chat", text="Over to you, Nan")
            await robin.play(until=lambda view: view["turn"] == 0)

        async with asyncio.timeout(PATIENCE):
            while not any("your turn" in each.text for each in ntfy.received):
                await asyncio.sleep(0.1)
        await nan.page.goto(ntfy.received[-1].whole["click"])
        await nan.sees("Your turn")
        await expect(nan.page).to_have_url(link)
        await expect(nan.page.get_by_role("group", name="Notes")).to_contain_text("Robin")
        await nan.inspect("missed", SIZES)
        await nan.tap("Close this note")
        await nan.tap("Chat: new messages")
        await expect(nan.dialog).to_contain_text("Over to you, Nan")
        await nan.tap("Close")
        await nan.go_to_the_lobby()
        await expect(nan.page.locator(".calling")).to_contain_text("Your turn")
        await nan.inspect("lobby-your-turn", SIZES)
