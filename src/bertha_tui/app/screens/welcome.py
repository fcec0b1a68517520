"""The first visit: the join phrase if the server has one, then a name."""

from bertha_core.client.login_target import LoginTarget
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import codes
from bertha_core.protocol.requests import Hello
from bertha_tui.app.entering import enter
from bertha_tui.app.field import Field
from bertha_tui.app.logo import logo, sample_cards
from bertha_tui.app.screens.question import LONGEST_ANSWER, Question
from bertha_tui.app.spans import Line, Span, centred, wrapped
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Hint

_TAKEN = "That name is taken. If it is yours, type your personal code; or pick another."


class Welcome(Question):
    def __init__(self, visit: Visit, target: LoginTarget, wants_phrase: bool) -> None:
        text = "This server is private. What is the join phrase?"
        super().__init__(visit, "Big Bertha", text, self._go_on)
        self._target, self._wants_phrase = target, wants_phrase
        self._phrase: str | None = None
        if not wants_phrase:
            self._ask_name()

    def _ask_name(self) -> None:
        self._wants_phrase = False
        self.field = Field(LONGEST_ANSWER, self._target.name or "")

    def above(self, width: int) -> list[Line]:
        if self._wants_phrase:
            return super().above(width)
        suits = "Tab shows suits as signs." if self._has_letters else "Suits look wrong? Press Tab."
        again = "Been here before? Type your personal code instead."
        return [
            *logo(self.visit, width),
            centred([Span("a family rummy from Nova Scotia", "dim")], width),
            [],
            *sample_cards(width),
            centred([Span(suits, "dim", "tab")], width),
            [],
            centred([Span("What is your name?", "strong")], width),
            centred(self.field.drawn(26), width),
            [],
            *(
                centred(line, width)
                for line in wrapped(again, width, "dim")
                if self.visit.public_address
            ),
        ]

    @property
    def _has_letters(self) -> bool:
        return self.visit.look.symbols != "unicode"

    def cue(self) -> str:
        if self._wants_phrase:
            return super().cue()
        return (
            "Press Enter, or type another name."
            if self.field.is_offer
            else "Type your name, then press Enter."
        )

    def hints(self) -> tuple[Hint, ...]:
        suits = (Hint("tab", "suits"),) * (not self._wants_phrase)
        return Hint("enter", "go"), *suits, Hint("esc", "quit")

    async def press(self, key: str) -> None:
        if key == "tab":
            await self.visit.prefer(symbols="unicode" if self._has_letters else "letters")
        else:
            await super().press(key)

    async def _go_on(self, text: str) -> None:
        await (self._try_phrase if self._wants_phrase else self._try_name)(text)

    async def _try_name(self, text: str) -> None:
        token = codes.token_in(text)
        hello = Hello(text or "Player", token, self._phrase, exact=bool(text))
        try:
            await enter(self.visit, self._target, hello)
        except Refusal as refusal:
            # Most often it is a guest who has dropped out, and has come back by the invitation.
            if refusal.code != "name_taken" or not self.visit.public_address:
                raise
            raise Refusal(refusal.code, _TAKEN) from None
        self.visit.knows_way_back = token is not None

    async def _try_phrase(self, text: str) -> None:
        try:
            await enter(self.visit, self._target, Hello(token=self._target.token, phrase=text))
        except Refusal as refusal:
            if refusal.code not in ("name_needed", *codes.REFUSALS):
                raise
            self._phrase = text
            self._ask_name()
            self.visit.notice = "" if refusal.code == "name_needed" else refusal.message
