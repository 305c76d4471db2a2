"""The files beside a FLEx export that carry suggestions, and accepted analyses, back into FLEx."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from igtassist import files
from igtassist.converters.document import Document
from igtassist.converters.flex.importing import write_import
from igtassist.converters.flex.notes import write_notes
from igtassist.converters.registry import FORMATS
from igtassist.errors import FormatError
from igtassist.igt.edits import Edit
from igtassist.igt.model import Lexicon, Place, Text, Word, words_of
from igtassist.models.conventions import Conventions

_IMPORT = ".import.flextext"


def _side_file(path: Path, ending: str) -> Path:
    """`story.notes.flextext` for `story.flextext`, or for `story.xml` unless the folder has both."""
    twin = path.suffix.lower() != ".flextext" and path.with_suffix(".flextext").exists()
    return path.with_name((path.name if twin else path.stem) + ending)


def notes_of(document: Document) -> bytes | None:
    """The notes-only file for a FLEx export, if it has suggestions."""
    with suppress(FormatError):
        return write_notes(document.texts) if FORMATS[document.format].side_files else None
    return None


def put_notes(path: Path, data: bytes | None) -> Path | None:
    """Keep the notes-only file in step with a FLEx export. Returns it, if there is one."""
    target = _side_file(path, ".notes.flextext")
    with files.explained(target, "written"):
        old = target.read_bytes() if target.exists() else None
        if old is not None and (b"[igtassist]" not in old or re.search(rb"<word\b", old)):
            return None  # a file of that name that is not ours
        if data is None:
            target.unlink(missing_ok=True)
            return None
    if data != old:
        files.write_together({target: data}, made_from=path)
    return target


def keep_notes(path: Path, document: Document) -> Path | None:
    return put_notes(path, notes_of(document)) if FORMATS[document.format].side_files else None


def import_of(document: Document, edits: Sequence[Edit]) -> bytes | None:
    """The file that brings a person's decisions in a FLEx export into FLEx, if there are any."""
    accepted = {edit.place for edit in edits if edit.new.glossed} if FORMATS[document.format].side_files else None
    return write_import(accepted_texts(document, accepted)) if accepted else None


def remove_import(path: Path, name: str) -> None:
    """Its analyses have been taken back."""
    target = path.with_name(Path(name).name)
    if target.name.endswith(_IMPORT):
        with files.explained(target, "removed"):
            target.unlink(missing_ok=True)


def import_name(path: Path) -> Path:
    """A name that is free: an earlier file may not have been imported yet."""
    return files.free_name(_side_file(path, ""), _IMPORT)


def accepted_texts(document: Document, accepted: Collection[Place], lexicons: Sequence[Lexicon] = ()) -> list[Text]:
    """The sentences with accepted words. Their other words are left bare, so that FLEx duplicates no analysis."""
    known = Conventions()
    known.add_entries(entry for lexicon in lexicons for entry in lexicon.entries)
    known.add_words(words_of(document.texts))

    texts, numbers = [], count()
    for text in document.texts:
        sentences = []
        for sentence, number in zip(text.sentences, numbers, strict=False):
            words = [
                replace(word, morphemes=list(map(known.linked, word.morphemes)), category="")
                if Place(number, i) in accepted
                else Word(word.form, kind=word.kind)
                for i, word in enumerate(sentence.words)
            ]
            if any(word.statuses for word in words):
                sentences.append(replace(sentence, words=words, notes=[], start=None, end=None))
        if sentences:
            texts.append(
                replace(text, title=f"{text.title} (accepted suggestions)".strip(), sentences=sentences, media=[])
            )
    return texts or [Text()]
