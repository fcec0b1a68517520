"""A player's own account: settings, name, own link and devices."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bertha_core.client.action import Action, sending
from bertha_core.client.flows.notices import notices
from bertha_core.client.narration import CHAT_MUTED, time_since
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
from bertha_core.protocol.replies import WayBackReply
from bertha_core.protocol.views import DeviceView

_ABOUT_THE_LINK = (
    "It brings you back to your name and your seat from any device, for good. Open it, and "
    "bookmark that page or put it on your home screen. Keep it to yourself: it shows your cards."
)
_ABOUT_THE_COMMAND = (
    "This command brings you back to your name and your seat from any computer, for good. "
    "Keep it to yourself: it shows your cards."
)


def account_actions(state: ClientState) -> Iterator[Action]:
    if state.view:
        text = "Unmute the chat" if state.prefs.muted else "Mute the chat"
        yield Action("mute", text, "you", flow=_switch_mute)
    yield Action(
        "settings", "Settings", "you", flow=_settings, about="Colours, the bell, and more."
    )
    if state.address:
        about = "It gets you back in from any device."
        yield Action("way_back", _way_back_title(state), "you", flow=way_back, about=about)
    if state.address and state.front_end == "page":
        about = "For a tablet that you share. You can switch back."
        flow = sending(ask.SignOut())
        yield Action("switch_player", "Switch player", "you", flow=flow, about=about)


def _way_back_title(state: ClientState) -> str:
    return "Your own link" if state.address and state.address.url else "Your own command"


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


def own_link_parts(state: ClientState, way: WayBackReply) -> list[Part]:
    """Someone's own link and command, each with its QR code."""
    parts: list[Part] = []
    if link := state.address.link(code=way.secret) if state.address else None:
        parts += [Copy(link, "the link"), Qr(link, "the link"), Text("Or in a terminal:")]
    command = state.login_command(way.code)
    return [*parts, Copy(command, "the command"), Qr(command, "the command")]


async def way_back(state: ClientState) -> Outcome:
    way = await state.request(ask.GetWayBack())
    has_page = state.address and state.address.url
    parts = [Text(_ABOUT_THE_LINK if has_page else _ABOUT_THE_COMMAND), *own_link_parts(state, way)]
    if way.needs_phrase:
        parts.append(Text("A new device is asked for the join phrase too.", "quiet"))
    choices = [
        Choice("Your devices", partial(_list_devices, state), "See them, or remove one."),
        Choice("Replace it", partial(_ask_to_replace, state), "If someone else has seen it."),
    ]
    if way.new_key:
        choices.append(Choice("Remember this device", partial(remember_key, state)))
    command = state.own_command
    return Show(
        _way_back_title(state),
        tuple(parts),
        tuple(choices),
        stands=lambda: state.own_command == command,
    )


async def _ask_to_replace(state: ClientState) -> Outcome:
    async def replace() -> Outcome:
        state.own_command = state.login_command((await state.request(ask.NewLink())).code)
        return await way_back(state)

    return Confirm("Replace it? Your other devices that came in by it are put out.", replace)


async def remember_key(state: ClientState) -> Outcome:
    await state.request(ask.RememberKey())
    return Done("This device is remembered, and needs no code.")


async def _list_devices(state: ClientState) -> Outcome:
    devices = (await state.request(ask.GetDevices())).devices
    if not devices:
        return Done("No device is remembered for you. You come in by your own command.")
    choices = tuple(
        Choice(
            _device_label(device),
            partial(_ask_to_remove, state, device),
            device.device if device.kind == "key" else "",
        )
        for device in devices
    )
    return Choose("These devices play as you. Choose one only to remove it.", choices)


async def _ask_to_remove(state: ClientState, device: DeviceView) -> Outcome:
    async def remove() -> Outcome:
        await state.request(ask.RemoveDevice(device.device))
        return Done("It is removed. If it may have kept your own link, replace that too.")

    after = "It is disconnected."
    if device.current:
        after = "You will be disconnected, and will need your own link to come back."
    elif device.kind == "key" and (await state.request(ask.GetWayBack())).keys_only:
        after = "It is disconnected, and so is any device that it let in."
    return Confirm(f"{_device_label(device)}. Remove it? {after}", remove)


def _device_label(device: DeviceView) -> str:
    name = device.agent or ("A browser" if device.kind == "browser" else "An SSH key")
    if device.current:
        return f"{name}, this device"
    return name if device.used is None else f"{name}, last used {time_since(device.used)}"
