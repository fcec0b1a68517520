"""A whole quick game by touch, beside a real `ssh` client."""

import asyncio
import os
import re
import subprocess
from contextlib import contextmanager

import pytest
from playwright.async_api import expect

from tests.support.server import free_port
from tests.support.terminal import need
from tests.web.playing import over_ssh, play_on, seated, take_turn
from tests.web.visitor import DESKTOP, HOST, SIDEWAYS, SIZES, SMALL_PHONE, Site, wait_for_port

pytestmark = pytest.mark.timeout(400)

CADDYFILE = """
{{
    admin off
    auto_https off
}}
http://{host}:{port} {{
    bind 127.0.0.1
    redir /bertha /bertha/
    handle_path /bertha/* {{
        reverse_proxy 127.0.0.1:{web_port}
    }}
}}
"""


async def play_a_game(nan, site, robin, sizes=()):
    await seated(nan, site, robin, seats=4)
    await nan.inspect("waiting-guest", sizes)
    await robin.do("start")
    async with asyncio.TaskGroup() as group:
        group.create_task(robin.play())
        await nan.sees("Your turn")
        await nan.inspect("table", sizes)
        await take_turn(nan)
        await play_on(nan, until="Are you ready")
        await nan.inspect("deal-over", sizes)
        await nan.tap("Table")
        await nan.inspect("deal-over-table", sizes)
        await nan.tap("Review")
        await expect(nan.page.get_by_text(re.compile("Better|found no slip")).first).to_be_visible()
        await nan.inspect("review", sizes)
        await nan.tap("Close")
        assert await play_on(nan, until="The game is over") > 3

    await nan.inspect("game-over", sizes)
    places = nan.page.locator("section", has_text="Final places").get_by_role("listitem")
    for seat in robin.view["seats"]:
        row = places.filter(has_text="You" if seat["name"] == "Nan" else seat["name"])
        await expect(row).to_contain_text(f"{seat['score']} points")
    assert not robin.view["seats"][1]["stand_in"]
    assert any(row[1]["down"] for row in robin.view["sheet"])


async def test_on_a_phone_and_then_looking_back(chromium, site):
    nan = await chromium.device(SMALL_PHONE)
    async with over_ssh(site, "Robin") as robin:
        await play_a_game(nan, site, robin, SIZES)
        await nan.tap("Score sheet")
        await expect(nan.dialog.locator("tbody tr")).to_have_count(len(robin.view["sheet"]))
        await nan.inspect("score-sheet", SIZES)
        await nan.tap("Close")

        await nan.tap("Was it me or the cards?")
        await nan.tap("Replay the game")
        await nan.tap("Report")
        await expect(nan.dialog).to_contain_text("Robin")
        await nan.inspect("report", SIZES)
        await nan.tap("Close")
        await nan.page.set_viewport_size({"width": SIDEWAYS[0], "height": SIDEWAYS[1]})
        await nan.tap("Next")
        await expect(nan.page.get_by_role("figure")).to_be_visible()
        await expect(nan.page.locator(".seat.awaited")).to_be_in_viewport(ratio=0.9)
        await nan.page.set_viewport_size({"width": SMALL_PHONE[0], "height": SMALL_PHONE[1]})
        await nan.inspect("mistake", SIZES)
        await nan.tap("Close")

        await nan.tap("Rematch")
        await expect(nan.page.locator(".chairs")).to_contain_text("Robin")
        await nan.inspect("rematch", SIZES)
        assert (await robin.do("rematch"))["table"] in nan.page.url

    await nan.go_to_the_lobby()
    await nan.inspect("lobby-with-games", SIZES)
    await nan.tap("Standings")
    await expect(nan.dialog.get_by_role("table").first).to_contain_text("Robin")
    await nan.inspect("standings", SIZES)
    await nan.tap("Close")
    await nan.tap("Your past games")
    await nan.inspect("history", SIZES)
    await nan.tap("More figures")
    await nan.inspect("figures", SIZES)
    await nan.tap("Back")
    await nan.tap(nan.dialog.locator(".choices").get_by_role("button").last)
    await nan.sees("Move 0")
    await nan.tap("Next move")
    await nan.sees("Move 1")
    await nan.inspect("replay", SIZES)
    await expect(nan.page.locator(".seat.near")).to_contain_text("Nan")
    await nan.from_menu("Judge another player")
    await nan.tap(nan.dialog.get_by_role("button", name="Robin"))
    await expect(nan.page.locator(".seat.near")).to_contain_text("Robin")


@contextmanager
def caddy(folder, port, web_port):
    (folder / "Caddyfile").write_text(CADDYFILE.format(host=HOST, port=port, web_port=web_port))
    homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    command = [need("caddy"), "run", "--config", "Caddyfile"]
    with (folder / "caddy.log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | homes, stderr=log)
    try:
        wait_for_port(port, process)
        yield
    finally:
        process.kill()
        process.wait()


async def test_on_a_desktop_through_caddy_on_a_sub_path(chromium, servers, tmp_path):
    port, web_port = free_port(), free_port()
    url = f"http://{HOST}:{port}/bertha"
    servers.enter_context(caddy(tmp_path, port, web_port))
    site = Site(tmp_path / "server", "--trusted-proxy=127.0.0.1", web_port=web_port, url=url)
    servers.enter_context(site)
    nan = await chromium.device(DESKTOP)
    async with over_ssh(site, "Robin") as robin:
        await play_a_game(nan, site, robin)
    await nan.go_to_the_lobby()
    await expect(nan.page).to_have_url(f"{url}/")
    await nan.page.goto(url)
    await nan.sees("Hello, Nan")
