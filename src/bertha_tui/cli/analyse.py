"""`bertha analyse`: judge a finished game's record."""

import click
import msgspec
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.progress import track

from bertha_core.bots.review import (
    GameReview,
    SeatReview,
    describe,
    final_views,
    review_deal,
)
from bertha_core.bots.review.stand_ins import by_deal_and_seat, own_part_of_game
from bertha_core.engine.phrasing import counted
from bertha_core.store.record import Record
from bertha_core.store.record_reader import read_record_file

_COSTLIEST = 3


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print every decision, as one line of JSON.")
def command(file: str, as_json: bool) -> None:
    """Judge each player's accuracy and luck in a game record. With - as FILE, read standard input.

    \b
    Example:
      ssh -p 2222 play@host export GAME > game.txt
      bertha analyse game.txt
    """
    review = _reviewed(read_record_file(file))
    if as_json:
        click.echo(msgspec.json.encode({"seats": [_for_programs(seat) for seat in review.seats]}))
    else:
        click.echo(_for_people(review))


def _reviewed(record: Record) -> GameReview:
    views = final_views(len(record.names), record.rules, record.shuffler, record.steps)
    console = Console(stderr=True)
    shown = track(
        views, "Judging", console=console, transient=True, disable=not console.is_terminal
    )
    deals = [review_deal(view, record.names) for view in shown]
    return own_part_of_game(record.names, deals, by_deal_and_seat(record.steps, record.stood_in))


def _for_programs(seat: SeatReview) -> dict[str, object]:
    """The decisions go in one list for the whole game, and the deals keep their other fields."""
    deals = [msgspec.structs.asdict(deal) for deal in seat.deals]
    for deal in deals:
        del deal["decisions"], deal["seat"]
    return {
        "name": seat.name,
        **msgspec.structs.asdict(seat),
        "deals": deals,
        "decisions": seat.decisions,
    }


def _for_people(review: GameReview) -> str:
    width = 2 + max(cell_len(name) for name in ("player", *(seat.name for seat in review.seats)))
    lines = [f"{'player':{width}}{'accuracy':<19}luck"]
    for seat in review.seats:
        lines.append(
            f"{set_cell_size(seat.name, width)}{seat.accuracy:3.0f} {seat.accuracy_words:<15}"
            f"{seat.luck_words}"
        )
    for seat in review.seats:
        lines += ["", f"{seat.name}: {seat.verdict}", *_costliest(seat)]
    return "\n".join(lines)


def _costliest(seat: SeatReview) -> list[str]:
    blamed = sorted((each for each in seat.decisions if each.blamed), key=lambda each: -each.loss)
    if not blamed:
        return [f"  Nothing to regret in {counted(len(seat.decisions), 'move')}."]
    mistakes = sum(each.grade == "mistake" for each in blamed)
    doubtful = counted(len(blamed) - mistakes, "doubtful choice")
    lines = [f"  {counted(mistakes, 'mistake')} and {doubtful} in {len(seat.decisions)} moves."]
    for each in blamed[:_COSTLIEST]:
        when = f"Deal {each.deal}, turn {each.turn}"
        lines += [
            f"  {when}: chose to {describe(each.played)}, {each.cost_words}.",
            f"    {each.why}",
        ]
    return lines
