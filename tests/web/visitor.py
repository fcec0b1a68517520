"""A person with a browser, who knows only what the page shows."""

import asyncio
import os
import re
import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.support.server import Server, free_port
from tests.support.terminal import need

# Not localhost, which a browser trusts as it does HTTPS. A home network gets no such trust.
HOST = "bertha.test"
_NAMES = "MAP *.test 127.0.0.1, MAP * ~NOTFOUND"
SMALL_PHONE, PHONE, SIDEWAYS = (360, 640), (390, 844), (640, 360)
TABLET, DESKTOP = (820, 1180), (1440, 900)
SIZES = (SMALL_PHONE, SIDEWAYS, TABLET, DESKTOP)
AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
PATIENCE_MS = 30_000
# The page takes two taps in one place within 0.7 s for a double tap.
SECONDS_TO_DECIDE = 0.72

expect.set_options(timeout=PATIENCE_MS)

# Put in each page. A message fades after some seconds, so it is noted as it comes.
_WITNESS = """
window.witness = {
  told: [],
  tap: null,
  isTapNew: false,
  async until(condition) {
    while (!condition()) await new Promise((go) => setTimeout(go, 10));
  },
  settled: () => witness.until(() => app.ariaBusy === "false"),
  async tapDone() {
    await witness.until(() => witness.isTapNew);
    witness.isTapNew = false;
    await witness.settled();
  },
  isUnderFinger(target) {
    target.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = target.getBoundingClientRect();
    return Math.hypot(x + width / 2 - witness.tap?.x, y + height / 2 - witness.tap?.y) < 56;
  },
};
addEventListener("pointerdown", () => (witness.isTapNew = false), true);
addEventListener("click", (tap) => Object.assign(witness, { tap, isTapNew: true }), true);
addEventListener("DOMContentLoaded", () => {
  const note = () => witness.told.push(messages.textContent);
  if (window.messages) new MutationObserver(note).observe(messages, { childList: true });
});
"""

_LAYOUT_FAULTS = """() => {
  const faults = [];
  for (const each of document.querySelectorAll("button, input, a")) {
    const { width, height, left, right } = each.getBoundingClientRect();
    const name = each.ariaLabel ?? each.textContent;
    if (width && Math.min(width, height) < 43.5) faults.push(`${name} is ${width} by ${height}`);
    if (!each.closest(".side") && (left < -1 || right > innerWidth + 1)) {
      faults.push(`${name} is off the side`);
    }
  }
  for (const each of document.querySelectorAll("html, .screen, .scroll")) {
    if (each.scrollWidth > each.clientWidth + 1) faults.push(`${each.className} is too wide`);
  }
  return faults;
}"""


def wait_for_port(port, process):
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    pytest.fail(f"{process.args} did not start")


class Site(Server):
    def __init__(self, folder, *flags, web_port=None, url=None, is_open=True, **options):
        self.web_port = web_port or free_port()
        self.url = url or f"http://{HOST}:{self.web_port}"
        own = "--web-port", str(self.web_port), "--public-url", self.url
        super().__init__(folder, *own, *["--open"] * is_open, *flags, **options)


class Chromium:
    def __init__(self, playwright):
        self._playwright = playwright
        self.faults = []

    async def __aenter__(self):
        self._browser = await self._playwright.chromium.launch(
            executable_path=need("chromium-headless-shell"),
            args=[f"--host-resolver-rules={_NAMES}", "--no-proxy-server", "--disable-gpu"],
        )
        return self

    async def __aexit__(self, *_):
        await self._browser.close()

    async def device(self, size=SMALL_PHONE, **options):
        """A device with a touch screen and no cookies."""
        defaults = {"has_touch": True, "is_mobile": size != DESKTOP, "reduced_motion": "reduce"}
        context = await self._browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **defaults | options
        )
        context.set_default_timeout(PATIENCE_MS)
        await context.add_init_script(_WITNESS)
        return Visitor(await context.new_page(), self.faults)


class Visitor:
    def __init__(self, page, faults):
        self.page, self._faults = page, faults
        self.prompt = page.locator("#prompt")
        self.dialog = page.get_by_role("dialog")
        self.cards = page.get_by_role("group", name="Your cards").get_by_role("button")
        self.stock = page.locator(".pile.stock")
        self.discard_pile = page.locator(".pile.discard")
        self.messages = page.locator("#messages")
        # While a test cuts the line, the browser's own complaints about that are no fault.
        self.is_cut_off = False
        self._tapped_at = 0
        page.on("console", self._logged)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", self._requested)

    def _logged(self, message):
        is_expected = self.is_cut_off and re.search("^WebSocket|net::ERR_", message.text)
        if message.type in ("error", "warning") and not is_expected:
            self._faults.append(f"{message.text} ({message.location['url']})")

    def _requested(self, request):
        if not urlsplit(request.url).hostname.endswith(".test"):
            self._faults.append(f"asked for {request.url}")

    async def new_tab(self):
        return Visitor(await self.page.context.new_page(), self._faults)

    def button(self, name):
        """A button whose name starts so: in the dialog, if one is open."""
        found = self.page.locator("dialog[open], body:not(:has(dialog[open])) #app")
        return found.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first

    async def middle_of(self, target):
        await target.scroll_into_view_if_needed()
        box = await target.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def tap(self, target):
        """Tap a button or its name, never so soon as to make a double tap, and let it be done."""
        target = self.button(target) if isinstance(target, str) else target
        if await target.evaluate("it => Boolean(it.closest('.unasked'))"):
            await asyncio.sleep(SECONDS_TO_DECIDE)
        decided = self._tapped_at + SECONDS_TO_DECIDE
        if time.monotonic() < decided and await target.evaluate("it => witness.isUnderFinger(it)"):
            await asyncio.sleep(decided - time.monotonic())
        await target.tap()
        self._tapped_at = time.monotonic()
        await self._wait("witness.tapDone()")

    async def quick_taps(self, *points, seconds_apart=0.15):
        """The taps are stamped so far apart, however slowly this machine delivers them."""
        await asyncio.sleep(SECONDS_TO_DECIDE)
        session, start = await self.page.context.new_cdp_session(self.page), time.time()
        for count, (x, y) in enumerate(points):
            for kind, fingers in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                touch = {
                    "type": kind,
                    "touchPoints": fingers,
                    "timestamp": start + seconds_apart * count,
                }
                await session.send("Input.dispatchTouchEvent", touch)
            await self._wait("witness.tapDone()")
        self._tapped_at = time.monotonic() + seconds_apart * len(points)

    async def double_tap(self, target):
        point = await self.middle_of(target)
        await self.quick_taps(point, point)

    async def wake(self):
        """As when the screen is unlocked."""
        await self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    async def settled(self):
        await self._wait("witness.settled()")

    async def is_told(self, text):
        """Wait for a message with these words, even one that has faded since."""
        told = "text => witness.until(() => witness.told.some(each => each.includes(text)))"
        await self._wait(told, text)

    async def _wait(self, script, argument=None):
        async with asyncio.timeout(PATIENCE_MS / 1000):
            await self.page.evaluate(script, argument)

    async def drag(self, card, onto):
        await self.let_go(card, onto)
        await self.settled()

    async def let_go(self, card, onto):
        """Drag with a finger onto an element or a point, and wait for no answer."""
        start = await self.middle_of(card)
        end = onto if isinstance(onto, tuple) else await self.middle_of(onto)
        session = await self.page.context.new_cdp_session(self.page)

        async def touch(kind, *shares):
            points = [
                {"x": start[0] + (end[0] - start[0]) * s, "y": start[1] + (end[1] - start[1]) * s}
                for s in shares
            ]
            await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        await touch("touchStart", 0)
        for share in (0.3, 0.7, 1):
            await touch("touchMove", share)
        await touch("touchEnd")
        await self._wait("witness.until(() => !document.querySelector('.held'))")

    async def type(self, text):
        await self.page.locator("#answer").fill(text)
        await self.tap("Go")

    async def arrive(self, url, name):
        await self.page.goto(url)
        await self.type(name)
        await self.prompt.wait_for()
        return self

    async def from_menu(self, name):
        await self.tap("Menu")
        await self.tap(name)

    async def go_to_the_lobby(self):
        await self.tap("Menu")
        if await self.button("Step away").is_visible():
            await self.tap("Step away")
        await self.tap("Go to the lobby")

    async def set(self, field, value):
        button = self.dialog.get_by_role("group", name=field, exact=True).get_by_role(
            "button", name=value, exact=True
        )
        await self.tap(button)
        await expect(button).to_have_attribute("aria-pressed", "true")

    async def hand(self):
        """The cards in words, in order."""
        names = await self.cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")
        return [name.partition(",")[0] for name in names]

    async def sees(self, text):
        await expect(self.prompt).to_contain_text(text)

    async def bytes_loaded(self):
        """All that has come over the network for this page, headers and all."""
        return await self.page.evaluate(
            "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"
        )

    async def inspect(self, screen, sizes=()):
        """No axe violation, small target or sideways scrolling: as it is, or at each size.

        With PICTURES set to a folder, each is also saved there.
        """
        if not AXE.exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core needs `npm ci`")
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(AXE.read_text())
        own = self.page.viewport_size
        for width, height in sizes or [own.values()]:
            await self.page.set_viewport_size({"width": width, "height": height})
            if folder := os.environ.get("PICTURES"):
                path = f"{folder}/{screen}.{width}x{height}.png"
                await self.page.screenshot(path=path, animations="disabled")
            faults = await self.page.evaluate(_LAYOUT_FAULTS)
            self._faults += [f"{screen} at {width}x{height}: {fault}" for fault in faults]
        await self.page.set_viewport_size(own)
        found = await self.page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")
        self._faults += [
            f"{screen}: {violation['id']} at {node['target']}: {node['failureSummary']}"
            for violation in found["violations"]
            for node in violation["nodes"]
        ]
