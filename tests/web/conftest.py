from contextlib import ExitStack

import pytest
from playwright.async_api import async_playwright

from tests.support.cable import Cable
from tests.web.visitor import HOST, Chromium, Site


@pytest.fixture
def servers():
    """What is entered here outlasts the browser, whose pages would complain at its going."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def site(servers, tmp_path):
    """A running server with its page on. Whatever the test does, it must not log a fault."""
    running = servers.enter_context(Site(tmp_path / "server"))
    yield running
    assert "Traceback" not in running.log


@pytest.fixture
async def cable(site):
    """A relay that `site.url` leads through. Name it before `chromium`, so that it outlasts it."""
    async with Cable(site.web_port) as relay:
        site.url = f"http://{HOST}:{relay.port}"
        yield relay


@pytest.fixture
async def chromium(servers):
    """A real browser. Whatever the test does, no page may log an error or ask another site."""
    async with async_playwright() as playwright, Chromium(playwright) as browser:
        yield browser
    if browser.faults:
        pytest.fail("\n".join(browser.faults), pytrace=False)
