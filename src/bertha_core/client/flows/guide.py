"""Teaching the game: the page of rules, and a lesson played on the real engine."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from bertha_core.bots import coach
from bertha_core.client.action import Action, ActionId
from bertha_core.client.lessons import DEAL, NAMES, RULES, STEPS
from bertha_core.client.local_table import LocalTable
from bertha_core.client.narration import how_to_play
from bertha_core.client.outcomes import Done, Outcome, Part, Show, Text
from bertha_core.client.situation import Situation
from bertha_core.client.state import ClientState
from bertha_core.engine.cards import Card, label, labels, parse_cards
from bertha_core.engine.game import Game, apply
from bertha_core.engine.moves import Discard, Draw, Lay, Move, Play
from bertha_core.engine.notation import read_move
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules, in_words
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view
from bertha_core.protocol import requests as ask
from bertha_core.protocol.replies import HintReply, Reply
from bertha_core.protocol.views import Chair, LocalMark, TableView

_CHAIRS = tuple(Chair(name, bot=seat > 0, connected=True) for seat, name in enumerate(NAMES))


def guide_actions(view: TableView | None) -> Iterator[Action]:
    if not (view and view.deal):
        about = "A lesson of about three minutes."
        yield Action("learn", "Learn to play", "lobby", flow=_start_lesson, about=about)
    yield Action("rules", "The rules", "you", flow=_show_rules, about="How the game is played.")


def rules_parts(view: TableView | None) -> tuple[Part, ...]:
    rules, parts = view.rules if view and view.game else Rules(), list[Part]()
    for title, text in how_to_play(rules).items():
        parts += [Text(title, "heading"), Text(text)]
    parts.append(Text("The contracts", "heading"))
    for contract in rules.all_contracts:
        dread = ' ("God must hate me")' if contract.is_dreaded else ""
        parts.append(Text(f"{contract.number}. {contract}{dread}"))
    if view and view.game:
        parts.append(Text("At this table", "heading"))
        parts += map(Text, in_words(view.rules).values())
    if view and view.commitment:
        parts.append(Text(f"Game {view.game}. Shuffle seal {view.commitment}", "quiet"))
    return tuple(parts)


async def _show_rules(state: ClientState) -> Outcome:
    return Show("The rules", rules_parts(state.view))


async def _start_lesson(state: ClientState) -> Outcome:
    state.show_local(Tutorial())
    return Done()


class Tutorial(LocalTable):
    """A stacked deal. Only what leads to each step's move can be done, so none is a dead end."""

    title = "Lesson"

    def __init__(self, at: int = 0, tray: tuple[Lay, ...] = ()) -> None:
        self._game = Game(RULES, Shuffler(b""), DEAL)
        self._at = 0
        self._order: tuple[Card, ...] = ()
        while self._at < min(at, len(STEPS) - 1):
            self._go_on(self._move)
        self._tray = tray
        self._update()

    @property
    def _move(self) -> Move | None:
        return read_move(text) if (text := STEPS[self._at].move) else None

    def mark(self) -> LocalMark:
        return LocalMark("lesson", self._at, tray=self._tray)

    def situation(self) -> Situation:
        task, suggested, _ = self._task()
        return Situation("lesson", task, suggested, yours=True)

    def _task(self) -> tuple[str, tuple[ActionId, ...], Iterable[Card]]:
        """What to do next, the actions for it, and its cards."""
        match self._move:
            case Draw("stock"):
                return "Draw from the stock.", ("draw_stock",), ()
            case Draw():
                return f"Take {label(self._game.deal.discards[-1])}.", ("draw_discard",), ()
            case Discard(card):
                return f"Discard {label(card)}.", ("discard",), (card,)
            case Lay() as lay:
                laid = _parts(self._tray[-1] if self._tray else Lay())
                if laid == _parts(lay):
                    return "Lay the tray.", ("lay",), ()
                if lay.adds:
                    return "Ask for the best lay.", ("lay_best", "lay"), lay.cards
                meld = next(each for each in lay.melds if _parts(Lay(melds=(each,))) - laid)
                return f"Make a meld of {labels(meld.cards)}.", ("meld",), meld.cards
        if self._at == len(STEPS) - 1:
            return "That is the end of the lesson.", ("go_on",), ()
        return "Go on when you have read this.", ("go_on",), ()

    def actions(self, usual: list[Action]) -> list[Action]:
        actions = [self._within_the_lesson(action) for action in usual]
        if not self._move:
            text = "Finish the lesson" if self._at == len(STEPS) - 1 else "Go on"
            actions.insert(0, Action("go_on", text, flow=self._finish_reading, basis=self._at))
        return actions

    def answer(self, request: ask.Request) -> Reply | None:
        match request:
            case Draw() | Lay() | Discard():
                apply(self._game, Play(0, request))
                self._check(self._is_the_move(request))
                self._go_on(request)
            case ask.KeepTray(steps):
                self._check(not steps or self._leads_to_the_move(steps[-1]))
                self._tray = steps
            case ask.Arrange(cards):
                self._order = cards
            case ask.GetHint():
                return HintReply(None, self._task()[0])
            case _:
                return None
        self._update()
        return Reply()

    def _within_the_lesson(self, action: Action) -> Action:
        """A move that the lesson asks for is not asked about, and no other can be made."""
        if action.tray is not None:
            is_allowed = self._leads_to_the_move(action.tray)
        elif isinstance(action.request, Draw | Lay | Discard):
            is_allowed = self._is_the_move(action.request)
        else:
            return action
        if is_allowed:
            return replace(action, confirm=None)
        return replace(action, request=None, why_not=self._not_now())

    def _is_the_move(self, move: Move) -> bool:
        wanted = self._move
        if isinstance(move, Lay) and isinstance(wanted, Lay):
            return _parts(move) == _parts(wanted)
        return move == wanted

    def _leads_to_the_move(self, tray: Lay) -> bool:
        return isinstance(wanted := self._move, Lay) and _parts(tray) <= _parts(wanted)

    def _check(self, is_allowed: bool) -> None:
        if not is_allowed:
            raise Refusal("lesson", self._not_now())

    def _not_now(self) -> str:
        return f"That is legal, but not in this lesson. {self._task()[0]}"

    async def _finish_reading(self, state: ClientState) -> Outcome:
        if self._at == len(STEPS) - 1:
            state.show_local(None)
        else:
            self._go_on(None)
            self._update()
        return Done()

    def _go_on(self, move: Move | None) -> None:
        game = apply(self._game, Play(0, move)) if move else self._game
        for text in STEPS[self._at].reply:
            move = Discard(game.deal.draws[-1]) if text == "discard" else read_move(text)
            game = apply(game, Play(game.deal.turn, move))
        self._game, self._at, self._tray = game, self._at + 1, ()

    def _update(self) -> None:
        play, step = view(self._game, 0), STEPS[self._at]
        table = TableView("", "", self._at, RULES, 0, 0, _CHAIRS, play, "")
        self.view = replace(table, order=self._order, tray=self._tray)
        self.outlook = coach.outlook(play.position) if play.in_play else None
        if self.outlook and isinstance(lay := self._move, Lay):
            self.outlook = replace(self.outlook, lay=lay)
        self.note, self.lit = step.text, frozenset((*parse_cards(step.lit), *self._task()[2]))
        self.progress = f"step {self._at + 1} of {len(STEPS)}"


def _parts(lay: Lay) -> set[object]:
    """Its melds and adds, whatever order they were made in."""
    return {*(frozenset(meld.cards) for meld in lay.melds), *lay.adds}
