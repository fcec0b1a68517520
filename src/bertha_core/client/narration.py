"""What has happened at a table, in sentences. Every front end takes its words from here."""

from collections.abc import Sequence
from datetime import UTC, datetime
from time import time

from msgspec.structs import replace

from bertha_core.engine.cards import label, labels
from bertha_core.engine.log import Discarded, Drew, Laid, LogEntry, Reshuffled, TurnedUp
from bertha_core.engine.moves import Add
from bertha_core.engine.phrasing import counted, listed, rounded_down, span
from bertha_core.engine.rules import Rules, differences, every_rule_in_words, in_words
from bertha_core.engine.view import View
from bertha_core.protocol.views import ChatLine, OpenVote, TableView

_ENDS_A_TURN = (TurnedUp, Discarded)
_STAND_IN = "Your stand-in"

NO_COACH = "This table plays without the coach."
NO_CHAT = "Nobody has said anything yet."
CHAT_MUTED = "The chat is muted."
NO_TABLE = "That is for when you are at a table."


def how_to_play(rules: Rules) -> dict[str, str]:
    """The game in a few paragraphs, by their headings."""
    said = every_rule_in_words(rules)
    run = "of one suit in order: 4♥ 5♥ 6♥" if rules.suited_runs else "in order, of any suits"
    wilds = "Twos and jokers are wild." if rules.jokers else "Twos are wild."
    limit = "" if rules.wild_limit == "none" else f" {said['wild_limit']}"
    more = "lay more melds, and " if rules.extra_melds else ""
    melds = "any on the table" if rules.add_to == "any" else "your own"
    tie = " If several finish together, the lowest score wins." * (rules.winner == "first")
    return {
        "The aim": f"Get through the contracts. Each asks for certain melds. {said['winner']}",
        "A turn": "Draw one card. Lay cards down, if you can and wish to. Discard one card.",
        "Melds": "A set is three or more of one rank: 9♣ 9♦ 9♠. "
        f"A run is three or more {run}. {wilds}{limit}",
        "Going down": "Your first lay must hold every meld of your contract. "
        f"After that, {more}add cards to {melds}.",
        "Going out": "Discard your last card and the deal ends. Everyone who is down moves on to "
        "their next contract. Everyone else plays the same one again.",
        "Scoring": f"Cards that you still hold count against you. {said['points']}{tie}",
    }


def who(view: TableView, seat: int) -> str:
    return "You" if seat == view.you else view.names[seat]


def clockwise(view: TableView, near_seat: int | None = None) -> list[int]:
    """The seats in the order of play, ending with yours, or with `near_seat` if you have none."""
    seats, last = len(view.chairs), near_seat if view.you is None else view.you
    first = 0 if last is None else last + 1
    return [(first + step) % seats for step in range(seats)]


def turn_starts(play: View) -> list[int]:
    """Where each turn begins in the log. The dealer's turning up a card counts as one."""
    return [0] + [n for n, entry in enumerate(play.log[:-1], 1) if isinstance(entry, _ENDS_A_TURN)]


def turns(view: TableView, start: int = 0) -> list[str]:
    """The deal's log from this entry on, one sentence for each turn."""
    if not (play := view.play):
        return []
    told: list[tuple[str, list[str]]] = []
    open_turn = False
    for at, entry in enumerate(play.log[start:], start):
        name = who(view, entry.seat)
        if view.table and entry.seat == view.you and at and (play.deal, at) >= view.last_move:
            name = _STAND_IN  # It came after their own last move.
        if not open_turn or name != told[-1][0]:
            told.append((name, []))
        told[-1][1].extend(_phrases(entry, play.rules.wild_name))
        open_turn = not isinstance(entry, _ENDS_A_TURN)
    return [f"{name} {listed(phrases)}" for name, phrases in told]


def latest_turns(view: TableView, count: int) -> list[str]:
    return turns(view, turn_starts(view.play)[-count:][0]) if view.play else []


def _phrases(entry: LogEntry, wild: str) -> list[str]:
    match entry:
        case TurnedUp(card=card):
            return [f"dealt and turned up {label(card)}"]
        case Drew(card=card):
            return [f"took {label(card)}" if card else "drew"]
        case Discarded(card=card):
            return [f"threw {label(card)}"]
        case Reshuffled():
            return ["reshuffled the discards"]
        case Laid(swaps=swaps, melds=melds, adds=adds):
            phrases = [f"swapped {label(swap.card)} for a {wild}" for swap in swaps]
            if melds:
                phrases.append("laid " + " + ".join(labels(meld.cards) for meld in melds))
            if adds:
                phrases.append(f"added {_additions(adds)}")
            return phrases


def _additions(adds: Sequence[Add]) -> str:
    """9♠ to meld 3 and Q♠ Q♦ to meld 1."""
    melds = dict.fromkeys(add.meld for add in adds)
    return listed(
        [f"{labels(add.card for add in adds if add.meld == n)} to meld {n + 1}" for n in melds]
    )


def missed(view: TableView) -> list[str]:
    """What happened after a returning player's own last move."""
    if not view.play or view.you is None:
        return []
    deal, entry = view.last_move
    lines = []
    for number, row in enumerate(view.play.sheet[deal - 1 : view.play.deal - 1], deal):
        if (ended := view.last_result) and ended.deal == number:
            lines += turns(replace(view, play=ended), max(entry, 1) if number == deal else 1)
        out = next((who(view, seat) for seat, tally in enumerate(row) if tally.out), "Nobody")
        was_there = number == deal and not (ended and len(ended.log) > entry)
        out = _STAND_IN if row[view.you].out and not was_there else out
        hand = "made your contract" if row[view.you].down else "did not make your contract"
        lines.append(
            f"Deal {number} ended. {out} went out. You scored {row[view.you].points} and {hand}."
        )
    if deal <= view.play.deal:
        lines += turns(view, max(entry, 1) if deal == view.play.deal else 1)
    return lines


def unread(view: TableView, chat: Sequence[ChatLine]) -> list[str]:
    """What was said while a returning player was not at the table."""
    lines = chat[-view.unread_chat :] if view.unread_chat else ()
    return [f"{line.name} said: {line.text}" for line in lines]


def seat_status(view: TableView, seat: int) -> str:
    """A few words for a seat that is held, on holiday or on the clock; else none."""
    chair = view.chairs[seat]
    if chair.held_for:
        return f"held for {chair.held_for}"
    if chair.holiday:
        return "on holiday"
    if chair.declined:
        return "no rematch"
    if view.deadline and view.play and view.play.turn == seat:
        return f"{time_left(view.deadline)} left"
    return ""


def time_left(until: float) -> str:
    """How long remains until a Unix time, rounded down. Unlike a date, it suits every time zone."""
    seconds = until - time()
    if seconds + 60 < 2 * 3600:
        return span(60 * max(1, seconds // 60))
    return span(rounded_down(seconds + 60, at_least=2))  # A fresh 3 days is not "2 days".


def time_since(at: float) -> str:
    seconds = time() - at
    return "just now" if seconds < 120 else f"{span(rounded_down(seconds, at_least=2))} ago"


def terms(rulebook: str | None, contracts: int, *, slow: bool, clock: int) -> str:
    """What someone agrees to by sitting down."""
    parts = [f"{rulebook or 'house'} rules", counted(contracts, "contract")]
    parts += ["over days"] * slow + [f"{span(clock)} a turn"] * bool(clock)
    return ", ".join(parts)


def house_rules(view: TableView) -> list[str]:
    """What differs from Big Bertha comes first."""
    different = differences(view.rules)
    return different + [text for text in in_words(view.rules).values() if text not in different]


def table_terms(view: TableView) -> str:
    played = len(view.rules.contracts)
    return f"This table plays {terms(view.rulebook, played, slow=view.slow, clock=view.clock)}."


def seat_is_kept(view: TableView) -> str:
    return f"Your seat at table {view.table} is kept."


def deal_ending(view: TableView, play: View) -> str:
    out = next((seat for seat, player in enumerate(play.seats) if not player.cards), None)
    return "Nobody went out in 40 turns." if out is None else f"{who(view, out)} went out!"


def game_ending(view: TableView, play: View) -> str:
    if play.winners == (view.you,):
        return "You win!"
    return win_of([who(view, seat) for seat in play.winners])


def win_of(names: Sequence[str]) -> str:
    return f"{listed(names)} {'share the win' if len(names) > 1 else 'wins'}!"


def question_text(view: TableView, question: OpenVote) -> str:
    seat = "" if question.seat is None else view.names[question.seat]
    clock = f"a clock of {span(question.clock)} a turn" if question.clock else "no clock"
    return {
        "slow": f"{question.by} asks to play the rest of this game over days.",
        "clock": f"{question.by} asks to play with {clock}.",
        "adjourn": f"{question.by} asks to adjourn until another day.",
        "finish": f"{question.by} asks to finish after this deal.",
        "seat": f"{question.by} asks to take over from the bot {seat}.",
    }[question.motion]


def when(at: float) -> str:
    """A day in the past, in words that are true in any time zone."""
    if time() - at < 60 * 86_400:
        return time_since(at)
    return f"in {datetime.fromtimestamp(at, UTC):%B %Y}"


def duration(seconds: float) -> str:
    """A length of time where there is little room: 42s, 3m, 2h or 5d."""
    number, unit = span(rounded_down(seconds)).split()
    return number + unit[0]
