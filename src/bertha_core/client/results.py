"""How a game stands and how it ended, as facts and sentences for every front end."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from bertha_core.client.narration import deal_ending, game_ending, who
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import Card
from bertha_core.engine.phrasing import counted, listed
from bertha_core.engine.scoring import Tally, contracts_made, ranks
from bertha_core.engine.view import View
from bertha_core.protocol.views import TableView

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Ladder(Struct, frozen=True):
    """A player has `made` so many of the game's `rungs`. `contract` is the one to make next."""

    made: int
    rungs: int
    contract: int | None


class PlayerResult(Struct, frozen=True):
    """How the deal ended for one player. `left` are the cards that they were caught with."""

    seat: int
    name: str
    ladder: Ladder
    down: bool
    left: tuple[Card, ...]
    points: int
    score: int
    fate: str


class DealResult(Struct, frozen=True):
    """How a deal ended. You are first among `players`. `yours` is empty for a spectator."""

    headline: str
    yours: str
    players: tuple[PlayerResult, ...]


class Place(Struct, frozen=True):
    """A player's rank, which equals share. `race` has the contract made in each deal, or None."""

    place: int
    seat: int
    name: str
    ladder: Ladder
    score: int
    race: tuple[int | None, ...]


class Highlight(Struct, frozen=True):
    """One line of the story of a game."""

    title: str
    text: str


class GameResult(Struct, frozen=True):
    """How a game ended. `yours` is your own result, and is empty for a spectator."""

    headline: str
    yours: str
    places: tuple[Place, ...]
    story: tuple[Highlight, ...]


def ladder(play: View, seat: int) -> Ladder:
    """Where a player stands. Going down counts once the deal has been scored."""
    contracts = play.rules.contracts
    made = contracts_made(play.sheet[-1][seat], play.rules) if play.sheet else 0
    return Ladder(made, len(contracts), contracts[made] if made < len(contracts) else None)


def deal_result(view: TableView) -> DealResult | None:
    """The deal that has just ended, or None during play."""
    play = view.play
    if not play or play.in_play:
        return None
    row = play.sheet[-1]
    seats = sorted(range(len(row)), key=lambda seat: (seat != view.you, row[seat].points))
    players = tuple(
        PlayerResult(
            seat=seat,
            name=who(view, seat),
            ladder=ladder(play, seat),
            down=row[seat].down,
            left=sorted_hand(play.seats[seat].left or (), "rank"),
            points=row[seat].points,
            score=row[seat].score,
            fate=_fate(row[seat], ladder(play, seat), is_last=play.phase == "over"),
        )
        for seat in seats
    )
    yours = "" if view.you is None else _your_deal(row[view.you])
    return DealResult(deal_ending(view, play), yours, players)


def _fate(tally: Tally, standing: Ladder, *, is_last: bool) -> str:
    if not tally.down:
        return (
            f"missed contract {tally.contract}" if is_last else f"contract {tally.contract} again"
        )
    if standing.contract is None:
        return "made the last contract"
    return f"made contract {tally.contract}" if is_last else f"on to contract {standing.contract}"


def _your_deal(tally: Tally) -> str:
    if tally.out:
        return f"You made contract {tally.contract} and take no points."
    if tally.down:
        return f"You made contract {tally.contract} and take {tally.points} points."
    return f"You missed contract {tally.contract} and take {tally.points} points."


def game_result(view: TableView) -> GameResult | None:
    """The game that has ended, or None while it goes on."""
    play = view.play
    if not play or not play.winners:
        return None
    ranked = places(view, play)
    yours = next((_your_game(each, ranked[0]) for each in ranked if each.seat == view.you), "")
    return GameResult(game_ending(view, play), yours, ranked, tuple(_story(view, play)))


def _your_game(own: Place, best: Place) -> str:
    made = f"{own.ladder.made} of {counted(own.ladder.rungs, 'contract')}"
    told = f"You came {ORDINALS[own.place - 1]}, with {made} and {own.score} points."
    lost_on_points = own.place > 1 and own.ladder.made >= best.ladder.made
    return f"{told} Fewer points won it." if lost_on_points else told


def places(view: TableView, play: View) -> tuple[Place, ...]:
    """Everyone, best first, by the measure that decides the winner."""
    ranked = ranks(play.sheet[-1], play.rules) if play.sheet else (1,) * len(play.seats)
    return tuple(
        Place(
            place=ranked[seat],
            seat=seat,
            name=who(view, seat),
            ladder=ladder(play, seat),
            score=play.seats[seat].score,
            race=tuple(row[seat].contract if row[seat].down else None for row in play.sheet),
        )
        for seat in sorted(range(len(ranked)), key=ranked.__getitem__)
    )


def _story(view: TableView, play: View) -> Iterator[Highlight]:
    """The highlights of a game. One with nothing to tell is left out."""
    names = [who(view, seat) for seat in range(len(play.seats))]
    columns = list(zip(*play.sheet, strict=True))

    if len(play.winners) == 1 and len(play.sheet) > 1:
        yield Highlight("The lead", _lead(play, names[play.winners[0]]))

    outs, leaders = _most([sum(tally.out for tally in column) for column in columns], names)
    if outs > 1:
        yield Highlight("Out most often", f"{leaders}, {outs} times")

    streak, leaders = _most([_longest_streak(column) for column in columns], names)
    if streak > 2:
        yield Highlight("Best streak", f"{leaders}, {streak} contracts in a row")

    deals, contract, seat = max(
        (len(list(tries)), contract, seat)
        for seat, column in enumerate(columns)
        for contract, tries in groupby(tally.contract for tally in column)
    )
    if deals > 1:
        yield Highlight(
            "Stuck longest", f"{names[seat]}, {deals} deals on {view.rules.contract(contract)}"
        )

    points, deal, seat = max(
        (tally.points, deal, seat)
        for deal, row in enumerate(play.sheet, 1)
        for seat, tally in enumerate(row)
    )
    yield Highlight("Worst catch", f"{names[seat]}, {points} points in deal {deal}")


def _lead(play: View, name: str) -> str:
    made = [[contracts_made(tally, play.rules) for tally in row] for row in play.sheet]
    behind = [max(row) - row[play.winners[0]] for row in made]
    if behind[-1]:
        return f"{name} won on points, from {counted(behind[-1], 'contract')} behind"
    if not any(behind):
        return f"{name} never fell behind"
    deal = max(range(len(behind)), key=lambda index: (behind[index], index)) + 1
    return f"{name} came from {counted(max(behind), 'contract')} behind after deal {deal}"


def _most(counts: Sequence[int], names: Sequence[str]) -> tuple[int, str]:
    """The highest count, and everyone who has it."""
    best = max(counts)
    return best, listed([name for name, count in zip(names, counts, strict=True) if count == best])


def _longest_streak(column: Sequence[Tally]) -> int:
    return max(sum(run) for _, run in groupby(tally.down for tally in column))
