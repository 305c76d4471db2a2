"""Scoring one file against another needs the same words in both."""

import json

import pytest

GOLD = "\\t zuvak dor , tem\n\\g camel walk , far\n\n\\t Dor zuvak\n\\g walk camel\n"


def scored(run, tmp_path, prediction, to, status):
    (tmp_path / "gold.txt").write_text(GOLD, "utf-8")
    (predicted := tmp_path / "predicted.txt").write_text(prediction, "utf-8")
    if to:
        run("convert", predicted, "--to", to, "-o", predicted := tmp_path / f"predicted.{to}")
    return run("evaluate", "--gold", tmp_path / "gold.txt", "--pred", predicted, "--json", status=status)


@pytest.mark.parametrize("to", ["", "eaf"])
@pytest.mark.parametrize("words", ["zuvak Dor", "Dor tem", "Dor", "Dor e zuvak"])
def test_other_words_are_refused_by_their_sentence(run, tmp_path, words, to):
    prediction = GOLD.replace("Dor zuvak", words).replace("walk camel", " ".join("x" for _ in words.split()))
    said = scored(run, tmp_path, prediction, to, status=1).output
    assert "in 1 of 2 sentences. Sentence 2 is" in said and words in said


def test_punctuation_that_shifts_a_gloss_line_is_refused(run, tmp_path):
    assert "Sentence 1 is" in scored(run, tmp_path, GOLD.replace(" ,", ""), "", status=1).output


@pytest.mark.parametrize("to", ["", "eaf"])
def test_capitals_and_accents_make_no_other_word(run, tmp_path, to):
    said = scored(run, tmp_path, GOLD.replace("Dor", "dór"), to, status=0).stdout
    assert json.loads(said)["word_accuracy"] == 1
