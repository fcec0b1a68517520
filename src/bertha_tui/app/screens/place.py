"""The base of the screens for where a player is: the lobby, a waiting room or a table."""

from collections.abc import Hashable, Sequence
from typing import ClassVar

from textual.binding import Binding

from bertha_core.client.action import Action
from bertha_core.client.outcomes import Outcome
from bertha_core.engine.cards import Card
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.chat import ChatControls
from bertha_tui.app.controls import IN_HEADER, Bindings, Command, Controls, action_id
from bertha_tui.app.page import Page
from bertha_tui.app.screens.menu import MenuPage, menu_entries
from bertha_tui.app.screens.reading import ChatPage, HelpPage
from bertha_tui.app.typed_line import TypedLine
from bertha_tui.app.widgets.bars import Typing

MENU_AND_HELP: Bindings = [
    Binding("tab", "menu", "menu", group=IN_HEADER),
    Binding("question_mark,f1", "help", "help", tooltip="Keys and rules", group=IN_HEADER),
]
CHAT = Binding("slash", "do('say')", "chat", tooltip="Say something")
CHAT_HISTORY = Binding("c", "chat_history", show=False, tooltip="Chat history")
LEAVE = Binding("q", "leave", "leave", tooltip="Leave or quit")


class PlacePage(Page):
    """Its bindings call `do` with the id of one of the client's actions. Its menu has them all."""

    IS_COVER = False
    # The screen's own actions that the menu leaves out, and the sections of those that it has.
    NOT_IN_MENU: ClassVar[frozenset[str]] = frozenset({"move", "choose"})
    MENU_SECTIONS: ClassVar[dict[str, str]] = {"leave": "you"}

    @property
    def controls(self) -> Controls:
        line = self.state.chat_line
        return ChatControls(self.state, line) if line else self

    def typing(self) -> Typing | None:
        line = self.state.chat_line
        return Typing("Say:", line.drawn(self.room.width - 7)) if line else None

    def cards_for(self, id: str) -> Sequence[Card]:
        """The cards that this action would be done with."""
        return ()

    def offered(self) -> list[Action]:
        return self.client.actions()

    def can(self, id: str) -> bool:
        return any(action.id == id and not action.why_not for action in self.offered())

    def binding_for(self, id: str) -> Binding | None:
        return next((each for each in self.bindings() if action_id(each) == id), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "do":
            return self.can(str(parameters[0]))
        return super().check_action(action, parameters)

    def subject(self, action: str) -> Hashable:
        # Yes to one question is not yes to the next.
        view = self.client.view
        if action == "do" and view and view.question:
            return view.question.motion, view.question.by
        return super().subject(action)

    async def run_disabled(self, command: Command) -> None:
        """The client knows best why an action cannot be done."""
        if command.name != "do":
            sentence = self.client.situation().sentence
            raise Refusal("not_now", f"That key does nothing just now. {sentence}")
        await self.action_do(*command.args)

    async def present(self, outcome: Outcome) -> None:
        await self.navigator.show(outcome)

    async def do(self, action: Action) -> None:
        if action.id == "say":
            self._open_chat_line()
        else:
            await self.present(await self.client.do(action))

    async def action_do(self, id: str) -> None:
        if id == "say" and self.can(id):
            self._open_chat_line()
        else:
            await self.present(await self.client.choose(id, self.cards_for(id)))

    def _open_chat_line(self) -> None:
        """In the footer, not in a dialog, so that the table stays in view."""
        self.state.chat_line = TypedLine(self.state.chat_length)

    async def action_menu(self) -> None:
        await self.navigator.open_page(MenuPage(self.state, menu_entries(self)))

    async def action_help(self) -> None:
        await self.navigator.open_page(HelpPage(self.state, self.bindings()))

    async def action_chat_history(self) -> None:
        await self.navigator.open_page(ChatPage(self.state))

    async def action_leave(self) -> None:
        await self.navigator.ask_to_leave()
