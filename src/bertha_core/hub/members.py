"""Looking after players: inviting, renaming, a new link, and removing. For organisers and the host.

Where a method takes `by`, that is the player who asks, or None for the host.
"""

import logging
from dataclasses import dataclass

from msgspec.structs import asdict, replace

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.missed import MissedMessages
from bertha_core.hub.pads.pads import Pads
from bertha_core.hub.players.account import Accounts
from bertha_core.hub.players.auth import Auth
from bertha_core.hub.players.devices import HOST
from bertha_core.hub.players.online import Online, Visit
from bertha_core.hub.players.roster import Roster
from bertha_core.hub.tables import actions, rematch
from bertha_core.hub.tables.directory import Directory
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.events import Farewell
from bertha_core.protocol.sanitize import unaccented
from bertha_core.protocol.views import Member
from bertha_core.store import games
from bertha_core.store.journal import Journal
from bertha_core.store.saved import Player

log = logging.getLogger("bertha")


@dataclass
class Members:
    _journal: Journal
    _roster: Roster
    _auth: Auth
    _online: Online
    _missed: MissedMessages
    _accounts: Accounts
    _directory: Directory
    _pads: Pads

    async def answer(
        self, visit: Visit, player: Player, request: ask.MemberRequest
    ) -> replies.Reply:
        match request:
            case ask.Rename(name):
                return replies.RenameReply((await self.rename(player, name)).name)
            case ask.NewLink():
                return self._accounts.way_back(visit, await self.new_link(player, player, visit))
            case _ if not player.organiser:
                raise not_organiser()
            case ask.Invite(name, is_replacing):
                if is_replacing:
                    member = await self.new_link(self._roster.find(name), player, visit)
                else:
                    member = await self.invite(name, player)
                way = self._accounts.way_back(None, member)
                return replies.MemberLinkReply(**asdict(way), name=member.name)
            case ask.RemoveMember(name):
                if (member := self._roster.find(name)).organiser:
                    raise Refusal("is_organiser", "Only the host can remove an organiser.")
                await self.forget(member)
                return replies.Reply()
        everyone = sorted(self._roster, key=lambda each: unaccented(each.name))
        return replies.MembersReply(
            tuple(Member(each.name, each.organiser, each.last_seen) for each in everyone)
        )

    async def invite(self, name: str, by: Player | None) -> Player:
        """The player of this name, made if need be, with a link that lets them in."""
        try:
            player = self._roster.find(name)
        except Refusal as refusal:
            if refusal.code != "no_such_player":
                raise
            player = await self._roster.enrol(name, None, exact=True)
        else:
            if player.banned:
                raise Refusal("banned", f"The host has barred {player.name} from this server.")
            if not (by and by.id == player.id):
                await self._missed.tell(player.id, "link_seen", by)
        log.info("%r got the link of %r", by.name if by else "admin", player.name)
        return await self._admit(player, by)

    async def new_link(
        self, player: Player, by: Player | None, asker: Visit | None = None
    ) -> Player:
        """Replace the link and the code, and end all that they let in but the asker's own visit."""
        kept = asker if asker and asker.player_id == player.id else None
        if not kept:
            await self._missed.tell(player.id, "link_replaced", by)
        player = await self._roster.new_code(player.id, kept.visitor.device if kept else None)
        self._auth.links.withdraw(player=player.id)
        farewell = Farewell("new_code", "Your link has been replaced. Use the new one.")
        for visit in list(self._online.visits):
            if visit.vouched_for == player.id:
                visit.vouched_for = None
            is_by_own_key = visit.visitor.key in player.keys
            if visit.player_id == player.id and visit is not kept and not is_by_own_key:
                self._accounts.dismiss(visit, farewell)
        log.info("%r gave %r a new link", by.name if by else "admin", player.name)
        return player if kept else await self._admit(player, by)

    async def _admit(self, player: Player, by: Player | None) -> Player:
        """Let their link past the phrase or the key list, if nothing does yet."""
        if self._auth.sponsor_of(player):
            return player
        if self._auth.family.keys_only:
            sponsor = self._auth.sponsor_of(by) if by else HOST
            return await self._roster.update(player.id, sponsor=sponsor)
        return await self._roster.update(player.id, admitted=True)

    async def rename(self, player: Player, name: str) -> Player:
        """Rename a player, at unfinished tables too. Finished games keep the old name."""
        renamed = await self._roster.rename(player.id, name)
        for listed in await self._journal.tables_of(player.id):
            async with self._directory.locked(listed.code) as table:
                if table:
                    seats = tuple(
                        replace(seat, name=renamed.name)
                        if seat and player.id in (seat.player, seat.held_for)
                        else seat
                        for seat in table.state.seats
                    )
                    await table.commit(replace(table.state, seats=seats))
        await self._pads.rename(renamed)
        return renamed

    async def forget(self, player: Player) -> None:
        """Delete a player. Bots take their seats, and finished games lose the name."""
        # Barred first, so that they cannot sit down somewhere while this is under way.
        await self._roster.update(player.id, banned=True)
        for visit in self._online.visits_of(player.id):
            farewell = Farewell("forgotten", "You have been removed from this server.")
            self._accounts.dismiss(visit, farewell)
        for state in await self._journal.tables_of(player.id):
            await rematch.release(self._directory, player, state.code)
            async with self._directory.locked(state.code) as table:
                if table:
                    await actions.leave(table, player.id)
        await self._pads.forget(player.id)
        await self._journal.run(games.remove_chat_by, player.id)
        await self._roster.forget(player)
        for table in self._directory.loaded:
            table.forget(player.id)
        log.info("a player was deleted")


def not_organiser() -> Refusal:
    return Refusal("not_organiser", "Only an organiser can do that. The host names them.")
