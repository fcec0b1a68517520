"""What a visitor who cannot get in is told. Each message says what to do next."""

from bertha_core.engine.refusal import Refusal
from bertha_core.hub.players.device import Device
from bertha_core.protocol import codes


def unknown_code(code: str) -> Refusal:
    if codes.is_link_code(code):
        return Refusal("bad_token", "That link has been used, or is too old. Get a fresh one.")
    return Refusal("bad_token", "That personal code is not known here. Check each letter.")


def name_taken(name: str, *, keys_only: bool) -> Refusal:
    host_gives = "a link" if keys_only else "a new code"
    return Refusal(
        "name_taken",
        f"The name {name} is taken. If it is yours, give your personal code, use Link a device "
        f"on a device that you play on, or ask the host for {host_gives}. "
        "Or choose another name: a guest can then ask their table for their seat back.",
    )


def not_family(device: Device | None) -> Refusal:
    if device is None:
        way_in = "Ask its host to add your key. If you have none, ssh-keygen makes one."
    elif device.kind == "browser":
        way_in = "Ask its host, or someone who plays here, for a fresh link."
    else:
        way_in = f"Ask its host to add your key, {device.id}, or for a link to your player."
    return Refusal("not_family", f"This server is private. {way_in}")
