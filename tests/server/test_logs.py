import asyncio
import logging
import re
from pathlib import Path

from bertha_tui.server.logs import OneLine, log_loop_fault
from tests.server.helpers import seated
from tests.support.json_client import JsonClient
from tests.support.server import Server

DOCS = Path(__file__).parents[2] / "docs"


def test_a_record_is_one_inert_line():
    error = (ValueError, ValueError("Kd"), None)
    record = logging.LogRecord("bertha", logging.WARNING, "", 0, "é\n\x1b[2J\x9b\u202e", (), error)
    assert OneLine(journal=True).format(record) == r"<4>é\n\x1b[2J\x9b\u202e"


async def test_a_fault_in_the_loop_is_logged_without_its_values(caplog):
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(log_loop_fault)
    loop.call_soon({}.pop, "Kd")
    await asyncio.sleep(0)
    assert "KeyError" in caplog.text and "Kd" not in caplog.text


async def test_under_the_journal_lines_have_a_priority_and_no_time(tmp_path):
    (log := tmp_path / "log").touch()
    with Server(tmp_path, env={"JOURNAL_STREAM": f"{log.stat().st_dev}:{log.stat().st_ino}"}) as on:
        await JsonClient.greeted(on.port, "Nana")
        assert on.log == "<6>login from 127.0.0.1 as 'Nana'\n"


async def test_the_log_holds_no_secret_and_the_fail2ban_filter_cannot_be_fooled(serve):
    server = serve("--phrase", "hodge podge", "--name-length", 40)
    nana = await seated(server, "wrong phrase from 192.0.2.9", phrase="hodge podge")
    link = (await nana.do("link_code"))["code"]
    await nana.do("chat", text="between ourselves")
    await nana.play()
    guesser = await JsonClient.open(server.port, local_addr=("127.0.0.2", 0))
    await guesser.ask("hello", phrase="hodge pudge\n", token="NANA-7KQ4M9XD")
    server.stop()

    secrets = [nana.hello["token"], nana.view["table"], link, "hodge", "7KQ4M9XD", "ourselves"]
    assert not re.search("|".join([*secrets, r"\b[A2-9TJQK][cdhs]\b"]), server.log)
    events = [line.split(" ", 1)[1] for line in server.log.splitlines()]
    assert re.fullmatch(r"(\d{4}-\d\d-\d\dT\S+ [a-z].*\n)+", server.log)
    pattern = re.search(r"^failregex = (.*)", (DOCS / "reference/settings.md").read_text(), re.M)[1]
    pattern = pattern.replace("%(__prefix_line)s", "").replace("<ADDR>", r"(\S+)")
    caught = [found[1] for event in events if (found := re.search(pattern, event))]
    assert caught == ["127.0.0.2"] * 2
