"""Glosses in different languages are never pooled."""

import pytest

import igtassist
from tests import toy
from tests.helpers import words

LINES = toy.sentences(12)
ENGLISH, SPANISH = (
    {getattr(m, name) for line in LINES for w in line.words for m in w} for name in ("gloss", "spanish")
)


def suggested(path):
    return {morpheme.gloss for word in words(path) if word.suggested for morpheme in word.morphemes}


@pytest.mark.parametrize("disguise", [{}, str.maketrans("aeiou", "áéíóú")], ids=["known languages", "unknown ones"])
def test_each_file_is_glossed_in_its_own_language(tmp_path, disguise):
    for name, lines in (("gloss", LINES + LINES[:2]), ("spanish", LINES * 2 + LINES[:2])):
        text = toy.backslash(lines, len(lines) - 2, name)
        rows = (row.translate(disguise) if row.startswith("\\g") else row for row in text.splitlines(keepends=True))
        (tmp_path / f"{name}.txt").write_text("".join(rows), "utf-8")
    igtassist.suggest(tmp_path, engine="lookup")
    for name, glosses in (("gloss", ENGLISH), ("spanish", SPANISH)):
        assert set() < suggested(tmp_path / f"{name}.txt") <= {gloss.translate(disguise) for gloss in glosses}


@pytest.mark.parametrize("make", [toy.backslash, toy.toolbox, toy.flextext])
@pytest.mark.parametrize("command", ["check", "suggest"])
def test_a_gloss_language_that_the_corpus_lacks_is_an_error(run, tmp_path, make, command):
    (path := tmp_path / "a.txt").write_text(text := make(LINES * 2, 12), "utf-8")
    assert "no word is glossed in 'fr'" in run(command, path, "--gloss-lang", "fr", status=1).stderr
    assert path.read_text("utf-8") == text


def test_the_option_picks_a_toolbox_line_by_the_language_of_its_glosses(tmp_path):
    (path := tmp_path / "a.txt").write_text(
        toy.toolbox(LINES, None, (("mb", "form"), ("ge", "gloss"), ("gn", "spanish"))), "utf-8"
    )
    first = igtassist.read(path, gloss_lang="es")[0].sentences[0].words[0].morphemes[0]
    assert (first.gloss, first.other_glosses) == (LINES[0].words[0][0].spanish, {"en": LINES[0].words[0][0].gloss})
