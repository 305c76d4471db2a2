"""The server answers only its own page, and gives away no path or file that it has not offered."""

import subprocess
import sys
from urllib.parse import urlsplit

from tests.app.driving import call, finished, request
from tests.app.test_review_screen import with_recording


def test_the_server_answers_only_its_own_page_and_serves_no_other_file(example, serve, tmp_path):
    (tmp_path / "secret.txt").write_text("hush")
    address = serve(with_recording(example("eaf"), (tmp_path / "secret.txt").as_uri()))
    assert urlsplit(address).hostname == "127.0.0.1" and request(address)[0] == 200
    for path, body, headers in (
        ("/", None, {}),
        ("/wrong/api/browse", {"kind": "texts"}, {}),
        ("", None, {"Host": "example.org"}),
        ("api/undo", {}, {"Origin": "http://example.org"}),
        ("api/browse", {"kind": "texts"}, {"Origin": "null"}),
    ):
        assert request(address, path, body, **headers)[0] == 403
    for path in ("media/0", "media/9999", "../server.py", "..%2fserver.py", "server.py"):
        assert request(address, path)[0] == 404
    assert request(address, "api/reject", {"spot": [9999, 0]})[0] == 400


def test_only_folders_and_files_that_we_read_are_listed_and_can_be_named(example, serve, tmp_path):
    path = example("eaf")
    for name in ("key.pem", ".hidden.txt", "old.eaf.bak"):
        (tmp_path / name).write_text("hush")
    (tmp_path / "inner").mkdir()
    address = serve()
    found = call(address, "browse", kind="texts")
    assert [[item["name"] for item in found[kind]] for kind in ("folders", "files")] == [["inner"], [path.name]]
    assert finished(address, "open", ids=[found["files"][0]["id"]])["project"]["files"]
    for name in (str(tmp_path / "key.pem"), str(path), "..", "9999"):
        for route, body in (
            ("open", {"ids": [name]}),
            ("browse", {"id": name, "kind": "texts"}),
            ("setting", {"key": "lexicon", "id": name}),
            ("run", {"name": "copy", "id": name}),
            ("plugin", {"program": "elan", "id": name}),
            ("show", {"id": name}),
        ):
            assert request(address, f"api/{route}", body)[0] == 403
    assert request(address, "api/setting", {"key": "model", "value": "x"})[0] == 400


def test_the_app_opens_and_reads_a_project_without_torch(example):
    code = "import sys, atexit, igtassist.cli as c; atexit.register(lambda: print('torch' in sys.modules)); c.main()"
    command = [sys.executable, "-c", code, "app", example("eaf"), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert finished(address, "state")["project"]["files"][0]["sentences"] == 120
            call(address, "quit")
            assert process.communicate(timeout=60)[0].strip() == "False" and process.returncode == 0
        finally:
            process.kill()
