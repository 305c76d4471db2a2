"""Dictionaries in spreadsheets and in CLDF, and telling them from texts."""

import json

import pytest

from igtassist.converters.document import ReadOptions
from igtassist.converters.lexicons.word_list import is_word_list
from igtassist.converters.lexicons.wording import listed_forms
from igtassist.converters.opening import read_lexicon, read_lexicons
from igtassist.converters.tables.cells import sheets, write_separated, write_workbook
from igtassist.errors import FormatError
from tests.helpers import CORPORA, needs_shared

WORDS = {"wakun": "heron", "simbo": "paddle", "tereh": "smoke", "olgai": "reef", "pandu": "net", "miras": "salt"}
TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"


def table(headings, row):
    """A row for each of the words. `sentence` is the same for three rows running."""
    rows = [
        row.format(form=form, gloss=gloss, n=number + 1, sentence=number // 3 + 1).split("|")
        for number, (form, gloss) in enumerate(WORDS.items())
    ]
    return [headings.split("|"), *rows] if headings else rows


def senses(path):
    return {(entry.marked, entry.gloss) for entry in read_lexicon(path, ReadOptions()).entries}


def saved(tmp_path, rows):
    (tmp_path / "a.csv").write_bytes(write_separated(rows))
    return tmp_path / "a.csv"


def dataset(folder, **tables):
    """CLDF. Each table is a list of rows, the first of which has its columns' terms."""
    described = []
    for component, rows in tables.items():
        columns = [{"name": term.upper(), "propertyUrl": TERMS + term} for term in rows[0]]
        url = f"{component}.csv"
        described.append({"url": url, "dc:conformsTo": TERMS + component, "tableSchema": {"columns": columns}})
        (folder / url).write_bytes(write_separated([[column["name"] for column in columns], *rows[1:]]))
    (folder / "metadata.json").write_text(json.dumps({"tables": described}))
    return folder / "metadata.json"


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("", "{form}|{gloss}"),
        ("", "{n}|{form}|{gloss}"),
        ("", "{form}|n|{gloss}"),
        ("Form|Gloss|Source", "{form}|{gloss}|Ana"),
        ("Form|Gloss|Reference", "{form}|{gloss}|Smith 1990"),
        ("Source word|Headword|Meaning", "x{form}|{form}|{gloss}"),
        ("English|Marovo|Past|Class|Lookup form", "{gloss}|{form}|ta{form}|II|"),
        ("Entry|Word|POS|Definition", "{n}|{form}|n|a {gloss} (of the coast)"),
        ("Marovo word|English word", "{form}|{gloss}"),
        ("Swahili|English", "{form}|{gloss}"),
        ("Word|Transcription|Gloss", "{form}|[{form}]|{gloss}"),
        ("Word|Gloss|Example|Translation", "{form}|{gloss}|{form} ba ni|It goes."),
        ("Word|Meaning|Example sentence|English", "{form}|{gloss}|{form} ba ni|It goes."),
        ("Lexeme|Sentence|Gloss|Literal gloss", "{form}||{gloss}|"),
        ("Root|Notes|Remarks by Ana|GLOSSES", "{form}||ok{n}|{gloss}"),
        ("Morpheme|Gloss|Type", "{form}|{gloss}|stem"),
        ("Proto-Oceanic|Marovo|Gloss", "*q{gloss}a|{form}|{gloss}"),
        ("Word|Gloss|Text", "{form}|{gloss}|The flood"),
        ("Palabra|Categoría|Significado", "{form}|n|{gloss}"),
    ],
)
def test_a_sheet_is_read_by_its_forms_and_glosses(tmp_path, headings, row):
    rows = table(headings, row)
    assert is_word_list(rows)
    assert senses(saved(tmp_path, rows)) == set(WORDS.items())
    blank = [""] * len(rows[0])
    untidy = [["Our words", *blank[1:]], blank, *rows[:3], blank, *rows[3:]]
    assert is_word_list(untidy)
    assert senses(saved(tmp_path, untidy)) == set(WORDS.items())


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("", "{form} ba ni|It goes."),
        ("", "{sentence}|{form}|{gloss}"),
        ("", "{form}ti|{form}-ti|{gloss}-PL"),
        ("", "{form}|{form}|{gloss}|It is a {gloss}."),
        ("", "story.{n}|{form} ba ni"),
        ("", "tx@A|{n}.0|{n}.5|{form} ba ni"),
        ("Key|Marovo|English", "{gloss}|{form} ba ni|It goes."),
        ("Language name|Village", "{form}|{gloss}"),
        ("Text|Gloss", "{form}|{gloss}"),
        ("Marovo|English", "{form} ba ni|It goes."),
        ("Form|Gloss|Translation", "{form} ba|{gloss} go|It goes."),
        ("Form|Gloss", "{form}-ti|{gloss}-PL"),
        ("ID|Word|Gloss", "{sentence}|{form}|{gloss}"),
        ("Sentence|Word|Lemma|Gloss", "{sentence}|{form}|{form}|{gloss}"),
        ("Sentence|Word|Lexeme|Gloss", "a b {sentence}|{form}|{form}|{gloss}"),
        ("Word|Gloss|Translation", "{form}|{gloss}|That is sentence {sentence}."),
        ("Word|Morphemes|Gloss", "{form}|{form}|{gloss}"),
        ("Example|Morphemes|Gloss", "{form}|{form}|{gloss}"),
        ("ID|Primary_Text|Analyzed_Word|Gloss|Translated_Text", "{n}|{form}|{form}|{gloss}|{gloss}"),
        ("Transcription|Lexemes|Gloss|Translation", "{form} ba ni|{form} ba ni|{gloss} go to|It goes."),
    ],
)
def test_a_text_is_no_word_list(headings, row):
    assert not is_word_list(table(headings, row))


def test_words_in_blocks_are_sentences():
    headings, *rows = table("Word|Gloss", "{form}|{gloss}")
    assert not is_word_list([headings, *rows[:2], ["", ""], *rows[2:4], ["", ""], *rows[4:]])


@pytest.mark.parametrize(
    ("headings", "row", "cause"),
    [
        ("Word|IPA", "{form}|{form}", "“Word”, “IPA”.* is headed as the glosses"),
        ("English|Marovo|Roviana", "{gloss}|{form}|x{gloss}", "“Marovo”, “Roviana” could hold the forms"),
        ("POS|Gloss", "n|{gloss}", "headed as the forms"),
        ("", "{form}|{form}a|{gloss}", "no headings"),
        ("Sentence|Gloss", "{form} ba|{gloss} go", "sentences"),
    ],
)
def test_a_sheet_that_is_unclear_is_refused_with_the_cause(tmp_path, headings, row, cause):
    with pytest.raises(FormatError, match=cause):
        senses(saved(tmp_path, table(headings, row)))


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        ("wakun; wakon", "wakun|wakon"),
        ("wakun,wakon", "wakun|wakon"),
        ("-ti / -di", "-ti|-di"),
        ("wakun ~ wakon", "wakun|wakon"),
        ("waku(n)", "wakun|waku"),
        ("wakun (wakon)", "wakun|wakon"),
        ("wakun (n., rare)", "wakun"),
        ("wa~wakun", "wa~wakun"),
        ("ee, wakun ba", "ee, wakun ba"),
    ],
)
def test_each_form_in_a_cell_is_listed(cell, forms):
    assert listed_forms(cell) == forms.split("|")


def test_a_workbook_is_read_too(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(write_workbook([["Headword", "Gloss"], ["wakun; wakon", "heron"]]))
    assert senses(tmp_path / "a.xlsx") == {("wakun", "heron"), ("wakon", "heron")}


def test_a_cldf_dictionary_is_read_by_its_metadata(tmp_path):
    path = dataset(
        tmp_path,
        EntryTable=[["id", "partOfSpeech", "headword"], ["1", "n", "wakun; wakon"], ["2", "v", "ba"], ["3", "", "x"]],
        SenseTable=[["entryReference", "description"], ["2", "to go; to leave"], ["1", "heron (grey)"], ["2", "die"]],
    )
    lexicon = read_lexicon(path, ReadOptions())
    assert [(entry.form, entry.gloss, entry.category) for entry in lexicon.entries] == [
        ("wakun", "heron", "n"),
        ("wakon", "heron", "n"),
        *(("ba", gloss, "v") for gloss in ("go", "leave", "die")),
    ]
    assert (lexicon.used, lexicon.unused) == (2, ["x"])


def test_languages_are_never_pooled(tmp_path):
    word_list = dataset(
        tmp_path,
        FormTable=[["languageReference", "parameterReference", "form"], ["a", "1", "wakun"], ["b", "1", "soa"]],
        ParameterTable=[["id", "name"], ["1", "the heron"]],
    )
    sheet = saved(tmp_path, [["Language", "Form", "Gloss"], ["a", "wakun", "heron"], ["b", "soa", "heron"]])
    for path in (word_list, sheet):
        lexicons = read_lexicons(path, ReadOptions())
        found = [(own.language_name, entry.form, entry.gloss) for own in lexicons for entry in own.entries]
        assert found == [("a", "wakun", "heron"), ("b", "soa", "heron")]
        with pytest.raises(FormatError, match="2 languages"):
            read_lexicon(path, ReadOptions())


@needs_shared
def test_a_real_cldf_dictionary_gives_its_entries():
    folder = CORPORA / "tables/nen/cldf"
    forms = [row[2] for row in sheets((folder / "entries.csv").read_bytes(), "")[0][1:]]
    given = {form for form, _ in senses(folder / "cldf-metadata.json")}
    assert sum(form in given for form in forms) > 0.9 * len(forms)
    assert not is_word_list(sheets((folder / "examples.csv").read_bytes(), "")[0])
