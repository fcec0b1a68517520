"""`bertha arena`: bots against bots."""

import os
from collections.abc import Sequence
from statistics import median

import click
import msgspec
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from bertha_core.bots.arena import ArenaGame, ArenaStanding, play_match, standings
from bertha_core.bots.levels import LEVELS, Level
from bertha_core.engine.game import check_seats
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal, quoted
from bertha_core.engine.rules import rulebook_name
from bertha_tui.cli.rules_option import named_rules, rules_option


@click.command()
@click.option("--bots", required=True, metavar="A,B[,C...]", help=f"2 to 6 of {', '.join(LEVELS)}.")
@click.option("--games", type=click.IntRange(1), default=100, metavar="N", help="Default: 100.")
@click.option("--seed", type=int, default=0, metavar="S", help="Fixes every card. Default: 0.")
@rules_option
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes. Default: one a core.")
@click.option("--json", "as_json", is_flag=True, help="Print the results as one line of JSON.")
def command(bots: str, games: int, seed: int, rules: str, jobs: int | None, as_json: bool) -> None:
    """Play bots against each other, seats rotated, and print their win rates.

    \b
    Example:
      bertha arena --bots expert,normal,normal,normal --games 200
    """
    levels, house_rules = _levels(bots), named_rules(rules)
    console = Console(stderr=True)
    # Redrawn by hand: a drawing thread would be running while the workers are forked.
    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    ) as progress:
        task, results = progress.add_task("Games", total=games), []
        for result in play_match(levels, house_rules, seed, games, jobs or _cores()):
            results.append(result)
            progress.update(task, advance=1, refresh=True)
    table, shape = standings(levels, results), _shape(results, len(levels))
    name = rulebook_name(house_rules) or rules
    if as_json:
        match = {"games": games, "seed": seed, "rules": name}
        click.echo(msgspec.json.encode({**match, "bots": table, **shape}))
        return
    click.echo(f"{counted(games, 'game')} of {name}, seed {seed}\n")
    click.echo(_for_people(table, shape))
    # On the other stream, so that the same seed always prints the same results.
    click.echo(f"CPU a turn: {_thinking(levels, results)}", err=True)


def _levels(text: str) -> list[Level]:
    levels = []
    for name in text.lower().replace(",", " ").split():
        if name not in LEVELS:
            raise Refusal(
                "bad_level", f"There is no bot {quoted(name)}. Choose from {', '.join(LEVELS)}."
            )
        levels.append(LEVELS[LEVELS.index(name)])
    check_seats(len(levels))
    return levels


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _shape(results: Sequence[ArenaGame], seats: int) -> dict[str, float]:
    """What the games looked like."""
    turns = [turns for result in results for turns in result.deal_turns]
    return {
        "deals_a_game": len(turns) / len(results),
        "turns_a_game": sum(turns) / len(results),
        "median_turns_each": median(turns) / seats,
        "reshuffle_rate": sum(result.reshuffled for result in results) / len(turns),
    }


def _for_people(table: Sequence[ArenaStanding], shape: dict[str, float]) -> str:
    lines = [f"{'bot':8}{'wins':>8}{'win rate':>10}{'95% interval':>17}{'mean score':>12}"]
    for row in table:
        interval = "{:.1%} to {:.1%}".format(*row.interval)
        lines.append(
            f"{row.bot:8}{round(row.wins, 1):>8g}{row.win_rate:>10.1%}"
            f"{interval:>17}{row.mean_score:>12.0f}"
        )
    lines.append(
        f"\nA game took {shape['deals_a_game']:.1f} deals and {shape['turns_a_game']:.0f} turns."
        f"\nThe median deal took {shape['median_turns_each']:.1f} turns each,"
        f" and {shape['reshuffle_rate']:.1%} of deals reshuffled."
    )
    return "\n".join(lines)


def _thinking(levels: Sequence[Level], results: Sequence[ArenaGame]) -> str:
    figures = []
    for level in dict.fromkeys(levels):
        entries = [entry for entry, each in enumerate(levels) if each == level]
        seconds = sum(result.seconds[entry] for result in results for entry in entries)
        turns = sum(result.turns[entry] for result in results for entry in entries)
        figures.append(f"{level} {1000 * seconds / max(1, turns):.1f} ms")
    return ", ".join(figures)
