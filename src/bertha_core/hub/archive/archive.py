"""What a player can ask about games that have been played, and who may see what."""

from msgspec.structs import replace

from bertha_core.bots.review import sentences
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.archive.reviewer import Reviewer, finished_record
from bertha_core.hub.archive.standings import Standings
from bertha_core.hub.coaching import coached
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.online import Visit
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.players.visitor import Visitor
from bertha_core.hub.tables.directory import Directory
from bertha_core.hub.tables.views import table_view
from bertha_core.hub.tasks import Tasks
from bertha_core.hub.worker import Worker
from bertha_core.protocol import codes, replies
from bertha_core.protocol import requests as ask
from bertha_core.store import finished
from bertha_core.store.games import Damage, Stored
from bertha_core.store.journal import Journal
from bertha_core.store.record import write_record
from bertha_core.store.saved import Player


class Archive:
    """Answers requests for histories, standings, records and reviews."""

    def __init__(
        self,
        journal: Journal,
        roster: Roster,
        auth: Auth,
        directory: Directory,
        worker: Worker,
        tasks: Tasks,
    ) -> None:
        self._journal, self._roster, self._auth = journal, roster, auth
        self._directory, self._worker = directory, worker
        self._standings = Standings()
        self.reviewer = Reviewer(journal, worker, tasks, self._standings)

    async def answer(
        self, visit: Visit, player: Player, request: ask.ArchiveRequest
    ) -> replies.Reply:
        browse, standings = self._journal.browse, self._standings
        match request:
            case ask.History():
                self.reviewer.start()
                return replies.HistoryReply(await browse(standings.career, player.id, self._name))
            case ask.Standings():
                self.reviewer.start()
                return replies.StandingsReply(await browse(standings.table, self._name))
            case ask.Export(game):
                return replies.ExportReply(await self.record_text(visit.visitor, player, game))
            case ask.GetReview():
                view = table_view(self._directory.here(visit), player.id)
                # At a slow table the next deal has begun by the time a player sees the last.
                ended = replace(view, play=view.last_result or view.play)
                play = coached(ended, in_play=False)
                deal = await self.reviewer.deal(view.game, play, view.names)
                return replies.ReviewReply(sentences(deal), deal)
            case ask.Analyse(typed):
                game = await self._allowed(visit.visitor, player, typed)
                return replies.AnalyseReply(await self.reviewer.game(game, visit.inbox))

    async def record_text(self, visitor: Visitor, player: Player | None, typed: str) -> str:
        journal, game = self._journal, await self._allowed(visitor, player, typed)
        try:
            rows = await journal.browse(finished.rows_of, game)
            stood_in = await journal.browse(finished.stand_in_steps, game)
            return await self._worker.run_long(_record_text, rows, stood_in)
        except Damage as damage:
            journal.report_damage(game, damage)
            raise _no_such_game() from None

    async def _allowed(self, visitor: Visitor, player: Player | None, typed: str) -> str:
        """The id of a game that is over, and that this player may look into."""
        self._auth.check_guess(visitor, "game id")
        state = await self._journal.browse(finished.state_of, codes.tidy(typed))
        if not state or (state.private and not (player and player.id in state.sat)):
            self._auth.wrong_guess(visitor, "game id")
            raise _no_such_game()
        self._auth.check_guess(visitor, "game id")  # Again, for guesses made all at once.
        return state.game

    def _name(self, player: str) -> str | None:
        return found.name if (found := self._roster.get(player)) else None


def _no_such_game() -> Refusal:
    """The one refusal for every case, so that it tells nothing about a private game."""
    return Refusal(
        "no_such_game",
        "There is no finished game with that id. A game has a record once it is over, "
        "and a private table's is only for its players.",
    )


def _record_text(rows: Stored, stood_in: frozenset[int]) -> str:
    return write_record(replace(finished_record(rows), stood_in=stood_in))
