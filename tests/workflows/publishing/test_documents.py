"""Examples in Word, LaTeX and HTML."""

import shutil
import subprocess

import docx
import pytest

import igtassist
from igtassist import Sentence, Text, Word
from igtassist.converters.printing import latex_text, wrapping
from igtassist.igt.model import Kind
from tests.workflows.publishing import texts
from tests.workflows.publishing.texts import MARKUP, corpus, html, paragraphs, sentence, story, tables


def written(tmp_path, name, *own, **options):
    to = {"docx": "docx", "tex": "latex", "html": "html"}[name.partition(".")[2]]
    report = igtassist.convert(corpus(tmp_path / "in", *own), tmp_path / name, **{"to": to, "text": "*"} | options)
    assert not report.failed
    return tmp_path / name


def test_word_has_a_column_for_each_word_and_numbers_the_examples_itself(tmp_path):
    path = written(tmp_path, "a.docx", story(), sentences="3,2")
    assert tables(path)[0] == [["köpek-ler", "git-ti"], ["dog-pl?", "go-pst"]]
    assert paragraphs(path)[1:4] == ["köpekler gitti", "‘The dogs left.’", "(Cats, s-03, A, 1:05–1:08)"]
    assert paragraphs(path)[-5:] == ["Abbreviations", "evid\t", "loc\tlocative", "pl\tplural", "pst\tpast"]
    document = docx.Document(path)
    runs = document.tables[0].cell(1, 1).paragraphs[0].runs
    assert [(run.text, bool(run.style.font.small_caps)) for run in runs] == [("go-", False), ("pst", True)]
    [number] = set(numbers := document.element.xpath("//w:numId/@w:val"))
    numbering = document.part.numbering_part.element
    [definition] = numbering.xpath(f"w:num[@w:numId={number}]/w:abstractNumId/@w:val")
    assert numbering.xpath(f"w:abstractNum[@w:abstractNumId={definition}]//w:lvlText/@w:val") == ["(%1)"]
    assert len(numbers) == 2 and not document.core_properties.author


def test_an_example_with_no_line_of_text_has_its_number_in_its_table(tmp_path):
    document = docx.Document(written(tmp_path, "a.docx", texts.right_to_left(), story(), lines="morph,gloss"))
    assert len(document.element.xpath("//w:tbl//w:numId")) == len(document.element.xpath("//w:numId")) == 6


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_a_long_example_wraps_within_the_margins(tmp_path, is_mirrored):
    text = texts.right_to_left() if is_mirrored else Text("Long", [sentence("kedi-ler " * 32, "cat-PL " * 32)])
    path = written(tmp_path, "a.docx", text, sentences="1")
    document = docx.Document(path)
    [page] = document.sections
    room = page.page_width - page.left_margin - page.right_margin
    assert len(document.tables) > 2 and all(sum(own.width for own in t.columns) <= room for t in document.tables)
    assert sum(bool(cell) for table in tables(path) for cell in table[1]) == 32
    assert bool(document.element.xpath("//w:bidiVisual") and document.element.xpath("//w:rtl")) == is_mirrored


def test_a_word_that_is_wider_than_the_page_gets_a_table_of_its_own(tmp_path):
    path = written(tmp_path, "a.docx", Text("Wide", [sentence("a b-c d", f"x {'m' * 200}-PL y")]))
    widths = [[column.width.pt for column in table.columns] for table in docx.Document(path).tables]
    assert len(widths) == 3 and widths[1] == [wrapping.PAGE_WIDTH - wrapping.INDENT]


def test_markup_stays_text(tmp_path):
    assert tables(written(tmp_path / "w", "a.docx", texts.markup()))[0][1][0] == MARKUP
    page = html(written(tmp_path / "h", "a.html", texts.markup(), lines="text,morph,gloss,translation,note"))
    assert not page.xpath("//script") and page.text_content().count(MARKUP) == 9


def test_punctuation_joins_its_word_and_pauses_make_no_example(tmp_path):
    spoken = sentence("gel-di mi", "come-PST Q")
    marks = {form: Word(form, kind=Kind.PUNCTUATION) for form in '"?/'}
    pause = Word("<p:>", kind=Kind.FILLER)
    spoken.text = '"geldi mi?" /'
    spoken.words = [marks['"'], spoken.words[0], pause, spoken.words[1], marks["?"], marks['"'], marks["/"]]
    path = written(tmp_path, "a.docx", Text("Marks", [Sentence("<p:>", [pause]), spoken]))
    assert tables(path) == [[['"gel-di', 'mi?"', "/"], ["come-pst", "q", ""]]] and "(Marks, 2)" in paragraphs(path)


def test_a_line_that_repeats_another_is_set_once_and_is_no_loss(tmp_path):
    plain = Text("Plain", [sentence("su ev", "water house"), Sentence("su yok", [Word("su"), Word("yok")])])
    report = igtassist.convert(
        corpus(tmp_path / "in", plain) / "plain.json", tmp_path / "a.docx", to="docx", strict=True
    )
    assert not report.failed and len(tables(tmp_path / "a.docx")) == 1
    assert paragraphs(tmp_path / "a.docx") == ["Plain", "(Plain, 1)", "su yok", "(Plain, 2)"]


def test_a_whole_file_reports_the_lines_that_it_does_not_show(tmp_path):
    report = igtassist.convert(corpus(tmp_path / "in") / "cats.json", tmp_path / "a.docx", to="docx")
    lost = [loss for loss in report.converted[0].lost if "unreviewed" not in loss]
    assert sorted(lost) == ["categories: 1", "glosses in es: 1", "notes: 1"]


def test_each_package_gets_its_own_commands(tmp_path):
    gb4e, expex = (written(tmp_path / to, "a.tex", story(), to=to).read_text("utf-8") for to in ("latex", "expex"))
    assert "\\gll {köpek-ler} {git-ti}\\\\\n{\\unreviewed{dog-\\textsc{pl}}} {go-\\textsc{pst}}\\\\" in gb4e
    assert "\\gla {ev-de} {uyu-muş}//\n\\glb {house-\\textsc{loc}} {sleep-\\textsc{evid}}//" in expex
    assert "expex" not in gb4e and "gb4e" not in expex


def test_tex_is_told_the_direction_and_the_font_of_each_stretch():
    assert latex_text.tex("see (אב גד).") == r"see (\righttoleft{\scriptHebrew{אב גד}})."
    assert latex_text.tex("kε\u0303-∅") == "k\\scriptGreek{ε\u0303}-\\scriptSymbol{∅}"
    assert latex_text.tex_line("אב (12) גד") == (
        r"\righttoleft{\scriptHebrew{אב} )\/\lefttoright{12}(\/ \scriptHebrew{גד}}"
    )


@pytest.mark.parametrize(("to", "lines"), [("latex", ""), ("expex", ""), ("latex", "word,morph,gloss,category,note")])
def test_xelatex_sets_every_letter_within_the_margins(tmp_path, to, lines):
    if not shutil.which("xelatex") or subprocess.run(["kpsewhich", "expex.sty"], capture_output=True).returncode:
        pytest.skip("XeLaTeX with gb4e and ExPex is not installed")
    own = (story(), texts.tones(), texts.right_to_left(), texts.markup())
    written(tmp_path, "a.tex", *own, to=to, lines=lines)
    done = subprocess.run(
        ["xelatex", "-interaction=nonstopmode", "-no-pdf", "a.tex"], cwd=tmp_path, capture_output=True
    )
    log = (tmp_path / "a.log").read_text("utf-8", errors="replace")
    assert done.returncode == 0 and "Missing character" not in log and "Overfull" not in log, log[-2500:]


def test_the_untitled_texts_of_one_file_are_cited_apart(tmp_path):
    igtassist.write([Text(sentences=[sentence("su", "water")])] * 2, tmp_path / "a.json")
    igtassist.convert(tmp_path / "a.json", tmp_path / "a.html", to="html")
    assert texts.sources(tmp_path / "a.html") == ["(a, 1)", "(a (2), 1)"]
