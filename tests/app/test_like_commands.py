"""Each button of the project screen writes the same files as its command, with the project's settings."""

import json
import re
import shutil
import zipfile

import pytest

from tests import flex_projects, toy
from tests.app.driving import call, finished
from tests.helpers import EXAMPLES, document

TRANSLATIONS = document(EXAMPLES / "turkish.eaf").roles["translation"][0]
LIFT = """<lift version="0.13"><entry id="a"><lexical-unit><form lang="tr"><text>ateş</text></form></lexical-unit>
<sense><gloss lang="en"><text>blaze</text></gloss></sense></entry>
<entry id="b"><lexical-unit><form lang="tr"><text>köy</text></form></lexical-unit>
<citation><form lang="tr"><text>köy</text></form></citation>
<sense><gloss lang="en"><text>village</text></gloss></sense></entry></lift>"""
MORE_TEXTS = "\\t Kayık uzak.\n\\m kayık uzak\n\\g dinghy remote\n\\l The dinghy is remote.\n\n" * 3
EXPORTS = ["eaf", "flextext", "flex-import", "toolbox", "xlsx", "csv", "docx", "html", "latex", "expex", "cldf", "json"]


def contents(folder):
    """Without journals and settings, and without the times at which files were made."""
    found = {}
    for path in folder.rglob("*"):
        if path.is_file() and path.suffix != ".toml" and "journal" not in str(path.relative_to(folder)):
            if zipfile.is_zipfile(path):
                with zipfile.ZipFile(path) as archive:
                    data = b"".join(map(archive.read, sorted(archive.namelist())))
            else:
                data = path.read_bytes()
            found[str(path.relative_to(folder))] = re.sub(rb"\d{4}-\d\d-\d\d[T ][\d:.+Z-]+", b"", data)
    return found


class Twins:
    """One corpus twice: the app has its settings chosen in it, and the commands get them as options."""

    def __init__(self, home, address, run):
        self.home, self.address, self.run = home, address, run
        self.in_app, self.by_command = home / "app", home / "command"
        self.in_app.mkdir()
        for name in ("turkish.eaf", "turkish.flextext"):
            shutil.copy(EXAMPLES / name, self.in_app)
        (self.in_app / "story.csv").write_text(
            "text,translation\nDede göle geldi.,He came.\nGöl uzak.,It is far.\n", "utf-8"
        )
        shutil.copytree(self.in_app, self.by_command)
        (home / "words.lift").write_text(LIFT, "utf-8")
        (home / "more.txt").write_text(MORE_TEXTS, "utf-8")
        self.roles = ["--tier", f"ignore={TRANSLATIONS}"]
        self.lexicon = ["--lexicon", home / "words.lift"]
        self.train = ["--train", home / "more.txt"]
        self.learning = [*self.roles, *self.lexicon, *self.train]
        offered = call(address, "browse", kind="dictionary")
        ids = {item["name"]: item["id"] for item in offered["files"] + offered["folders"]}
        finished(address, "open", ids=[ids["app"]])
        for key, choice in (("lexicon", {"id": ids["words.lift"]}), ("train", {"id": ids["more.txt"]})):
            finished(address, "setting", key=key, **choice)
        self.state = finished(address, "setting", key="tier", value=f"ignore={TRANSLATIONS}")
        assert set(self.state["project"]["settings"]) == {"lexicon", "train", "tier"}

    def press(self, name, **request):
        before = contents(self.home)
        result = finished(self.address, "run", name=name, **request)["result"]
        assert not result["errors"] and not result["failed"]
        assert name == "evaluate" or contents(self.home) != before
        return result

    def file(self, name):
        return next(file["id"] for file in call(self.address, "state")["project"]["files"] if file["name"] == name)

    def check_alike(self):
        assert contents(self.in_app) == contents(self.by_command)


@pytest.fixture
def twins(tmp_path, serve, run):
    return Twins(tmp_path, serve(), run)


def test_filling_renewing_accepting_taking_out_and_undoing(twins, run):
    folder = twins.by_command
    twins.press("fill")
    run("suggest", folder, *twins.learning)
    twins.check_alike()
    filled = (folder / "turkish.eaf").read_text("utf-8")
    assert "blaze" in filled and "dinghy" in filled  # so the dictionary and the further texts have had their say

    (twins.home / "more.txt").write_text(MORE_TEXTS.replace("dinghy", "skiff"), "utf-8")
    twins.press("refresh")
    run("suggest", folder, "--refresh", *twins.learning)
    twins.check_alike()

    made = twins.press("accept", lift=True)["made"]
    lift = twins.home / "by command.lift"
    run("accept", folder, "--min-confidence", "0.85", "--lift", lift, *twins.roles, *twins.lexicon)
    twins.check_alike()
    exports = contents(twins.home / "igtassist/exports")
    assert exports == {made["name"]: contents(twins.home)[lift.name]}

    twins.press("reject")
    run("reject", folder, *twins.roles)
    twins.check_alike()

    twins.press("undo")
    run("undo", folder)
    twins.check_alike()


@pytest.mark.parametrize("to", EXPORTS)
def test_exporting(twins, run, to):
    twins.press("export", to=to)
    run("convert", twins.by_command, "--to", to, "-o", twins.home / "out", *twins.roles, *twins.lexicon)
    assert contents(twins.home / f"igtassist/exports/app {to}") == contents(twins.home / "out")
    if to == "flex-import":
        run("convert", twins.by_command, "--to", to, "-o", twins.home / "bare", *twins.roles)
        assert contents(twins.home / "bare") != contents(twins.home / "out")  # so the dictionary has had its say


def test_glossing_a_copy(twins, run):
    folder = twins.by_command
    twins.press("copy", id=twins.file("story.csv"))
    run("suggest", folder / "story.csv", "-o", folder / "story.igtassist.eaf", "--train", folder, *twins.learning)
    twins.check_alike()


def test_writing_a_backup_with_guesses(twins, run):
    backup = flex_projects.from_toy(toy.sentences(30), 8).save(twins.in_app / "p.fwbackup")
    shutil.copy(backup, twins.by_command)
    finished(twins.address, "run", name="check")
    twins.press("copy", id=twins.file("p.fwbackup"))
    run("suggest", twins.by_command / "p.fwbackup", "--train", twins.by_command, *twins.learning)
    twins.check_alike()


def test_trying_it_and_reading(twins, run):
    result = twins.press("evaluate")
    printed = run("evaluate", twins.by_command, *twins.learning).stdout
    assert len(result["opening"]) > 2 and all(message["text"] in printed for message in result["opening"])
    checked = json.loads(run("check", twins.by_command, "--json", *twins.roles, *twins.lexicon).stdout)
    for figure in ("sentences", "words", "glossed"):
        assert [file[figure] for file in twins.state["project"]["files"]] == [file[figure] for file in checked["files"]]
