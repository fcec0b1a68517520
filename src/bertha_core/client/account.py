"""A player's own affairs: settings, name, the way back in, and inviting others."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from bertha_core.client.action import Action
from bertha_core.client.options import PLAYER_OPTIONS, UNUSED_PREFS
from bertha_core.client.outcomes import Ask, Choice, Copy, Done, Field, Form, Outcome, Show, Text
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
        about = "To copy; or link a device."
        yield Action("way_back", "Your way back in", "you", flow=_way_back, about=about)


def command(client: "Client", code: str) -> str:
    """What to type to come in with this code, to the same kind of front end."""
    if not (address := client.address):
        return code
    if client.front_end != "text":
        return address.command(code)
    return address.command(f"text {code}") if address.relayed else f"{address.command(code)} text"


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
    return Form("Settings", fields, change, choices=(rename,))


async def _rename(client: "Client") -> Outcome:
    async def rename(name: str) -> Outcome:
        return Done(f"You are now {(await client.request(ask.Rename(name))).name}.")

    return Ask("Your name", "What should the others call you?", rename, purpose="name")


async def _switch_mute(client: "Client") -> Outcome:
    await client.prefer(muted=not client.prefs.muted)
    return Done("The chat is muted." if client.prefs.muted else "You see the chat again.")


async def _invite(client: "Client") -> Outcome:
    assert client.address
    lines = client.address.invitation(client.table.table)
    return Show("Invitation", (Copy("\n".join(lines)),))


async def _way_back(client: "Client") -> Outcome:
    async def link() -> Outcome:
        code = (await client.request(ask.GetLinkCode())).code
        once = "On the other device, type this within ten minutes. It works once:"
        return Show("Link a device", (Text(once), Copy(command(client, code))))

    token = (await client.request(ask.GetWayBack())).token
    parts = (
        Text(
            "This command is yours for good. From any computer or phone, it brings you back to "
            "your name and your seat. Keep it to yourself: it shows your cards."
        ),
        Copy(command(client, token)),
    )
    about = "If another device has an SSH key, make that key yours too."
    return Show("Your way back in", parts, (Choice("Link a device", link, about),))
