"""A turn in WebKit, the engine of every browser on an iPad, driven by the WebDriver protocol."""

import asyncio
import base64
import os
import signal
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from tests.support.server import free_port
from tests.support.terminal import PATIENCE, need
from tests.web.playing import over_ssh
from tests.web.visitor import SECONDS_TO_DECIDE, wait_for_port


class WebKit:
    def __init__(self, http, url):
        self._http, self.url = http, url

    async def call(self, path, method="POST", **body):
        sent = body if method == "POST" else None
        async with self._http.request(method, self.url + path, json=sent) as response:
            value = (await response.json())["value"]
            assert response.ok, value
            return value

    async def run(self, script):
        return await self.call("/execute/sync", script=script, args=[])

    async def find(self, selector):
        """The path of an element, once it is there."""
        found = await self.call("/element", using="css selector", value=selector)
        return f"/element/{found.popitem()[1]}"

    async def click(self, selector):
        await asyncio.sleep(SECONDS_TO_DECIDE)
        await self.call(f"{await self.find(selector)}/click")


@asynccontextmanager
async def webkit(home):
    port = free_port()
    command = [need("xvfb-run"), "--auto-servernum", need("WebKitWebDriver")]
    command += [f"--port={port}", "--host=127.0.0.1"]
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    driver = subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        wait_for_port(port, driver)
        async with aiohttp.ClientSession() as http:
            browser = WebKit(http, f"http://127.0.0.1:{port}/session")
            wanted = {"alwaysMatch": {"timeouts": {"implicit": 1000 * PATIENCE}}}
            browser.url += "/" + (await browser.call("", capabilities=wanted))["sessionId"]
            yield browser
            await browser.call("", "DELETE")
    finally:
        os.killpg(driver.pid, signal.SIGTERM)
        driver.wait()


async def test_a_turn(site, tmp_path):
    async with webkit(tmp_path) as browser, over_ssh(site, "Robin") as robin:
        code = (await robin.do("create", seats=3, pace=0))["table"]
        await browser.call("/window/rect", width=1080, height=860)
        await browser.call("/url", url=f"http://127.0.0.1:{site.web_port}/t/{code}")
        await browser.run("""window.faults = [];
            for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
                addEventListener(type, (event) => faults.push(`${type} ${event.message}`))""")
        await browser.call(f"{await browser.find('#answer')}/value", text="Nan")
        await browser.click(".ask button")
        await robin.until(lambda view: view["seats"][1]["name"] == "Nan")
        await robin.do("start")
        await robin.play(until=lambda view: view["turn"] == 1)

        await browser.click(".stock.open")
        await browser.click(".slot:nth-child(14) button")
        await browser.find(".discard.open")
        if folder := os.environ.get("PICTURES"):
            picture = base64.b64decode(await browser.call("/screenshot", "GET"))
            Path(folder, "webkit.png").write_bytes(picture)
        await browser.click(".discard.open")
        # A risky discard is asked about.
        await browser.find("dialog[open], .hand:not(:has(.slot:nth-child(14)))")
        if await browser.run("return document.querySelector('dialog').open"):
            await browser.click("dialog .primary")

        await robin.until(lambda view: view["turn"] != 1)
        assert [entry["do"] for entry in robin.view["log"] if entry["seat"] == 1][-2:] == [
            "draw",
            "discard",
        ]
        assert await browser.run("return faults") == []
