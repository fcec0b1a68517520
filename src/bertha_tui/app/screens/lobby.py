"""The lobby: your games, the ways into a new one, and everything that is not a game."""

from functools import partial
from typing import ClassVar

from textual.binding import Binding

from bertha_core.client.action import Action
from bertha_core.engine.refusal import Refusal
from bertha_core.protocol.views import Listing
from bertha_tui.app.chat import HOW_TO_CHAT
from bertha_tui.app.controls import Bindings, BindingTarget, Command, key_display
from bertha_tui.app.logo import logo
from bertha_tui.app.panels import Panel, Row, Spacing, paragraph
from bertha_tui.app.sample_cards import sample_cards
from bertha_tui.app.screens.place import MENU_AND_HELP, PlacePage
from bertha_tui.app.screens.sheet_page import CHOOSE, MOVING, SheetPage
from bertha_tui.app.spans import Line, Span, centred, flowed, wrapped
from bertha_tui.app.table.scene import Note
from bertha_tui.app.widgets.bars import Heading

_YOURS = ("back_to", "decline")
_PLAY_NOW = Binding("p", "do('play_now')", "play now", tooltip="Play now against bots")
WAY_BACK = Binding("w", "do('way_back')", show=False, tooltip="Your way back in")


def command_lines(label: str, command: str, binding: Binding, width: int) -> list[Line]:
    """A command to pass on or to keep. A click on it opens the page where it can be copied."""
    target = BindingTarget(binding)
    pieces = [*wrapped(label, width, "dim"), *wrapped(command, width, "strong")]
    rows = flowed(([span._replace(target=target) for span in piece] for piece in pieces), width)
    return [centred(row, width) for row in rows]


class Lobby(PlacePage, SheetPage):
    WIDEST = 64
    MOST_SPACING = Spacing.ABOUTS
    BINDINGS: ClassVar[Bindings] = [
        *MOVING,
        CHOOSE,
        _PLAY_NOW,
        Binding("l", "do('learn')", "learn", tooltip="Learn to play"),
        Binding("o", "do('open_table')", show=False, tooltip="Open a table"),
        Binding("j", "do('join_code')", show=False, tooltip="Join by code"),
        Binding("g", "do('history')", show=False, tooltip="Your past games"),
        Binding("t", "do('standings')", show=False, tooltip="Standings"),
        Binding("s", "do('settings')", show=False, tooltip="Settings"),
        Binding("r", "do('rules')", show=False, tooltip="The rules"),
        WAY_BACK,
        Binding("q", "leave", "quit", tooltip="Quit"),
        Binding("escape", "back", show=False),
        *MENU_AND_HELP,
    ]

    def heading(self) -> Heading:
        return Heading("Lobby", (self.client.name,))

    def above(self, width: int) -> list[Line]:
        lines = logo(self.state.look, width)
        lines += sample_cards(self.state.look, width, self.room.height - 36)
        if command := self.state.way_back_to_keep:
            self.state.has_seen_way_back = True
            lines += command_lines("Write down your way back:", command, WAY_BACK, width)
        return [*lines, []] if self.room.height >= 24 else lines

    def columns(self) -> list[list[Panel]]:
        actions = self.client.actions()
        yours = [self._row(each) for each in actions if each.id in _YOURS]
        others = [self._row(each) for each in actions if each.listing and each.id not in _YOURS]
        rest = [each for each in actions if not (each.listing or each.id in _YOURS)]
        play = Panel("Play", [self._row(each) for each in rest if each.section != "you"])
        you = Panel("You", [self._row(each) for each in rest if each.section == "you"])
        games = Panel("Your games", yours)
        if not yours:
            games = games._replace(text=paragraph("None is under way.", "panel.dim"))
        tables = Panel("Other tables", others)
        if not others:
            tables = tables._replace(text=paragraph("Nobody has opened one.", "panel.dim"))
        if not self.fits_columns(2):
            return [[panel for panel in (games, play, tables, you) if panel.rows]]
        return [[play, you], [games, tables] if self.client.address else [games]]

    def first_row(self) -> Row:
        """The client puts the likeliest first: a game that waits for you, or a new one."""
        first = self.client.actions()[0]
        return next(row for row in self.rows if row.id == (first.id, first.label))

    def can_hurry(self, command: Command) -> bool:
        row = self.row
        return command.name == "choose" and row is not None and row.key == _PLAY_NOW.key

    def _row(self, action: Action) -> Row:
        row = Row((action.id, action.label), action.label, partial(self.do, action))
        if listing := action.listing:
            details = ", ".join(listing.players), action.about
            return row._replace(aside=_aside(listing), details=details)
        binding = self.binding_for(action.id)
        return row._replace(
            key=key_display(binding) if binding else "",
            about=action.why_not or action.about,
            dimmed=bool(action.why_not),
        )

    def prompt(self) -> Note:
        return Note(HOW_TO_CHAT) if self.state.chat_line else super().prompt()

    async def action_back(self) -> None:
        raise Refusal("no_way_back", "This is the lobby. To quit, press q.")


def _aside(listing: Listing) -> Span | None:
    deal = f"deal {listing.deal}" if listing.deal else ""
    if listing.your_turn or listing.your_vote:
        return Span(f"★ {deal}".strip(), "panel.gold")
    return Span(deal, "panel.dim") if deal else None
