import shutil
import threading

import pytest

from igtassist.app.server import AppServer
from igtassist.app.workspace import Workspace
from igtassist.models.settings import silent
from tests.app.driving import settled


@pytest.fixture(autouse=True)
def own_home(tmp_path, tmp_path_factory, monkeypatch):
    """The test's folder is the user's Documents, and nothing is remembered from other tests."""
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path)
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(autouse=True)
def quick_saving(monkeypatch):
    """Most of these tests' time would go on waiting for a person's pause before each save."""
    monkeypatch.setattr("igtassist.workflows.review.sitting._PAUSE", 0.1)


@pytest.fixture
def serve(model):
    """Start the app, at the review of a file if one is given. Returns its address."""
    running = []

    def start(path=None, **given):
        start.workspace = workspace = Workspace()
        if path:
            workspace.choose([path], {"model": model} | given)
            workspace.review(silent)
        server = AppServer(workspace)
        running.append((server, threading.Thread(target=server.run)))
        running[-1][1].start()
        start.thread = running[-1][1]
        return server.address

    def stop():
        while running:
            server, thread = running.pop()
            server.stop()
            thread.join()

    start.stop = stop
    yield start
    stop()


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, chromium_sandbox=False, args=["--autoplay-policy=no-user-gesture-required"]
        )


@pytest.fixture
def visit(browser, serve):
    pages, errors = [], []

    def go(address):
        pages.append(page := browser.new_page())
        page.set_default_timeout(60_000)
        page.on("pageerror", errors.append)
        page.on("dialog", errors.append)
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or errors.append(sent.url))
        page.goto(address)
        settled(page)
        return page

    yield go
    for page in pages:
        page.close()
    assert not errors
