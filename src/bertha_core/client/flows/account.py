"""A player's own account: settings, name, personal code and devices; and inviting others."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from bertha_core.client.action import Action
from bertha_core.client.flows.notices import notices
from bertha_core.client.narration import CHAT_MUTED
from bertha_core.client.options import PLAYER_OPTIONS, UNUSED_PREFS
from bertha_core.client.outcomes import (
    Ask,
    Choice,
    Choose,
    Confirm,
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
from bertha_core.client.state import ClientState
from bertha_core.protocol import requests as ask
from bertha_core.protocol.views import DeviceView

_ABOUT_THE_COMMAND = (
    "This command is yours for good. From any computer or phone, it brings you back to "
    "your name and your seat. Keep it to yourself: it shows your cards."
)
ABOUT_THE_CODE_IN_A_BROWSER = (
    "This browser remembers you. On another, or if this one forgets, type this personal code "
    "when you are asked your name. Keep it to yourself: it shows your cards."
)
_ABOUT_LINKS = (
    "This server lets in only the family's listed keys. Your way back from a new computer or "
    "phone is a fresh link: get one here, on a device whose key is listed, or ask the host."
)


def account_actions(state: ClientState) -> Iterator[Action]:
    if state.view and state.address:
        yield Action("invite", "Invitation to this table", flow=_invite)
    if state.view:
        text = "Unmute the chat" if state.prefs.muted else "Mute the chat"
        yield Action("mute", text, "you", flow=_switch_mute)
    yield Action(
        "settings", "Settings", "you", flow=_settings, about="Colours, the bell, and more."
    )
    if state.address:
        about = "Your code, and your devices."
        yield Action("way_back", "Your way back in", "you", flow=way_back, about=about)


async def _settings(state: ClientState) -> Form:
    async def change(key: str, value: Any) -> Form:
        await state.prefer(**{key: value})
        return await _settings(state)

    fields = tuple(
        Field(option, getattr(state.prefs, key))
        for key, option in PLAYER_OPTIONS.items()
        if key not in UNUSED_PREFS[state.front_end]
    )
    choices = [Choice("Change your name", lambda: _ask_name(state), f"You are {state.name}.")]
    if state.address:
        choices.append(Choice("Notices", lambda: notices(state), "Be told when it is your turn."))
    return Form("Settings", fields, change, choices=tuple(choices))


async def _ask_name(state: ClientState) -> Outcome:
    question = "What should the others call you?"
    return Ask("Your name", question, partial(rename, state), purpose="name")


async def rename(state: ClientState, name: str) -> Done:
    return Done(f"You are now {(await state.request(ask.Rename(name))).name}.")


async def _switch_mute(state: ClientState) -> Outcome:
    await state.prefer(muted=not state.prefs.muted)
    return Done(CHAT_MUTED if state.prefs.muted else "You see the chat again.")


async def _invite(state: ClientState) -> Outcome:
    assert state.address
    address, table = state.address, state.table.table
    if address.url is None:
        return Show("Invitation", (Copy("\n".join(address.invitation(table))),))
    invite = await state.request(ask.GetInviteCode())
    link = address.link(table, invite.code)
    assert link
    parts: list[Part] = [Copy("\n".join(address.invitation(table, invite.code))), Qr(link)]
    if invite.code:
        parts.append(Text("The link lets one new browser in, within a day. Get one for each."))
    elif invite.needed:
        parts.append(Text("A new browser needs a link from a listed device, or from the host."))
    return Show("Invitation", tuple(parts))


async def way_back(state: ClientState) -> Outcome:
    way = await state.request(ask.GetWayBack())
    parts: list[Part]
    if way.keys_only:
        parts = [Text(_ABOUT_LINKS)]
    elif state.front_end == "page":
        parts = [Text(ABOUT_THE_CODE_IN_A_BROWSER), Copy(way.token)]
        parts += [Text("In a terminal, type:"), Copy(state.login_command(way.token))]
    else:
        parts = [Text(_ABOUT_THE_COMMAND), Copy(state.login_command(way.token))]
        if state.address and state.address.url:
            parts.append(Text(f"In a browser, give {way.token} as your name.", "quiet"))
    if way.needs_phrase:
        parts.append(Text("A new device is asked for the join phrase too.", "quiet"))
    choices = [
        Choice("Link a device", partial(link_device, state), "Make another device yours too."),
        Choice("Your devices", partial(_list_devices, state), "See them, or remove one."),
    ]
    if way.new_key:
        choices.append(Choice("Remember this device", partial(remember_key, state)))
    return Show("Your way back in", tuple(parts), tuple(choices))


async def remember_key(state: ClientState) -> Outcome:
    await state.request(ask.RememberKey())
    return Done("This device is remembered, and needs no code.")


async def link_device(state: ClientState) -> Outcome:
    reply = await state.request(ask.GetLinkCode())
    parts: list[Part] = [Text("Use this on the other device within ten minutes. It works once.")]
    if reply.admits and state.address and (link := state.address.link(code=reply.code)):
        parts += [Text("On a phone, scan this or open the link:"), Qr(link), Copy(link)]
    parts += [Text("In a terminal with an SSH key, type:"), Copy(state.login_command(reply.code))]
    if not reply.admits:
        listed_only = (
            "That key must be on the family's list. "
            "For any other device, get a link from a listed one or from the host."
        )
        parts.append(Text(listed_only))
    return Show("Link a device", tuple(parts))


async def _list_devices(state: ClientState) -> Outcome:
    devices = (await state.request(ask.GetDevices())).devices
    if not devices:
        return Done("No device is remembered for you. You come in by your personal code.")
    choices = tuple(
        Choice(_device_label(device), partial(_ask_to_remove, state, device), device.device)
        for device in devices
    )
    return Choose("These devices play as you. Choose one only to remove it.", choices)


async def _ask_to_remove(state: ClientState, device: DeviceView) -> Outcome:
    async def remove() -> Outcome:
        await state.request(ask.RemoveDevice(device.device))
        return Done("It is removed. If it has your personal code, ask the host for a new one.")

    way = await state.request(ask.GetWayBack())
    if device.current and way.keys_only:
        after = "You will be disconnected, and will need a fresh link to come back."
    elif device.current:
        after = f"You will be disconnected, so first write down your personal code, {way.token}."
    elif way.keys_only:
        after = "It is disconnected, and so is any device that it let in."
    else:
        after = "It is disconnected."
    return Confirm(f"{_device_label(device)}. Remove it? {after}", remove)


def _device_label(device: DeviceView) -> str:
    kind = "Browser" if device.kind == "browser" else f"SSH key {device.device[:15]}"
    if device.current:
        return f"{kind}, this device"
    if device.used is None:
        return kind
    return f"{kind}, last used {datetime.fromtimestamp(device.used):%d %b %Y %H:%M}"
