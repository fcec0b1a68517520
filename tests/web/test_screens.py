"""The rest of the game: each screen, at each size, and what can be done on it."""

import asyncio
import re

from playwright.async_api import expect

from tests.web.playing import on_turn, over_ssh, take_turn
from tests.web.visitor import PHONE, SIZES

MARKUP = "<img src=x onerror=alert(1)>"


async def test_opening_a_table_with_house_rules(chromium, site):
    nan = await chromium.device()
    await nan.page.goto(site.url)
    await expect(nan.page.get_by_label("What is your name?")).to_be_visible()
    await nan.inspect("welcome", SIZES)
    await nan.type("Nan")
    await nan.inspect("lobby", SIZES)
    await nan.tap("The rules")
    await expect(nan.dialog).to_contain_text("Twos are wild")
    await nan.inspect("rules", SIZES)
    await nan.tap("Close")
    await nan.tap("Join by code")
    await nan.type("ZZZZZZ")
    await expect(nan.dialog.get_by_role("alert")).to_be_visible()
    await nan.inspect("join-by-code", SIZES)
    await nan.tap("Close")

    await nan.tap("Open a table")
    await nan.set("Players", "5")
    await nan.inspect("open-a-table-short")
    await nan.tap("More settings")
    await nan.set("Aces", "high only")
    await nan.inspect("open-a-table", SIZES)
    await nan.tap("Open the table")
    await nan.tap("Add a bot")
    await nan.inspect("add-a-bot", SIZES)
    await nan.tap("Add a bot: expert")
    await nan.tap("Invite")
    await nan.inspect("invitation", SIZES)
    await nan.tap("Copy")
    await nan.is_told("Copied")
    await expect(nan.dialog).to_contain_text(nan.page.url)
    await nan.tap("Close")

    async with over_ssh(site, "<b>Robin</b>") as robin:
        await robin.do("join", table=nan.page.url[-6:])
        assert (len(robin.view["seats"]), robin.view["rules"]["ace_low"]) == (5, False)
        await expect(nan.page.locator(".chairs")).to_contain_text("<b>Robin</b>")
        await nan.inspect("waiting-host", SIZES)
        await robin.do("chat", text=MARKUP)
        await nan.is_told(MARKUP)
        await nan.tap("Chat: new messages")
        await expect(nan.dialog.get_by_role("textbox")).not_to_be_focused()
        await nan.tap("Good game!")
        await robin.event("chat", text="Good game!")
        await nan.dialog.get_by_role("textbox").fill("Où est <i>Pop</i>?")
        await nan.tap("Send")
        await robin.event("chat", text="Où est <i>Pop</i>?")
        await expect(nan.dialog).to_contain_text(MARKUP)
        await nan.inspect("chat", SIZES)
        await nan.tap("Close")
        await nan.tap("Start the game")
        await robin.until(lambda view: view["phase"] != "waiting")


async def test_a_crowded_table_in_each_theme_and_with_large_text(chromium, site):
    nan, pop = await chromium.device(), await chromium.device(PHONE)
    async with over_ssh(site, "Wolfeschlegelste") as robin:
        code = await on_turn(nan, site, robin, seats=5, rules={"contracts": [1, 10]})
        playing = asyncio.create_task(robin.play())
        while len(robin.view["melds"]) < 7:
            await take_turn(nan)
            await expect(nan.prompt).to_contain_text(re.compile("Your turn|Are you ready"))
            if await nan.button("Ready").is_visible():
                break
        playing.cancel()
        await nan.inspect("crowded", (*SIZES, PHONE, (844, 390), (1024, 768), (1280, 620)))

        await pop.arrive(f"{site.url}/t/{code}", "Pop")
        await pop.sees("You are watching")
        await expect(pop.cards).to_have_count(0)
        await pop.inspect("watching", SIZES)

        await nan.tap("Menu")
        await nan.inspect("menu", SIZES)
        await nan.tap("Cards gone by")
        await nan.inspect("tracker", SIZES)
        await nan.tap("Close")
        for theme in ("light", "high contrast"):
            await nan.from_menu("Settings")
            await nan.set("Theme", theme)
            await nan.set("Four-colour deck", "on")
            await nan.inspect(f"settings-{theme}", SIZES)
            await nan.tap("Close")
            await nan.inspect(f"table-{theme}", SIZES)

        await nan.inspect("zoomed-in", [(240, 427)])
        session = await nan.page.context.new_cdp_session(nan.page)
        await session.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
        await expect(nan.page.locator("html")).to_have_css("font-size", "32px")
        await nan.inspect("large-text", SIZES)
        await nan.from_menu("Settings")
        await nan.inspect("large-text-settings")

        await nan.tap("Close")
        await nan.go_to_the_lobby()
        await nan.inspect("large-text-lobby")
        inks = await nan.page.locator(".fan .card").evaluate_all(
            "cards => cards.map(card => getComputedStyle(card).color)"
        )
        assert len(set(inks)) == 4


async def test_a_vote_and_a_stand_in(chromium, site):
    nan = await chromium.device()
    async with over_ssh(site, "Robin") as robin:
        await on_turn(nan, site, robin)
        await robin.do("propose", motion="adjourn")
        await nan.sees("Robin asks to adjourn")
        await nan.inspect("vote", SIZES)
        await nan.tap("No")
        await robin.event("notice", code="not_agreed")
        await robin.do("away")
        await take_turn(nan)
        await nan.sees("Robin is away")
        await nan.inspect("away", SIZES)
        await nan.tap("Let a bot stand in")
        await nan.sees("Your turn")
        await expect(nan.page.locator(".seat", has_text="Robin")).to_contain_text("bot stands in")


async def test_cards_move_unless_the_device_asks_for_less_motion(chromium, site):
    counting = """window.flights = 0;
        new MutationObserver(() => window.flights++).observe(floating, {childList: true})"""
    flights = {}
    for wish in ("no-preference", "reduce"):
        visitor = await (await chromium.device(reduced_motion=wish)).arrive(site.url, wish)
        for name in ("Learn to play", "Go on", "Go on"):
            await visitor.tap(name)
        await visitor.page.evaluate(counting)
        await visitor.tap(visitor.stock)
        await expect(visitor.cards).to_have_count(14)
        flights[wish] = await visitor.page.evaluate("flights")
    assert flights["no-preference"] > flights["reduce"] == 0


async def test_it_can_go_on_the_home_screen_and_loads_in_100_kb(chromium, site):
    nan = await chromium.device()
    await nan.arrive(f"{site.url}/t/ZZZZZZ", "Nan")
    assert not await nan.page.evaluate("isSecureContext")
    assert 10_000 < await nan.bytes_loaded() <= 100_000
    session = await nan.page.context.new_cdp_session(nan.page)
    manifest = await session.send("Page.getAppManifest")
    assert not manifest["errors"]
    assert manifest["manifest"]["startUrl"] == f"{site.url}/"
    width_of = """async (src) => {
        const icon = Object.assign(new Image(), {src});
        await icon.decode();
        return icon.width;
    }"""
    for icon in manifest["manifest"]["icons"]:
        assert await nan.page.evaluate(width_of, icon["url"]) == int(icon["sizes"].split("x")[0])
