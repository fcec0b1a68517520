"""The waiting room: who is here, the house rules, and the invitation to send."""

from collections.abc import Callable
from functools import partial

from bertha_core.bots.levels import LEVELS
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import in_words, preset_name
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import Chair, TableView
from bertha_tui.app import chatting
from bertha_tui.app.menu import Item, Menu
from bertha_tui.app.page import Page
from bertha_tui.app.screens.help import Help
from bertha_tui.app.screens.leaving import Leaving
from bertha_tui.app.screens.plain import Invitation, WayBack
from bertha_tui.app.screens.question import Question
from bertha_tui.app.screens.table_form import TableForm
from bertha_tui.app.screens.tutorial import Tutorial
from bertha_tui.app.spans import Line, Span, beside, fit, flowed, wrapped
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Heading, Hint, Typing
from bertha_tui.app.widgets.middle import chat_lines, last

_SKILLS = {
    "easy": "Makes a beginner's mistakes.",
    "normal": "Plays a sound, simple game.",
    "expert": "Counts cards, and watches what you take.",
}


class WaitingRoom(Menu):
    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        assert visit.view
        self._view: TableView = visit.view

    def follow(self) -> None:
        self._view = self.visit.view or self._view

    @property
    def _hosting(self) -> bool:
        return self._view.you is not None and self._view.you == self._view.host

    def heading(self) -> Heading:
        facts = ("private",) * self._view.private
        return Heading(f"Table {self._view.table}", facts, (Hint("?", "help"),))

    def above(self, width: int) -> list[Line]:
        view, public_address = self._view, self.visit.public_address
        invite: list[Line] = []
        if public_address:
            invite = _command(
                "To invite someone, send:", public_address.command(view.table), "i", width
            )
            if self.visit.is_guest:
                invite += _command(
                    "Your way back (keep it):", self.visit.way_back or "", "w", width
                )
            invite.append([])
        seats = [[Span("Seats", "gold")]] + [
            self._seat(n, each) for n, each in enumerate(view.chairs)
        ]
        rules = [[Span(f"House rules: {preset_name(view.rules) or 'our own'}", "gold", "r")]]
        said = [*in_words(view.rules).values(), f"The coach is {'on' if view.coach else 'off'}."]
        said[-1] += f" Turn clock: {view.clock}s." * bool(view.clock)
        rules += [line for text in said for line in wrapped(text, min(width, 39))]
        seal = [
            [Span("Shuffle seal (the record must match)", "dim")],
            *wrapped(view.commitment, width, "dim"),
        ]
        chat = last(chat_lines(self.visit.heard, width), 3)
        if width < 76:
            return [*invite, *seats, *chat, [], *rules, [], *seal]
        return [*invite, *beside(seats, 37, rules), [], *seal, [], *chat, *[[]] * (3 - len(chat))]

    def _seat(self, index: int, chair: Chair) -> Line:
        if chair.name is None:
            return [Span(f"{index + 1} ○ empty", "dim")]
        facts = [f"{chair.level} bot"] * chair.bot + ["you"] * (index == self._view.you)
        facts += ["host"] * (index == self._view.host) + ["away"] * bool(chair.away)
        facts += ["cut"] * chair.has_cut
        name = fit(chair.name, 16).rstrip()
        return [Span(f"{index + 1} ● {name} ", "strong"), Span(", ".join(facts), "dim")]

    def cue(self) -> str:
        view = self._view
        if self.visit.draft:
            return chatting.HELP
        if self._hosting:
            empty = any(chair.name is None for chair in view.chairs)
            return "Press Enter to start." + " Bots will fill the empty seats." * empty
        host = view.names[view.host or 0]
        if view.you is None:
            return f"You are watching. Waiting for {host} to start."
        return f"Waiting for {host} to start. New to the game? Press l to learn."

    def hints(self) -> tuple[Hint, ...] | Typing:
        if typing := chatting.typing(self.visit, self.room.width):
            return typing
        host = (Hint("enter", "start"), Hint("b", "bot"), Hint("r", "rules"), Hint("x", "remove"))
        invite = (Hint("i", "invite"), Hint("/", "chat")) * bool(self.visit.public_address)
        seated = (Hint("enter", "sit"),) if self._view.you is None else (Hint("k", "cut"),)
        return *host * self._hosting, *invite, *seated, Hint("q", "leave"), Hint("l", "learn")

    def paste(self, text: str) -> None:
        chatting.paste(self.visit, text)

    async def press(self, key: str) -> None:
        visit, view = self.visit, self._view
        if await chatting.press(visit, key):
            return
        key = key.lower()
        if key in ("b", "r", "x") and not self._hosting:
            raise Refusal("not_creator", f"Only {view.names[view.host or 0]} can change the table.")
        pages: dict[str, Callable[[Visit], Page]] = {
            "?": Help,
            "q": Leaving,
            "l": Tutorial,
            "r": TableForm,
            "b": partial(_Pick, title="Add a bot", choices=self._bots()),
            "x": partial(_Pick, title="Remove from the table", choices=self._removals()),
            "k": self._cut,
        }
        if visit.public_address:
            pages |= {"i": Invitation, "w": WayBack}
        if key in pages:
            await self.navigator.open_page(pages[key](visit))
        elif key == "enter" and (self._hosting or view.you is None):
            await visit.ask(ask.Start() if self._hosting else ask.Join(view.table))
        elif key not in ("enter", "escape"):
            await super().press(key)

    def _bots(self) -> list[tuple[str, str, ask.Request]]:
        return [(level.capitalize(), _SKILLS[level], ask.AddBot(level)) for level in LEVELS]

    def _removals(self) -> list[tuple[str, str, ask.Request]]:
        return [
            (chair.name, "Enter frees this seat.", ask.Remove(seat))
            for seat, chair in enumerate(self._view.chairs)
            if chair.name and seat != self._view.you
        ]

    def _cut(self, visit: Visit) -> Question:
        async def cut(text: str) -> None:
            await visit.ask(ask.Cut(text))
            await self.navigator.close_page()

        text = (
            "Type anything at all. It is mixed into every shuffle, so that nobody can have "
            "chosen the cards beforehand. The game's record will show it."
        )
        return Question(visit, "Cut the deck", text, cut)


def _command(label: str, command: str, key: str, width: int) -> list[Line]:
    words = [[Span(label, "gold", key)], *wrapped(command, width, "strong")]
    return flowed(words, width)


class _Pick(Menu):
    """One request out of a few."""

    def __init__(
        self, visit: Visit, title: str, choices: list[tuple[str, str, ask.Request]]
    ) -> None:
        if not choices:
            raise Refusal("nobody", "Nobody else is seated.")
        super().__init__(visit)
        self._title, self._choices = title, choices

    def heading(self) -> Heading:
        return Heading(self._title)

    def items(self) -> list[Item]:
        return [
            Item(label, partial(self._ask, each), about=about)
            for label, about, each in self._choices
        ]

    async def _ask(self, request: ask.Request) -> None:
        await self.back()
        await self.visit.ask(request)
