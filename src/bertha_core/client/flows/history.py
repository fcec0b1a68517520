"""Looking back: the deal just played, a player's past games, and the standings."""

import asyncio
from collections.abc import Iterator
from functools import partial
from time import monotonic

from bertha_core.bots.review import GameReview
from bertha_core.client.action import Action, sending
from bertha_core.client.flows.replay import NOT_READY, open_replay
from bertha_core.client.flows.review import REPORT_TITLE, report, review_deal
from bertha_core.client.flows.table_forms import Books, rulebooks
from bertha_core.client.narration import NO_COACH, when
from bertha_core.client.outcomes import Chart, Choice, Grid, Outcome, Part, Show, Text
from bertha_core.client.state import ClientState
from bertha_core.engine.phrasing import counted
from bertha_core.engine.rules import Rules, rulebook_name
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import Career, PastGame, Standing, TableView

# A game's luck is seldom further from zero than this, in contracts.
_MOST_LUCK = 3
# How long the report waits for a review that is still being made.
_WAIT_SECONDS = 5
_NO_SLIP = "The coach found no slip of yours in the whole game."
_COSTLIEST = "My costliest choice"


def history_actions(state: ClientState) -> Iterator[Action]:
    view = state.view
    if view is None:
        about = "Your figures, and each game with the coach's review."
        yield Action("history", "Your past games", "you", flow=history, about=about)
        if state.address:
            about = "Everyone's rating, wins, accuracy and luck."
            yield Action("standings", "Standings", "you", flow=standings, about=about)
        return
    ended = view.last_result or view.play
    if ended and not ended.in_play and view.you is not None:
        why_not = None if view.coach else NO_COACH
        yield Action("review", "Review of the deal", "cards", flow=review_deal, why_not=why_not)
    if view.phase == "over" and (view.you is not None or not view.private):
        about = "Everyone's accuracy and luck, and the replay."
        yield Action("review_game", REPORT_TITLE, "cards", flow=_report, about=about)
        if view.you is not None:
            why_not = {None: NOT_READY, False: _NO_SLIP, True: None}[state.has_slip.get(view.game)]
            flow = partial(open_replay, game=view.game, seat=view.you, at=None)
            yield Action("costliest", _COSTLIEST, "cards", flow=flow, why_not=why_not)


async def game_review(state: ClientState, view: TableView) -> GameReview | None:
    """The review of this table's game, if it has been made. If not, word comes when it has."""
    review = (await state.request(ask.Analyse(view.game))).review
    if review and view.you is not None:
        state.has_slip = {view.game: any(it.blamed for it in review.seats[view.you].decisions)}
    return review


async def _report(state: ClientState) -> Outcome:
    view = state.table
    replay = partial(open_replay, state, view.game, seat := view.you or 0)
    choices = [Choice("Replay the game", replay)]
    deadline = monotonic() + _WAIT_SECONDS
    while not (review := await game_review(state, view)) and monotonic() < deadline:
        await asyncio.sleep(0.25)
    if not review:
        again = Choice("Look again", partial(_report, state))
        return Show(REPORT_TITLE, (Text(f"{NOT_READY} It takes a moment."),), (again, *choices))
    if state.has_slip.get(view.game):
        choices.insert(0, Choice(_COSTLIEST, partial(replay, at=None)))
    return Show(REPORT_TITLE, report(review, seat), tuple(choices))


async def history(state: ClientState) -> Outcome:
    career = (await state.request(ask.History())).history
    if not career.played:
        return Show("Your games", (Text("You have not finished a game yet. Each is kept here."),))
    about = "Your rivals, each of the contracts, and your form over time."
    summary = _summary(career, await rulebooks(state))
    figures = Choice("More figures", partial(_figures, career, summary), about)
    games = (_past_game(state, game) for game in career.games)
    return Show("Your games", summary, (figures, *games))


def _summary(career: Career, books: Books) -> tuple[Part, ...]:
    record = f"{counted(career.played, 'game')}, {counted(career.wins, 'win')}"
    scores = f"{career.points_a_deal:.0f} points a deal, average score {career.average:.0f}"
    if career.rules != Rules():
        scores += f" under {_name(career.rules, books)} rules"
    rating = "You get a rating by playing against other people."
    if career.rated:
        rating = f"Your rating is {career.rating}, from {counted(career.rated, 'game')}."
    return Text(f"{record}, {scores}.", "heading"), Text(rating)


def _name(rules: Rules, books: Books) -> str:
    return rulebook_name(rules, books) or "house"


async def _figures(career: Career, summary: tuple[Part, ...]) -> Outcome:
    parts = [*summary, *_over_time(career)]
    if career.rivals:
        rivals = tuple(
            (each.name, str(each.ahead), str(each.level), str(each.behind))
            for each in career.rivals
        )
        parts.append(Grid(("Against", "Ahead", "Level", "Behind"), rivals))
    hands = tuple(
        (
            f"{each.contract}: {career.rules.contract(each.contract).brief}",
            str(each.deals),
            str(each.made),
        )
        for each in career.tries
    )
    return Show("Your figures", (*parts, Grid(("Contract", "Tries", "Made"), hands)))


def _over_time(career: Career) -> Iterator[Chart]:
    games = career.games[::-1]
    if accuracies := [game.accuracy for game in games if game.accuracy is not None]:
        words = "Your latest games: " + ", ".join(f"{each:.0f}" for each in accuracies[-10:]) + "."
        yield Chart("Accuracy, game by game", tuple(each / 100 for each in accuracies), words)
    if lucks := [game.luck for game in games if game.luck is not None]:
        said = [game.luck_words for game in games if game.luck_words]
        words = f"Your latest games: {', '.join(said[-5:])}."
        heights = (min(1, max(0, 0.5 + each / (2 * _MOST_LUCK))) for each in lucks)
        yield Chart("Luck, game by game: halfway up is fair", tuple(heights), words)


def _past_game(state: ClientState, game: PastGame) -> Choice:
    result = f"{'won' if game.won else 'lost'} with {game.score}"
    if game.cut_short:
        result += ", cut short"
    if game.pad:
        label = f"{result.capitalize()}, with real cards, {when(game.ended)}"
        return Choice(
            label, partial(sending(ask.Watch(game.table)), state), ", ".join(game.players)
        )
    judged = ""
    if game.accuracy is not None:
        judged = f" Accuracy {game.accuracy:.0f}, with {game.luck_words}."
    return Choice(
        f"{result.capitalize()}, {when(game.ended)}",
        partial(open_replay, state, game.game, game.seat),
        f"{', '.join(game.players)}.{judged} Game {game.game}.",
    )


async def standings(state: ClientState) -> Outcome:
    rows = (await state.request(ask.Standings())).standings
    if not rows:
        return Show("Standings", (Text("Nobody has finished a game here yet."),))
    ranked = sorted(rows, key=lambda row: (not row.rated, -row.rating))
    results = tuple(
        (f"{place}. {row.name}", str(row.rating) if row.rated else "-", f"{row.wins}/{row.played}")
        for place, row in enumerate(ranked, 1)
    )
    parts: tuple[Part, ...] = (
        Grid(("Player", "Rating", "Wins"), results),
        Grid(("Player", "Points", "Accuracy", "Luck"), tuple(map(_recent_figures, ranked))),
        Text(
            "Points are for a deal, and low is good. Accuracy and luck are of the last 20 games.",
            "quiet",
        ),
    )
    if len({row.rules for row in rows}) > 1:
        books = await rulebooks(state)
        whose = ", ".join(f"{row.name}: {_name(row.rules, books)}" for row in ranked)
        parts += (Text(f"Points are under the rules that each plays most. {whose}.", "quiet"),)
    return Show("Standings", parts)


def _recent_figures(row: Standing) -> tuple[str, ...]:
    if row.accuracy is None:
        return row.name, f"{row.points_a_deal:.0f}", "-", "-"
    return row.name, f"{row.points_a_deal:.0f}", f"{row.accuracy:.0f}", row.luck_words
