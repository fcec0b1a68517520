"""A player's own affairs: settings, name, the way back in, and inviting others."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from bertha_core.client.action import Action
from bertha_core.client.devices import way_back
from bertha_core.client.notices import notices
from bertha_core.client.options import PLAYER_OPTIONS, UNUSED_PREFS
from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Copy,
    Done,
    Field,
    Form,
    Outcome,
    Part,
    Qr,
    Show,
    Text,
)
from bertha_core.protocol import requests as ask

if TYPE_CHECKING:
    from bertha_core.client.client import Client


def account_actions(client: "Client") -> Iterator[Action]:
    if client.view and client.address:
        yield Action("invite", "Invitation to this table", flow=_invite)
    if client.view:
        text = "Unmute the chat" if client.prefs.muted else "Mute the chat"
        yield Action("mute", text, "you", flow=_switch_mute)
    yield Action("settings", "Settings", "you", flow=settings, about="Colours, the bell, and more.")
    if client.address:
        about = "Your code, and your devices."
        yield Action("way_back", "Your way back in", "you", flow=way_back, about=about)


async def settings(client: "Client") -> Form:
    async def change(key: str, value: Any) -> Form:
        await client.prefer(**{key: value})
        return await settings(client)

    fields = tuple(
        Field(option, getattr(client.prefs, key))
        for key, option in PLAYER_OPTIONS.items()
        if key not in UNUSED_PREFS[client.front_end]
    )
    rename = Choice("Change your name", lambda: _rename(client), f"You are {client.name}.")
    choices = [rename]
    if client.address:
        choices.append(Choice("Notices", lambda: notices(client), "Be told when it is your turn."))
    return Form("Settings", fields, change, choices=tuple(choices))


async def _rename(client: "Client") -> Outcome:
    async def rename(name: str) -> Outcome:
        return Done(f"You are now {(await client.request(ask.Rename(name))).name}.")

    return Ask("Your name", "What should the others call you?", rename, purpose="name")


async def _switch_mute(client: "Client") -> Outcome:
    await client.prefer(muted=not client.prefs.muted)
    return Done("The chat is muted." if client.prefs.muted else "You see the chat again.")


async def _invite(client: "Client") -> Outcome:
    assert client.address
    address, table = client.address, client.table.table
    if address.url is None:
        return Show("Invitation", (Copy("\n".join(address.invitation(table))),))
    invite = await client.request(ask.GetInviteCode())
    link = address.link(table, invite.code)
    assert link
    parts: list[Part] = [Copy("\n".join(address.invitation(table, invite.code))), Qr(link)]
    if invite.code:
        parts.append(Text("The link lets one new browser in, within a day. Get one for each."))
    elif invite.needed:
        parts.append(Text("A new browser needs a link from a listed device, or from the host."))
    return Show("Invitation", tuple(parts))
