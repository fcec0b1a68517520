"""Under your hand: what you need, and how near the coach says you are."""

from typing import NamedTuple

from bertha_core.engine.contracts import CONTRACTS
from bertha_tui.app.spans import Line, Span, centred, width_of
from bertha_tui.app.widgets.area import Area


class Aim(NamedTuple):
    contract: int | None = None
    down: bool = False
    coach: str = ""
    urgent: bool = False


class Goal(Area[Aim]):
    def draw(self, model: Aim, width: int, height: int) -> list[Line]:
        if model.contract is None:
            return []
        contract = CONTRACTS[model.contract]
        needs = [f"Hand {contract.number}: you need {contract}", f"Need {contract.brief}"]
        if model.down:
            needs = ["You are down. Lay or add the rest to go out", "You are down"]
        elif contract.is_dreaded:
            needs.insert(0, f"{needs[0]} (God must hate me)")
        coach = [Span(" · ", "dim"), Span(model.coach, "good" if model.urgent else "strong")]
        lines = [[Span(need), *coach * bool(model.coach)] for need in needs]
        return [
            centred(next((line for line in lines if width_of(line) <= width), lines[-1]), width)
        ]
