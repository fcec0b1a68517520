"""What a player can ask about themselves."""

from typing import TYPE_CHECKING

from bertha_core.engine.refusal import Refusal
from bertha_core.protocol import replies
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import Profile
from bertha_core.store.saved import Player

if TYPE_CHECKING:
    from bertha_core.hub.session import Session


def profile(player: Player) -> Profile:
    return Profile(player.name, not player.keys, player.prefs, player.last_rules)


async def answer(session: "Session", player: Player, request: ask.PlayerRequest) -> replies.Reply:
    hub = session.hub
    match request:
        case ask.SetPrefs(changes):
            return replies.PrefsReply((await hub.roster.set_prefs(player.id, changes or {})).prefs)
        case ask.GetWayBack():
            return replies.WayBackReply(player.token)
        case ask.GetLinkCode():
            return replies.LinkCodeReply(hub.auth.link_code(player))
        case ask.Rename(name):
            if await hub.journal.open_tables(player.id):
                raise Refusal("seated", "Finish or leave your games before you change your name.")
            return replies.RenameReply((await hub.roster.rename(player.id, name)).name)
