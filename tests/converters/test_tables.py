"""Spreadsheets, CLDF and plain text, as texts and as dictionaries."""

import csv
import io
import zipfile

import openpyxl
import pytest

import igtassist
from igtassist import Morpheme, Sentence, Status, Text, Word, limits
from igtassist.igt import leipzig, slots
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


def completed(rest=Status.SUGGESTED):
    """A text whose first word has a person's segmentation and stem, and whose second has none of their work."""
    cats = Word("kediler", [Morpheme("kedi", "KITTEN"), Morpheme("ler", "PL", "-", status=rest)])
    came = Word("geldi", [Morpheme("gel", "come"), Morpheme("di", "PST", "-")])
    slots.set_status(came, slots.values(came), rest)
    if rest is Status.SUGGESTED:
        cats.confidence = came.confidence = 0.5
    return Text("A", [Sentence("kediler geldi", [cats, came], {"en": "The kittens came."})], "tr", "en")


def exported(text, folder, to):
    """The path to read it from."""
    path = folder / ("a" if to == "cldf" else f"a.{to}")
    igtassist.write([text], path, to=to)
    return path / "Generic-metadata.json" if to == "cldf" else path


def by_slot(own):
    return [{slot: (value, slots.status(w, slot)) for slot, value in slots.values(w).items()} for w in own]


@pytest.mark.parametrize("to", ["csv", "tsv", "xlsx", "cldf"])
@pytest.mark.parametrize("rest", [Status.SUGGESTED, Status.GUESS])
def test_each_slot_keeps_its_status_and_reject_takes_only_ours(run, tmp_path, to, rest):
    text = completed(rest)
    path = exported(text, tmp_path, to)
    assert by_slot(words(path)) == by_slot(text.sentences[0].words)
    run("convert", path, "--to", "flextext", "-o", back := tmp_path / "back.flextext")
    run("reject", back)
    left = ["KITTEN-***", ""] if rest is Status.SUGGESTED else ["KITTEN-PL", "come-PST"]
    assert list(map(leipzig.gloss_of, words(back))) == left


def test_further_lines_keep_their_statuses(tmp_path):
    text = completed()
    cats, came = text.sentences[0].words
    cats.gloss = "kittens"
    cats.set_detail("word-category", "n", Status.GUESS)
    cats.morphemes[0].set_detail("gloss:es", "gatito", Status.SUGGESTED)
    cats.morphemes[1].set_detail("gloss:es", "PL")
    came.morphemes, came.gloss = [], "came"
    came.segmentation_status = Status.HUMAN
    came.set_detail("word-category", "v", Status.SUGGESTED)
    for to in ("csv", "cldf"):
        assert by_slot(words(exported(text, tmp_path, to))) == by_slot([cats, came])


@pytest.mark.parametrize("to", ["csv", "cldf"])
def test_a_category_may_be_a_persons_only_work_on_a_word(tmp_path, to):
    text = completed()
    text.sentences[0].words[1].morphemes[0].category = "v"
    assert by_slot(words(exported(text, tmp_path, to))) == by_slot(text.sentences[0].words)


def test_the_status_column_alone_still_decides(tmp_path):
    rows = list(csv.reader(exported(completed(), tmp_path, "csv").read_text("utf-8-sig").splitlines()))
    assert [row[-1] for row in rows[:3]] == ["slot_status", "morph=human,gloss=human", "morph=human,gloss=suggested"]
    earlier_export = saved(tmp_path / "old.csv", [row[:-1] for row in rows])
    assert [word.statuses for word in words(earlier_export)] == [{Status.SUGGESTED}] * 2
    reviewed = saved(tmp_path / "seen.csv", [[cell.replace("unsure", "human") for cell in row] for row in rows])
    assert [word.glossed for word in words(reviewed)] == [True, True]


@pytest.mark.parametrize(("to", "name"), [("csv", "a.csv"), ("cldf", "a/examples.csv")])
def test_further_columns_are_there_only_if_needed(tmp_path, to, name):
    exported(completed(Status.HUMAN), tmp_path, to)
    assert (tmp_path / name).read_text("utf-8").splitlines()[0].endswith((",translation", ",Position,Meta_Language_ID"))


@pytest.mark.parametrize("to", ["csv", "cldf", "flextext", "eaf", "toolbox", "backslash", "html", "latex"])
@pytest.mark.parametrize("rest", [Status.SUGGESTED, Status.GUESS])
def test_own_work_that_a_format_cannot_keep_apart_is_a_loss(run, tmp_path, to, rest):
    result = run("convert", exported(completed(rest), tmp_path, "json"), "--to", to, "-o", tmp_path / "out")
    flags_whole_words = ["html", "latex", *(["eaf", "toolbox", "backslash"] if rest is Status.GUESS else [])]
    assert ("partly unreviewed words: 2" in " ".join(result.output.split())) == (to in flags_whole_words)
    assert ("partly" in result.output) == (to in flags_whole_words)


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
        (
            [MORPHEME_HEADINGS[1:4], *(row[1:4] for line in LINES for row in by_morpheme(0, line))],
            "where a sentence ends",
        ),
    ],
)
def test_an_ambiguous_table_gets_its_cause(run, tmp_path, rows, cause):
    assert cause in run("check", saved(tmp_path / "a.csv", rows), status=1).stderr


def test_a_workbook_that_unpacks_past_the_limit_is_refused(run, tmp_path, monkeypatch):
    with zipfile.ZipFile(saved(tmp_path / "a.xlsx", SHAPES["sentences"]), "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/padding.xml", b" " * 2**21)
    monkeypatch.setattr(limits, "FILE_BYTES", 2**20)
    assert "unpacks to more" in run("check", tmp_path / "a.xlsx", status=1).stderr
