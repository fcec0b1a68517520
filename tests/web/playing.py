"""Playing by touch, beside someone who came in by the real `ssh`."""

import asyncio
import re
from contextlib import asynccontextmanager

from playwright.async_api import expect

from tests.support.json_client import JsonClient
from tests.support.terminal import ssh

_CALLED = re.compile("Your turn|Are you ready|The game is over")


@asynccontextmanager
async def over_ssh(site, name):
    pipe = asyncio.subprocess.PIPE
    command = ssh(site.port, "guest", "json")
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
    client = JsonClient(None, process)
    try:
        await client.do("hello", name=name)
        yield client
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


async def seated(visitor, site, host, name="Nan", **table):
    """Open a table, have the visitor follow its link, and give its code."""
    table = {"seats": 3, "pace": 0, "rules": {"preset": "quick"}} | table
    code = (await host.do("create", **table))["table"]
    await visitor.arrive(f"{site.url}/t/{code}", name)
    return code


async def on_turn(visitor, site, host, **table):
    """Start a game, and play it up to the visitor's first turn."""
    code = await seated(visitor, site, host, **table)
    await host.do("start")
    await host.play(until=lambda view: view["turn"] == 1)
    await visitor.sees("Your turn")
    return code


async def lay_what_can_be(visitor):
    await expect(visitor.prompt).to_contain_text(re.compile("You can|Discard a|Discard your"))
    if "You can" in await visitor.prompt.inner_text():
        await visitor.tap("Best lay")
        await visitor.tap("Lay the tray")


async def discard_as_hinted(visitor):
    await visitor.tap("Hint")
    await visitor.tap(visitor.page.locator(".moves").get_by_role("button", name="Discard"))
    if await visitor.dialog.is_visible():
        await visitor.tap("Yes")


async def take_turn(visitor):
    await visitor.tap(visitor.stock)
    await lay_what_can_be(visitor)
    await discard_as_hinted(visitor)


async def play_on(visitor, until):
    """Take each turn as it comes, up to a prompt with these words. Gives the number taken."""
    turns = 0
    while True:
        await expect(visitor.prompt).to_contain_text(_CALLED)
        prompt = await visitor.prompt.inner_text()
        if until in prompt:
            return turns
        if "Are you ready" in prompt:
            await visitor.tap("Ready")
        else:
            await take_turn(visitor)
            turns += 1
