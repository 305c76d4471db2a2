"""The page's server. It listens on loopback only, and answers only the holder of its token."""

import os
import secrets
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from socketserver import TCPServer, ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

import bottle

from igtassist.errors import IgtError
from igtassist.review import api, media
from igtassist.review.sitting import Sitting

_STATIC = Path(__file__).parent / "static"
# Named here because Windows can have scripts registered as plain text.
_FILES = {"index.html": "text/html", "review.css": "text/css"} | dict.fromkeys(
    ("review.js", "draw.js", "editor.js"), "text/javascript"
)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


bottle.BaseRequest.MEMFILE_MAX = 2**22  # a request can list every sentence of a large corpus


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 32
    allow_reuse_address = os.name != "nt"  # on Windows it would let another program share the port

    def server_bind(self) -> None:
        """Without the look-up of a host name, which can hang on a computer that is offline."""
        TCPServer.server_bind(self)
        self.server_name, self.server_port = "127.0.0.1", self.socket.getsockname()[1]
        self.setup_environ()

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Browsers drop connections all the time, above all when they seek in a recording."""


class _Handler(WSGIRequestHandler):
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: Any) -> None:
        """A log would show the token."""


class ReviewServer:
    def __init__(self, sitting: Sitting, port: int = 0) -> None:
        self.sitting, self._token = sitting, secrets.token_urlsafe(24)
        try:
            self._server = _Server(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise IgtError(
                f"Port {port} cannot be used ({error.strerror}). Choose another with --port, or leave it out."
            ) from error
        self.address = f"http://127.0.0.1:{self._server.server_port}/{self._token}/"
        self._app = bottle.Bottle()
        self._app.get("/<_>/media/<number:int>")(self._recording)
        self._app.post("/<_>/api/<name>")(self._call)
        self._app.get("/<_>/<name:re:[a-z.]*>")(self._static)
        self._server.set_app(self._guarded)

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`, then save what is left."""
        with suppress(ValueError):  # only the main thread can take signals
            for name in ("SIGTERM", "SIGHUP", "SIGBREAK"):  # the last two come when the terminal is closed
                if hasattr(signal, name):
                    signal.signal(getattr(signal, name), signal.default_int_handler)
        self.sitting.start()
        try:
            with suppress(KeyboardInterrupt):
                self._server.serve_forever(0.1)
        finally:
            self._server.server_close()
            self.sitting.close()

    def stop(self) -> None:
        self._server.shutdown()

    def _guarded(self, environ: dict[str, Any], start_response: Callable[..., Any]) -> Any:
        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            return start_response(status, [*headers, *_HEADERS.items()], *error)

        host = environ.get("HTTP_HOST", "")
        token = [*environ["PATH_INFO"].split("/"), ""][1]
        if (
            host not in (f"{name}:{self._server.server_port}" for name in ("127.0.0.1", "localhost"))
            or environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}"
            or not secrets.compare_digest(token.encode(), self._token.encode())
        ):
            start("403 Forbidden", [("Content-Type", "text/plain")])
            return [b"Open the whole address that igtassist printed."]
        return self._app(environ, start)

    def _static(self, _: str, name: str) -> Any:
        name = name or "index.html"
        if name not in _FILES:
            bottle.abort(404)
        return bottle.static_file(name, _STATIC, _FILES[name])

    def _recording(self, _: str, number: int) -> Any:
        path = self.sitting.origins[number].recording if 0 <= number < len(self.sitting.origins) else None
        if path is None:
            raise bottle.HTTPError(404)
        return bottle.static_file(path.name, path.parent, media.TYPES[path.suffix.lower()])

    def _call(self, _: str, name: str) -> Any:
        if name not in api.CALLS:
            bottle.abort(404)
        request = bottle.request.json
        try:
            with self.sitting.answering():
                return api.answer(self.sitting, name, request)
        except (LookupError, TypeError, ValueError, AttributeError):
            bottle.abort(400, "That request names no word, or lacks a part.")
