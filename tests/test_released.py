"""What users stored with a release must open in every later one. Add samples; never regenerate them."""

import shutil

import pytest

import igtassist
from igtassist.igt import leipzig
from tests.helpers import ROOT, words

KINDS = [".flextext", ".eaf", ".txt", "-toolbox.txt"]
SUGGESTED = [
    ("yol-da", "road-LOC", 0.99),
    ("at-lar", "horse-PL", 0.83),
    ("gör-dü-k", "see-PST-1PL", 0.97),
    ("kardeş-im", "sibling-1SG.POSS", 0.99),
    ("atlar-dan", "horse-ABL", 0.66),
    ("kork-tu", "fear-PST", 0.99),
]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests/released/1", tmp_path / "stored")


@pytest.fixture
def flagged(stored):
    (stored / "igtassist.toml").unlink()
    return lambda kind: stored / f"flagged{kind}"


@pytest.mark.parametrize("kind", [*KINDS, ".json"])
def test_suggestions_are_still_told_from_human_work(flagged, kind):
    read = words(flagged(kind))
    found = [(leipzig.segmentation(w.morphemes), leipzig.gloss_of(w), w.confidence) for w in read if w.suggested]
    assert found == SUGGESTED
    assert sum(word.glossed for word in read) == 8


@pytest.mark.parametrize("kind", KINDS)
def test_reject_still_restores_the_bytes(run, stored, flagged, kind):
    run("reject", flagged(kind))
    assert flagged(kind).read_bytes() == (stored / f"before{kind}").read_bytes()


def test_the_model_still_builds_a_word_that_it_never_saw(stored):
    sentence = igtassist.Sentence(words=[igtassist.Word("bahçeden")], translations={"en": "from the garden"})
    [[analyses]] = igtassist.load(stored / "model").suggest([sentence])
    assert leipzig.glosses(analyses[0].morphemes) == "garden-ABL"


def test_the_settings_are_still_used(run, stored):
    result = run("suggest", stored / "before.txt")
    assert "Using the settings" in result.stderr and "Training" not in result.stderr
    assert any(word.suggested for word in words(stored / "before.txt"))
