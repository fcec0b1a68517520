"""One person's conversation with the game: speaking, telling the news and reading a line."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TypeVar

from bertha_core.client.client import Client
from bertha_core.client.notes import TableNote, notes
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.protocol.events import Event, Farewell, InLobby, Message, Said
from bertha_core.protocol.views import TableView
from bertha_tui.terminal.look import Symbols, detect
from bertha_tui.text.changes import Changes
from bertha_tui.text.console import Console, Signal
from bertha_tui.text.describe import in_ascii, respelled
from bertha_tui.text.hand_reader import HandReader
from bertha_tui.text.prompts import prompt
from bertha_tui.transport.connection import Connection

_T = TypeVar("_T")
_MOST_REPEATED = 60


class Goodbye(Exception):
    """The conversation is over. `told` says that the server ended it, and has said why."""

    def __init__(self, *, told: bool = False) -> None:
        self.told = told


class QuestionLapsed(Exception):
    """The table has moved on, and the question that was being answered has passed."""


class Dialogue:
    """What every command is given: the client, and the means to speak and to read a line.

    `is_command` tells a line that withdraws a question from one that only misses its answer.
    """

    def __init__(
        self, client: Client, connection: Connection, is_command: Callable[[Client, str], bool]
    ) -> None:
        self.client, self.is_command = client, is_command
        self.console = Console(connection, client.touch)
        self.hand = HandReader(client)
        # A line that has been read and is still to be carried out.
        self.unread = ""
        # Says whether a line was meant for a question that has passed.
        self.is_late_answer: Callable[[str], bool] | None = None
        # When the prompt last came to say something else, by `time.monotonic()`.
        self.prompted_at = 0.0
        self._look = detect(connection.login)
        self._changes = Changes(client, self.hand)
        self._notes: tuple[TableNote, ...] = ()
        self._prompt = ""
        self._prompt_is_due = False
        self._is_greeted = False
        self._said: deque[str] = deque(maxlen=_MOST_REPEATED)

    @property
    def play(self) -> View:
        if self.client.table.pad:
            raise Refusal("only_a_pad", "This is a score pad. The cards are on your real table.")
        if not (play := self.client.table.play):
            raise Refusal("not_started", "The cards have not been dealt yet.")
        return play

    # Speaking.

    @property
    def symbols(self) -> Symbols:
        return self._look.chosen(self.client.prefs).symbols

    def say(self, *lines: str) -> None:
        words = self.client.prefs.words
        spelled = (respelled(line, self.symbols, words=words) for line in lines if line)
        self.quote(*(part for line in spelled for part in self.console.wrapped(line)))

    def quote(self, *lines: str) -> None:
        """Write lines neither respelled nor wrapped: people's words, and lines to be copied."""
        written = list(map(in_ascii, lines)) if self.symbols == "ascii" else list(lines)
        self._said.extend(written)
        self.console.write(written)

    def quote_chat(self, name: str, text: str) -> None:
        speaker = "You say" if name == self.client.name else f"{name} says"
        self.quote(f"{speaker}: {text}")

    def quote_way_back(self) -> None:
        client = self.client
        if client.command_to_keep:
            self.say(f"This brings you back as {client.name}. Keep it, and keep it to yourself:")
            self.quote(client.command_to_keep)

    def repeat(self) -> None:
        """Say again all that has been said since the last line that was typed."""
        self.console.write(list(self._said))

    def start_answer(self) -> None:
        self._said.clear()

    def repeat_prompt(self) -> None:
        self._prompt_is_due = True

    # The news.

    async def catch_up(self, *, prompting: bool = True) -> None:
        """Tell the news, and then what can be done, if that has changed."""
        client = self.client
        await self.console.connection.drain()
        await self._tell_news()
        while prompting and client.view and client.view.play and client.view.play.drawn:
            # The prompt waits for the coach, and must still be true when the coach has answered.
            play = client.view.play
            await client.await_outlook()
            await self._tell_news()
            if client.view and client.view.play == play:
                break
        if prompting:
            self._say_prompt()

    async def _tell_news(self) -> None:
        client = self.client
        update = await client.catch_up()
        if client.profile and not self._is_greeted:
            self._greet()
        for event in update.events:
            if event in update.messages:
                self._tell_message(event)
            elif isinstance(event, TableView | InLobby) and not client.local:
                self._tell_changes(event if isinstance(event, TableView) else None)
        self._tell_changes(client.view)
        before, self._notes = self._notes, notes(client)
        for note in self._notes:
            if note not in before and note.kind != "tray":  # The hand's reader tells of the tray.
                self.say(note.text)
                self._prompt_is_due |= note.kind == "lesson"
        if update.ring:
            self.console.ring()
            self.repeat_prompt()

    def _tell_message(self, message: Event) -> None:
        match message:
            case Said(name, text):
                self.quote_chat(name, text)
            case Message(_, text):
                self.say(text)
            case Farewell(_, text):
                self.say(text)
                raise Goodbye(told=True)

    def _tell_changes(self, view: TableView | None) -> None:
        self.say(*(lines := self._changes.tell(view)))
        if lines and view and view.play and view.play.your_turn:
            self.repeat_prompt()

    def _say_prompt(self) -> None:
        now = prompt(self.client)
        if now != self._prompt:
            self._prompt, self.prompted_at = now, monotonic()
        elif not self._prompt_is_due:
            return
        self._prompt_is_due = False
        self.say(now)

    def _greet(self) -> None:
        self._is_greeted = True
        if not self.client.is_newcomer:
            self.say(f"Welcome back, {self.client.name}.")
            return
        self.say(f"Hello, {self.client.name}.")
        self.quote_way_back()
        self.say(
            "Type tutorial for a lesson, or words to have cards spelled out for a screen reader."
        )

    # Listening.

    async def read_command(self) -> str:
        if self.unread:
            line, self.unread = self.unread, ""
            return line
        typed = await self.telling_news_during(self.console.read())
        if typed is Signal.INTERRUPT:
            view = self.client.view
            self.say("Press Ctrl+C again, or type quit, to go.")
            if view and view.game and view.you is not None:
                self.say("Your seat is kept, unless you type leave first.")
            typed = await self.telling_news_during(self.console.read())
        if isinstance(typed, Signal):
            raise Goodbye
        return typed

    async def telling_news_during(
        self,
        work: Awaitable[_T],
        *,
        prompting: bool = True,
        stands: Callable[[], bool] = lambda: True,
    ) -> _T:
        """Await `work`, and tell the news meanwhile. Raises QuestionLapsed once `stands` fails."""
        task = asyncio.ensure_future(work)
        try:
            while not task.done():
                news = asyncio.create_task(self.client.wait_for_events())
                try:
                    await asyncio.wait((task, news), return_when=asyncio.FIRST_COMPLETED)
                finally:
                    news.cancel()
                if task.done():
                    break
                await self.catch_up(prompting=False)
                if not (stands() or task.done()):
                    raise QuestionLapsed
                if prompting:
                    await self.catch_up()
            return task.result()
        finally:
            task.cancel()
