"""The app: it feeds inputs and news, one at a time, to whichever page is in front."""

import asyncio
from time import monotonic

from bertha_core.client.outcomes import Ask, Choose, Confirm, Done, Form, Outcome, Show, Text
from bertha_core.client.situation import instant_bot_is_playing
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.events import Farewell, Message
from bertha_tui.app.dispatch import dispatch
from bertha_tui.app.gestures import HELD_SECONDS, GestureGuard
from bertha_tui.app.page import Page
from bertha_tui.app.screens.dialogs import AskPage, ChoosePage, ConfirmPage, ShowPage
from bertha_tui.app.screens.form import FormPage
from bertha_tui.app.screens.leaving import LeavingPage
from bertha_tui.app.screens.lesson import LessonPage
from bertha_tui.app.screens.lobby import Lobby
from bertha_tui.app.screens.replay import ReplayPage
from bertha_tui.app.screens.table import LiveTable
from bertha_tui.app.screens.waiting import WaitingRoom
from bertha_tui.app.screens.welcome import Welcome
from bertha_tui.app.state import AppState
from bertha_tui.terminal.input_reader import InputReader
from bertha_tui.terminal.internals import HostedApp, dismantle_soon
from bertha_tui.terminal.keys import Input, Key
from bertha_tui.transport.connection import Connection

# The longest that a key waits for bots who play at once.
_BOTS_SECONDS = 5


class BerthaApp(HostedApp):
    """The bottom page follows where the player is; others are opened over it.

    Inputs and news take turns under a lock. Textual's queue would do, at a fifth more for a key.
    """

    CSS_PATH = "bertha.tcss"

    def __init__(self, connection: Connection, state: AppState, login: Outcome) -> None:
        super().__init__(connection, state.look)
        self.state, self.client = state, state.client
        self._login, self._paste_length = login, connection.limits.paste_length
        self._pages: list[Page] = []
        # A page still runs for a moment after it has closed itself, so these wait for `_draw`.
        self._closed_parts: list[object] = []
        self._unread: list[str] = []
        self._guard = GestureGuard()
        self._reader, self._share = InputReader(connection), connection.share
        self._one_at_a_time = asyncio.Lock()

    @property
    def page(self) -> Page:
        return self._pages[-1]

    # What a page can ask for.

    async def open_page(self, page: Page) -> None:
        page.fit(self.size)
        self._pages.append(page)
        await self.push_screen(page)

    async def close_page(self) -> None:
        page = self._pages.pop()
        self._closed_parts += [page, *page.children]
        await self.pop_screen()

    async def show(self, outcome: Outcome) -> None:
        """Open a dialog's page; or, when a flow is done, close all of its pages."""
        await self._take_news()  # A page belongs to the place that the flow has led to.
        match outcome:
            case Done(message):
                while len(self._pages) > 1:
                    await self.close_page()
                if message:
                    self.state.tell(message)
            case Confirm():
                await self.open_page(ConfirmPage(self.state, outcome))
            case Choose():
                await self.open_page(ChoosePage(self.state, outcome))
            case Ask():
                await self.open_page(AskPage(self.state, outcome))
            case Show():
                await self.open_page(ShowPage(self.state, outcome))
            case Form():
                await self.open_page(FormPage(self.state, outcome))

    async def ask_to_leave(self) -> None:
        has_table = self.client.view is not None and not self.client.local
        if has_table and not (self.page.cramped or isinstance(self.page, LeavingPage)):
            await self.open_page(LeavingPage(self.state))
        else:
            self.exit()

    # What happens to the app.

    def on_mount(self) -> None:
        self.driver.start(self._follow_news())
        self.driver.start(self._follow_input())

    async def on_resized(self) -> None:
        async with self._one_at_a_time:
            self.driver.start_afresh()
            self.front = None
            if self._pages:
                await self._show_news()  # Any that is new is left for `_follow_news` to guard.

    async def on_exit_app(self) -> None:
        await self._one_at_a_time.acquire()  # What is under way is finished, and no more begins.

    async def _follow_news(self) -> None:
        await self._share.rest()
        while True:
            async with self._one_at_a_time:
                await self._catch_up_unasked()
            await self.client.wait_for_events()
            await self.driver.ready_to_draw()

    async def _follow_input(self) -> None:
        while arrived := await self._reader.read():
            async with self._one_at_a_time:
                await self._handle(arrived)
        self.exit()

    async def _handle(self, arrived: Input) -> None:
        if not self._pages:  # Typed ahead of the first screen.
            await self._catch_up()
        self.client.touch()
        if key := self._guard.release(arrived):
            await self._answer(key)
        if self._is_early_draw(arrived):
            await self._let_bots_play()
        await self._answer(arrived)
        if key := self._guard.held_back:
            self.driver.start(self._release(key))

    def _is_early_draw(self, arrived: Input) -> bool:
        """A draw from the stock may be typed ahead of the bots. The discard must be seen first."""
        if not (isinstance(arrived, Key) and instant_bot_is_playing(self.client.view)):
            return False
        command = self.page.controls.command_for(arrived) if self._pages else None
        return command is not None and command.args == ("draw_stock",)

    async def _let_bots_play(self) -> None:
        deadline = monotonic() + _BOTS_SECONDS
        while instant_bot_is_playing(self.client.view):
            try:
                await asyncio.wait_for(self.client.wait_for_events(), deadline - monotonic())
            except TimeoutError:
                return
            await self._catch_up()

    async def _release(self, key: Key) -> None:
        """If no repeat follows the key, it was meant."""
        await asyncio.sleep(HELD_SECONDS)
        async with self._one_at_a_time:
            if self._guard.held_back is key and self._guard.release(None):
                await self._answer(key)

    async def _answer(self, arrived: Input) -> None:
        if self._pages and self._guard.has_open_change(arrived.time):
            self._guard.close_change(self.page.what_inputs_mean())
        has_overtaken_news = self.client.has_events()
        try:
            await self._take(arrived)
        except Refusal as refusal:
            self.state.refuse(refusal.message)
        if has_overtaken_news and self._pages and self.client.has_events():
            # That news was waiting for its turn, and is no answer to this input.
            await self._show_news()
            await self._catch_up_unasked()
        else:
            await self._catch_up()

    async def _catch_up_unasked(self) -> None:
        if self._pages and not self.client.has_events():
            return  # The player's own move wakes this too, when its news has been drawn already.
        before = self.page.what_inputs_mean() if self._pages else None
        if before:
            self._guard.close_change(before)
        place = self.client.place
        if await self._take_news() or not self._pages:
            if self.client.place != place and self.state.message and self.state.message.is_refusal:
                self.state.message = None  # It was about a key that was pressed somewhere else.
            await self._show_news()
            if before and self._pages:
                self._guard.open_change(before, monotonic())

    async def _take(self, arrived: Input) -> None:
        match arrived:
            case _ if not self._pages:
                pass
            case Key("ctrl+c" | "ctrl+d"):
                self._guard.note_press(arrived, None)
                self.state.message = None
                await self.ask_to_leave()
            case Key("ctrl+l"):
                self._guard.note_press(arrived, None)
                self.driver.painter.resend()
            case _ if not self.page.cramped:
                await dispatch(arrived, self.page, self._guard, self._paste_length)

    async def _catch_up(self) -> None:
        await self._take_news()
        await self._show_news()

    async def _show_news(self) -> None:
        """Go where the news leads, and draw."""
        is_first_screen = not self._pages
        await self._follow()
        if is_first_screen and self.client.is_attending and not isinstance(self._login, Done):
            await self.show(self._login)
        if self._pages:
            await self._show_notices()
            self._draw()

    async def _show_notices(self) -> None:
        """The hub tells each only once, so several get a page, but not over a typist."""
        if len(self._unread) > 1 and not self.page.controls.line:
            parts = tuple(Text(notice) for notice in self._unread)
            self._unread.clear()
            await self.open_page(ShowPage(self.state, Show("News for you", parts)))
        elif len(self._unread) == 1:
            self.state.tell(self._unread.pop())

    async def _take_news(self) -> bool:
        """Take in what the hub has sent, and say whether there was any."""
        news = await self.client.catch_up()
        for message in news.messages:
            if isinstance(message, Message):
                self._unread.append(message.message)
            elif isinstance(message, Farewell):
                self.state.farewell = message.message
                self.exit()
        if news.ring:
            self.driver.ring()
        return bool(news.events)

    async def _follow(self) -> None:
        """Close the pages that are out of date, but never one that is being typed in."""
        while len(self._pages) > 1 and not (self.page.stands() or self.page.line):
            await self.close_page()
            if not self.state.message:
                self.state.tell("The table has moved on, so that page has closed.")
        if len(self._pages) == 1 and not self.page.stands():
            self.front = None
            await self.close_page()
        if not self._pages and (page := self._page_for_the_place()):
            await self.open_page(page)
        if not self._pages:
            self.exit()

    def _page_for_the_place(self) -> Page | None:
        client, state = self.client, self.state
        if client.local:
            return LessonPage(state) if client.situation().kind == "lesson" else ReplayPage(state)
        if not client.is_attending:
            return Welcome(state, self._login) if isinstance(self._login, Ask) else None
        if client.view is None:
            return Lobby(state)
        return LiveTable(state) if client.view.play else WaitingRoom(state)

    def _draw(self) -> None:
        page, driver, look = self.page, self.driver, self.state.look
        if driver.painter.look != look:
            driver.painter.look, self.front = look, None
        is_your_turn = self.client.situation().kind in ("draw", "play", "tray")
        driver.set_title("Your turn - Big Bertha" if is_your_turn else "Big Bertha")
        driver.set_mouse(self.client.prefs.mouse and page.wants_mouse)
        if page is not self.front:
            page.fit(self.size)
        page.follow()
        page.update()
        if page is not self.front:
            self.present(page)
        driver.painter.cursor = page.caret()
        driver.flush()
        if self._closed_parts:
            dismantle_soon(self._closed_parts)
            self._closed_parts = []
