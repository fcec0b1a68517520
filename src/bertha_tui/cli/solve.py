"""`bertha solve`: the best lay for a hand."""

import io
import json
import sys
from collections import Counter
from collections.abc import Iterator

import click

from bertha_core.engine.cards import Card, is_wild, label, labels, parse_cards
from bertha_core.engine.laying import Position, without
from bertha_core.engine.melds import meld_text
from bertha_core.engine.moves import Lay
from bertha_core.engine.phrasing import counted
from bertha_core.engine.refusal import Refusal
from bertha_core.engine.rules import MAX_SEATS, Rules
from bertha_core.solver import best_lay, distance, outs
from bertha_tui.cli.rules_option import named_rules, rules_option

_LONGEST_LINE = 4096
# Hands also come as a spreadsheet's rows, or as lists pasted from a program.
_WRAPPING = str.maketrans("\"'[]\ufeff\u200b", " " * 6)


@click.command()
@click.option(
    "--contract",
    type=int,
    required=True,
    metavar="N",
    help="The contract to meet, by its number in the ladder.",
)
@rules_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each hand.")
@click.argument("cards", nargs=-1, metavar="[CARD]...")
def command(contract: int, rules: str, as_json: bool, cards: tuple[str, ...]) -> None:
    """Find the lay that meets a contract and puts down the most cards, keeping one to discard.

    With no cards, read one hand a line from standard input.

    \b
    Example:
      bertha solve --contract 2 9c 9d 9s 4h 5h 2c 7h 10h Kd
    """
    house_rules, failed = named_rules(rules), False
    if not 1 <= contract <= (last := len(house_rules.ladder)):
        raise click.BadParameter(f"{contract} is not from 1 to {last}.", param_hint="--contract")
    for number, line in enumerate([" ".join(cards)] if cards else _lines(), 1):
        try:
            hand = _read_hand(line, house_rules)
            if cards and not hand:
                raise Refusal("bad_hand", "There are no cards in that hand.")
        except Refusal as refusal:
            if cards and not as_json:
                raise
            failed = True
            if as_json:
                click.echo(json.dumps({"error": refusal.message}))
            else:
                click.echo(f"Line {number}: {refusal.message}", err=True)
            continue
        if hand:
            position = Position(hand, contract, house_rules)
            lay = best_lay(position) or Lay()
            click.echo(_for_programs(hand, lay) if as_json else _for_people(position, lay))
    if failed:
        sys.exit(1)


def _lines() -> Iterator[str]:
    """Standard input, however it was saved. An overlong line is cut, and the rest never held."""
    if sys.stdin.isatty():
        click.echo("Type a hand on each line, such as 10h Jh Qh 2c. Ctrl+D ends.", err=True)
    stream = sys.stdin.buffer
    if not isinstance(stream, io.BufferedReader):
        stream = io.BufferedReader(stream)
    # Each line is answered as it comes, and charset-normalizer would need the whole input first.
    text = io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), errors="replace")
    while line := text.readline(_LONGEST_LINE + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(_LONGEST_LINE)
        yield line.removesuffix("\n")


def _read_hand(line: str, rules: Rules) -> tuple[Card, ...]:
    if len(line) > _LONGEST_LINE:
        raise Refusal("bad_hand", f"A line may have at most {_LONGEST_LINE} characters.")
    hand = parse_cards(line.translate(_WRAPPING))
    if len(hand) > (most := rules.hand_size + 1):
        raise Refusal("bad_hand", f"A hand has at most {most} cards; this has {len(hand)}.")
    deck = Counter(rules.deck(MAX_SEATS))
    for card, copies in Counter(hand).items():
        if copies > deck[card]:
            most_copies = f"No table has more than {deck[card]} of {label(card)} ({card})"
            raise Refusal("bad_hand", f"{most_copies} under these rules; this hand has {copies}.")
    return hand


def _for_programs(hand: tuple[Card, ...], lay: Lay) -> str:
    melds = [{"kind": meld.kind, "cards": meld.cards} for meld in lay.melds]
    return json.dumps({"melds": melds, "laid": len(lay.cards), "left": without(hand, *lay.cards)})


def _for_people(position: Position, lay: Lay) -> str:
    hand, contract = position.hand, position.goal
    heading = f"Contract {contract.number}, {contract}:"
    if lay.melds:
        left = without(hand, *lay.cards)
        out = ", and go out" if len(left) == 1 else ""
        lines = [f"{heading} lay {len(lay.cards)} of {len(hand)} cards{out}."]
        lines += [f"  {meld.kind}   {meld_text(meld)}" for meld in lay.melds]
        return "\n".join([*lines, f"  left  {labels(left)}"])
    away = distance(hand, contract.number, position.rules)
    if not away:
        return f"{heading} it takes every card, and one must be kept to discard."
    wanted = outs(
        hand,
        contract.number,
        position.rules,
        Counter(position.rules.deck(MAX_SEATS)) - Counter(hand),
    )
    helpful = [label(card) for card in wanted if not is_wild(card)]
    if any(map(is_wild, wanted)):
        helpful.append(f"any {position.rules.wild_name}")
    return (
        f"{heading} {counted(away, 'card')} away.\n"
        f"  hand   {labels(hand)}\n"
        f"  wants  {', '.join(helpful)}"
    )
