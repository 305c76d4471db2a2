"""The one table of the formats that can be written anew."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from igtassist.converters.document import Fillable, Place, ReadOptions
from igtassist.converters.eaf.document import EafDocument
from igtassist.converters.eaf.writer import write_eaf
from igtassist.converters.exports.json_file import write_json
from igtassist.converters.exports.printable import write_html, write_latex
from igtassist.converters.exports.tables import write_cldf, write_csv
from igtassist.converters.flex.document import FlexDocument
from igtassist.converters.flex.importing import write_import
from igtassist.converters.flex.notes import write_notes
from igtassist.converters.flex.writer import write_flextext
from igtassist.converters.sfm.document import SfmDocument
from igtassist.converters.sfm.writer import write_backslash, write_toolbox
from igtassist.igt.model import Analysis, Status, Text, Word, sentences_of


class Format(NamedTuple):
    suffix: str  # "" for a folder of files
    write: Callable[[Sequence[Text]], bytes | dict[str, bytes]]
    holds: str  # which of the things that `losses` looks for
    fillable: Callable[[bytes, ReadOptions], Fillable] | None = None


_EVERYTHING = (
    "times speakers media titles translations notes categories lexicon word-glosses gloss-languages inner-marks"
)
_IN_PRINT = "titles translations inner-marks"
FORMATS = {
    "flextext": Format(".flextext", write_flextext, _EVERYTHING + " texts guids", FlexDocument),
    "eaf": Format(".eaf", write_eaf, _EVERYTHING, EafDocument),
    "backslash": Format(".txt", write_backslash, "categories", SfmDocument),
    "toolbox": Format(".txt", write_toolbox, "times speakers titles texts translations notes categories", SfmDocument),
    "json": Format(".json", write_json, _EVERYTHING + " texts guids declined"),
    "csv": Format(".csv", write_csv, "times speakers titles texts categories word-glosses inner-marks"),
    "cldf": Format("", write_cldf, "times speakers titles texts notes"),
    "latex": Format(".tex", write_latex, _IN_PRINT + " texts"),
    "html": Format(".html", write_html, _IN_PRINT + " texts speakers notes"),
    "flex-notes": Format(".notes.flextext", write_notes, _EVERYTHING + " texts guids declined"),
    "flex-import": Format(".import.flextext", write_import, _EVERYTHING + " texts guids"),
}


def _set_aside(word: Word) -> Word:
    """The word without our suggestion. A writer that lays out columns leaves room for its `aside`."""
    room = " ".join(
        max(m.marked, m.lead + m.gloss + m.trail, key=lambda text: len(text.encode())) + "-" for m in word.morphemes
    )
    return replace(word.keeping(Status.HUMAN, Status.GUESS), aside=room or word.gloss) if word.suggested else word


def render(texts: Sequence[Text], name: str) -> bytes | dict[str, bytes]:
    """A new file. Where it can be filled, suggestions go in as they always do: flagged, and on record."""
    target = FORMATS[name]
    pending = {Place(n, i): w for n, s in enumerate(sentences_of(texts)) for i, w in enumerate(s.words) if w.suggested}
    if not pending or target.fillable is None:
        return target.write(texts)
    settled = [
        replace(text, sentences=[replace(s, words=[_set_aside(w) for w in s.words]) for s in text.sentences])
        for text in texts
    ]
    data = target.write(settled)
    assert isinstance(data, bytes)
    document = target.fillable(data, ReadOptions(gloss_language=texts[0].gloss_language))
    if [len(s.words) for s in document.sentences] == [len(s.words) for s in sentences_of(texts)]:
        fills = {
            place: Analysis(
                word.morphemes if any(m.status is Status.SUGGESTED for m in word.morphemes) else [],
                word.gloss if word.gloss_status is Status.SUGGESTED else "",
                word.confidence or 0.0,
            )
            for place, word in pending.items()
        }
        if len(fitted := document.fit(fills)) == len(fills):
            return document.fill(fitted, {})
    return target.write(texts)  # which flags them as guesses
