"""The app: it feeds keys and news, one at a time, to whichever page is in front."""

import asyncio
from collections.abc import Callable

from textual.message import Message

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.events import Farewell, InLobby, Notice, Said
from bertha_core.protocol.views import TableView
from bertha_tui.app.page import Page
from bertha_tui.app.screens.leaving import Leaving
from bertha_tui.app.screens.lobby import Lobby
from bertha_tui.app.screens.table import LiveTable
from bertha_tui.app.screens.waiting import WaitingRoom
from bertha_tui.app.visit import Visit
from bertha_tui.terminal.driver import Typed
from bertha_tui.terminal.internals import HostedApp
from bertha_tui.terminal.keyboard import Click, Input, Key, Paste
from bertha_tui.transport.connection import Connection


class _NewsArrived(Message, bubble=False):
    pass


class BerthaApp(HostedApp):
    """The bottom page follows where the player is; others are opened over it."""

    CSS_PATH = "bertha.tcss"

    def __init__(
        self, connection: Connection, visit: Visit, first: Callable[[Visit], Page] | None = None
    ) -> None:
        super().__init__(connection, visit.look)
        self.visit, self._first = visit, first
        self._pages: list[Page] = []
        self._place: tuple[str, bool] | None = None
        self._was_your_turn = False
        self._news_taken = asyncio.Event()

    @property
    def page(self) -> Page:
        return self._pages[-1]

    async def open_page(self, page: Page) -> None:
        await page.load()
        page.fit(self.size)
        self._pages.append(page)
        await self.push_screen(page)

    async def close_page(self) -> None:
        if len(self._pages) == 1:
            self.exit()
            return
        self._pages.pop()
        await self.pop_screen()

    def on_mount(self) -> None:
        self.run_worker(self._listen())

    async def on_typed(self, typed: Typed) -> None:
        try:
            if not self._pages:  # Typed ahead of the first screen.
                await self._catch_up()
            if typed.what != Key("ctrl+l"):
                self.visit.notice = ""
            self.visit.session.touch()
            try:
                await self._press(typed.what)
            except Refusal as refusal:
                self.visit.notice = refusal.message
            await self._catch_up()
        finally:
            typed.done.set()

    async def on__news_arrived(self) -> None:
        await self._catch_up()
        self._news_taken.set()

    async def on_resized(self) -> None:
        self._start_afresh()
        await self._catch_up()

    def _start_afresh(self) -> None:
        self.driver.start_afresh()
        self.front = None

    async def _listen(self) -> None:
        while True:
            self._news_taken.clear()
            self.post_message(_NewsArrived())
            await self._news_taken.wait()
            await self.visit.session.wait_for_news()

    async def _press(self, what: Input) -> None:
        match what:
            case Key("ctrl+c"):
                at_once = self.page.cramped or isinstance(self.page, Leaving) or not self.visit.view
                if at_once:
                    self.exit()
                else:
                    await self.open_page(Leaving(self.visit))
            case Key("ctrl+l"):
                self._start_afresh()
            case _ if self.page.cramped:
                pass
            case Key(name):
                await self.page.press(name)
            case Click(x, y) if action := self.page.action_at(x, y):
                await self.page.press(action)
            case Paste(None):
                limit = self.visit.session.limits.paste_length
                self.visit.notice = f"A paste can have at most {limit} characters."
            case Paste(str(text)):
                self.page.paste(text)

    async def _catch_up(self) -> None:
        """Take in the hub's news, go where it leads, and draw."""
        visit, stale = self.visit, False
        for news in visit.session.take_news():
            match news:
                case TableView():
                    if not visit.view or visit.view.table != news.table:
                        self._read_chat()
                    visit.view = news
                case Said():
                    self._read_chat()
                case Notice(code, message):
                    visit.notice = message
                    if code == "nudge" and visit.prefs.bell:
                        self.driver.ring()
                case Farewell(_, message):
                    visit.parting = message
                    self.exit()
                case InLobby():
                    stale = True
        if not visit.session.table:
            visit.view = visit.draft = None
        await self._follow(stale)
        self._signal()
        self._pages[0].follow()
        if self.page is self.front:
            self.page.redraw()
        else:
            self.page.fit(self.size)
            self.page.update()
            self.present(self.page)

    def _read_chat(self) -> None:
        table = self.visit.session.table
        self.visit.chat.clear()
        self.visit.chat.extend(Said(line.name, line.text) for line in (table.chat if table else ()))

    async def _follow(self, stale: bool) -> None:
        if self._first and not self._pages:
            await self.open_page(self._first(self.visit))
        if not self.visit.session.player:
            return
        view = self.visit.view
        place = (view.table, view.play is not None) if view else ("", False)
        if place != self._place:
            self._place = place
            page = (LiveTable if place[1] else WaitingRoom if view else Lobby)(self.visit)
            self.front = None
            while self._pages:
                self._pages.pop()
                await self.pop_screen()
            await self.open_page(page)
        elif stale and isinstance(self._pages[0], Lobby):
            await self._pages[0].load()

    def _signal(self) -> None:
        """All that the terminal is told apart from the picture."""
        visit, driver = self.visit, self.driver
        play = visit.view.play if visit.view and not visit.view.adjourned else None
        your_turn = bool(play and play.your_turn)
        if your_turn and not self._was_your_turn and visit.prefs.bell:
            driver.ring()
        self._was_your_turn = your_turn
        driver.set_title("Your turn - Big Bertha" if your_turn else "Big Bertha")
        driver.set_mouse(visit.prefs.mouse and self.page.MOUSE)
        if driver.painter.look != visit.look:
            driver.painter.look, self.front = visit.look, None
