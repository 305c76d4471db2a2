"""The review page: its server, and the page itself in headless Chromium."""

import http.client
import json
import shutil
import subprocess
import sys
import threading
import time
import wave
from urllib.parse import urlsplit

import pytest

import igtassist
from igtassist.igt import leipzig
from igtassist.review.server import ReviewServer
from igtassist.review.sitting import open_sitting
from igtassist.workflows.targets import Selection
from igtassist.workflows.train import Learning
from tests.helpers import analyses, backups, eaf_faults

OPEN = 100  # the first sentence of the example that is not glossed


def request(address, path="", body=None, **headers):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=30)
    url = path if path.startswith("/") else parts.path + path
    connection.request(
        "GET" if body is None else "POST",
        url,
        None if body is None else json.dumps(body),
        {"Content-Type": "application/json"} | headers,
    )
    with connection.getresponse() as response:
        return response.status, response.read()


def call(address, name, **body):
    status, answer = request(address, f"api/{name}", body | {"since": 0})
    assert status == 200, answer
    return json.loads(answer)


def wait_for(address, condition):
    for _ in range(600):
        if condition(status := call(address, "status")["status"]):
            return status
        time.sleep(0.05)
    raise AssertionError(status)


def new_words(path):
    return [word for sentence in igtassist.read(path)[-1].sentences[-20:] for word in sentence.words if word.is_word]


@pytest.fixture
def serve(model):
    running = []

    def start(path):
        server = ReviewServer(open_sitting(path, Learning(model=model), Selection())[0])
        running.append((server, threading.Thread(target=server.run)))
        running[-1][1].start()
        start.sitting = server.sitting
        return server.address

    yield start
    for server, thread in running:
        server.stop()
        thread.join()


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
def visit(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)

    def go(address):
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or errors.append(sent.url))
        page.goto(address)
        page.wait_for_selector(".current")
        press(page)
        return page

    yield go
    page.close()
    assert not errors


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body:not([data-busy])")


@pytest.mark.parametrize("suggested_before", [False, True])
@pytest.mark.parametrize("suffix", ["flextext", "eaf"])
def test_a_file_is_reviewed_by_keyboard_alone(run, example, model, serve, visit, suffix, suggested_before):
    path = example(suffix)
    if suggested_before:
        run("suggest", path, "--model", model)
    before = path.read_bytes()
    page = visit(serve(path))
    # Dün dedemle göle gittik. Göl köyümüzden uzak. Sabah erken kalktık.
    press(page, "Enter")
    second = page.locator(".offer .gloss").nth(1).text_content()
    press(page, "2", "e")
    page.keyboard.type("göl-e")
    press(page, "Tab")
    page.keyboard.type("<script>alert(1)</script>")
    press(page, "Enter")
    assert "2 morphemes and 1 glosses" in page.text_content("#message")
    page.keyboard.type("-DA")
    page.wait_for_selector("#completions li:first-child:has-text('DAT')")
    press(page, "ArrowDown", "Enter")
    press(page, "x", "Enter", "z", "ArrowDown", "s")
    page.wait_for_selector("#saved.done")
    assert page.locator(".decided .gloss").nth(2).text_content() == "<script>alert(1)</script>-DAT"
    assert page.text_content("#count").startswith("7 of ")

    found = new_words(path)
    glosses = [leipzig.gloss_of(word) for word in found[:10]]
    assert glosses[:4] == ["yesterday", second, "<script>alert(1)</script>-DAT", ""] and glosses[7:] == [
        "morning",
        "early",
        "get.up-PST-1PL",
    ]
    assert [word.glossed for word in found[:11]] == [True] * 3 + [False] * 4 + [True] * 3 + [False]
    assert found[3].declined and found[4].suggested == suggested_before
    assert len(backups(path)) == 1 + suggested_before and (suffix != "eaf" or not eaf_faults(path))
    press(page, *"zzzzz")
    page.wait_for_selector("#saved.done")
    assert path.read_bytes() == before


@pytest.mark.parametrize("key", ["2", "Enter"])
def test_the_analysis_that_was_shown_is_saved_though_the_ranking_has_moved_on(example, serve, visit, key):
    path = example("eaf")
    page = visit(serve(path))
    press(page, "ArrowRight")
    shown = page.locator(".offer .gloss").all_text_contents()
    with serve.sitting.answering():
        row = serve.sitting.board.rows[OPEN]
        row.offers[1] = row.offers[1][2:]
        serve.sitting.version += 1
        serve.sitting.touched[OPEN] = serve.sitting.version
    for _ in range(2):
        page.wait_for_event("response")
    assert len(shown) > 2 and page.locator(".offer .gloss").all_text_contents() == shown
    press(page, key)
    page.wait_for_selector("#saved.done")
    assert leipzig.gloss_of(new_words(path)[1]) == shown[key == "2"]


def test_moving_about_and_accepting_everywhere(example, serve, visit):
    path = example("txt")
    page = visit(serve(path))
    press(page, "n")
    assert "unsure" in page.get_attribute(".current", "class")
    press(page, "o")
    assert "Most useful" in page.text_content("#order") and "unsure" in page.locator(".sentence").first.inner_html()
    press(
        page,
        "o",
        "ArrowDown",
        "ArrowDown",
        "ArrowDown",
        "ArrowDown",
        "ArrowDown",
        "ArrowRight",
        "ArrowRight",
        "ArrowLeft",
    )
    assert page.text_content("#word") == "atlar"
    press(page, "ArrowDown", "a")
    page.wait_for_selector("#saved.done")
    assert [word.form for word in new_words(path) if word.glossed] == ["Kardeşim", "Kardeşim"]


def test_a_correction_changes_other_forms_of_the_stem(example, serve):
    address = serve(example("eaf"))
    call(address, "accept", words=[{"spot": [OPEN + 5, 1], "lines": ["at-lar", "steed-PL"]}])
    wait_for(address, lambda status: not status["busy"])
    later = [row["words"][1] for row in call(address, "rows", numbers=[OPEN + 6, OPEN + 7])["rows"]]
    assert [(word["gloss"], word["changed"]) for word in later] == [("steed-PL-ABL", True), ("steed-PL-DAT", True)]
    assert call(address, "detail", spot=[OPEN + 6, 1])["examples"][0]["gloss"] == "steed-PL"


def test_a_file_that_changes_on_disk_is_not_overwritten(example, serve):
    path = example("txt")
    address = serve(path)
    path.write_bytes(theirs := path.read_bytes() + b"\n\\t ev\n")
    call(address, "accept", words=[{"spot": [OPEN, 0], "lines": ["dün", "yesterday"]}])
    assert "another program has changed it" in wait_for(address, lambda status: status["trouble"])["trouble"][0]
    assert "another program" in call(address, "reject", spot=[OPEN, 1])["error"] and path.read_bytes() == theirs


def test_killing_the_server_loses_nothing_shown_as_saved(example):
    path = example("flextext")
    command = [sys.executable, "-m", "igtassist", "review", path, "--no-browser", "--engine", "lookup"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert not call(address, "accept", words=[{"spot": [OPEN, 1], "lines": ["dede-m-le", "elder-my-with"]}])[
                "status"
            ]["saved"]
            wait_for(address, lambda status: status["saved"])
        finally:
            process.kill()
    assert ("dedemle", "dede-m-le", "elder-my-with") in analyses(path)


def with_recording(path, link):
    descriptor = f'<MEDIA_DESCRIPTOR MEDIA_URL="{link}" MIME_TYPE="audio/x-wav"/><PROPERTY'
    path.write_text(path.read_text("utf-8").replace("<PROPERTY", descriptor, 1), "utf-8")
    return path


def test_a_key_plays_the_sentence(example, serve, visit, tmp_path):
    with wave.open(str(tmp_path / "my sound.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 400)
    page = visit(serve(with_recording(example("eaf"), "file:///D:/old/my%20sound.wav")))
    press(page, "p")
    player = page.locator("#player")
    for _ in range(200):
        if player.evaluate("audio => audio.played.length"):
            break
        time.sleep(0.05)
    assert player.evaluate("audio => audio.played.start(0)") == pytest.approx(3.0 * OPEN, abs=0.1)


def test_the_server_answers_only_its_own_page_and_serves_no_other_file(example, serve, tmp_path):
    (tmp_path / "secret.txt").write_text("hush")
    address = serve(with_recording(example("eaf"), (tmp_path / "secret.txt").as_uri()))
    assert urlsplit(address).hostname == "127.0.0.1" and request(address)[0] == 200
    for path, body, headers in (
        ("/", None, {}),
        ("/wrong/api/status", {}, {}),
        ("", None, {"Host": "example.org"}),
        ("api/undo", {}, {"Origin": "http://example.org"}),
    ):
        assert request(address, path, body, **headers)[0] == 403
    for path in ("media/0", "media/9999", "../server.py", "..%2fserver.py", "server.py"):
        assert request(address, path)[0] == 404
    assert request(address, "api/reject", {"spot": [0, 0]})[0] == 400
