"""One person's conversation with the hub: what every command works with."""

import asyncio
from collections.abc import Awaitable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from bertha_core.bots.coach import Outlook
from bertha_core.client.public_address import PublicAddress
from bertha_core.client.tray import Tray
from bertha_core.engine.laying import Position
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.view import View
from bertha_core.hub.session import Session
from bertha_core.protocol.events import Farewell, Notice, Said
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.requests import GetOutlook, Request, SetPrefs
from bertha_core.protocol.views import TableView
from bertha_core.store.saved import Player
from bertha_tui.terminal.look import detect
from bertha_tui.text import prompts, typed
from bertha_tui.text.changes import Changes
from bertha_tui.text.console import Console, Signal
from bertha_tui.text.spelling import in_ascii, respelled
from bertha_tui.transport.connection import Connection

_T = TypeVar("_T")


class Goodbye(Exception):
    """The conversation is over. `told` says that the server ended it, and has said why."""

    def __init__(self, *, told: bool = False) -> None:
        self.told = told


class Dialogue:
    def __init__(
        self, session: Session, connection: Connection, public_address: PublicAddress | None
    ) -> None:
        self.session, self.public_address = session, public_address
        self.console = Console(connection, session.touch)
        self.tray = Tray()
        self._look = detect(connection.login)
        self._changes = Changes()
        self._prompt = self._unread = ""
        self._was_awaited = False
        self._outlook: tuple[Position, Outlook] | None = None

    # Where the player is.

    @property
    def player(self) -> Player:
        if not (player := self.session.player):
            raise Goodbye
        return player

    @property
    def prefs(self) -> Prefs:
        return self.session.player.prefs if self.session.player else Prefs()

    @property
    def view(self) -> TableView:
        if not (view := self.session.view()):
            raise Refusal("no_table", "That is for when you are at a table.")
        return view

    @property
    def play(self) -> View:
        if not (play := self.view.play):
            raise Refusal("not_started", "The cards have not been dealt yet.")
        return play

    @property
    def position(self) -> Position:
        if self.play.you is None:
            raise Refusal("not_seated", "You hold no cards while you watch.")
        return self.play.position

    async def outlook(self) -> Outlook:
        """Refused where the table has switched the coach off."""
        position = self.position
        if not (self._outlook and self._outlook[0] == position and self.view.coach):
            self._outlook = position, (await self.session.request(GetOutlook())).outlook
        return self._outlook[1]

    async def prefer(self, **choices: Any) -> None:
        await self.session.request(SetPrefs(choices))

    async def request(self, request: Request) -> Any:
        return await self.session.request(request)

    # Speaking.

    def say(self, *lines: str) -> None:
        symbols, words = self._look.chosen(self.prefs).symbols, self.prefs.words
        spelled = (respelled(line, symbols, words=words) for line in lines)
        self.quote(*(part for line in spelled for part in self.console.wrapped(line)))

    def quote(self, *lines: str) -> None:
        """Left as it is, neither respelled nor wrapped: people's words, and lines to be copied."""
        plain = self._look.chosen(self.prefs).symbols == "ascii"
        self.console.write([in_ascii(line) if plain else line for line in lines])

    def quote_chat(self, said: Said) -> None:
        speaker = "You say" if said.name == self.player.name else f"{said.name} says"
        self.quote(f"{speaker}: {said.text}")

    def repeat_prompt(self) -> None:
        self._prompt = ""

    async def catch_up(self, *, prompt: bool = True) -> None:
        """Tell the news, and then what can be done, if that has changed."""
        await self.console.connection.drain()
        outlook = None
        if prompt and (view := self.session.view()) and view.play and view.play.drawn:
            with suppress(Refusal):
                outlook = await self.outlook()
        # Nothing is awaited from here on, so the prompt is true of the news just told.
        self._tell_news()
        if not (view := self.session.view()):
            self._changes.forget()
        if not (view and view.play and view.play.drawn):
            self.tray.clear()
        awaited = view is not None and prompts.is_awaited(view)
        if awaited and not self._was_awaited:
            self._ring()
        self._was_awaited = awaited
        if prompt and (now := prompts.prompt(view, self.tray, outlook)) != self._prompt:
            self._prompt = now
            self.say(now)

    def _tell_news(self) -> None:
        for news in self.session.take_news():
            match news:
                case TableView():
                    self.say(*(lines := self._changes.tell(news, self.prefs)))
                    if lines and news.play and news.play.your_turn:
                        self.repeat_prompt()
                case Said() if not self.prefs.muted or news.name == self.player.name:
                    self.quote_chat(news)
                case Notice(code, message):
                    self.say(message)
                    if code == "nudge":
                        self._ring()
                        self.repeat_prompt()
                case Farewell(_, message):
                    self.say(message)
                    raise Goodbye(told=True)

    def _ring(self) -> None:
        if self.prefs.bell:
            self.console.ring()

    # Listening.

    async def read(self, *, prompt: bool = False) -> str:
        """The next line. News is told while it is being typed."""
        if self._unread:
            line, self._unread = self._unread, ""
            return line
        interrupted = False
        while True:
            keyed = await self.hearing(self.console.read(), prompt=prompt)
            if isinstance(keyed, str):
                return keyed
            if keyed is Signal.END or interrupted or not self.session.player:
                raise Goodbye
            if not prompt:
                return "cancel"
            interrupted = True
            seat = " Your seat is kept, unless you type leave first." * bool(self.session.table)
            self.say(f"Press Ctrl+C again, or type quit, to go.{seat}")

    async def hearing(self, work: Awaitable[_T], *, prompt: bool) -> _T:
        """Await something, and tell the news meanwhile."""
        task = asyncio.ensure_future(work)
        try:
            while not task.done():
                news = asyncio.create_task(self.session.wait_for_news())
                try:
                    await asyncio.wait((task, news), return_when=asyncio.FIRST_COMPLETED)
                finally:
                    news.cancel()
                if not task.done():
                    await self.catch_up(prompt=prompt)
            return task.result()
        finally:
            task.cancel()

    async def confirm(self, question: str, otherwise: str) -> None:
        """Refuse unless the player says yes."""
        self.say(f"{question} Type yes or no.")
        await self._answer(dict.fromkeys(typed.YES, True), otherwise)

    async def choose(self, question: str, options: Mapping[str, _T]) -> _T:
        if len(options) == 1:
            return next(iter(options.values()))
        numbered = [f"{number}. {text}" for number, text in enumerate(options, 1)]
        self.say(question, *numbered, f"Type a number from 1 to {len(options)}, or cancel.")
        answers = {str(number): each for number, each in enumerate(options.values(), 1)}
        return await self._answer(answers, "Nothing was laid.")

    async def _answer(self, answers: Mapping[str, _T], otherwise: str) -> _T:
        """Any other command withdraws the question, and is then carried out."""
        self.repeat_prompt()
        while True:
            word = (line := await self.read()).lower().strip(" .!")
            number = typed.number(word)
            if (answer := str(number) if number else word) in answers:
                return answers[answer]
            if word and number is None and word not in typed.YES:
                self._unread = "" if word in typed.NO else line
                raise Refusal("cancelled", otherwise)
            self.say(f"Type {'yes' if 'yes' in answers else 'one of those numbers'}, or cancel.")
