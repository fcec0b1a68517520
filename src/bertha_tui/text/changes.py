"""Only what differs from one view to the next, so that a listener hears nothing twice."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from bertha_core.client.flows.review import Playback
from bertha_core.client.local_table import LocalTable
from bertha_core.client.narration import latest_turns, turns, who
from bertha_core.client.situation import held_for
from bertha_core.client.state import ClientState
from bertha_core.engine.arranging import sorted_hand
from bertha_core.engine.cards import label, labels
from bertha_core.engine.log import Discarded, Drew, TurnedUp
from bertha_core.engine.phrasing import counted, listed
from bertha_core.engine.rules import in_words
from bertha_core.engine.view import View
from bertha_core.protocol.views import Chair, TableView
from bertha_tui.text import describe
from bertha_tui.text.describe import sentence
from bertha_tui.text.hand_reader import HandReader

# The hub tells of a change to these in a notice, which also says who made it.
_ANNOUNCED = ("slow", "clock", "pace", "coach")


class Changes:
    """Remembers the last view that was told, and puts what is new in the next into sentences."""

    def __init__(self, state: ClientState, hand: HandReader) -> None:
        self._state, self._hand = state, hand
        self._last: TableView | None = None
        # How many of this deal's log entries, and of its melds, have been told.
        self._entries = self._melds = 0

    def tell(self, view: TableView | None) -> list[str]:
        last, self._last = self._last, view
        if view is None or view == last:
            return []
        if view.pad:  # Whoever is here has been told of each change.
            told = view.pad.changes if last and last.game == view.game else ()
            return [line for line in describe.pad(view, view.pad) if line not in told]
        local = self._state.local
        if isinstance(local, Playback) and view.play:
            was = last.play if last and last.game == view.game else None
            return list(_replayed(local, was, view.play))
        if last is None or (last.game, last.you is None) != (view.game, view.you is None):
            return list(self._arrival(view))
        lines = [*_changed_seating(last, view), *_changed_settings(last, view)]
        if view.play:
            lines += self._game(last.play, view, view.play)
        if view.play and view.play == last.play and view.tray != last.tray:
            lines += self._hand.tray(view, view.play) or ["Your tray is empty."]
        return lines

    def _arrival(self, view: TableView) -> Iterator[str]:
        if local := self._state.local:
            yield f"{local.title}. Type close to end it."
        else:
            yield f"You are {'watching' if view.you is None else 'at'} table {view.table}."
            if self._state.missed:
                yield "Since your last move:"
                yield from map(sentence, self._state.missed)
        if not (play := view.play):
            yield describe.seating(view)
            yield from describe.house_rules(view)
            yield " ".join(describe.table_settings(view))
            return
        if play.deal == 1 and len(play.log) == 1:
            yield describe.seating(view)
            yield from self._game(None, view, play)
            return
        self._entries, self._melds = len(play.log), len(play.melds)
        yield from describe.table(view, play) if play.in_play else describe.results(view)
        if play.in_play and view.you is not None:
            yield from self._hand.whole(view, play)

    def _game(self, was: View | None, view: TableView, play: View) -> Iterator[str]:
        if was and was.deal != play.deal:
            first = was.deal if was.in_play else was.deal + 1
            for number in range(first, play.deal):
                if view.last_result and view.last_result.deal == number == was.deal:
                    ended = replace(view, play=view.last_result)
                    yield from map(sentence, turns(ended, self._entries))
                    yield from describe.results(ended)
                else:
                    yield describe.sheet_row(view, number, play.sheet[number - 1])
            was = None
        if was is None:
            self._entries = self._melds = 0
            yield f"Deal {play.deal}."
            if view.you is not None and play.deal == 1:
                yield describe.TYPING_CARDS
            if view.you is not None:
                yield describe.goal(play.position.goal)
        yield from self._moves(view, play)
        if was and len(was.log) == len(play.log):
            return
        if not play.in_play:
            yield from describe.results(view)
        elif view.you is not None:
            yield from self._own_cards(was, view, play) if was else self._hand.whole(view, play)

    def _moves(self, view: TableView, play: View) -> Iterator[str]:
        """Your own moves at once; anyone else's as one sentence, when their turn has ended."""
        log, start = play.log, self._entries
        end = len(log)
        while not play.your_turn and not isinstance(log[end - 1], Discarded | TurnedUp):
            end -= 1
        if end <= start:
            return
        drew = play.drawn if isinstance(log[-1], Drew) and log[-1].card is None else None
        told = log[: end - 1] if drew else log[:end]
        yield from map(sentence, turns(replace(view, play=replace(play, log=told)), start))
        if drew:
            yield f"You drew {label(drew)}."
        new = range(self._melds, len(play.melds))
        self._entries = end
        if end == len(log):
            self._melds = len(play.melds)
            if play.in_play:
                yield from _new_melds(view, play, new)

    def _own_cards(self, was: View, view: TableView, play: View) -> Iterator[str]:
        gained = tuple((Counter(play.hand) - Counter(was.hand)).elements())
        if play.drawn and gained == (play.drawn,):
            yield self._hand.neighbours_of(play.drawn, play.hand)
        elif gained:  # As when a bot has played for you.
            yield f"New among your cards: {labels(gained)}."
        if play.drawn and was.drawn and was.melds != play.melds:
            yield from _changed_melds(view, was, play)
            yield f"You have {counted(len(play.hand), 'card')} left."


def _replayed(replay: LocalTable, was: View | None, play: View) -> Iterator[str]:
    """Tell one position of a replay. It can jump either way, so each is told by itself."""
    view = replay.view
    if was is None or was.deal != play.deal:
        yield f"{replay.title}, {replay.progress}."
        if replay.chart:
            yield f"{sentence(replay.chart.title)} {replay.chart.words}"
    yield from map(sentence, latest_turns(view, 1))
    if not play.in_play:
        yield from describe.results(view)
        return
    yield from _changed_melds(view, was, play)
    if replay.hands:
        yield f"{view.names[play.turn]} holds {labels(replay.hands[play.turn])}."
    elif play.hand:
        yield f"You hold {labels(sorted_hand(play.hand, 'suit'))}."


def _changed_melds(view: TableView, was: View | None, play: View) -> Iterator[str]:
    for index, meld in enumerate(play.melds):
        if was is None or was.melds[index : index + 1] != (meld,):
            yield describe.meld(view, index, meld)


def _new_melds(view: TableView, play: View, new: range) -> Iterator[str]:
    for owner in dict.fromkeys(play.melds[index].owner for index in new):
        numbers = [str(index + 1) for index in new if play.melds[index].owner == owner]
        melds = f"melds {listed(numbers)}" if len(numbers) > 1 else f"meld {numbers[0]}"
        was_down = any(meld.owner == owner for meld in play.melds[: new.start])
        if not was_down:
            yield "You are down!" if owner == view.you else f"{who(view, owner)} is down: {melds}."
        elif owner != view.you:
            yield f"{who(view, owner)} started {melds}."


def _changed_seating(last: TableView, view: TableView) -> Iterator[str]:
    before = {chair.name: chair for chair in last.chairs if chair.name}
    if (last.names, held_for(last)) != (view.names, held_for(view)):
        yield describe.seating(view)
    for seat, chair in enumerate(view.chairs):
        if chair.name in before:
            yield from _presence(before[chair.name], view, seat)
    if view.host == view.you is not None and last.host != last.you and not view.play:
        yield "You run this table now."
    if view.spectators > last.spectators:
        yield f"Someone has come to watch: {view.spectators} watching."


def _presence(was: Chair, view: TableView, seat: int) -> Iterator[str]:
    chair, yours = view.chairs[seat], seat == view.you
    # A phone locks every minute, which is no news until the table waits for it.
    is_a_lock = "disconnected" in (was.away, chair.away) and view.play and view.play.turn != seat
    if view.slow and chair.connected != was.connected:  # Over days, coming and going is no mishap.
        yield f"{chair.name} is here." if chair.connected else f"{chair.name} has gone."
    elif chair.away != was.away and not is_a_lock:
        state = {None: "back", "stepped away": "away"}.get(chair.away, chair.away)
        yield f"You are {state}." if yours else f"{chair.name} is {state}."
    if not yours and chair.stand_in and not was.stand_in:
        yield f"A bot is standing in for {chair.name}."
    if not yours and chair.has_cut and not was.has_cut:
        yield f"{chair.name} cut the deck."


def _changed_settings(last: TableView, view: TableView) -> Iterator[str]:
    before = [*in_words(last.rules).values(), *describe.table_settings(last, but=_ANNOUNCED)]
    now = [*in_words(view.rules).values(), *describe.table_settings(view, but=_ANNOUNCED)]
    yield from (f"Changed: {line}" for line in now if line not in before)
    if last.adjourned and not view.adjourned:
        yield "The game goes on."
    if last.play and view.play and view.play.last_deal and not last.play.last_deal:
        yield "The table has agreed to finish after this deal."
