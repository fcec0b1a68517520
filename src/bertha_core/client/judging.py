"""The coach's review in words and charts, and a deal's costliest choices on the table as it was."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from bertha_core.bots.review import DealReview, Decision, GameReview, describe, view_at
from bertha_core.client.action import Action
from bertha_core.client.local_table import LocalTable
from bertha_core.client.outcomes import Chart, Done, Grid, Outcome, Part, Show, Text
from bertha_core.client.situation import Situation
from bertha_core.engine.cards import Card
from bertha_core.engine.moves import Discard, Lay, Move
from bertha_core.engine.phrasing import counted
from bertha_core.protocol.requests import GetReview
from bertha_core.protocol.views import TableView

if TYPE_CHECKING:
    from bertha_core.client.client import Client


def remark(decision: Decision) -> str:
    """The grade of one choice, what it cost, and why, which names any better move."""
    played = describe(decision.played)
    if decision.forced:
        return f"Forced: {played}."
    grade = decision.grade.capitalize()
    if not decision.blamed:
        return f"{grade}: {played}. {decision.why}"
    return f"{grade}: {played}, which cost {decision.loss:.0%} of a contract. {decision.why}"


def cards_in(decision: Decision) -> frozenset[Card]:
    """Those of the better move, or else of the one played."""
    move: Move = decision.better if decision.better and decision.blamed else decision.played
    if isinstance(move, Discard):
        return frozenset({move.card})
    return frozenset(move.cards if isinstance(move, Lay) else ())


def chances_chart(title: str, deals: Sequence[DealReview], at: tuple[int, int] | None) -> Chart:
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
    return Chart(title, tuple(values), words, tuple(starts), tuple(sorted(set(marks))), cursor)


def report(review: GameReview, seat: int) -> tuple[Part, ...]:
    """Was it me or the cards? Everyone's figures, and then this seat's deal by deal."""
    own = review.seats[seat]
    everyone = tuple(
        (each.name, f"{each.accuracy:.0f} {each.accuracy_words}", each.luck_words)
        for each in review.seats
    )
    deals = tuple(
        (str(each.deal), f"{each.accuracy:.0f} {each.accuracy_words}", each.luck_words)
        for each in own.deals
    )
    return (
        Text(f"{own.name}: {own.verdict}", "heading"),
        Grid(("Player", "Accuracy", "Luck"), everyone),
        chances_chart(f"{own.name}'s chance of making the contract", own.deals, None),
        Grid(("Deal", "Accuracy", "Luck"), deals),
    )


async def review_deal(client: "Client") -> Outcome:
    view = replace(client.table, play=client.table.last_result or client.table.play)
    deal = (await client.request(GetReview())).deal
    if not deal.costliest():
        return _summary(deal)
    client.show_local(CostliestChoices(view, deal))
    return Done()


def _summary(deal: DealReview) -> Show:
    slips = sum(each.blamed for each in deal.decisions)
    found = f"The coach found {counted(slips, 'slip')}." if slips else "The coach found no slip."
    figures = f"Accuracy {deal.accuracy:.0f}: {deal.accuracy_words}. Luck: {deal.luck_words}."
    chart = chances_chart("Your chance of making the contract", [deal], None)
    return Show(
        "The coach looks back", (Text(deal.verdict, "heading"), Text(figures), Text(found), chart)
    )


class CostliestChoices(LocalTable):
    title = "Review"

    def __init__(self, ended: TableView, deal: DealReview) -> None:
        self._ended, self._deal, self._choices = ended, deal, deal.costliest()
        self._go_to(0)

    def situation(self, of_the_turn: Situation) -> Situation:
        is_last = self._at == len(self._choices) - 1
        suggested = ("close", "report") if is_last else ("next_mistake", "report", "close")
        sentence = f"Your turn {self._choices[self._at].turn}, as it was. {self._deal.verdict}"
        return Situation("replay", sentence, suggested)

    def actions(self, of_the_turn: list[Action]) -> list[Action]:
        report = Action("report", "Accuracy and luck", flow=self._report)
        return [*self._steps(), report]

    def _steps(self) -> Iterator[Action]:
        for way, at in (("next", self._at + 1), ("previous", self._at - 1)):
            why_not = None if 0 <= at < len(self._choices) else f"There is no {way} slip."
            flow = partial(self._go, at)
            yield Action(f"{way}_mistake", f"{way.capitalize()} slip", flow=flow, why_not=why_not)

    def _go_to(self, at: int) -> None:
        self._at, decision, ended = at, self._choices[at], self._ended
        assert ended.play
        play = view_at(ended.play, decision.at)
        self.view = replace(
            ended, play=play, question=None, last_result=None, order=(), tray=(), seq=at
        )
        self.note, self.lit = remark(decision), cards_in(decision)
        self.progress = f"slip {at + 1} of {len(self._choices)}"

    async def _go(self, at: int, client: "Client") -> Outcome:
        self._go_to(at)
        return Done()

    async def _report(self, client: "Client") -> Outcome:
        return _summary(self._deal)
