"""`evaluate`: score a prediction, or try igtassist on held-out parts of the user's own corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from igtassist.errors import FileError, IgtError
from igtassist.igt import leipzig
from igtassist.igt.model import SURE, Sentence, Word, words_of
from igtassist.igt.spelling import nfc, plain, word_key
from igtassist.messages import remedies
from igtassist.models.examples import unglossed
from igtassist.models.settings import Progress, silent
from igtassist.project import cache, corpus
from igtassist.project.outcome import Outcome
from igtassist.project.project import Project
from igtassist.workflows.scores import Line, score
from igtassist.workflows.train import Subcorpus, gather, main_subcorpus

_HELD_OUT = 0.15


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
    return score(*sides, (lambda form: word_key(form) in seen) if seen else None)


@dataclass
class Trial(Outcome):
    """How a model did on sentences that it was not trained on."""

    held_out: str = ""  # which ones, in words
    learned_from: int = 0
    scores: dict[str, float] = field(default_factory=dict)
    lookup: dict[str, float] = field(default_factory=dict)
    confusions: list[tuple[str, str, int]] = field(default_factory=list)  # the right gloss, ours, and how often


def _split(subcorpus: Subcorpus) -> tuple[list[Sentence], list[Sentence], str]:
    """Whole texts are the fairer test, since a new text brings new words. Failing that, the end of each."""
    usable = {id(sentence) for sentence in subcorpus.glossed_sentences()}
    texts = [
        (text.title or source.path.name, own)
        for source in subcorpus.sources
        for text in source.document.texts
        if (own := [sentence for sentence in text.sentences if id(sentence) in usable])
    ]
    if len(usable) < 10:
        raise IgtError(
            f"Only {len(usable)} sentence(s) are glossed, which is too few to hold any out. Gloss at least 10."
        )
    room, chosen = 1.5 * _HELD_OUT * len(usable), []
    for title, sentences in reversed(texts):
        if len(sentences) <= room and room > 0.5 * _HELD_OUT * len(usable):
            chosen.append((title, sentences))
            room -= len(sentences)
    if room <= _HELD_OUT * len(usable):
        held = [sentence for _, sentences in reversed(chosen) for sentence in sentences]
        description = f"{len(chosen)} whole text(s): {', '.join(title for title, _ in chosen[:5])}" + ", …" * (
            len(chosen) > 5
        )
    else:
        held = [s for _, sentences in texts for s in sentences[round(len(sentences) * (1 - _HELD_OUT)) :]]
        description = f"the last {_HELD_OUT:.0%} of each text"
    out = set(map(id, held))
    return [s for _, sentences in texts for s in sentences if id(s) not in out], held, description


def try_corpus(project: Project, progress: Progress = silent) -> Trial:
    # A saved model has seen the sentences that are to be held out.
    project, trial = replace(project, model=None), Trial()
    _, subcorpora = gather(corpus.find(project.paths, trial), project, trial, progress)
    subcorpus = main_subcorpus(subcorpora, trial)
    kept, held, trial.held_out = _split(subcorpus)
    asked = [replace(sentence, words=list(map(unglossed, sentence.words))) for sentence in held]
    held_ids = set(map(id, held))
    seen = {word_key(word.form) for sentence in kept for word in sentence.words if word.glossed}
    for settings in (replace(project.engine, engine="lookup", ensemble=1), project.engine):
        glosser = cache.trained(subcorpus.untrained(kept, settings, held), progress)
        unscored = [sentence for sentence in subcorpus.unglossed_sentences() if id(sentence) not in held_ids]
        glosser.study([*unscored, *asked], progress)
        rows = [
            [
                (word, ranked)
                for word, ranked in zip(sentence.words, analyses, strict=True)
                if word.is_word and not word.misaligned and (word.analysed if glosser.segmented else word.glossed)
            ]
            for sentence, analyses in zip(held, glosser.suggest(asked, progress, most=3, attention=False), strict=True)
        ]
        gold = [
            [
                word if glosser.segmented else Word(word.form, [], word.gloss or leipzig.gloss_of(word))
                for word, _ in row
            ]
            for row in rows
        ]
        tops = [
            [
                [Word(word.form, a.morphemes, a.gloss, confidence=a.confidence) for a in ranked] or [Word(word.form)]
                for word, ranked in row
            ]
            for row in rows
        ]
        trial.lookup = trial.scores
        trial.scores = score(
            list(map(_line, gold)),
            [_line([ranked[0] for ranked in row]) for row in tops],
            lambda form: word_key(form) in seen,
        )
    trial.learned_from = glosser.glossed_words
    _describe(trial, [pair for words, row in zip(gold, tops, strict=True) for pair in zip(words, row, strict=True)])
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
