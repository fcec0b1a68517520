"""A browser on a real server that has only a key list."""

import aiohttp

from tests.support.json_client import JsonClient, new_key
from tests.transport.http.test_site import ask, serving


async def test_a_browser_is_in_by_a_link_until_that_key_leaves_the_list(tmp_path):
    key, keys = new_key(), tmp_path / "keys"
    keys.write_bytes(key.export_public_key())
    with serving(tmp_path / "server", "--authorized-keys", str(keys)) as site:
        ann = await JsonClient.greeted(site.port, "Ann", "play", key)
        code = (await ann.do("link_code"))["code"]
        async with aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True)) as browser:
            (await browser.get(site.url)).close()

            async def hello(**fields):
                socket = await browser.ws_connect(f"{site.url}/ws", origin=site.url)
                return socket, await ask(socket, "hello", **fields)

            assert (await hello(name="Di"))[1]["error"] == "not_family"
            assert (await hello(token=code))[1]["name"] == "Ann"
            socket, again = await hello()
            assert again["name"] == "Ann"

            keys.write_text("")
            assert (await socket.receive_json(timeout=60))["code"] == "device_removed"
            assert (await hello())[1]["error"] == "not_family"
        assert code not in site.log
