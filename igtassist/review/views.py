"""What the page is told, as JSON."""

from itertools import islice
from typing import Any

from igtassist.igt import leipzig
from igtassist.igt.model import SURE, Analysis, Status
from igtassist.igt.spelling import fold, nfc
from igtassist.models.examples import gloss_line, parse_of
from igtassist.review.board import Row, Spot, key_of, lines_of
from igtassist.review.sitting import Sitting

Json = dict[str, Any]


def _lines(analysis: Analysis) -> Json:
    segmentation, gloss = lines_of(analysis)
    whole = analysis.gloss if analysis.gloss != gloss else ""  # accepting an analysis accepts this too
    return {"morphs": segmentation, "gloss": gloss, "runs": leipzig.label_runs(gloss), "whole": whole}


def _word(sitting: Sitting, number: int, index: int) -> Json:
    row = sitting.board.rows[number]
    word, offers = row.source.words[index], row.offers.get(index)
    shown = Analysis(word.morphemes, word.gloss)
    if index in row.decided:
        human = row.human.words[index]
        shown, state = Analysis(human.morphemes, human.gloss), "decided" if row.decided[index] else "declined"
    elif offers:
        shown, state = offers[0], "suggested" if offers[0].confidence >= SURE else "unsure"
    elif offers is not None:
        state = "empty"
    else:
        state = (
            "guess"
            if Status.GUESS in word.statuses
            else "declined"
            if word.declined
            else "human"
            if word.is_word
            else "mark"
        )
    about = {
        "form": word.form,
        "state": state,
        "editable": offers is not None,
        "changed": (number, index) in sitting.changed,
    }
    return about | _lines(shown)


def row_view(sitting: Sitting, number: int) -> Json:
    sentence, origin = sitting.board.rows[number].source, sitting.origins[number]
    return {
        "number": number,
        "title": origin.title,
        "label": " · ".join(filter(None, (sentence.id or str(origin.number + 1), sentence.speaker))),
        "translations": list(sentence.translations.values()),
        "problem": sentence.problem,
        "audio": [(sentence.start or 0) / 1000, (sentence.end or 0) / 1000] if origin.recording else None,
        "words": [_word(sitting, number, index) for index in range(len(sentence.words))],
    }


def status(sitting: Sitting) -> Json:
    rows = sitting.board.rows
    return {
        "version": sitting.version,
        "total": sum(len(row.offers) for row in rows),
        "done": sum(len(row.decided) for row in rows),
        "saved": not sitting.unsaved,
        "busy": sitting.busy,
        "trouble": [file.trouble for file in sitting.files if file.trouble],
        "changed": len(sitting.changed),
    }


def _examples(row: Row, key: str, analysis: Analysis) -> list[Json]:
    """Glossed sentences with this very analysis or, failing that, with its stem."""
    parse = parse_of(analysis.morphemes) if analysis.morphemes else None
    line = gloss_line(parse) if parse else nfc(analysis.gloss)
    stem = max(parse, key=lambda part: (not leipzig.is_label(part.gloss), len(part.form)))[:2] if parse else None
    found = (
        (example, token)
        for example in reversed(row.glosser.examples)
        for token in example.tokens
        if token.parse
        and (
            token.key == key and gloss_line(token.parse) == line
            if analysis.uses
            else any(p[:2] == stem for p in token.parse)
        )
    )
    return [
        {
            "words": [t.text for t in example.tokens],
            "at": example.tokens.index(token),
            "gloss": gloss_line(token.parse or ()),
            "translation": " ".join(example.translation),
        }
        for example, token in islice(found, 3)
    ]


def detail(sitting: Sitting, spot: Spot) -> Json:
    """A word's alternatives, and the evidence for the one that it shows."""
    row = sitting.board.rows[spot[0]]
    offers = row.offers[spot[1]]
    shown = row.decided.get(spot[1]) or next(iter(offers), None)
    return {
        "offers": [_lines(a) | {"confidence": a.confidence, "source": a.source, "uses": a.uses} for a in offers],
        "attention": shown.attention if shown else [],
        "examples": _examples(row, key_of(row.source.words[spot[1]]), shown) if shown else [],
        "segmented": row.glosser.segmented,
        "twins": len(sitting.board.twins(spot, shown)) if shown else 0,
    }


def completions(sitting: Sitting, number: int, form: str, gloss: str, field: str) -> list[Json]:
    """The project's own morphemes that go on from what has been typed."""
    known = sitting.board.rows[number].glosser.conventions.completions()
    if field == "morphs":
        found = [entry for entry in known if fold(entry[0]).startswith(fold(form))]
    else:
        found = sorted(
            (e for e in known if fold(e[1]).startswith(fold(gloss))), key=lambda entry: fold(entry[0]) != fold(form)
        )
    distinct = {entry[:2] if field == "morphs" else entry[1]: entry for entry in reversed(found[:200])}
    ordered = sorted(distinct.values(), key=found.index)
    return [{"form": entry[0], "gloss": entry[1], "uses": entry[2]} for entry in ordered[:7]]
