"""Grammatical labels that are not in capitals."""

import pytest

import igtassist
from igtassist.igt.labels import Labels, labels_of
from igtassist.models import store
from igtassist.models.ranking.counts.glosses import main_lexeme

STEMS = {"ev": "house", "kedi": "cat", "kus": "bird", "el": "hand", "yol": "road"}


def corpus(tmp_path, label):
    """`label` writes a label from its small letters."""
    blocks = [
        f"\\t {stem}ler {stem}cik {stem}ve bu\n\\m {stem}-ler {stem}-cik {stem}=ve bu\n"
        f"\\g {gloss}-{label('pl')} {gloss}-{label('dimin')} {gloss}=and {label('dem')}\n\\l The {gloss} and this.\n"
        for stem, gloss in STEMS.items()
    ]
    path = tmp_path / "a.txt"
    path.write_text("\n".join(blocks), "utf-8")
    return path


STYLES = pytest.mark.parametrize("label", [str, str.title, "${}".format, "_{}".format])


@STYLES
def test_labels_are_known_by_their_use(tmp_path, label):
    labels = labels_of(igtassist.read(corpus(tmp_path, label))[0].sentences)
    assert all(labels.is_label(label(name)) for name in ("pl", "dimin", "dem"))
    assert not any(map(labels.is_label, ["and", "cat", "go_out", f"cat.{label('pl')}"]))
    assert [piece.lower() for piece, is_label in labels.runs(f"go_out.{label('pl')}") if is_label] == ["pl"]


def test_a_corpus_with_capitals_needs_no_more(tmp_path):
    assert labels_of(igtassist.read(corpus(tmp_path, str.upper))[0].sentences) == Labels()


@STYLES
def test_a_model_knows_them_also_after_it_was_saved(tmp_path, label):
    store.save(igtassist.train(corpus(tmp_path, label)), tmp_path / "model")
    model = store.load(tmp_path / "model")
    assert model.conventions.labels.is_label(label("dimin"))
    assert main_lexeme(f"cat.{label('dimin')}", model.engines[0].counts.inventory.labels) == "cat"


def test_printed_examples_have_them_in_small_capitals(tmp_path):
    igtassist.write(igtassist.read(corpus(tmp_path, str)), tmp_path / "a.html", to="html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "cat-<abbr>dimin</abbr>" in page and "cat=and" in page
