"""The coach's review in words and charts, and a deal's costliest choices on the table as it was."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from bertha_core.bots.review import DealReview, Decision, GameReview, describe, view_at
from bertha_core.client.action import Action, ActionId
from bertha_core.client.local_table import LocalTable
from bertha_core.client.outcomes import Chart, Done, Grid, Outcome, Part, Show, Text
from bertha_core.client.situation import Situation
from bertha_core.client.state import ClientState
from bertha_core.engine.cards import Card
from bertha_core.engine.moves import Discard, Lay, Move
from bertha_core.engine.phrasing import counted
from bertha_core.protocol.requests import GetReview
from bertha_core.protocol.views import LocalMark, TableView

REPORT_TITLE = "Was it me or the cards?"


def remark(decision: Decision) -> str:
    """The grade of one choice, what it cost, and why, which names any better move."""
    played = describe(decision.played)
    if decision.forced:
        return f"Forced: {played}."
    grade = decision.grade.capitalize()
    if not decision.blamed:
        return f"{grade}: {played}. {decision.why}"
    return f"{decision.cost_words.capitalize()}: {played}. {decision.why}"


def cards_in(decision: Decision) -> frozenset[Card]:
    """The cards to light up: those of the better move, or else of the one played."""
    move: Move = decision.better if decision.better and decision.blamed else decision.played
    if isinstance(move, Discard):
        return frozenset({move.card})
    return frozenset(move.cards if isinstance(move, Lay) else ())


def chances_chart(whose: str, deals: Sequence[DealReview], at: tuple[int, int] | None) -> Chart:
    """The chance of making the contract, turn by turn. `at` is a deal and a place in its log."""
    values: list[float] = []
    starts, marks, cursor = [], [], None
    for deal in deals:
        starts.append(start := len(values))
        values += deal.chances
        last = len(values) - 1
        marks += [min(start + each.turn, last) for each in deal.decisions if each.blamed]
        if at and at[0] == deal.deal:
            turn = max((each.turn for each in deal.decisions if each.at <= at[1]), default=0)
            cursor = min(start + turn, last)
    words = " ".join(
        f"Deal {deal.deal}: {deal.chances[0]:.0%} as dealt, and "
        + ("made." if deal.chances[-1] == 1 else "not made.")
        for deal in deals
        if not at or at[0] == deal.deal
    )
    title = f"{whose} chance of making the contract"
    return Chart(title, tuple(values), words, tuple(starts), tuple(sorted(set(marks))), cursor)


def report(review: GameReview, seat: int) -> tuple[Part, ...]:
    """Everyone's accuracy and luck in a game, and then this seat's deal by deal."""
    own = review.seats[seat]
    everyone = tuple(
        (each.name, f"{each.accuracy:.0f} {each.accuracy_words}", each.luck_words)
        for each in review.seats
    )
    deals = tuple(
        (str(each.deal), f"{each.accuracy:.0f} {each.accuracy_words}", each.luck_words)
        if each.decisions
        else (str(each.deal), "no turn", "-")
        for each in own.deals
    )
    return (
        Text(f"{own.name}: {own.verdict}", "heading"),
        Grid(("Player", "Accuracy", "Luck"), everyone),
        chances_chart(f"{own.name}'s", own.deals, None),
        Grid(("Deal", "Accuracy", "Luck"), deals),
    )


async def review_deal(state: ClientState, at: int = 0) -> Outcome:
    view = replace(state.table, play=state.table.last_result or state.table.play)
    deal = (await state.request(GetReview())).deal
    if not deal.costliest():
        return _summary(deal)
    state.show_local(CostliestChoices(view, deal, at))
    return Done()


def _summary(deal: DealReview) -> Show:
    slips = sum(each.blamed for each in deal.decisions)
    found = f"The coach found {counted(slips, 'slip')}." if slips else "The coach found no slip."
    figures = f"Accuracy {deal.accuracy:.0f}: {deal.accuracy_words}. Luck: {deal.luck_words}."
    chart = chances_chart("Your", [deal], None)
    return Show(
        "The coach looks back", (Text(deal.verdict, "heading"), Text(figures), Text(found), chart)
    )


class Playback(LocalTable, ABC):
    """A past game or deal that is stepped through. `_at` is the position on show."""

    _at = 0

    @abstractmethod
    def situation(self) -> Situation: ...

    @abstractmethod
    def actions(self) -> list[Action]: ...

    @abstractmethod
    def _go_to(self, at: int) -> None: ...

    @abstractmethod
    async def _report(self, state: ClientState) -> Outcome: ...

    def _steps(
        self,
        forward: ActionId,
        back: ActionId,
        unit: str,
        stops: Sequence[int],
        why_not: str | None = None,
    ) -> Iterator[Action]:
        """The two actions that go to the next of these positions, and to the previous one."""
        later = next((at for at in stops if at > self._at), None)
        earlier = next((at for at in reversed(stops) if at < self._at), None)
        for id, way, stop in ((forward, "next", later), (back, "previous", earlier)):
            text = f"{way.capitalize()} {unit}"
            if stop is None:
                yield Action(id, text, why_not=why_not or f"There is no {way} {unit}.")
            else:
                yield Action(id, text, flow=partial(self._go, stop))

    def _report_action(self, why_not: str | None = None) -> Action:
        return Action("report", "Accuracy and luck", flow=self._report, why_not=why_not)

    async def _go(self, at: int, state: ClientState) -> Outcome:
        self._go_to(at)
        return Done()


class CostliestChoices(Playback):
    """A deal's worst choices, each shown on the table as it was."""

    title = "Review"

    def __init__(self, ended: TableView, deal: DealReview, at: int) -> None:
        self._ended, self._deal, self._choices = ended, deal, deal.costliest()
        self._go_to(min(at, len(self._choices) - 1))

    def mark(self) -> LocalMark:
        return LocalMark("review", self._at)

    def situation(self) -> Situation:
        is_last = self._at == len(self._choices) - 1
        suggested: tuple[ActionId, ...]
        suggested = ("close", "report") if is_last else ("next_mistake", "report", "close")
        sentence = f"Your turn {self._choices[self._at].turn}, as it was. {self._deal.verdict}"
        return Situation("replay", sentence, suggested)

    def actions(self) -> list[Action]:
        slips = range(len(self._choices))
        return [
            *self._steps("next_mistake", "previous_mistake", "slip", slips),
            self._report_action(),
        ]

    def _go_to(self, at: int) -> None:
        self._at, decision, ended = at, self._choices[at], self._ended
        assert ended.play
        play = view_at(ended.play, decision.at)
        self.view = replace(
            ended, play=play, question=None, last_result=None, order=(), tray=(), seq=at
        )
        self.note, self.lit = remark(decision), cards_in(decision)
        self.progress = f"slip {at + 1} of {len(self._choices)}"

    async def _report(self, state: ClientState) -> Outcome:
        return _summary(self._deal)
