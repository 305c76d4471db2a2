"""What the cells and rows of a spreadsheet give: formulas, separators, times and translations."""

import datetime
import re
import warnings
import zipfile

import openpyxl
import pytest

import igtassist
from igtassist import limits
from igtassist.converters.tables.cells import sheets
from igtassist.errors import FormatError
from igtassist.igt.model import Extra
from tests.converters import table_mutations
from tests.converters.test_tables import LINES, by_sentence, saved
from tests.helpers import checked, words

SHEET = "xl/worksheets/sheet1.xml"


def rewritten(path, member, pattern, replacement):
    """A workbook with a change in one of its XML files."""
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    text, count = re.subn(pattern, replacement, members[member].decode())
    assert count
    with zipfile.ZipFile(path, "w") as new:
        for name, data in (members | {member: text}).items():
            new.writestr(name, data)
    return path


def with_formula(folder, formula, kind, value):
    path = saved(folder / "a.xlsx", [["Text", "Translation"], ["toku", "=X"]])
    return rewritten(path, SHEET, '<c r="B2".*?</c>', f'<c r="B2" t="{kind}"><f>{formula}</f><v>{value}</v></c>')


def sentences(path):
    return [sentence for text in igtassist.read(path) for sentence in text.sentences]


@pytest.mark.parametrize(
    ("formula", "kind", "value", "shown"),
    [
        ("INDEX(F:F,2)", "str", "dog", "dog"),
        ('IF(A2="","x","")', "str", "", ""),
        ("A1+1", "n", "3", "3"),
        ("-D1", "n", "-4", "-4"),
        ("0.1+0.2", "n", "0.30000000000000004", "0.3"),
        ("named_range", "str", "dog", "dog"),
        ("-ri", "e", "#NAME?", "-ri"),
        ("-(y)la", "n", "", "-(y)la"),
        ("ka", "e", "#NAME?", "=ka"),
        ("-A3", "n", "0", "-A3"),
    ],
)
def test_a_formula_gives_its_value_and_an_affix_stays(tmp_path, formula, kind, value, shown):
    assert sheets(with_formula(tmp_path, formula, kind, value).read_bytes(), "")[0][1] == ["toku", shown]


def test_a_formula_without_a_value_is_reported(run, tmp_path):
    said = run("check", with_formula(tmp_path, "UPPER(A2)", "n", ""), status=1).stderr
    assert "cell B2" in said and "never been calculated" in said
    path = with_formula(tmp_path, "VLOOKUP(A2,F:G,2)", "e", "#N/A")
    assert "#N/A in row 2" in checked(run, path)[0]["problems"][0] and not sentences(path)[0].translations


def test_a_stray_cell_far_away_adds_few_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Text", "Translation"])
    book.active.cell(200_000, limits.TABLE_COLUMNS, "stray")
    book.save(tmp_path / "a.xlsx")
    [rows] = sheets((tmp_path / "a.xlsx").read_bytes(), "")
    assert rows[-1][-1] == "stray" and len(rows) * len(rows[0]) < 200


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_value_past_the_last_column_is_refused(tmp_path, name):
    path = saved(tmp_path / name, [["Text"], ["toku", *[None] * 2000, "far"]])
    with pytest.raises(FormatError, match="500 columns"):
        sheets(path.read_bytes(), "")


def test_the_library_s_warnings_are_not_shown(tmp_path):
    path = rewritten(
        saved(tmp_path / "a.xlsx", [["Text"], ["toku"]]), "xl/styles.xml", "<cellStyles.*</cellStyles>", ""
    )
    with warnings.catch_warnings(record=True, action="always") as shown:
        assert sheets(path.read_bytes(), "") == [[["Text"], ["toku"]]]
    assert not shown


@pytest.mark.parametrize(("old", "new"), [("<pageMargins ", '<pageMargins odd="1" '), ('<row r="2"', '<row r="1e15"')])
def test_a_damaged_workbook_is_said_to_be_so(run, tmp_path, old, new):
    path = rewritten(saved(tmp_path / "a.xlsx", [["Text"], ["toku"]]), SHEET, old, new)
    assert "damaged" in run("check", path, status=1).stderr


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Toku mabe, sa mabe.", "Sa, toku.", "Mabe, mabe."],
        ["Toku mabe; sa mabe.", "Sa toku;", "Mabe, mabe; sa."],
        ["Toku mabe.", "Sa 1,5 toku.", "Mabe sa."],
        ['"Toku," sa mabe.', '"Sa toku.', "Mabe sa."],
    ],
)
def test_one_column_with_any_punctuation(tmp_path, name, lines):
    (tmp_path / name).write_text("\n".join(["Transcription", *lines]), "utf-8")
    assert [sentence.text for sentence in sentences(tmp_path / name)] == lines
    saved(tmp_path / name, [["Transcription"], *([line] for line in lines)])
    assert [sentence.text for sentence in sentences(tmp_path / name)] == lines


@pytest.mark.parametrize("top", ["", "My story\n"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_two_columns_stay_two(top, separator):
    [rows] = sheets(f"{top}Text{separator}Translation\ntoku{separator}dog\nsa{separator}\n".encode(), "")
    assert rows[-2:] == [["toku", "dog"], ["sa", ""]]


@pytest.mark.parametrize(
    ("line", "cells"),
    [('"toku\tmabe"\t"dog\trun"', ["toku\tmabe", "dog\trun"]), ('"toku mabe\tdog run"', ['"toku mabe', 'dog run"'])],
)
def test_quotation_marks_around_tabs(line, cells):
    assert sheets(f"Text\tGloss\n{line}\n".encode(), "")[0][1] == cells


def test_an_open_quotation_does_not_swallow_the_following_rows():
    with pytest.raises(FormatError, match="row 2"):
        sheets(b'Text,Translation\ntoku,"A dog\nsa,Here\n', "")


@pytest.mark.parametrize(
    ("unit", "spans", "first"),
    [
        (" (hh:mm:ss.ms)", [("00:01:02.5", "00:01:04")], (62_500, 64_000)),
        (" (ss.msec)", [("1.25", "3")], (1250, 3000)),
        (" (sec)", [("2", "400")], (2000, 400_000)),
        (" [ms]", [("20", "1,250")], (20, 1250)),
        (" (min)", [("0,5", "1")], (30_000, 60_000)),
        ("", [("1", "5"), ("5", "300"), ("300", "304")], (1000, 5000)),
        ("", [("0", "2400"), ("2400", "2450"), ("2450", "6000")], (0, 2400)),
        ("", [("1200.0", "2400.0")], (1200, 2400)),
        ("", [("1200", ""), ("4800", "")], (1200, None)),
        ("", [("1.5 s", "2500ms")], (1500, 2500)),
    ],
)
def test_times_in_any_unit(tmp_path, unit, spans, first):
    rows = [[f"Start{unit}", f"End{unit}", "Text"]]
    rows += [[*span, line.text] for span, line in zip(spans, LINES, strict=False)]
    sentence = sentences(saved(tmp_path / "a.csv", rows))[0]
    assert (sentence.start, sentence.end) == first


def test_a_time_that_cannot_be_read_is_reported(run, tmp_path):
    path = saved(tmp_path / "a.csv", [["Start", "End", "Text"], ["about 3", "5", "toku mabe"]])
    assert "“about 3”" in checked(run, path)[0]["problems"][0]


def test_a_workbook_s_own_times(tmp_path):
    rows = [["Start", "End", "Text"], [datetime.time(0, 1, 2), datetime.timedelta(seconds=63.5), "toku mabe"]]
    [sentence] = sentences(saved(tmp_path / "a.xlsx", rows))
    assert (sentence.start, sentence.end) == (62_000, 63_500)


def test_a_sentence_lasts_from_its_first_word_to_its_last(tmp_path):
    rows = [["Sentence", "Word", "Start", "End"], [1, "toku", 1.0, 1.5], [1, "mabe", 1.5, 2.25]]
    [sentence] = sentences(saved(tmp_path / "a.csv", rows))
    assert (sentence.start, sentence.end) == (1000, 2250)


def test_two_translations_stay_two(tmp_path):
    spanish = "El hombre dijo que los perros de la mujer no están en el río con una niña, pero se fue."
    english = "The man said that the dogs of the woman are not there with his child, and then they went."
    headings = ["Text", "Translation", "Free translation"]
    [sentence] = sentences(saved(tmp_path / "a.csv", [headings, ["toku mabe", english, spanish]]))
    assert sentence.translations == {"": english, "es": spanish}
    [sentence] = sentences(saved(tmp_path / "a.csv", [headings, ["toku mabe", "Dog ran.", "Dok i ron."]]))
    assert (sentence.translations, sentence.extras) == ({"": "Dog ran."}, (Extra("Free translation", "Dok i ron."),))


@pytest.mark.parametrize(
    "rows",
    [
        [["Text", "Gloss"], *(by_sentence(line)[1:3] for line in LINES), ["Sa toku.", "here dog"]],
        [["Text", "Gloss"], ["toku=ri ma=be", "dog=PL run=PST"], ["Sa toku.", "here dog"]],
        [
            ["Text", "Gloss", "POS"],
            ["toku-ri ma-be", "dog-PL run-PST", "n-sfx v-sfx"],
            ["Sa toku", "here dog", "adv n"],
        ],
        [["Text", "Morphemes", "Gloss"], *(by_sentence(line)[:3] for line in LINES), ["Sa toku.", "", "here dog"]],
        [
            ["Sentence", "Word", "Morphemes", "Gloss"],
            *([[1, "tokuri", "toku-ri", "dog-PL"], [1, "mabe", "ma-be", "run-PST"]]),
            *([[2, "Sa", "", "here"], [2, "toku", "", "dog"]]),
        ],
    ],
)
def test_a_glossed_word_with_nothing_to_cut_is_one_morpheme(tmp_path, rows):
    found = words(saved(tmp_path / "a.csv", rows))
    assert all(word.analysed and not word.gloss for word in found)
    assert [(m.form, m.gloss) for word in found[-2:] for m in word.morphemes] == [("Sa", "here"), ("toku", "dog")]


def test_glosses_of_whole_words_stay_so(tmp_path):
    rows = [["Text", "Gloss"], *((line.text, by_sentence(line)[2]) for line in LINES), ["sa toku", "here dog"]]
    assert all(word.gloss and not word.morphemes for word in words(saved(tmp_path / "a.csv", rows)))


def test_no_damage_to_a_table_is_an_internal_error(tmp_path):
    assert table_mutations.run(range(120), tmp_path)[1] == []
