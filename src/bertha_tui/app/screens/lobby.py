"""The lobby: your games, the ways into a new one, and everything that is not a game."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.client.action import Action
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.views import Listing
from bertha_tui.app.gestures import Command
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.page import CHOOSE, MOVING, PageScreen, columns
from bertha_tui.app.screens.place import LEAVE, MENU_AND_HELP, VOTING, PlaceScreen
from bertha_tui.app.spans import Line, Span
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.art import Art, command_lines, logo, sample_cards
from bertha_tui.app.widgets.bars import Heading, key_name
from bertha_tui.app.widgets.menu import Menu, MenuItem

_YOURS = ("back_to", "decline")
_PLAY_NOW = Binding("p", "do('play_now')", "play now", tooltip="Play now against bots")
WAY_BACK = Binding("w", "do('way_back')", show=False, tooltip="Your own link")


class LobbyScreen(PlaceScreen, PageScreen):
    BINDINGS: ClassVar[Bindings] = [
        *VOTING,
        *MOVING,
        CHOOSE,
        _PLAY_NOW,
        Binding("l", "do('learn')", "learn", tooltip="Learn to play"),
        Binding("o", "do('open_table')", show=False, tooltip="Open a table"),
        Binding("k", "do('keep_score')", show=False, tooltip="Keep score"),
        Binding("j", "do('join_code')", show=False, tooltip="Join by code"),
        Binding("g", "do('history')", show=False, tooltip="Your past games"),
        Binding("t", "do('standings')", show=False, tooltip="Standings"),
        Binding("s", "do('settings')", show=False, tooltip="Settings"),
        Binding("r", "do('rules')", show=False, tooltip="The rules"),
        WAY_BACK,
        Binding("i", "do('invite')", show=False, tooltip="Invitation"),
        Binding("f", "do('family')", show=False),
        LEAVE,
        Binding("escape", "back", show=False),
        *MENU_AND_HELP,
    ]

    def heading(self) -> Heading:
        return Heading("Lobby", (self.client.name,))

    def compose_content(self) -> ComposeResult:
        yield Art(self.state, self._banner)
        play, you = self._menu("Play"), self._menu("You")
        if not self.is_wide:
            yield from (self._menu("Your games"), play, self._menu("Other tables"), you)
            return
        games = [self._menu("Your games", "None is under way.")]
        if self.client.address:
            games.append(self._menu("Other tables", "Nobody has opened one."))
        yield columns([play, you], games)

    def _menu(self, title: str, empty: str = "") -> Menu:
        def list_items() -> list[MenuItem]:
            return [self._item(each) for each in self.client.actions() if _title_for(each) == title]

        return Menu(self.state, list_items, title, empty=empty)

    def _banner(self, width: int) -> list[Line]:
        lines = logo(self.state.look, width)
        lines += sample_cards(self.state.look, width, self.window.height - 36)
        if command := self.client.command_to_keep:
            self.state.has_seen_way_back = True
            lines += command_lines("Your way back (keep it):", command, WAY_BACK.action, width)
        return [*lines, []] if self.window.height >= 24 else lines

    def first_item(self) -> MenuItem:
        """The client puts the likeliest first: a game that waits for you, or a new one."""
        first = self.client.actions()[0]
        return next(item for item in self.items if item.id == _item_id(first))

    def can_hurry(self, command: Command) -> bool:
        item = self.item
        return command.name == "choose" and item is not None and item.key == _PLAY_NOW.key

    def _item(self, action: Action) -> MenuItem:
        item = MenuItem(_item_id(action), action.label, partial(self.do, action))
        if listing := action.listing:
            details = ", ".join(listing.players), action.about
            return replace(item, aside=_aside(listing), details=details)
        binding = self.binding_for(action.id)
        return replace(
            item,
            key=key_name(binding) if binding else "",
            about=action.why_not or action.about,
            dimmed=bool(action.why_not),
        )

    def prompt(self) -> Sentence:
        return self.vote_prompt() or super().prompt()

    async def action_back(self) -> None:
        raise Refusal("no_way_back", "This is the lobby. To quit, press q.")


def _item_id(action: Action) -> str:
    return f"{action.id} {action.label}"


def _title_for(action: Action) -> str:
    """The title of the menu that an action belongs in."""
    if action.id in _YOURS:
        return "Your games"
    if action.listing:
        return "Other tables"
    if action.section == "table":  # The prompt asks it.
        return ""
    return "You" if action.section == "you" else "Play"


def _aside(listing: Listing) -> Span | None:
    deal = f"deal {listing.deal}" if listing.deal else ""
    if listing.your_turn or listing.your_vote:
        return Span(f"★ {deal}".strip(), "panel.gold")
    return Span(deal, "panel.dim") if deal else None
