"""The page's files, read and compressed once. Nothing else on the disk can be asked for."""

import gzip
import hashlib
from pathlib import Path

from aiohttp import hdrs, web

_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}


class File:
    """One file, held in memory both plain and compressed."""

    def __init__(self, content: bytes, suffix: str) -> None:
        self._content, self._type = content, _TYPES[suffix]
        self._zipped = gzip.compress(content, mtime=0)
        # Weak, since the same tag serves the compressed form.
        self._tag = f'W/"{hashlib.sha256(content).hexdigest()[:20]}"'

    async def serve(self, request: web.Request) -> web.Response:
        """A browser asks each time whether its copy is current, so an upgrade shows at once."""
        headers = {"ETag": self._tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
        if self._tag in request.headers.get(hdrs.IF_NONE_MATCH, ""):
            return web.Response(status=304, headers=headers)
        headers["Content-Type"] = self._type
        if "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
            return web.Response(body=self._zipped, headers=headers | {"Content-Encoding": "gzip"})
        return web.Response(body=self._content, headers=headers)


def read_files(folder: Path) -> dict[str, File]:
    """Each file by the path at which it is served."""
    files = {
        f"/static/{path.relative_to(folder).as_posix()}": File(path.read_bytes(), path.suffix)
        for path in folder.rglob("*")
        if path.suffix in _TYPES and path.suffix != ".html"
    }
    if manifest := files.pop("/static/manifest.webmanifest", None):
        files["/manifest.webmanifest"] = manifest
    return files


def read_page(folder: Path, root: str) -> File:
    """The page, for an address from which `root` leads back to the top."""
    return File((folder / "index.html").read_bytes().replace(b"%ROOT%", root.encode()), ".html")
