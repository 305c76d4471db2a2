"""Files as their authors saved them. The quick `lookup` engine stands in wherever accuracy is not the point."""

import fnmatch
import json
import re
import shutil

import pympi
import pytest
from lxml import etree

import igtassist
from igtassist.igt import leipzig
from igtassist.igt.model import sentences_of
from tests import helpers
from tests.helpers import (
    CORPORA,
    analyses,
    document,
    eaf_faults,
    every_other,
    needs_shared,
    schema_errors,
    sources,
    words,
)

pytestmark = needs_shared

TEXTS = [
    (folder, row)
    for folder in ("flex", "elan", "toolbox")
    for row in sources(folder)
    if not re.search(r"\.lift|hinuq", row["file"])
]
# Files that repeat another's layout add only time to the slower tests.
ALIKE = re.compile(r"sanzhi-(ramazan|kurban|asabali|patima|dragon)|fanbyak-sj1|aingae-(lengua|kuankuan)")
DISTINCT = [CORPORA / folder / row["file"] for folder, row in TEXTS if not ALIKE.search(row["file"])]
GLOSSED = [path for path in DISTINCT if not re.search("unglossed|saymore|freeform|fwbackup|ambrym", path.name)]


def by_name(value):
    return value["file"] if isinstance(value, dict) else getattr(value, "name", None)


@pytest.mark.parametrize(("folder", "row"), TEXTS, ids=by_name)
def test_words_are_counted_as_in_the_sources(folder, row):
    assert len(words(CORPORA / folder / row["file"])) == pytest.approx(int(row["words"]), rel=0.03)


def assert_roles(read, row, names):
    for role in ("text", "word", "morph", "gloss", "translation"):
        pattern, found = row[f"{role}_tier"], [names.get(name, name) for name in read.roles.get(role, [])]
        if pattern in ("-", "(inside word tier)"):
            assert not found, role
        elif role == "translation":
            assert fnmatch.filter(found, pattern)
        else:
            assert found and fnmatch.filter(found, pattern) == found, role
    assert not read.doubt


@pytest.mark.parametrize("row", [row for row in sources("toolbox") if "hinuq" not in row["file"]], ids=by_name)
def test_toolbox_roles_are_found_with_and_without_names(row, tmp_path):
    path, new = CORPORA / "toolbox" / row["file"], {}
    assert_roles(document(path), row, {})
    renamed = tmp_path / "renamed.txt"
    renamed.write_text(
        re.sub(r"(?m)^\\(?!_|id)\w+", lambda m: new.setdefault(m[0], f"\\x{len(new)}"), path.read_text("utf-8")),
        "utf-8",
    )
    assert analyses(renamed) == analyses(path)


def test_stray_bytes_get_a_message_with_their_line(run):
    path = CORPORA / "toolbox" / "hinuq-pear.txt"
    message = run("check", path, status=1).stderr
    assert "line 155" in message and "--encoding" in message


def assert_fills_and_restores(run, path):
    before, is_xml = path.read_bytes(), path.suffix != ".txt"
    errors, faults = (schema_errors(path) if is_xml else None, eaf_faults(path) if path.suffix == ".eaf" else None)
    run("suggest", path, "--engine", "lookup")
    after = path.read_bytes()
    assert any(word.suggested for word in words(path))
    if is_xml:
        assert not schema_errors(path) - errors
    if path.suffix == ".eaf":
        assert not eaf_faults(path) - faults
        assert after.count(b"<TIME_SLOT ") == before.count(b"<TIME_SLOT ")
        assert any("review" in name for name in pympi.Eaf(str(path), suppress_version_warning=True).tiers)
    run("suggest", path, "--engine", "lookup")
    assert path.read_bytes() == after
    run("reject", path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("source", [path for path in GLOSSED if "jita" not in path.name], ids=by_name)
def test_every_fifth_sentence_is_filled_and_restored(run, source, tmp_path):
    strip = {".eaf": helpers.strip_eaf, ".txt": helpers.strip_toolbox}.get(source.suffix, helpers.strip_flextext)
    assert_fills_and_restores(run, strip(source, tmp_path / source.name))


@pytest.mark.parametrize("how", [{"roles": ["gloss"]}, {"blank": True}], ids=["glosses-only", "blanked"])
@pytest.mark.parametrize(
    "source", [p for p in GLOSSED if p.suffix == ".eaf" and p.stat().st_size < 2_000_000], ids=by_name
)
def test_other_kinds_of_empty_are_filled_and_restored(run, source, how, tmp_path):
    assert_fills_and_restores(run, helpers.strip_eaf(source, tmp_path / source.name, **how))


def test_another_programs_guesses_stay_unless_told_otherwise(run, tmp_path):
    path = tmp_path / "jita.flextext"
    shutil.copyfile(CORPORA / "flex" / "jita-paratext.flextext", path)
    before, guessed = path.read_bytes(), {n: word.gloss for n, word in enumerate(words(path)) if word.gloss}
    assert "another program's guess" in run("suggest", path).stdout
    assert {n: word.gloss for n, word in enumerate(words(path)) if n in guessed} == guessed
    run("suggest", path, "--replace-guesses")
    assert any(word.suggested for n, word in enumerate(words(path)) if n in guessed)
    run("reject", path)
    assert path.read_bytes() == before


def content(texts):
    return [
        (
            [(w.form, [(m.marked, m.gloss) for m in w.morphemes], w.gloss) for w in s.words if w.is_word],
            list(s.translations.values()),
        )
        for s in sentences_of(texts)
    ]


@pytest.mark.parametrize("source", every_other(DISTINCT), ids=by_name)
def test_conversions_keep_the_content(source, tmp_path):
    texts = igtassist.read(source)
    for name in ("a.flextext", "a.eaf", "a.json"):
        igtassist.write(texts, tmp_path / name)
        assert content(igtassist.read(tmp_path / name)) == content(texts), name
    assert not schema_errors(tmp_path / "a.flextext")
    for text in texts:
        text.original = None  # so that each format is written anew
    for name in ("b.flextext", "b.eaf"):
        igtassist.write(texts, tmp_path / name)
        assert content(igtassist.read(tmp_path / name)) == content(texts) and not schema_errors(tmp_path / name), name
    assert not eaf_faults(tmp_path / "b.eaf")
    for to in ("backslash", "toolbox"):
        igtassist.write(texts, tmp_path / f"{to}.txt", to=to)
        again = igtassist.read(tmp_path / f"{to}.txt")
        # What was wrong with a sentence of the source may still be.
        pairs = zip(*([s for s in sentences_of(each) if s.words] for each in (texts, again)), strict=True)
        assert not [new.problem for old, new in pairs if new.problem and not old.problem]
        sizes = [
            [len(w.morphemes) for s in sentences_of(t) for w in s.words if w.analysed and w.is_word]
            for t in (texts, again)
        ]
        assert sizes[0] == sizes[1], to


def test_a_mixed_folder_keeps_its_languages_apart(run, tmp_path):
    names = [
        "elan/multicast-sanzhi-mill.eaf",
        "elan/doreco-fanbyak-rl1-2.eaf",
        "elan/eopas-veraa.eaf",
        "elan/poio-turkish.eaf",
    ]
    names += ["elan/toolbox-goemai.eaf", "flex/apalai.flextext", "flex/kalamang.flextext", "toolbox/tuwari.txt"]
    unglossed = ["elan/freiburg-komi-unglossed.eaf", "elan/lingview-aingae-dialogue-unglossed.eaf"]
    own = {}
    for name in names:
        source = CORPORA / name
        strip = {".eaf": helpers.strip_eaf, ".txt": helpers.strip_toolbox}.get(source.suffix, helpers.strip_flextext)
        own[strip(source, tmp_path / source.name)] = {leipzig.gloss_of(word) for word in words(source)}
    copies = [shutil.copyfile(CORPORA / name, tmp_path / name.partition("/")[2]) for name in unglossed]
    result = run("suggest", tmp_path, "--engine", "lookup")
    for path, glosses in own.items():
        suggested = {leipzig.gloss_of(word) for word in words(path) if word.suggested}
        assert suggested and suggested <= glosses, path.name
    for name, copy in zip(unglossed, copies, strict=True):
        assert copy.read_bytes() == (CORPORA / name).read_bytes() and copy.name in result.stderr


def test_a_speaker_of_another_language_is_left_alone(run, tmp_path):
    path = helpers.strip_eaf(CORPORA / "elan" / "corpa-beja-conv.eaf", tmp_path / "beja.eaf", helpers.last_part)
    assert "another language (speaker SP3)" in run("suggest", path, "--engine", "lookup").stdout
    assert not etree.parse(path).xpath("TIER[@PARENT_REF='tx@SP3']")


def test_tiers_are_created_for_both_speakers_from_flex_files(run, tmp_path):
    path = tmp_path / "dialogue.eaf"
    shutil.copyfile(CORPORA / "elan" / "lingview-aingae-dialogue-unglossed.eaf", path)
    before = path.read_bytes()
    run("suggest", path, "--engine", "lookup", "--train", CORPORA / "flex" / "aingae-chicha.flextext")
    roles = json.loads(run("check", path, "--json").stdout)["files"][0]["roles"]
    assert [len(roles[role]) for role in ("word", "morph", "gloss", "review")] == [2, 2, 2, 2]
    assert not schema_errors(path) and not eaf_faults(path)
    assert len(pympi.Eaf(str(path), suppress_version_warning=True).tiers) == 21
    run("reject", path)
    assert path.read_bytes() == before


def test_the_notes_only_file_holds_nothing_else(run, tmp_path):
    path = helpers.strip_flextext(CORPORA / "flex" / "apalai.flextext", tmp_path / "a.flextext")
    run("suggest", path, "--engine", "lookup")
    notes = tmp_path / "a.notes.flextext"
    assert not schema_errors(notes, "9.0") and not schema_errors(notes, "9.3")
    phrases = etree.parse(notes).findall(".//phrase")
    assert phrases and {phrase.get("guid") for phrase in phrases} <= set(etree.parse(path).xpath("//phrase/@guid"))
    for phrase in phrases:
        assert list(phrase.attrib) == ["guid"]
        assert [(child.tag, child.get("type"), len(child)) for child in phrase] == [
            ("words", None, 0),
            ("item", "note", 0),
        ]


@pytest.mark.parametrize("name", [row["file"] for row in sources("doreco")])
def test_each_glossed_doreco_file_is_filled_and_restored(run, name, tmp_path):
    if not any(word.glossed for word in words(CORPORA / "doreco" / name)):
        assert "Nothing to learn from" in run("suggest", CORPORA / "doreco" / name, "--dry-run", status=1).stderr
        return
    assert_fills_and_restores(run, helpers.strip_eaf(CORPORA / "doreco" / name, tmp_path / name))
