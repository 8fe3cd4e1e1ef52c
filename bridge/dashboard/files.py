"""Serves the pages' files. They hold nothing of the realm, so they need no token."""

from functools import cache
from pathlib import Path

from litestar import Response, Router, get
from litestar.params import FromPath

from bridge.errors import Refusal

_FOLDER = Path(__file__).parent / "static"
# Not `mimetypes`: on Windows it asks the registry, which often calls a script plain text.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{name} 'none'" for name in ("base-uri", "form-action", "frame-ancestors", "trusted-types")),
    # With no policy allowed, the browser itself refuses to parse any string as HTML.
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


@get("/", sync_to_thread=True)
def index() -> Response[bytes]:
    return _respond("/index.html")


@get("/static/{name:path}", sync_to_thread=True)
def asset(name: FromPath[str]) -> Response[bytes]:
    return _respond(name)


def _respond(name: str) -> Response[bytes]:
    path = _files().get(name)
    if path is None:
        raise Refusal(404, "the dashboard has no such file", "open the dashboard at /")
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix], headers=_HEADERS)


@cache
def _files() -> dict[str, Path]:
    """A request only picks from these, so no path is ever built from what it says."""
    paths = (path for path in _FOLDER.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {f"/{path.relative_to(_FOLDER).as_posix()}": path for path in paths}


router = Router("/", route_handlers=[index, asset], include_in_schema=False)
