"""Counts the round trips that a player waits, through a relay that delays every byte.

With real Chromium and OpenSSH. docs/reference/performance.md describes the method.
"""

import argparse
import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.async_api import async_playwright

from bench.servers import Bertha, Peer, Server
from tests.support.cable import Cable
from tests.support.terminal import Terminal, ssh
from tests.web.playing import over_ssh
from tests.web.visitor import HOST, PHONE, Chromium, Site, Visitor

NEAR, FAR = 0.1, 0.6  # The seconds of a round trip.
SSH, PEER = "the table over SSH, with a key", "the peer's table, with no key"
MORE_THAN_PEER = 2.5
# A wait that is longer than its round trips by this much has a timer in it.
MOST_OTHER_SECONDS = 1

# For each wait, its target and the seconds that it took.
Waits = dict[str, tuple[float | None, float]]

_STOPWATCH = """
    window.watch = { began: 0, ended: null, isOver: () => false };
    for (const type of ["pointerup", "keydown", "visibilitychange"]) {
      addEventListener(type, () => watch.ended ?? (watch.began = performance.now()), true);
    }
    window.watchFor = (feature) => {
      const before = feature();
      Object.assign(watch, { ended: null, isOver: () => feature() !== before });
    };
    window.texts = (selector) => [...document.querySelectorAll(selector)]
      .map((each) => each.ariaLabel ?? each.textContent).join();
    watchFor(() => texts("label[for=answer], .hand"));
    new MutationObserver(() => watch.isOver() && (watch.ended ??= performance.now()))
      .observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
"""


class Stopwatch:
    """Times a page from within: from the end of a gesture, or the start of a load, to a change."""

    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor
        self.waits: Waits = {}

    async def note(self, name: str, target: float) -> None:
        page = self._visitor.page
        await page.evaluate("witness.until(() => watch.ended)")
        self.waits[name] = target, await page.evaluate("(watch.ended - watch.began) / 1000")

    @asynccontextmanager
    async def timing(self, name: str, target: float, selector: str) -> AsyncIterator[None]:
        """Time what is done in the block, until the elements of this selector change."""
        await self._visitor.page.evaluate("it => watchFor(() => texts(it))", selector)
        yield
        await self.note(name, target)
        await self._visitor.settled()


async def on_the_page(chromium: Chromium, site: Site, round_trip: float) -> Waits:
    """One visit. The tests' fixed luck deals a hand that can swap, lay and go out."""
    nan = await chromium.device(PHONE)
    page, watch = nan.page, Stopwatch(nan)
    await page.add_init_script(_STOPWATCH)
    async with Cable(site.web_port, 0, round_trip) as cable, over_ssh(site, "Robin") as robin:
        table = await robin.do("create", seats=5, pace=0, rules={"preset": "cape-breton"})
        url = f"http://{HOST}:{cable.port}/t/{table['table']}"
        await page.goto(url)
        await watch.note("the name prompt, on a first visit", 11)
        await nan.type("Nan")
        await robin.do("start")
        await robin.play(until=lambda view: view["turn"] == 1)

        await page.goto("about:blank")
        cable.cut()
        await page.goto(url)
        await watch.note("your cards, on a return with the files cached", 6)

        cable.go_dead()
        await robin.do("chat", text="No hurry")
        async with watch.timing("your cards, on waking with a dead socket", 4, ".chat"):
            await nan.wake()

        async with watch.timing("a draw", 1, ".hand button"):
            await nan.tap(nan.stock)
        await nan.sees("You can go out!")
        await arrange(nan, watch)
        await lay_and_discard(nan, watch)
        await page.context.close()
    return watch.waits


async def arrange(nan: Visitor, watch: Stopwatch) -> None:
    press, picked = nan.page.keyboard.press, ".hand [aria-pressed=true]"
    async with watch.timing("picking a card by a tap", 0, picked):
        await nan.tap(nan.cards.first)
    async with watch.timing("picking a card by a key", 0, picked):
        await press("Space")
    async with watch.timing("moving a card by keys", 0, ".hand button"):
        await press("Shift+ArrowLeft")
    async with watch.timing("sorting by a key", 0, ".hand button"):
        await press("o")
    async with watch.timing("moving a card by a drag", 0, ".hand button"):
        await nan.drag(nan.cards.first, nan.cards.nth(5))
    async with watch.timing("sorting by the button", 0, ".hand button"):
        await nan.tap("Sort")


async def lay_and_discard(nan: Visitor, watch: Stopwatch) -> None:
    async with watch.timing("a card dragged to a meld", 1, ".hand button"):
        await nan.drag(nan.button("nine of diamonds"), nan.button("set 8"))
    await nan.tap("Take back")
    await nan.tap("Best lay")
    async with watch.timing("a lay", 1, ".meld"):
        await nan.tap("Lay the tray")
    async with watch.timing("a card dragged to the discard pile", 1, ".pile.discard"):
        await nan.drag(nan.cards.first, nan.discard_pile)


async def over_openssh(server: Server, folder: Path, round_trip: float) -> float:
    def wait_for_table(command: list[str]) -> float:
        began = perf_counter()
        with Terminal(command) as terminal:
            terminal.wait_for(server.drawn.decode())
            return perf_counter() - began

    key = folder / "key"
    key.touch(0o600)
    (await server.new_table())[0].write_private_key(key)
    async with Cable(server.port, 0, round_trip) as cable:
        return await asyncio.to_thread(wait_for_table, ssh(cable.port, key=key))


async def measure(chromium: Chromium, peer: Path | None, round_trip: float) -> Waits:
    with TemporaryDirectory() as name:
        with Site(Path(name), env={"BERTHA_LUCK": "1"}) as site:
            waits = await on_the_page(chromium, site, round_trip)
        with Bertha() as bertha:
            waits[SSH] = None, await over_openssh(bertha, Path(name), round_trip)
        if peer:
            with Peer(peer) as server:
                waits[PEER] = None, await over_openssh(server, Path(name), round_trip)
    return waits


async def main(peer: Path | None, repeats: int) -> None:
    runs: dict[float, list[Waits]] = {NEAR: [], FAR: []}
    async with async_playwright() as playwright, Chromium(playwright) as chromium:
        for round_trip in (NEAR, FAR) * repeats:
            runs[round_trip].append(await measure(chromium, peer, round_trip))

    def least(name: str, round_trip: float) -> float:
        return min(waits[name][1] for waits in runs[round_trip])

    def trips(name: str) -> float:
        return max(0.0, round((least(name, FAR) - least(name, NEAR)) / (FAR - NEAR), 1))

    print(f"| until | round trips | ms at {1000 * NEAR:.0f} ms a round trip | target | |")
    print("|---|--:|--:|--:|---|")
    for name, (target, _) in runs[NEAR][0].items():
        if name == SSH and peer:
            target = round(trips(PEER) + MORE_THAN_PEER, 1)
        near = least(name, NEAR)
        has_timer = near - NEAR * trips(name) > MOST_OTHER_SECONDS
        verdict = target is not None and ("MISSED" if has_timer or trips(name) > target else "met")
        cells = name, trips(name), round(1000 * near), target if verdict else "", verdict or ""
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run bench distance", description=__doc__)
    parser.add_argument("--peer", type=Path, help="the peer's program, which sets SSH's target")
    parser.add_argument("--repeats", type=int, default=3, help="at each delay; the quickest counts")
    options = parser.parse_args()
    asyncio.run(main(options.peer, options.repeats))
