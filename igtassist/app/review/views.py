"""What the review screen is told, as JSON."""

from collections import Counter
from itertools import islice
from typing import Any

from igtassist.igt import slots
from igtassist.igt.labels import Labels
from igtassist.igt.model import SURE, Analysis, Line, Sentence, Status, Word, is_word_line
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import fold
from igtassist.workflows.review import choices, typed
from igtassist.workflows.review.board import Spot, key_of, lines_of, senses_of, signature
from igtassist.workflows.review.sitting import Sitting

Json = dict[str, Any]
_LINE_NAMES = {
    Line.GLOSS: "Gloss",
    Line.CATEGORY: "Category",
    Line.CITATION: "Citation form",
    Line.HOMOGRAPH: "Homograph no.",
    Line.TYPE: "Morph type",
    Line.WORD_GLOSS: "Word gloss",
    Line.WORD_CATEGORY: "Word category",
    Line.CORRECTED: "Corrected word",
}


def _labels(sitting: Sitting, spot: Spot) -> Labels:
    return sitting.knowledge(spot[0]).conventions.labels


def word_lines(analysis: Analysis | Word, labels: Labels) -> Json:
    segmentation, gloss = lines_of(analysis)
    whole = analysis.gloss if analysis.gloss != gloss else ""  # accepting an analysis accepts this too
    return {"morphs": segmentation, "gloss": gloss, "runs": labels.runs(gloss), "whole": whole}


def _state(sitting: Sitting, spot: Spot) -> str:
    word, offers = sitting.board.word(spot), sitting.board.rows[spot[0]].offers.get(spot[1])
    if decision := sitting.board.decision(spot):
        return "declined" if decision.declined else "decided"
    if offers is not None:
        return "empty" if not offers else "suggested" if offers[0].confidence >= SURE else "unsure"
    if not word.is_word:
        return "mark"
    if word.declined:
        return "declined"
    return "guess" if Status.GUESS in word.statuses and not word.glossed else "human"


def _word(sitting: Sitting, spot: Spot) -> Json:
    about = {"form": sitting.board.word(spot).form, "state": _state(sitting, spot), "changed": spot in sitting.changed}
    return about | word_lines(choices.showing(sitting, spot), _labels(sitting, spot))


def _label(sitting: Sitting, number: int) -> str:
    sentence, origin = sitting.board.rows[number].source, sitting.origins[number]
    position = str(number - origin.text + 1)
    return " · ".join(dict.fromkeys(filter(None, (position, sentence.id, sentence.speaker))))


def row_view(sitting: Sitting, number: int) -> Json:
    sentence, origin = sitting.board.rows[number].source, sitting.origins[number]
    times = (sentence.start or 0, sentence.end or 0)
    return {
        "number": number,
        "text": origin.text,
        "title": origin.title,
        "label": _label(sitting, number),
        "translations": list(sentence.translations.values()),
        "problem": sentence.problem,
        "audio": origin.recording and [max(time + origin.recording.offset, 0) / 1000 for time in times],
        "words": [_word(sitting, (number, index)) for index in range(len(sentence.words))],
    }


def status(sitting: Sitting) -> Json:
    troubles = [sitting.ranking_trouble, sitting.saving_trouble, *(file.trouble for file in sitting.files)]
    return {
        "version": sitting.version,
        "total": sitting.board.total,
        "done": sitting.board.done,
        "saved": not sitting.unsaved and not any(file.refused for file in sitting.files),
        "busy": bool(sitting.ranking.stale) and not sitting.ranking_trouble,
        "trouble": [trouble.for_app for trouble in troubles if trouble],
        "changed": len(sitting.changed),
        "restored": sum(len(file.restored.edits) for file in sitting.files if file.restored),
    }


def texts(sitting: Sitting) -> list[Json]:
    counts: dict[int, Counter[str]] = {}
    for row, origin in zip(sitting.board.rows, sitting.origins, strict=True):
        own = counts[origin.text] if origin.text in counts else counts.setdefault(origin.text, Counter())
        own["sentences"] += 1
        own["words"] += sum([word.is_word for word in row.source.words])
        own["waiting"] += len(row.open)
    return [{"first": first, "title": sitting.origins[first].title, **own} for first, own in counts.items()]


def left_out(sitting: Sitting) -> int:
    """The words that have no gloss, and that nothing is offered for."""
    return sum(
        word.is_word and not word.glossed and index not in row.offers
        for row in sitting.board.rows
        for index, word in enumerate(row.human.words)
    )


def in_context(sentence: Sentence, index: int, shown: Analysis | Word, labels: Labels) -> Json:
    words = [word.form for word in sentence.words[max(index - 6, 0) : index + 7]]
    return {"words": words, "at": min(index, 6), "translation": sentence.translation()} | word_lines(shown, labels)


def hit(sitting: Sitting, spot: Spot) -> Json:
    row = sitting.board.rows[spot[0]]
    where = f"{sitting.origins[spot[0]].title} · {_label(sitting, spot[0])}"
    about = {"spot": spot, "where": where, "state": _state(sitting, spot)}
    return about | in_context(row.source, spot[1], choices.showing(sitting, spot), _labels(sitting, spot))


def _examples(sitting: Sitting, spot: Spot, analysis: Analysis | Word) -> list[Json]:
    """Other glossed sentences with this very analysis or, failing that, with its stem."""
    usage, key, senses = sitting.knowledge(spot[0]).usage, key_of(sitting.board.word(spot)), senses_of(analysis)
    labels = _labels(sitting, spot)
    stem = max(senses, key=lambda sense: labels.stem_rank(*sense), default=("", ""))
    rows = usage.of_analysis(key, analysis)
    is_used = bool(rows.keys() - {spot[0]})

    def has_it(word: Word) -> bool:
        return key_of(word) == key and signature(word) == signature(analysis) if is_used else stem in senses_of(word)

    found = []
    for number in islice((n for n in reversed(rows if is_used else usage.of_sense(stem)) if n != spot[0]), 3):
        sentence = usage.sentences[number]
        index = next(index for index, word in enumerate(sentence.words) if word.glossed and has_it(word))
        example = in_context(sentence, index, sentence.words[index], labels)
        found.append(example | {"spot": number >= 0 and (number, index)})
    return found


def table(sitting: Sitting, spot: Spot, analysis: Analysis | Word) -> Json:
    """Every line of an analysis."""
    values = slots.values(analysis if isinstance(analysis, Word) else analysis.as_word())
    names, lines = list(_LINE_NAMES), []
    for line in sorted(
        choices.further_lines(sitting, spot), key=lambda its: (names.index(Line(its.split(":")[0])), its)
    ):
        kind, _, language = line.partition(":")
        places = [None] if is_word_line(line) else range(len(analysis.morphemes))
        name = _LINE_NAMES[Line(kind)] + f" ({language})" * bool(language)
        cells = [values.get(Slot(line, place), "") for place in places]
        lines.append({"line": line, "name": name, "whole": is_word_line(line), "cells": cells})
    morphemes = [{"form": m.form, "marked": m.marked, "gloss": m.gloss} for m in analysis.morphemes]
    return {"morphemes": morphemes, "lines": lines}


def _inspected(sitting: Sitting, spot: Spot, analysis: Analysis | Word) -> Json:
    usage, key = sitting.knowledge(spot[0]).usage, key_of(sitting.board.word(spot))
    about = {
        "uses": usage.of_analysis(key, analysis).total(),
        "examples": _examples(sitting, spot, analysis),
        "table": table(sitting, spot, analysis),
        "editing": typed.to_edit(analysis),
    }
    if isinstance(analysis, Analysis) and analysis.source != "own":
        source = "saved" if analysis.uses and not about["uses"] else analysis.source
        about |= {"confidence": analysis.confidence, "source": source, "attention": analysis.attention}
    return word_lines(analysis, _labels(sitting, spot)) | about


def detail(sitting: Sitting, spot: Spot) -> Json:
    """What stands under a word, and its alternatives, each with its evidence."""
    row = sitting.board.rows[spot[0]]
    return {
        "word": _word(sitting, spot),
        "shown": _inspected(sitting, spot, choices.showing(sitting, spot)),
        "offers": [_inspected(sitting, spot, offer) for offer in choices.alternatives(sitting, spot)],
        "segmented": row.glosser.segmented,
    }


def completions(sitting: Sitting, number: int, form: str, gloss: str, field: str) -> list[Json]:
    """The project's own morphemes that go on from what has been typed."""
    known = sitting.knowledge(number).conventions.completions()
    if field == "morphs":
        found = [entry for entry in known if fold(entry[0]).startswith(fold(form))]
    else:
        found = [entry for entry in known if fold(entry[1]).startswith(fold(gloss))]
        found.sort(key=lambda entry: fold(entry[0]) != fold(form))
    distinct = {entry[:2] if field == "morphs" else entry[1]: entry for entry in reversed(found[:200])}
    ordered = sorted(distinct.values(), key=found.index)
    return [{"form": entry[0], "gloss": entry[1], "uses": entry[2]} for entry in ordered[:7]]
