"""From an invitation to cards, and from any new device back to the same hand."""

import json

import pytest
from playwright.async_api import expect

from tests.server.helpers import admin, listed
from tests.web.test_coming_back import holds
from tests.web.visitor import SIZES, Site

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Safari/604.1"


@pytest.fixture
def site(servers, tmp_path):
    """A server on the internet, with nothing else set."""
    return servers.enter_context(Site(tmp_path, is_open=False))


async def organiser(chromium, site):
    mum = await chromium.device()
    await mum.page.goto(json.loads(admin(site, "invite", "Mum", "--organiser", "--json"))["link"])
    await mum.tap("Play as Mum")
    await mum.sees("Hello, Mum")
    return mum


async def copied(visitor):
    """The link in the first thing that the dialog offers to copy."""
    link = (await visitor.dialog.locator("pre").first.inner_text()).split()[-1]
    await visitor.tap("Close")
    return link


async def at_a_table(chromium, site):
    """Mum, and Nan who came by her invitation, holding cards."""
    mum, nan = await organiser(chromium, site), await chromium.device()
    await mum.tap("Open a table")
    await mum.tap("Open the table")
    await mum.tap("Invite someone")
    await mum.inspect("invitation", SIZES)
    await nan.arrive(invitation := await copied(mum), "Nan")
    await mum.tap("Start the game")
    await expect(nan.cards).to_have_count(13)
    return mum, nan, invitation


async def test_an_own_link_waits_for_one_tap_and_then_gives_the_same_hand(chromium, site):
    _, nan, _ = await at_a_table(chromium, site)
    cards = await nan.hand()
    await nan.from_menu("Your own link")
    await expect(nan.dialog.get_by_role("img", name="QR code")).to_have_count(2)
    await nan.inspect("own-link", SIZES)
    link = await copied(nan)

    scanner = await chromium.device()
    await scanner.page.goto(link)
    await scanner.button("Play as Nan").wait_for()
    await scanner.inspect("play-as", SIZES)
    assert scanner.page.url == link
    assert [len(row["devices"]) for row in listed(site, "players")] == [1, 1]
    await holds(nan, cards)

    await nan.page.context.clear_cookies()
    await nan.page.goto("about:blank")
    await nan.page.goto(link)
    await nan.tap("Play as Nan")
    await holds(nan, cards)
    assert link.partition("#")[2] not in nan.page.url + site.log


async def test_an_organiser_lets_a_new_phone_in_with_one_tap(chromium, site):
    mum, nan, invitation = await at_a_table(chromium, site)
    cards = await nan.hand()
    await nan.page.close()
    await mum.go_to_the_lobby()
    phone = await chromium.device(user_agent=IPHONE)
    await phone.page.goto(invitation)
    await phone.type("nan")
    await phone.inspect("are-you", SIZES)
    await phone.tap("Yes, I am Nan")
    await phone.inspect("asking", SIZES)
    await expect(mum.page.get_by_role("alert")).to_contain_text("(Safari on iPhone) asks to be Nan")
    await mum.inspect("claim", SIZES)
    await mum.tap("Yes")
    await holds(phone, cards)


async def test_a_stranger_meets_the_phrase_and_a_wrong_code_is_an_error(chromium, site):
    stranger = await chromium.device()
    await stranger.page.goto(f"{site.url}/#{'A' * 24}")
    await expect(stranger.page.get_by_role("alert")).to_contain_text("was replaced")
    await stranger.type("fiddlesticks")
    await expect(stranger.page.get_by_role("alert")).to_contain_text("not the join phrase")
    await stranger.inspect("phrase", SIZES)
    await stranger.tap("I have a code")
    await stranger.type("NAN-7KQ4M9XD")
    await expect(stranger.page.get_by_role("alert")).to_contain_text("has a slip in it")


async def test_a_shared_tablet_switches_and_no_link_replaces_its_player_unasked(chromium, site):
    tablet = await organiser(chromium, site)
    await tablet.tap("The family")
    await tablet.tap("Invite someone by name")
    await tablet.type("Grandad")
    await tablet.inspect("their-link", SIZES)
    link = await copied(tablet)
    for choice, name in (("Stay as Mum", "Mum"), ("Play as Grandad", "Grandad")):
        await tablet.page.goto("about:blank")
        await tablet.page.goto(link)
        await tablet.tap(choice)
        await tablet.sees(f"Hello, {name}")
    await tablet.tap("Switch player")
    await tablet.button("Play as Grandad").wait_for()
    await tablet.inspect("who-is-playing", SIZES)
    await tablet.tap("Play as Mum")
    await tablet.sees("Hello, Mum")
