"""What happened to a player's games while they were away, and the messages that tell them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from uuid import uuid4

from msgspec.structs import replace

from bertha_core.engine.game import Game
from bertha_core.engine.phrasing import counted, listed, span
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.players.devices import devices_of
from bertha_core.hub.players.online import Online, Visit
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.tasks import Tasks
from bertha_core.protocol.events import Message
from bertha_core.store import players
from bertha_core.store.journal import Journal
from bertha_core.store.players import Missed, MissedKind, Setting
from bertha_core.store.saved import Player, TableState

_SETTINGS: tuple[Setting, ...] = ("slow", "clock", "pace", "coach")


class MissedMessages:
    """Tells each player, once, what they missed. It stays stored until a front end takes it."""

    def __init__(self, journal: Journal, roster: Roster, online: Online, tasks: Tasks) -> None:
        self._journal, self._roster, self._online, self._tasks = journal, roster, online, tasks
        # Told, and not yet removed from the disk.
        self._told: set[int] = set()

    async def fetch(self, player: str) -> None:
        """Offer what the player missed to each of their connections. The first to take it wins."""
        with suppress(Refusal):  # It is still stored, for their next visit.
            stored = await self._journal.run(players.missed_by, player)
            untold = {number: each for number, each in stored.items() if number not in self._told}
            for visit in self._online.visits_of(player):
                visit.inbox.offer(
                    {number: each for number, each in untold.items() if self._is_for(visit, each)}
                )

    def _is_for(self, visit: Visit, missed: Missed) -> bool:
        devices, device = self._devices(missed.player) & {*missed.devices}, visit.visitor.device
        return not devices or (device is not None and device.id in devices)

    def _devices(self, player: str) -> set[str]:
        known = self._roster.get(player)
        return {device.id for device in devices_of(known)} if known else set()

    async def tell(self, player: str, kind: MissedKind, by: Player | None) -> None:
        """Store, and tell as soon as may be, what an organiser or the host did to an account."""
        # Each has a topic of its own, so that a later one does not replace it.
        missed = Missed(player, kind, uuid4().hex, "", people=(by.id,) if by else ())
        # Whoever comes in through it must not be the one who is told.
        missed = replace(missed, devices=tuple(sorted(self._devices(player))))
        await self._journal.run(players.add_missed, [missed])
        self.fetch_soon([player])

    async def tell_of_failed_notice(self, player: str) -> None:
        await self._journal.run(players.add_missed, [Missed(player, "notice_failed", "", "")])
        self.fetch_soon([player])

    def fetch_soon(self, players: Iterable[str]) -> None:
        for player in set(players):
            if self._online.visits_of(player):
                self._tasks.start(self.fetch(player))

    def take(self, visit: Visit) -> list[Message]:
        if not (untold := visit.inbox.missed) or not visit.player_id:
            return []
        for each in (visit, *self._online.visits_of(visit.player_id)):
            each.inbox.offer(
                {n: other for n, other in each.inbox.missed.items() if n not in untold}
            )
        self._told.update(untold)
        self._tasks.start(self.remove_told())
        return _messages(untold.values(), self._roster)

    async def remove_told(self) -> None:
        if told := frozenset(self._told):
            with suppress(Refusal):
                await self._journal.run(players.remove_missed, told)
                self._told -= told


def missed_at(state: TableState, player: str, kind: MissedKind) -> Missed:
    """Something that the player missed at this table."""
    return Missed(player, kind, state.game, state.code)


def changed_settings(was: TableState, state: TableState, by: str | None) -> Iterator[Missed]:
    """Each setting that changed, with no player filled in. `by` is None after a vote."""
    for setting in _SETTINGS:
        if (value := getattr(state, setting)) != getattr(was, setting):
            yield replace(
                missed_at(state, "", setting), people=(by,) if by else (), value=float(value)
            )


def missed_results(state: TableState, was: Game | None, game: Game) -> Iterator[Missed]:
    """For everyone with a seat: the end of the game or, at a slow table, of a deal."""
    deal_ended = was is not None and len(game.sheet) > len(was.sheet)
    for index, seat in state.humans.items():
        if game.winners:
            ended = missed_at(state, seat.person, "ended")
            yield _naming(replace(ended, value=game.sheet[-1][index].score), state, game.winners)
        elif deal_ended and state.slow:
            row, ended = game.sheet[-1], missed_at(state, seat.person, "deal_ended")
            ended = replace(ended, deal=len(game.sheet), value=row[index].points)
            yield _naming(ended, state, [n for n, tally in enumerate(row) if tally.out])


def _naming(missed: Missed, state: TableState, indexes: Iterable[int]) -> Missed:
    seats = [seat for index in indexes if (seat := state.seats[index])]
    return replace(
        missed,
        people=tuple(seat.player for seat in seats if seat.player),
        bots=tuple(seat.name for seat in seats if seat.bot),
    )


def _messages(missed: Iterable[Missed], roster: Roster) -> list[Message]:
    """A message for each, but only one for all the deals of a game in which a bot stood in."""
    missed = list(missed)
    stood_in: defaultdict[str, list[int]] = defaultdict(list)
    for each in missed:
        if each.kind == "stood_in":
            stood_in[each.game].append(each.deal)
    told = []
    for each in missed:
        if each.kind != "stood_in":
            told.append(message_for(each, roster))
        elif deals := stood_in.pop(each.game, None):
            told.append(Message("stood_in", _stood_in(each.table, deals), each.table))
    return told


def message_for(missed: Missed, roster: Roster) -> Message:
    """The message that tells it. Its code never means "you are no longer at your table"."""
    names = [_name(who, missed.player, roster) for who in missed.people] + list(missed.bots)
    if missed.kind in _SETTINGS:
        change = _change(missed, listed(names) or "The players")
        if not missed.player:  # For those who are at the table.
            return Message("changed", change)
        return Message("changed", f"Table {missed.table}: {change}", missed.table)
    codes = {"removed": "seat_lost", "left_out": "seat_lost", "closed": "game_closed"}
    return Message(
        codes.get(missed.kind, missed.kind), _sentence(missed, listed(names)), missed.table or None
    )


def _name(who: str, reader: str, roster: Roster) -> str:
    return "You" if who == reader else roster.name_of(who)


def _stood_in(table: str, deals: list[int]) -> str:
    numbers = listed([str(deal) for deal in sorted(deals)])
    noun = "deal" if len(deals) == 1 else "deals"
    return f"A bot played for you in {noun} {numbers} at table {table}."


def _change(missed: Missed, who: str) -> str:
    match missed.kind, bool(missed.value):
        case "clock", True:
            return f"{who} set the turn clock to {span(missed.value)}."
        case "clock", False:
            return f"{who} turned the turn clock off."
        case "pace", True:
            return f"{who} set the bots to take {span(missed.value)} a turn."
        case "pace", False:
            return f"{who} set the bots to play at once."
        case "coach", True:
            return f"{who} turned the coach on."
        case "coach", False:
            return f"{who} turned the coach off."
        case "slow", True:
            return f"{who} chose to play this game over days."
        case _:
            return f"{who} chose to play this game in one sitting."


def _sentence(missed: Missed, who: str) -> str:
    table = f"table {missed.table}"
    points = counted(int(missed.value), "point")
    if missed.kind == "deal_ended":
        ending = f"{who or 'Nobody'} went out. You took {points}."
        return f"Deal {missed.deal} at {table} has ended. {ending}"
    return {
        "ended": f"Your game at {table} has ended. {who} won. You finished on {points}.",
        "link_seen": f"{who or 'The host'} looked up your own link, which lets anyone play as you.",
        "link_replaced": f"{who or 'The host'} replaced your own link, and has the new one.",
        "device_added": f"{who} let a new device in as you. It is listed under Your own link.",
        "notice_failed": "A notice could not be sent to you. Look under Settings, then Notices.",
        "seated": f"The players at {table} agreed to give you a seat.",
        "seat_held": f"{who} asked for a rematch, and kept a seat for you at {table}.",
        "left_out": f"The rematch at {table} went on without you.",
        "removed": f"You were removed from {table} before its game started.",
        "closed": f"The server's host closed {table}.",
        "expired": f"The game at {table} never started, so the table was cleared away.",
        "damaged": f"Your game at {table} was damaged, and has been set aside. Tell the host.",
    }[missed.kind]
