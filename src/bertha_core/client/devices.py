"""The way back in: the personal code, linking another device, and removing one."""

from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from bertha_core.client.outcomes import (
    Choice,
    Choose,
    Confirm,
    Copy,
    Done,
    Outcome,
    Part,
    Qr,
    Show,
    Text,
)
from bertha_core.protocol import requests as ask
from bertha_core.protocol.replies import WayBackReply
from bertha_core.protocol.views import DeviceView

if TYPE_CHECKING:
    from bertha_core.client.client import Client

_FOR_GOOD = (
    "This command is yours for good. From any computer or phone, it brings you back to "
    "your name and your seat. Keep it to yourself: it shows your cards."
)
_FOR_GOOD_IN_A_BROWSER = (
    "This browser remembers you. On another, or if this one forgets, type this personal code "
    "when you are asked your name. Keep it to yourself: it shows your cards."
)
_BY_LINK = (
    "This server lets in only the family's listed keys. Your way back from a new computer or "
    "phone is a fresh link: get one here, on a device whose key is listed, or ask the host."
)


def command(client: "Client", code: str) -> str:
    """What to type in a terminal to come in with this code, to text mode if that is in use."""
    if not (address := client.address):
        return code
    if client.front_end != "text":
        return address.command(code)
    return address.command(f"text {code}") if address.relayed else f"{address.command(code)} text"


def line_to_keep(client: "Client", way: WayBackReply) -> str | None:
    """What a player should write down. There is nothing where only a fresh link will do."""
    if way.keys_only:
        return None
    return way.token if client.front_end == "page" else command(client, way.token)


async def way_back(client: "Client") -> Outcome:
    way = await client.request(ask.GetWayBack())
    parts: list[Part]
    if way.keys_only:
        parts = [Text(_BY_LINK)]
    elif client.front_end == "page":
        parts = [Text(_FOR_GOOD_IN_A_BROWSER), Copy(way.token)]
        parts += [Text("In a terminal, type:"), Copy(command(client, way.token))]
    else:
        parts = [Text(_FOR_GOOD), Copy(command(client, way.token))]
        if client.address and client.address.url:
            parts.append(Text(f"In a browser, give {way.token} as your name.", "quiet"))
    if way.needs_phrase:
        parts.append(Text("A new device is asked for the join phrase too.", "quiet"))
    choices = [
        Choice("Link a device", partial(link_device, client), "Make another device yours too."),
        Choice("Your devices", partial(_devices, client), "See them, or remove one."),
    ]
    if way.new_key:
        choices.append(Choice("Remember this device", partial(remember_key, client)))
    return Show("Your way back in", tuple(parts), tuple(choices))


async def remember_key(client: "Client") -> Outcome:
    await client.request(ask.RememberKey())
    return Done("This device is remembered, and needs no code.")


async def link_device(client: "Client") -> Outcome:
    reply = await client.request(ask.GetLinkCode())
    parts: list[Part] = [Text("Use this on the other device within ten minutes. It works once.")]
    if reply.admits and client.address and (link := client.address.link(code=reply.code)):
        parts += [Text("On a phone, scan this or open the link:"), Qr(link), Copy(link)]
    parts += [Text("In a terminal with an SSH key, type:"), Copy(command(client, reply.code))]
    if not reply.admits:
        listed_only = (
            "That key must be on the family's list. "
            "For any other device, get a link from a listed one or from the host."
        )
        parts.append(Text(listed_only))
    return Show("Link a device", tuple(parts))


async def _devices(client: "Client") -> Outcome:
    devices = (await client.request(ask.GetDevices())).devices
    if not devices:
        return Done("No device is remembered for you. You come in by your personal code.")
    choices = tuple(
        Choice(_label(device), partial(_ask_to_remove, client, device), device.device)
        for device in devices
    )
    return Choose("These devices play as you. Choose one only to remove it.", choices)


async def _ask_to_remove(client: "Client", device: DeviceView) -> Outcome:
    async def remove() -> Outcome:
        await client.request(ask.RemoveDevice(device.device))
        return Done("It is removed. If it has your personal code, ask the host for a new one.")

    way = await client.request(ask.GetWayBack())
    if device.current and way.keys_only:
        after = "You will be disconnected, and will need a fresh link to come back."
    elif device.current:
        after = f"You will be disconnected, so first write down your personal code, {way.token}."
    elif way.keys_only:
        after = "It is disconnected, and so is any device that it let in."
    else:
        after = "It is disconnected."
    return Confirm(f"{_label(device)}. Remove it? {after}", remove)


def _label(device: DeviceView) -> str:
    kind = "Browser" if device.kind == "browser" else f"SSH key {device.device[:15]}"
    if device.current:
        return f"{kind}, this device"
    if device.used is None:
        return kind
    return f"{kind}, last used {datetime.fromtimestamp(device.used):%d %b %Y %H:%M}"
