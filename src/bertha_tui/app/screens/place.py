"""The base of the screens for where a player is: the lobby, a waiting room or a table."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar, cast

from textual.actions import parse
from textual.binding import Binding
from textual.dom import DOMNode

from bertha_core.client.action import Action, ActionId
from bertha_core.client.outcomes import Outcome
from bertha_core.engine.cards import Card
from bertha_core.engine.refusal import Refusal
from bertha_tui.app.gestures import Command
from bertha_tui.app.screens.base import BerthaScreen, Bindings
from bertha_tui.app.screens.menu import MenuEntry, MenuScreen
from bertha_tui.app.screens.reading import ChatScreen, HelpScreen
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.bars import IN_TITLE_BAR
from bertha_tui.app.widgets.line import ChatBar

MENU_AND_HELP: Bindings = [
    Binding("tab", "menu", "menu", group=IN_TITLE_BAR),
    Binding("question_mark,f1", "help", "help", tooltip="Keys and rules", group=IN_TITLE_BAR),
]
VOTING: Bindings = [Binding("y", "do('vote_yes')", "yes"), Binding("n", "do('vote_no')", "no")]
CHAT = Binding("slash", "do('say')", "chat", tooltip="Say something")
CHAT_HISTORY = Binding("c", "chat_history", show=False, tooltip="Chat history")
LEAVE = Binding("q", "leave", "quit", tooltip="Quit")


def action_id(binding: Binding) -> ActionId | None:
    """The id of the client's action that this binding does, if it does one."""
    _, name, args = parse(binding.action)
    return cast(ActionId, args[0]) if name == "do" else None


class PlaceScreen(BerthaScreen):
    """Its bindings call `do` with the id of one of the client's actions. Its menu has them all."""

    # The screen's own actions that the menu leaves out, and the sections of those that it has.
    NOT_IN_MENU: ClassVar[frozenset[str]] = frozenset({"move", "choose"})
    MENU_SECTIONS: ClassVar[dict[str, str]] = {"leave": "you"}

    # Where there are many keys, those that the help shows until it is asked for the rest.
    FIRST_KEYS: ClassVar[tuple[str, ...]] = ()

    AUTO_FOCUS = ""
    _chat_bar: ChatBar | None = None

    @property
    def keyboard_owner(self) -> DOMNode:
        return self._chat_bar or self

    async def follow(self) -> None:
        await super().follow()
        is_typing = self.client.chat_draft is not None
        if is_typing and not self._chat_bar:
            self._chat_bar = ChatBar(self.state)
            await self.mount(self._chat_bar)
            self.set_focus(self._chat_bar.line, scroll_visible=False)
        elif self._chat_bar and not is_typing:
            bar, self._chat_bar = self._chat_bar, None
            self.set_focus(None)
            await bar.remove()
        self.set_class(is_typing, "-typing")

    def cards_for(self, id: ActionId) -> Sequence[Card]:
        """The cards that this action would be done with."""
        return ()

    def offered(self) -> list[Action]:
        return self.client.actions()

    def can(self, id: ActionId) -> bool:
        return any(action.id == id and not action.why_not for action in self.offered())

    def vote_prompt(self) -> Sentence | None:
        now = self.client.situation()
        return Sentence(f"{now.sentence} Press y or n.", "alarm") if now.kind == "vote" else None

    def screen_bindings(self) -> list[Binding]:
        return [each for each in self.BINDINGS if isinstance(each, Binding)]

    def binding_for(self, id: ActionId) -> Binding | None:
        return next((each for each in self.screen_bindings() if action_id(each) == id), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """No key of the screen's works while a widget has the keyboard."""
        return self.keyboard_owner is self and self.allows(action, parameters)

    def allows(self, action: str, parameters: tuple[Any, ...]) -> bool:
        if action == "do":
            return self.can(parameters[0])
        return bool(super().check_action(action, parameters))

    def is_harmless(self, command: Command) -> bool:
        return command.name == "phrase" or super().is_harmless(command)

    def subject(self, action: str) -> Hashable:
        # Yes to one question is not yes to the next.
        view = self.client.view
        if action == "do" and self.client.claim:
            return self.client.claim.number
        if action == "do" and view and view.question:
            return view.question.motion, view.question.by
        return super().subject(action)

    async def explain_disabled(self, command: Command) -> None:
        """The client knows best why an action cannot be done."""
        if command.name != "do":
            sentence = self.client.situation().sentence
            raise Refusal("not_now", f"That key does nothing just now. {sentence}")
        await self.action_do(*command.args)

    async def present(self, outcome: Outcome) -> None:
        await self.navigator.show(outcome)

    async def do(self, action: Action) -> None:
        if action.id == "say":
            self.client.chat_draft = ""
        else:
            await self.present(await self.client.do(action))

    async def action_do(self, id: ActionId) -> None:
        if id == "say" and self.can(id):
            self.client.chat_draft = ""
        else:
            await self.present(await self.client.choose(id, self.cards_for(id)))

    async def action_menu(self) -> None:
        await self.app.push_screen(MenuScreen(self.state, self._menu_entries()))

    async def action_help(self) -> None:
        await self.app.push_screen(HelpScreen(self.state, self.screen_bindings(), self.FIRST_KEYS))

    async def action_chat_history(self) -> None:
        await self.app.push_screen(ChatScreen(self.state))

    async def action_leave(self) -> None:
        await self.navigator.ask_to_leave()

    def _menu_entries(self) -> list[MenuEntry]:
        """Every action of the client's, then each of the screen's own that has a tooltip."""
        entries: list[MenuEntry] = []
        actions = [each for each in self.client.actions(self.cards_for("meld")) if not each.folded]
        for id in dict.fromkeys(action.id for action in actions):
            entries += self._entries_for([action for action in actions if action.id == id])
        for binding in self.screen_bindings():
            _, name, args = parse(binding.action)
            if binding.tooltip and name != "do" and name not in self.NOT_IN_MENU:
                section = self.MENU_SECTIONS.get(name, "screen")
                run, is_enabled = partial(self.perform, binding.action), self.allows(name, args)
                entries.append(MenuEntry(section, binding.tooltip, run, binding, "", is_enabled))
        places = {binding: place for place, binding in enumerate(self.screen_bindings())}
        turn = [each for each in entries if each.section == "turn"]
        turn.sort(key=lambda each: places[each.binding] if each.binding else len(places))
        return [each for each in entries if each.section != "turn"] + turn

    def _entries_for(self, alike: list[Action]) -> Iterator[MenuEntry]:
        """A move has one entry whatever the cards allow, so that the entries keep their places."""
        first, binding = alike[0], self.binding_for(alike[0].id)
        legal = [action for action in alike if not action.why_not]
        if not legal or (first.section == "turn" and binding):
            label = (binding.tooltip if binding and first.id != "discard" else "") or first.label
            about = (legal[0].about or legal[0].label) if legal else first.why_not
            run = partial(self.action_do, first.id)
            yield MenuEntry(first.section, label, run, binding, about or "", bool(legal))
            return
        for each in legal:
            yield MenuEntry(each.section, each.label, partial(self.do, each), binding, each.about)
