"""What users stored with a release must open in every later one. Add samples; never regenerate them."""

import shutil

import pytest

import igtassist
from igtassist.igt import leipzig
from tests.helpers import ROOT, words

KINDS = [".flextext", ".eaf", ".txt", "-toolbox.txt"]
SUGGESTED = {
    "1": [
        ("yol-da", "road-LOC", 0.99),
        ("at-lar", "horse-PL", 0.83),
        ("gör-dü-k", "see-PST-1PL", 0.97),
        ("kardeş-im", "sibling-1SG.POSS", 0.99),
        ("atlar-dan", "horse-ABL", 0.66),
        ("kork-tu", "fear-PST", 0.99),
    ],
    "2": [
        ("yol-da", "road-LOC", 0.97),
        ("at-lar", "horse-PL", 0.71),
        ("gör-dü-k", "see-PST-1PL", 0.97),
        ("kardeş-im", "sibling-1SG.POSS", 0.96),
        ("at-lar-dan", "horse-PL-ABL", 0.71),
        ("kork-tu", "fear-PST", 0.98),
    ],
}


@pytest.fixture(params=SUGGESTED)
def stored(tmp_path, request):
    return shutil.copytree(ROOT / "tests/released" / request.param, tmp_path / request.param)


@pytest.fixture
def flagged(stored):
    (stored / "igtassist.toml").unlink()
    return lambda kind: stored / f"flagged{kind}"


@pytest.mark.parametrize("kind", [*KINDS, ".json"])
def test_suggestions_are_still_told_from_human_work(stored, flagged, kind):
    read = words(flagged(kind))
    found = [(leipzig.segmentation(w.morphemes), leipzig.gloss_of(w), w.confidence) for w in read if w.suggested]
    assert found == SUGGESTED[stored.name]
    assert sum(word.glossed for word in read) == 8


@pytest.mark.parametrize("kind", KINDS)
def test_reject_still_restores_the_bytes(run, stored, flagged, kind):
    run("reject", flagged(kind))
    assert flagged(kind).read_bytes() == (stored / f"before{kind}").read_bytes()


def test_the_model_still_builds_a_word_that_it_never_saw(stored):
    form, gloss = {"1": ("bahçeden", "garden-ABL"), "2": ("dağda", "mountain-LOC")}[stored.name]
    sentence = igtassist.Sentence(words=[igtassist.Word(form)], translations={"en": "from the garden"})
    [[analyses]] = igtassist.load(stored / "model").suggest([sentence])
    assert leipzig.glosses(analyses[0].morphemes) == gloss


def test_the_settings_are_still_used(run, stored):
    result = run("suggest", stored / "before.txt")
    assert "Using the settings" in result.stderr and "Training" not in result.stderr
    assert any(word.suggested for word in words(stored / "before.txt"))


def test_a_json_export_still_gives_back_its_file(run, tmp_path):
    stored = ROOT / "tests/released/2"
    run("convert", shutil.copy(stored / "flagged.json", tmp_path), "--to", "eaf", "-o", tmp_path / "again.eaf")
    assert (tmp_path / "again.eaf").read_bytes() == (stored / "flagged.eaf").read_bytes()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["decided", "stale"])
def test_a_correction_and_a_rejection_are_still_read_from_a_file_or_its_journal(run, tmp_path, name, kind):
    path = shutil.copytree(ROOT / "tests/released/3", tmp_path / "3") / f"{name}{kind}"
    corrected, rejected = (
        word for word in words(path) if word.form.lower() in ("yolda", "atlar") and not word.suggested
    )
    assert (leipzig.gloss_of(corrected), corrected.glossed, rejected.declined) == ("path-LOC", True, True)
    if name == "stale":
        run("undo", path)
        assert sum(word.suggested for word in words(path)) == 6
