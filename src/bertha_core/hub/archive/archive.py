"""What a player can ask about games that have been played, and who may see what."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from bertha_core.bots.review import sentences
from bertha_core.engine.refusal import Refusal
from bertha_core.hub.archive import jobs
from bertha_core.hub.archive.reviewer import Reviewer
from bertha_core.hub.archive.standings import Standings
from bertha_core.hub.coaching import coached
from bertha_core.hub.players.auth import Visitor
from bertha_core.hub.process_pool import ProcessPool
from bertha_core.hub.tables.views import table_view
from bertha_core.protocol import codes, replies
from bertha_core.protocol import requests as ask
from bertha_core.store import finished
from bertha_core.store.loading import Damage
from bertha_core.store.saved import Player

if TYPE_CHECKING:
    from bertha_core.hub.hub import Hub
    from bertha_core.hub.session import Session


class Archive:
    def __init__(self, hub: "Hub", pool: ProcessPool) -> None:
        self._hub, self._pool = hub, pool
        self._standings = Standings(lambda: hub.directory.games_ended)
        self.reviewer = Reviewer(hub.journal, pool, hub.tasks, self._standings)

    async def answer(
        self, session: "Session", player: Player, request: ask.ArchiveRequest
    ) -> replies.Reply:
        browse, standings = self._hub.journal.browse, self._standings
        match request:
            case ask.History():
                self.reviewer.start()
                return replies.HistoryReply(await browse(standings.career, player.id, self._name))
            case ask.Standings():
                self.reviewer.start()
                return replies.StandingsReply(await browse(standings.table, self._name))
            case ask.Export(game):
                return replies.ExportReply(await self.record_text(session.visitor, player, game))
            case ask.GetReview():
                view = table_view(session.here(), player.id)
                # At a slow table the next deal has begun by the time a player sees the last.
                ended = replace(view, play=view.last_result or view.play)
                play = coached(ended, in_play=False)
                deal = await self.reviewer.deal(view.game, play, view.names)
                return replies.ReviewReply(sentences(deal), deal)
            case ask.Analyse(typed):
                game = await self._allowed(session.visitor, player, typed)
                return replies.AnalyseReply(await self.reviewer.game(game, session.inbox))

    async def record_text(self, visitor: Visitor, player: Player | None, typed: str) -> str:
        journal, game = self._hub.journal, await self._allowed(visitor, player, typed)
        try:
            rows = await journal.browse(finished.rows_of, game)
            return await self._pool.run_long(jobs.record_text, rows)
        except Damage as damage:
            journal.report_damage(game, damage)
            raise _no_such_game() from None

    async def _allowed(self, visitor: Visitor, player: Player | None, typed: str) -> str:
        """The id of a game that is over, and that this player may look into."""
        self._hub.auth.check_guess(visitor, "game id")
        state = await self._hub.journal.browse(finished.state_of, codes.tidy(typed))
        if not state or (state.private and not (player and player.id in state.sat)):
            self._hub.auth.wrong_guess(visitor, "game id")
            raise _no_such_game()
        self._hub.auth.check_guess(visitor, "game id")  # Again, for guesses made all at once.
        return state.game

    def _name(self, player: str) -> str | None:
        return found.name if (found := self._hub.roster.get(player)) else None


def _no_such_game() -> Refusal:
    """One answer for every case, so that it tells nothing about a private game."""
    return Refusal(
        "no_such_game",
        "There is no finished game with that id. A game has a record once it is over, "
        "and a private table's is only for its players.",
    )
