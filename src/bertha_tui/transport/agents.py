"""What to call a device, from what its software says of itself. Only these words are kept."""

# The first that fits counts: Edge also says that it is Chrome, and Chrome that it is Safari.
_BROWSERS = {
    "Edg": "Edge", "SamsungBrowser": "Samsung Internet", "OPR": "Opera", "Firefox": "Firefox",
    "FxiOS": "Firefox", "Chrome": "Chrome", "CriOS": "Chrome", "Safari": "Safari",
}  # fmt: skip
_SYSTEMS = {
    "iPhone": "iPhone", "iPad": "iPad", "Android": "Android", "CrOS": "a Chromebook",
    "Windows": "Windows", "Macintosh": "Mac", "Linux": "Linux", "Ubuntu": "Linux",
    "Debian": "Linux",
}  # fmt: skip
_SSH_CLIENTS = {"OpenSSH": "OpenSSH", "PuTTY": "PuTTY", "dropbear": "Dropbear"}


def browser_agent(user_agent: str) -> str:
    return _named(user_agent, _BROWSERS, "A browser")


def ssh_agent(version: str) -> str:
    return _named(version, _SSH_CLIENTS, "An SSH client")


def _named(said: str, programs: dict[str, str], otherwise: str) -> str:
    program = next((name for sign, name in programs.items() if sign in said), otherwise)
    system = next((name for sign, name in _SYSTEMS.items() if sign in said), None)
    return f"{program} on {system}" if system else program
