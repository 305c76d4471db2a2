"""CLDF examples, read by their metadata, and tables that hold several languages."""

import csv
import io
import json
import re
import zipfile

import pycldf
import pytest

import igtassist
from igtassist.converters.document import ReadOptions
from igtassist.converters.tables.cldf_dataset import dataset_files
from igtassist.converters.tables.cldf_examples import read_if_described
from igtassist.errors import NotATextError
from igtassist.igt import leipzig
from igtassist.igt.model import Extra
from igtassist.project.corpus import read_all
from igtassist.project.languages import sort_by_language
from tests import toy
from tests.converters.test_tables import saved
from tests.helpers import CORPORA, analyses, checked, needs_shared, sources, words

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
# No name here is the usual one, so only the terms can say what a column is.
COLUMNS = {
    "Key": "id",
    "Lect": "languageReference",
    "Said": "primaryText",
    "Cut": "analyzedWord",
    "Labels": "gloss",
    "Meant": "translatedText",
}
LANGUAGE_COLUMNS = {"Key": "id", "Called": "name", "Glotto": "glottocode", "Iso": "iso639P3code"}
DOGS = ["1", "tok", "tokuri mabe", "toku-ri\tma-be", "dog-PL\trun-PST", "The dogs ran."]
DOGS_READ = [("tokuri", "toku-ri", "dog-PL"), ("mabe", "ma-be", "run-PST")]
BCP_47 = re.compile(r"[a-z]{2,3}(-x(-[a-z0-9]{1,8})+)?")


def table(folder, url, component, columns, rows, separator="\t", **more):
    """Saves a table, and returns its description."""
    (folder / url).parent.mkdir(parents=True, exist_ok=True)
    saved(folder / url, [list(columns), *rows])
    described = [{"name": name} | ({"propertyUrl": TERMS + term} if term else {}) for name, term in columns.items()]
    for column in described:
        if column["name"] in ("Cut", "Labels"):
            column["separator"] = separator
    return {"url": url, "dc:conformsTo": TERMS + component, "tableSchema": {"columns": described}} | more


def metadata(folder, *tables, **more):
    path = folder / "cldf-metadata.json"
    path.write_text(json.dumps({"dc:conformsTo": TERMS + "Generic", "tables": tables} | more), "utf-8")
    return path


def dataset(folder, rows, more_columns=(), languages=(), **options):
    tables = [table(folder, "examples.csv", "ExampleTable", COLUMNS | dict(more_columns), rows, **options)]
    if languages:
        tables.append(table(folder, "languages.csv", "LanguageTable", LANGUAGE_COLUMNS, languages))
    return metadata(folder, *tables)


def toy_rows(language_id, vocabulary, count=12):
    for number, line in enumerate(toy.sentences(count, language=vocabulary)):
        lines = ("\t".join(line.hyphenated(name)) for name in ("form", "gloss"))
        yield [f"{language_id}.{number}", language_id, line.text, *lines, line.english]


def sentences(path):
    return [sentence for text in igtassist.read(path) for sentence in text.sentences]


def tags(path):
    return [sentence.language or text.language for text in igtassist.read(path) for sentence in text.sentences]


def languages(*paths, default=""):
    """The number of sentences in each language that the files are sorted into."""
    found = sort_by_language(read_all(paths, lambda path: ReadOptions()), default)
    return sorted(sum(len(voice.numbers) for voice in language.voices) for language in found)


def test_columns_without_a_term_are_carried_whatever_they_are_called(tmp_path):
    others = {"Transcription": "TOKURI MABE", "Citation": "Field notes", "Word_IDs": "w1 w2", "Translation": "Corren."}
    others |= {"Gloss": "a remark", "Status": "guess", "Text": "a third"}
    path = dataset(tmp_path, [[*DOGS, *others.values()]], dict.fromkeys(others, ""))
    [sentence] = sentences(path)
    assert analyses(path) == DOGS_READ and all(word.glossed for word in sentence.words)
    assert sentence.translations == {"": "The dogs ran."}
    assert sentence.extras == tuple(Extra(*pair) for pair in others.items())


@pytest.mark.parametrize("separator", ["\t", "\\t", " ", " | ", ";"])
@pytest.mark.parametrize("gap", ["", "…", "..."])
@pytest.mark.parametrize("place", range(3))
def test_an_empty_item_or_an_ellipsis_is_a_word_without_a_gloss(tmp_path, separator, gap, place):
    glosses = ["dog-PL", "here", "run-PST"]
    glosses[place] = gap
    row = ["1", "tok", "tokuri sa mabe", separator.join(["toku-ri", "sa", "ma-be"]), separator.join(glosses), ""]
    [sentence] = sentences(dataset(tmp_path, [row], separator=separator))
    glosses[place] = ""
    assert list(map(leipzig.gloss_of, sentence.words)) == glosses
    assert not sentence.problem and not any(word.misaligned for word in sentence.words)


@pytest.mark.parametrize(
    ("morphs", "glosses", "read"),
    [
        ("toku-ri\tma-be", "\trun-PST", ["", "run-PST"]),
        ("toku-ri\tma-be", "…-PL\trun-PST", ["***-PL", "run-PST"]),
        ("toku-ri\t…", "dog-PL\t…", ["dog-PL", ""]),
        ("toku-ri\t", "dog-PL\t", ["dog-PL", ""]),
        ("toku-ri\t\tma-be\t", "dog-PL\t\trun-PST", ["dog-PL", "run-PST"]),
    ],
)
def test_gaps_and_stray_tabs(tmp_path, morphs, glosses, read):
    path = dataset(tmp_path, [["1", "tok", "tokuri mabe", morphs, glosses, ""]])
    assert [(word.form, leipzig.gloss_of(word)) for word in words(path)] == [("tokuri", read[0]), ("mabe", read[1])]


def test_a_row_with_no_words_is_still_a_sentence(tmp_path):
    path = dataset(tmp_path, [DOGS, ["2", "tok", "[...]", "[...]", "[...]", ""]])
    assert [sentence.id for sentence in sentences(path)] == ["1", "2"]


def test_dialect_titles_nulls_and_a_zipped_table_in_a_subfolder(tmp_path):
    described = table(tmp_path, "data/lines.csv", "ExampleTable", COLUMNS, [], null="NA")
    described["tableSchema"]["columns"][2]["titles"] = {"en": ["What was said"]}
    described["dialect"] = {"delimiter": "|", "skipRows": 1, "commentPrefix": "%", "encoding": "cp1252"}
    rows = [["A title"], ["Key", "Lect", "What was said", "Cut", "Labels", "Meant"], ["% checked"], [*DOGS[:5], "NA"]]
    csv.writer(text := io.StringIO(), delimiter="|").writerows([*rows, ["2", "tok", "sé", "sé", "NA", "Yes."]])
    (tmp_path / "data/lines.csv").unlink()
    with zipfile.ZipFile(tmp_path / "data/lines.csv.zip", "w") as archive:
        archive.writestr("lines.csv", text.getvalue().encode("cp1252"))
    path = metadata(tmp_path, described, dialect={"delimiter": ";"})
    assert analyses(path) == [*DOGS_READ, ("sé", "sé", "")]
    assert [sentence.translation() for sentence in sentences(path)] == ["", "Yes."]
    assert dataset_files(path) == [path, tmp_path / "data/lines.csv.zip"]


@pytest.mark.parametrize(
    ("url", "cause"),
    [("../examples.csv", "not in the dataset's folder"), ("gone.csv", "gone.csv is missing")],
)
def test_a_table_that_is_not_in_the_folder_is_named(run, tmp_path, url, cause):
    described = table(tmp_path, "examples.csv", "ExampleTable", COLUMNS, [DOGS])
    (tmp_path / "inner").mkdir()
    assert cause in run("check", metadata(tmp_path / "inner", described | {"url": url}), status=1).stderr


def test_a_column_that_was_renamed_is_read_and_one_that_is_gone_is_reported(run, tmp_path):
    path = dataset(tmp_path, [DOGS])
    saved(tmp_path / "examples.csv", [["Key", "Lect", "Said", "Cut", "Renamed", "Meant"], DOGS])
    assert analyses(path) == DOGS_READ
    saved(tmp_path / "examples.csv", [list(COLUMNS)[:4], DOGS[:4]])
    assert "lacks the column Labels" in checked(run, path)[0]["problems"][0]


@pytest.mark.parametrize("content", ['{"cldf.clld.org": ' + "[" * 50_000, '{"cldf.clld.org": 1, "tables": 7}'])
def test_damaged_metadata_is_said_to_be_so(run, tmp_path, content):
    (tmp_path / "m.json").write_text(content)
    assert "metadata is damaged" in run("check", tmp_path / "m.json", status=1).stderr


def test_a_row_that_only_adds_a_translation_is_no_sentence(tmp_path):
    rows = [
        ["1s", "tok", "tokuri mabe", "", "", "Los perros corrieron.", "es1", "1"],
        [*DOGS, "stan1293", ""],
        ["1e", "tok", "tokuri mabe", "", "", "Dogs were running.", "stan1293", "1"],
        ["2", "tok", "toku mabe", "", "", "The dog ran.", "stan1293", "1"],
    ]
    listed = [["tok", "Toku", "", ""], ["stan1293", "English", "stan1293", ""], ["es1", "Castilian", "", "spa"]]
    more = {"In": "metaLanguageReference", "Of": "exampleReference"}
    first, second = sentences(dataset(tmp_path, rows, more, listed))
    assert first.translations == {"en": "The dogs ran.", "spa": "Los perros corrieron."}
    assert first.extras == (Extra("Meant", "Dogs were running.", "en"),)
    assert (second.text, second.translations) == ("toku mabe", {"en": "The dog ran."})


@pytest.mark.parametrize(("term", "component"), [("contributionReference", "ContributionTable"), ("", "TextTable")])
def test_texts_have_their_titles_and_their_order(tmp_path, term, component):
    places = [("a", "10"), ("b", "1"), ("a", "9"), ("c", "1")]
    rows = [[text + position, *DOGS[1:], text, position] for text, position in places]
    examples = table(tmp_path, "examples.csv", "ExampleTable", COLUMNS | {"Text_ID": term, "At": "position"}, rows)
    about = [["a", "The hunt", "Mary"], ["b", "Song", ""], ["c", "Song", ""]]
    described = table(tmp_path, "texts.csv", component, {"ID": "id", "Name": "name", "Teller": ""}, about)
    texts = igtassist.read(metadata(tmp_path, examples, described))
    assert [(text.title, [sentence.id for sentence in text.sentences]) for text in texts] == [
        ("The hunt", ["a9", "a10"]),
        ("Song (b)", ["b1"]),
        ("Song (c)", ["c1"]),
    ]
    assert Extra("Teller", "Mary") in texts[0].extras


def test_a_table_that_is_named_is_read_by_the_metadata_beside_it(tmp_path):
    path = dataset(tmp_path, [DOGS], languages=[["tok", "Toku", "", "tku"]])
    document = read_if_described(tmp_path / "examples.csv", ReadOptions())
    assert document.texts == igtassist.read(path) and document.texts[0].language == "tku"
    assert igtassist.read(tmp_path / "examples.csv") == igtassist.read(tmp_path) == document.texts
    assert dataset_files(tmp_path / "examples.csv") == dataset_files(path)
    assert read_if_described(saved(tmp_path / "s.csv", [DOGS]), ReadOptions()) is None
    with pytest.raises(NotATextError, match="not the one with the examples"):
        read_if_described(tmp_path / "languages.csv", ReadOptions())


LISTED = [
    ["A", "Ara", "araa1234", "aax"],
    ["B", "North Bela", "nort1111", "bbx"],
    ["C", "South Bela", "sout2222", "bbx"],
    ["D", "Dova of the hills", "dova1234", ""],
    ["E", "Dova of the coast", "dova1234", ""],
    ["F", "Фэла", "", ""],
    ["G", "Фэла", "", ""],
]


def test_each_variety_has_a_valid_tag_of_its_own(tmp_path):
    ids = [*"ABCDEFG", "kela1234", "kha-north", "kha-south", "7"]
    path = dataset(tmp_path, [row for each in ids for row in toy_rows(each, 0, 3)], languages=LISTED)
    found = list(dict.fromkeys(tags(path)))
    assert found[:3] == ["aax", "qaa-x-nort1111", "qaa-x-sout2222"]
    assert len(found) == len(ids) and all(map(BCP_47.fullmatch, found))
    assert languages(path) == [3] * len(ids)  # though they all have the same words


@pytest.mark.parametrize("to", ["csv", "xlsx", "cldf", "eaf", "flextext", "json"])
def test_languages_stay_apart_in_other_formats(tmp_path, to):
    path = dataset(tmp_path, [row for each in "ABCD" for row in toy_rows(each, 0, 3)], languages=LISTED)
    igtassist.write(igtassist.read(path), copy := tmp_path / f"copy.{to}", to=to)
    assert tags(copy / "Generic-metadata.json" if to == "cldf" else copy) == tags(path)


def test_a_format_that_pools_languages_says_so(run, tmp_path):
    path = dataset(tmp_path, [*toy_rows("A", 0), *toy_rows("B", 1)])
    assert "the division into languages: 2" in run("convert", path, "--to", "toolbox", "-o", tmp_path / "a.txt").stdout


def sheet(path, rows):
    return saved(path, [["ID", "Language", "Text", "Morphemes", "Gloss", "Translation"], *rows])


@pytest.mark.parametrize("names", [("Upper Toku", "Upper Mela"), ("1", "2"), ("toku1234", "mela1234"), ("tok", "MEL")])
@pytest.mark.parametrize("form", ["cldf", "sheet", "sheet that names each once"])
def test_a_text_is_glossed_from_its_own_language_alone(run, tmp_path, names, form):
    rows = [*toy_rows(names[1], 1, 30), *([f"x{n}", names[1], "zuzu", "zuzu", "stone", ""] for n in range(5))]
    rows += toy_rows(names[0], 0)
    if form == "sheet that names each once":
        rows = [[row[0], row[1] if row[0].endswith(".0") else "", *row[2:]] for row in rows]
    path = dataset(tmp_path, rows) if form == "cldf" else sheet(tmp_path / "a.csv", rows)
    lines = toy.sentences(8, seed=1)
    (new := tmp_path / "new.txt").write_text("".join(f"\\t {line.text} zuzu\n\n" for line in lines), "utf-8")
    run("suggest", new, "--train", path, "--engine", "lookup")
    glosses = set(map(leipzig.gloss_of, words(new)))
    assert "stone" not in glosses and {"dog", "bird-PL"} <= glosses


def test_labels_of_one_language_are_no_slips_in_another(run, tmp_path):
    rows = [*toy_rows("Ara", 0, 40), ["x", "Bela", "tokuri", "toku-ri", "dog-pl", ""]]
    assert checked(run, sheet(tmp_path / "a.csv", rows))[0]["problems"] == []


def test_training_on_several_languages_names_the_one_that_it_took(run, tmp_path):
    path = dataset(tmp_path, [*toy_rows("A", 0), *toy_rows("B", 1, 3), *toy_rows("C", 2, 3)], languages=LISTED)
    said = run("train", path, "--engine", "lookup", "-o", tmp_path / "model").output
    assert said.count("Skipped") == 1 and "'aax'" in said and "2 other" in said


@pytest.mark.parametrize(
    ("one", "other", "vocabulary", "default", "sizes"),
    [
        ("tok", "toku1234", 0, "", [24]),  # a code and a Glottocode are compared by their words
        ("tok", "toku1234", 1, "", [12, 12]),
        ("Toku", "toku", 1, "", [24]),
        ("Toku", "Mela", 0, "", [12, 12]),
        ("Toku", "Mela", 0, "tok", [12, 12]),
        ("toku1234", "mela1234", 0, "", [12, 12]),
        ("L1", "L1", 1, "", [12, 12]),  # an ID means nothing outside its table
        ("ka", "kbd", 0, "", [12, 12]),
        ("Toku", "", 1, "tok", [24]),
        ("", "", 1, "qaa", [24]),
        ("", "", 1, "", [12, 12]),
    ],
)
def test_whether_two_files_are_in_one_language(tmp_path, one, other, vocabulary, default, sizes):
    paths = sheet(tmp_path / "a.csv", toy_rows(one, 0)), sheet(tmp_path / "b.csv", toy_rows(other, vocabulary))
    assert languages(*paths, default=default) == sizes


@needs_shared
@pytest.mark.parametrize("name", [row["folder"] for row in sources("tables")])
def test_a_real_dataset_has_the_sentences_words_and_languages_that_pycldf_finds(name):
    """Each row is the sentence of its ID, and two rows have the same tag just if they have the same Language_ID.

    Each item of Analyzed_Word that has a letter or a digit is one analysed word, with the same ones. Other
    items are punctuation or zeros. Sentences that are reported as misaligned are exempt, and must be under 1%.
    """

    def letters(text):
        return "".join(filter(str.isalnum, text))

    [path] = (CORPORA / "tables" / name / "cldf").glob("*metadata.json")
    terms = ("id", "languageReference", "primaryText", "analyzedWord")
    rows = list(pycldf.Dataset.from_metadata(path).iter_rows("ExampleTable", *terms))
    read = {s.id: (s, s.language or text.language) for text in igtassist.read(path) for s in text.sentences}
    assert sorted(read) == sorted(row["id"] for row in rows)
    pairs = {(row["languageReference"], read[row["id"]][1]) for row in rows}
    assert len(pairs) == len(dict(pairs)) == len({tag for _, tag in pairs})
    reported = 0
    for row in rows:
        sentence = read[row["id"]][0]
        assert letters(sentence.text) == letters(row["primaryText"])
        items = list(filter(None, (letters(item or "") for item in row["analyzedWord"] or ())))
        found = list(filter(None, (letters(leipzig.segmentation(word.morphemes)) for word in sentence.words)))
        reported += bool(sentence.problem)
        assert sentence.problem or found == items, row["id"]
    assert 100 * reported < len(rows)
