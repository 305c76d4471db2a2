"""What the review screen is told, as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from igtassist.igt import leipzig, slots
from igtassist.igt.labels import Labels
from igtassist.igt.model import SURE, Analysis, Line, Status, Word, is_word_line
from igtassist.igt.slots import Slot
from igtassist.igt.spelling import fold
from igtassist.project.index import Index, IndexedSentence
from igtassist.project.uses import Use, lines_of, senses_of, signature, status_of
from igtassist.workflows.recordings import Recording, Unplayable
from igtassist.workflows.review import choices, evidence, typed
from igtassist.workflows.review.board import Spot, key_of
from igtassist.workflows.review.sitting import Knowledge, Sitting

Json = dict[str, Any]
_NEIGHBOURS = 6  # words that are shown on each side of a hit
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
    return about | word_lines(sitting.entry(spot[0]).sentence.words[spot[1]], _labels(sitting, spot))


def _audio(recording: Recording | Unplayable) -> Json:
    """The times in seconds, or why there are none."""
    if isinstance(recording, Unplayable):
        return {"audio": None, "silence": recording.reason}
    return {"audio": (recording.start / 1000, recording.end and recording.end / 1000)}


def row_view(sitting: Sitting, number: int) -> Json:
    sentence, origin, entry = sitting.board.rows[number].source, sitting.origins[number], sitting.entry(number)
    return {
        "number": number,
        "text": origin.text,
        "title": entry.title,
        "label": entry.label,
        "translations": list(sentence.translations.values()),
        "languages": list(sentence.translations),
        "problem": sentence.problem,
        "words": [_word(sitting, (number, index)) for index in range(len(sentence.words))],
    } | _audio(origin.recording)


def status(sitting: Sitting) -> Json:
    troubles = [sitting.ranking_trouble, sitting.saving_trouble, *(file.trouble for file in sitting.files)]
    return {
        "version": sitting.version,
        "decisions": sitting.ranking.lessons,
        "total": sitting.board.total,
        "done": sitting.board.done,
        "saved": not sitting.unsaved and not any(file.refused for file in sitting.files),
        "busy": bool(sitting.ranking.stale) and not sitting.ranking_trouble,
        "trouble": [trouble.for_app for trouble in troubles if trouble],
        "changed": len(sitting.changed),
        "newMorphemes": sum(backup.unseen for backup in sitting.backups) if sitting.backups else None,
        "restored": sum(
            len(file.restored.edits) + len(file.restored.rewordings) for file in sitting.files if file.restored
        ),
    }


def texts(sitting: Sitting) -> list[Json]:
    counts: dict[int, Counter[str]] = {}
    for row, origin in zip(sitting.board.rows, sitting.origins, strict=True):
        own = counts[origin.text] if origin.text in counts else counts.setdefault(origin.text, Counter())
        own["sentences"] += 1
        own["words"] += sum([word.is_word for word in row.source.words])
        own["waiting"] += len(row.open)
    return [{"first": first, "title": sitting.entry(first).title, **own} for first, own in counts.items()]


def left_out(sitting: Sitting) -> int:
    """The words that have no gloss, and that nothing is offered for."""
    return sum(
        word.is_word and not word.glossed and index not in row.offers
        for row in sitting.board.rows
        for index, word in enumerate(row.human.words)
    )


def in_context(entry: IndexedSentence, marked: Sequence[int], labels: Labels) -> Json:
    """Some words of a sentence among their neighbours, with their analyses. With none, the sentence's beginning."""
    sentence = entry.sentence
    first, last = (marked[0], marked[-1]) if marked else (0, _NEIGHBOURS)
    shown = range(len(sentence.words))[max(first - _NEIGHBOURS, 0) : last + _NEIGHBOURS + 1]
    words = [word for word in map(sentence.words.__getitem__, marked) if word.is_word]
    return {
        "where": entry.where,
        "words": [(sentence.words[position].form, position in marked) for position in shown],
        "analyses": [word_lines(word, labels) | {"status": status_of(word)} for word in words],
        "translation": sentence.translation(),
    }


def use_view(sitting: Sitting, index: Index, use: Use) -> Json:
    view = in_context(index[use.sentence], [use.word], sitting.labels_of(index))
    return view | {"spot": sitting.spot_of(use), "status": use.term.status}


def like_word(sitting: Sitting, spot: Spot) -> Json:
    return in_context(sitting.entry(spot[0]), [spot[1]], _labels(sitting, spot)) | {"spot": spot}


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


def _morphemes(knowledge: Knowledge, analysis: Analysis | Word) -> list[Json]:
    """Each morpheme with people's uses of it. A word that is glossed as a whole has the parts of its gloss."""
    marked = [morpheme.marked for morpheme in analysis.morphemes]
    return [
        {
            "form": form,
            "marked": marked[position] if marked else "",
            "gloss": gloss,
            "inDictionary": (fold(form), gloss) in knowledge.dictionary,
            **evidence.of_morpheme(knowledge, (marked[position] if marked else "", gloss))._asdict(),
        }
        for position, (form, gloss) in enumerate(evidence.written_senses(analysis))
    ]


def _of_the_model(sitting: Sitting, spot: Spot, analysis: Analysis, uses: int) -> Json:
    """What only a model's analysis has: how sure it is, and what it went by."""
    glosser, source = sitting.board.rows[spot[0]].glosser, analysis.source
    if analysis.uses and not uses:  # it has learned this from something that is no text here
        source = "approved" if key_of(sitting.board.word(spot)) in glosser.approved else "saved"
    elif source == "morphemes" and any(gloss in ("", leipzig.EMPTY) for _, gloss in senses_of(analysis)):
        source = "gap"
    about: Json = {"confidence": analysis.confidence, "source": source}
    if glosser.settings.engine != "default":
        return about | {"attention": analysis.attention}
    # The default engine's attention is on the word that it took a gloss from, whether that is right or wrong.
    borrowing = evidence.borrowing(sitting, spot, analysis)
    return about | {"borrowing": borrowing and borrowing._asdict()}


def _inspected(sitting: Sitting, spot: Spot, analysis: Analysis | Word) -> Json:
    knowledge, labels = sitting.knowledge(spot[0]), _labels(sitting, spot)
    attestation = evidence.of_word(knowledge, sitting.board.word(spot).form, analysis)
    about = {
        **attestation._asdict(),
        "morphemes": _morphemes(knowledge, analysis),
        "stem": evidence.stem_of(analysis, labels),
        "examples": [use_view(sitting, knowledge.index, use) for use in evidence.examples(sitting, spot, analysis)],
        "table": table(sitting, spot, analysis),
        "editing": typed.to_edit(analysis),
    }
    if isinstance(analysis, Analysis) and analysis.source not in ("own", "guess"):
        about |= _of_the_model(sitting, spot, analysis, attestation.uses)
    return word_lines(analysis, labels) | about


def _rank_among(guessed: Sequence[tuple[str, str]], offer: Analysis) -> int | None:
    """1 for the guess that FLEx shows, and more for those that it has besides."""
    return guessed.index(signature(offer)) + 1 if signature(offer) in guessed else None


def detail(sitting: Sitting, spot: Spot) -> Json:
    """What stands under a word, and its alternatives, each with its evidence."""
    row = sitting.board.rows[spot[0]]
    guessed = [signature(guess) for guess in choices.other_guesses(sitting, spot)]
    offers = [
        _inspected(sitting, spot, offer) | {"guessRank": _rank_among(guessed, offer)}
        for offer in choices.alternatives(sitting, spot)
    ]
    return {
        "word": _word(sitting, spot),
        "shown": _inspected(sitting, spot, choices.showing(sitting, spot)),
        "offers": offers,
        "segmented": row.glosser.segmented,
    }


def completions(sitting: Sitting, number: int, form: str, gloss: str, field: str) -> list[Json]:
    """The project's own morphemes that go on from what has been typed."""
    knowledge = sitting.knowledge(number)
    known = knowledge.conventions.completions()
    if field == "morphs":
        found = [entry for entry in known if fold(entry[0]).startswith(fold(form))]
    else:
        found = [entry for entry in known if fold(entry[1]).startswith(fold(gloss))]
        found.sort(key=lambda entry: fold(entry[0]) != fold(form))
    distinct = {entry[:2] if field == "morphs" else entry[1]: entry for entry in reversed(found[:200])}
    ordered = sorted(distinct.values(), key=found.index)
    return [
        {"form": entry[0], "gloss": entry[1], "uses": evidence.of_morpheme(knowledge, entry[:2]).uses}
        for entry in ordered[:7]
    ]
