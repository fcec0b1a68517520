"""Where this server is, as the commands and links by which people reach it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PublicAddress:
    """How people reach this server.

    With `relayed`, the machine's own sshd answers, and it knows only the user `play`.
    `url` is where the page is served, if it is.
    """

    host: str
    port: int
    fingerprint: str
    relayed: bool = False
    url: str | None = None

    def command(self, *codes: str | None) -> str:
        """The ssh command to type: plain, or with a table's code, a code that lets in, or both."""
        port = "" if self.port == 22 else f"-p {self.port} "
        code = ".".join(filter(None, codes))
        if code and self.relayed:
            return f"ssh -t {port}play@{self.host} {code}"
        return f"ssh {port}{code or 'play'}@{self.host}"

    def link(self, table: str | None = None, code: str | None = None) -> str | None:
        """The page, or a table in it.

        `code` goes after the `#`, which a browser sends to no server, log or maker of previews.
        """
        if self.url is None:
            return None
        link = self.url.rstrip("/") + (f"/t/{table}" if table else "/")
        return f"{link}#{code}" if code else link
