"""A score pad on a phone."""

import signal

from playwright.async_api import expect

from tests.web.visitor import PHONE, SIZES

NAMES = ("Nan", "Robin", "<b>Gran</b>", "Cy")


async def opened(chromium, site, names=NAMES):
    nan = await (await chromium.device(PHONE)).arrive(site.url, "Nan")
    await nan.tap("Keep score")
    for number, name in enumerate(names, 1):
        await nan.dialog.get_by_label(f"Player {number}").fill(name)
    await nan.set("Rules", "quick")
    await nan.inspect("keep-score")
    await nan.tap("Open the pad")
    await nan.sees("Deal 1: Nan deals.")
    return nan


def line(who, name):
    return who.dialog.get_by_role("group", name=name, exact=True)


async def press(who, name, *labels):
    for label in labels:
        await who.tap(line(who, name).get_by_role("button", name=label, exact=True))


async def score(who, deal, *hands):
    """Gives the number of taps, with one for each digit."""
    await who.tap(f"Score deal {deal}")
    for name, hand in zip(NAMES, hands, strict=True):
        how, _, points = hand.partition(" ")
        if how:
            await press(who, name, how)
        else:
            await who.tap(line(who, name).get_by_role("textbox"))
        await who.page.keyboard.type(points)
    await who.tap(f"Save deal {deal}")
    return 2 + sum(1 + len(hand.partition(" ")[2]) for hand in hands)


def scores(who):
    return expect(who.page.locator(".pad-lines .score"))


async def test_a_whole_game_is_scored_with_a_mistake_corrected(chromium, site):
    robin = await (await chromium.device()).arrive(site.url, "Robin")
    nan = await opened(chromium, site)
    await robin.tap("Score pad")
    assert await score(nan, 1, "Out", "Down 105", " 120", "Down 100") == 15
    await scores(robin).to_contain_text(["0", "105", "120", "100"])
    await robin.sees("Deal 2: Robin deals.")
    await nan.inspect("pad", (PHONE, *SIZES))

    await nan.tap("Score deal 2")
    await expect(line(nan, "Cy").get_by_role("textbox")).to_have_attribute("inputmode", "numeric")
    await press(nan, "Nan", "Out")
    await press(nan, "Robin", "Out")
    await expect(line(nan, "Nan").get_by_role("button", pressed=True)).to_have_count(0)
    await press(nan, "Nan", "Down", "Cards")
    king = line(nan, "Nan").get_by_role("button", name="K", exact=True)
    place = await king.bounding_box()
    await press(nan, "Nan", "K", "K", "2", "A", "Undo")
    assert await king.bounding_box() == place
    await expect(line(nan, "Nan")).to_contain_text("Down, with 50 points in 3 cards.")
    await nan.inspect("score-a-deal", (PHONE, *SIZES))
    await nan.page.reload()
    await expect(line(nan, "Nan")).to_contain_text("Down, with 50 points in 3 cards.")
    await nan.tap("Save deal 2")
    await expect(nan.dialog.get_by_role("alert")).to_contain_text("<b>Gran</b> and Cy")

    await score(robin, 2, "Down 50", "Out", " 70", " 80")
    await nan.is_told("Robin entered deal 2.")
    await expect(nan.dialog).to_be_hidden()
    await score(nan, 3, "Down 50", "Out", " 70", " 80")
    await expect(nan.dialog).to_contain_text("Deal 2 has just these scores.")
    await nan.tap("Yes")
    await robin.sees("Nan wins!")

    await robin.tap("Correct a deal")
    await robin.set("Deal", "1")
    await expect(line(robin, "Robin").get_by_role("textbox")).to_have_value("105")
    await line(robin, "Robin").get_by_role("textbox").fill("15")
    await robin.inspect("correct-a-deal")
    await robin.tap("Save deal 1")
    await nan.sees("Robin wins!")
    await expect(nan.page.locator(".pad")).to_contain_text("Robin corrected deal 1")
    await nan.inspect("pad-over")
    await nan.tap("Share the sheet")
    await expect(nan.dialog).to_contain_text("Deal 1: Nan out, Robin down 15, <b>Gran</b> 120")
    await nan.inspect("pad-sheet")

    await robin.go_to_the_lobby()
    await robin.tap("Your past games")
    await robin.tap("Won with 15, with real cards")
    await robin.sees("Robin wins!")


async def test_a_deal_being_entered_outlasts_its_form_and_a_crash(chromium, site):
    nan = await opened(chromium, site, NAMES[:2])
    await nan.tap("Score deal 1")
    await nan.double_tap(line(nan, "Nan").get_by_role("button", name="Out"))
    await press(nan, "Robin", "Down")
    await nan.page.keyboard.type("10")
    await nan.tap("Close")
    await nan.tap("Score deal 1")
    await expect(line(nan, "Robin")).to_contain_text("Down, with 10 points.")
    nan.is_cut_off = True
    site.stop(signal.SIGKILL)
    await nan.is_told("Reconnecting")
    await line(nan, "Robin").get_by_role("textbox").fill("105")
    await nan.tap("Save deal 1")
    await nan.is_told("If that was not done, tap again.")
    site.start()
    await expect(nan.messages).not_to_contain_text("Reconnecting")
    await nan.tap("Score deal 1")
    await nan.tap("Save deal 1")
    await scores(nan).to_contain_text(["0", "105"])


async def test_eight_names_fit_and_a_link_follows(chromium, site):
    nan = await opened(chromium, site, (*NAMES, "Di", "Ed", "Great-aunt Josephine", "Hal"))
    guest = await (await chromium.device()).arrive(nan.page.url, "Guest")
    await guest.sees("Deal 1: Nan deals.")
    await expect(guest.button("Score deal")).to_be_hidden()
    await nan.inspect("pad-of-eight", SIZES)
