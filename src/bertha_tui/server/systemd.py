"""Running as a service: the systemd units, the lines for sshd, and the reports to systemd."""

import asyncio
import os
import shlex
import socket
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from bertha_tui.server import folders
from bertha_tui.server.settings import Settings
from bertha_tui.transport.keys import HOST_KEY

# The unit hides these, so an install inside one has to be shown through again.
_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")
# -I keeps the working folder and PYTHON* variables from choosing the code that runs.
_BERTHA = ("-I", "-m", "bertha_tui")
_SUPERVISION = f"""\
Type=notify
ExecReload=/bin/sh -c 'kill -HUP $MAINPID'
SyslogIdentifier=big-bertha
UMask=0077
WatchdogSec=120
Restart=on-failure
RestartSec=10
# A bad setting, which no restart would mend.
RestartPreventExitStatus={os.EX_CONFIG}
# An upgrade backs the games up first.
TimeoutStartSec=600
# The server says goodbye to its players, then ends its own workers.
KillMode=mixed
TimeoutStopSec=10
"""
_START_LIMIT = """\
# It gives up on a fault that lasts ten minutes. A slow network at boot does not.
StartLimitIntervalSec=1800
StartLimitBurst=60
"""
# Only a flag fixes one of these in the unit: otherwise the settings file decides.
_FIXED_BY_FLAG = ("port", "web_port", "backups")


def _exec_start(settings: Settings, *flags: object) -> str:
    words = [sys.executable, *_BERTHA, "serve", *map(str, flags)]
    for key in _FIXED_BY_FLAG:
        if (flag := settings.sources.origins.get(key, "")).startswith("--"):
            words += [flag, str(settings.plain(key))]
    return " ".join(_quoted(each).replace("$", "$$") for each in words)


def user_unit(settings: Settings) -> str:
    flags: list[object] = ["--data", settings.data]
    if "hostkeys" in settings.sources.origins:
        flags += ["--hostkeys", settings.hostkeys]
    if settings.sources.file and settings.sources.file.is_file():
        flags += ["--config", settings.sources.file]
    return f"""\
# Save as ~/.config/systemd/user/big-bertha.service, then:
#   systemctl --user enable --now big-bertha
#   loginctl enable-linger
# The service does not see the variables of your shell: put settings in the file.

[Unit]
Description=Big Bertha, a card game played over SSH
{_START_LIMIT}
[Service]
ExecStart={_exec_start(settings, *flags)}
{_SUPERVISION}NoNewPrivileges=yes

[Install]
WantedBy=default.target
"""


def system_unit(settings: Settings) -> str:
    data, hostkeys = folders.SERVICE_DATA, folders.SERVICE_DATA / folders.HOSTKEYS
    # A key that the service has used already is the one that players know.
    if "hostkeys" in settings.sources.origins and not os.path.lexists(hostkeys / HOST_KEY):
        hostkeys = settings.hostkeys
    paths = [f"BindReadOnlyPaths={_quoted(str(path))}" for path in _hidden_parts()]
    backups = settings.backups if "backups" in settings.sources.origins else None
    for folder in (hostkeys, backups):
        if folder and not folder.is_relative_to(data):
            # The dash lets the game start while that disk is unplugged.
            directive = "BindPaths" if _is_hidden(folder) else "ReadWritePaths"
            paths.append(f"{directive}={_quoted(f'-{folder}')}")
    shown = "".join(f"{line}\n" for line in paths)
    return f"""\
# Save as /etc/systemd/system/big-bertha.service, then:
#   sudo useradd --system --user-group --shell /usr/sbin/nologin bertha
#   sudo systemctl enable --now big-bertha
# Settings, the join phrase among them, are read from {folders.SERVICE_SETTINGS} alone.
# If people have played already, bring their games and the host key along first:
#   bertha admin backup games.zip
#   sudo bertha admin --data {data} restore games.zip

[Unit]
Description=Big Bertha, a card game played over SSH
After=network-online.target
Wants=network-online.target
{_START_LIMIT}
[Service]
ExecStart={_exec_start(settings, "--data", data, "--hostkeys", hostkeys)}
{_SUPERVISION}User={folders.SERVICE_USER}
Group={folders.SERVICE_USER}
StateDirectory={data.name}
StateDirectoryMode=0700
RuntimeDirectory={folders.RELAY_SOCKET.parent.name}
MemoryMax=1G
TasksMax=128

# Low ports, such as 22 for SSH or 80 for browsers, and no other privilege.
AmbientCapabilities=CAP_NET_BIND_SERVICE
CapabilityBoundingSet=CAP_NET_BIND_SERVICE
NoNewPrivileges=yes

ProtectSystem=strict
ProtectHome=tmpfs
{shown}PrivateTmp=yes
PrivateDevices=yes
ProtectProc=invisible
ProcSubset=pid
ProtectClock=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
RestrictAddressFamilies=AF_INET AF_INET6 AF_UNIX
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
LockPersonality=yes
MemoryDenyWriteExecute=yes
RemoveIPC=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
SystemCallFilter=~@privileged
SystemCallErrorNumber=EPERM

[Install]
WantedBy=multi-user.target
"""


def sshd_lines(user: str, path: Path) -> str:
    return f"""\
# Big Bertha. Keep these lines at the very end of sshd_config.
Match User {user}
    ForceCommand exec {shlex.join([sys.executable, *_BERTHA, "relay", "--socket", str(path)])}
    # Any key gets in, once the client has proved that it holds it, and the game is told which.
    AuthenticationMethods publickey
    PubkeyAuthentication yes
    AuthorizedKeysFile none
    AuthorizedKeysCommand /bin/echo %t %k
    AuthorizedKeysCommandUser nobody
    ExposeAuthInfo yes
    DisableForwarding yes
    PermitTunnel no
    PermitUserRC no
    PermitTTY yes
    AcceptEnv LANG LC_ALL LC_CTYPE COLORTERM NO_COLOR
    MaxSessions 4
    ClientAliveInterval 12
    ClientAliveCountMax 3
"""


def _is_hidden(path: Path) -> bool:
    return any(map(path.is_relative_to, _HIDDEN))


def _hidden_parts() -> list[Path]:
    parts = {Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[2]}
    parts |= {part.resolve() for part in parts}
    outermost = [part for part in parts if not parts & set(part.parents)]
    return sorted(part for part in outermost if _is_hidden(part))


def _quoted(text: str) -> str:
    """Quote the text as one word of a unit file."""
    text = text.replace("%", "%%")
    if any(char in text for char in " \t\"'\\"):
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return text


def is_under_systemd() -> bool:
    return bool(os.environ.get("NOTIFY_SOCKET"))


def notify(*lines: str) -> None:
    """Report to systemd, if it started this process: see sd_notify(3)."""
    if not is_under_systemd():
        return
    address = os.environ["NOTIFY_SOCKET"]
    if address.startswith("@"):
        address = "\0" + address[1:]
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.setblocking(False)
        systemd.sendto("\n".join(lines).encode(), address)


async def report_health(can_save: Callable[[], Awaitable[bool]]) -> None:
    """Tell systemd that the server is alive. If the loop or the database hangs, it is restarted.

    A full disk is only reported: a restart would not mend it, and would put the players out.
    """
    microseconds = os.environ.get("WATCHDOG_USEC", "")
    is_ours = os.environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
    while is_ours and microseconds.isdecimal() and int(microseconds):
        status = "Serving." if await can_save() else "Cannot save a move. See the log."
        notify("WATCHDOG=1", f"STATUS={status}")
        await asyncio.sleep(int(microseconds) / 3e6)
