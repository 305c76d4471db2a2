"""scripts/prepare_prior_corpora.py, on invented corpora in local repositories."""

import csv
import json
import re
import shutil
import subprocess
import sys
from importlib import import_module
from xml.etree import ElementTree

import pytest

from tests.helpers import ROOT

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
COLUMNS = {
    "ID": "id",
    "Primary_Text": "primaryText",
    "Analyzed_Word": "analyzedWord",
    "Gloss": "gloss",
    "Translated_Text": "translatedText",
}
DOGS = ("Talomi nuka.", "talo-mi nuka", "dog-PL sleep", "The dogs are asleep.")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    return import_module("prepare_prior_corpora")


def write_cldf(folder, rows):
    """Each row has a text, its morphs, their glosses and a translation."""
    folder.mkdir(parents=True, exist_ok=True)
    columns = [{"name": name, "propertyUrl": TERMS + term} for name, term in COLUMNS.items()]
    for column in columns[2:4]:
        column["separator"] = "\t"
    table = {"url": "examples.csv", "dc:conformsTo": TERMS + "ExampleTable", "tableSchema": {"columns": columns}}
    (folder / "cldf-metadata.json").write_text(json.dumps({"tables": [table]}))
    with (folder / "examples.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for number, (text, morphs, glosses, translation) in enumerate(rows):
            writer.writerow([number, text, morphs.replace(" ", "\t"), glosses.replace(" ", "\t"), translation])
    return folder / "examples.csv"


def write_recording(path, sentences):
    """A file with DoReCo's tiers. A sentence is a translation and its words, and a word its form and its morphemes."""
    root = ElementTree.Element("ANNOTATION_DOCUMENT")
    ElementTree.SubElement(root, "HEADER")
    times = ElementTree.SubElement(root, "TIME_ORDER")
    parents = {"ref": "", "tx": "ref", "ft": "ref", "wd": "ref", "mb": "wd", "gl": "mb"}
    tiers = {}
    for name, parent in parents.items():
        tiers[name] = ElementTree.SubElement(root, "TIER", TIER_ID=f"{name}@A", LINGUISTIC_TYPE_REF=name)
        kind = ElementTree.SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=name)
        if parent:
            tiers[name].set("PARENT_REF", f"{parent}@A")
            kind.set("CONSTRAINTS", "Symbolic_Subdivision" if name in ("wd", "mb") else "Symbolic_Association")

    def add(tier, value, tag="REF_ANNOTATION", **links):
        name = f"{tier}{len(tiers[tier])}"
        holder = ElementTree.SubElement(tiers[tier], "ANNOTATION")
        annotation = ElementTree.SubElement(holder, tag, links, ANNOTATION_ID=name)
        ElementTree.SubElement(annotation, "ANNOTATION_VALUE").text = value
        return name

    for second in range(len(sentences) + 1):
        ElementTree.SubElement(times, "TIME_SLOT", TIME_SLOT_ID=f"t{second}", TIME_VALUE=f"{second}000")
    for number, (translation, words) in enumerate(sentences):
        span = {"TIME_SLOT_REF1": f"t{number}", "TIME_SLOT_REF2": f"t{number + 1}"}
        sentence = add("ref", f"story_{number}", "ALIGNABLE_ANNOTATION", **span)
        add("tx", " ".join(form for form, *_ in words), ANNOTATION_REF=sentence)
        add("ft", translation, ANNOTATION_REF=sentence)
        for form, *morphemes in words:
            word = add("wd", form, ANNOTATION_REF=sentence)
            for morph, gloss in morphemes:
                add("gl", gloss, ANNOTATION_REF=add("mb", morph, ANNOTATION_REF=word))
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(path, encoding="utf-8")


def story(translation, length):
    """Sentences of two words."""
    return [(translation, [("talomi", ("talo", "dog"), ("-mi", "-PL")), ("nuka", ("nuka", "sleep"))])] * length


def git(folder, *arguments):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    command = ["git", "-C", folder, *settings, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder):
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Add the corpus")
    return git(folder, "rev-parse", "HEAD")


@pytest.fixture
def published(tmp_path, script):
    """A repository of two corpora that has changed since the commit that its sources name."""
    folder = tmp_path / "server" / "owner" / "corpora"
    write_cldf(folder / "cldf", [DOGS])
    write_recording(folder / "data" / "core" / "story.eaf", story("The dogs sleep.", 1))
    (folder / "cldf" / "media").mkdir()
    (folder / "cldf" / "media" / "story.wav").write_text("sound")
    git(folder, "init")
    git(folder, "config", "uploadpack.allowFilter", "true")
    pinned = commit(folder)
    write_cldf(folder / "cldf", [DOGS, DOGS])
    commit(folder)
    table = script.Source("table", folder.as_uri(), "cldf/examples.csv", pinned, 2)
    return [table, table._replace(name="recorded", path="data/core")]


def lines_of(script, sentences, folder):
    """The words, morphs and glosses that are written for these sentences."""
    path = folder / "written.txt"
    script.igtassist.write([script.Text("", sentences)], path, to="backslash")
    return tuple(re.findall(r"(?m)^\\[tmg] (.*)", path.read_text("utf-8")))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        pytest.param(
            ("Nuka, sepa!", "# 0 nuka % # ZERO sepa", "# 0_he sleep % # ZERO eat"),
            ("Nuka sepa", "nuka sepa", "sleep eat"),
            id="signs that are not speech",
        ),
        pytest.param(
            ("talumi kisepara?", "talo -mi ki= sepa =ra ?", "dog PL 3= eat =Q "),
            ("talumi kisepara", "talo-mi ki=sepa=ra", "dog-PL 3=eat=Q"),
            id="affixes and clitics as tokens",
        ),
        pytest.param(
            ("Sumepa ra talo", "s<um>epa =ra talo", "<AV>eat =Q dog"),
            ("sumepara talo", "s<um>epa=ra talo", "<AV>eat=Q dog"),
            id="a text that is cut otherwise",
        ),
        pytest.param(
            ("talonuka sepa kiro", "talo nuka sepa-kiro", "dog sleep eat-PST"),
            ("talo nuka sepakiro", "talo nuka sepa-kiro", "dog sleep eat-PST"),
            id="as many words by chance",
        ),
        pytest.param(
            ("talo nuka", "talo nuka", "dog sleep-3SG"),
            ("talo nuka", "talo nuka", "dog sleep.3SG"),
            id="a word that is not segmented",
        ),
    ],
)
def test_a_row_becomes_whole_glossed_words(script, tmp_path, row, expected):
    table = write_cldf(tmp_path, [(*row, "It is so.")])
    assert lines_of(script, script.read_cldf(table), tmp_path) == expected


def test_rows_that_cannot_be_learned_from_are_left_out(script, tmp_path):
    rows = [
        ("talo nuka", "", "", "It has no analysis."),
        ("talo nuka", "talo nuka", "dog sleep", ""),
        ("talomi nuka", "talo -mi nuka", "dog  sleep", "A morph has no gloss."),
        ("talomi nuka", "talo-mi nuka", "dog sleep", "A word has too few glosses."),
        ("talo nukara", "talo nuka =ra", "dog sleep-3SG =Q", "A word has too many glosses."),
        DOGS,
    ]
    sentences = script.read_cldf(write_cldf(tmp_path, rows))
    assert [sentence.translation() for sentence in sentences] == ["The dogs are asleep."]


def test_a_recording_loses_its_pauses_and_its_unfinished_sentences(script, tmp_path):
    hesitant = [("<<fs>ta>",), ("<p:>",), ("talomi", ("talo", "wild dog"), ("mi", "PL")), ("ra", ("=ra", "=Q"))]
    unfinished = [("talo", ("talo", "dog")), ("sepa", ("sepa", "****"))]
    write_recording(tmp_path / "story.eaf", [("Are they the dogs?", hesitant), ("The dog is eating.", unfinished)])
    sentences = script.read_recording(tmp_path / "story.eaf")
    assert lines_of(script, sentences, tmp_path) == ("talomi ra", "talo-mi ra", "wild.dog-PL Q")


@pytest.mark.parametrize(("words", "expected"), [(1, "c"), (7, "aac"), (100, "aabbbbc")])
def test_the_smallest_recordings_make_up_the_size(script, tmp_path, words, expected):
    for name, length in {"a": 2, "b": 4, "c": 1}.items():
        write_recording(tmp_path / f"{name}.eaf", story(f"The dogs are asleep in {name}", length))
    sentences = script.read_doreco(tmp_path, words)
    assert "".join(sentence.translation()[-1] for sentence in sentences) == expected


@needs_git
def test_the_pinned_commit_is_fetched_without_sound_and_then_used_offline(script, published, tmp_path):
    checkouts = tmp_path / "checkouts"
    assert script.prepare(published, tmp_path / "first", checkouts) == []
    checkout = checkouts / "owner" / "corpora"
    assert not (checkout / "cldf" / "media").exists()
    assert "?" in git(checkout, "rev-list", "--objects", "--missing=print", "HEAD")

    (tmp_path / "server").rename(tmp_path / "gone")
    assert script.prepare(published, tmp_path / "second", checkouts) == []
    for output in (tmp_path / "first", tmp_path / "second"):
        table = (output / "table.txt").read_text("utf-8")
        assert table == "\\t Talomi nuka\n\\m talo-mi nuka\n\\g dog-PL sleep\n\\l The dogs are asleep.\n"
        assert "\\m talo-mi nuka\n" in (output / "recorded.txt").read_text("utf-8")


@needs_git
def test_a_failed_fetch_leaves_no_checkout_and_the_others_go_on(script, published, tmp_path, monkeypatch, capsys):
    lost = published[0]._replace(name="lost", repository=(tmp_path / "owner" / "lost").as_uri())
    monkeypatch.setattr(script, "read_sources", lambda: [lost, published[0]])
    monkeypatch.setattr(sys, "argv", ["prepare_prior_corpora.py", str(tmp_path / "output")])
    with pytest.raises(SystemExit, match="Not prepared: lost"):
        script.main()
    assert "lost: git fetch failed" in capsys.readouterr().err
    assert [path.name for path in (tmp_path / "output").glob("*.txt")] == ["table.txt"]
    assert [path.name for path in (tmp_path / "output" / "checkouts" / "owner").iterdir()] == ["corpora"]


@needs_git
def test_a_checkout_of_another_commit_is_refused_and_left_alone(script, published, tmp_path, capsys):
    clone = tmp_path / "server" / "owner" / "corpora"
    head = git(clone, "rev-parse", "HEAD")
    assert script.prepare(published[:1], tmp_path / "output", tmp_path / "server") == ["table"]
    assert "is not a checkout of commit" in capsys.readouterr().err
    assert git(clone, "rev-parse", "HEAD") == head


def test_the_sources_are_those_that_the_docs_credit(script):
    credited = re.findall(r"\| (\S+), (\w{7}) \|", (ROOT / "docs" / "prior.md").read_text("utf-8"))
    sources = script.read_sources()
    listed = [(source.repository.removeprefix("https://github.com/"), source.commit[:7]) for source in sources]
    assert listed == credited
    assert all(len(source.commit) == 40 for source in sources)
