"""Looking back: the deal just played, a player's past games, and the standings."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from bertha_core.client.action import Action
from bertha_core.client.outcomes import Choice, Grid, Outcome, Show, Text
from bertha_core.client.replay import open_replay
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.phrasing import counted
from bertha_core.protocol import requests as ask
from bertha_core.protocol.history import PastGame
from bertha_core.protocol.views import TableView

if TYPE_CHECKING:
    from bertha_core.client.client import Client


def history_actions(view: TableView | None, *, online: bool) -> Iterator[Action]:
    if view is None:
        about = "Your statistics, and replays."
        yield Action("history", "Your past games", "you", flow=history, about=about)
        if online:
            about = "Who has won most here."
            yield Action("standings", "Standings", "you", flow=standings, about=about)
    elif view.play and not view.play.in_play and view.you is not None:
        why_not = None if view.coach else "This table plays without the coach."
        yield Action("review", "Review of this deal", "cards", flow=_review, why_not=why_not)


async def history(client: "Client") -> Outcome:
    career = (await client.request(ask.History())).history
    if not career.played:
        return Show("Your games", (Text("You have not finished a game yet. Each is kept here."),))
    summary = (
        f"{counted(career.played, 'game')}, {counted(career.wins, 'win')}, "
        f"average score {career.average:.0f}."
    )
    rows = tuple(
        (f"{each.contract} {CONTRACTS[each.contract].brief}", str(each.deals), str(each.made))
        for each in career.tries
    )
    parts = Text(summary, "heading"), Grid(("Hand", "Tries", "Made"), rows)
    return Show("Your games", parts, tuple(_past_game(client, game) for game in career.games))


def _past_game(client: "Client", game: PastGame) -> Choice:
    result = "won" if game.won else "lost"
    return Choice(
        f"{datetime.fromtimestamp(game.ended):%d %b %Y}: {result} with {game.score}",
        partial(open_replay, client, game.game),
        f"Replay {', '.join(game.players)}. To export it, its id is {game.game}.",
    )


async def standings(client: "Client") -> Outcome:
    rows = tuple(
        (f"{place}. {row.name}", str(row.wins), str(row.played), f"{row.average:.0f}")
        for place, row in enumerate((await client.request(ask.Standings())).standings, 1)
    )
    if not rows:
        return Show("Standings", (Text("Nobody has finished a game here yet."),))
    return Show("Standings", (Grid(("Player", "Wins", "Games", "Average"), rows),))


async def _review(client: "Client") -> Outcome:
    sentences = (await client.request(ask.GetReview())).review
    parts = tuple(map(Text, sentences or ("The coach would have played it much as you did.",)))
    return Show("The coach looks back", parts)
