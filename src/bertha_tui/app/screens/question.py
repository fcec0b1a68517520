"""A screen that asks for one line of text."""

from collections.abc import Awaitable, Callable

from bertha_tui.app.field import Field
from bertha_tui.app.menu import Menu
from bertha_tui.app.spans import Line, centred, wrapped
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Heading, Hint

LONGEST_ANSWER = 200


class Question(Menu):
    def __init__(
        self, visit: Visit, title: str, text: str, answer: Callable[[str], Awaitable[object]]
    ) -> None:
        super().__init__(visit)
        self.field = Field(LONGEST_ANSWER)
        self._title, self._text, self._answer = title, text, answer

    def heading(self) -> Heading:
        return Heading(self._title)

    def above(self, width: int) -> list[Line]:
        text = [centred(line, width) for line in wrapped(self._text, min(width, 60))]
        return [*text, [], centred(self.field.drawn(min(width, 32)), width)]

    def cue(self) -> str:
        return "Type it, then press Enter."

    def hints(self) -> tuple[Hint, ...]:
        return Hint("enter", "go"), Hint("esc", "back")

    def paste(self, text: str) -> None:
        self.field.paste(text)

    async def press(self, key: str) -> None:
        if key == "escape":
            await self.back()
        elif key == "enter":
            await self._answer(self.field.text.strip())
        else:
            self.field.press(key)
