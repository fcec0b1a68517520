"""The waiting room: who is here, the house rules, and the invitation to send."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.client.action import ActionId
from bertha_core.client.flows.table_forms import table_values
from bertha_core.client.narration import house_rules, seat_status
from bertha_core.client.options import table_options
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.views import Chair
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.lobby import WAY_BACK
from bertha_tui.app.screens.page import CHOOSE, MOVING, PageScreen, box, columns
from bertha_tui.app.screens.place import (
    CHAT,
    CHAT_HISTORY,
    LEAVE,
    MENU_AND_HELP,
    VOTING,
    PlaceScreen,
)
from bertha_tui.app.spans import Line, Span, beside, centred, spread, wrapped
from bertha_tui.app.table.boxes import boxed, inner_width
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.art import Art, command_lines
from bertha_tui.app.widgets.bars import Heading, key_name
from bertha_tui.app.widgets.line import HOW_TO_CHAT, chat_history
from bertha_tui.app.widgets.menu import Density, Menu, MenuItem

_INVITE = Binding("i", "do('invite')", "invite", tooltip="Invite someone")
# The actions that have a row of their own. The menu has the rest.
_LISTED: tuple[ActionId, ...] = ("start", "sit", "invite", "add_bot", "change_table", "learn")
_CARD_BACK = [[Span(row, "lattice on back")] for row in ("◆◇◆◇◆", "◇◆◇◆◇", "◆◇◆◇◆", "◇◆◇◆◇")]


class WaitingRoom(PlaceScreen, PageScreen):
    MOST_DENSITY = Density.AIRY
    BINDINGS: ClassVar[Bindings] = [
        *VOTING,
        CHOOSE,
        *MOVING,
        CHAT,
        LEAVE,
        _INVITE,
        Binding("a", "do('add_bot')", "add bot", tooltip="Add a bot"),
        Binding("r", "do('change_table')", "rules", tooltip="Change seats and rules"),
        Binding("x", "do('remove')", "remove", tooltip="Remove a player or a bot"),
        Binding("k", "do('cut')", "cut", tooltip="Cut the deck; see its seal"),
        Binding("l", "do('learn')", show=False, tooltip="Learn to play"),
        WAY_BACK,
        CHAT_HISTORY,
        Binding("escape", "back", show=False),
        *MENU_AND_HELP,
    ]

    def heading(self) -> Heading:
        view = self.client.table
        facts = {"private": view.private, "over days": view.slow}
        return Heading(f"Table {view.table}", tuple(word for word, holds in facts.items() if holds))

    def compose_content(self) -> ComposeResult:
        state = self.state
        yield Art(state, self._banner)
        actions = Menu(state, self._items)
        chat = [box(Art(state, self._chat), "Chat")] if self.client.address else []
        rules = box(Art(state, self._rules, id="rules"))
        if self.is_wide:
            yield columns([actions, *chat], [rules])
        else:
            yield from (box(Art(state, self._seats, id="seats")), actions, *chat, rules)

    def update_body(self) -> None:
        view = self.client.table
        titles = {
            "#seats": f"Seats · {sum(map(bool, view.names))} of {len(view.chairs)}",
            "#rules": f"House rules · {view.rulebook or 'our own'}",
        }
        for selector, title in titles.items():
            for widget in self.query(selector):
                widget.border_title = title
        super().update_body()

    def _banner(self, width: int) -> list[Line]:
        lines: list[Line] = []
        if address := self.client.address:
            codes = self.client.table.table, self.client.invitation_code
            way_in = address.link(*codes) or address.command(*codes)
            lines += command_lines("To invite someone, send:", way_in, _INVITE.action, width)
        if not self.is_wide:
            return lines
        return [*lines, [], *self._chairs(width)]

    def _items(self) -> list[MenuItem]:
        items = []
        for id in _LISTED:
            if action := next((each for each in self.offered() if each.id == id), None):
                binding = self.binding_for(id)
                label = binding.tooltip if binding else action.label
                key = key_name(binding) if binding else ""
                if not action.why_not:
                    items.append(MenuItem(str(id), label, partial(self.action_do, id), key))
        return items

    def _seats(self, width: int) -> list[Line]:
        lines = []
        for seat, chair in enumerate(self.client.table.chairs):
            if chair.name is None:
                lines.append([Span("○ empty ", "panel.dim"), self._status(seat)])
            else:
                facts = [Span(" " + ", ".join(self._facts(seat, chair)), "panel.dim")]
                lines.append(
                    spread([Span(f"● {chair.name}", f"seat{seat}")], facts, width, "panel")
                )
        return lines

    def _chairs(self, width: int) -> list[Line]:
        """A box for each seat, with the back of a card in it where the window is tall."""
        chairs, lines = self.client.table.chairs, list[Line]()
        each = (width + 1) // len(chairs) - 1
        inner = inner_width(each)
        for seat, chair in enumerate(chairs):
            if chair.name is None:
                body, edge, back = (
                    [[Span("○ empty", "panel.dim")], [self._status(seat)]],
                    "panel.edge",
                    [],
                )
            else:
                facts = [Span(", ".join(self._facts(seat, chair)), "panel.dim")]
                edge, back = f"seat{seat}", _CARD_BACK
                body = [[Span(f"● {chair.name}", edge)], facts]
            if self.window.height >= 36:
                body = [[], *(back or [[]] * len(_CARD_BACK)), [], *body]
            body = [centred(line, inner, "panel") for line in body]
            chair_box = boxed(
                body, each, len(body) + 2, [Span(str(seat + 1), "panel.dim")], edge=edge
            )
            lines = beside(lines, seat * (each + 1), chair_box)
        return lines

    def _status(self, seat: int) -> Span:
        return Span(seat_status(self.client.table, seat), "panel.dim")

    def _facts(self, seat: int, chair: Chair) -> list[str]:
        view = self.client.table
        facts = {
            f"{chair.level} bot": chair.bot,
            "you": seat == view.you,
            "host": seat == view.host,
            "away": chair.away,
            "cut": chair.has_cut,
            self._status(seat).text: True,
        }
        return [word for word, holds in facts.items() if word and holds]

    def _rules(self, width: int) -> list[Line]:
        view = self.client.table
        values = table_values(view)
        settings = (
            f"{option.label}: {option.word(values[key])}."
            for key, option in table_options(slow=view.slow, contracts=view.rules.contracts).items()
            if key not in ("seats", "private", "slow")
        )
        rules = [line for text in house_rules(view) for line in wrapped(text, width, "panel")]
        return rules + wrapped(" ".join(settings), width, "panel.dim")

    def _chat(self, width: int) -> list[Line]:
        rows = 3 if self.window.height < 36 else 8
        lines = chat_history(self.client.chat[-rows:], width)[-rows:]
        lines = lines or [[Span("Press / to say something.", "panel.dim")]]
        if self.is_wide:
            lines += [[]] * (rows - len(lines))
        return lines

    def prompt(self) -> Sentence:
        if self.line:
            return Sentence(HOW_TO_CHAT)
        if vote := self.vote_prompt():
            return vote
        if not self.is_wide and self.client.chat:  # The chat's panel may be out of sight.
            said = self.client.chat[-1]
            return Sentence(f"{said.name}: {said.text}")
        now = self.client.situation()
        return Sentence(now.sentence, "turn" if now.yours else "bar")

    async def action_back(self) -> None:
        raise Refusal("no_way_back", "To leave this table, press q.")
