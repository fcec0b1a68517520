"""Cards under a finger, and under the keys."""

import re

from playwright.async_api import expect

from tests.web.playing import on_turn, over_ssh
from tests.web.visitor import DESKTOP, PHONE, SIZES


def moves_of(robin, seat=1):
    return [entry["do"] for entry in robin.view["log"] if entry["seat"] == seat]


async def pick(visitor, *cards):
    for card in cards:
        await visitor.tap(card)


async def test_a_newcomer_finishes_the_lesson_by_tapping_and_dragging(chromium, site):
    nan = await (await chromium.device(reduced_motion="no-preference")).arrive(site.url, "Nan")
    await nan.tap("Learn to play")
    for _ in range(2):
        await nan.tap("Go on")
    await nan.drag(nan.stock, nan.cards.first)
    await nan.sees("Discard A♦")
    await expect(nan.button("ace of diamonds").locator(".lit")).to_be_visible()
    await nan.drag(nan.button("ace of diamonds"), nan.discard_pile)
    await nan.sees("Take 9♣")
    await nan.tap(nan.discard_pile)

    await pick(nan, "nine of spades", "nine of diamonds", "two of clubs")
    await nan.page.keyboard.press("m")
    await nan.is_told("not in this lesson")
    await pick(nan, "two of clubs", "nine of clubs")
    await expect(nan.button("New meld")).to_be_visible()
    await nan.inspect("lesson-picking", SIZES)
    await nan.tap("New meld")
    await pick(nan, "four of hearts", "five of hearts", "two of clubs", "seven of hearts")
    await nan.tap("Make a meld")
    await expect(nan.button("run 2")).to_have_accessible_name(
        re.compile("two of clubs as six of hearts.*Not laid yet")
    )
    await nan.inspect("lesson-tray", SIZES)
    await nan.tap("Lay the tray")
    await pick(nan, "king of hearts", "Discard king of hearts", "Draw from the stock")

    await nan.tap("ten of spades")
    await expect(nan.page.locator(".fits")).to_have_accessible_name(re.compile("^run 4"))
    await nan.inspect("lesson-adding", SIZES)
    await nan.tap("set 3")
    await nan.is_told("10♠")
    await nan.tap("run 4")
    await nan.drag(nan.button("queen of spades"), nan.button("set 3"))
    await expect(nan.button("queen of spades")).to_be_hidden()
    await pick(nan, "queen of diamonds", "Add to a meld", "Best lay", "Lay the tray")
    await nan.tap("Discard three of diamonds")
    await expect(nan.page.get_by_role("heading", name="You went out!")).to_be_visible()

    await nan.tap("Go on")
    await nan.inspect("lesson-won", SIZES)
    await nan.tap("Finish the lesson")
    await nan.sees("Hello, Nan")
    await expect(nan.page.locator("#floating > *")).to_have_count(0)


async def test_no_slip_or_double_tap_throws_a_card(chromium, site):
    nan = await chromium.device(PHONE)
    await nan.page.add_init_script("OscillatorNode.prototype.stop = () => { app.rang = true }")
    async with over_ssh(site, "Robin") as robin:
        await on_turn(nan, site, robin)
        await expect(nan.page).to_have_title(re.compile("Your turn"))
        await expect(nan.page.locator("#app")).to_have_js_property("rang", True)
        await nan.from_menu("Settings")
        await nan.set("Ask before discard", "never")
        await nan.tap("Close")

        # With a card already picked, the second tap on the pile would be a discard.
        await nan.tap(nan.cards.first)
        await nan.double_tap(nan.discard_pile)
        await expect(nan.cards).to_have_count(14)
        await nan.double_tap(nan.cards.nth(3))
        await expect(nan.page.locator(".hand [aria-pressed=true]")).to_have_count(0)

        # A finger that slides, but not off its card, has tapped it.
        x, y = await nan.middle_of(nan.cards.nth(3))
        for is_picked in ("true", "false"):
            await nan.drag(nan.cards.nth(3), (x + 6, y + 20))
            await expect(nan.cards.nth(3)).to_have_attribute("aria-pressed", is_picked)

        # A card let go beside the pile goes back, and one let go on another takes its place.
        before = await nan.hand()
        x, y = await nan.middle_of(nan.discard_pile)
        await nan.drag(nan.cards.first, (x + 70, y))
        await nan.drag(nan.cards.first, nan.cards.nth(9))
        order = [*before[1:10], before[0], *before[10:]]
        await expect(nan.cards.nth(9)).to_have_accessible_name(re.compile(before[0]))
        await nan.page.reload()
        await expect(nan.cards).to_have_count(14)
        assert await nan.hand() == order

        # The question's Yes can come up under the finger that asked for the discard.
        await nan.from_menu("Settings")
        await nan.set("Ask before discard", "always")
        await nan.tap("Close")
        await nan.tap(nan.cards.first)
        await nan.double_tap(nan.discard_pile)
        await expect(nan.dialog).to_contain_text("Discard")
        await nan.inspect("confirm", SIZES)
        await nan.tap("No")
        await robin.do("view")
        assert moves_of(robin)[-1] == "draw"

        await nan.tap(nan.discard_pile)
        await nan.double_tap(nan.button("Yes"))
        await robin.until(lambda view: view["turn"] != 1)
        await expect(nan.cards).to_have_count(13)
        await expect(nan.page).to_have_title("Big Bertha")
        assert [move for move in moves_of(robin) if move != "turn_up"] == ["draw", "discard"]


async def test_a_quick_turn_is_not_taken_for_a_double_tap(chromium, site):
    nan = await chromium.device(PHONE)
    async with over_ssh(site, "Robin") as robin:
        await on_turn(nan, site, robin)
        pile, card = await nan.middle_of(nan.discard_pile), await nan.middle_of(nan.cards.first)
        await nan.quick_taps(pile, card, pile)
        if await nan.dialog.is_visible():
            await nan.tap("Yes")
        await robin.until(lambda view: "discard" in moves_of(robin))


async def test_a_turn_by_keyboard_alone_is_read_aloud_and_keeps_its_focus(chromium, site):
    nan = await chromium.device(DESKTOP)
    async with over_ssh(site, "Robin") as robin:
        await on_turn(nan, site, robin)
        press, focused = nan.page.keyboard.press, nan.page.locator(":focus")
        aloud = nan.page.get_by_role("log")
        await expect(aloud).to_contain_text(re.compile(r"Your turn.* take \w+ of \w+"))
        for _ in range(30):
            await press("Tab")
            if await nan.stock.and_(focused).count():
                break
        await press("Enter")
        await expect(aloud).to_contain_text("You drew")

        held = await nan.hand()
        for key in ("ArrowRight", "ArrowLeft", "Shift+ArrowLeft", "Space"):
            await press(key)
        await robin.do("chat", text="No hurry")
        await expect(nan.page.get_by_role("complementary")).to_contain_text("No hurry")
        await expect(nan.cards.nth(12)).to_be_focused()
        await expect(focused).to_have_attribute("aria-pressed", "true")
        await expect(focused).to_have_accessible_name(re.compile(held[13]))

        await press("x")
        await nan.settled()
        if await nan.dialog.is_visible():
            await nan.button("Yes").press("Enter")
        await robin.until(lambda view: "discard" in moves_of(robin))
        await expect(nan.page.locator("#app :focus")).to_have_count(1)


async def test_a_slow_double_tap_does_one_thing_and_a_vote_has_both_answers(chromium, site):
    nan = await chromium.device((844, 390))
    async with over_ssh(site, "Robin") as robin:
        await on_turn(nan, site, robin)
        await nan.tap(nan.stock)
        await nan.tap(nan.cards.first)
        point = await nan.middle_of(nan.button("Put back"))
        cards = await nan.hand()
        await nan.quick_taps(point, point, seconds_apart=0.6)
        assert await nan.hand() == cards and not await nan.dialog.is_visible()

        await nan.tap(nan.cards.first)
        await robin.do("propose", motion="adjourn")
        await expect(nan.button("No")).to_be_visible()
        await nan.tap("No")
        await nan.tap("Chat")
        await nan.page.keyboard.type("x marks")
        await expect(nan.dialog.get_by_label("Say something")).to_have_value("x marks")
        await nan.page.keyboard.press("Escape")
        await expect(nan.dialog).to_be_hidden()
        assert await nan.hand() == cards


async def test_keys_go_to_an_open_chat_and_carry_a_card_past_its_twin(chromium, site):
    nan = await chromium.device(PHONE)
    async with over_ssh(site, "Robin") as robin:
        await on_turn(nan, site, robin)
        await nan.tap("Chat")
        box = nan.dialog.get_by_label("Say something")
        await expect(box).not_to_be_focused()
        await nan.page.keyboard.type("dot")
        await expect(box).to_have_value("dot")
        await expect(box).to_have_attribute("maxlength", "300")
        await nan.page.keyboard.press("Escape")
        await expect(nan.dialog).to_be_hidden()
        await nan.sees("Your turn")

        hand = await nan.hand()
        at = next(n for n in range(len(hand) - 2) if hand[n] == hand[n + 1])
        await nan.cards.nth(at).focus()
        for _ in range(2):
            await nan.page.keyboard.press("Shift+ArrowRight")
        hand.insert(at + 2, hand.pop(at))
        assert await nan.hand() == hand
