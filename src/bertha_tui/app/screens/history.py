"""A player's past games and statistics, and the server's standings."""

from datetime import datetime
from functools import partial

from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.phrasing import counted
from bertha_core.protocol import requests as ask
from bertha_core.protocol.history import Career, PastGame, Standing
from bertha_tui.app.menu import Item, Menu
from bertha_tui.app.screens.replay import Replay
from bertha_tui.app.spans import Line, Span, fit, wrapped


class History(Menu):
    HEADING = "Your games"
    CENTRED = False

    _career = Career(0, 0, 0, (), ())

    async def load(self) -> None:
        self._career = (await self.visit.ask(ask.History())).history

    def above(self, width: int) -> list[Line]:
        career = self._career
        if not career.played:
            return wrapped("You have not finished a game yet. Each one will be kept here.", width)
        summary = f"{counted(career.played, 'game')}, {counted(career.wins, 'win')}, "
        summary += f"average score {career.average:.0f}"
        lines = [
            *wrapped(summary, width, "strong"),
            [],
            [Span(f"{'Hand':<18}Tries Made  Each", "gold")],
        ]
        for tries in career.tries:
            each = f"{tries.deals / tries.made:.1f}" if tries.made else "-"
            hand = f"{tries.contract:>2} {CONTRACTS[tries.contract].brief}"
            lines.append([Span(f"{hand:<18}{tries.deals:>5}{tries.made:>5}{each:>6}")])
        return [*lines, [], [Span("Past games", "gold")]]

    def items(self) -> list[Item]:
        return [
            Item(
                f"{datetime.fromtimestamp(game.ended):%d %b %Y} "
                f"{'won ' if game.won else 'lost'}{game.score:>5}",
                partial(self._replay, game),
                value=", ".join(game.players),
                about=f"Enter replays it. To export it, its id is {game.game}.",
            )
            for game in self._career.games
        ]

    async def _replay(self, game: PastGame) -> None:
        await self.navigator.open_page(
            Replay(self.visit, await self.visit.session.record(game.game))
        )


class Standings(Menu):
    HEADING = "Standings"

    _standings: tuple[Standing, ...] = ()

    async def load(self) -> None:
        self._standings = tuple((await self.visit.ask(ask.Standings())).standings)

    def above(self, width: int) -> list[Line]:
        if not self._standings:
            return wrapped("Nobody has finished a game here yet.", width)
        name_width = min(22, width - 23)
        lines = [[Span(f"    {'Player':<{name_width}} Wins Games Average", "gold")]]
        for place, row in enumerate(self._standings, 1):
            figures = f"{row.wins:>5}{row.played:>6}{row.average:>8.0f}"
            lines.append(
                [
                    Span(f"{place:>3} ", "dim"),
                    Span(fit(row.name, name_width), "strong"),
                    Span(figures),
                ]
            )
        return lines
