"""Only what differs from one view to the next, so that a listener hears nothing twice."""

from collections.abc import Iterator

from msgspec.structs import replace

from bertha_core.engine.cards import label
from bertha_core.engine.log import Discarded, Drew, TurnedUp
from bertha_core.engine.rules import in_words
from bertha_core.engine.view import View
from bertha_core.hub.news import Chair, TableView
from bertha_core.store.saved import Prefs
from bertha_tui.narration import listed, missed, question_text, turns, who
from bertha_tui.text import describe


class Changes:
    def __init__(self) -> None:
        self._last: TableView | None = None
        # How many of this deal's log entries, and of its melds, have been told.
        self._entries = self._melds = 0

    def forget(self) -> None:
        self._last = None

    def tell(self, seen: TableView, prefs: Prefs) -> list[str]:
        last, self._last = self._last, seen
        if last is None or (last.game, last.you is None) != (seen.game, seen.you is None):
            return list(self._arrival(seen, prefs))
        lines = [*_seating(last, seen), *_house(last, seen)]
        return lines + list(self._game(last.play, seen, seen.play, prefs) if seen.play else ())

    def _arrival(self, seen: TableView, prefs: Prefs) -> Iterator[str]:
        yield f"You are {'watching' if seen.you is None else 'at'} table {seen.table}."
        if not (play := seen.play):
            yield describe.company(seen)
            yield from describe.house_rules(seen)
            yield from describe.settings(seen)
            return
        if play.deal == 1 and len(play.log) == 1:
            yield describe.company(seen)
            yield from self._game(None, seen, play, prefs)
            return
        self._entries, self._melds = len(play.log), len(play.melds)
        if lines := missed(seen):
            yield "Since your last move:"
            yield from map(sentence, lines)
        yield from describe.table(seen, play) if play.in_play else describe.results(seen, play)
        if play.in_play and seen.you is not None:
            yield describe.hand(seen, play.hand, prefs)

    def _game(self, was: View | None, seen: TableView, play: View, prefs: Prefs) -> Iterator[str]:
        if was and was.deal != play.deal:
            first = was.deal if was.in_play else was.deal + 1
            for number in range(first, play.deal):
                yield describe.sheet_row(seen, number, play.sheet[number - 1])
            was = None
        if was is None:
            self._entries = self._melds = 0
            yield f"Deal {play.deal}."
            if seen.you is not None:
                yield from [describe.TYPING_CARDS] * (play.deal == 1)
                yield describe.goal(play.seats[seen.you].contract)
        moved = was is None or len(was.log) != len(play.log)
        yield from self._moves(seen, play)
        if not moved:
            return
        if not play.in_play:
            yield from describe.results(seen, play)
        elif was and play.drawn and was.melds != play.melds:
            for index, meld in enumerate(play.melds):
                if was.melds[index : index + 1] != (meld,):
                    yield describe.meld(seen, index, meld)
            yield describe.hand(seen, play.hand, prefs)
        elif play.hand and (was is None or (play.your_turn and not play.drawn)):
            yield describe.hand(seen, play.hand, prefs)

    def _moves(self, seen: TableView, play: View) -> Iterator[str]:
        """Your own moves at once; anyone else's as one sentence, when their turn has ended."""
        log, start = play.log, self._entries
        end = len(log)
        while not play.your_turn and not isinstance(log[end - 1], Discarded | TurnedUp):
            end -= 1
        if end <= start:
            return
        drew = play.drawn if isinstance(log[-1], Drew) and log[-1].card is None else None
        told = replace(seen, play=replace(play, log=log[: end - bool(drew)]))
        yield from map(sentence, turns(told, start))
        if drew:
            yield f"You drew {label(drew)}."
        new = range(self._melds, len(play.melds))
        self._entries = end
        if end == len(log):
            self._melds = len(play.melds)
            yield from _new_melds(seen, play, new) if play.in_play else ()


def sentence(text: str) -> str:
    return text.removesuffix(".") + "."


def _new_melds(seen: TableView, play: View, new: range) -> Iterator[str]:
    for owner in dict.fromkeys(play.melds[index].owner for index in new):
        numbers = [str(index + 1) for index in new if play.melds[index].owner == owner]
        melds = f"meld{'s' * (len(numbers) > 1)} {listed(numbers)}"
        if any(meld.owner == owner for meld in play.melds[: new.start]):
            yield from [f"{who(seen, owner)} started {melds}."] * (owner != seen.you)
        else:
            yield "You are down!" if owner == seen.you else f"{who(seen, owner)} is down: {melds}."


def _seating(last: TableView, seen: TableView) -> Iterator[str]:
    before = {chair.name: chair for chair in last.chairs if chair.name}
    if last.names != seen.names:
        yield describe.company(seen)
    for seat, chair in enumerate(seen.chairs):
        if chair.name in before:
            yield from _presence(before[chair.name], chair, yours=seat == seen.you)
    if seen.host == seen.you is not None and last.host != last.you and not seen.play:
        yield "You run this table now."
    if seen.spectators > last.spectators:
        yield f"Someone has come to watch: {seen.spectators} watching."


def _presence(was: Chair, chair: Chair, *, yours: bool) -> Iterator[str]:
    name = "You" if yours else chair.name
    if chair.away != was.away:
        state = {None: "back", "stepped away": "away"}.get(chair.away, chair.away)
        yield f"{name} {'are' if yours else 'is'} {state}."
    if chair.stand_in and not was.stand_in:
        yield f"A bot is standing in for {'you' if yours else name}."
    if chair.has_cut and not was.has_cut:
        yield f"{name} cut the deck."


def _house(last: TableView, seen: TableView) -> Iterator[str]:
    before = [*in_words(last.rules).values(), *describe.settings(last)]
    now = [*in_words(seen.rules).values(), *describe.settings(seen)]
    yield from (f"Changed: {line}" for line in now if line not in before)
    question = seen.question
    if question and not last.question and seen.you not in question.awaiting:
        yield f"{question_text(seen, question)} The table is deciding."
    if seen.adjourned != last.adjourned:
        yield "The game is adjourned, and saved." if seen.adjourned else "The game goes on."
    if last.play and seen.play and seen.play.last_deal and not last.play.last_deal:
        yield "The table has agreed to finish after this deal."
    if seen.rematch and not last.rematch:
        yield "A rematch has been opened."
