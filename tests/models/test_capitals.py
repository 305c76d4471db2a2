"""The letter case of suggested morphs."""

import pytest

import igtassist
from igtassist import Sentence, Word
from igtassist.igt import leipzig
from igtassist.models.conventions import Conventions
from igtassist.models.examples import parse_of

LETTERS = ["keLuna keLu-na house-PL", "miRasu miRa-su cat-LOC", "Tomana Toma-na tree-PL", "Bikuna biku-na dog-PL"]
ORDINARY = ["Keluna kelu-na house-PL", "mirasu mira-su cat-LOC", "Pema Pema then", "nePoli ne-Poli at-Poli"]
STRESS = ["kElUna kelu-na house-PL", "mirAsu mira-su cat-LOC", "soPana soPa-na village-PL"]
UNDERLYING = ["keLuna keLu-nA house-PL", "miRana miRa-nA cat-PL", "soLana soLa-nA dog-PL"]


def glossed(line):
    form, morphs, glosses = line.split()
    return Word(form, leipzig.pair(morphs, glosses))


@pytest.mark.parametrize(
    ("corpus", "line"),
    [
        (LETTERS, "taLena taLe-na lake-PL"),
        (LETTERS, "taNuna taNu-na lake-PL"),  # a capital that the corpus lacks
        (LETTERS, "naNa na-Na lake-DU"),
        (LETTERS, "taLbi taLp-i lake-ACC"),  # an underlying form
        (LETTERS, "Lanuna Lanu-na lake-PL"),
        (LETTERS, "Tanuna Tanu-na lake-PL"),
        (LETTERS, "Banuna banu-na lake-PL"),
        (LETTERS, "Sanuna sanu-na lake-PL"),
        (LETTERS, "TALENA tale-na lake-PL"),
        (LETTERS, "KELUNA keLu-na house-PL"),
        (LETTERS, "KeLuna keLu-na house-PL"),
        (LETTERS, "kelusu kelu-su house-LOC"),  # known only as `keLu`
        (LETTERS, "keLuNa keLu-Na house-PL"),
        (ORDINARY, "Panuna panu-na lake-PL"),
        (ORDINARY, "taNuna tanu-na lake-PL"),
        (ORDINARY, "Tanuna Tanu-na Tanu-PL"),
        (ORDINARY, "ta’una ta’u-na lake-PL"),
        (STRESS, "tAnuna tanu-na lake-PL"),
        (STRESS, "tOnuna tonu-na lake-PL"),
        (STRESS, "kelUsu kelu-su house-LOC"),
        (STRESS, "tAPuna taPu-na lake-PL"),
        (UNDERLYING, "taLena taLe-nA lake-PL"),
    ],
)
def test_the_morphs_of_a_sentence_s_first_word(corpus, line):
    conventions = Conventions()
    conventions.add_words(map(glossed, corpus))
    word = glossed(line)
    found = conventions.morphemes(word.form, parse_of(word.morphemes), may_open=True)
    assert leipzig.segmentation(found) == leipzig.segmentation(word.morphemes)


def test_a_saved_model_keeps_capitals_and_lowers_only_a_sentence_s_first(tmp_path):
    blocks = ("\\t {}\n\\m {}\n\\g {}\n\n".format(*line.split()) for line in LETTERS * 3)
    (tmp_path / "a.txt").write_text("".join(blocks), "utf-8")
    igtassist.save(igtassist.train(tmp_path / "a.txt"), tmp_path / "model")
    [found] = igtassist.load(tmp_path / "model").suggest([Sentence(words=[Word("SaNuna"), Word("SaNuna")])])
    assert ["".join(m.form for m in analyses[0].morphemes) for analyses in found] == ["saNuna", "SaNuna"]
