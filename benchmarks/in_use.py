"""Accuracy as users meet it: while they review, and in a corpus of which little is glossed.

    python benchmarks/in_use.py review|tenth TRAIN GOLD

prints the scores as JSON. `accuracy.py` runs this. It uses only what igtassist 0.2.0 has, to compare with that.
"""

import json
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import igtassist
from igtassist.igt import leipzig
from igtassist.igt.model import SURE

LEARNED_TOGETHER = 4  # sentences
GLOSSED_WORDS = 1200
_ANALYSIS_LINE = re.compile(r"(?m)^\\[mpg]( .*)?\n")


def sentences_in(path: Path) -> list[igtassist.Sentence]:
    return [sentence for text in igtassist.read(path) for sentence in text.sentences]


def glosses(analysis: igtassist.Word | igtassist.Analysis) -> str:
    return leipzig.glosses(analysis.morphemes) or analysis.gloss


def bare(sentence: igtassist.Sentence) -> igtassist.Sentence:
    return replace(sentence, words=[igtassist.Word(word.form, kind=word.kind) for word in sentence.words])


def scores(gold: list[igtassist.Sentence], suggested: list[list]) -> dict[str, float]:
    """Of the words that a person has glossed. `suggested` has an analysis, or None, for each word of each sentence."""
    right = []
    right_if_sure = []
    for sentence, analyses in zip(gold, suggested, strict=True):
        for word, analysis in zip(sentence.words, analyses, strict=True):
            if word.glossed and not sentence.problem:
                right.append(analysis is not None and glosses(analysis) == glosses(word))
                if analysis is not None and (analysis.confidence or 0) >= SURE:
                    right_if_sure.append(right[-1])
    return {
        "word_accuracy": sum(right) / len(right),
        "sure_share": len(right_if_sure) / len(right),
        "sure_word_accuracy": sum(right_if_sure) / max(len(right_if_sure), 1),
    }


def review(train: Path, gold_path: Path) -> dict[str, float]:
    """A reviewer corrects a new text from its start, and every few sentences are learned."""
    model = igtassist.train(train)
    gold = sentences_in(gold_path)
    suggested = []
    for start in range(0, len(gold), LEARNED_TOGETHER):
        reviewed = gold[start : start + LEARNED_TOGETHER]
        for by_word in model.suggest(list(map(bare, reviewed))):
            suggested.append([ranked[0] if ranked else None for ranked in by_word])
        model.learn(reviewed)
    return scores(gold, suggested)


def tenth(train: Path, gold_path: Path) -> dict[str, float]:
    """Only the start of the training file is glossed, and the rest is translated."""
    records = []
    words = 0
    for record in train.read_text("utf-8").strip().split("\n\n"):
        records.append(record + "\n" if words < GLOSSED_WORDS else _ANALYSIS_LINE.sub("", record + "\n"))
        words += len(record.partition("\n")[0].split()) - 1
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "corpus.txt")
        corpus.write_text("\n".join(records), "utf-8")
        new_text = Path(folder, "new.txt")
        new_text.write_text(_ANALYSIS_LINE.sub("", gold_path.read_text("utf-8") + "\n"), "utf-8")
        report = igtassist.suggest(new_text, train=corpus)
        assert not report.failed, report.failed
        return scores(sentences_in(gold_path), [sentence.words for sentence in sentences_in(new_text)])


if __name__ == "__main__":
    setting = {"review": review, "tenth": tenth}[sys.argv[1]]
    print(json.dumps(setting(Path(sys.argv[2]), Path(sys.argv[3]))))
