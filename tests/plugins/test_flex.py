"""The FlexTools modules, against a stand-in."""

import zipfile

import pytest
from lxml import etree

import igtassist
from tests import flex_projects, toy
from tests.flex_projects import COMPUTER, Restored, data_of, records_of, targets
from tests.plugins import flextools
from tests.workflows.flex_invariants import BACKUPS
from tests.workflows.reviewer import Reviewer


@pytest.fixture
def project():
    built = flex_projects.with_hard_cases(flex_projects.from_toy(toy.sentences(20), 8))
    built.add("CmAgentEvaluation", built.computer, "Approves")
    return built


@pytest.fixture
def cache(project, tmp_path):
    return flextools.Cache(project.save(tmp_path / "Störy one.fwdata"))


@pytest.fixture
def start(run, tmp_path, monkeypatch, cache):
    run("plugin", "install", "flex", "--dir", tmp_path / "Modules")
    return lambda name, modify=True, on=cache, **given: flextools.run_module(
        monkeypatch, tmp_path / f"Modules/igtassist/{name}_Guesses.py", on, modify=modify, **given
    )


def objects(records):
    """Each object with its owner, links and texts. FLEx's library sets an entry's dates itself."""

    def content(field):
        values = field.xpath(".//@*")
        return field.tag, *(sorted(values) if field.tag == "Evaluations" else values), "".join(field.itertext()).strip()

    return {
        (guid, record.get("ownerguid"), *sorted(content(field) for field in record if not field.tag.startswith("Date")))
        for guid, record in records.items()
    }


def save(cache):
    cache.root.getroottree().write(cache.ProjectId.Path, encoding="utf-8")


def test_it_previews_then_adds_what_the_backup_gets_and_removes_it_again(start, project, cache, tmp_path):
    before, whole = objects(cache.records), etree.tostring(cache.root)
    preview = start("Add", modify=False)
    assert "Info zuvaak: zuvaak ‘camel’" in preview and etree.tostring(cache.root) == whole
    report = igtassist.suggest(project.save(tmp_path / "p.fwbackup"))
    assert start("Add")[-1] == f"Info Added 0 confirmed word(s), and guesses for {report.filled} wordform(s)."
    assert objects(cache.records) == objects(records_of(data_of(report.files[0].written))) != before
    assert "guesses for 0 wordform(s)" in start("Add")[-1]  # though the project has not been saved yet

    save(cache)
    token = cache.root.xpath("rt[@class='Segment']/Analyses/objsur")[-1]
    bare, used = token.get("guid"), cache.object(token.get("guid")).AnalysesOC[-1].guid
    token.set("guid", used)
    assert start("Remove")[-1].endswith("and 1 unused wordform(s) that igtassist had made.")
    token.set("guid", bare)
    cache.object(used).Delete()
    assert objects(cache.records) == before


def reviewed(path, monkeypatch, tmp_path):
    """A backup's review, with decisions of all kinds."""
    monkeypatch.setenv("IGTASSIST_CACHE", str(tmp_path / "cache"))
    with Reviewer(path, engine="lookup") as reviewer:
        reviewer.gloss_everything()
        reviewer.make_entries()
    return reviewer


def live(path, tmp_path):
    """The project that a backup was made of."""
    with zipfile.ZipFile(path) as backup:
        backup.extractall(tmp_path / "live")
    return flextools.Cache(next((tmp_path / "live").glob("*.fwdata")))


@pytest.mark.parametrize("make", BACKUPS)
def test_it_makes_the_same_objects_as_a_review_and_then_suggest(start, tmp_path, monkeypatch, make):
    path = make(tmp_path)
    if not targets((project := Restored(path)).get(COMPUTER), "Approves"):
        project.add("CmAgentEvaluation", project.get(COMPUTER), "Approves")
        project.save(path, "NFC")
    reviewer, cache = reviewed(path, monkeypatch, tmp_path), live(path, tmp_path)
    said = start("Add", on=cache)
    assert any(line.startswith("Info New entry") for line in said) and not any("Warning" in line for line in said)
    backup = igtassist.suggest(reviewer.output).files[0].written
    assert objects(cache.records) == objects(records_of(data_of(backup)))
    save(cache)
    assert start("Add", on=cache) == ["Info Added 0 confirmed word(s), and guesses for 0 wordform(s)."]


@pytest.fixture
def confirmed(project, tmp_path):
    """Three words are confirmed. Each has a new morpheme, two of those are homographs, and one is not in split text."""
    with Reviewer(project.save(tmp_path / "p.fwbackup"), engine="lookup") as reviewer:
        reviewer.type("xilofqq", "xilof-qq", "lizard-QQ")
        reviewer.type("Wenthqq", "wenthqq", "gone")
        reviewer.type("wenth", "xilof", "crawl")
        reviewer.make_entries()


def glosses(cache):
    return set(cache.root.xpath("rt[@class='LexSense']/Gloss/AUni/text()"))


@pytest.mark.parametrize("is_saved", [True, False])
def test_what_has_changed_in_flex_is_skipped_with_the_entries_that_only_it_needs(start, cache, confirmed, is_saved):
    [token] = cache.root.xpath("rt[@class='Segment']/*/objsur[@guid=//rt[Form/AUni='xilofqq']/@guid]")
    theirs = cache.root.xpath("rt[@class='WfiAnalysis']/@guid")[-1]
    token.set("guid", theirs)
    cache.root.xpath("//Run[.='Wenthqq zuvaak']")[0].text = "Zuvaak"
    if is_saved:
        save(cache)
    said = start("Add")
    skipped = " ".join(line for line in said if line.startswith("Warning Skipped"))
    assert "xilofqq" in skipped and "Wenthqq" in skipped and said[-1].startswith("Info Added 1 confirmed word(s)")
    assert token.get("guid") == theirs and glosses(cache) & {"lizard", "gone", "crawl"} == {"crawl"}


def test_a_sense_gets_its_missing_gloss_and_a_rejection_made_since_stays(start, project, tmp_path):
    project.entry("xilof", ["lagarto"])
    project.links["xilof", "lagarto"][1].find("Gloss/AUni").set("ws", "es")
    with Reviewer(project.save(tmp_path / "p.fwbackup")) as reviewer:
        reviewer.type("xilofqq", "xilof-qq", "lizard-QQ")
        reviewer.type("Zuvakqq", "zuvak-qq", "spit-QQ")
        reviewer.make_entries()
    spit = project.analysis("zuvakqq", [("zuvak", "spit"), ("-qq", "QQ")])
    spit.find("Evaluations/objsur").set("guid", project.no.get("guid"))
    cache = flextools.Cache(project.save(tmp_path / "live.fwdata"))
    said = start("Add", on=cache)
    assert "Zuvakqq" in said[0] and said[0].startswith("Warning") and "Added 1 confirmed" in said[-1]
    assert targets(cache.records[spit.get("guid")], "Evaluations") == [project.no.get("guid")]
    assert cache.root.xpath("rt/Gloss[AUni='lagarto']/AUni/text()") == ["lagarto", "lizard"]


def test_an_older_flex_is_refused(start, cache):
    whole = etree.tostring(cache.root)
    [said] = start("Add", version="9.1.25")
    assert "needs FLEx 9.2.7 or later, and yours is 9.1.25" in said and etree.tostring(cache.root) == whole


def test_a_module_of_another_version_asks_to_be_installed_again(start, tmp_path):
    module = tmp_path / "Modules/igtassist/Add_Guesses.py"
    module.write_text(module.read_text("utf-8").replace(repr(igtassist.__version__), "'0.1.0'"), "utf-8")
    [said] = start("Add")
    assert "Install it again" in said


def test_a_failure_in_igtassist_changes_nothing(start, cache, tmp_path):
    whole = etree.tostring(cache.root)
    (tmp_path / "igtassist.toml").write_text("lexicon = 'gone.lift'")
    [said] = start("Add")
    assert said.startswith("Error") and "gone.lift" in said and etree.tostring(cache.root) == whole


def test_a_failure_while_writing_takes_back_what_was_written(start, cache, confirmed, monkeypatch):
    before, evaluate, done = objects(cache.records), flextools.Object.SetEvaluation, []

    def failing_later(*arguments):
        done.append(evaluate(*arguments))
        assert len(done) != 6

    monkeypatch.setattr(flextools.Object, "SetEvaluation", failing_later)
    with pytest.raises(AssertionError):
        start("Add")
    assert len(done) > 6 and objects(cache.records) == before


def test_uninstall_takes_the_modules_out(run, start, tmp_path):
    assert "Removed" in run("plugin", "uninstall", "flex", "--dir", tmp_path / "Modules").stdout
    assert not list((tmp_path / "Modules").iterdir())
