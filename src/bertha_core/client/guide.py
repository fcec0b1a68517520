"""How the game is played, for someone who has never seen it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bertha_core.client.action import Action
from bertha_core.client.narration import HOW_TO_PLAY
from bertha_core.client.outcomes import Outcome, Part, Show, Text
from bertha_core.client.tutorial import open_tutorial
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.rules import in_words
from bertha_core.protocol.views import TableView

if TYPE_CHECKING:
    from bertha_core.client.client import Client


def guide_actions(view: TableView | None) -> Iterator[Action]:
    if not (view and view.play):
        about = "A lesson of about five minutes."
        yield Action("learn", "Learn to play", "lobby", flow=open_tutorial, about=about)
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


async def _show_rules(client: "Client") -> Outcome:
    return Show("The rules", rules_parts(client.view))
