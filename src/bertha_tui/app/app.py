"""The app: it takes inputs and news one at a time, and shows the screen for where they lead."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from time import monotonic
from typing import Any

from textual import events
from textual.screen import Screen

from bertha_core.client.outcomes import Ask, Choose, Confirm, Done, Form, Outcome, Show, Text
from bertha_core.client.situation import instant_bot_is_playing
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.events import Farewell, Message
from bertha_tui.app.gestures import HELD_SECONDS, GestureGuard
from bertha_tui.app.inputs import command_for, deliver, event_for
from bertha_tui.app.screens.base import BerthaScreen
from bertha_tui.app.screens.dialogs import (
    AskDialog,
    ChooseDialog,
    ConfirmDialog,
    ShowDialog,
    dialog_on_show,
    screens_for,
)
from bertha_tui.app.screens.form import FormDialog, form_called
from bertha_tui.app.screens.leaving import LeavingScreen
from bertha_tui.app.screens.lesson import LessonScreen
from bertha_tui.app.screens.lobby import LobbyScreen
from bertha_tui.app.screens.pad import PadScreen
from bertha_tui.app.screens.replay import ReplayScreen
from bertha_tui.app.screens.table import LiveTable
from bertha_tui.app.screens.waiting import WaitingRoom
from bertha_tui.app.screens.welcome import Welcome
from bertha_tui.app.state import AppState
from bertha_tui.terminal.hosted import HostedApp
from bertha_tui.terminal.input_reader import InputReader
from bertha_tui.terminal.keys import Click, Input, Key, Wheel
from bertha_tui.transport.connection import Connection

# The longest that a key waits for bots who play at once.
_BOTS_SECONDS = 5


class _NeverSeen(Screen[None]):
    """Textual starts with a blank screen, which the app covers at once. It is not laid out."""

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.prevent_default()

    def on_resize(self, event: events.Resize) -> None:
        event.prevent_default()
        event.stop()


class BerthaApp(HostedApp):
    """The lowest screen follows where the player is, and others are pushed over it.

    Each input is finished before the next is posted, so keys typed ahead reach the screen that
    the keys before them have opened.
    """

    CSS_PATH = "bertha.tcss"

    def __init__(self, connection: Connection, state: AppState, login: Outcome) -> None:
        super().__init__(connection, state.look, state.css_variables)
        self.state, self.client = state, state.client
        self._login, self._paste_length = screens_for(login), connection.limits.paste_length
        self._unread: list[str] = []
        self._guard = GestureGuard()
        self._reader, self._share = InputReader(connection), connection.share
        self._one_at_a_time = asyncio.Lock()

    @property
    def _screens(self) -> list[BerthaScreen]:
        return [screen for screen in self.screen_stack if isinstance(screen, BerthaScreen)]

    @property
    def front(self) -> BerthaScreen:
        return self._screens[-1]

    def get_default_screen(self) -> Screen[None]:
        return _NeverSeen()

    # What a screen can ask for.

    async def show(self, outcome: Outcome) -> None:
        """Open a dialog; or, when a flow is done, close all of its dialogs."""
        await self._take_news()  # A dialog belongs to the place that the flow has led to.
        match outcome:
            case Done(message):
                while self.screen is not self._screens[0]:
                    await self.pop_screen()
                if message:
                    self.state.tell(message)
            case Confirm():
                await self.push_screen(ConfirmDialog(self.state, outcome))
            case Choose():
                await self.push_screen(ChooseDialog(self.state, outcome))
            case Ask() if isinstance(welcome := self._screens[0], Welcome):
                welcome.ask(outcome)
            case Ask():
                await self.push_screen(AskDialog(self.state, outcome))
            case Show():
                await self.push_screen(ShowDialog(self.state, outcome))
            case Form() if form := form_called(outcome.title, self._screens):
                while self.screen is not form:
                    await self.pop_screen()
                form.take(outcome)
            case Form():
                await self.push_screen(FormDialog(self.state, outcome))

    async def ask_to_leave(self) -> None:
        has_table = self.client.view is not None and not self.client.local
        if has_table and not (self.front.is_cramped or isinstance(self.front, LeavingScreen)):
            await self.push_screen(LeavingScreen(self.state))
        else:
            self.exit()

    async def attempt(self, work: Callable[[], Awaitable[object]]) -> None:
        """Do some work, and show any refusal that it raises."""
        try:
            await work()
        except Refusal as refusal:
            self.state.refuse(refusal.message)

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        try:
            return await super().run_action(*args, **kwargs)
        except Refusal as refusal:
            self.state.refuse(refusal.message)
            return True

    # What happens to the app.

    async def on_mount(self) -> None:
        self.driver.is_held = True
        await self._share.rest()
        await self._take_news()
        await self._follow_place()
        self.driver.start(self._start())

    async def _start(self) -> None:
        async with self._turn():
            for dialog in self._login:
                await self.show(dialog)
            await self._show_news()
        self.driver.start(self._follow_news())
        self.driver.start(self._follow_input())

    def on_resized(self) -> None:
        self.driver.start(self._resize())

    async def _resize(self) -> None:
        async with self._turn():
            if not self.driver.take_new_size():
                return
            size = self.driver.size
            self.post_message(events.Resize(size, size))
            await self.wait_until_idle()
            await self._show_news()  # Any that is new is left for `_follow_news` to guard.
            self.screen.post_message(events.Resize(size, size))

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Do one thing with nothing else under way, and send all that it changes as one frame."""
        async with self._one_at_a_time:
            self.driver.is_held = True
            yield
            if not self._reader.has_input:
                await self._send_frame()

    async def _send_frame(self) -> None:
        await self.wait_until_drawn()
        driver, line = self.driver, self._screens and self.front.line
        driver.painter.cursor = line.cursor_screen_offset if line else None
        driver.is_held = False
        driver.flush()

    async def _follow_news(self) -> None:
        while True:
            await self.client.wait_for_events()
            await self.driver.ready_to_draw()
            if self.client.has_events():  # The player's own move wakes this too.
                async with self._turn():
                    await self._catch_up_unasked()

    async def _follow_input(self) -> None:
        while (arrived := await self._reader.read()) and not self.is_closing:
            async with self._turn():
                await self._handle(arrived)
        self.exit()

    async def _handle(self, arrived: Input) -> None:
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
        command = command_for(self.front, arrived)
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
        async with self._turn():
            if self._guard.held_back is key and self._guard.release(None):
                await self._answer(key)

    async def _answer(self, arrived: Input) -> None:
        if self.is_closing:
            return
        if isinstance(arrived, Click | Wheel) or arrived == Key("ctrl+l"):
            await self.wait_until_drawn()  # These depend on where things are.
        if self._guard.has_open_change(arrived.time):
            self._guard.close_change(self.front.meanings())
        has_overtaken_news = self.client.has_events()
        await self.attempt(lambda: self._take(arrived))
        await self.wait_until_idle()
        if has_overtaken_news and self.client.has_events():
            # That news was waiting for its turn, and is no answer to this input.
            await self._show_news()
            await self._catch_up_unasked()
        else:
            await self._catch_up()

    async def _take(self, arrived: Input) -> None:
        match arrived:
            case Key("ctrl+c" | "ctrl+d"):
                self._guard.note_press(arrived, None)
                self.state.message = None
                await self.ask_to_leave()
            case Key("ctrl+l"):
                self._guard.note_press(arrived, None)
                self.driver.painter.resend()
            case Key() | Click() if self.screen is not self.front:  # A plain Textual screen.
                self.post_message(event_for(arrived))
            case _ if not self.front.is_cramped:
                await deliver(arrived, self.front, self._guard, self._paste_length)

    async def _catch_up(self) -> None:
        await self._take_news()
        await self._show_news()

    async def _catch_up_unasked(self) -> None:
        """Show news that no input asked for, and tell the guard what it has changed."""
        before, was = self.front.meanings(), self._what_is_awaited()
        self._guard.close_change(before)
        if await self._take_news():
            has_changed = self._what_is_awaited() != was
            if has_changed and self.state.message and self.state.message.is_refusal:
                self.state.message = None  # It was about a key that was pressed before this.
            await self._show_news()
            self._guard.open_change(before, monotonic())

    def _what_is_awaited(self) -> Hashable:
        now = self.client.situation()
        return self.client.place, now.kind, now.awaited

    async def _take_news(self) -> bool:
        """Take in what the hub has sent, and say whether there was any."""
        claim = self.client.claim
        news = await self.client.catch_up()
        for message in news.messages:
            if isinstance(message, Message):
                self._unread.append(message.message)
            elif isinstance(message, Farewell):
                self.state.farewell = message.message
                self.exit()
        if self.client.claim not in (None, claim) and len(self._screens) > 1:
            self.state.tell("Someone asks to be let in. Press Esc to see.")
        if news.ring:
            self.driver.ring()
        return bool(news.events)

    async def _show_news(self) -> None:
        """Go where the news leads, and bring the screen there up to date."""
        state, driver = self.state, self.driver
        self.set_css_variables(state.css_variables)
        driver.painter.look = state.look
        await self._follow_place()
        if self.is_closing:
            return
        await self._show_unread()
        driver.set_title("Your turn - Big Bertha" if self.client.is_awaited else "Big Bertha")
        driver.set_mouse(self.client.prefs.mouse and self.front.wants_mouse)
        await self.front.sync()
        self.client.note_dialog(*dialog_on_show(self._screens))
        if self._reader.has_input:
            await self.wait_until_idle()

    async def _show_unread(self) -> None:
        """The hub tells each only once, so several get a dialog, but not over a typist."""
        if len(self._unread) > 1 and not self.front.line:
            parts = tuple(Text(message) for message in self._unread)
            self._unread.clear()
            await self.push_screen(ShowDialog(self.state, Show("News for you", parts)))
        elif len(self._unread) == 1:
            self.state.tell(self._unread.pop())

    async def _follow_place(self) -> None:
        """Close the screens that are out of date, but never a dialog that is being typed in."""
        while self._screens and self.screen is not self._screens[0]:
            if self.front.stands() or self.front.line:
                return
            await self.pop_screen()
            if not self.state.message:
                self.state.tell("The table has moved on, so that page has closed.")
        if self._screens and self.front.stands():
            return
        if not (screen := self._screen_for_the_place()):
            self.exit()
        elif self._screens:
            await self.switch_screen(screen)
        else:
            await self.push_screen(screen)

    def _screen_for_the_place(self) -> BerthaScreen | None:
        client, state = self.client, self.state
        if client.local:
            return (
                LessonScreen(state) if client.situation().kind == "lesson" else ReplayScreen(state)
            )
        if not client.is_attending:
            return next((Welcome(state, it) for it in self._login if isinstance(it, Ask)), None)
        if client.view is None:
            return LobbyScreen(state)
        if client.view.pad:
            return PadScreen(state)
        return LiveTable(state) if client.view.play else WaitingRoom(state)
