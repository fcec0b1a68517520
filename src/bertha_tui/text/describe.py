"""How things stand at a table, in sentences; and their cards respelled for one reader."""

import re
import unicodedata
from collections.abc import Container
from time import time
from typing import Any

from bertha_core.client.flows.table_forms import table_values
from bertha_core.client.narration import seat_status, who
from bertha_core.client.options import Option, table_options
from bertha_core.client.pad import board
from bertha_core.client.results import deal_result, game_result
from bertha_core.client.situation import held_for
from bertha_core.engine.cards import (
    JOKER,
    RANK_NAMES,
    SUIT_NAMES,
    SUIT_SIGNS,
    label,
    labels,
    parse_card,
)
from bertha_core.engine.contracts import Contract
from bertha_core.engine.melds import TableMeld, meld_text
from bertha_core.engine.moves import Add, Lay
from bertha_core.engine.phrasing import counted, listed, rounded_down, span
from bertha_core.engine.rules import Rules, in_words
from bertha_core.engine.scoring import ScoreRow
from bertha_core.engine.view import View
from bertha_core.protocol.views import Chair, PadView, TableView
from bertha_tui.terminal.look import Symbols

_CARD = r"((?:10|[2-9AJQK])[♣♦♥♠]|Joker(?!s))(?:\((10|[2-9AJQK])\))?"
_IN_A_LIST = re.compile(rf"(?<!\w){_CARD}(?:( \+ | )(?=(?:10|[2-9AJQK])[♣♦♥♠]|Joker))?")
_LETTERS = str.maketrans({sign: letter for letter, sign in SUIT_SIGNS.items()})
# A screen reader pauses at a comma, and runs words together without one.
_PAUSES = {None: "", " ": ", ", " + ": "; and "}


TYPING_CARDS = "Type a card as 10h, kd or king of diamonds. Type hand to hear your cards again."


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def goal(contract: Contract) -> str:
    return f"You are on contract {contract.number}: to go down you need {contract}."


def meld(view: TableView, index: int, each: TableMeld) -> str:
    owner = "your" if each.owner == view.you else f"{view.names[each.owner]}'s"
    return f"Meld {index + 1}, {owner} {each.kind}: {meld_text(each)}."


def melds(view: TableView, play: View) -> list[str]:
    return [meld(view, *each) for each in enumerate(play.melds)] or ["No melds are down yet."]


def lay(move: Lay) -> str:
    parts = [f"{label(swap.card)} for the wild card in meld {swap.meld + 1}" for swap in move.swaps]
    parts += [f"the {each.kind} {meld_text(each)}" for each in move.melds]
    return "; ".join(parts + [f"{label(add.card)} on {_place(add)}" for add in move.adds])


def _place(add: Add) -> str:
    return f"the {add.end} end of meld {add.meld + 1}" if add.end else f"meld {add.meld + 1}"


def piles(play: View) -> str:
    stock = f"The stock has {counted(play.stock, 'card')}."
    if play.discard:
        return f"Top discard: {label(play.discard)}. {stock}"
    return f"The discard pile is empty. {stock}"


def _absence(chair: Chair) -> str:
    length = span(rounded_down(time() - (chair.away_since or time())))
    state = "away" if chair.away == "stepped away" else chair.away
    return f"{state} for {length}"


def _player(view: TableView, seat: int) -> str:
    chair, remarks = view.chairs[seat], []
    if chair.bot:
        remarks.append(f"{chair.level} bot" if chair.level else "bot")
    if chair.away and not view.slow:  # Over days, that is how it usually is.
        remarks.append(_absence(chair))
    if chair.stand_in:
        remarks.append("a bot stands in")
    if status := seat_status(view, seat):
        remarks.append(status)
    return f"{who(view, seat)} ({', '.join(remarks)})" if remarks else who(view, seat)


def seating(view: TableView) -> str:
    seated = [_player(view, seat) for seat, name in enumerate(view.names) if name]
    sentences = [f"Seated: {listed(seated)}."]
    if held := held_for(view):
        sentences.append(f"{counted(len(held), 'seat')} held for {listed(held)}.")
    if free := view.names.count("") - len(held):
        sentences.append(f"{counted(free, 'seat')} free.")
    if view.spectators:
        sentences.append(f"{view.spectators} watching.")
    return " ".join(sentences)


def table(view: TableView, play: View) -> list[str]:
    deal = f"deal {play.deal}, the last" if play.last_deal else f"deal {play.deal}"
    lines = [f"Table {view.table}, {deal}." if view.table else f"This is {deal}."]
    if not view.coach:
        lines.append("The coach is off.")
    for seat, player in enumerate(play.seats):
        contract = "down" if player.down else f"needs {play.rules.contract(player.contract)}"
        lines.append(
            f"{_player(view, seat)}: contract {player.contract}, {contract}, "
            f"{counted(player.cards, 'card')}, score {player.score}."
        )
    return [*lines, *melds(view, play), piles(play)]


def pad(view: TableView, scores: PadView) -> list[str]:
    shown, verb = board(view, scores), "made" if view.phase == "over" else "needs"
    lines = [f"{it.name}: {it.score} points; {verb} {it.needs}; {it.remark}." for it in shown.lines]
    return [f"Score pad {view.table}. {shown.headline}", *lines, *shown.notes]


def house_rules(view: TableView) -> list[str]:
    name = view.rulebook or "this table's own"
    numbered = [f"{at}. {rule}" for at, rule in enumerate(in_words(view.rules).values(), 1)]
    if view.rules.ladder != Rules().ladder:
        numbered.append("Type contracts to hear them.")
    return [f"House rules, {name}:", *numbered]


def setting(option: Option, value: Any) -> str:
    if option.label.endswith("?"):
        return f"{option.label} {option.word(value).capitalize()}."
    return f"{option.label}: {option.word(value) or 'none yet'}."


def table_settings(view: TableView, but: Container[str] = ()) -> list[str]:
    """The table's settings, but for the number of seats, which `seating` tells."""
    values = table_values(view)
    options = table_options(slow=view.slow, contracts=view.rules.contracts)
    keys = [key for key in options if key != "seats" and key not in but]
    return [setting(options[key], values[key]) for key in keys]


def sheet_row(view: TableView, number: int, row: ScoreRow) -> str:
    tallies = (
        f"{who(view, seat)} {'made' if tally.down else 'missed'} contract {tally.contract}, "
        f"{tally.points} points"
        for seat, tally in enumerate(row)
    )
    return f"Deal {number}: {'; '.join(tallies)}."


def results(view: TableView) -> list[str]:
    """How the deal ended, with the listener's own result first; and the game, if that has too."""
    deal, game = deal_result(view), game_result(view)
    assert deal
    lines = [f"{deal.headline} {deal.yours}".strip()]
    for player in deal.players:
        line = f"{player.name}: {player.points} points, {player.score} in all"
        line += "." if game else f"; {player.fate}."
        lines.append(f"{line} Left with {labels(player.left)}." if player.left else line)
    if not game:
        return lines
    lines.append(f"{game.headline} {game.yours}".strip())
    lines += [
        f"{each.place}. {each.name}: {counted(each.ladder.made, 'contract')}, {each.score} points."
        for each in game.places
    ]
    lines += [f"{each.title}: {each.text}." for each in game.story]
    return [*lines, f"The game's id is {view.game}."] if view.game else lines


def respelled(text: str, symbols: Symbols, *, words: bool) -> str:
    """Write the cards in a sentence as this reader wants: 10♥, 10h or ten of hearts."""
    if words:
        return _IN_A_LIST.sub(_in_words, text)
    if symbols != "unicode":
        return _IN_A_LIST.sub(lambda found: found[0].translate(_LETTERS), text)
    return text


def in_ascii(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.translate(_LETTERS))
    bare = "".join(char for char in letters if not unicodedata.combining(char))
    return bare.encode("ascii", "replace").decode()


def _in_words(found: re.Match[str]) -> str:
    card, stands_for, gap = parse_card(found[1]), found[2], found[3]
    place = f" as {RANK_NAMES[stands_for.replace('10', 'T')]}" if stands_for else ""
    name = "joker" if card == JOKER else f"{RANK_NAMES[card[0]]} of {SUIT_NAMES[card[1]]}"
    return f"{name}{place}{_PAUSES[gap]}"
