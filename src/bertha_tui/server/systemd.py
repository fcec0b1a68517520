"""The system's side of hosting, written for this install: a systemd unit and lines for sshd."""

import shlex
import sys
from pathlib import Path

from bertha_tui.server import folders

# The unit hides these, so an install inside one has to be shown through again.
_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")
# -I keeps the working folder and PYTHON* variables from choosing the code that runs.
_BERTHA = ("-I", "-m", "bertha_tui")


def systemd_unit(port: int | None) -> str:
    data = folders.SERVICE_DATA
    start = [
        sys.executable,
        *_BERTHA,
        "serve",
        "--data",
        str(data),
        "--hostkeys",
        str(data / "hostkeys"),
    ]
    start += [] if port is None else ["--port", str(port)]
    shown = "".join(f"BindReadOnlyPaths={_word(str(path))}\n" for path in _hidden_parts())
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
StartLimitIntervalSec=0

[Service]
ExecStart={" ".join(_word(each) for each in start)}
SyslogIdentifier=big-bertha
User=bertha
Group=bertha
StateDirectory={data.name}
StateDirectoryMode=0700
RuntimeDirectory={folders.RELAY_SOCKET.parent.name}
UMask=0077
Restart=on-failure
RestartSec=5
# The server says goodbye to its players, then ends its own workers.
KillMode=mixed
TimeoutStopSec=10
MemoryMax=1G
TasksMax=128

# Port 22, and no other privilege.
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


def sshd_lines(user: str, socket: Path) -> str:
    return f"""\
# Big Bertha. Keep these lines at the very end of sshd_config.
Match User {user}
    ForceCommand exec {shlex.join([sys.executable, *_BERTHA, "relay", "--socket", str(socket)])}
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


def _hidden_parts() -> list[Path]:
    parts = {Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[2]}
    parts |= {part.resolve() for part in parts}
    outermost = [part for part in parts if not parts & set(part.parents)]
    return sorted(part for part in outermost if any(map(part.is_relative_to, _HIDDEN)))


def _word(text: str) -> str:
    """One word of a unit file, whatever is in the path."""
    text = text.replace("%", "%%")
    if any(char in text for char in " \t\"'\\"):
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return text
