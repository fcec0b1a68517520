"""Five at a cape-breton table, on the smallest phone.

With luck 1, Nan's first turn finds nine melds down, a two in set 8 that her nine of diamonds can
free, and a hand that can go out.
"""

import re

import pytest
from playwright.async_api import expect

from tests.web.playing import over_ssh
from tests.web.visitor import SIDEWAYS, SIZES

NAME = "<i>Nan</i>&amp;"


@pytest.fixture(autouse=True)
def same_deal_every_time(monkeypatch):
    monkeypatch.setenv("BERTHA_LUCK", "1")


async def on_a_crowded_turn(nan, site, robin):
    table = await robin.do("create", seats=5, pace=0, rules={"preset": "cape-breton"})
    await nan.page.goto(f"{site.url}/t/{table['table']}")
    await nan.page.get_by_role("textbox").fill(NAME)
    await nan.page.keyboard.press("Enter")
    await expect(nan.page.locator(".chairs")).to_contain_text(NAME)
    await robin.do("start")
    await robin.play(until=lambda view: view["turn"] == 1)
    await nan.sees("Your turn")
    in_words = re.compile(r"^\w+ of (clubs|diamonds|hearts|spades)")
    await expect(nan.page.get_by_role("button", name=in_words)).to_have_count(13)
    await nan.tap(nan.stock)
    await nan.sees("You can go out!")


async def test_swapping_for_a_two_and_going_out(chromium, site):
    nan = await chromium.device()
    async with over_ssh(site, "Robin") as robin:
        await on_a_crowded_turn(nan, site, robin)

        # What is scrolled out of sight is pointed to.
        more, fit = nan.page.get_by_text("↑ more"), nan.page.get_by_text("it fits up here")
        await expect(more).to_be_visible()
        await nan.page.locator(".felt").evaluate("felt => felt.scrollTo(0, -felt.scrollHeight)")
        await expect(more).to_be_hidden()

        await nan.tap("nine of diamonds")
        await expect(nan.button("set 8")).to_have_accessible_name(re.compile("swaps for the wild"))
        await nan.inspect("swapping", SIZES)
        await nan.page.locator(".felt").evaluate("felt => felt.scrollTo(0, 0)")
        await nan.page.set_viewport_size({"width": 360, "height": 440})
        await expect(fit).to_be_visible()

        # On its side, a phone shows every name and every meld at once.
        await nan.page.set_viewport_size({"width": SIDEWAYS[0], "height": SIDEWAYS[1]})
        for each in await nan.page.locator(".seat h2, .meld, .pile").all():
            await expect(each).to_be_in_viewport(ratio=0.9)
        await nan.page.set_viewport_size({"width": 360, "height": 640})
        await nan.tap("Put back")
        await expect(nan.page.locator(".hand [aria-pressed=true]")).to_have_count(0)

        # Both taps are made before the server has said what the card can do.
        card = await nan.button("nine of diamonds").element_handle()
        await nan.button("set 8").evaluate("(meld, card) => { card.click(); meld.click() }", card)
        await expect(nan.button("two of clubs")).to_be_visible()
        await nan.tap("Take back")
        await nan.drag(nan.button("nine of diamonds"), nan.button("set 8"))
        await expect(nan.button("set 8")).to_have_accessible_name(
            re.compile("nine of diamonds.*Not laid yet")
        )
        await nan.tap("Take back")

        # A picked card does not hide the way to do what the prompt says.
        await nan.tap("three of spades")
        await nan.tap("Best lay")
        await nan.tap("Lay the tray")
        await robin.until(lambda view: view["seats"][1]["down"])
        assert "2c" not in robin.view["melds"][7]["cards"]
