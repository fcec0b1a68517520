"""A score pad: what each player needs and the score, as large as the window allows."""

from dataclasses import replace
from itertools import groupby
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding

from bertha_core.client.pad import PadLine, board
from bertha_core.engine.contracts import Contract
from bertha_tui.app.screens.base import Bindings
from bertha_tui.app.screens.page import MOVING, PageScreen
from bertha_tui.app.screens.place import LEAVE, MENU_AND_HELP, VOTING, PlaceScreen
from bertha_tui.app.spans import Line, Span, centred, spread, width_of, wrapped
from bertha_tui.app.table.scene import Sentence
from bertha_tui.app.widgets.art import Art
from bertha_tui.app.widgets.bars import Heading

_LETTERS = "0123456789SETRUN+ "
_LARGE = (
    "█▀█|▄█ |▀▀█|▀▀█|█ █|█▀▀|█▀▀|▀▀█|█▀█|█▀█|▄▀▀|█▀▀|▀█▀|█▀▄|█ █|█▄ █| ▄ | ",
    "█ █| █ |█▀▀| ▀█|▀▀█|▀▀█|█▀█|  █|█▀█|▀▀█| ▀▄|█▀ | █ |█▀▄|█ █|█ ▀█|▀█▀| ",
    "▀▀▀|▀▀▀|▀▀▀|▀▀▀|  ▀|▀▀▀|▀▀▀|  ▀|▀▀▀|▀▀▀|▀▀ |▀▀▀| ▀ |▀ ▀|▀▀▀|▀  ▀|   | ",
)
# The bars, the prompt and the headline.
_OTHER_ROWS = 5


class PadScreen(PlaceScreen, PageScreen):
    BINDINGS: ClassVar[Bindings] = [
        *VOTING,
        Binding("enter", "do('enter_deal')", "score the deal", tooltip="Score the deal"),
        Binding("c", "do('correct_deal')", "correct", tooltip="Correct a deal"),
        Binding("s", "do('pad_sheet')", "sheet", tooltip="The sheet, to read or copy"),
        Binding("i", "do('invite')", "link", tooltip="Link to follow this pad"),
        LEAVE,
        *(replace(each, show=False) for each in MOVING if isinstance(each, Binding)),
        *MENU_AND_HELP,
    ]

    def heading(self) -> Heading:
        return Heading(f"Score pad {self.client.table.table}")

    def compose_content(self) -> ComposeResult:
        yield Art(self.state, self._board)

    def prompt(self) -> Sentence:
        sentence = self.client.situation().sentence
        if self.can("enter_deal"):
            return self.vote_prompt() or Sentence(f"{sentence} Press Enter.", "turn")
        return self.vote_prompt() or Sentence(sentence, "bar")

    def _board(self, width: int) -> list[Line]:
        view = self.client.view
        if not (view and view.pad):
            return []
        shown, contracts = board(view, view.pad), view.pad.scores.contracts
        lines = [centred(line, width) for line in wrapped(shown.headline, width, "gold")]
        room = (self.window.height - _OTHER_ROWS) // len(shown.lines)
        needs = [
            None if view.phase == "over" else view.rules.contract(contracts[each.seat])
            for each in shown.lines
        ]
        blocks = [_large(each, need, width) for each, need in zip(shown.lines, needs, strict=True)]
        if room < 4 or not all(blocks) or not self.state.look.has_half_cells:
            blocks = [_small(each, width) for each in shown.lines]
        for block in blocks:
            lines += [[]] * (len(block) < room) + block
        for note in shown.notes:
            lines += [centred(line, width) for line in wrapped(note, width, "dim")]
        return lines


def _small(player: PadLine, width: int) -> list[Line]:
    name = [Span(player.name, "gold"), Span(f"  {player.remark}", "dim")]
    score = [Span(f" {player.score}", "strong")]
    return [spread(name, score, width), *wrapped(player.needs, width, "strong")]


def _large(player: PadLine, needs: Contract | None, width: int) -> list[Line]:
    """Nothing, if it does not fit."""
    rows = zip(_in_large(_shortest(needs)), _in_large(f" {player.score}"), strict=True)
    sides = [([Span(left, "felt")], [Span(right, "gold")]) for left, right in rows]
    if width_of([*sides[0][0], *sides[0][1]]) > width:
        return []
    name = [Span(player.name, "gold"), Span(f"  {player.needs}; {player.remark}", "dim")]
    return [spread(name, [], width), *(spread(left, right, width) for left, right in sides)]


def _shortest(contract: Contract | None) -> str:
    """SET 3+3 RUN 4."""
    kinds = groupby(contract.needs if contract else (), lambda need: need[0])
    return "  ".join(f"{kind.upper()} {'+'.join(str(n) for _, n in of)}" for kind, of in kinds)


def _in_large(text: str) -> list[str]:
    return [" ".join(row.split("|")[_LETTERS.index(char)] for char in text) for row in _LARGE]
