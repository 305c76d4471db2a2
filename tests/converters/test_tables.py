"""Spreadsheets, CLDF and plain text, as texts and as dictionaries."""

import csv
import io
import zipfile

import openpyxl
import pytest

import igtassist
from igtassist import limits
from igtassist.igt import leipzig
from tests import toy
from tests.helpers import EXAMPLES, analyses, checked, words

LINES = toy.sentences(12)
RIGHT = [
    row for line in LINES for row in zip(line.forms, line.hyphenated("form"), line.hyphenated("gloss"), strict=True)
]


def saved(path, rows, separator=",", encoding="utf-8"):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
        path.write_bytes(text.getvalue().encode(encoding))
    return path


def by_sentence(line):
    return line.text + ".", " ".join(line.hyphenated("form")), " ".join(line.hyphenated("gloss")), line.english


def by_morpheme(number, line, *, repeated=True):
    for index, (form, word) in enumerate(zip(line.forms, line.words, strict=True)):
        for place, morph in enumerate(word):
            of_sentence = repeated or not (index or place)
            yield [
                number if of_sentence else "",
                form * (repeated or not place),
                *morph[:2],
                line.english * of_sentence,
            ]


MORPHEME_HEADINGS = ["Sentence", "Word", "Morpheme", "Gloss", "Translation"]
SHAPES = {
    "sentences": [["Text", "Morphemes", "Gloss", "Translation"], *map(by_sentence, LINES)],
    "with a title and other headings": [
        ["My story"],
        [],
        ["No.", "Toku", "Segmentation", "Glosses", "English"],
        *([n, *by_sentence(line)] for n, line in enumerate(LINES, 1)),
    ],
    "a text that is cut": [["Sentence", "Gloss", "Free translation"], *(by_sentence(line)[1:] for line in LINES)],
    "morphemes": [MORPHEME_HEADINGS, *(row for n, line in enumerate(LINES, 1) for row in by_morpheme(n, line))],
    "morphemes, with nothing repeated": [
        MORPHEME_HEADINGS,
        *(row for n, line in enumerate(LINES, 1) for row in by_morpheme(n, line, repeated=False)),
    ],
    "morphemes, with empty rows": [
        MORPHEME_HEADINGS[2:],
        *(row[2:] for line in LINES for row in (*by_morpheme(0, line, repeated=False), [])),
    ],
    "words": [
        ["ID", "Word", "Morphemes", "Gloss", "Translation"],
        *(
            [f"s{n}", *cells, line.english]
            for n, line in enumerate(LINES)
            for cells in zip(line.forms, line.hyphenated("form"), line.hyphenated("gloss"), strict=True)
        ),
    ],
}


@pytest.mark.parametrize(
    "how", [("a.csv", ",", "utf-8"), ("a.csv", ";", "utf-8-sig"), ("a.tsv", "\t", "utf-16"), ("a.xlsx",)]
)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_spreadsheet_of_any_shape_is_read(tmp_path, shape, how):
    path = saved(tmp_path / how[0], SHAPES[shape], *how[1:])
    assert analyses(path) == RIGHT
    assert [sentence.translation() for sentence in igtassist.read(path)[0].sentences] == [
        line.english for line in LINES
    ]


def example(number, line, kind):
    text, morphs, glosses, english = by_sentence(line)
    lines = {"four": [text, morphs, glosses], "three": [morphs + ".", glosses]}[kind]
    return f"({number})\t" + "\n\t".join([*lines, f"‘{english}’"]) + "\n"


@pytest.mark.parametrize("gap", ["\n", ""])
@pytest.mark.parametrize("kind", ["three", "four"])
def test_examples_as_typed_for_a_paper(tmp_path, kind, gap):
    prose = "This is what they said when we had asked them for the story that is not there.\n\n"
    (tmp_path / "a.txt").write_text(
        prose + gap.join(example(n, line, kind) for n, line in enumerate(LINES, 1)), "utf-8"
    )
    sentences = igtassist.read(tmp_path / "a.txt")[0].sentences
    assert analyses(tmp_path / "a.txt") == RIGHT
    assert [(s.id, s.translation()) for s in sentences] == [(f"({n})", line.english) for n, line in enumerate(LINES, 1)]


@pytest.mark.parametrize("joiner", ["\n", "\r\n\r\n", " "])
def test_plain_sentences_in_lines_or_in_paragraphs(tmp_path, joiner):
    sentences = [line.text + "." for line in LINES]
    (tmp_path / "a.txt").write_bytes(("Story\n\n" + joiner.join(sentences)).encode("utf-16"))
    [text] = igtassist.read(tmp_path / "a.txt")
    assert (text.title, [sentence.text for sentence in text.sentences]) == ("Story", sentences)


def test_plain_text_and_lists_of_recordings_are_not_picked_up_from_a_folder(run, example, tmp_path):
    path = example("eaf")
    (tmp_path / "readme.txt").write_text("These are my texts.")
    saved(tmp_path / "recordings.csv", [["file", "speaker", "words", "notes"], ["a.wav", "KL", 120, "good"]])
    (tmp_path / "old.csv").write_bytes("a;b\nÿ;é\n".encode("cp1252"))
    assert [file["path"] for file in checked(run, tmp_path)] == [str(path)]


@pytest.mark.parametrize("suffix", ["eaf", "flextext", "txt", "sfm", "csv", "xlsx", "json"])
@pytest.mark.parametrize("source", ["a.txt", "a.xlsx", "a.csv"])
def test_suggest_writes_the_format_that_its_output_s_suffix_names(run, model, tmp_path, source, suffix):
    sentences = igtassist.read(EXAMPLES / "turkish.txt")[0].sentences[-20:]
    rows = {
        "a.xlsx": [["Text", "Translation"], *((s.text, s.translation()) for s in sentences)],
        "a.csv": [["Sentence", "Word"], *((n, w.form) for n, s in enumerate(sentences) for w in s.words)],
    }
    (path := tmp_path / source).write_text("\n".join(sentence.text for sentence in sentences), "utf-8")
    before = saved(path, rows[source]).read_bytes() if source in rows else path.read_bytes()
    assert "with -o" in run("suggest", path, "--model", model, status=1).stderr
    assert "filled 69 words" in run("suggest", path, "--model", model, "-o", tmp_path / f"out.{suffix}").stdout
    found = words(tmp_path / f"out.{suffix}")
    assert (
        all(word.suggested for word in found)
        and leipzig.gloss_of(found[0]) == "yesterday"
        and path.read_bytes() == before
    )


def test_a_copy_in_another_format_that_has_been_worked_in_is_not_replaced(run, example, tmp_path):
    arguments = ("suggest", example("flextext"), "--engine", "lookup", "-o", tmp_path / "a.eaf")
    for _ in range(2):
        run(*arguments)
    (tmp_path / "a.eaf").write_bytes((tmp_path / "a.eaf").read_bytes().replace(b"village", b"hamlet"))
    assert "--overwrite" in run(*arguments, status=1).stderr


@pytest.mark.parametrize(
    ("to", "name"), [("csv", "a.csv"), ("xlsx", "a.xlsx"), ("cldf", "a"), ("cldf", "a/Generic-metadata.json")]
)
def test_our_own_exports_keep_their_statuses(run, example, tmp_path, to, name):
    run("suggest", path := example("txt"), "--engine", "lookup")
    run("convert", path, "--to", to, "-o", tmp_path / name.partition("/")[0])
    one, other = (
        [(w.form, leipzig.gloss_of(w), w.glossed, w.confidence) for w in words(its)] for its in (path, tmp_path / name)
    )
    assert one == other


@pytest.mark.parametrize(("to", "name"), [("xlsx", "a.xlsx"), ("cldf", "a"), ("csv", "a.csv")])
@pytest.mark.parametrize("value", ["=1+1", "'=x", "@sum", "-2"])
def test_no_cell_is_a_formula(tmp_path, to, name, value):
    [text] = igtassist.read(saved(tmp_path / "in.csv", SHAPES["sentences"]))
    text.sentences[0].translations = {"": value}
    igtassist.write([text], tmp_path / name, to=to)
    if to == "xlsx":
        assert {cell.data_type for row in openpyxl.load_workbook(tmp_path / name).active for cell in row} <= {"s", "n"}
    else:
        rows = csv.reader((tmp_path / ("a/examples.csv" if to == "cldf" else name)).read_text("utf-8").splitlines())
        assert not [cell for row in rows for cell in row if cell[:1] in tuple("=+-@")]
    assert igtassist.read(tmp_path / name)[0].sentences[0].translation() == value


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([by_sentence(line) for line in LINES], "no headings"),
        (
            [["Transcription", "Utterance", "English"], *((line.text, line.text, line.english) for line in LINES)],
            "could both",
        ),
        (
            [MORPHEME_HEADINGS[1:4], *(row[1:4] for line in LINES for row in by_morpheme(0, line))],
            "where a sentence ends",
        ),
        ([["Form", "Gloss"], ["toku", "dog"], ["-ri", "PL"]], "--lexicon"),
    ],
)
def test_an_ambiguous_table_gets_its_cause(run, tmp_path, rows, cause):
    assert cause in run("check", saved(tmp_path / "a.csv", rows), status=1).stderr


def test_a_workbook_that_unpacks_past_the_limit_is_refused(run, tmp_path, monkeypatch):
    with zipfile.ZipFile(saved(tmp_path / "a.xlsx", SHAPES["sentences"]), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/padding.xml", b" " * 2**21)
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    assert "unpacks to more" in run("check", tmp_path / "a.xlsx", status=1).stderr
