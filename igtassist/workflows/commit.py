"""The one way to write: patch a document, read the new bytes back, and only then replace the file."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from igtassist import files
from igtassist.collector import paused_collector
from igtassist.converters.document import Fillable, ReadOptions, Verdict
from igtassist.converters.registry import Format
from igtassist.errors import FileError, FormatError
from igtassist.igt import slots
from igtassist.igt.model import Analysis, Place, Sentence, Status, Text, Word, sentences_of
from igtassist.project import replacing
from igtassist.workflows.for_flex import notes_of, put_notes

Step = TypeVar("Step")


class HarmError(FormatError):
    kind = "fault"

    def __init__(self) -> None:
        detail = "the changed file would not read back as it should, so it was left as it is."
        super().__init__(detail, "Please report this as a fault in igtassist.")


def fill(document: Fillable, fills: Mapping[Place, Analysis], asides: Mapping[Place, str] | None = None) -> Fillable:
    """The document with fitted analyses written in. A sentence that would not read back rightly is left out."""

    def is_written(new: Fillable, place: Place, analysis: Analysis) -> bool:
        words = new.sentences[place.sentence].words
        wanted, written = slots.merge(document.word(place), analysis)
        if place.word >= len(words) or words[place.word].form != wanted.form:
            return False
        ours, values = slots.with_status(words[place.word], Status.SUGGESTED), slots.values(wanted)
        return all(ours.get(slot) == values[slot] for slot in written)

    if not fills and not asides:
        return document
    return _patched(document, fills, lambda chosen: document.fill(chosen, asides or {}), is_written)


def settle(document: Fillable, verdicts: Mapping[Place, Verdict]) -> Fillable:
    return _patched(document, verdicts, document.settle, lambda *_: True)


@paused_collector()
def _patched(
    old: Fillable,
    steps: Mapping[Place, Step],
    patch: Callable[[Mapping[Place, Step]], bytes],
    is_done: Callable[[Fillable, Place, Step], bool],
) -> Fillable:
    """One odd sentence must not stop the work on the others, so the patch is tried once more without it."""
    for _ in range(2):
        data = patch(steps)
        if data == old.data:
            return old
        try:
            new = type(old)(data, old.as_read)
        except FormatError as error:
            raise HarmError from error
        if len(old.sentences) != len(new.sentences):
            break
        pairs = enumerate(zip(old.sentences, new.sentences, strict=True))
        harmed = {number for number, pair in pairs if not _keeps_human_work(*pair)}
        harmed |= {place.sentence for place, step in steps.items() if not is_done(new, place, step)}
        if not harmed:
            return new
        steps = {place: step for place, step in steps.items() if place.sentence not in harmed}
        if not steps:
            break
    raise HarmError


def _keeps_human_work(old: Sentence, new: Sentence) -> bool:
    def frame(sentence: Sentence) -> tuple[object, ...]:
        translations = sorted(sentence.translations.values())
        return sentence.text, translations, sentence.notes, sentence.speaker, sentence.start, sentence.end

    def holds(now: Word, before: Word) -> bool:
        if now == before:
            return True
        theirs = slots.with_status(before, Status.HUMAN)
        return now.form == before.form and theirs.items() <= slots.with_status(now, Status.HUMAN).items()

    if frame(old) != frame(new):
        return False
    later = iter(new.words)
    worked_on = (word for word in old.words if slots.with_status(word, Status.HUMAN))
    return old.words == new.words or all(any(holds(other, word) for other in later) for word in worked_on)


def new_file(texts: Sequence[Text], target: Format) -> bytes | dict[str, bytes]:
    """Texts in a format. Where that can be filled, suggestions go in as they always do: flagged, and on record."""
    pending = {Place(n, i): w for n, s in enumerate(sentences_of(texts)) for i, w in enumerate(s.words) if w.suggested}
    if not pending or not target.patch:
        return target.written(texts)

    def settled(sentence: Sentence) -> Sentence:
        return replace(
            sentence, words=[w.keeping(Status.HUMAN, Status.GUESS) if w.suggested else w for w in sentence.words]
        )

    data = target.written([replace(text, sentences=list(map(settled, text.sentences))) for text in texts])
    with suppress(FormatError):
        document: Fillable = target.reader(data, ReadOptions(gloss_language=texts[0].gloss_language))
        if [len(s.words) for s in document.sentences] == [len(s.words) for s in sentences_of(texts)]:
            fills = {place: _suggestion(word) for place, word in pending.items()}
            filled = fill(document, document.fit(fills))
            if all(filled.word(place).suggested for place in pending):
                return filled.data
    return target.written(texts)  # which flags them as guesses


def _suggestion(word: Word) -> Analysis:
    by_morpheme = any(
        slot.morpheme is not None or slot == slots.SEGMENTATION for slot in slots.with_status(word, Status.SUGGESTED)
    )
    analysis = Analysis(confidence=word.confidence or 0.0).with_lines_of(word)
    return replace(analysis, morphemes=word.morphemes if by_morpheme else [])


@dataclass
class Saved:
    written: Path | None = None
    backup: Path | None = None
    notes: Path | None = None  # the notes-only file for FLEx


def save(path: Path, old: bytes, new: Fillable, *, backup: bool = True) -> Saved:
    """Put a changed document in the place of the bytes that it was made from."""
    saved = Saved()
    if new.data != old:
        saved.written, saved.backup = path, replacing.change(path, old, new.data, backup=backup)
    if new.format == "flextext":
        saved.notes = put_notes(path, notes_of(new))
    return saved


def occupied(copy: Path) -> FileError:
    detail = "it exists already, and may hold work that is nowhere else."
    return FileError(copy, detail, "Choose another -o, or pass --overwrite.")


def check_replaceable(copy: Path, source: Path, original: Fillable) -> None:
    """A copy that is there already may be replaced only if nobody has worked in it."""
    with files.explained(copy, "read"):
        data = copy.read_bytes() if copy.exists() else original.data
    if data == original.data or receipt(source, copy).exists():
        return
    with suppress(FormatError):
        if _without_suggestions(type(original)(data, original.as_read)) == _without_suggestions(original):
            return
    raise occupied(copy)


def _without_suggestions(document: Fillable) -> bytes:
    return document.settle({place: Verdict.REMOVE for place in document.entries if document.word(place).suggested})


def receipt(source: Path, copy: Path) -> Path:
    """A mark in the cache, by which a copy is still known as untouched after its source has changed."""
    with files.explained(copy, "read"), copy.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(source.resolve())))
    return files.cache_folder() / "copies" / digest.hexdigest()[:32]


def give_receipt(source: Path, copy: Path) -> None:
    with suppress(OSError):
        files.private_folder("copies")
        receipt(source, copy).touch()


def save_copy(copy: Path, source: Path, new: Fillable) -> Saved:
    with files.explained(copy, "written"):
        old = copy.read_bytes() if copy.exists() else None
    if old is None:
        files.write_together({copy: new.data}, made_from=source)
    saved = replace(save(copy, new.data if old is None else old, new), written=copy)
    give_receipt(source, copy)
    return saved
