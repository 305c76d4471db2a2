"""`convert` on folders, and the formats that are only written."""

import csv
import io
import json

import lxml.html
import pycldf
import pytest

import igtassist
from igtassist import Morpheme, Sentence, Status, Text, Word
from tests.helpers import EXAMPLES, analyses, words

HOSTILE = "=1+1 <script>&</script> \\input{x} 100% $_^~ #[]"


@pytest.fixture
def texts():
    ours = [Morpheme("kedi", "cat", status=Status.SUGGESTED), Morpheme("ler", "PL", "-", status=Status.SUGGESTED)]
    tokens = [
        Word("çöl", [Morpheme("çöl", "desert", category="n")]),
        Word("kediler", ours, segmentation_status=Status.SUGGESTED, confidence=0.5),
        Word("[x", [Morpheme("[x", HOSTILE)]),
    ]
    sentence = Sentence("çöl kediler [x", tokens, {"en": HOSTILE}, ["a note"], speaker="Ana", start=1500, end=2750)
    return [Text(HOSTILE, [sentence], "tr", "en", media=["file:///C:/my%20sounds/a.wav"])]


@pytest.mark.parametrize("to", ["flextext", "eaf", "json", "toolbox", "backslash"])
def test_status_and_details_carry_over(texts, tmp_path, to):
    igtassist.write(texts, tmp_path / "out", to=to)
    [text] = igtassist.read(tmp_path / "out")
    [sentence] = text.sentences
    assert [(word.suggested, word.confidence) for word in sentence.words] == [(False, None), (True, 0.5), (False, None)]
    assert (sentence.translation(), sentence.words[0].morphemes[0].category) == (HOSTILE, "n")
    if to != "backslash":
        assert (sentence.speaker, sentence.start, sentence.end, sentence.notes, text.title) == (
            "Ana",
            1500,
            2750,
            ["a note"],
            HOSTILE,
        )
    if to in ("flextext", "eaf", "json"):
        assert text.media == texts[0].media and sentence.words[2].morphemes[0].gloss.endswith(HOSTILE[1:])
    if to == "json":
        assert [text] == texts
    else:
        igtassist.reject(tmp_path / "out")
        assert analyses(tmp_path / "out")[1] == ("kediler", "", "")


def test_untimed_and_overlapping_sentences_come_back_from_eaf_as_they_were(tmp_path):
    times = [(5000, 9000), (None, None), (0, 6000)]
    sentences = [
        Sentence(f"w{'a' * n}", [Word(f"w{'a' * n}")], start=start, end=end) for n, (start, end) in enumerate(times)
    ]
    igtassist.write([Text(sentences=sentences)], tmp_path / "a.eaf")
    assert igtassist.read(tmp_path / "a.eaf")[0].sentences == sentences


def test_csv_opens_right_in_a_spreadsheet(texts, tmp_path):
    igtassist.write(texts, tmp_path / "a.csv")
    data = (tmp_path / "a.csv").read_bytes()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbf") and not any(
        cell[:1] in tuple("=+-@") for row in rows for cell in row.values()
    )
    assert [(row["morpheme"], row["boundary"], row["status"]) for row in rows[:3]] == [
        ("çöl", "", "human"),
        ("kedi", "", "unsure"),
        ("ler", "suffix", "unsure"),
    ]


def test_cldf_validates(texts, tmp_path):
    igtassist.write(texts + igtassist.read(EXAMPLES / "turkish.flextext"), tmp_path / "cldf", to="cldf")
    dataset = pycldf.Dataset.from_metadata(tmp_path / "cldf/Generic-metadata.json")
    assert dataset.validate()
    first = next(iter(dataset["ExampleTable"]))
    assert (first["Analyzed_Word"][1], first["Gloss"][1], first["Status"][1]) == ("kedi-ler", "cat-PL", "unsure")


def test_html_is_self_contained_and_shows_text_as_text(texts, tmp_path):
    igtassist.write(texts, tmp_path / "a.html")
    page = lxml.html.fromstring((tmp_path / "a.html").read_bytes())
    assert not page.xpath("//script|//@src|//@href") and page.findtext(".//h1") == HOSTILE
    assert [node.text_content() for node in page.find_class("unreviewed")] == ["cat-PL?"]


def test_latex_shows_text_as_text(texts, tmp_path):
    igtassist.write(texts, tmp_path / "a.tex")
    source = (tmp_path / "a.tex").read_text("utf-8")
    assert r"\unreviewed{cat-\textsc{pl}}" in source and r"\input" not in source


def test_a_thousand_files_with_some_corrupt(run, tmp_path):
    for number in range(1000):
        folder = tmp_path / "in" / f"box {number % 7}"
        folder.mkdir(parents=True, exist_ok=True)
        name, content = (
            (f"{number}.eaf", "<ANNOTATION_DOCUMENT><HEAD")
            if number % 100 == 0
            else (f"{number}.txt", "\\t ev\n\\g house\n")
        )
        (folder / name).write_text(content)
    for side in ("1.txt.bak", "1.notes.flextext", "1.2.import.flextext", "1.eaf.001", "._1.txt", "readme.txt"):
        (folder / side).write_text("\\t ev\n" if side != "readme.txt" else "Hello")
    report = json.loads(
        run("convert", tmp_path / "in", "--to", "eaf", "-o", tmp_path / "out", "--json", "--jobs", 2, status=1).stdout
    )
    assert [len(report[key]) for key in ("converted", "failed", "skipped")] == [990, 10, 1]
    assert len(list((tmp_path / "out").glob("box */*.eaf"))) == 990
    assert analyses(tmp_path / "out/box 1/1.eaf") == [("ev", "", "house")]


def test_nothing_is_overwritten_and_no_two_inputs_share_an_output(run, example, tmp_path):
    inputs = [example(suffix) for suffix in ("eaf", "txt", "flextext")]
    before = [path.read_bytes() for path in inputs]
    arguments = ("convert", tmp_path, "--to", "json", "-o", tmp_path / "out")
    run(*arguments)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        f"turkish.{s}.json" for s in ("eaf", "flextext", "txt")
    ]
    assert run(*arguments, status=1).stderr.count("--overwrite") == 3
    assert "Converted 3 files" in run(*arguments, "--overwrite").stdout
    assert (
        "would replace the input"
        in run("convert", inputs[0], "--to", "eaf", "-o", inputs[0], "--overwrite", status=1).stderr
    )
    assert [path.read_bytes() for path in inputs] == before


def test_the_report_says_what_the_target_could_not_hold(run, example, tmp_path):
    said = run("convert", example("eaf"), "--to", "backslash", "-o", tmp_path / "a.txt").stdout
    assert "- times" in said and "speakers" not in said
    assert len(words(tmp_path / "a.txt")) == len(words(EXAMPLES / "turkish.eaf"))


@pytest.mark.parametrize(
    ("change", "message"), [(('"version": 2', '"version": 3'), "newer"), (('"form": "çöl"', '"form": 1'), "damaged")]
)
def test_json_that_cannot_be_trusted_is_refused(run, texts, tmp_path, change, message):
    path = tmp_path / "a.json"
    igtassist.write(texts, path)
    path.write_text(path.read_text("utf-8").replace(*change), "utf-8")
    assert message in run("check", path, status=1).stderr
