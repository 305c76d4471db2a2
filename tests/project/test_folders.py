"""What is picked up from a folder, and what `check` says of dictionaries."""

import json
import shutil

import pytest

from tests import toy
from tests.converters.test_dictionary_tables import dataset
from tests.helpers import analyses

STEMS = list(dict.fromkeys(word[0][:2] for line in toy.sentences(20) for word in line.words))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "c").mkdir()
    (tmp_path / "c/story.txt").write_text(toy.backslash(toy.sentences(20)) + "\n\\t zuvak\n", "utf-8")
    return tmp_path / "c"


def sheet(path, headings, pairs):
    path.write_text(headings + "".join(f"{form},{gloss}\n" for form, gloss in pairs), "utf-8")
    return path


def check(run, *arguments, status=0):
    return json.loads(run("check", "--json", *arguments, status=status).stdout)


def names(listed):
    return sorted(item["path"].replace("\\", "/").rpartition("/")[2] for item in listed)


@pytest.mark.parametrize(
    ("headings", "is_true", "is_used"),
    [
        ("", True, True),
        ("Toku,Inglis\n", True, True),
        ("Form,Gloss\n", False, True),
        ("", False, False),
        ("Word,Rhyme\n", False, False),
        ("Word,Pronunciation\n", False, False),
    ],
)
def test_a_sheet_in_a_folder_must_prove_itself(run, folder, headings, is_true, is_used):
    sheet(folder / "list.csv", headings, [(form, gloss if is_true else form[::-1] + "x") for form, gloss in STEMS])
    report = check(run, folder)
    assert names(report["dictionaries"]) == (["list.csv"] if is_used else [])
    assert names(report["skipped"]) == ([] if is_used else ["list.csv"])
    assert names(report["files"]) == ["story.txt"]


def test_check_counts_the_entries_and_shows_one(run, folder, tmp_path):
    (tmp_path / "alone").mkdir()
    path = sheet(tmp_path / "alone/words.csv", "Form,Gloss\n", [("zuvak", "camel"), ("-ri", "PL"), ("dor", "")])
    for arguments in ([path], [path.parent], [folder, path], [folder, "--lexicon", path]):
        [dictionary] = check(run, *arguments)["dictionaries"]
        assert (dictionary["entries"], dictionary["unused"], dictionary["problems"]) == (2, ["dor"], [])
    said = run("check", path).stdout
    assert "2 entries, and 1 more that gave nothing (dor)" in said
    assert "zuvak ‘camel’" in said


def test_a_dictionary_that_gave_little_is_a_problem(run, folder, tmp_path):
    path = tmp_path / "words.db"
    path.write_text("\\lx zuvak\n\\ge camel\n" + "".join(f"\n\\lx {form}\n\\zz {gloss}\n" for form, gloss in STEMS))
    wrong = f"{len(STEMS)} of its {len(STEMS) + 1} entries gave nothing"
    said = run("check", path).stdout
    assert wrong in said and "Nothing looks wrong" not in said
    assert wrong in run("suggest", folder, "--lexicon", path, "--engine", "lookup", "--dry-run").stderr


def test_a_long_definition_can_be_suggested_and_taken_out(run, folder):
    before = (folder / "story.txt").read_bytes()
    sheet(folder / "words.csv", "Form,Definition\n", [*STEMS, ("zuvak", "camel that is kept for its milk alone")])
    run("suggest", folder)
    assert analyses(folder / "story.txt")[-1][2] == "camel_that_is_kept_for_its…"
    run("reject", folder)
    assert (folder / "story.txt").read_bytes() == before


def test_only_the_texts_language_is_taken_from_a_dataset(run, folder):
    forms = [*(["toku", gloss, form] for form, gloss in STEMS), ["other", "WRONG", "zuvak"]]
    dataset(folder, FormTable=[["languageReference", "parameterReference", "form"], *forms])
    report = check(run, folder)
    assert [(own["language"], own["entries"]) for own in report["dictionaries"]] == [("toku", len(STEMS))]
    assert "part of the CLDF dataset" in report["skipped"][0]["reason"]


def test_a_cldf_dictionarys_examples_are_a_text(run, tmp_path):
    path = dataset(
        tmp_path,
        EntryTable=[["id", "headword"], ["1", "zuvak"]],
        SenseTable=[["entryReference", "description"], ["1", "camel"]],
        ExampleTable=[["id", "primaryText", "translatedText"], ["1", "zuvak dor", "The camel walks."]],
    )
    report = check(run, path)
    assert (report["files"][0]["sentences"], report["dictionaries"][0]["entries"]) == (1, 1)


@pytest.mark.parametrize("to", ["csv", "json", "eaf", "toolbox", "cldf"])
def test_an_untouched_export_is_no_input_beside_its_source(run, folder, to):
    run("convert", folder, "--to", to, "-o", folder / "export")
    (folder / "story.txt").write_text((folder / "story.txt").read_text("utf-8") + "\n\\t dor\n", "utf-8")
    moved = folder.rename(folder.with_name("moved"))
    report = check(run, moved)
    assert names(report["files"]) == ["story.txt"]
    assert all("made it from story.txt" in note["reason"] for note in report["skipped"])
    assert len(check(run, moved / "export")["files"]) == 1


def test_an_export_is_input_once_it_is_named_or_edited(run, folder):
    copy = folder / "copy.csv"
    run("convert", folder / "story.txt", "--to", "csv", "-o", copy)
    assert names(check(run, folder, copy)["files"]) == ["copy.csv", "story.txt"]
    said = run("suggest", folder / "story.txt", "--train", folder, "--engine", "lookup", "--dry-run").stderr
    assert "copy.csv: igtassist made it" in said
    copy.write_bytes(copy.read_bytes().replace(b"zuvak", b"zubak"))
    assert names(check(run, folder)["files"]) == ["copy.csv", "story.txt"]


def test_a_glossed_copy_is_passed_over_but_its_suggestions_can_be_settled(run, example, tmp_path):
    source, copy = example("eaf"), tmp_path / "glossed.eaf"
    run("suggest", source, "-o", copy, "--engine", "lookup")
    assert names(check(run, tmp_path)["files"]) == [source.name]
    run("reject", tmp_path)
    assert copy.read_bytes() == source.read_bytes()


def test_a_file_that_went_there_and_back_is_not_its_own_copy(run, folder):
    source, other = folder / "story.txt", folder / "story.json"
    run("convert", source, "--to", "json", "-o", other)
    shutil.move(source, folder.parent)
    run("convert", other, "--to", "backslash", "-o", source)
    assert "story.txt" in names(check(run, folder)["files"])


def test_a_copy_is_read_where_its_source_is_not(run, tmp_path):
    (tmp_path / "story.txt").write_text("\n".join(line.text + "." for line in toy.sentences(5)), "utf-8")
    run("convert", tmp_path / "story.txt", "--to", "eaf", "-o", tmp_path / "story.eaf")
    assert names(check(run, tmp_path)["files"]) == ["story.eaf"]


def test_a_copy_is_filled_where_its_source_cannot_be(run, tmp_path):
    lines = toy.sentences(5)
    rows = [(line.text, " ".join(line.hyphenated("gloss"))) for line in lines]
    source = sheet(tmp_path / "story.csv", "Text,Gloss\n", [*rows, (lines[0].text, "")])
    run("convert", source, "--to", "eaf", "-o", tmp_path / "story.eaf")
    assert names(check(run, tmp_path)["files"]) == ["story.csv"]
    assert f"story.eaf: filled {len(lines[0].words)} words" in run("suggest", tmp_path, "--engine", "lookup").stdout


def test_single_words_under_unknown_markers_are_not_filled_unasked(run, folder):
    entries = "".join(f"\\tku {form}\n\\eng {gloss}\n\n" for form, gloss in STEMS)
    (folder / "words.db").write_text(entries, "utf-8")
    run("suggest", folder, "--engine", "lookup")
    assert (folder / "words.db").read_text("utf-8") == entries


def test_a_list_that_was_filled_as_a_text_stays_one(run, tmp_path):
    entries = "".join(f"\\lex {form}\n\\mb {form}\n\\ge {gloss}\n\n" for form, gloss in STEMS)
    entries += f"\\lex {STEMS[0][0]}\n"
    (path := tmp_path / "a.txt").write_text(entries, "utf-8")
    assert "filled 1 word" in run("suggest", path, "--tier", "text=lex", "--engine", "lookup").stdout
    run("reject", path)
    assert path.read_text("utf-8") == entries
