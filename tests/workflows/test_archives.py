"""Converting without loss, and saying what is lost where the target cannot hold it."""

import html
import io
import json
import os
import re
import shutil
from urllib.parse import unquote

import docx
import openpyxl
import pympi
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import igtassist
from igtassist import Morpheme, Sentence, Text, Word
from igtassist.converters.registry import FORMATS, WRITABLE
from igtassist.igt.model import Extra
from igtassist.project.project import Project
from igtassist.workflows.conversion import Conversion
from igtassist.workflows.convert import convert_files
from tests import toy
from tests.helpers import CORPORA, EXAMPLES, eaf, eaf_faults, needs_shared, tier_values, words

LINES = toy.sentences(12)
MEDIA = (
    '<MEDIA_DESCRIPTOR MEDIA_URL="file:///D:/old/my%20rec.wav" MIME_TYPE="audio/x-wav" '
    'RELATIVE_MEDIA_URL="../audio/my%20rec.wav" TIME_ORIGIN="15000"/>'
)


@pytest.fixture
def rich(tmp_path):
    """With tiers that are no interlinear text, timed words, a blank segment, and a recording."""
    tiers = toy.elan_tiers(LINES, more=("ps",))
    tiers[0] = (*tiers[0][:3], [*tiers[0][3], ""], tiers[0][4])
    tiers[3] = ("mot@A", "ref@A", "in", *tiers[3][3:])
    tiers += [
        ("gesture", None, "top", ["nods", "points"], {"offset": 2500}),
        ("graid@A", "mot@A", "as", toy.per_word(LINES, lambda word: "np:s")),
        ("tone@A", "mb@A", "as", ["HL", "LH"]),
    ]
    for name in ("audio", "texts"):
        (tmp_path / name).mkdir()
    (tmp_path / "audio/my rec.wav").touch()
    (tmp_path / "texts/a.eaf").write_bytes(
        eaf(tiers, MEDIA).replace(b'TIER_ID="ge@A"', b'ANNOTATOR="KL" TIER_ID="ge@A"')
    )
    return tmp_path / "texts/a.eaf"


def there_and_back(run, source, folder, to):
    run("convert", source, "--to", "json", "-o", folder / "json/deep/a.json", "--strict", *encoding_of(source))
    run("convert", folder / "json/deep/a.json", "--to", to, "-o", folder / f"back/a{source.suffix}", "--strict")
    return folder / f"back/a{source.suffix}"


def encoding_of(path):
    return ("--encoding", "latin-1") * (path.suffix == ".txt")


def walk(path):
    """Every element, with its relative links followed."""

    def value(name, text):
        is_link = name.startswith("RELATIVE_") or (
            name in ("MEDIA_URL", "location") and text and ":" not in text and text[0] != "/"
        )
        return os.path.normpath(path.parent / unquote(text.removeprefix("file:"))) if is_link else text

    return [
        (element.tag, {name: value(name, text) for name, text in element.items()}, element.text)
        for element in etree.parse(path).iter(etree.Element)
    ]


def real(*patterns):
    paths = sorted(path for pattern in patterns for path in CORPORA.glob(pattern))
    return [pytest.param(path, id=path.name) for path in paths]


def test_an_eaf_file_comes_back_from_json_as_it_was(run, rich, tmp_path):
    back = there_and_back(run, rich, tmp_path, "eaf")
    assert walk(back) == walk(rich)
    [text] = json.loads((tmp_path / "json/deep/a.json").read_bytes())["texts"]
    assert {"name": "gesture", "value": "nods", "type": "top-type", "start": 2500, "end": 12500} in text["extras"]
    assert text["sentences"][0]["words"][0]["morphemes"][0]["extras"][0]["value"] == "HL"
    assert str(tmp_path) not in (tmp_path / "json/deep/a.json").read_text("utf-8")


@needs_shared
@pytest.mark.parametrize("source", real("elan/*.[eE][aA][fF]", "doreco/*.eaf"))
def test_real_eaf_files_come_back_as_they_were(run, source, tmp_path):
    back = there_and_back(run, source, tmp_path, "eaf")
    assert walk(back) == walk(source)
    one, other = (pympi.Eaf(str(path), suppress_version_warning=True) for path in (source, back))
    assert (one.tiers, one.timeslots, one.controlled_vocabularies) == (
        other.tiers,
        other.timeslots,
        other.controlled_vocabularies,
    )


@pytest.mark.parametrize("source", [EXAMPLES / "turkish.flextext", *real("flex/*.flextext", "flex/*.xml")])
def test_flextext_comes_back_with_every_item_and_attribute(run, source, tmp_path):
    def content(path):
        # FLEx's importer needs `phrase` for a sentence, and no blank morph type.
        kept = (
            (attributes, (text or "").strip())
            for tag, attributes, text in walk(path)
            if tag not in ("phrases", "document")
        )
        return [({name: value for name, value in attributes.items() if value}, text) for attributes, text in kept]

    assert content(there_and_back(run, source, tmp_path, "flextext")) == content(source)


@needs_shared
@pytest.mark.parametrize("source", real("toolbox/*.txt"))
def test_toolbox_comes_back_with_every_field(run, source, tmp_path):
    try:
        before = source.read_text("utf-8-sig")
    except UnicodeDecodeError:
        before = source.read_text("latin-1")
    assert there_and_back(run, source, tmp_path, "toolbox").read_text("utf-8").split() == before.split()


def test_toolbox_keeps_its_own_markers_and_gets_its_words_into_columns(run, tmp_path):
    source = re.sub(r"(?m)^(\\tx .*)", lambda line: " ".join(line[1].split()) + "\n\\dt today", toy.toolbox(LINES))
    (tmp_path / "a.txt").write_text(source, "utf-8")
    back = there_and_back(run, tmp_path / "a.txt", tmp_path, "toolbox").read_text("utf-8")
    assert back.split() == source.split() and back.replace("\n\\dt today", "") == toy.toolbox(LINES)


def test_a_text_that_has_been_changed_is_written_as_it_now_is(rich, tmp_path):
    [text] = igtassist.read(rich)
    gone = text.sentences.pop().translation()
    for name in ("b.json", "b.eaf"):
        igtassist.write([text], tmp_path / name)
        assert gone not in (tmp_path / name).read_text("utf-8")
    assert tier_values(tmp_path / "b.eaf", "gesture") == ["nods", "points"] and not eaf_faults(tmp_path / "b.eaf")
    descriptor = etree.parse(tmp_path / "b.eaf").find(".//MEDIA_DESCRIPTOR")
    assert (descriptor.get("RELATIVE_MEDIA_URL"), descriptor.get("TIME_ORIGIN")) == ("./audio/my%20rec.wav", "15000")


def test_a_copy_elsewhere_still_finds_its_recording_and_has_its_blank_segment(run, rich, tmp_path):
    run("convert", rich, "--to", "eaf", "-o", tmp_path / "far/away/b.eaf", "--strict")
    assert (tmp_path / "far/away/b.eaf").read_bytes() == rich.read_bytes().replace(b'"../audio', b'"../../audio')


@pytest.mark.parametrize("to", ["flextext", "toolbox"])
def test_other_formats_get_the_recording_s_own_times_and_the_other_tiers(run, rich, tmp_path, to):
    [report] = json.loads(run("convert", rich, "--to", to, "-o", tmp_path / "out/b.x", "--json").stdout)["converted"]
    [text], written = igtassist.read(tmp_path / "out/b.x"), (tmp_path / "out/b.x").read_text("utf-8")
    assert text.sentences[0].start == 15000 and (tmp_path / "out" / unquote(text.media[0])).is_file()
    assert all(value in written for value in ("17.500-27.500 nods", "np:s", "HL", "KL"))
    assert [m.category for word in words(tmp_path / "out/b.x") for m in word.morphemes] == toy.per_morph(
        LINES, "category"
    )
    lost = {"untranscribed segments": 1, "mot@A": len(words(rich))} if to == "flextext" else {}
    assert {loss["what"]: loss["count"] for loss in report["losses"]} == lost | {"media links": 1}


def test_the_report_counts_by_tier_and_strict_writes_nothing(run, rich, tmp_path):
    arguments = ("convert", rich, "--to", "backslash", "-o", tmp_path / "b.txt")
    assert "would lose" in run(*arguments, "--strict", status=1).stderr and not (tmp_path / "b.txt").exists()
    said = run(*arguments).stdout
    assert all(
        line in said for line in ("- gesture: 2", "- tone@A: 2", "- sentence references (ref@A): 12", "- times: 12")
    )


@pytest.mark.parametrize("to", ["flextext", "eaf", "toolbox", "backslash", "json", "csv", "xlsx", "cldf"])
def test_the_example_loses_nothing(run, tmp_path, to):
    run("convert", EXAMPLES / "turkish.txt", "--to", to, "-o", tmp_path / "out", "--strict")


@st.composite
def documents(draw):
    """Each value is a word of its own that no other holds, with the name under which its loss is to be reported."""
    values = {}

    def value(what, optional=True):
        if optional and draw(st.booleans()):
            return ""
        letters = "".join("bcdfghjklm"[int(digit)] + "a" for digit in f"{len(values):03}")
        values[f"z{letters}q"] = what
        return f"z{letters}q"

    def extras(name):
        return tuple(Extra(name, its) for its in [value(name)] if its)

    def morpheme(place):
        more = {tag: gloss for tag in ["es"] if (gloss := value("glosses"))}
        details = {"category": value("categories"), "citation": value("citation"), "other_glosses": more}
        return Morpheme(
            value("morphs", False), value("glosses", False), "-" * bool(place), **details, extras=extras("tone")
        )

    def word():
        morphemes = [morpheme(place) for place in range(draw(st.integers(0, 2)))]
        details = {"category": value("categories"), "extras": extras("role")}
        return Word(value("words", False), morphemes, value("glosses"), **details)

    def sentence(number):
        tokens = [word() for _ in range(draw(st.integers(1, 3)))]
        translations = {tag: its for tag in ("en", "fr") if (its := value("translations"))}
        notes, text = list(filter(None, [value("notes")])), " ".join(each.form for each in tokens)
        about = {"id": value("references"), "speaker": value("speakers"), "extras": extras("mood")}
        return Sentence(text, tokens, translations, notes, **about, start=2000 * number, end=2000 * number + 1500)

    texts = [
        Text(value("titles"), [sentence(3 * place + n) for n in range(2)], "tok", "en", extras=extras("genre"))
        for place in range(draw(st.integers(1, 2)))
    ]
    return texts, values


def content_of(path):
    if path.suffix == ".xlsx":
        return str(list(openpyxl.load_workbook(io.BytesIO(path.read_bytes())).active.values))
    if path.suffix == ".docx":
        return "".join(docx.Document(path).element.xpath("//w:t/text()"))
    files = sorted(path.glob("*.csv")) if path.is_dir() else [path]
    return html.unescape("".join(file.read_text("utf-8") for file in files))


@pytest.mark.parametrize("source", ["flextext", "eaf", "toolbox", "backslash", "json", "csv", "xlsx", "cldf"])
@settings(max_examples=4)
@given(document=documents())
def test_each_value_is_in_the_output_or_in_the_report(tmp_path_factory, source, document):
    (texts, values), folder = document, tmp_path_factory.mktemp("pairs")
    igtassist.write(texts, path := folder / f"source{FORMATS[source].suffix}", to=source)
    there = [value for value in values if value in content_of(path)]
    for to in set(WRITABLE) - {"flex-notes"}:  # which is meant to hold suggestions alone
        report = convert_files(Project.open(path), folder / to, Conversion(to))
        assert not report.failed, report.failed
        [converted] = report.converted
        missing = [value for value in there if value not in content_of(converted.output)]
        # Extras that share a field, or glosses that share a word, are lost together.
        assert bool(missing) <= bool(converted.losses), (to, [values[its] for its in missing])
        reported = " ".join(converted.lost).lower()
        for what in {values[its] for its in missing} & {"words", "morphs", "translations", "notes", "speakers"}:
            assert what in reported, (to, what, reported)
        assert to not in ("json", "eaf", source) or not missing


@pytest.fixture
def stories(tmp_path):
    titles = ["One", "a/b: c?", "one", ""]
    texts = (toy.toolbox(LINES[n : n + 3]).partition("\n")[2].replace("Story", title) for n, title in enumerate(titles))
    (tmp_path / "in").mkdir()
    (tmp_path / "in/all.txt").write_text("\\_sh v3.0  400  Text\n" + "".join(texts), "utf-8")
    return tmp_path / "in/all.txt"


@pytest.mark.parametrize("to", ["eaf", "toolbox"])
def test_split_writes_a_file_for_each_text(run, stories, tmp_path, to):
    run("convert", stories, "--to", to, "-o", tmp_path / "out", "--split", "--strict")
    paths = [tmp_path / "out" / f"{name}{FORMATS[to].suffix}" for name in ("One", "a_b_ c_", "one-2", "text 4")]
    assert set((tmp_path / "out").iterdir()) == set(paths)
    assert [igtassist.read(path)[0].sentences[0].text for path in paths] == [line.text for line in LINES[:4]]


def test_texts_that_share_one_file_are_reported_as_run_together(run, stories, tmp_path):
    assert "the division into texts: 3" in run("convert", stories, "--to", "eaf", "-o", tmp_path / "a.eaf").stdout


def test_update_converts_only_what_has_changed_and_spares_what_was_worked_in(run, stories, tmp_path):
    other = shutil.copyfile(stories, stories.with_name("other.txt"))

    def update(status=0):
        said = run(
            "convert", stories.parent, "--to", "flextext", "-o", tmp_path / "out", "--update", "--json", status=status
        )
        return [len(json.loads(said.stdout)[key]) for key in ("converted", "unchanged", "failed")]

    run("convert", stories.parent, "--to", "flextext", "-o", tmp_path / "out")
    stories.touch()
    assert update() == [0, 2, 0]
    other.write_bytes(other.read_bytes().replace(b"One", b"First"))
    output = tmp_path / "out/other.flextext"
    assert update() == [1, 1, 0] and "First" in output.read_text("utf-8")
    output.write_bytes(theirs := output.read_bytes().replace(b"First", b"Mine"))
    other.write_bytes(other.read_bytes().replace(b"First", b"Second"))
    (tmp_path / "out/all.flextext").unlink()
    assert update(status=1) == [1, 0, 1] and output.read_bytes() == theirs
