"""The default engine's suggestions for an invented language, pinned so that a clean-up cannot change them unnoticed.

After a change that is meant to alter them, run `python -m tests.models.ranking.test_golden`. It writes the files anew,
and prints the words whose best analysis has changed.
"""

from dataclasses import replace
from pathlib import Path

import pytest

from igtassist import Morpheme, Word
from igtassist.igt import leipzig
from igtassist.models.examples import unglossed
from igtassist.models.glosser import Glosser
from igtassist.models.settings import Settings
from tests.models.ranking.invented import SENTENCES

GOLDEN = Path(__file__).with_name("golden")
GLOSSED, NEW = SENTENCES[:60], SENTENCES[60:100]
# Processors round differently, which moves a confidence a little and may swap two unlikely analyses.
TOLERANCE = 0.01
LEAST_CONFIDENCE = 0.03


def with_words(sentences, change):
    return [replace(sentence, words=[change(word) for word in sentence.words]) for sentence in sentences]


def from_spelling():
    return Glosser.untrained(GLOSSED).train(), with_words(NEW, unglossed)


def from_segmentation():
    return Glosser.untrained(GLOSSED).train(), with_words(NEW, lambda word: unglossed(word, keep_segmentation=True))


def from_word_glosses():
    glossed = with_words(GLOSSED, lambda word: Word(word.form, gloss=leipzig.gloss_of(word), kind=word.kind))
    return Glosser.untrained(glossed).train(), with_words(NEW, unglossed)


def with_a_dictionary_and_no_translations():
    morphemes = [morpheme for sentence in NEW for word in sentence.words for morpheme in word.morphemes]
    stems = [Morpheme(m.form, m.gloss, category=m.category) for m in morphemes if m.category in ("n", "v")]
    untranslated = [replace(sentence, translations={}) for sentence in with_words(NEW, unglossed)]
    return Glosser.untrained(GLOSSED[:20], stems).train(), untranslated


def after_corrections():
    glosser = Glosser.untrained(GLOSSED[:20], settings=Settings(adaptation=False)).train()
    glosser.learn(GLOSSED[20:])
    glosser.learn(GLOSSED[50:], forget=True)
    # The first word of each sentence has been glossed already.
    return glosser, [replace(s, words=[s.words[0], *map(unglossed, s.words[1:])]) for s in NEW]


CASES = [from_spelling, from_segmentation, from_word_glosses, with_a_dictionary_and_no_translations, after_corrections]


def suggestions(case):
    """The confidence of each analysis, by a line that names its word and itself."""
    glosser, sentences = case()
    confidences = {}
    for number, (sentence, ranked) in enumerate(zip(sentences, glosser.suggest(sentences), strict=True), 1):
        for place, (word, analyses) in enumerate(zip(sentence.words, ranked, strict=True), 1):
            for analysis in analyses:
                glosses = leipzig.glosses(analysis.morphemes) or analysis.gloss
                cells = [f"{number}.{place}", word.form, leipzig.segmentation(analysis.morphemes), glosses]
                confidences["\t".join([*cells, analysis.source])] = analysis.confidence
    return confidences


def golden_suggestions(case):
    rows = (line.rpartition("\t") for line in (GOLDEN / f"{case.__name__}.tsv").read_text("utf-8").splitlines())
    return {analysis: float(confidence) for analysis, _, confidence in rows}


@pytest.mark.parametrize("case", CASES)
def test_the_suggestions_are_the_golden_ones(case):
    golden = golden_suggestions(case)
    found = suggestions(case)
    assert {analysis: found.get(analysis) for analysis in golden} == pytest.approx(golden, abs=TOLERANCE)
    assert not [new for new in found.keys() - golden.keys() if found[new] > LEAST_CONFIDENCE + TOLERANCE]


def best_by_word(confidences):
    best = {}
    for analysis in confidences:
        best.setdefault(analysis.partition("\t")[0], analysis)
    return best


def write_anew(case):
    likely = {analysis: value for analysis, value in suggestions(case).items() if value > LEAST_CONFIDENCE}
    before = best_by_word(golden_suggestions(case))
    for word, analysis in best_by_word(likely).items():
        if analysis != before.get(word):
            print(f"{case.__name__}\n  was {before.get(word)}\n  now {analysis}")
    lines = [f"{analysis}\t{confidence:.3f}\n" for analysis, confidence in likely.items()]
    (GOLDEN / f"{case.__name__}.tsv").write_text("".join(lines), "utf-8", newline="\n")


if __name__ == "__main__":
    for case in CASES:
        write_anew(case)
