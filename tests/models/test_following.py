"""The default engine keeps to the linguist's latest decisions."""

import os

import pytest

import igtassist
from igtassist.igt import leipzig
from igtassist.models.examples import unglossed
from tests import toy

OLD = toy.backslash(toy.sentences(200))
WITH_PLURALS = [
    line for line in toy.sentences(80, seed=1) if sum(len(w) > 1 and w[1].gloss == "PL" for w in line.words) == 1
]


def read(tmp_path, lines, old="PL", new="PL"):
    path = tmp_path / "read.txt"
    path.write_text(toy.backslash(lines).replace(f"-{old}", f"-{new}"), "utf-8")
    return igtassist.read(path)[0].sentences


def bare(sentences):
    return [igtassist.Sentence(words=list(map(unglossed, s.words)), translations=s.translations) for s in sentences]


def plural_labels(analyses):
    return [m.gloss for analysis in analyses for m in analysis.morphemes if m.form == "ri"]


def suggested(model, sentences):
    return [ranked[0] for by_word in model.suggest(sentences) for ranked in by_word if ranked]


def without_glosses(lines):
    return "".join(f"\\t {line.text}\n\\l {line.english}\n\n" for line in lines)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("old") / "old.txt"
    path.write_text(OLD, "utf-8")
    return igtassist.train(path)


def test_three_corrections_of_a_label_change_it_in_every_word(trained, tmp_path):
    model = trained.copy()
    model.learn(read(tmp_path, WITH_PLURALS[:3], new="PLUR"))
    assert set(plural_labels(suggested(model, bare(read(tmp_path, WITH_PLURALS[3:]))))) == {"PLUR"}


def test_one_slip_is_not_sure_and_is_forgotten_after_the_next_uses(trained, tmp_path):
    model = trained.copy()
    model.learn(read(tmp_path, WITH_PLURALS[:1], new="PLL"))
    asked = bare(read(tmp_path, WITH_PLURALS))
    offered = [analysis for by_word in model.suggest(asked) for ranked in by_word for analysis in ranked]
    assert 0 < max(a.confidence for a in offered if "PLL" in leipzig.glosses(a.morphemes)) < 0.85
    model.learn(read(tmp_path, WITH_PLURALS[1:3]))
    assert set(plural_labels(suggested(model, asked[3:]))) == {"PL"}


def test_corrections_that_are_taken_back_are_not_followed(trained, tmp_path):
    model = trained.copy()
    corrections = read(tmp_path, WITH_PLURALS[:3], new="PLUR")
    model.learn(corrections)
    model.learn(corrections, forget=True)
    assert set(plural_labels(suggested(model, bare(read(tmp_path, WITH_PLURALS))))) == {"PL"}


def test_the_old_words_of_a_corrected_sentence_do_not_count_as_new_decisions(trained, tmp_path):
    model = trained.copy()
    before = read(tmp_path, WITH_PLURALS[:4])
    after = read(tmp_path, WITH_PLURALS[:3], new="PLUR")
    for sentence in (before[2], after[2]):
        sentence.words += before[3].words
    model.learn(before[:3])
    model.revise(before[:3], after)
    assert set(plural_labels(suggested(model, bare(read(tmp_path, WITH_PLURALS[4:]))))) == {"PLUR"}


def test_a_saved_model_still_follows(trained, tmp_path):
    model = trained.copy()
    model.learn(read(tmp_path, WITH_PLURALS[:3], new="PLUR"))
    igtassist.save(model, tmp_path / "model")
    asked = bare(read(tmp_path, WITH_PLURALS[3:]))
    assert set(plural_labels(suggested(igtassist.load(tmp_path / "model"), asked))) == {"PLUR"}


def test_the_glossed_part_of_a_text_is_followed_without_changing_the_model(trained, tmp_path):
    asked = bare(read(tmp_path, WITH_PLURALS[3:]))
    assert set(plural_labels(suggested(trained, read(tmp_path, WITH_PLURALS[:3], new="PLUR") + asked))) == {"PLUR"}
    assert set(plural_labels(suggested(trained, asked))) == {"PL"}


def test_the_glossed_part_of_a_text_is_followed_even_if_the_model_has_had_it(trained, tmp_path):
    model = trained.copy()
    glossed = read(tmp_path, WITH_PLURALS[:3], new="PLUR")
    model.learn(glossed + read(tmp_path, WITH_PLURALS[3:20]))
    assert set(plural_labels(suggested(model, glossed + bare(read(tmp_path, WITH_PLURALS[20:]))))) == {"PLUR"}


def suggested_in(path):
    words = [word for text in igtassist.read(path) for sentence in text.sentences for word in sentence.words]
    return set(plural_labels(word for word in words if word.suggested))


@pytest.mark.parametrize("name", ["a.txt", "z.txt"])
def test_suggest_follows_the_glossed_part_of_a_file(tmp_path, name):
    glossed = toy.backslash(WITH_PLURALS[:3]).replace("-PL", "-PLUR")
    (tmp_path / name).write_text(glossed + "\n" + without_glosses(WITH_PLURALS[3:]), "utf-8")
    (tmp_path / "old.txt").write_text(OLD, "utf-8")
    igtassist.suggest(tmp_path)
    assert suggested_in(tmp_path / name) == {"PLUR"}


@pytest.mark.parametrize(("newest", "label"), [("a.txt", "PLUR"), ("old.txt", "PL")])
def test_suggest_follows_the_newest_file(tmp_path, newest, label):
    (tmp_path / "a.txt").write_text(toy.backslash(WITH_PLURALS[:12]).replace("-PL", "-PLUR"), "utf-8")
    (tmp_path / "old.txt").write_text(OLD, "utf-8")
    (tmp_path / "new.txt").write_text(without_glosses(WITH_PLURALS[12:]), "utf-8")
    for name in ("a.txt", "old.txt"):
        os.utime(tmp_path / name, (0, 1.7e9 + 86400 * (name == newest)))
    igtassist.suggest(tmp_path)
    assert suggested_in(tmp_path / "new.txt") == {label}


def test_filling_an_old_file_does_not_make_it_the_newest(tmp_path):
    (tmp_path / "a.txt").write_text(toy.backslash(WITH_PLURALS[:12]).replace("-PL", "-PLUR"), "utf-8")
    (tmp_path / "old.txt").write_text(OLD + "\n\\t zuvak\n", "utf-8")
    os.utime(tmp_path / "old.txt", (0, 1.7e9))
    for change in (igtassist.suggest, igtassist.reject, igtassist.suggest):
        change(tmp_path / "old.txt")
    (tmp_path / "new.txt").write_text(without_glosses(WITH_PLURALS[12:]), "utf-8")
    igtassist.suggest(tmp_path / "new.txt", train=[tmp_path / "a.txt", tmp_path / "old.txt"])
    assert suggested_in(tmp_path / "new.txt") == {"PLUR"}


def test_corrections_in_the_middle_of_a_file_are_followed_by_the_next_run(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(toy.backslash(WITH_PLURALS[:3]) + "\n" + OLD + "\n" + without_glosses(WITH_PLURALS[3:]), "utf-8")
    texts = igtassist.read(path)
    for morpheme in (m for sentence in texts[0].sentences[:3] for word in sentence.words for m in word.morphemes):
        morpheme.gloss = morpheme.gloss.replace("PL", "PLUR")
    assert igtassist.correct(path, texts).corrected == 3
    igtassist.suggest(path)
    assert suggested_in(path) == {"PLUR"}
