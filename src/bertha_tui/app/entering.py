"""The way in: saying hello, and going to a table by its code."""

from msgspec.structs import asdict, replace

from bertha_core.client.login_target import LoginTarget
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.requests import Follow, Hello, Join, Watch
from bertha_tui.app.visit import Visit


async def enter(visit: Visit, target: LoginTarget, hello: Hello) -> None:
    await visit.ask(replace(hello, resume=target.table is None))
    assert visit.session.player
    await visit.ask(Follow(frozenset({"lobby"})))
    defaults = asdict(Prefs())
    just_chosen = {
        key: value for key, value in asdict(visit.prefs).items() if value != defaults[key]
    }
    visit.prefs = visit.session.player.prefs
    if just_chosen:
        await visit.prefer(**just_chosen)
    if target.table:
        try:
            await go_to(visit, target.table)
        except Refusal as refusal:
            visit.notice = refusal.message


async def go_to(visit: Visit, code: str) -> None:
    """Sit down at a table, or watch it if there is no seat to be had."""
    try:
        await visit.ask(Join(code))
    except Refusal as refusal:
        if refusal.code not in ("already_started", "table_full"):
            raise
        await visit.ask(Watch(code))
        visit.notice = f"{refusal.message} You are watching."
        if refusal.code == "already_started":
            visit.notice += " To ask for a seat, press Tab."
