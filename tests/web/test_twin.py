"""At seeded points of a whole visit the line is broken, and the page must be as if it was not."""

import asyncio
import re
from random import Random

import pytest
from playwright.async_api import expect

from tests.server.helpers import eventually
from tests.support.cable import Cable
from tests.support.server import free_port
from tests.web.playing import discard_as_hinted, lay_what_can_be, over_ssh
from tests.web.visitor import HOST, PHONE, Site

# All that is on show but for passing messages, with what is typed and what is chosen.
_ON_SHOW = """() => {
  const parts = [document.title, location.pathname, app.innerText, sheet.innerText];
  for (const box of document.querySelectorAll("input, textarea")) parts.push(box.value);
  for (const each of document.querySelectorAll("[aria-pressed=true]")) {
    parts.push(each.ariaLabel ?? each.textContent);
  }
  return parts.join("\\n");
}"""


@pytest.mark.parametrize("seed", [1, 2])
async def test_a_whole_visit_with_breaks(chromium, servers, tmp_path, seed):
    luck, port, web_port = Random(seed), free_port(), free_port()
    url = f"http://{HOST}:{port}"
    site = Site(tmp_path, "--phrase", "blue nose", web_port=web_port, url=url, is_open=False)
    servers.enter_context(site)
    nan = await chromium.device(PHONE)
    nan.is_cut_off = True
    # The sockets that have had a reply. One that is tried while the server is down has none.
    answered = set()

    def watch(socket):
        socket.on("framereceived", lambda frame: '"ok"' in frame and answered.add(socket))

    nan.page.on("websocket", watch)

    async def come_back(chance=1.0):
        if luck.random() > chance:
            return
        await nan.settled()
        stayed = await nan.page.evaluate(_ON_SHOW)
        how = luck.choices(["reload", "cut", "restart"], [8, 8, 1])[0]
        if how == "reload":
            await nan.page.reload()
        else:
            before = len(answered)
            await asyncio.to_thread(site.stop) if how == "restart" else cable.cut()
            if how == "restart":
                await asyncio.to_thread(site.start)
            await eventually(lambda: len(answered) > before)
        await expect(nan.messages).not_to_contain_text("Reconnecting")
        await expect(nan.page.locator("#app")).not_to_contain_text("Setting the table")
        same = f"stayed => ({_ON_SHOW})() === stayed"
        try:
            await nan._wait(f"stayed => witness.until(() => ({same})(stayed))", stayed)
        finally:
            assert await nan.page.evaluate(_ON_SHOW) == stayed, how

    async with Cable(web_port, port) as cable:
        await nan.page.goto(url)
        await nan.type("blue nose")
        await nan.page.locator("#answer").fill("Na")
        await come_back()
        await nan.type("Nan")
        for name in ("Learn to play", "Go on", "Go on"):
            await nan.tap(name)
        await come_back()
        await nan.tap("Close the lesson")
        await nan.tap("Open a table")
        await nan.set("Players", "3")
        await nan.tap("More settings")
        await nan.set("Length", "1 contract")
        await nan.set("Bots' pace", "at once")
        await come_back()
        await nan.tap("Open the table")
        await nan.tap("Chat")
        await nan.tap("Nice one")
        await nan.dialog.get_by_label("Say something").fill("Half a thou")
        await come_back()
        await nan.tap("Close")
        await nan.go_to_the_lobby()
        await expect(nan.button("Back to")).to_be_visible()
        await come_back()
        await nan.tap("Back to")
        await nan.tap("Start")
        await expect(nan.cards.first).to_be_visible()
        await expect(nan.page.locator(".ladder")).to_have_count(0)  # It is one contract long.
        while "over" not in await _when_called(nan):
            await come_back(0.2)
            await nan.tap(nan.stock)
            await lay_what_can_be(nan)
            await come_back(0.2)
            await discard_as_hinted(nan)
        await come_back()
        await nan.tap("Was it me")
        await nan.tap("Replay the game")
        await expect(nan.page.locator(".chart")).to_be_visible()
        await nan.tap("Next turn")
        await come_back()
        await nan.tap("Close the replay")
        await nan.tap("Rematch")
        await expect(nan.cards).to_have_count(13)


async def _when_called(visitor):
    await expect(visitor.prompt).to_contain_text(re.compile("Your turn|The game is over"))
    return await visitor.prompt.inner_text()


async def test_a_watcher_who_reloads_is_given_no_seat(chromium, site):
    nan = await chromium.device()
    async with over_ssh(site, "Robin") as robin:
        code = (await robin.do("create", seats=2))["table"]
        await robin.do("add_bot")
        await nan.arrive(f"{site.url}/t/{code}", "Nan")
        await robin.do("remove", seat=1)
        await nan.page.reload()
        await nan.sees("You are watching")


async def test_a_tab_that_is_left_open_takes_up_an_upgrade(chromium, site):
    nan = await chromium.device()
    seen = []

    async def as_if_older(route):
        text = await (await route.fetch(url=route.request.url.replace(HOST, "127.0.0.1"))).text()
        seen.append(route.request.url)
        body = (
            text.replace('import.meta.url.split("/").at(-3)', '"older"') if len(seen) < 2 else text
        )
        await route.fulfill(body=body, content_type="text/javascript")

    await nan.page.route("**/address.js", as_if_older)
    await nan.page.goto(site.url)
    await expect(nan.page.locator("#answer")).to_be_visible()
    assert len(seen) == 2
