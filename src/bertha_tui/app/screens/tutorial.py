"""The tutorial: the real engine and the real table, with stacked cards and a teacher."""

from msgspec.structs import replace

from bertha_core.bots import coach
from bertha_core.engine.game import Game, apply
from bertha_core.engine.moves import Discard, Draw, Lay, Play
from bertha_core.engine.notation import read_move
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import Rules
from bertha_core.engine.shuffle import Shuffler
from bertha_core.engine.view import view
from bertha_core.protocol.requests import Request
from bertha_core.protocol.views import Chair, TableView
from bertha_tui.app.lessons import DEALS, LESSONS, NAMES, Lesson
from bertha_tui.app.prompts import Guidance
from bertha_tui.app.screens.help import Help
from bertha_tui.app.screens.tabletop import Notes, Tabletop
from bertha_tui.app.visit import Visit
from bertha_tui.app.widgets.bars import Cue, Heading, Hint

_AT_A_REAL_TABLE = ("/", "s", "v", "q", "n")


class Tutorial(Tabletop):
    def __init__(self, visit: Visit) -> None:
        self._game = Game(Rules(), Shuffler(b""), DEALS[0])
        self._step = 0
        self._moved = False
        self._hint = ""
        super().__init__(visit, self._view())

    @property
    def _lesson(self) -> Lesson:
        return LESSONS[self._step]

    def _view(self) -> TableView:
        chairs = tuple(Chair(name, bot=seat > 0) for seat, name in enumerate(NAMES))
        return TableView("", "", 0, self._game.rules, 0, 0, chairs, view(self._game, 0), "")

    def heading(self) -> Heading:
        step = f"step {self._step + 1} of {len(LESSONS)}"
        return Heading("Lesson", (step,), (Hint("q", "quit"),))

    def notes(self) -> Notes:
        lesson = [] if self.visit.notice else [(self._hint or self._lesson.text, "gold")]
        return lesson + super().notes()

    def guidance(self) -> Guidance:
        cue, hints = super().guidance()
        if not self._lesson.allows:
            return Cue(self._lesson.cue, "turn"), (Hint("enter", "go on"), Hint("q", "quit"))
        if not (self.turn and (self.turn.doubt or self.turn.choice)):
            cue = Cue(self._lesson.cue, "turn")
            hints = tuple(hint for hint in hints if hint.key not in _AT_A_REAL_TABLE)
        return cue, hints

    async def send(self, request: Request) -> None:
        if not isinstance(request, Draw | Lay | Discard):
            return
        game = apply(self._game, Play(0, request))
        if not (self._lesson.allows and self._lesson.allows(request)):
            raise Refusal("lesson", "That is legal, but for now please do as the line below says.")
        self._game, self._moved = game, True

    async def press(self, key: str) -> None:
        key, self._hint = key.lower(), ""
        if key == "q" or (key == "enter" and self._step == len(LESSONS) - 1):
            await self.navigator.close_page()
        elif key == "?":
            await self.navigator.open_page(Help(self.visit))
        elif key == "h" and self.play.in_play:
            self._hint = (await self.visit.session.hub.coach.run(coach.hint, self.play, NAMES)).text
        elif key == "enter" and not self._lesson.allows:
            self._go_on()
        else:
            await super().press(key)
            self.see(self._view())
            moved, self._moved = self._moved, False
            if moved and not self._lesson.done:
                self._go_on()
            while self.turn and self._lesson.done and self._lesson.done(self.turn):
                self._go_on()

    def _go_on(self) -> None:
        game = replace(self._game, deal=DEALS[1]) if self._lesson.next_deal else self._game
        for text in self._lesson.reply:
            move = Discard(game.deal.draws[-1]) if text == "discard" else read_move(text)
            game = apply(game, Play(game.deal.turn, move))
        self._game, self._step = game, self._step + 1
        self.see(self._view())
