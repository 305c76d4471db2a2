"""The FlexTools modules, against a stand-in."""

import pytest
from lxml import etree

import igtassist
from tests import flex_projects, toy
from tests.flex_projects import data_of, records_of
from tests.plugins import flextools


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
    return lambda name, modify=True: flextools.run_module(
        monkeypatch, tmp_path / f"Modules/igtassist/{name}_Guesses.py", cache, modify=modify
    )


def analyses(records):
    """Each analysis and each of its parts, with its owner, links and texts."""
    return {
        (
            guid,
            record.get("ownerguid"),
            *sorted((field.tag, *field.xpath(".//@*"), "".join(field.itertext()).strip()) for field in record),
        )
        for guid, record in records.items()
        if record.get("class") in ("WfiAnalysis", "WfiMorphBundle", "WfiGloss")
    }


def test_it_previews_then_adds_what_the_backup_gets_and_removes_it_again(start, project, cache, tmp_path):
    before, whole = analyses(cache.records), etree.tostring(cache.root)
    preview = start("Add", modify=False)
    assert "Info zuvaak: zuvaak ‘camel’" in preview and etree.tostring(cache.root) == whole
    report = igtassist.suggest(project.save(tmp_path / "p.fwbackup"))
    assert start("Add")[-1] == f"Info Added {report.filled} guess(es)."
    assert analyses(cache.records) == analyses(records_of(data_of(report.files[0].written))) > before
    assert start("Add")[-1] == "Info Added 0 guess(es)."  # though the project has not been saved yet

    cache.root.getroottree().write(cache.ProjectId.Path, encoding="utf-8")
    used = cache.root.xpath("rt[@class='WfiAnalysis']")[-1].get("guid")
    cache.root.xpath("rt[@class='Segment']/Analyses/objsur")[-1].set("guid", used)
    assert start("Remove")[-1] == f"Info Removed {report.filled - 1} guess(es)."
    cache.object(used).Delete()
    assert analyses(cache.records) == before


def test_a_failure_in_igtassist_changes_nothing(start, cache, tmp_path):
    whole = etree.tostring(cache.root)
    (tmp_path / "igtassist.toml").write_text("lexicon = 'gone.lift'")
    [said] = start("Add")
    assert said.startswith("Error") and "gone.lift" in said and etree.tostring(cache.root) == whole


def test_a_failure_while_writing_takes_back_what_was_written(start, cache, monkeypatch):
    before, evaluate, done = set(cache.records), flextools.Object.SetEvaluation, []

    def failing_later(*arguments):
        done.append(evaluate(*arguments))
        assert len(done) < 3

    monkeypatch.setattr(flextools.Object, "SetEvaluation", failing_later)
    with pytest.raises(AssertionError):
        start("Add")
    assert len(done) == 3 and set(cache.records) == before


def test_uninstall_takes_the_modules_out(run, start, tmp_path):
    assert "Removed" in run("plugin", "uninstall", "flex", "--dir", tmp_path / "Modules").stdout
    assert not list((tmp_path / "Modules").iterdir())
