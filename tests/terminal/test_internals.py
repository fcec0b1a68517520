"""Each of these fails if a new Textual stops one of the measures in internals.py from working."""

import asyncio
import gc
import sys

from rich.segment import Segment
from textual.css import stylesheet
from textual.design import ColorSystem
from textual.screen import Screen as TextualScreen
from textual.strip import Strip

from bertha_core.client.client import Client
from bertha_tui.app.app import BerthaApp
from bertha_tui.app.screens.reading import HelpPage
from bertha_tui.app.table.canvas import Picture
from bertha_tui.app.widgets.area import Area
from bertha_tui.app.widgets.sheet import Sheet
from tests.server.helpers import eventually
from tests.support.screen import Screen
from tests.support.terminal import DOWN, ENTER, ESC


async def visit(hub, keys=ENTER + "p" + ENTER, then="hand 1"):
    client = Screen(hub)
    await client.press(keys, then)
    client.connection.lose()
    await client.task


def test_a_strip_does_not_refer_to_itself():
    strip = Strip([Segment("abc")])
    strip.divide([3])
    assert not strip._divide_cache


async def test_a_running_app_leaves_the_process_as_it_was(hub):
    before = sys.stdout, sys.stderr, asyncio.get_running_loop().get_task_factory()
    await Screen(hub).until("name")
    assert (sys.stdout, sys.stderr, asyncio.get_running_loop().get_task_factory()) == before


async def test_the_stylesheet_is_parsed_once(hub, monkeypatch):
    await visit(hub)
    monkeypatch.setattr(stylesheet, "parse", None)
    await visit(hub)


async def test_a_key_is_drawn_without_the_frame_timer(hub, monkeypatch):
    client = Screen(hub)
    await client.press(ENTER, "▶ p")
    monkeypatch.setattr(TextualScreen, "_update_timer", property(lambda _: _Stopped()))
    await client.press(DOWN, "▶ o")


class _Stopped:
    pause = resume = staticmethod(lambda: None)


async def test_an_area_has_no_task_and_a_page_is_laid_out_once(hub, monkeypatch):
    layouts, lay_out = [], TextualScreen._refresh_layout
    monkeypatch.setattr(
        TextualScreen, "_refresh_layout", lambda *args: layouts.append(lay_out(*args))
    )
    await Screen(hub).press("Nana", "Nana_")
    names = [task.get_name() for task in asyncio.all_tasks()]
    assert any("Welcome" in name for name in names)
    assert not any("Header" in name for name in names)
    assert len(layouts) == 1


async def test_textuals_own_keys_do_nothing(hub):
    client = Screen(hub)
    await client.press("\x10\x11Nana", "Nana_")
    assert "Screenshot" not in client.text


async def test_a_closed_app_is_not_kept_and_its_areas_go_without_the_collector(hub):
    def living(kind):
        return {id(each) for each in gc.get_objects() if issubclass(type(each), kind)}

    gc.collect()
    apps, areas = living(BerthaApp), living(Area)
    gc.disable()
    try:
        await visit(hub, ENTER + "p" + ENTER + "\x1b[C\t\x1b[27u?q", "hand 1")
        await visit(hub, "", "name")
        await eventually(lambda: living(Area) <= areas)
    finally:
        gc.enable()

    def apps_are_gone():
        gc.collect()
        return living(BerthaApp) <= apps

    await eventually(apps_are_gone)  # A timer that it started holds its context for a moment.


async def test_a_closed_app_leaves_no_picture_or_client_to_the_collector(hub):
    def living():
        return {id(each) for each in gc.get_objects() if type(each) in (Client, Picture)}

    gc.collect()
    before = living()
    gc.disable()
    try:
        await visit(hub)
        await eventually(lambda: living() <= before)
    finally:
        gc.enable()


async def test_a_closed_page_goes_without_the_collector(hub):
    def living():
        return {id(each) for each in gc.get_objects() if type(each) in (HelpPage, Sheet)}

    client = Screen(hub)
    await client.press(ENTER + "p" + ENTER, "hand 1")
    gc.collect()
    before = living()
    gc.disable()
    try:
        await client.press("?", "Keys")
        assert living() - before
        await client.press(ESC, "stock")
        await eventually(lambda: living() <= before)
    finally:
        gc.enable()


async def test_no_theme_colours_are_worked_out(hub, monkeypatch):
    monkeypatch.setattr(ColorSystem, "generate", None)
    await visit(hub)


async def test_a_new_screen_does_not_start_the_frame_timer(hub, monkeypatch):
    started = []
    monkeypatch.setattr(_Stopped, "resume", staticmethod(lambda: started.append(True)))
    monkeypatch.setattr(TextualScreen, "_update_timer", property(lambda _: _Stopped()))
    await visit(hub)
    assert not started
