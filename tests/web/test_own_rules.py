"""A family's own rules, and tables of two and six, on the page."""

import pytest
from playwright.async_api import expect

from tests.web.playing import on_turn, over_ssh
from tests.web.visitor import PHONE, SIZES

LADDER = """Frustration
1. Two sets of 3
2. 1 set of 3, 1 run of 4
3. Two runs of four
4. 3 sets of 3
5. Run of 7
6. 2 books of 4
7. one set of four + a run of five
8. Run of 9
9. 2 x 5 of a kind
10. 4 sets of 3
11. 3 runs of 4
12. Run of 11
"""


async def test_a_ladder_is_pasted_saved_and_dealt(chromium, site):
    nan = await (await chromium.device(PHONE)).arrive(site.url, "Nan")
    await nan.tap("Your family's rules")
    await nan.dialog.get_by_label("Name").fill("Gran's")
    await nan.tap("Clear")
    await nan.dialog.get_by_label("Ladder").fill(LADDER)
    await nan.set("Jokers", "yes")
    await nan.page.reload()
    await expect(nan.dialog.get_by_label("Ladder")).to_have_value(LADDER)
    await nan.inspect("own-rules")
    await nan.tap("Check them")
    await expect(nan.dialog).to_contain_text("9. two sets of 5")
    await nan.inspect("understood")
    await nan.tap("Save, and try")
    await expect(nan.cards).to_have_count(13)
    await expect(nan.page.get_by_role("img", name="0 of 12 made")).to_have_count(4)


@pytest.mark.parametrize("seats", [2, 6])
async def test_two_seats_and_six_fit_every_screen(chromium, site, seats):
    nan = await chromium.device(PHONE)
    async with over_ssh(site, "Robin") as robin:
        await on_turn(nan, site, robin, seats=seats, rules={"preset": "frustration"})
        await nan.inspect(f"seats-{seats}", (PHONE, *SIZES))
        await nan.tap("Chat")
        await nan.page.set_viewport_size({"width": 844, "height": 340})
        await expect(nan.dialog.get_by_label("Say something")).to_be_in_viewport(ratio=1)
