"""Teaching the game: the page of rules, and a lesson played on the real engine."""

from collections.abc import Iterator

from msgspec.structs import replace

from bertha_core.bots import coach
from bertha_core.client.action import Action
from bertha_core.client.lessons import DEALS, LESSONS, NAMES, RULES, Lesson
from bertha_core.client.narration import HOW_TO_PLAY
from bertha_core.client.outcomes import Done, Outcome, Part, Show, Text
from bertha_core.client.situation import Situation
from bertha_core.client.state import ClientState, LocalTable
from bertha_core.engine.cards import Card, parse_cards
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.game import Game, apply
from bertha_core.engine.laying import staged
from bertha_core.engine.moves import Discard, Draw, Lay, Move, Play
from bertha_core.engine.notation import read_move
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import in_words
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view
from bertha_core.protocol import requests as ask
from bertha_core.protocol.replies import HintReply, Reply
from bertha_core.protocol.views import Chair, TableView

_CHAIRS = tuple(Chair(name, bot=seat > 0, connected=True) for seat, name in enumerate(NAMES))


def guide_actions(view: TableView | None) -> Iterator[Action]:
    if not (view and view.play):
        about = "A lesson of about five minutes."
        yield Action("learn", "Learn to play", "lobby", flow=_start_lesson, about=about)
    yield Action("rules", "The rules", "you", flow=_show_rules, about="How the game is played.")


def rules_parts(view: TableView | None) -> tuple[Part, ...]:
    parts: list[Part] = []
    for title, text in HOW_TO_PLAY.items():
        parts += [Text(title, "heading"), Text(text)]
    parts.append(Text("The ten hands", "heading"))
    for number, contract in CONTRACTS.items():
        dread = ' ("God must hate me")' if contract.is_dreaded else ""
        parts.append(Text(f"{number}. {contract}{dread}"))
    if view and view.game:
        parts.append(Text("At this table", "heading"))
        parts += map(Text, in_words(view.rules).values())
        parts.append(Text(f"Game {view.game}. Shuffle seal {view.commitment}", "quiet"))
    return tuple(parts)


async def _show_rules(state: ClientState) -> Outcome:
    return Show("The rules", rules_parts(state.view))


async def _start_lesson(state: ClientState) -> Outcome:
    state.show_local(Tutorial())
    return Done()


class Tutorial(LocalTable):
    """Two stacked deals, in which only the moves that the script asks for are allowed."""

    title = "Lesson"

    def __init__(self) -> None:
        self._game = Game(RULES, Shuffler(b""), DEALS[0])
        self._step = 0
        self._order: tuple[Card, ...] = ()
        self._tray: tuple[Lay, ...] = ()
        self._update()

    @property
    def _lesson(self) -> Lesson:
        return LESSONS[self._step]

    def situation(self, usual: Situation) -> Situation:
        suggested = self._lesson.suggested
        if "lay" in suggested and usual.suggested[:1] == ("lay",):
            suggested = ("lay", *(id for id in suggested if id not in ("lay", "lay_best")))
        return Situation("lesson", self._lesson.task, suggested, yours=True)

    def actions(self, usual: list[Action]) -> list[Action]:
        actions = [self._within_the_lesson(action) for action in usual]
        if not self._lesson.allows:
            text = "Finish the lesson" if self._lesson is LESSONS[-1] else "Go on"
            actions.insert(0, Action("go_on", text, flow=self._finish_reading, basis=self._step))
        return actions

    def answer(self, request: ask.Request) -> Reply | None:
        match request:
            case Draw() | Lay() | Discard():
                self._play(request)
            case ask.KeepTray(steps):
                self._tray = steps
            case ask.Arrange(cards):
                self._order = cards
            case ask.GetHint():
                return HintReply(None, self._lesson.task)
            case _:
                return None
        self._update()
        while self._is_done():
            self._go_on()
        return Reply()

    def _within_the_lesson(self, action: Action) -> Action:
        """A move that the lesson asks for is not asked about, and no other can be made."""
        move = action.request
        if not isinstance(move, Draw | Lay | Discard):
            return action
        if self._allows(move):
            return replace(action, confirm=None)
        return replace(action, request=None, why_not=self._not_now())

    def _allows(self, move: Move) -> bool:
        return self._lesson.allows is not None and self._lesson.allows(move)

    def _not_now(self) -> str:
        return f"That is legal, but not in this lesson. {self._lesson.task}"

    def _play(self, move: Move) -> None:
        game = apply(self._game, Play(0, move))
        if not self._allows(move):
            raise Refusal("lesson", self._not_now())
        self._game, self._tray = game, ()
        if not self._lesson.done:
            self._go_on()

    def _is_done(self) -> bool:
        if not (done := self._lesson.done):
            return False
        position = view(self._game, 0).position
        return done(position, staged(position, self._tray[-1] if self._tray else Lay()))

    async def _finish_reading(self, state: ClientState) -> Outcome:
        if self._lesson is LESSONS[-1]:
            state.show_local(None)
        else:
            self._go_on()
        return Done()

    def _go_on(self) -> None:
        game = self._game
        if self._lesson.next_deal:
            game, self._order = replace(game, deal=DEALS[1]), ()
        for text in self._lesson.reply:
            move = Discard(game.deal.draws[-1]) if text == "discard" else read_move(text)
            game = apply(game, Play(game.deal.turn, move))
        self._game, self._step = game, self._step + 1
        self._update()

    def _update(self) -> None:
        play = view(self._game, 0)
        table = TableView("", "", self._step, RULES, 0, 0, _CHAIRS, play, "")
        self.view = replace(table, order=self._order, tray=self._tray)
        self.outlook = coach.outlook(play.position) if play.in_play else None
        self.note, self.lit = self._lesson.text, frozenset(parse_cards(self._lesson.lit))
        self.progress = f"step {self._step + 1} of {len(LESSONS)}"
