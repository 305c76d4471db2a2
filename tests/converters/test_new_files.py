"""What new files and new tiers hold: changes that were made in Python, and languages."""

import pytest
from lxml import etree

import igtassist
from igtassist import Morpheme, Sentence, Text, Word
from igtassist.igt import leipzig
from igtassist.models.conventions import Conventions
from tests.helpers import eaf, tier_values, words

NAMES = {
    "eaf": "a.eaf",
    "flextext": "a.flextext",
    "toolbox": "a.sfm",
    "backslash": "a.txt",
    "json": "a.json",
    "csv": "a.csv",
    "cldf": "a",
}


def written(texts, folder, to):
    """The path to read them from."""
    igtassist.write(texts, folder / NAMES[to], to=to)
    return folder / ("a/Generic-metadata.json" if to == "cldf" else NAMES[to])


@pytest.fixture
def texts(tmp_path):
    """As read from a file that has marks in its glosses."""
    houses = Word("evler", [leipzig.morpheme("ev", "house"), leipzig.morpheme("-ler", "-PL")])
    came = Word("geldi", [leipzig.morpheme("gel", "come"), leipzig.morpheme("-di", "-PST")])
    sentence = Sentence("evler geldi", [houses, came], {"en": "The houses came."})
    igtassist.write([Text("A", [sentence], "tr", "en")], tmp_path / "source.eaf")
    return igtassist.read(tmp_path / "source.eaf")


@pytest.mark.parametrize(
    ("typed", "gloss", "marked"),
    [("-PL", "DU", "-DU"), ("= PL -", "DU", "= DU -"), ("-PL", "", ""), ("", "DU", "DU"), ("-a-b", "c", "-c")],
)
def test_a_gloss_keeps_the_marks_that_it_was_typed_with(typed, gloss, marked):
    assert Morpheme("ler", gloss, typed_gloss=typed).marked_gloss == marked


@pytest.mark.parametrize("to", NAMES)
@pytest.mark.parametrize("gloss", ["DU", ""])
def test_a_changed_word_is_written(texts, tmp_path, to, gloss):
    word = texts[0].sentences[0].words[0]
    word.form, word.morphemes[1].form, word.morphemes[1].gloss = "evlar", "lar", gloss
    found = words(written(texts, tmp_path, to))[0]
    assert found.form == "evlar"
    assert [(m.form, m.gloss) for m in found.morphemes] == [("ev", "house"), ("lar", gloss)]


def test_a_changed_gloss_is_written_and_learned_with_its_marks(texts, tmp_path):
    word = texts[0].sentences[0].words[0]
    word.morphemes[1].gloss = "DU"
    assert tier_values(written(texts, tmp_path, "eaf"), "A_morph-gls-en") == ["house", "-DU", "come", "-PST"]
    assert ">-DU<" in written(texts, tmp_path, "flextext").read_text("utf-8")
    conventions = Conventions()
    conventions.add_words([word])
    assert conventions.known("ler", "DU").typed_gloss == "-DU"


@pytest.mark.parametrize("name", ["a.eaf", "a.flextext", "a.sfm", "a.csv", "a.html", "a.tex"])
def test_a_changed_text_is_written_beside_its_words(texts, tmp_path, name):
    texts[0].sentences[0].text = "Evler, hepsi geldi!"
    igtassist.write(texts, tmp_path / name)
    assert "Evler, hepsi geldi!" in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize("definition", ["", "http://example.org/eng"])
def test_a_language_that_is_copied_from_another_file_has_a_definition(run, tmp_path, definition):
    text = ("tx", None, "top", ["evler geldi"])
    lines = [
        ("wd", "tx", "sub", [["evler", "geldi"]]),
        ("mb", "wd", "sub", [["ev", "-ler"], ["gel", "-di"]]),
        ("ge", "mb", "as", ["house", "PL", "come", "PST"], {"language": "eng"}),
    ]
    glossed = eaf([text, *lines])
    if definition:
        glossed = glossed.replace(b"<LANGUAGE ", f'<LANGUAGE LANG_DEF="{definition}" '.encode())
    (tmp_path / "glossed.eaf").write_bytes(glossed)
    (path := tmp_path / "new.eaf").write_bytes(eaf([text]))
    run("suggest", path, "--train", tmp_path / "glossed.eaf", "--engine", "lookup")
    assert etree.parse(path).xpath("LANGUAGE/@LANG_DEF") == [definition or "eng"]
    run("reject", path)
    assert path.read_bytes() == eaf([text])


def test_the_language_of_a_further_gloss_has_a_definition(run, texts, tmp_path):
    for word in texts[0].sentences[0].words:
        for morpheme in word.morphemes:
            morpheme.other_glosses = {"es": morpheme.gloss + "o"}
    converted = written(texts, tmp_path, "eaf")
    (path := tmp_path / "new.eaf").write_bytes(eaf([("tx", None, "top", ["evler geldi"])]))
    run("suggest", path, "--train", converted, "--engine", "lookup", "--gloss-lang", "en")
    assert etree.parse(path).xpath("LANGUAGE/@LANG_DEF") == ["es"]
    assert not etree.parse(converted).xpath("LANGUAGE[not(@LANG_DEF)]")
