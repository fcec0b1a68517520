"""Textual expects a process to itself. These fail if an app reaches beyond its connection."""

import ast
import asyncio
import gc
import sys
from pathlib import Path

import pytest
import textual
from textual.css import stylesheet
from textual.widgets import Footer, Markdown

import bertha_tui
from bertha_tui.app.app import BerthaApp
from bertha_tui.app.screens.lobby import LobbyScreen
from tests.server.helpers import eventually
from tests.support.screen import Screen
from tests.support.terminal import ENTER, ESC

SOURCES = [
    path
    for package in ("app", "terminal")
    for path in (Path(bertha_tui.__file__).parent / package).rglob("*.py")
]


async def visit(hub, keys="Nana" + ENTER + "p" + ENTER, then="contract 1"):
    client = Screen(hub)
    await client.press(keys, then)
    client.connection.lose()
    await client.task


def living_apps():
    return [each for each in gc.get_objects() if type(each) is BerthaApp]


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name != "_"


def private_uses(source, textuals_names):
    """Private imports, private attributes of other objects, Textual's own, and patches."""
    tree = ast.parse(source)
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                parts = f"{getattr(node, 'module', '')}.{alias.name}".strip(".").split(".")
                if parts[0] in ("textual", "rich"):
                    imported.add(alias.asname or alias.name.split(".")[0])
                    yield from filter(is_private, parts)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            if isinstance(node.ctx, ast.Store) and owner.split(".")[0] in imported:
                yield ast.unparse(node)
            elif is_private(node.attr) and owner != "self" and node.attr != "_replace":
                yield node.attr
        elif isinstance(node, ast.ClassDef) and node.bases:
            for inner in ast.walk(node):
                name = getattr(inner, "attr", None) or getattr(inner, "name", None)
                name = inner.id if isinstance(inner, ast.Name) else name
                if name in textuals_names:
                    yield name


@pytest.fixture(scope="module")
def textuals_names():
    """The private names of the classes that the app builds on."""
    modules = ("app", "dom", "driver", "message", "message_pump", "screen", "scroll_view", "widget")
    modules += ("widgets/_input", "widgets/_option_list")
    names = set()
    for module in modules:
        tree = ast.parse((Path(textual.__file__).parent / f"{module}.py").read_text("utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
                names.add(node.attr)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                names.add(node.name)
    return set(filter(is_private, names))


def test_only_textuals_public_names_are_used(textuals_names):
    uses = {
        path.name: set(private_uses(path.read_text("utf-8"), textuals_names)) for path in SOURCES
    }
    assert {name: found for name, found in uses.items() if found} == {}


@pytest.mark.parametrize(
    "source",
    [
        "from textual._compositor import LayoutUpdate",
        "from textual.app import _PrintCapture",
        "import textual.strip\ntextual.strip.FIFOCache = dict",
        "screen._compositor.clear()",
        "class Mine(App):\n    def _display(self): pass",
        "class Mine(App):\n    def start(self): self._filters.clear()",
    ],
)
def test_a_private_name_would_be_caught(textuals_names, source):
    assert list(private_uses(source, textuals_names))


def test_no_widget_is_used_that_is_too_slow_for_a_shared_server():
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module == "textual.widgets":
                assert not {each.name for each in node.names} & {Footer.__name__, Markdown.__name__}


async def test_apps_leave_the_process_as_it_was_in_whatever_order_they_end(hub):
    def process():
        return sys.stdout, sys.stderr, asyncio.get_running_loop().get_task_factory()

    before, clients = process(), [Screen(hub), Screen(hub)]
    for client in clients:
        await client.until("name")
    for client in clients:
        assert process() == before
        client.connection.lose()
        await client.task
    assert process() == before


async def test_no_task_is_made_eager(hub, monkeypatch):
    """Textual looks for this factory, which Python has from 3.12."""
    made = []

    def factory(loop, work, **options):
        made.append(work)
        return asyncio.Task(work, loop=loop, **options)

    monkeypatch.setattr(asyncio, "eager_task_factory", factory, raising=False)
    await visit(hub, "", "name")
    assert not made


async def test_the_stylesheet_is_parsed_once(hub, monkeypatch):
    await visit(hub)
    monkeypatch.setattr(stylesheet, "parse", None)
    await visit(hub, "Mum" + ENTER + "p" + ENTER)


async def test_a_line_that_waits_to_be_typed_in_draws_nothing(hub):
    client = Screen(hub)
    await client.press("Nana", "Nana_")
    await client.settle()
    (app,) = [each for each in living_apps() if each.is_running]
    frames = app.driver.frames
    await asyncio.sleep(0.7)  # Longer than a blink.
    assert app.driver.frames == frames


async def test_textuals_own_keys_do_nothing(hub):
    client = Screen(hub)
    await client.press("\x10\x11Nana", "Nana_")
    assert "Screenshot" not in client.text


async def test_a_closed_app_is_not_kept(hub):
    gc.collect()
    before = {id(each) for each in living_apps()}
    await visit(hub, "Nana" + ENTER + "p" + ENTER + "\x1b[C\t" + ESC + "?" + ESC, "contract 1")

    def apps_are_gone():
        gc.collect()
        return {id(each) for each in living_apps()} <= before

    await eventually(apps_are_gone)


async def test_a_fault_in_a_widget_is_logged_and_prints_no_locals(hub, monkeypatch, caplog, capfd):
    def broken(self, width):
        raise ValueError

    monkeypatch.setattr(LobbyScreen, "_banner", broken)
    await Screen(hub).press("Nana" + ENTER, "Sorry, something went wrong")
    assert "ValueError" in caplog.text
    assert capfd.readouterr() == ("", "")
    caplog.clear()
