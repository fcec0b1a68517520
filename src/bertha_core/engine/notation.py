"""Steps as lines of text, for the journal and for game records.

Seats and melds count from 1, as they do on screen:

    2 draw
    2 lay swap 5h 1; run 4s 2c 6s; set 9c 9c 9d; add Qd 2 high
    2 discard 7h
    3 take
    deal
    finish
"""

import re
from typing import Literal

from bertha_core.engine.cards import parse_card, parse_cards
from bertha_core.engine.melds import End, Meld
from bertha_core.engine.moves import (
    Add,
    Discard,
    Draw,
    LastDeal,
    Lay,
    Move,
    NextDeal,
    Play,
    Step,
    Swap,
)
from bertha_core.engine.refusal import Refusal, quoted

_KINDS: dict[str, Literal["set", "run"]] = {"set": "set", "run": "run"}
_ENDS: dict[str, End] = {"low": "low", "high": "high"}


def write_step(step: Step) -> str:
    match step:
        case Play(seat, move):
            return f"{seat + 1} {write_move(move)}"
        case NextDeal():
            return "deal"
        case LastDeal():
            return "finish"


def write_move(move: Move) -> str:
    match move:
        case Draw(pile):
            return "draw" if pile == "stock" else "take"
        case Discard(card):
            return f"discard {card}"
        case Lay(swaps, melds, adds):
            return "lay " + "; ".join(
                [f"swap {swap.card} {swap.meld + 1}" for swap in swaps]
                + [f"{meld.kind} {' '.join(meld.cards)}" for meld in melds]
                + [f"add {add.card} {add.meld + 1} {add.end or ''}".rstrip() for add in adds]
            )


def read_step(line: str) -> Step:
    match line.lower().split(maxsplit=1):
        case ["deal"]:
            return NextDeal()
        case ["finish"]:
            return LastDeal()
        case [seat, move]:
            return Play(_index(seat, "seat"), read_move(move))
    raise Refusal("bad_move", f"{quoted(line)} is not a move.")


def read_move(text: str) -> Move:
    match text.lower().split(maxsplit=1):
        case ["draw"]:
            return Draw("stock")
        case ["take"]:
            return Draw("discard")
        case ["discard", card]:
            return Discard(parse_card(card))
        case ["lay", parts]:
            return _read_lay(parts)
    raise Refusal("bad_move", f"{quoted(text)} is not a move: expected draw, take, lay or discard.")


def _read_lay(text: str) -> Lay:
    swaps, melds, adds = [], [], []
    for part in re.split(r"\b(?=(?:swap|set|run|add)\b)", text):
        match re.findall(r"[^\s,;]+", part):
            case []:
                pass
            case ["swap", card, meld]:
                swaps.append(Swap(_index(meld, "meld"), parse_card(card)))
            case [kind, *cards] if kind in _KINDS:
                melds.append(Meld(_KINDS[kind], parse_cards(" ".join(cards))))
            case ["add", card, meld]:
                adds.append(Add(_index(meld, "meld"), parse_card(card)))
            case ["add", card, meld, end] if end in _ENDS:
                adds.append(Add(_index(meld, "meld"), parse_card(card), _ENDS[end]))
            case _:
                raise Refusal("bad_move", f"{quoted(part.strip())} is not a swap, set, run or add.")
    return Lay(tuple(swaps), tuple(melds), tuple(adds))


def _index(word: str, what: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]?", word):
        raise Refusal("bad_move", f"{quoted(word)} is not a {what} number.")
    return int(word) - 1
