"""The default engine on words that it has not seen, in toy languages whose answers are known."""

import random

import pytest

import igtassist
from igtassist import Morpheme, Sentence, Word
from igtassist.igt import leipzig
from igtassist.models import store
from igtassist.models.glosser import Glosser
from tests import toy
from tests.helpers import EXAMPLES, analyses, words
from tests.models.test_engines import best, glosses, suggest, word


def lines(analysis):
    return leipzig.segmentation(analysis.morphemes), leipzig.glosses(analysis.morphemes)


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    path = tmp_path_factory.mktemp("toy") / "a.txt"
    path.write_text(toy.backslash(toy.sentences(30)), "utf-8")
    return path


@pytest.fixture(scope="module")
def glosser(texts):
    return igtassist.train(texts)


def test_a_new_stem_is_cut_from_known_affixes(glosser):
    for form, cut, label in (("zuvakri", "zuvak-ri", "PL"), ("dorumgo", "dorum-go", "LOC")):
        top = suggest(glosser, form)[0][0]
        assert lines(top)[0] == cut and top.morphemes[1].gloss == label


@pytest.mark.parametrize("name", ["camel", "spider"])
def test_a_stem_that_only_the_translation_names(glosser, name):
    [line] = toy.sentences(1)
    top = suggest(glosser, f"zuvakri {line.forms[-1]}", f"The {name}s did {line.words[-1][0].gloss}.")[0][0]
    assert lines(top) == ("zuvak-ri", f"{name}-PL")


def test_the_forms_of_a_new_stem_agree_on_its_gloss(glosser):
    said = (("zuvakri", "camels and spiders"), ("zuvakgo", "on a spider or a lizard"), ("zuvak", "monkey, spider"))
    text = [Sentence(words=[Word(form)], translations={"en": translation}) for form, translation in said]
    assert [top.morphemes[0].gloss for top in best(glosser, text)] == ["spider"] * 3


def test_a_gloss_that_only_its_neighbour_decides():
    """`ma` is LOC after a place and NEG after a verb. The pairs that are asked about have never been seen."""
    chance, stems = random.Random(1), [m for line in toy.sentences(80) for w in line.words for m in w[:1]]
    places = sorted({m[:2] for m in stems if f"{m.gloss}:" in toy.PLACES})
    verbs = sorted({m[:2] for m in stems if f"{m.gloss}:" in toy.VERBS})

    def phrase(stem):
        suffix = ("go", "DEF") if stem in places else ("be", "PST")
        return Sentence(words=[word(stem, suffix), word(("ma", "LOC" if stem in places else "NEG"))])

    train = [phrase(chance.choice(places[1:] + verbs[1:])) for _ in range(80)]
    train += [Sentence(words=phrase(stem).words[:1]) for stem in (places[0], verbs[0])]
    found = best(Glosser.untrained(train).train(), [phrase(places[0]), phrase(verbs[0])])
    assert glosses(found)[1::2] == ["LOC", "NEG"]


def test_a_stem_that_nothing_supports_is_left_empty_until_something_does(run, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text((EXAMPLES / "turkish.txt").read_text("utf-8") + "\n\\t çocuklar zürafadan korktular\n", "utf-8")
    before = path.read_bytes()
    run("suggest", path)
    assert analyses(path)[-2] == ("zürafadan", "zürafa-dan", "***-ABL") and words(path)[-2].unsure
    assert "filled 0 words" in run("suggest", path).stdout
    (tmp_path / "words.csv").write_text("zürafa,giraffe\n", "utf-8")
    run("suggest", path, "--refresh", "--lexicon", tmp_path / "words.csv")
    assert analyses(path)[-2][2] == "giraffe-ABL"
    run("reject", path)
    assert path.read_bytes() == before


def test_every_morph_that_is_offered_can_be_found_in_the_word(glosser):
    for analysis in suggest(glosser, "xqzvhh", "a dog")[0]:
        assert "".join(m.form for m in analysis.morphemes) == "xqzvhh"


def test_being_asked_and_being_passed_to_suggest_leave_a_model_as_it_was(glosser, tmp_path):
    store.save(glosser, tmp_path / "before")
    suggest(glosser, "zuvakri", "camels")
    (tmp_path / "a.txt").write_text(toy.backslash(toy.sentences(9, seed=5), glossed=6), "utf-8")
    assert igtassist.suggest(tmp_path / "a.txt", model=glosser).filled
    store.save(glosser, tmp_path / "after")
    for name in (store.DESCRIPTION, store.WEIGHTS):
        assert (tmp_path / "before" / name).read_bytes() == (tmp_path / "after" / name).read_bytes()


@pytest.mark.parametrize("size", [0, 1, 2])
def test_next_to_nothing_is_enough_to_start_from(size):
    sentences = [Sentence(words=[word(("toku", "dog"), ("na", "PL"))])] * size
    lexicon = [Morpheme("bali", "bird"), Morpheme("na", "PL", "-")]
    assert lines(suggest(Glosser.untrained(sentences, lexicon).train(), "balina")[0][0]) == ("bali-na", "bird-PL")
