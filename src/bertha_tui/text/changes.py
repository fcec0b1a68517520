"""Only what differs from one view to the next, so that a listener hears nothing twice."""

from collections.abc import Iterator

from msgspec.structs import replace

from bertha_core.client.narration import listed, missed, question_text, turns, who
from bertha_core.engine.cards import label
from bertha_core.engine.log import Discarded, Drew, TurnedUp
from bertha_core.engine.rules import in_words
from bertha_core.engine.view import View
from bertha_core.protocol.prefs import Prefs
from bertha_core.protocol.views import Chair, TableView
from bertha_tui.text import describe


class Changes:
    def __init__(self) -> None:
        self._last: TableView | None = None
        # How many of this deal's log entries, and of its melds, have been told.
        self._entries = self._melds = 0

    def forget(self) -> None:
        self._last = None

    def tell(self, view: TableView, prefs: Prefs) -> list[str]:
        last, self._last = self._last, view
        if last is None or (last.game, last.you is None) != (view.game, view.you is None):
            return list(self._arrival(view, prefs))
        lines = [*_seating(last, view), *_house(last, view)]
        return lines + list(self._game(last.play, view, view.play, prefs) if view.play else ())

    def _arrival(self, view: TableView, prefs: Prefs) -> Iterator[str]:
        yield f"You are {'watching' if view.you is None else 'at'} table {view.table}."
        if not (play := view.play):
            yield describe.company(view)
            yield from describe.house_rules(view)
            yield from describe.settings(view)
            return
        if play.deal == 1 and len(play.log) == 1:
            yield describe.company(view)
            yield from self._game(None, view, play, prefs)
            return
        self._entries, self._melds = len(play.log), len(play.melds)
        if lines := missed(view):
            yield "Since your last move:"
            yield from map(sentence, lines)
        yield from describe.table(view, play) if play.in_play else describe.results(view, play)
        if play.in_play and view.you is not None:
            yield describe.hand(view, play.hand, prefs)

    def _game(self, was: View | None, view: TableView, play: View, prefs: Prefs) -> Iterator[str]:
        if was and was.deal != play.deal:
            first = was.deal if was.in_play else was.deal + 1
            for number in range(first, play.deal):
                yield describe.sheet_row(view, number, play.sheet[number - 1])
            was = None
        if was is None:
            self._entries = self._melds = 0
            yield f"Deal {play.deal}."
            if view.you is not None:
                yield from [describe.TYPING_CARDS] * (play.deal == 1)
                yield describe.goal(play.seats[view.you].contract)
        moved = was is None or len(was.log) != len(play.log)
        yield from self._moves(view, play)
        if not moved:
            return
        if not play.in_play:
            yield from describe.results(view, play)
        elif was and play.drawn and was.melds != play.melds:
            for index, meld in enumerate(play.melds):
                if was.melds[index : index + 1] != (meld,):
                    yield describe.meld(view, index, meld)
            yield describe.hand(view, play.hand, prefs)
        elif play.hand and (was is None or (play.your_turn and not play.drawn)):
            yield describe.hand(view, play.hand, prefs)

    def _moves(self, view: TableView, play: View) -> Iterator[str]:
        """Your own moves at once; anyone else's as one sentence, when their turn has ended."""
        log, start = play.log, self._entries
        end = len(log)
        while not play.your_turn and not isinstance(log[end - 1], Discarded | TurnedUp):
            end -= 1
        if end <= start:
            return
        drew = play.drawn if isinstance(log[-1], Drew) and log[-1].card is None else None
        told = replace(view, play=replace(play, log=log[: end - bool(drew)]))
        yield from map(sentence, turns(told, start))
        if drew:
            yield f"You drew {label(drew)}."
        new = range(self._melds, len(play.melds))
        self._entries = end
        if end == len(log):
            self._melds = len(play.melds)
            yield from _new_melds(view, play, new) if play.in_play else ()


def sentence(text: str) -> str:
    return text.removesuffix(".") + "."


def _new_melds(view: TableView, play: View, new: range) -> Iterator[str]:
    for owner in dict.fromkeys(play.melds[index].owner for index in new):
        numbers = [str(index + 1) for index in new if play.melds[index].owner == owner]
        melds = f"meld{'s' * (len(numbers) > 1)} {listed(numbers)}"
        if any(meld.owner == owner for meld in play.melds[: new.start]):
            yield from [f"{who(view, owner)} started {melds}."] * (owner != view.you)
        else:
            yield "You are down!" if owner == view.you else f"{who(view, owner)} is down: {melds}."


def _seating(last: TableView, view: TableView) -> Iterator[str]:
    before = {chair.name: chair for chair in last.chairs if chair.name}
    if last.names != view.names:
        yield describe.company(view)
    for seat, chair in enumerate(view.chairs):
        if chair.name in before:
            yield from _presence(before[chair.name], chair, yours=seat == view.you)
    if view.host == view.you is not None and last.host != last.you and not view.play:
        yield "You run this table now."
    if view.spectators > last.spectators:
        yield f"Someone has come to watch: {view.spectators} watching."


def _presence(was: Chair, chair: Chair, *, yours: bool) -> Iterator[str]:
    name = "You" if yours else chair.name
    if chair.away != was.away:
        state = {None: "back", "stepped away": "away"}.get(chair.away, chair.away)
        yield f"{name} {'are' if yours else 'is'} {state}."
    if chair.stand_in and not was.stand_in:
        yield f"A bot is standing in for {'you' if yours else name}."
    if chair.has_cut and not was.has_cut:
        yield f"{name} cut the deck."


def _house(last: TableView, view: TableView) -> Iterator[str]:
    before = [*in_words(last.rules).values(), *describe.settings(last)]
    now = [*in_words(view.rules).values(), *describe.settings(view)]
    yield from (f"Changed: {line}" for line in now if line not in before)
    question = view.question
    if question and not last.question and view.you not in question.awaiting:
        yield f"{question_text(view, question)} The table is deciding."
    if view.adjourned != last.adjourned:
        yield "The game is adjourned, and saved." if view.adjourned else "The game goes on."
    if last.play and view.play and view.play.last_deal and not last.play.last_deal:
        yield "The table has agreed to finish after this deal."
    if view.rematch and not last.rematch:
        yield "A rematch has been opened."
