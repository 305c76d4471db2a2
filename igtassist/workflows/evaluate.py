"""`evaluate`: score a prediction, or try igtassist on held-out parts of the user's own corpus."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from igtassist.converters.registry import by_file_name
from igtassist.errors import FileError, IgtError
from igtassist.igt import leipzig, slots
from igtassist.igt.model import SURE, Analysis, Sentence, Text, Word, words_of
from igtassist.igt.spelling import nfc, plain, word_key
from igtassist.messages import numbers, remedies
from igtassist.models.examples import unglossed
from igtassist.models.settings import Progress, silent
from igtassist.project import cache, corpus
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows.new_files import NewFile
from igtassist.workflows.scores import Line, score
from igtassist.workflows.train import Subcorpus, gather, main_subcorpus

_HELD_OUT = 0.15
_MOST_FOLDS = 20


def _line(words: Sequence[Word]) -> Line:
    flat = [leipzig.on_a_line(word) for word in words]
    glosses = " ".join(nfc(leipzig.gloss_of(word)) or leipzig.EMPTY for word in flat)
    return Line(glosses, [nfc(leipzig.segmentation(word.morphemes)) for word in flat], [word.form for word in words])


def _scored_forms(sentence: Sentence, *, by_line: bool) -> list[str]:
    """What a sentence's glosses are paired by. On a gloss line, punctuation takes a place too."""
    if by_line:
        return sentence.text.split()
    return [word.form for word in sentence.words if word.is_word]


def _check_same_words(gold: Sequence[Sentence], predicted: Sequence[Sentence], path: Path, *, by_line: bool) -> None:
    """Glosses are compared by position, which means nothing where the words differ. `path` is the prediction's."""
    remedy = "Pass two versions of one text."
    if len(gold) != len(predicted):
        raise FileError(path, f"it has {len(predicted)} sentences, and the gold file has {len(gold)}.", remedy)
    differing = []
    for number, pair in enumerate(zip(gold, predicted, strict=True), 1):
        wanted, given = (_scored_forms(sentence, by_line=by_line) for sentence in pair)
        if list(map(plain, wanted)) != list(map(plain, given)):
            differing.append((number, " ".join(wanted), " ".join(given)))
    if differing:
        number, in_gold, here = differing[0]
        detail = (
            f"its words differ from the gold file's in {len(differing):,} of {len(gold):,} sentences. "
            f"Sentence {number} is “{here}”, where the gold file has “{in_gold}”."
        )
        raise FileError(path, detail, remedy)


def score_files(gold_path: Path, predicted_path: Path, project: Project) -> dict[str, float]:
    for path in (gold_path, predicted_path):
        if path.is_dir():
            raise FileError(path, "it is a folder.", remedies.NAME_ONE_FILE)
    gold, predicted = (corpus.read_all(path, project.reading_of)[0].document for path in (gold_path, predicted_path))
    written = [document.gloss_lines() for document in (gold, predicted)]
    by_line = None not in written
    _check_same_words(gold.sentences, predicted.sentences, predicted_path, by_line=by_line)
    sides: tuple[list[Line], list[Line]] = ([], [])
    for number, pair in enumerate(zip(gold.sentences, predicted.sentences, strict=True)):
        if by_line:
            # The official scorer takes the lines as they stand, punctuation and all.
            for side, sentence, lines in zip(sides, pair, written, strict=True):
                side.append(_line(sentence.words)._replace(glosses=(lines or [])[number]))
            continue
        wanted, guessed = ([word for word in sentence.words if word.is_word] for sentence in pair)
        scored = [i for i, word in enumerate(wanted) if word.glossed]
        sides[0].append(_line([wanted[i] for i in scored]))
        sides[1].append(_line([guessed[i] for i in scored]))
    if not any(line.glosses.strip() for line in sides[0]):
        raise FileError(gold_path, "it has no glosses to score against.", remedies.NAME_GOLD)
    seen = {
        word_key(word.form)
        for source in corpus.read_all(project.train, project.reading_of)
        for word in words_of(source.document.texts)
        if word.glossed
    }
    right = [line._replace(seen=[word_key(form) in seen for form in line.forms]) for line in sides[0]]
    return score(right if seen else sides[0], sides[1])


@dataclass
class Trial(Outcome):
    """How a model did on sentences that it was not trained on."""

    held_out: str = ""  # which ones, in words
    learned_from: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    lookup: dict[str, float] = field(default_factory=dict)
    confusions: list[tuple[str, str, int]] = field(default_factory=list)  # the right gloss, ours, and how often
    predictions: list[Text] = field(default_factory=list, repr=False)  # the held-out sentences, with our suggestions


Titled = list[tuple[str, list[Sentence]]]


def _glossed_texts(subcorpus: Subcorpus) -> Titled:
    usable = {id(sentence) for sentence in subcorpus.glossed_sentences()}
    if len(usable) < 10:
        raise IgtError(
            f"Only {len(usable)} sentence(s) are glossed, which is too few to hold any out. Gloss at least 10."
        )
    return [
        (text.title or source.path.name, own)
        for source in subcorpus.sources
        for text in source.document.texts
        if (own := [sentence for sentence in text.sentences if id(sentence) in usable])
    ]


def _folds(texts: Titled, count: int) -> tuple[list[list[Sentence]], str]:
    """Runs of neighbouring sentences, since scattered ones would each have their text to learn from."""
    sentences = [sentence for _, own in texts for sentence in own]
    if not 2 <= count <= min(len(sentences), _MOST_FOLDS):
        raise IgtError(f"The number of folds must be from 2 to {min(len(sentences), _MOST_FOLDS)}.")
    bounds = [len(sentences) * number // count for number in range(count + 1)]
    return [sentences[start:stop] for start, stop in pairwise(bounds)], f"all of them, in {count} folds"


def _one_part(texts: Titled) -> tuple[list[list[Sentence]], str]:
    """Whole texts are the fairer test, since a new text brings new words. Failing that, the end of each."""
    usable = [sentence for _, own in texts for sentence in own]
    room, chosen = 1.5 * _HELD_OUT * len(usable), []
    for title, sentences in reversed(texts):
        if len(sentences) <= room and room > 0.5 * _HELD_OUT * len(usable):
            chosen.append((title, sentences))
            room -= len(sentences)
    if room <= _HELD_OUT * len(usable):
        held = [sentence for _, sentences in reversed(chosen) for sentence in sentences]
        titles = ", ".join(title for title, _ in chosen[:5]) + ", …" * (len(chosen) > 5)
        description = f"{numbers.count(len(chosen), 'whole text')}: {titles}"
    else:
        held = [s for _, sentences in texts for s in sentences[round(len(sentences) * (1 - _HELD_OUT)) :]]
        description = f"the last {_HELD_OUT:.0%} of each text"
    return [held], description


class _Answer(NamedTuple):
    """A held-out word."""

    gold: Word
    ranked: list[Word]  # at least one, which may be empty
    is_seen: bool


def try_corpus(project: Project, progress: Progress = silent, *, folds: int | None = None) -> Trial:
    """With `folds`, each of so many parts of the corpus is held out in turn."""
    # A saved model has seen the sentences that are to be held out.
    project, trial = replace(project, model=None), Trial()
    _, subcorpora = gather(corpus.find(project.paths, trial), project, trial, progress)
    subcorpus = main_subcorpus(subcorpora, trial)
    texts = _glossed_texts(subcorpus)
    parts, trial.held_out = _one_part(texts) if folds is None else _folds(texts, folds)
    for settings in (replace(project.engine, engine="lookup", ensemble=1), project.engine):
        rows, filled, learned_from = list[list[_Answer]](), dict[int, Sentence](), 0
        for held in parts:
            out = set(map(id, held))
            kept = [sentence for _, own in texts for sentence in own if id(sentence) not in out]
            glosser = cache.trained(subcorpus.untrained(kept, settings, held), progress)
            asked = [replace(sentence, words=list(map(unglossed, sentence.words))) for sentence in held]
            glosser.study([*(s for s in subcorpus.unglossed_sentences() if id(s) not in out), *asked], progress)
            rankings = glosser.suggest(asked, progress, most=3, attention=False)
            seen = {word_key(word.form) for sentence in kept for word in sentence.words if word.glossed}
            for sentence, question, ranking in zip(held, asked, rankings, strict=True):
                rows.append(list(_answers(sentence, ranking, seen, segmented=glosser.segmented)))
                filled[id(sentence)] = _filled(question, ranking)
            learned_from += glosser.glossed_words
        trial.lookup, trial.scores = trial.scores, _scores(rows)
    trial.learned_from = learned_from // len(parts)
    for title, sentences in texts:
        if own := [filled[id(sentence)] for sentence in sentences if id(sentence) in filled]:
            trial.predictions.append(Text(title, own, subcorpus.language.tag, subcorpus.gloss_language))
    _describe(trial, [(answer.gold, answer.ranked) for row in rows for answer in row])
    return trial


def _answers(
    sentence: Sentence, ranking: Sequence[Sequence[Analysis]], seen: Container[str], *, segmented: bool
) -> Iterator[_Answer]:
    for word, analyses in zip(sentence.words, ranking, strict=True):
        if word.is_word and not word.misaligned and (word.analysed if segmented else word.glossed):
            gold = word if segmented else Word(word.form, [], word.gloss or leipzig.gloss_of(word))
            ranked = [Word(word.form, own.morphemes, own.gloss, confidence=own.confidence) for own in analyses]
            yield _Answer(gold, ranked or [Word(word.form)], word_key(word.form) in seen)


def _filled(question: Sentence, ranking: Sequence[Sequence[Analysis]]) -> Sentence:
    pairs = zip(question.words, ranking, strict=True)
    return replace(question, words=[slots.merge(word, ranked[0]) if ranked else word for word, ranked in pairs])


def _scores(rows: Sequence[Sequence[_Answer]]) -> dict[str, float]:
    gold = [_line([a.gold for a in row])._replace(seen=[a.is_seen for a in row]) for row in rows]
    return score(gold, [_line([answer.ranked[0] for answer in row]) for row in rows])


def _predictions_format(path: Path) -> str:
    """Asked before the trial, which may take minutes."""
    if path.exists():
        raise FileError(path, "it exists already.", "Choose another name.")
    if not (named := by_file_name(path.name)):
        raise FileError(path, "its name does not say which format to write.", "End it in .eaf, .txt or .xlsx, say.")
    return named.name


def evaluate_corpus(
    project: Project, progress: Progress = silent, *, folds: int | None = None, predictions: Path | None = None
) -> Trial:
    """As `try_corpus`, and with the held-out sentences and their suggestions written to a new file."""
    to = _predictions_format(predictions) if predictions else ""
    trial = try_corpus(project, progress, folds=folds)
    if predictions:
        with trial.attempt(predictions):
            NewFile.of(trial.predictions, predictions, to).save(overwrite=False)
    return trial


def _describe(trial: Trial, pairs: list[tuple[Word, list[Word]]]) -> None:
    confusions: Counter[tuple[str, str]] = Counter()
    sure, in_three = [], []
    for word, ranked in pairs:
        wanted, offered = _line([word]).glosses, [_line([guess]).glosses for guess in ranked]
        in_three.append(wanted in offered)
        if (ranked[0].confidence or 0.0) >= SURE:
            sure.append(wanted == offered[0])
        parts = [[label for _, label, _ in leipzig.cut(line)] for line in (wanted, offered[0])]
        confused = zip(*parts, strict=True) if len(parts[0]) == len(parts[1]) else [(wanted, offered[0])]
        confusions.update((one, other) for one, other in confused if one != other)
    trial.scores |= {
        "top_three_accuracy": sum(in_three) / max(len(pairs), 1),
        "sure_share": len(sure) / max(len(pairs), 1),
        "sure_word_accuracy": sum(sure) / max(len(sure), 1),
    }
    trial.confusions = [(*pair, count) for pair, count in confusions.most_common(8)]
