"""The CLDF dataset that we write: it is valid, it can be published, and it gives back every line."""

import csv
import json
from dataclasses import replace

import pycldf
import pytest

import igtassist
from igtassist.converters.document import Document, ReadOptions
from igtassist.converters.private_paths import without_folders
from igtassist.igt import leipzig, slots
from igtassist.igt.model import SETTING, Extra, Kind, Morpheme, Sentence, Status, Text, Word
from igtassist.workflows.new_files import NewFile
from tests.converters.test_cldf import TERMS
from tests.converters.test_tables import saved
from tests.helpers import CORPORA, checked, needs_shared

METADATA = "Generic-metadata.json"
ADDRESS = "https://example.org/a story.wav"


def plain_text():
    houses = Word("evler", [Morpheme("ev", "house"), Morpheme("ler", "PL", "-")])
    came = Word("geldi", [Morpheme("gel", "come"), Morpheme("di", "PST", "-")])
    return Text("A", [Sentence("evler geldi", [houses, came], {"": "The houses came."})], "tr", "en")


def rich_text():
    """With something on every line."""
    stem = Morpheme("ev", "half-way house", citation="ev", homograph="2", category="n", type="stem")
    stem.other_glosses, stem.extras = {"es-MX": "casa"}, (Extra("ph", "e", start=0, end=40), Extra("ph", "v"))
    plural = Morpheme("ler", "PL", "-", typed_gloss="-PL", category="num")
    houses = Word("Evler", [stem, plural], "houses", category="N", corrected="evler", other_glosses={"es-MX": "casas"})
    houses.extras = (Extra("guid", "1a", type=SETTING),)
    came = Word("geldi", [Morpheme("gel", "come"), Morpheme("di", "PST", "-")], confidence=0.5)
    slots.set_status(came, slots.values(came), Status.SUGGESTED)
    came.morphemes[0].set_detail("gloss:es-MX", "venir", Status.GUESS)
    first = Sentence("Evler geldi.", [houses, came, Word(".", kind=Kind.PUNCTUATION)], id="story.001", guid="2b")
    first.translations = {"en": "The houses came.", "es-MX": "Vinieron.", "": "?"}
    first.notes, first.speaker, first.start, first.end = ["one; two", "three\nlines"], "Ayşe", 0, 1500
    first.media, first.extras = ADDRESS, (Extra("gesture", "nods", "en", "free", "Ali", "gestures"),)
    second = Sentence("Hola", [Word("Hola", declined=True)], speaker="Ali", language="es")
    return Text("A", [first, second], "tr", "en", "3c", ["a.wav", ADDRESS], extras=(Extra("genre", "tale"),))


def odd_text():
    """With all that Leipzig lines, lists and CSV make hard."""
    words = [
        Word("-na\tba ", [Morpheme("na ba", "=x|y-", "-", "="), Morpheme("a-b", "50%25"), Morpheme("")]),
        Word("sumulat", [Morpheme("sulat", "write"), Morpheme("um", "AV", "-", "-", inside=1)]),
        Word("unu\u0308", [Morpheme("un", "big", trail="-"), Morpheme("u\u0308", "***", category="…")]),
        Word("abc", [Morpheme("a"), Morpheme("bc", lead="-")], "one-two-three", misaligned=True),
        Word("whole", gloss="as a-whole"),
        Word("bare", [Morpheme("bare")]),
        Word("eh", kind=Kind.FILLER),
        Word("***", kind=Kind.FILLER),
        Word("?", [Morpheme("?", "Q")], kind=Kind.PUNCTUATION),
    ]
    sentences = [
        Sentence("=  two\r\nlines ", words, {"en": "‘quoted’"}),
        Sentence(),
        Sentence("", [Word("wordless")]),
        Sentence("…", [Word("…", kind=Kind.PUNCTUATION)]),
        Sentence("a b", [Word("a"), Word("b")], problem="it has 2 words and 1 gloss", extras=(Extra("ge", "x"),)),
    ]
    return Text("", sentences, "qaa-x-kela1234")


def corpus():
    return [rich_text(), plain_text(), odd_text(), Text(), replace(plain_text(), title="", language="")]


def written(texts, folder):
    igtassist.write(texts, folder, to="cldf")
    return folder / METADATA


def rows_in(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def change_first_row(path, **cells):
    first, *others = rows_in(path)
    names = list(first | cells)
    saved(path, [names, *([row.get(name, "") for name in names] for row in (first | cells, *others))])


def lost(texts, folder):
    return list(map(str, NewFile.of(texts, folder, "cldf").losses(Document(b"", ReadOptions()))))


def test_a_corpus_is_valid_and_comes_back_as_it_was(tmp_path):
    path = written(corpus(), tmp_path)
    assert pycldf.Dataset.from_metadata(path).validate()
    assert igtassist.read(path) == corpus() == igtassist.read(tmp_path)
    assert not lost(corpus(), tmp_path)


def test_other_programs_find_texts_languages_speakers_and_recordings(tmp_path):
    dataset = pycldf.Dataset.from_metadata(written(corpus(), tmp_path))
    first = next(dataset.iter_rows("ExampleTable", "contributionReference", "position", "metaLanguageReference"))
    assert dataset.get_row("ContributionTable", first["contributionReference"])["Name"] == first["Text"] == "A"
    assert dataset.get_row("LanguageTable", first["metaLanguageReference"])["ISO639P3code"] == "eng"
    assert dataset.get_row("LanguageTable", "qaa-x-kela1234")["Glottocode"] == "kela1234"
    assert dataset.get_row("speakers.csv", first["Speaker_ID"])["Name"] == first["Speaker"] == "Ayşe"
    assert dataset.get_row("MediaTable", first["Media_ID"])["Name"] == "a story.wav"
    assert (first["position"], first["Start"], first["Translated_Text_es_MX"]) == (1, "0", "Vinieron.")
    assert first["Gloss"] == ["half.way_house-PL", "come-PST", "."]
    assert first["Status"] == ["human", "unsure", "none"]
    assert first["Morpheme_Category"] == ["n|num", "***|***", "…"]


def test_a_plain_text_gets_only_the_columns_that_it_needs(tmp_path):
    assert igtassist.read(written([plain_text()], tmp_path)) == [plain_text()]
    assert list(rows_in(tmp_path / "examples.csv")[0])[12:] == ["Confidence", "Contribution_ID", "Position"]


def test_no_folder_of_the_users_is_published_and_the_report_says_so(tmp_path):
    text = plain_text()
    text.media = ["file:///C:/Users/secret/My%20Files/a%20b.wav", "../secret/c.mp4", "https://me:secret@example.org/d"]
    text.extras = (Extra("linked file", "file:///home/secret/e.csv"),)
    text.sentences[0].media, text.sentences[0].notes = text.media[0], [r"See C:\Users\secret\My Files\f.txt too"]
    [back] = igtassist.read(written([text], tmp_path))
    assert not [path for path in tmp_path.iterdir() if b"secret" in path.read_bytes()]
    assert back.media == ["a b.wav", "c.mp4", "https://example.org/d"]
    assert (back.sentences[0].media, back.sentences[0].notes) == ("a b.wav", ["See f.txt too"])
    assert sorted(lost([text], tmp_path)) == ["linked file: 1", "media links: 3", "notes: 1"]


@pytest.mark.parametrize(
    "folders", ["/Users/A B/", "D:/Field work/", "\\\\server\\share\\", "~/x/", "../../x/", "/data/x/", "file://x/y/"]
)
def test_a_path_in_a_field_keeps_only_its_name(folders):
    assert without_folders(f"{folders}a.wav 1.5 2.5") == "a.wav 1.5 2.5"


@pytest.mark.parametrize(
    "value", ["/ta:/ or /home/ and /a/", r"father\PL", "he/she/it.PST", "https://x.org/home/a/b.c"]
)
def test_a_linguists_slashes_are_no_paths(value):
    assert without_folders(value) == value


def test_what_a_person_changes_in_the_standard_columns_prevails(tmp_path):
    path = written([rich_text()], tmp_path)
    cells = {"Gloss": "half.way_house-DU\tarrive-PST\t.", "Status": "human\thuman\tnone", "Comment": "new", "Mine": "x"}
    change_first_row(tmp_path / "examples.csv", **cells)
    sentence = igtassist.read(path)[0].sentences[0]
    houses, came, _ = sentence.words
    assert [(m.gloss, m.category) for m in houses.morphemes] == [("half-way house", "n"), ("DU", "num")]
    assert leipzig.gloss_of(came) == "arrive-PST" and came.glossed
    assert sentence.notes == ["new"] and Extra("Mine", "x") in sentence.extras


def test_a_line_that_is_out_of_step_is_reported_and_suggestions_stay_marked(run, tmp_path):
    path = written([rich_text()], tmp_path)
    change_first_row(tmp_path / "examples.csv", Word_Category="N", Status="unsure", Start="soon")
    sentence = igtassist.read(path)[0].sentences[0]
    assert Extra("Word_Category", "N") in sentence.extras and sentence.words[1].suggested
    said = str(checked(run, path))
    assert "Word_Category do not have an item for each word" in said and "no time" in said


def test_a_further_gloss_language_can_be_the_main_one(tmp_path):
    [text] = igtassist.read(written([rich_text()], tmp_path), gloss_lang="es")
    houses, came, _ = text.sentences[0].words
    assert (text.gloss_language, houses.gloss, houses.other_glosses) == ("es-MX", "casas", {"en": "houses"})
    assert (came.morphemes[0].gloss, came.morphemes[0].status) == ("venir", Status.GUESS)
    assert came.morphemes[0].detail_status == {"gloss:en": Status.SUGGESTED}


def test_a_dataset_of_an_earlier_release_is_read_as_before(tmp_path):
    cells = {"ID": "1-1", "Language_ID": "tr", "Primary_Text": "Evler.", "Analyzed_Word": "ev-ler\t."}
    cells |= {"Gloss": "house-PL\t.", "Translated_Text": "Houses.", "Comment": "", "Status": "unsure\tnone"}
    cells |= {"Text": "A", "Speaker": "Ali", "Start": "0", "End": "90", "Confidence": "0.5\t0"}
    saved(tmp_path / "examples.csv", [list(cells), list(cells.values())])
    columns = [{"name": name} | ({"separator": "\t"} if "\t" in cell else {}) for name, cell in cells.items()]
    table = {"url": "examples.csv", "dc:conformsTo": TERMS + "ExampleTable", "tableSchema": {"columns": columns}}
    (tmp_path / METADATA).write_text(json.dumps({"tables": [table]}), "utf-8")
    [text] = igtassist.read(tmp_path / METADATA)
    [sentence] = text.sentences
    assert (text.title, text.language, sentence.id, sentence.speaker, sentence.end) == ("A", "tr", "1-1", "Ali", 90)
    assert [(word.form, word.confidence) for word in sentence.words] == [("Evler", 0.5), (".", None)]


@needs_shared
def test_real_files_of_three_formats_make_one_valid_dataset(tmp_path):
    names = ("doreco/sout2856.eaf", "flex/sena.xml", "toolbox/tuwari.txt")
    texts = igtassist.read([CORPORA / name for name in names])
    path = written(texts, tmp_path)
    assert pycldf.Dataset.from_metadata(path).validate()
    assert [replace(text, media=[]) for text in igtassist.read(path)] == [replace(text, media=[]) for text in texts]
