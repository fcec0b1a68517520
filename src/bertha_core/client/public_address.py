"""Where this server is, as the commands that people type to reach it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PublicAddress:
    """With `relayed`, the machine's own sshd answers, and it knows only the user `play`."""

    host: str
    port: int
    fingerprint: str
    relayed: bool = False

    def command(self, code: str | None = None) -> str:
        """The way in: plain, or with a table's code or a personal one."""
        port = "" if self.port == 22 else f"-p {self.port} "
        if code and self.relayed:
            return f"ssh -t {port}play@{self.host} {code}"
        return f"ssh {port}{code or 'play'}@{self.host}"

    def invitation(self, table: str) -> list[str]:
        lines = [
            "Come and play Big Bertha! Open a terminal and type:",
            "",
            f"  {self.command(table)}",
            "",
            "Type yes at the first question.",
        ]
        if self.fingerprint:
            lines += ["It should show this fingerprint:", self.fingerprint]
        return lines
