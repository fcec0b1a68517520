"""How things stand at a table, in sentences."""

from collections.abc import Sequence
from time import time

from bertha_core.client.narration import (
    deal_ending,
    duration,
    game_ending,
    listed,
    who,
)
from bertha_core.engine.arranging import arranged, sorted_hand
from bertha_core.engine.cards import Card, label, labels
from bertha_core.engine.contracts import CONTRACTS
from bertha_core.engine.melds import TableMeld, meld_text
from bertha_core.engine.moves import Add, Lay
from bertha_core.engine.phrasing import counted
from bertha_core.engine.rules import in_words, preset_name
from bertha_core.engine.scoring import Row
from bertha_core.engine.view import View
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import Chair, TableView

TYPING_CARDS = "Type a card as 10h, kd or king of diamonds."
_UNITS = {"s": "second", "m": "minute", "h": "hour", "d": "day"}


def in_order(view: TableView, cards: Sequence[Card], prefs: Prefs) -> tuple[Card, ...]:
    return arranged(sorted_hand(cards, prefs.sort), view.order)


def hand(view: TableView, cards: Sequence[Card], prefs: Prefs) -> str:
    return f"You hold {counted(len(cards), 'card')}: {labels(in_order(view, cards, prefs))}."


def goal(contract: int) -> str:
    dreaded = ' This is a "God must hate me" hand.' * CONTRACTS[contract].is_dreaded
    return f"You are on hand {contract}: to go down you need {CONTRACTS[contract]}.{dreaded}"


def meld(view: TableView, index: int, each: TableMeld) -> str:
    owner = "your" if each.owner == view.you else f"{view.names[each.owner]}'s"
    return f"Meld {index + 1}, {owner} {each.kind}: {meld_text(each)}."


def melds(view: TableView, play: View) -> list[str]:
    return [meld(view, *each) for each in enumerate(play.melds)] or ["No melds are down yet."]


def place(add: Add) -> str:
    return (f"the {add.end} end of " if add.end else "") + f"meld {add.meld + 1}"


def lay(move: Lay) -> str:
    parts = [f"{label(swap.card)} for the two in meld {swap.meld + 1}" for swap in move.swaps]
    parts += [f"the {each.kind} {meld_text(each)}" for each in move.melds]
    return "; ".join(parts + [f"{label(add.card)} on {place(add)}" for add in move.adds])


def absence(chair: Chair) -> str:
    length = duration(time() - (chair.away_since or time()))
    state = "away" if chair.away == "stepped away" else chair.away
    return f"{state} for {counted(int(length[:-1]), _UNITS[length[-1]])}"


def chair(view: TableView, seat: int) -> str:
    each = view.chairs[seat]
    notes = [f"{each.level} bot"] * each.bot + [absence(each)] * bool(each.away)
    notes += ["a bot stands in"] * each.stand_in
    return who(view, seat) + f" ({', '.join(notes)})" * bool(notes)


def company(view: TableView) -> str:
    seated = [chair(view, seat) for seat, name in enumerate(view.names) if name]
    free = view.names.count("")
    return (
        f"Seated: {listed(seated)}."
        + f" {counted(free, 'seat')} free." * bool(free)
        + f" {view.spectators} watching." * bool(view.spectators)
    )


def table(view: TableView, play: View) -> list[str]:
    lines = [f"Table {view.table}, deal {play.deal}{', the last' * play.last_deal}."]
    lines += ["The coach is off."] * (not view.coach)
    for seat, player in enumerate(play.seats):
        contract = "down" if player.down else f"needs {CONTRACTS[player.contract]}"
        lines.append(
            f"{chair(view, seat)}: hand {player.contract}, {contract}, "
            f"{counted(player.cards, 'card')}, score {player.score}."
        )
    top = f"Top discard: {label(play.discard)}" if play.discard else "The discard pile is empty"
    return [*lines, *melds(view, play), f"The stock has {counted(play.stock, 'card')}. {top}."]


def house_rules(view: TableView) -> list[str]:
    name = preset_name(view.rules) or "this table's own"
    numbered = [f"{at}. {rule}" for at, rule in enumerate(in_words(view.rules).values(), 1)]
    return [f"House rules, {name}:", *numbered]


def settings(view: TableView) -> list[str]:
    clock = f"A bot stands in after {counted(view.clock, 'second')} without a move."
    return [
        "The table is private: only its code finds it."
        if view.private
        else "The table is listed in the lobby.",
        f"The coach is {'on' if view.coach else 'off'}.",
        f"Bots take {view.pace:g} second{'s' * (view.pace != 1)} a turn.",
        clock if view.clock else "There is no turn clock.",
    ]


def sheet_row(view: TableView, number: int, row: Row) -> str:
    tallies = (
        f"{who(view, seat)} {'made' if tally.down else 'missed'} hand {tally.contract}, "
        f"{tally.points} points"
        for seat, tally in enumerate(row)
    )
    return f"Deal {number}: {'; '.join(tallies)}."


def results(view: TableView, play: View) -> list[str]:
    lines = [deal_ending(view, play)]
    for seat, player in enumerate(play.seats):
        left = f" Left with {labels(sorted_hand(player.left, 'rank'))}." if player.left else ""
        fate = "made" if player.down else "missed" if play.winners else "will repeat"
        lines.append(
            f"{who(view, seat)} {fate} hand {player.contract}: "
            f"{player.points} points, {player.score} in all.{left}"
        )
    if play.winners:
        lines.append(f"{game_ending(view, play)} The game's id is {view.game}.")
    return lines
