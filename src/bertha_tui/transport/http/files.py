"""The page's files, read and compressed once. Nothing else on the disk can be asked for."""

import gzip
import hashlib
import re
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
_FOR_GOOD = "max-age=31536000, immutable"
_STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="%BUILD%(.+)">\s*')


class File:
    """One file, held in memory both plain and compressed."""

    def __init__(self, content: bytes, suffix: str, caching: str = "no-cache") -> None:
        self._content, self._type, self._caching = content, _TYPES[suffix], caching
        self._zipped = gzip.compress(content, mtime=0)
        # Weak, since the same tag serves the compressed form.
        self._tag = f'W/"{_digest(content)}"'

    async def serve(self, request: web.Request) -> web.Response:
        headers = {"ETag": self._tag, "Cache-Control": self._caching, "Vary": "Accept-Encoding"}
        if self._tag in request.headers.get(hdrs.IF_NONE_MATCH, ""):
            return web.Response(status=304, headers=headers)
        headers["Content-Type"] = self._type
        if "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
            return web.Response(body=self._zipped, headers=headers | {"Content-Encoding": "gzip"})
        return web.Response(body=self._content, headers=headers)


class PageFiles:
    """Scripts and styles are served under `build`, which changes whenever any file does.

    So a browser keeps them for good, and a page can tell the server which ones it has.
    """

    def __init__(self, folder: Path) -> None:
        paths = sorted(path for path in folder.rglob("*") if path.suffix in _TYPES)
        read = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        self.build = _digest(b"".join(read.values()))
        page = read.pop("index.html").decode()
        # Over HTTP/1.1 a browser fetches six files in a round trip, so the style sheets go as one.
        read["page.css"] = b"".join(map(read.pop, _STYLE_SHEET.findall(page)))
        self._page = _STYLE_SHEET.sub("", page)
        # The scripts that log in are at the top of their folder, and are wanted first.
        self._scripts = sorted((n for n in read if n.endswith(".js")), key=lambda n: n.count("/"))
        self.by_path: dict[str, File] = {}
        for name, content in read.items():
            suffix = Path(name).suffix
            if suffix in (".js", ".css"):
                self.by_path[f"/static/{self.build}/{name}"] = File(content, suffix, _FOR_GOOD)
            else:
                path = f"/{name}" if suffix == ".webmanifest" else f"/static/{name}"
                self.by_path[path] = File(content, suffix)

    def page(self, root: str) -> File:
        """The page, for an address from which `root` leads back to the top."""
        preloads = (f'<link rel="modulepreload" href="%BUILD%{name}">' for name in self._scripts)
        styles = '<link rel="stylesheet" href="%BUILD%page.css">'
        text = self._page.replace("<!-- scripts -->", styles + "".join(preloads))
        text = text.replace("%BUILD%", f"%ROOT%static/{self.build}/").replace("%ROOT%", root)
        return File(text.encode(), ".html")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
