"""The page's server. It listens on loopback only, and answers only the holder of its token."""

import os
import secrets
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from socketserver import TCPServer, ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

import bottle

from igtassist.app.api import Api
from igtassist.app.browsing import NotOfferedError
from igtassist.app.workspace import Workspace
from igtassist.errors import IgtError
from igtassist.messages import remedies
from igtassist.project.outcome import logged
from igtassist.workflows import recordings

_STATIC = Path(__file__).parent / "static"
# Named here because Windows can have scripts registered as plain text.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_FILES = {path.name: _TYPES[path.suffix] for path in _STATIC.iterdir() if path.suffix in _TYPES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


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


class AppServer:
    def __init__(self, workspace: Workspace, port: int = 0) -> None:
        self.workspace, self._token = workspace, secrets.token_urlsafe(24)
        # The answer to `quit` needs a moment to get out.
        self._api = Api(workspace, lambda: threading.Timer(0.5, self.stop).start())
        try:
            self._server = _Server(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise IgtError(f"Port {port} cannot be used ({error.strerror}).", remedies.CHOOSE_PORT) from error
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
        try:
            with suppress(KeyboardInterrupt):
                self._server.serve_forever(0.1)
        finally:
            self._server.server_close()
            self.workspace.close()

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
        origins = sitting.origins if (sitting := self.workspace.sitting) else []
        recording = origins[number].recording if 0 <= number < len(origins) else None
        if not isinstance(recording, recordings.Recording):
            raise bottle.HTTPError(404)
        path = recording.path
        return bottle.static_file(path.name, path.parent, recordings.TYPES[path.suffix.lower()])

    def _call(self, _: str, name: str) -> Any:
        if name not in self._api.calls:
            bottle.abort(404)
        try:
            return self._api.answer(name, bottle.request.json)
        except NotOfferedError:
            bottle.abort(403, "That path was not offered.")
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            logged(error)  # our own page never sends such a request
            bottle.abort(400, "That request names no word, or lacks a part.")
